//! The tokens of a part of a file, read so that a broken item does not spoil the next.

use std::{iter, mem};

use crate::module::SourceFile;
use crate::syntax::{Block, Body, Item, Span, Token, TokenKind, tokens};

/// The text that `span` touches, cut at the start of each top-level item.
pub fn stretches(file: &SourceFile, span: Span) -> impl Iterator<Item = Span> {
    let items = if file.is_json() { &[] } else { &file.tree.body.items[..] };
    let (before, after) = items.split_at(items.partition_point(|item| item.span().start <= span.start));
    let mut start = before.last().map_or(0, |item| item.span().start);
    let ends = after.iter().map(|item| item.span().start).chain([file.tree.text.len() as u32]);
    let stretches = ends.map(move |end| Span::new(span.file, mem::replace(&mut start, end), end));
    stretches.take_while(move |stretch| stretch.start <= span.end)
}

/// The tokens of a stretch, which must start outside every string and comment.
pub fn tokens_of(file: &SourceFile, stretch: Span) -> impl Iterator<Item = Token> {
    let shift =
        move |token: Token| Token { start: token.start + stretch.start, end: token.end + stretch.start, ..token };
    tokens(file.tree.slice(stretch)).map(shift)
}

/// At each depth, the last item that starts at or before `offset`.
pub fn items_started(file: &SourceFile, offset: u32) -> impl Iterator<Item = &Item> {
    fn last_started(body: &Body, offset: u32) -> Option<&Item> {
        body.items[..body.items.partition_point(|item| item.span().start <= offset)].last()
    }
    iter::successors(last_started(&file.tree.body, offset), move |item| match item {
        Item::Block(block) => last_started(&block.body, offset),
        Item::Attribute(_) => None,
    })
}

/// The rest of the file, from the nearest place before `offset` where tokens can be read.
pub fn stretch_around(file: &SourceFile, offset: u32) -> Span {
    let start = items_started(file, offset).last().map_or(0, |item| item.span().start);
    Span::new(file.id(), start, file.tree.text.len() as u32)
}

/// The first token from `offset` on that is no comment. The offset must lie outside every string.
fn next_token(file: &SourceFile, offset: u32) -> Option<Token> {
    let rest = Span::new(file.id(), offset, file.tree.text.len() as u32);
    tokens_of(file, rest).find(|token| token.kind != TokenKind::Comment)
}

/// The end of the comments that finish the line from `offset` on. It is `offset` itself if code follows.
pub fn end_of_line(file: &SourceFile, offset: u32) -> u32 {
    match next_token(file, offset) {
        Some(token) if token.kind == TokenKind::Newline => token.start,
        Some(_) => offset,
        None => file.tree.text.len() as u32,
    }
}

/// Whether the block is of the form `name { argument = value }`, which has no room for a second argument.
pub fn is_on_one_line(file: &SourceFile, block: &Block) -> bool {
    next_token(file, block.body.span.start).is_some_and(|token| token.kind != TokenKind::Newline)
}

/// Whether only blanks stand before `offset` on its line.
pub fn starts_line(file: &SourceFile, offset: u32) -> bool {
    let before = file.tree.text[..offset as usize].trim_end_matches([' ', '\t', '\u{feff}']);
    before.is_empty() || before.ends_with('\n')
}
