//! Completion.

use tower_lsp::lsp_types::*;

use crate::ide::completion::{self, Completion, CompletionKind, Completions, completions};
use crate::ide::templates::Template;
use crate::lsp::state::view::SnapshotView;
use crate::syntax::Span;

pub fn capability() -> CompletionOptions {
    CompletionOptions { trigger_characters: Some([".", "\"", "["].map(String::from).into()), ..Default::default() }
}

/// `trigger` is the character whose typing brought the request.
pub fn list(view: &SnapshotView, cursor: Span, trigger: Option<&str>) -> Option<CompletionResponse> {
    // Enter often follows the start of a list, and an open menu would take it.
    if trigger == Some("[") && !completion::follows_index_bracket(view.snapshot, cursor) {
        return None;
    }
    response(view, completions(view.snapshot, cursor)?, cursor)
}

pub fn in_template(view: &SnapshotView, template: &Template, cursor: Span) -> Option<CompletionResponse> {
    response(view, completion::in_template(template, cursor.start)?, cursor)
}

fn response(view: &SnapshotView, found: Completions, cursor: Span) -> Option<CompletionResponse> {
    let support = view.session.support();
    let (range, line) = (view.range(found.span)?, view.snapshot.file(cursor.file)?.tree.line_at(cursor.start));
    let convert = |(position, item): (usize, Completion)| {
        let is_snippet = support.snippets && item.snippet.contains(['$', '\\']);
        let is_deprecated = item.is_deprecated();
        let (filter_text, is_preselected) =
            (item.filter_text().map(str::to_owned), position == 0 && item.is_favourite());
        let text = if is_snippet { item.snippet } else { item.plain_text(line) };
        CompletionItem {
            label: item.label.into(),
            kind: Some(kind(item.kind, support.all_completion_kinds)),
            detail: item.detail,
            documentation: support.completion_markup.documentation(&item.documentation),
            tags: (is_deprecated && support.completion_tags).then(|| vec![CompletionItemTag::DEPRECATED]),
            deprecated: (is_deprecated && !support.completion_tags).then_some(true),
            filter_text,
            preselect: is_preselected.then_some(true),
            sort_text: Some(format!("{position:04}")),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(range, text).into()),
            additional_text_edits: item.also.and_then(|edit| Some(vec![view.text_edit(edit)?])),
            ..Default::default()
        }
    };
    let items = found.items.into_iter().enumerate().map(convert).collect();
    Some(CompletionList { is_incomplete: found.is_incomplete, items }.into())
}

fn kind(kind: CompletionKind, knows_all_kinds: bool) -> CompletionItemKind {
    match kind {
        CompletionKind::Block if !knows_all_kinds => CompletionItemKind::CLASS,
        CompletionKind::Value if !knows_all_kinds => CompletionItemKind::VALUE,
        CompletionKind::Argument => CompletionItemKind::PROPERTY,
        CompletionKind::Block => CompletionItemKind::STRUCT,
        CompletionKind::Type => CompletionItemKind::CLASS,
        CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Reference => CompletionItemKind::VARIABLE,
        CompletionKind::Field => CompletionItemKind::FIELD,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Module => CompletionItemKind::MODULE,
        CompletionKind::Template => CompletionItemKind::SNIPPET,
    }
}
