//! The tree around a cursor in half-typed code, for completion.

use super::lexer::content_start;
use super::structure::{self, Reuse};
use super::token::Source;
use super::{Item, Span, Tree};

/// The identifier that [`Tree::item_at_cursor`] inserts.
pub const CURSOR: &str = "__cursor__";

impl Tree {
    /// The top-level item around `offset`, as it would be with [`CURSOR`] inserted there and whatever is missing around
    /// it supplied. Spans are offsets into the text with that insertion; what was supplied has empty ones.
    /// `None` in a comment, in JSON, and where no item can be made out.
    pub fn item_at_cursor(&self, offset: u32) -> Option<Item> {
        let is_in_content = offset as usize >= content_start(&self.text) && self.text.is_char_boundary(offset as usize);
        if self.is_json() || !is_in_content || self.is_in_comment(offset) {
            return None;
        }
        let (before, after) =
            self.body.items.split_at(self.body.items.partition_point(|item| item.span().start <= offset));
        let start = before.last().map_or(content_start(&self.text), |item| item.span().start as usize);
        let end = after.first().map_or(self.text.len(), |item| item.span().start as usize);
        let text = [&self.text[..offset as usize], CURSOR, &self.text[offset as usize..end]].concat();

        let reuse = Reuse::after_insertion(self, offset as usize, CURSOR.len());
        let parsed = structure::parse(Source { file: self.file, text: &text }, start, Some(reuse), Some(offset));
        let cursor = Span::new(self.file, offset, offset + CURSOR.len() as u32);
        parsed.body.items.into_iter().find(|item| item.span().contains(cursor))
    }

    fn is_in_comment(&self, offset: u32) -> bool {
        let comments = self.comments();
        let last = comments[..comments.partition_point(|comment| comment.start < offset)].last();
        last.is_some_and(|comment| {
            offset < comment.end || (offset == comment.end && !self.slice(*comment).starts_with("/*"))
        })
    }
}
