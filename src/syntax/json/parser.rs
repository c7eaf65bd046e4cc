//! JSON text to expressions. Unlike serde_json, it keeps spans, repeated keys and the digits of numbers.

use super::cursor::{JsonWord, repaired_template};
use super::{body, objects, through};
use crate::syntax::expression::parse_template;
use crate::syntax::lexer::content_start;
use crate::syntax::structure::{MAX_BLOCK_DEPTH, Parsed};
use crate::syntax::token::Source;
use crate::syntax::{Body, Expr, ExprKind, ObjectItem, Span, SyntaxError, UnaryOperator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strings {
    Templates,
    Literal,
}

/// Stops at the first error, keeping all that stands before it.
pub fn parse(source: Source, strings: Strings) -> Parsed {
    JsonParser::new(source, strings, None).file()
}

pub(super) struct JsonParser<'a> {
    pub source: Source<'a>,
    strings: Strings,
    pub position: usize,
    depth: usize,
    error: Option<SyntaxError>,
    /// The marker that completion has put in the text. What is half typed around it is no error.
    pub marker: Option<Span>,
    /// What the marker has turned out to be in.
    pub marked: Option<JsonWord>,
}

impl<'a> JsonParser<'a> {
    pub fn new(source: Source<'a>, strings: Strings, marker: Option<Span>) -> Self {
        Self { source, strings, position: content_start(source.text), depth: 0, error: None, marker, marked: None }
    }

    pub fn file(&mut self) -> Parsed {
        let mut properties = Vec::new();
        let result = self.root(&mut properties);
        let is_whole = self.goes_on_after(result);
        let body = body(&properties, Span::new(self.source.file, 0, self.source.text.len() as u32));
        let errors = Vec::from_iter(self.error.take());
        Parsed { body: Body { damaged: body.damaged || !is_whole, ..body }, errors, comments: Vec::new() }
    }

    fn root(&mut self, properties: &mut Vec<ObjectItem>) -> Result<(), SyntaxError> {
        match self.peek() {
            Some(b'{') => self.object(properties)?,
            Some(b'[') => properties.extend(objects(&self.value()?).flat_map(|(found, _)| found).cloned()),
            _ => return Err(self.expected("a JSON object")),
        }
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the file")))
    }

    /// Keeps the first error, and returns whether there has been none.
    fn goes_on_after(&mut self, result: Result<(), SyntaxError>) -> bool {
        self.error = self.error.take().or(result.err());
        self.error.is_none()
    }

    /// An object or an array that an error cuts short runs to the end of the file, and ends with an unparsed part.
    fn value(&mut self) -> Result<Expr, SyntaxError> {
        let (first, start) = (self.peek(), self.position);
        let end_of_file = Span::at(self.source.file, self.source.text.len() as u32);
        let unread = || Expr { kind: ExprKind::Unparsed(Vec::new()), span: end_of_file };
        let kind = match first {
            Some(b'"') => return self.string(),
            Some(b'{') => {
                let mut properties = Vec::new();
                let result = self.object(&mut properties);
                properties.extend((!self.goes_on_after(result)).then(|| ObjectItem { key: unread(), value: unread() }));
                ExprKind::Object(properties)
            }
            Some(b'[') => {
                let mut elements = Vec::new();
                let result = self.list(b']', |this| this.value().map(|element| elements.push(element)));
                elements.extend((!self.goes_on_after(result)).then(unread));
                ExprKind::Tuple(elements)
            }
            _ if let Some(word) = self.marked_word() => ExprKind::Variable(word),
            _ => self.word()?,
        };
        let span = self.span_from(start);
        Ok(Expr { kind, span: if self.error.is_some() { span.to(end_of_file) } else { span } })
    }

    fn object(&mut self, properties: &mut Vec<ObjectItem>) -> Result<(), SyntaxError> {
        self.list(b'}', |this| {
            let (first, start) = (this.peek(), this.position);
            let key = match first {
                Some(b'"') => this.string()?,
                _ if let Some(word) = this.marked_word() => {
                    Expr { kind: ExprKind::String(word), span: this.span_from(start) }
                }
                _ => return Err(this.expected("a property name in double quotes")),
            };
            let is_marked = this.holds_marker(key.span);
            if is_marked {
                this.marked = Some(JsonWord::Key(key.span));
            }
            let value = match this.accept(b':').then(|| this.value()) {
                Some(Ok(value)) => value,
                _ if is_marked => Expr { kind: ExprKind::Null, span: Span::at(key.span.file, key.span.end) },
                Some(Err(error)) => return Err(error),
                None => return Err(this.expected("`:`")),
            };
            properties.push(ObjectItem { key, value });
            Ok(())
        })
    }

