//! Rename. A refusal is an error response, whose message editors show.

use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::{PrepareRenameResponse, WorkspaceEdit};

use super::dispatch::error;
use super::view::View;
use crate::ide::rename::{Refusal, prepare_rename, rename};
use crate::syntax::Span;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub fn prepare(view: &View, cursor: Span) -> Option<Result<PrepareRenameResponse>> {
    let name = prepare_rename(view.snapshot, cursor).map_err(refuse);
    name.map(|name| view.range(name).map(PrepareRenameResponse::Range)).transpose()
}

pub fn edit(view: &View, cursor: Span, new_name: &str) -> Option<Result<WorkspaceEdit>> {
    rename(view.snapshot, cursor, new_name).map_err(refuse).map(|edits| view.workspace_edit(edits)).transpose()
}

fn refuse(Refusal(reason): Refusal) -> Error {
    error(REQUEST_FAILED, reason)
}
