//! Code actions: the quick fixes, followed by the [`refactorings`].

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::refactorings::{self, Picked};
use crate::ide::actions::{Action, actions};
use crate::ide::rename::{RefusedEdit, Surroundings, remove};
use crate::lsp::errors::refusal;
use crate::lsp::state::support::{CodeActions, Support};
use crate::lsp::state::view::SnapshotView;
use crate::module::{SourceFile, folder_of};
use crate::rules::{self, Fix};
use crate::syntax::Span;
use crate::workspace::Outside;

/// Working out a removal reads the whole workspace, so only the first few in a selection are offered with their edit.
const MAX_EAGER_REMOVALS: usize = 3;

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
    let mut response = if wants_fixes { quick_fixes(view, file, range, &context) } else { Vec::new() };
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

fn quick_fixes(view: &SnapshotView, file: &SourceFile, range: Range, context: &CodeActionContext) -> Vec<CodeAction> {
    let mut request = ActionRequest { range, known: FxHashMap::default() };
    for known in &context.diagnostics {
        request.known.entry(start_of(known.range)).or_default().push(known);
    }

    // A linked file has findings, and so fixes, in each module that holds it.
    let mut by_holder = vec![request.offers(view, file)];
    for copy in view.snapshot.copies_of(file) {
        let snapshot = view.session.workspace.snapshot(folder_of(copy));
        let copy = snapshot.file(view.session.workspace.file_id(copy));
        by_holder.extend(copy.map(|copy| request.offers(&SnapshotView { snapshot: &snapshot, ..*view }, copy)));
    }
    let mut removals_left = MAX_EAGER_REMOVALS;
    let mut response = Vec::new();
    for offer in agreed_offers(&by_holder) {
        let mut action = offer.action.clone();
        match offer.removes {
            None => {}
            Some(name) if view.session.support().resolves_edits => {
                action.data = postponed(view, file, view.session.range(file, name).start, None);
            }
            Some(_) if removals_left == 0 => continue,
            Some(name) => {
                removals_left -= 1;
                let Some(edit) = eager_removal(view, file, name) else { continue };
                action.edit = Some(edit);
            }
        }
        response.push(action);
    }
    response
}

/// Lists each fix once, and leaves out those that need the consent of a module that does not offer them.
fn agreed_offers(by_holder: &[Vec<Offer>]) -> Vec<&Offer> {
    let mut agreed: Vec<&Offer> = Vec::new();
    for offer in by_holder.iter().flatten() {
        let is_among = |offers: &Vec<Offer>| offers.iter().any(|other| other.is_same_fix(offer));
        if offer.needs_consent && !by_holder.iter().all(is_among) {
            continue;
        }
        if !agreed.iter().any(|known| known.is_same_fix(offer)) {
            agreed.push(offer);
        }
    }
    agreed
}

/// Works out a removal at once, for a client that cannot ask for the edit later.
fn eager_removal(view: &SnapshotView, file: &SourceFile, name: Span) -> Option<WorkspaceEdit> {
    let snapshot = view.session.workspace.snapshot_with_callers(folder_of(&file.path));
    if snapshot.file(file.id())?.tree.text != file.tree.text {
        return None;
    }
    removal(&SnapshotView { snapshot: &snapshot, ..*view }, Span { file: file.id(), ..name }).ok()
}

/// The edit of an action that the user has picked, or the reason that there is none.
pub fn resolve(view: &SnapshotView, at: Span, asked: &Postponed) -> Result<WorkspaceEdit> {
    let documents = &view.session.documents;
    let document = documents.path(&asked.at.text_document.uri).and_then(|path| documents.get(&path));
    match &asked.refactoring {
        _ if document.map(|document| document.version) != asked.version => Err(Error::content_modified()),
        Some(picked) => refactorings::resolve(view, at, picked),
        None => removal(view, at),
    }
}

