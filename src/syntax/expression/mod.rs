//! Tokens to an expression.
//!
//! hcl-edit builds the tree, but it differs from Terraform on what is valid, words its errors as token lists, and takes
//! exponential time on some of them. So `grammar` judges the tokens first and reduces them to a `skeleton` that hcl-edit
//! always reads right; `lower` then puts the names and literals back.

mod grammar;
mod lower;
mod salvage;
mod skeleton;
mod template;
#[cfg(test)]
mod tests;

use super::lexer::Lexer;
use super::token::Source;
use super::{Expr, ExprKind, FileId, Span, SyntaxError, Token, TokenKind};
use grammar::Grammar;
pub(super) use grammar::{Strictness, escape_error};

/// Parses `text` as one expression, in which line breaks mean what they do inside parentheses.
pub fn parse_expression(file: FileId, text: &str) -> Result<Expr, SyntaxError> {
    parse_alone(Source { file, text }, Lexer::new(text, 0))
}

/// Parses `text` as the inside of a template with no backslash escapes.
pub fn parse_template(file: FileId, text: &str) -> Result<Expr, SyntaxError> {
    let open = Token::empty(TokenKind::OpenHeredoc, 0);
    let close = Token::empty(TokenKind::CloseHeredoc, text.len() as u32);
    parse_alone(Source { file, text }, [open].into_iter().chain(Lexer::template(text)).chain([close]))
}

fn parse_alone(source: Source, tokens: impl Iterator<Item = Token>) -> Result<Expr, SyntaxError> {
    let tokens: Vec<Token> = tokens.filter(|token| token.kind != TokenKind::Comment).collect();
    let start = Token::empty(TokenKind::End, 0);
    if tokens.iter().all(|token| token.kind == TokenKind::Newline) {
        return Err(source.error(start, "expected an expression"));
    }
    let (skeleton, errors) = Grammar::new(source, start, &tokens, Strictness::Strict).ignoring_newlines().read();
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None => {
            Ok(skeleton.and_then(|it| lower::lower(source, &it)).unwrap_or_else(|| unparsed(source, start, &tokens)))
        }
    }
}

/// Parses the `tokens` that follow `assign`, which hold no comments. With errors, the value is `Unparsed`.
pub(super) fn parse_value(
    source: Source,
    assign: Token,
    tokens: &[Token],
    strictness: Strictness,
) -> (Expr, Vec<SyntaxError>) {
    let (skeleton, errors) = Grammar::new(source, assign, tokens, strictness).read();
    let value = skeleton.and_then(|skeleton| lower::lower(source, &skeleton));
    (value.unwrap_or_else(|| unparsed(source, assign, tokens)), errors)
}

/// The value that stands for `tokens`, which follow `previous`, when they cannot be parsed.
pub(super) fn unparsed(source: Source, previous: Token, tokens: &[Token]) -> Expr {
    let span = match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => Span::new(source.file, first.start, last.end),
        _ => Span::at(source.file, previous.end),
    };
    Expr { kind: ExprKind::Unparsed(salvage::references(source, tokens)), span }
}
