//! Completion, hover, signature help and inlay hints.

use tower_lsp::lsp_types::*;

use super::view::View;
use crate::ide::completion::{self, Completion, CompletionKind};
use crate::ide::markdown::Markdown;
use crate::ide::{hover, inlay_hints, signature_help};
use crate::syntax::Span;

pub fn completion_options() -> CompletionOptions {
    CompletionOptions { trigger_characters: Some([".", "\"", "["].map(String::from).into()), ..Default::default() }
}

pub fn signature_help_options() -> SignatureHelpOptions {
    SignatureHelpOptions { trigger_characters: Some(["(", ","].map(String::from).into()), ..Default::default() }
}

pub fn completion(view: &View, cursor: Span) -> Option<CompletionResponse> {
    let found = completion::completions(view.snapshot, cursor)?;
    let support = client(view).and_then(|client| client.completion.as_ref()?.completion_item.as_ref());
    let takes_snippets = support.and_then(|support| support.snippet_support) == Some(true);
    let formats = support.and_then(|support| support.documentation_format.as_deref());
    let takes_tags = support.is_some_and(|support| support.tag_support.is_some());
    let knows_all_kinds = client(view)
        .and_then(|client| client.completion.as_ref()?.completion_item_kind.as_ref()?.value_set.as_ref())
        .is_some();
    let (range, line) = (view.range(found.span)?, view.snapshot.file(cursor.file)?.tree.line_at(cursor.start));
    let convert = |(position, item): (usize, Completion)| {
        let is_snippet = takes_snippets && item.snippet.contains(['$', '\\']);
        let is_deprecated = item.is_deprecated();
        let text = if is_snippet { item.snippet } else { item.plain_text(line) };
        CompletionItem {
            label: item.label.into(),
            kind: Some(kind(item.kind, knows_all_kinds)),
            detail: item.detail,
            documentation: documentation(&item.documentation, formats),
            tags: (is_deprecated && takes_tags).then(|| vec![CompletionItemTag::DEPRECATED]),
            deprecated: (is_deprecated && !takes_tags).then_some(true),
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

pub fn hover(view: &View, cursor: Span) -> Option<Hover> {
    let found = hover::hover(view.snapshot, cursor)?;
    let formats = client(view).and_then(|client| client.hover.as_ref()?.content_format.as_deref());
    Some(Hover { contents: HoverContents::Markup(markup(&found.contents, formats)), range: view.range(found.span) })
}

pub fn signature_help(view: &View, cursor: Span) -> Option<SignatureHelp> {
    let found = signature_help::signature_help(view.snapshot, cursor)?;
    let support = client(view).and_then(|client| client.signature_help.as_ref()?.signature_information.as_ref());
    let formats = support.and_then(|support| support.documentation_format.as_deref());
    // Without a position, a client would mark the first parameter.
    let active_parameter = Some(found.active.unwrap_or(found.parameters.len()) as u32);
    let parameter = |label| ParameterInformation { label: ParameterLabel::Simple(label), documentation: None };
    let signature = SignatureInformation {
        label: found.label,
        documentation: documentation(&found.documentation, formats),
        parameters: Some(found.parameters.into_iter().map(parameter).collect()),
        active_parameter: None,
    };
    Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter })
}

pub fn inlay_hints(view: &View, range: Span) -> Option<Vec<InlayHint>> {
    let hints = inlay_hints::inlay_hints(view.snapshot, range).into_iter().map(|hint| {
        Some(InlayHint {
            position: view.range(hint.position)?.start,
            label: hint.label.into(),
            tooltip: hint.tooltip.map(Into::into),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        })
    });
    hints.collect()
}

fn client<'v>(view: &'v View) -> Option<&'v TextDocumentClientCapabilities> {
    view.session.capabilities().text_document.as_ref()
}

fn markup(contents: &Markdown, formats: Option<&[MarkupKind]>) -> MarkupContent {
    match formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)) {
        true => MarkupContent { kind: MarkupKind::Markdown, value: contents.to_markdown() },
        false => MarkupContent { kind: MarkupKind::PlainText, value: contents.to_plain_text() },
    }
}

fn documentation(contents: &Markdown, formats: Option<&[MarkupKind]>) -> Option<Documentation> {
    (!contents.is_empty()).then(|| match markup(contents, formats) {
        MarkupContent { kind: MarkupKind::PlainText, value } => Documentation::String(value),
        content => Documentation::MarkupContent(content),
    })
}

/// A client that lists no kinds knows only those of the protocol's first version.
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
