//! The answers to requests. Each converts its parameters, asks `ide`, and converts the result.

pub mod actions;
pub mod completion;
pub mod consent;
pub mod environments;
pub mod formatting;
pub mod hints;
pub mod navigation;
mod quick_fixes;
mod refactorings;
pub mod rename;
pub mod rule_pages;
pub mod semantic_tokens;
pub mod status;
pub mod structure;
pub mod symbols;

use tower_lsp::jsonrpc::Error;

use super::errors::refusal;
use crate::ide::rename::RefusedEdit;

fn refused(RefusedEdit(reason): RefusedEdit) -> Error {
    refusal(reason)
}
