//! Quick fixes as code actions. A fix that changes a linked file is offered only if all its holders agree.

use rustc_hash::FxHashMap;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::actions::{postponed, snapshot_with_callers};
use super::refused;
use crate::ide::actions::{Action, actions};
use crate::ide::rename::{Surroundings, remove};
use crate::lsp::state::view::SnapshotView;
use crate::module::{SourceFile, folder_of};
use crate::rules::{self, Fix};
use crate::syntax::Span;
use crate::workspace::Outside;

/// Working out a removal reads the whole workspace, so only the first few in a selection are offered with their edit.
const MAX_EAGER_REMOVALS: usize = 3;

pub fn in_range(view: &SnapshotView, file: &SourceFile, range: Range, context: &CodeActionContext) -> Vec<CodeAction> {
    let mut request = FixRequest { range, known: FxHashMap::default() };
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
    for offer in agreed_fixes(&by_holder) {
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

/// Lists each fix once, and leaves out those that all holders have to offer and one does not.
fn agreed_fixes(by_holder: &[Vec<QuickFix>]) -> Vec<&QuickFix> {
    let mut agreed: Vec<&QuickFix> = Vec::new();
    for offer in by_holder.iter().flatten() {
        let is_among = |offers: &Vec<QuickFix>| offers.iter().any(|other| other.is_same_fix(offer));
        if offer.needs_all_holders && !by_holder.iter().all(is_among) {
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
    let snapshot = snapshot_with_callers(view, file)?;
    removal(&SnapshotView { snapshot: &snapshot, ..*view }, Span { file: file.id(), ..name }).ok()
}

pub fn removal(view: &SnapshotView, name: Span) -> Result<WorkspaceEdit> {
    let edits = remove(view.snapshot, &view.session.workspace.outside(), name);
    view.workspace_edit(edits.map_err(refused)?).ok_or_else(Error::content_modified)
}

struct FixRequest<'a> {
    range: Range,
    /// The diagnostics that the client sent, by their start.
    known: FxHashMap<(u32, u32), Vec<&'a Diagnostic>>,
}

/// A fix as one module offers it.
struct QuickFix {
    action: CodeAction,
    /// The name of the declaration that the action removes. Such an action has no edit yet.
    removes: Option<Span>,
    /// The action changes what a linked file means, so every module that holds the file has to offer it.
    needs_all_holders: bool,
}

impl QuickFix {
    fn is_same_fix(&self, other: &QuickFix) -> bool {
        self.action.title == other.action.title && self.action.edit == other.action.edit
    }
}

impl FixRequest<'_> {
    fn offers(&self, view: &SnapshotView, file: &SourceFile) -> Vec<QuickFix> {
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

    fn offer(&self, view: &SnapshotView, file: &SourceFile, action: Action) -> Option<QuickFix> {
        let Action { fix: Fix { title, edits, removes, .. }, diagnostic, is_preferred, keeps_meaning } = action;
        let mut needs_all_holders = false;
        for edit in edits.iter().filter(|_| removes.is_none()) {
            let edited = view.snapshot.file(edit.span.file)?;
            let is_shared = !keeps_meaning && !view.snapshot.copies_of(edited).is_empty();
            // Only the modules that hold the file with the finding are asked, so no other may hold the edited file.
            let has_other_holders =
                is_shared && view.snapshot.copies_of(edited).len() > view.snapshot.copies_of(file).len();
            if has_other_holders || view.session.workspace.outside().obstacle_to_editing(edited).is_some() {
                return None;
            }
            needs_all_holders |= is_shared;
        }
        let action = CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: self.clients_copy(view, diagnostic).map(|known| vec![known.clone()]),
            edit: if removes.is_none() { Some(view.workspace_edit(edits)?) } else { None },
            is_preferred: is_preferred.then_some(true),
            ..Default::default()
        };
        Some(QuickFix { action, removes, needs_all_holders })
    }

    /// The diagnostic that the client sent for a finding.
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
