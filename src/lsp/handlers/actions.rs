//! Code actions: the [`quick_fixes`], followed by the [`refactorings`], and the edits that are left for later.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::quick_fixes;
use super::refactorings::{self, Picked};
use crate::lsp::state::support::{CodeActions, Support};
use crate::lsp::state::view::SnapshotView;
use crate::module::{Snapshot, SourceFile, folder_of};
use crate::syntax::Span;

/// A removal or a refactoring whose edit is left until the user picks it.
#[derive(Deserialize, Serialize)]
pub struct Postponed {
    /// The position of the declaration's name, or the start of the selection.
    pub at: TextDocumentPositionParams,
    version: Option<i32>,
    refactoring: Option<Picked>,
}

/// Fixes are edits, so there are none for a client whose code actions can only be commands.
/// LSP allows the options only for a client that says that it takes edits.
pub fn capability(support: &Support) -> Option<CodeActionProviderCapability> {
    let options = CodeActionOptions {
        code_action_kinds: Some([CodeActionKind::QUICKFIX].into_iter().chain(refactorings::KINDS).collect()),
        resolve_provider: support.resolves_edits.then_some(true),
        ..Default::default()
    };
    match support.code_actions {
        CodeActions::Edits => Some(options.into()),
        CodeActions::Undescribed => Some(true.into()),
        CodeActions::CommandsOnly => None,
    }
}

pub fn in_range(
    view: &SnapshotView,
    file: &SourceFile,
    range: Range,
    context: CodeActionContext,
) -> Option<CodeActionResponse> {
    let is_wanted = |kind: &CodeActionKind| admits(context.only.as_deref(), kind);
    let wants_fixes = is_wanted(&CodeActionKind::QUICKFIX);
    let wants_any = wants_fixes || refactorings::KINDS.iter().any(is_wanted);
    if !wants_any || view.session.support().code_actions == CodeActions::CommandsOnly {
        return None;
    }
    let mut response = if wants_fixes { quick_fixes::in_range(view, file, range, &context) } else { Vec::new() };
    response.extend(refactorings::in_range(view, file, range, &context));
    Some(response.into_iter().map(CodeActionOrCommand::CodeAction).collect())
}

/// Whether a client that asks for `only` some kinds of action wants this one. `refactor` covers `refactor.inline`.
pub fn admits(only: Option<&[CodeActionKind]>, kind: &CodeActionKind) -> bool {
    let covers = |wanted: &CodeActionKind| {
        let rest = kind.as_str().strip_prefix(wanted.as_str());
        *wanted == CodeActionKind::EMPTY || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    only.is_none_or(|only| only.iter().any(covers))
}

/// The edit of an action that the user has picked, or the reason that there is none.
pub fn resolve(view: &SnapshotView, at: Span, asked: &Postponed) -> Result<WorkspaceEdit> {
    let documents = &view.session.documents;
    let document = documents.path(&asked.at.text_document.uri).and_then(|path| documents.get(&path));
    match &asked.refactoring {
        _ if document.map(|document| document.version) != asked.version => Err(Error::content_modified()),
        Some(picked) => refactorings::resolve(view, at, picked),
        None => quick_fixes::removal(view, at),
    }
}

/// The `data` of an action that is resolved later.
pub fn postponed(
    view: &SnapshotView,
    file: &SourceFile,
    position: Position,
    refactoring: Option<Picked>,
) -> Option<serde_json::Value> {
    let (uri, document) = view.session.document_of(file)?;
    let at = TextDocumentPositionParams::new(TextDocumentIdentifier { uri }, position);
    serde_json::to_value(Postponed { at, version: document.map(|document| document.version), refactoring }).ok()
}

/// The snapshot in which an action's edit is worked out. Returns `None` if the file has changed since the request.
pub fn snapshot_with_callers(view: &SnapshotView, file: &SourceFile) -> Option<Arc<Snapshot>> {
    let snapshot = view.session.workspace.snapshot_with_callers(folder_of(&file.path));
    (snapshot.file(file.id())?.tree.text == file.tree.text).then_some(snapshot)
}