    /// Reads from the opener that comes next to its `closer`.
    fn list(
        &mut self,
        closer: u8,
        mut element: impl FnMut(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.position += 1;
        let opener = self.span_from(self.position - 1);
        if self.depth == MAX_BLOCK_DEPTH {
            return Err(SyntaxError::new(opener, format!("values are nested more than {MAX_BLOCK_DEPTH} deep")));
        }
        self.depth += 1;
        while !self.accept(closer) {
            if self.peek().is_none() {
                let message = format!("this `{}` is never closed", &self.source.text[opener.range()]);
                return Err(SyntaxError::new(opener, message));
            }
            element(self)?;
            if self.error.is_some() {
                return Ok(());
            } else if self.marker.is_some() {
                // A new property gets its commas last.
                self.accept(b',');
            } else if self.accept(b',') {
                let comma = self.span_from(self.position - 1);
                if self.peek() == Some(closer) {
                    return Err(SyntaxError::new(comma, "JSON allows no comma after the last element"));
                }
            } else if self.peek().is_some_and(|next| next != closer) {
                return Err(self.expected(&format!("`,` or `{}`", char::from(closer))));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn word(&mut self) -> Result<ExprKind, SyntaxError> {
        let (rest, start) = (self.rest(), self.position);
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let word = &rest[..length];
        if serde_json::from_str::<serde::de::IgnoredAny>(word).is_err() {
            return Err(self.expected("a JSON value"));
        }
        self.position += length;
        Ok(match (word, word.strip_prefix('-')) {
            ("null", _) => ExprKind::Null,
            ("true" | "false", _) => ExprKind::Bool(word == "true"),
            (_, Some(digits)) => {
                let magnitude = Expr { kind: ExprKind::Number(digits.into()), span: self.span_from(start + 1) };
                ExprKind::Unary(UnaryOperator::Negate, Box::new(magnitude))
            }
            (digits, None) => ExprKind::Number(digits.into()),
        })
    }

    fn string(&mut self) -> Result<Expr, SyntaxError> {
        let start = self.position;
        let (text, offsets) = self.decode_string()?;
        let span = self.span_from(start);
        let is_template = self.strings == Strings::Templates && (text.contains("${") || text.contains("%{"));
        if self.holds_marker(span) {
            self.marked = Some(if is_template { JsonWord::InTemplate } else { JsonWord::InString });
        }
        if !is_template {
            return Ok(Expr { kind: ExprKind::String(text.into()), span });
        }
        // A bad template is not an error: in a comment, a description or a default, Terraform never reads it as one.
        let Ok(mut template) = parse_template(span.file, &text) else {
            let repaired = self.holds_marker(span).then(|| repaired_template(span.file, &text, &offsets)).flatten();
            return Ok(Expr { kind: repaired.map_or(ExprKind::Unparsed(Vec::new()), |it| it.kind), span });
        };
        template.relocate(&|inner| through(&offsets, inner));
        Ok(Expr { span, ..template })
    }

    /// The string's value, and the source offset of each of its bytes and of its end.
    fn decode_string(&mut self) -> Result<(String, Vec<u32>), SyntaxError> {
        self.position += 1;
        let quote = self.span_from(self.position - 1);
        let (mut text, mut offsets) = (String::new(), Vec::new());
        loop {
            let start = self.position;
            offsets.push(start as u32);
            let (character, length) = match self.rest().chars().next() {
                None | Some('\n' | '\r') if self.holds_marker(quote.to(self.span_from(start))) => {
                    return Ok((text, offsets));
                }
                None | Some('\n' | '\r') => return Err(SyntaxError::new(quote, "this string is never closed")),
                Some('"') => break,
                Some('\\') => escape(self.rest()).ok_or_else(|| self.error("this is not a valid escape sequence"))?,
                Some(..' ') => return Err(self.error("a control character in a JSON string must be escaped")),
                Some(character) => (character, character.len_utf8()),
            };
            text.push(character);
            offsets.resize(text.len(), start as u32);
            self.position += length;
        }
        self.position += 1;
        Ok((text, offsets))
    }

    pub fn rest(&self) -> &'a str {
        &self.source.text[self.position..]
    }

    /// Skips white space, and returns the next byte.
    fn peek(&mut self) -> Option<u8> {
        let rest = self.rest().trim_start_matches([' ', '\t', '\r', '\n']);
        self.position = self.source.text.len() - rest.len();
        rest.bytes().next()
    }

    fn accept(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.position += usize::from(is_next);
        is_next
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.source.file, start as u32, self.position as u32)
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let error = self.error(format!("expected {what}"));
        match self.rest().starts_with(['/', '#']) {
            true => error.help("JSON has no comments; Terraform ignores a property named `//`"),
            false => error,
        }
    }

    /// An error at the next character.
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        let end = self.source.text.ceil_char_boundary(self.position + 1);
        SyntaxError::new(Span::new(self.source.file, self.position as u32, end as u32), message)
    }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let decode = |length: usize| {
        let character: char = serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?;
        Some((character, length))
    };
    if !text.starts_with("\\u") {
        return decode(2);
    }
    if !text.get(2..6)?.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    // A surrogate pair takes two escapes, and Terraform accepts half of one.
    Some(decode(6).or_else(|| decode(12)).unwrap_or((char::REPLACEMENT_CHARACTER, 6)))
}
