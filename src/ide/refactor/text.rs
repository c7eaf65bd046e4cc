//! Carries source text from one place to another without changing how it reads.

use crate::ide::lexemes::{end_of_line, starts_line};
use crate::module::SourceFile;
use crate::syntax::{BinaryOperator, Expr, ExprKind, FileId, Span, StepKind, TokenKind, Tree, quote, tokens};

/// A block that holds `lines`. They are not indented, since that would change a heredoc.
pub(super) fn block(header: &str, lines: &[String]) -> String {
    if lines.is_empty() { format!("{header} {{}}") } else { format!("{header} {{\n{}\n}}", lines.join("\n")) }
}

/// A block such as `variable "name"`.
pub(super) fn named_block(kind: &str, name: &str, lines: &[String]) -> String {
    block(&format!("{kind} {}", quote(name)), lines)
}

pub(super) fn moved_block(from: &str, to: &str) -> String {
    block("moved", &[format!("from = {from}"), format!("to = {to}")])
}

/// An expression as the value of an argument. Its line breaks may have needed the brackets that were around it.
pub(super) fn standalone(text: &str) -> String {
    let is_valid = Tree::parse(FileId::default(), &format!("a = {text}\n")).errors.is_empty();
    if is_valid { text.to_owned() } else { parenthesized(text) }
}

pub(super) fn parenthesized(text: &str) -> String {
    if ends_in_heredoc(text) { format!("({text}\n)") } else { format!("({text})") }
}

/// Nothing may follow such text on its line.
pub(super) fn ends_in_heredoc(text: &str) -> bool {
    let line = format!("{text}\n");
    tokens(&line).any(|token| token.kind == TokenKind::CloseHeredoc && token.end as usize == text.len())
}

/// Whether two texts differ only in their spacing.
pub(super) fn reads_alike(left: &str, right: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        tokens(text).filter(|token| token.kind != TokenKind::Newline).map(move |token| &text[token.range()])
    }
    words(left).eq(words(right))
}

/// Whether `.name` or `[key]` can follow the expression and apply to all of its value.
pub(super) fn takes_steps(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Traversal { steps, .. } => {
            steps.iter().all(|step| matches!(step.kind, StepKind::Attribute(_) | StepKind::Index(_)))
        }
        ExprKind::Call(_) | ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_) => true,
        kind => matches!(kind, ExprKind::Parenthesized(_)),
    }
}

/// Whether `inner` needs parentheses to take the place of the part of `outer` that is at `place`.
pub(super) fn binds_too_loosely(inner: &Expr, outer: &Expr, place: Span) -> bool {
    match &outer.kind {
        ExprKind::Binary(_, left, _) if left.span == place => binding_power(inner) < binding_power(outer),
        ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Conditional(_) => {
            binding_power(inner) <= binding_power(outer)
        }
        // It would parse without them, but two colons in a row are hard to read.
        ExprKind::For(each) => each.clause.collection.span == place && matches!(inner.kind, ExprKind::Conditional(_)),
        _ => false,
    }
}

fn binding_power(expr: &Expr) -> u8 {
    use BinaryOperator::*;
    match &expr.kind {
        ExprKind::Conditional(_) => 0,
        ExprKind::Binary(Or, ..) => 1,
        ExprKind::Binary(And, ..) => 2,
        ExprKind::Binary(Equal | NotEqual, ..) => 3,
        ExprKind::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, ..) => 4,
        ExprKind::Binary(Add | Subtract, ..) => 5,
        ExprKind::Binary(Multiply | Divide | Remainder, ..) => 6,
        ExprKind::Unary(..) => 7,
        _ => 8,
    }
}

/// An item with the comments directly above it, and any at the end of its last line.
pub(super) fn with_comments(file: &SourceFile, item: Span) -> Span {
    let (text, comments) = (&file.tree.text, file.tree.comments());
    let mut start = item.start;
    for comment in comments[..comments.partition_point(|comment| comment.end <= item.start)].iter().rev() {
        let gap = &text[comment.end as usize..start as usize];
        if !starts_line(file, comment.start) || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        start = comment.start;
    }
    Span::new(file.id(), start, end_of_line(file, item.end))
}

pub(super) fn comments_in(file: &SourceFile, span: Span) -> impl Iterator<Item = Span> {
    let comments = file.tree.comments();
    let from_start = &comments[comments.partition_point(|comment| comment.start < span.start)..];
    from_start.iter().copied().take_while(move |&comment| span.contains(comment))
}
