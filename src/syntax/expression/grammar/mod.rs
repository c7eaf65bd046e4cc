//! Judges an expression's tokens as Terraform does, and writes their skeleton.

mod templates;

use super::skeleton::Skeleton;
use crate::syntax::TokenKind::{self, *};
use crate::syntax::token::Source;
use crate::syntax::{SyntaxError, Token};
pub use templates::escape_error;

/// A little above hcl-edit's own limit, so that this one only guards the stack.
const MAX_DEPTH: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    Strict,
    /// Takes whatever is missing as present, so that half-typed code has a tree.
    Forgiving,
}

enum Stop {
    Mistake(SyntaxError),
    TooDeep,
}

type Outcome<T = ()> = Result<T, Stop>;

pub(super) struct Grammar<'a> {
    source: Source<'a>,
    tokens: &'a [Token],
    strictness: Strictness,
    position: usize,
    previous: Token,
    /// The innermost bracket or sequence that is open.
    opener: Option<Token>,
    ignores_newlines: bool,
    depth: usize,
    skeleton: Skeleton,
    errors: Vec<SyntaxError>,
}

impl<'a> Grammar<'a> {
    pub fn new(source: Source<'a>, previous: Token, tokens: &'a [Token], strictness: Strictness) -> Self {
        Self {
            source,
            tokens,
            strictness,
            position: 0,
            previous,
            opener: None,
            ignores_newlines: false,
            depth: 0,
            skeleton: Skeleton::with_capacity(tokens.len()),
            errors: Vec::new(),
        }
    }

    pub fn ignoring_newlines(self) -> Self {
        Self { ignores_newlines: true, ..self }
    }

    /// There is no skeleton if there are errors, or if the expression is too deep to judge.
    pub fn read(mut self) -> (Option<Skeleton>, Vec<SyntaxError>) {
        let outcome = self.expression().and_then(|()| self.end());
        let is_whole = outcome.is_ok() && self.errors.is_empty();
        if let Err(Stop::Mistake(error)) = outcome {
            self.errors.push(error);
        }
        (is_whole.then_some(self.skeleton), self.errors)
    }

    fn end(&mut self) -> Outcome {
        let next = self.peek();
        match next.kind {
            End => Ok(()),
            Comma => self.refuse(|source| {
                source.error(next, "unexpected `,` after the value").help("put each argument on a line of its own")
            }),
            _ if next.kind.is_closer() => self.refuse(|source| source.stray(next)),
            _ => self.missing(End, "the end of the line").map(drop),
        }
    }

    fn expression(&mut self) -> Outcome {
        self.deeper(|this| {
            this.operand()?;
            while let Operator | Minus | Star = this.peek().kind {
                let operator = this.advance();
                // Without the space, `a-a` would be one name.
                this.skeleton.push(if operator.kind == Minus { " -" } else { this.source.slice(operator) }, operator);
                this.operand()?;
            }
            if this.accept(Question, "?") {
                this.expression()?;
                this.expect(Colon, ":", "`:` and the result for a false condition")?;
                this.expression()?;
            }
            Ok(())
        })
    }

    fn operand(&mut self) -> Outcome {
        let first = self.peek();
        match first.kind {
            Minus | Bang => {
                self.accept(first.kind, self.source.slice(first));
                return self.deeper(Self::operand);
            }
            Number => self.number()?,
            Identifier => self.name_or_call()?,
            OpenQuote | OpenHeredoc => self.template()?,
            OpenParenthesis => self.enclosed(|this, open| {
                this.skeleton.push("(", open);
                this.expression()?;
                this.expect(CloseParenthesis, ")", "`)`")
            })?,
            OpenBracket | OpenBrace => self.enclosed(|this, open| match open.kind {
                _ if this.at_keyword("for") => this.for_expression(open),
                OpenBracket => this.tuple(open),
                _ => this.object(open),
            })?,
            _ => self.expect(Identifier, "a", "a value")?,
        }
        self.steps()
    }

    fn number(&mut self) -> Outcome {
        let number = self.advance();
        self.skeleton.push("a", number);
        if self.source.slice(number).parse::<f64>().is_ok() {
            return Ok(());
        }
        self.refuse(|source| source.error(number, "this is not a valid number").help("if it is text, put it in quotes"))
    }

