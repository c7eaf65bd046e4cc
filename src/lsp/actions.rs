//! Code actions, which are all quick fixes.

use tower_lsp::lsp_types::*;

use super::view::View;
use crate::ide::actions::{Action, actions};
use crate::module::SourceFile;
use crate::rules;

pub fn in_range(
    view: &View,
    file: &SourceFile,
    range: Range,
    context: CodeActionContext,
) -> Option<CodeActionResponse> {
    let admits_fixes = |kind: &CodeActionKind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(kind);
    if context.only.as_ref().is_some_and(|only| !only.iter().any(admits_fixes)) {
        return None;
    }
    let clients_copy = |finding: &rules::Diagnostic| {
        let code = Some(NumberOrString::String(finding.rule.code.into()));
        context.diagnostics.iter().find(|known| known.code == code && Some(known.range) == view.range(finding.span))
    };
    let (span, mut findings) = (view.span(file, range), view.diagnostics(file));
    // Some clients ask with a bare cursor and the diagnostics of its whole line.
    findings.retain(|finding| {
        (finding.span.start <= span.end && span.start <= finding.span.end) || clients_copy(finding).is_some()
    });
    let convert = |Action { fix, diagnostic, is_preferred }| {
        Some(CodeActionOrCommand::CodeAction(CodeAction {
            title: fix.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: clients_copy(diagnostic).map(|known| vec![known.clone()]),
            edit: Some(view.workspace_edit(fix.edits)?),
            is_preferred: is_preferred.then_some(true),
            ..Default::default()
        }))
    };
    Some(actions(file, &findings).into_iter().filter_map(convert).collect())
}
