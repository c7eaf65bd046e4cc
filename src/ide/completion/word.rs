//! The word under the cursor: what a completion replaces, and what stands around it.

use super::snippet;
use crate::ide::place::Place;
use crate::syntax::{CURSOR, Span, is_identifier, quote};

pub struct Word<'a> {
    /// The word's span in the user's text, without quotes.
    pub span: Span,
    /// The part of the word before the cursor.
    pub typed: &'a str,
    pub quotes: Quotes,
    /// What follows the word and its closing quote on the line, trimmed.
    pub rest: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    None,
    Opening,
    Both,
}

impl<'a> Word<'a> {
    /// `marked` is the span of a name or a quoted string in the text that has the marker. Returns `None` for a heredoc.
    pub fn new(place: &Place<'a>, marker: Span, marked: Span) -> Option<Self> {
        let text: &str = &place.file.tree.text;
        let cursor = marker.start as usize;
        let before = text.get(marked.start as usize..cursor).filter(|before| !before.contains(['\n', '\r']))?;
        let after = text.get(cursor..(marked.end as usize).checked_sub(CURSOR.len())?)?;
        // A quote that is directly followed by a word opens the next string, and does not close this one.
        let is_closed = after.ends_with('"') && !text[cursor + after.len()..].starts_with(char::is_alphanumeric);
        let (typed, length, quotes) = match before.strip_prefix('"') {
            Some(typed) if is_closed => (typed, after.len() - 1, Quotes::Both),
            Some(typed) => {
                (typed, after.find(|next| " \t\r,)]}{\"".contains(next)).unwrap_or(after.len()), Quotes::Opening)
            }
            None => (before, after.find(char::is_whitespace).unwrap_or(after.len()), Quotes::None),
        };
        let end = cursor + length;
        let rest = text[end + usize::from(quotes == Quotes::Both)..].lines().next().unwrap_or_default().trim();
        Some(Self { span: Span::new(marker.file, (cursor - typed.len()) as u32, end as u32), typed, quotes, rest })
    }

    /// Whether no code follows on the line.
    pub fn ends_line(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#') || self.rest.starts_with("//")
    }

    /// The snippet that makes the word a string of this text, with whatever quotes it lacks.
    pub fn string(&self, text: &str) -> String {
        let quoted = quote(text);
        let (start, end) = (usize::from(self.quotes != Quotes::None), usize::from(self.quotes == Quotes::Both));
        snippet::escape(&quoted[start..quoted.len() - end])
    }

    /// Like [`Self::string`], for an object's key, which needs quotes only if it is not a name.
    pub fn key(&self, text: &str) -> String {
        if self.quotes == Quotes::None && is_identifier(text) && text != "for" {
            text.to_owned()
        } else {
            self.string(text)
        }
    }

    /// The offset of the first word in `label` at which the typed text matches. Words end at `.`, `_` and `-`.
    pub fn start_in(&self, label: &str) -> Option<usize> {
        let mut starts = [0].into_iter().chain(label.match_indices(['.', '_', '-']).map(|(at, _)| at + 1));
        starts.find(|&at| label.get(at..at + self.typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(self.typed)))
    }

    /// Whether the typed letters come in this order in the parts, as editors filter.
    pub fn matches(&self, parts: &[&str]) -> bool {
        let mut letters = parts.iter().flat_map(|part| part.bytes());
        self.typed.bytes().all(|typed| letters.any(|letter| letter.eq_ignore_ascii_case(&typed)))
    }
}
