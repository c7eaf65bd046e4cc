//! The tokens of a part of a file, read so that a broken item does not spoil the next.

use crate::module::SourceFile;
use crate::syntax::{Span, Token, tokens};

/// The tokens from the top-level item that `span` starts in to the end of the one that it ends in.
pub fn tokens_in(file: &SourceFile, span: Span) -> impl Iterator<Item = Token> {
    let touched =
        stretches(file).into_iter().filter(move |stretch| stretch.start <= span.end && span.start < stretch.end);
    touched.flat_map(|stretch| tokens_of(file, stretch))
}

/// The tokens of one of the [`stretches`].
pub fn tokens_of(file: &SourceFile, stretch: Span) -> impl Iterator<Item = Token> {
    let shift =
        move |token: Token| Token { start: token.start + stretch.start, end: token.end + stretch.start, ..token };
    tokens(file.tree.slice(stretch)).map(shift)
}

/// The text, cut at the start of each top-level item.
pub fn stretches(file: &SourceFile) -> Vec<Span> {
    let starts = file.tree.body.items.iter().filter(|_| !file.is_json()).map(|item| item.span().start);
    let cuts: Vec<u32> = [0].into_iter().chain(starts).chain([file.tree.text.len() as u32]).collect();
    cuts.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| Span::new(file.id(), pair[0], pair[1])).collect()
}
