//! Rename. A refusal is an error response, whose message editors show.

use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{OneOf, PrepareRenameResponse, RenameOptions, WorkspaceEdit};

use super::refused;
use crate::ide::rename::{prepare_rename, rename};
use crate::lsp::state::support::Support;
use crate::lsp::state::view::SnapshotView;
use crate::syntax::Span;

/// LSP allows the options only for a client that can prepare.
pub fn capability(support: &Support) -> OneOf<bool, RenameOptions> {
    let options = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    if support.prepare_rename { OneOf::Right(options) } else { OneOf::Left(true) }
}

pub fn prepare(view: &SnapshotView, cursor: Span) -> Option<Result<PrepareRenameResponse>> {
    let name = prepare_rename(view.snapshot, &view.session.workspace.outside(), cursor).map_err(refused);
    name.map(|name| view.range(name).map(PrepareRenameResponse::Range)).transpose()
}

pub fn edit(view: &SnapshotView, cursor: Span, new_name: &str) -> Option<Result<WorkspaceEdit>> {
    let edits = rename(view.snapshot, &view.session.workspace.outside(), cursor, new_name).map_err(refused);
    // A null answer would tell the client that nothing needs to change, so this is an error.
    Some(edits.and_then(|edits| view.workspace_edit(edits).ok_or_else(Error::content_modified)))
}
