//! Refactorings as code actions. Where the client can resolve an action, its edit is worked out only once it is picked.

use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::actions::{admits, postponed, snapshot_with_callers};
use super::refused;
use crate::ide::refactor::{Change, Kind, Offer, offers};
use crate::ide::rename::RefusedEdit;
use crate::lsp::errors::refusal;
use crate::lsp::state::view::SnapshotView;
use crate::module::SourceFile;
use crate::syntax::Span;

pub const KINDS: [CodeActionKind; 3] =
    [CodeActionKind::REFACTOR_EXTRACT, CodeActionKind::REFACTOR_INLINE, CodeActionKind::REFACTOR_REWRITE];

/// What is needed to find an offer again, together with the start of its selection.
#[derive(Deserialize, Serialize)]
pub struct Picked {
    title: String,
    end: Position,
}

pub fn in_range(view: &SnapshotView, file: &SourceFile, range: Range, context: &CodeActionContext) -> Vec<CodeAction> {
    let (support, only) = (view.session.support(), context.only.as_deref());
    let is_automatic = context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    // Working every offer out is too slow for each move of the cursor.
    if is_automatic && !support.resolves_edits {
        return Vec::new();
    }
    let is_for_menu = !is_automatic && only.is_some() && !admits(only, &CodeActionKind::QUICKFIX);
    let has_asked = is_for_menu || context.trigger_kind == Some(CodeActionTriggerKind::INVOKED);
    let span = view.span(file, range);
    let is_wanted = |offer: &Offer| admits(only, &kind_of(offer));
    let mut found = offers(view.snapshot, span, has_asked);
    found.retain(is_wanted);

    // A menu of refactorings is opened on purpose, and can show each refusal before the user picks.
    let is_eager = !support.resolves_edits || is_for_menu && support.disabled_actions;
    let mut actions = Vec::new();
    if is_eager && found.iter().any(|offer| early_refusal(view, offer).is_none()) {
        let Some(snapshot) = snapshot_with_callers(view, file) else { return Vec::new() };
        let view = SnapshotView { snapshot: &snapshot, ..*view };
        for offer in offers(&snapshot, span, has_asked).into_iter().filter(is_wanted) {
            actions.push(worked_out(&view, offer));
        }
    } else {
        actions.extend(found.iter().map(|offer| left_for_later(view, file, range, offer)));
    }
    actions.retain(|action| action.disabled.is_none() || support.disabled_actions);
    actions
}

/// The edit of the refactoring that the user has picked, or the reason that there is none.
pub fn resolve(view: &SnapshotView, start: Span, picked: &Picked) -> Result<WorkspaceEdit> {
    let file = view.snapshot.file(start.file).ok_or_else(Error::content_modified)?;
    let span = start.to(view.cursor(file, picked.end));
    let offer = offers(view.snapshot, span, true).into_iter().find(|offer| offer.title == picked.title);
    edit_of(view, offer.ok_or_else(Error::content_modified)?)
}

fn worked_out(view: &SnapshotView, offer: Offer) -> CodeAction {
    let action = action_for(&offer);
    match edit_of(view, offer) {
        Ok(edit) => CodeAction { edit: Some(edit), ..action },
        Err(error) => CodeAction { disabled: Some(CodeActionDisabled { reason: error.message.into() }), ..action },
    }
}

fn left_for_later(view: &SnapshotView, file: &SourceFile, range: Range, offer: &Offer) -> CodeAction {
    let (start, end) = (range.start.min(range.end), range.start.max(range.end));
    let picked = Picked { title: offer.title.clone(), end };
    match early_refusal(view, offer) {
        Some(reason) => CodeAction { disabled: Some(CodeActionDisabled { reason }), ..action_for(offer) },
        None => CodeAction { data: postponed(view, file, start, Some(picked)), ..action_for(offer) },
    }
}

fn action_for(offer: &Offer) -> CodeAction {
    CodeAction { title: offer.title.clone(), kind: Some(kind_of(offer)), ..Default::default() }
}

fn kind_of(offer: &Offer) -> CodeActionKind {
    match offer.kind {
        Kind::Extract | Kind::ExtractToFiles => CodeActionKind::REFACTOR_EXTRACT,
        Kind::Inline => CodeActionKind::REFACTOR_INLINE,
        Kind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
    }
}

fn early_refusal(view: &SnapshotView, offer: &Offer) -> Option<String> {
    if offer.kind == Kind::ExtractToFiles && !view.session.support().creates_files {
        return Some("this editor does not let a language server create files".into());
    }
    offer.refusal().map(|RefusedEdit(reason)| reason.clone())
}

fn edit_of(view: &SnapshotView, offer: Offer) -> Result<WorkspaceEdit> {
    if let Some(reason) = early_refusal(view, &offer) {
        return Err(refusal(reason));
    }
    let change = offer.work_out(&view.session.workspace.outside()).map_err(refused)?;
    workspace_edit(view, change).ok_or_else(Error::content_modified)
}

fn workspace_edit(view: &SnapshotView, change: Change) -> Option<WorkspaceEdit> {
    let edit = view.workspace_edit(change.edits)?;
    if change.new_files.is_empty() {
        return Some(edit);
    }
    let mut operations = Vec::new();
    for (path, text) in change.new_files {
        let uri = view.session.documents.uri(&path)?;
        let creation = CreateFile { uri: uri.clone(), options: None, annotation_id: None };
        operations.push(DocumentChangeOperation::Op(ResourceOp::Create(creation)));
        operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version: None },
            edits: vec![OneOf::Left(TextEdit::new(Range::default(), text))],
        }));
    }
    let DocumentChanges::Edits(documents) = edit.document_changes? else { return None };
    operations.extend(documents.into_iter().map(DocumentChangeOperation::Edit));
    Some(WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(operations)), ..Default::default() })
}
