//! A parsed file: its text, its tree and its errors.

use std::sync::{Arc, OnceLock};

use ropey::Rope;

use super::json::{self, Strings};
use super::lexer::content_start;
use super::structure::{self, Parsed, Reuse};
use super::token::Source;
use super::{Body, FileId, Span};

const MAX_FILE_MEBIBYTES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub file: FileId,
    /// With its byte order mark, if it has one. Spans are offsets into it.
    pub text: Arc<str>,
    pub body: Body,
    /// In the order of the text.
    pub errors: Vec<SyntaxError>,
    comments: Vec<Span>,
    dialect: Dialect,
    rope: OnceLock<Rope>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    Native,
    Json(Strings),
}

impl Tree {
    pub fn parse(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Dialect::Native, None)
    }

    /// Parses a `.tf.json` file, whose strings are templates. Every root property is an attribute: see
    /// [`json_blocks`](super::json_blocks).
    pub fn parse_json(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Dialect::Json(Strings::Templates), None)
    }

    /// Parses a `.tfvars.json` file, whose strings are plain text.
    pub fn parse_json_literal(file: FileId, text: &str) -> Tree {
        Self::read(file, text.into(), Dialect::Json(Strings::Literal), None)
    }

    /// The tree of an edited text. It shares the items that neither changed nor moved with this one.
    pub fn reparse(&self, rope: &Rope) -> Tree {
        let tree = Self::read(self.file, String::from(rope).into(), self.dialect, Some(self));
        Tree { rope: rope.clone().into(), ..tree }
    }

    /// Stands for a file whose text could not be read, for the reason in `message`.
    pub fn unreadable(file: FileId, message: impl Into<String>) -> Tree {
        Self::new(file, "".into(), Dialect::Native, refusal(file, message.into()))
    }

    fn read(file: FileId, text: Arc<str>, dialect: Dialect, old: Option<&Tree>) -> Tree {
        let source = Source { file, text: &text };
        let parsed = match dialect {
            _ if text.len() > MAX_FILE_MEBIBYTES << 20 => {
                refusal(file, format!("this file is larger than {MAX_FILE_MEBIBYTES} MiB, so it is not analyzed"))
            }
            Dialect::Json(strings) => json::parse(source, strings),
            Dialect::Native => {
                structure::parse(source, content_start(&text), old.map(|old| Reuse::new(old, &text)), None)
            }
        };
        Self::new(file, text, dialect, parsed)
    }

    fn new(file: FileId, text: Arc<str>, dialect: Dialect, Parsed { body, errors, comments }: Parsed) -> Tree {
        Tree { file, text, body, errors, comments, dialect, rope: OnceLock::new() }
    }

    pub fn is_json(&self) -> bool {
        self.dialect != Dialect::Native
    }

    /// The text, for lines and columns. Built on first use.
    pub fn rope(&self) -> &Rope {
        self.rope.get_or_init(|| Rope::from_str(&self.text))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// In the order of the text, each with its `#`, `//` or `/* */` and without the line break after it.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }
}

fn refusal(file: FileId, message: String) -> Parsed {
    let span = Span::at(file, 0);
    let body = Body { items: Vec::new(), span, damaged: true };
    Parsed { body, errors: vec![SyntaxError::new(span, message)], comments: Vec::new() }
}
