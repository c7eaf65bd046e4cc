//! The tree around a cursor in half-typed JSON, for completion.

use super::parser::{JsonParser, Strings};
use super::through;
use crate::syntax::expression::parse_template;
use crate::syntax::token::Source;
use crate::syntax::{Body, CURSOR, Expr, FileId, Name, Span};

/// What is being typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonWord {
    /// A property's name. The span has the marker, and any quotes.
    Key(Span),
    InString,
    InTemplate,
    /// A value that has no quotes.
    Bare,
}

/// The root properties of `text` with [`CURSOR`] inserted at `offset`.
pub fn parse_at_cursor(file: FileId, text: &str, strings: Strings, offset: u32) -> Option<(Body, JsonWord)> {
    let (before, after) = text.split_at_checked(offset as usize)?;
    let text = [before, CURSOR, after].concat();
    let marker = Span::new(file, offset, offset + CURSOR.len() as u32);
    let mut parser = JsonParser::new(Source { file, text: &text }, strings, Some(marker));
    Some((parser.file().body, parser.marked?))
}

impl JsonParser<'_> {
    pub(super) fn holds_marker(&self, span: Span) -> bool {
        self.marker.is_some_and(|marker| span.contains(marker))
    }

    /// Reads a word without quotes, if the marker is in it.
    pub(super) fn marked_word(&mut self) -> Option<Name> {
        self.marker?;
        let word = &self.rest()[..word_length(self.rest())];
        let start = self.position as u32;
        if !self.holds_marker(Span::new(self.source.file, start, start + word.len() as u32)) {
            return None;
        }
        self.position += word.len();
        self.marked = Some(JsonWord::Bare);
        Some(word.into())
    }
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)).unwrap_or(text.len())
}

/// Ends a template after the marked word, and closes what is open there. `offsets` are those of its bytes in the source.
pub(super) fn repaired_template(file: FileId, text: &str, offsets: &[u32]) -> Option<Expr> {
    let marker = text.find(CURSOR)?;
    let end = marker + word_length(&text[marker..]);
    let mut closers = Vec::new();
    for letter in text[text[..marker].rfind("${")?..marker].chars() {
        match letter {
            '(' => closers.push(')'),
            '[' => closers.push(']'),
            '{' => closers.push('}'),
            ')' | ']' | '}' => _ = closers.pop(),
            _ => {}
        }
    }
    let repaired = String::from_iter(text[..end].chars().chain(closers.into_iter().rev()));
    let mut offsets = offsets[..=end].to_vec();
    offsets.resize(repaired.len() + 1, offsets[end]);
    let mut template = parse_template(file, &repaired).ok()?;
    template.relocate(&|inner| through(&offsets, inner));
    Some(template)
}