    fn name_or_call(&mut self) -> Outcome {
        let mut name = self.advance();
        let is_call = matches!(self.peek().kind, DoubleColon | OpenParenthesis);
        while self.accept(DoubleColon, "") {
            name.end = self.take(Identifier, "a function name")?.end;
        }
        self.skeleton.push("a", name);
        if !is_call {
            return Ok(());
        }
        if self.peek().kind != OpenParenthesis {
            self.expect(OpenParenthesis, "(", "`(` and the function's arguments")?;
            self.skeleton.push(")", Token::empty(CloseParenthesis, name.end));
            return Ok(());
        }
        self.enclosed(|this, open| {
            this.skeleton.push("(", open);
            if this.elements(CloseParenthesis)? && this.accept(Ellipsis, "...") {
                return this.expect(CloseParenthesis, ")", "`)` after `...`");
            }
            this.expect(CloseParenthesis, ")", "`,` or `)`")
        })
    }

    fn steps(&mut self) -> Outcome {
        let mut in_attribute_splat = false;
        loop {
            if self.accept(Dot, ".") {
                let next = self.peek();
                if self.accept(Star, "*") {
                    if std::mem::replace(&mut in_attribute_splat, true) {
                        self.refuse(|source| source.error(next, "`.*` cannot follow another `.*`").help("use `[*]`"))?;
                    }
                } else if next.kind == Number {
                    self.legacy_index(next)?;
                } else {
                    self.expect(Identifier, "a", "an attribute name")?;
                }
            } else if self.accept(OpenBracket, "[") {
                in_attribute_splat = false;
                self.index()?;
            } else {
                return Ok(());
            }
        }
    }

    fn legacy_index(&mut self, number: Token) -> Outcome {
        if self.source.slice(number).contains('.') {
            self.refuse(|source| {
                source.error(number, "indexes written with dots cannot be chained").help("use brackets, as in `[0][1]`")
            })?;
        }
        self.number()
    }

    fn index(&mut self) -> Outcome {
        let open = self.previous;
        if self.accept(Star, "*") {
            return self.expect(CloseBracket, "]", "`]`");
        }
        self.inside(open, |this| {
            this.expression()?;
            this.expect(CloseBracket, "]", "`]`")
        })
    }

    fn tuple(&mut self, open: Token) -> Outcome {
        self.skeleton.push("[", open);
        self.elements(CloseBracket)?;
        self.expect(CloseBracket, "]", "`,` or `]`")
    }

