//! Code actions, which are all quick fixes.

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::*;

use super::support::{CodeActions, Support};
use super::view::View;
use crate::ide::actions::{Action, actions};
use crate::module::SourceFile;
use crate::rules;

/// Fixes are edits, so there are none for a client whose code actions can only be commands.
/// LSP allows the options only for a client that says that it takes edits.
pub fn capability(support: &Support) -> Option<CodeActionProviderCapability> {
    let options = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]), ..Default::default() };
    match support.code_actions {
        CodeActions::Edits => Some(options.into()),
        CodeActions::Undescribed => Some(true.into()),
        CodeActions::CommandsOnly => None,
    }
}

pub fn in_range(
    view: &View,
    file: &SourceFile,
    range: Range,
    context: CodeActionContext,
) -> Option<CodeActionResponse> {
    let admits_fixes = |kind: &CodeActionKind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(kind);
    let is_wanted = context.only.as_ref().is_none_or(|only| only.iter().any(admits_fixes));
    if !is_wanted || view.session.support().code_actions == CodeActions::CommandsOnly {
        return None;
    }
    let mut by_start: FxHashMap<(u32, u32), Vec<&Diagnostic>> = FxHashMap::default();
    let start = |range: Range| (range.start.line, range.start.character);
    context.diagnostics.iter().for_each(|known| by_start.entry(start(known.range)).or_default().push(known));
    let clients_copy = |finding: &rules::Diagnostic| {
        let (code, range) = (Some(NumberOrString::String(finding.rule.code.into())), view.range(finding.span)?);
        by_start.get(&start(range))?.iter().copied().find(|known| known.code == code && known.range == range)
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
