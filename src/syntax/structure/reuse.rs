//! Finds the items of an earlier tree whose text an edit left alone.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::syntax::lines::next_line;
use crate::syntax::{Body, Item, Span, TextChange, Tree};

pub struct Reuse<'a> {
    old: &'a Tree,
    /// How many bytes at the start are the same in both texts.
    prefix: usize,
    /// The offset in the new text from which both texts end the same.
    suffix_start: usize,
    growth: i64,
    /// The starts of the old items between the shared start and end, by their first lines. Several edits may come at
    /// once, and leave items between them unchanged.
    between_edits: FxHashMap<&'a str, u32>,
}

/// An error-free item of the old tree that is written the same in the new text.
pub(super) struct Unchanged<'a> {
    pub item: &'a Item,
    /// How many blocks were around it.
    pub depth: usize,
    comments: &'a [Span],
    distance: i64,
}

impl<'a> Reuse<'a> {
    pub fn new(old: &'a Tree, text: &str) -> Self {
        let TextChange { start, old_end, new_end } = TextChange::between(&old.text, text);
        let mut between_edits = FxHashMap::default();
        index_by_first_line(old, &old.body, &(start..old_end), &mut between_edits);
        Self { old, prefix: start, suffix_start: new_end, growth: new_end as i64 - old_end as i64, between_edits }
    }

    /// Reuse for a text that is the old one with `length` bytes inserted at `offset`.
    pub fn after_insertion(old: &'a Tree, offset: usize, length: usize) -> Self {
        let between_edits = FxHashMap::default();
        Self { old, prefix: offset, suffix_start: offset + length, growth: length as i64, between_edits }
    }

    /// The item that starts at `start` in the new `text`, if it is unchanged up to the end of its last line.
    pub(super) fn at(&self, text: &str, start: usize) -> Option<Unchanged<'a>> {
        let distance = match start {
            _ if start >= self.suffix_start => self.growth,
            _ if start < self.prefix => 0,
            _ => start as i64 - i64::from(*self.between_edits.get(first_line(text, start))?),
        };
        let (item, depth) = self.item_starting_at((start as i64 - distance) as u32)?;
        let span = item.span();
        if start < self.suffix_start {
            let lines = &self.old.text[span.start as usize..next_line(&self.old.text, span.end as usize)];
            let is_same = start + lines.len() <= self.prefix || text[start..].starts_with(lines);
            if !is_same || !lines.ends_with('\n') {
                return None;
            }
        }
        if self.old.has_error_at(span) {
            return None;
        }
        let comments = self.old.comments();
        let index = |offset: u32| comments.partition_point(|comment| comment.start < offset);
        Some(Unchanged { item, depth, comments: &comments[index(span.start)..index(span.end)], distance })
    }

    fn item_starting_at(&self, start: u32) -> Option<(&'a Item, usize)> {
        let mut items = &self.old.body.items;
        for depth in 0.. {
            match items[..items.partition_point(|item| item.span().start <= start)].last()? {
                item if item.span().start == start => return Some((item, depth)),
                Item::Block(block) => items = &block.body.items,
                Item::Attribute(_) => break,
            }
        }
        None
    }
}

impl Unchanged<'_> {
    /// Where the item is now.
    pub fn span(&self) -> Span {
        self.moved(self.item.span())
    }

    pub fn to_item(&self) -> Item {
        if self.distance == 0 { self.item.clone() } else { self.item.relocated(&|span| self.moved(span)) }
    }

    pub fn comments(&self) -> impl Iterator<Item = Span> {
        self.comments.iter().map(|comment| self.moved(*comment))
    }

    fn moved(&self, span: Span) -> Span {
        let moved = |offset: u32| (i64::from(offset) + self.distance) as u32;
        Span::new(span.file, moved(span.start), moved(span.end))
    }
}

fn index_by_first_line<'a>(tree: &'a Tree, body: &Body, range: &Range<usize>, index: &mut FxHashMap<&'a str, u32>) {
    let first = body.items.partition_point(|item| item.span().range().end <= range.start);
    for item in body.items[first..].iter().take_while(|item| item.span().range().start < range.end) {
        index.insert(first_line(&tree.text, item.span().range().start), item.span().start);
        if let Item::Block(block) = item {
            index_by_first_line(tree, &block.body, range, index);
        }
    }
}

fn first_line(text: &str, start: usize) -> &str {
    &text[start..next_line(text, start)]
}
