//! Lays out the text that a refactoring writes.
//!
//! A file that `terraform fmt` accepts stays so. In any other, only the new lines are laid out, with the file's own
//! indentation. The lines of a heredoc are part of a value, so they keep every byte.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::ide::rename::apply;
use crate::rules::edits::{indentation_at, newlines_as_in};
use crate::syntax::{FileId, FormatStyle, Span, TextEdit, TokenKind, Tree, format, format_edits, tokens};

/// One level of indentation, as the formatter writes it.
const LEVEL: &str = "  ";

struct Style<'a> {
    is_formatted: bool,
    level: &'a str,
    newline: String,
}

/// Takes a file's edits in order, and gives them back laid out, as edits of whole lines.
/// Returns `None` if they overlap, or if the result does not parse.
pub(super) fn edited(tree: &Tree, edits: &[TextEdit]) -> Option<Vec<TextEdit>> {
    if edits.windows(2).any(|pair| pair[1].span.start < pair[0].span.end) {
        return None;
    }
    let old = tree.text.trim_start_matches('\u{feff}');
    let content = Span::new(tree.file, (tree.text.len() - old.len()) as u32, tree.text.len() as u32);
    let (text, added) = apply(&tree.text, content, edits);
    let mut new = Style::of(tree).lay_out(&text, &added)?;
    // Removing the last block leaves the blank line that was before it.
    if new.len() - new.trim_end().len() > old.len() - old.trim_end().len() {
        let kept = new.trim_end();
        new = if kept.is_empty() { String::new() } else { format!("{kept}{}", newlines_as_in(old, "\n")) };
    }
    Some(differences(old, &new, content))
}

/// Formats a new file, with the line endings of `neighbour`.
pub(super) fn new_file(neighbour: &Tree, text: &str) -> Option<String> {
    let style = Style { is_formatted: true, level: LEVEL, newline: newlines_as_in(&neighbour.text, "\n") };
    style.lay_out(text, &[Span::new(FileId::default(), 0, text.len() as u32)])
}

impl<'a> Style<'a> {
    fn of(tree: &'a Tree) -> Self {
        let nested = tree.body.blocks().filter_map(|block| block.body.items.first());
        let mut levels = nested.map(|item| indentation_at(&tree.text, item.span().start));
        Self {
            is_formatted: format_edits(tree, FormatStyle::LayoutOnly, None).is_empty(),
            level: levels.find(|level| !level.is_empty()).unwrap_or(LEVEL),
            newline: newlines_as_in(&tree.text, "\n"),
        }
    }

    /// `added` holds the spans of the new text, in order.
    fn lay_out(&self, text: &str, added: &[Span]) -> Option<String> {
        // This style changes only spaces, so the lines of the two texts go in step.
        let formatted = format(&Tree::parse(FileId::default(), text), FormatStyle::LayoutOnly)?;
        let breaks = tokens(text).filter(|token| token.kind == TokenKind::Newline);
        let breaks_in_code: FxHashSet<usize> = breaks.map(|token| token.end as usize).collect();
        // A line is new if it begins in one of these, or right after one.
        let added_lines = Vec::from_iter(added.iter().copied().filter(|span| text[span.range()].contains('\n')));
        let (mut result, mut start) = (String::new(), 0);
        for (written, tidy) in text.split_inclusive('\n').zip(formatted.split_inclusive('\n')) {
            let end = start + written.len();
            let is_code = start == 0 || breaks_in_code.contains(&start);
            let mut line = match self.is_formatted {
                true => tidy.to_owned(),
                false if is_code && holds(&added_lines, start..start) => self.indented(tidy),
                false => written.to_owned(),
            };
            if breaks_in_code.contains(&end) && holds(&added_lines, end - 1..end) {
                line.truncate(line.trim_end_matches(['\r', '\n']).len());
                line += &self.newline;
            }
            result += &line;
            start = end;
        }
        Some(result)
    }

    fn indented(&self, tidy: &str) -> String {
        let content = tidy.trim_start_matches(' ');
        self.level.repeat((tidy.len() - content.len()) / LEVEL.len()) + content
    }
}

/// Whether one of the `spans`, which are in order and apart, holds the range.
fn holds(spans: &[Span], range: Range<usize>) -> bool {
    let candidate = spans.get(spans.partition_point(|span| (span.end as usize) < range.end));
    candidate.is_some_and(|span| span.start as usize <= range.start)
}

/// The edits that turn `old`, which stands at `place`, into `new`.
fn differences(old: &str, new: &str, place: Span) -> Vec<TextEdit> {
    let [old_lines, new_lines] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (mut edits, mut start) = (Vec::new(), place.start);
    for operation in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, removed, inserted) = operation.as_tag_tuple();
        let end = start + old_lines[removed].iter().map(|line| line.len() as u32).sum::<u32>();
        if tag != DiffTag::Equal {
            edits.push(TextEdit::replace(Span::new(place.file, start, end), new_lines[inserted].concat()));
        }
        start = end;
    }
    edits
}
