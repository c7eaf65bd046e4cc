//! Finds the references in tokens that do not parse, so that a broken value still uses what it names.

use rustc_hash::FxHashSet;

use super::lower::{dotted_step, leaf, traversal};
use crate::syntax::TokenKind::*;
use crate::syntax::token::Source;
use crate::syntax::{Expr, ExprKind, Step, StepKind, Token};

const KEYWORDS: [&str; 6] = ["for", "in", "if", "else", "endif", "endfor"];

pub(super) fn references(source: Source, tokens: &[Token]) -> Vec<Expr> {
    let bound = for_variables(source, tokens);
    let kind_at = |index: usize| tokens.get(index).map_or(End, |token| token.kind);
    let mut references = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let (before, after) = (kind_at(index.wrapping_sub(1)), kind_at(index + 1));
        let name = source.slice(token);
        let is_key = after == Assign || (after == Colon && matches!(before, OpenBrace | Comma | Newline));
        let is_function = matches!(after, OpenParenthesis | DoubleColon) || before == DoubleColon;
        if token.kind != Identifier || before == Dot || is_key || is_function {
            continue;
        }
        let base = leaf(source, token);
        if matches!(base.kind, ExprKind::Variable(_)) && !KEYWORDS.contains(&name) && !bound.contains(name) {
            references.push(traversal(base, steps(source, &tokens[index + 1..])));
        }
    }
    references
}

/// Scopes cannot be trusted in broken code, so a name that any `for` binds counts as bound everywhere.
fn for_variables<'a>(source: Source<'a>, tokens: &[Token]) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    for (index, _) in tokens.iter().enumerate().filter(|(_, token)| source.is_keyword(**token, "for")) {
        let mut rest = tokens[index + 1..].iter().filter(|token| token.kind != Newline);
        let Some(first) = rest.next().filter(|token| token.kind == Identifier) else { continue };
        names.insert(source.slice(*first));
        if let (Some(Token { kind: Comma, .. }), Some(second)) = (rest.next(), rest.next()) {
            names.insert(source.slice(*second));
        }
    }
    names
}

/// The steps that `tokens` start with, up to the first index that is not a literal.
fn steps(source: Source, mut tokens: &[Token]) -> Vec<Step> {
    let mut steps = Vec::new();
    loop {
        let kinds = [0, 1, 2, 3, 4].map(|index| tokens.get(index).map_or(End, |token| token.kind));
        let (kind, length) = match kinds {
            [Dot, Identifier | Number | Star, ..] => (dotted_step(source, tokens[0], tokens[1]).kind, 2),
            [OpenBracket, Star, CloseBracket, ..] => (StepKind::FullSplat, 3),
            [OpenBracket, Number, CloseBracket, ..] => (StepKind::Index(leaf(source, tokens[1])), 3),
            [OpenBracket, OpenQuote, Text, CloseQuote, CloseBracket] => {
                (StepKind::Index(leaf(source, Token { end: tokens[3].end, ..tokens[1] })), 5)
            }
            _ => return steps,
        };
        steps.push(Step { kind, span: source.span(tokens[0]).to(source.span(tokens[length - 1])) });
        tokens = &tokens[length..];
    }
}