fn removal(view: &SnapshotView, name: Span) -> Result<WorkspaceEdit> {
    let edits = remove(view.snapshot, &view.session.workspace.outside(), name);
    view.workspace_edit(edits.map_err(|RefusedEdit(reason)| refusal(reason))?).ok_or_else(Error::content_modified)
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

struct ActionRequest<'a> {
    range: Range,
    /// The diagnostics that the client sent, by their start.
    known: FxHashMap<(u32, u32), Vec<&'a Diagnostic>>,
}

/// An action as one module offers it.
struct Offer {
    action: CodeAction,
    /// The name of the declaration that the action removes. Such an action has no edit yet.
    removes: Option<Span>,
    /// The action changes what a linked file means, so every module that holds the file has to offer it.
    needs_consent: bool,
}

impl Offer {
    fn is_same_fix(&self, other: &Offer) -> bool {
        self.action.title == other.action.title && self.action.edit == other.action.edit
    }
}

impl ActionRequest<'_> {
    fn offers(&self, view: &SnapshotView, file: &SourceFile) -> Vec<Offer> {
        let (span, mut findings) = (view.span(file, self.range), view.diagnostics(file));
        // Some clients ask with a bare cursor and the diagnostics of its whole line.
        findings.retain(|finding| {
            (finding.span.start <= span.end && span.start <= finding.span.end)
                || self.clients_copy(view, finding).is_some()
        });
        let outside = view.session.workspace.outside();
        for finding in findings.iter_mut().filter(|finding| may_be_generated(view, &outside, file, finding)) {
            finding.fixes.clear();
        }
        actions(file, &findings).into_iter().filter_map(|action| self.offer(view, file, action)).collect()
    }

    fn offer(&self, view: &SnapshotView, file: &SourceFile, action: Action) -> Option<Offer> {
        let Action { fix: Fix { title, edits, removes, .. }, diagnostic, is_preferred, keeps_meaning } = action;
        let mut needs_consent = false;
        for edit in edits.iter().filter(|_| removes.is_none()) {
            let edited = view.snapshot.file(edit.span.file)?;
            let is_shared = !keeps_meaning && !view.snapshot.copies_of(edited).is_empty();
            // Only the modules that hold the file with the finding are asked, so no other may hold the edited file.
            let lacks_consent =
                is_shared && view.snapshot.copies_of(edited).len() > view.snapshot.copies_of(file).len();
            if lacks_consent || view.session.workspace.outside().obstacle_to_editing(edited).is_some() {
                return None;
            }
            needs_consent |= is_shared;
        }
        let action = CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: self.clients_copy(view, diagnostic).map(|known| vec![known.clone()]),
            edit: if removes.is_none() { Some(view.workspace_edit(edits)?) } else { None },
            is_preferred: is_preferred.then_some(true),
            ..Default::default()
        };
        Some(Offer { action, removes, needs_consent })
    }

    fn clients_copy(&self, view: &SnapshotView, finding: &rules::Diagnostic) -> Option<&Diagnostic> {
        let (code, range) = (Some(NumberOrString::String(finding.code.to_string())), view.range(finding.span)?);
        self.known.get(&start_of(range))?.iter().copied().find(|known| known.code == code && known.range == range)
    }
}

/// Whether the finding is about an undeclared name that Terragrunt may declare. Any fix would then break the module.
fn may_be_generated(view: &SnapshotView, outside: &Outside, file: &SourceFile, finding: &rules::Diagnostic) -> bool {
    let Some(linked) = view.snapshot.module_of(file.id()).filter(|_| !finding.fixes.is_empty()) else { return false };
    let earlier = file.references_in(Span { start: 0, ..finding.span });
    let reference = earlier.last().filter(|reference| reference.span.contains(finding.span));
    let undeclared = reference.and_then(|it| it.symbol()).filter(|symbol| linked.module.declaration(symbol).is_none());
    undeclared.is_some_and(|symbol| outside.may_generate(&linked.module, symbol))
}

fn start_of(range: Range) -> (u32, u32) {
    (range.start.line, range.start.character)
}