    /// Reads expressions separated by commas. Returns whether an expression came last.
    fn elements(&mut self, closer: TokenKind) -> Outcome<bool> {
        while self.peek().kind != closer {
            self.expression()?;
            if !self.accept(Comma, ",") && !self.forgives_separator() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn object(&mut self, open: Token) -> Outcome {
        self.skeleton.push("[", open);
        loop {
            self.ignores_newlines = true;
            if self.accept(CloseBrace, "]") {
                return Ok(());
            }
            self.ignores_newlines = false;
            let start = self.position;
            match self.object_item() {
                Ok(true) => {}
                Ok(false) => return self.expect(CloseBrace, "]", "`,`, a new line or `}`"),
                Err(Stop::Mistake(error)) if self.skip_to_next_item(start) => self.errors.push(error),
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Returns whether a separator followed.
    fn object_item(&mut self) -> Outcome<bool> {
        self.expression()?;
        if !self.accept(Colon, ",") {
            self.expect(Assign, ",", "`=` and the key's value")?;
        }
        self.expression()?;
        if self.accept(Comma, ",") || self.accept(Newline, ",") || self.forgives_separator() {
            return Ok(true);
        }
        if self.peek().kind != CloseBrace {
            self.missing(Comma, "`,`, a new line or `}`")?;
        }
        Ok(false)
    }

    /// Moves past the broken object item at `start` to the next line that starts one, if the object has such a line.
    fn skip_to_next_item(&mut self, start: usize) -> bool {
        let mut closers = Vec::new();
        for position in start..self.tokens.len() {
            let kinds = [0, 1, 2, 3, 4].map(|ahead| self.tokens.get(position + ahead).map_or(End, |token| token.kind));
            match kinds {
                [Newline, Identifier, Assign, ..] | [Newline, OpenQuote, Text, CloseQuote, Assign]
                    if closers.is_empty() && position >= self.position =>
                {
                    self.position = position;
                    return true;
                }
                [MissingQuote, ..] if closers.last() == Some(&CloseQuote) => drop(closers.pop()),
                [kind, ..] if kind.is_closer() && closers.pop() != Some(kind) => return false,
                [kind, ..] => closers.extend(kind.closer()),
            }
        }
        false
    }

    fn for_expression(&mut self, open: Token) -> Outcome {
        let makes_object = open.kind == OpenBrace;
        self.skeleton.push(if makes_object { "{" } else { "[" }, open);
        let keyword = self.advance();
        self.skeleton.push("for ", keyword);
        let (key, value) = self.for_variables()?;
        if let Some(key) = key {
            self.skeleton.push("a,", key);
        }
        self.skeleton.push("a in ", value);
        self.expression()?;
        self.expect(Colon, ":", "`:` and the result for each element")?;
        self.expression()?;
        let next = self.peek();
        if makes_object {
            self.expect(Arrow, "=>", "`=>` and the key's value")?;
            self.expression()?;
            self.accept(Ellipsis, "...");
        } else if matches!(next.kind, Arrow | Ellipsis) {
            self.refuse(|source| {
                let message = format!("`{}` only works in a `for` that makes an object", source.slice(next));
                source.error(next, message).help("write the `for` between `{` and `}`")
            })?;
        }
        if self.at_keyword("if") {
            self.accept(Identifier, " if ");
            self.expression()?;
        }
        if makes_object { self.expect(CloseBrace, "}", "`}`") } else { self.expect(CloseBracket, "]", "`]`") }
    }

    /// Reads `key, value in` or `value in`.
    fn for_variables(&mut self) -> Outcome<(Option<Token>, Token)> {
        let first = self.take(Identifier, "a name for the `for` variable")?;
        let variables = match self.accept(Comma, "") {
            true => (Some(first), self.take(Identifier, "a name for the second `for` variable")?),
            false => (None, first),
        };
        if self.at_keyword("in") {
            self.advance();
        } else {
            self.missing(Identifier, "`in`")?;
        }
        Ok(variables)
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if self.depth >= MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// Takes the opener that comes next, and has `read` read up to and including its closer.
    fn enclosed<T>(&mut self, read: impl FnOnce(&mut Self, Token) -> Outcome<T>) -> Outcome<T> {
        let open = self.advance();
        self.inside(open, |this| read(this, open))
    }

    fn inside<T>(&mut self, open: Token, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = (self.opener, self.ignores_newlines);
        (self.opener, self.ignores_newlines) = (Some(open), true);
        let outcome = read(self);
        (self.opener, self.ignores_newlines) = outer;
        outcome
    }

    fn peek(&mut self) -> Token {
        loop {
            match self.tokens.get(self.position) {
                Some(token) if token.kind == Newline && self.ignores_newlines => self.position += 1,
                Some(token) => return *token,
                None => return Token::empty(End, self.previous.end),
            }
        }
    }

    fn at_keyword(&mut self, keyword: &str) -> bool {
        let next = self.peek();
        self.source.is_keyword(next, keyword)
    }

    fn advance(&mut self) -> Token {
        self.previous = self.peek();
        self.position += 1;
        self.previous
    }

    /// Takes the next token if it is of this kind, and adds `shape` to the skeleton for it.
    fn accept(&mut self, kind: TokenKind, shape: &str) -> bool {
        let is_next = self.peek().kind == kind;
        if is_next {
            let token = self.advance();
            self.skeleton.push(shape, token);
        }
        is_next
    }

    fn expect(&mut self, kind: TokenKind, shape: &str, expected: &str) -> Outcome {
        let token = self.take(kind, expected)?;
        self.skeleton.push(shape, token);
        Ok(())
    }

    fn take(&mut self, kind: TokenKind, expected: &str) -> Outcome<Token> {
        if self.peek().kind == kind { Ok(self.advance()) } else { self.missing(kind, expected) }
    }

    /// The error for a token that should come next, or when forgiving, an empty one in its place.
    fn missing(&mut self, kind: TokenKind, expected: &str) -> Outcome<Token> {
        let (found, previous, opener) = (self.peek(), self.previous, self.opener);
        // A bare template ends in an empty marker, even with a sequence open.
        let is_end = matches!(found.kind, End | CloseHeredoc);
        self.refuse(|source| match opener {
            Some(opener) if is_end => source.unclosed(opener),
            _ => source.unexpected(expected, previous, found),
        })?;
        Ok(Token::empty(kind, previous.end))
    }

    fn refuse(&self, error: impl FnOnce(Source) -> SyntaxError) -> Outcome {
        match self.strictness {
            Strictness::Strict => Err(Stop::Mistake(error(self.source))),
            Strictness::Forgiving => Ok(()),
        }
    }

    /// When forgiving, supplies the separator before another element, and drops whatever cannot start one.
    fn forgives_separator(&mut self) -> bool {
        let next = self.peek().kind;
        if self.strictness == Strictness::Strict || next.is_closer() || matches!(next, End | Ellipsis) {
            return false;
        }
        if !matches!(next, Identifier | Number | OpenQuote | OpenHeredoc | OpenParenthesis | OpenBracket | OpenBrace) {
            self.advance();
        }
        self.skeleton.push(",", self.previous);
        true
    }
}
