//! Keeps a formatted file formatted when a name changes its length.

use crate::module::Snapshot;
use crate::syntax::{FormatStyle, Span, TextEdit, Tree, format_edits};

/// Takes one file's edits in order, and widens each to include the nearest changes of spacing.
pub(super) fn realigned(snapshot: &Snapshot, edits: &[TextEdit]) -> Vec<TextEdit> {
    let Some(tree) = edits.first().and_then(|first| snapshot.file(first.span.file)).map(|file| &file.tree) else {
        return edits.to_vec();
    };
    if tree.is_json() || !format_edits(tree, FormatStyle::LayoutOnly, None).is_empty() {
        return edits.to_vec();
    }
    let (text, new_spans) = apply(&tree.text, Span::new(tree.file, 0, tree.text.len() as u32), edits);
    let mut spacing = vec![Vec::new(); edits.len()];
    for change in format_edits(&Tree::parse(tree.file, &text), FormatStyle::LayoutOnly, None) {
        let after = new_spans.partition_point(|new_span| new_span.end <= change.span.start);
        let to_next = new_spans.get(after).map(|next| next.start.checked_sub(change.span.end));
        let to_previous = after.checked_sub(1).map(|previous| change.span.start - new_spans[previous].end);
        match (to_previous, to_next) {
            // The change lies within the text of an edit, which is already laid out.
            (_, Some(None)) | (None, None) => {}
            (Some(behind), Some(Some(ahead))) if ahead < behind => spacing[after].push(change),
            (Some(_), _) => spacing[after - 1].push(change),
            (None, Some(_)) => spacing[after].push(change),
        }
    }
    let mut widened = Vec::new();
    for ((edit, new_span), changes) in edits.iter().zip(new_spans).zip(spacing) {
        let start = changes.first().map_or(new_span.start, |first| first.span.start.min(new_span.start));
        let end = changes.last().map_or(new_span.end, |last| last.span.end.max(new_span.end));
        let span =
            Span::new(tree.file, edit.span.start - (new_span.start - start), edit.span.end + (end - new_span.end));
        let (new_text, _) = apply(&text, Span::new(tree.file, start, end), &changes);
        widened.push(TextEdit::replace(span, new_text));
    }
    widened
}

/// Applies edits to a part of `text`. Returns the result, and the span of each edit's text in it.
pub fn apply(text: &str, part: Span, edits: &[TextEdit]) -> (String, Vec<Span>) {
    let (mut edited, mut new_spans, mut position) = (String::new(), Vec::new(), part.start as usize);
    for edit in edits {
        edited.push_str(&text[position..edit.span.start as usize]);
        new_spans.push(Span::new(part.file, edited.len() as u32, (edited.len() + edit.text.len()) as u32));
        edited.push_str(&edit.text);
        position = edit.span.end as usize;
    }
    edited.push_str(&text[position..part.end as usize]);
    (edited, new_spans)
}
