//! Turns a file's bytes into text, and finds what Terraform would refuse in them.

use encoding_rs::{Encoding, UTF_8};

use crate::module::SourceFile;
use crate::syntax::{Span, SyntaxError, span_around};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Decoded {
    /// The text without its byte order mark.
    pub text: String,
    pub form: SavedForm,
}

/// How a text was saved.
#[derive(Clone, Copy, PartialEq)]
pub struct SavedForm {
    pub encoding: &'static Encoding,
    has_mark: bool,
    /// Some bytes were not valid in that encoding, such as a Latin-1 `é` in UTF-8.
    pub has_replacements: bool,
}

impl Decoded {
    pub fn of(bytes: &[u8]) -> Self {
        let (text, encoding, has_replacements) = UTF_8.decode(bytes);
        let form = SavedForm { encoding, has_mark: Encoding::for_bom(bytes).is_some(), has_replacements };
        Self { text: text.into_owned(), form }
    }

    /// The text with its byte order mark, since offsets in a source file count from its first byte.
    pub fn into_source(mut self) -> String {
        if self.form.has_mark {
            self.text.insert_str(0, BYTE_ORDER_MARK);
        }
        self.text
    }
}

impl SavedForm {
    /// Why Terraform would refuse the file. It reads only UTF-8, takes no byte order mark before JSON, and lets any
    /// bytes pass in a comment or a JSON string.
    pub fn refusal(self, file: &SourceFile) -> Option<SyntaxError> {
        let error = |span, message: String, help: &str| SyntaxError { span, message, help: Some(help.into()) };
        let start = Span::at(file.id(), 0);
        if self.encoding != UTF_8 {
            let message = format!("this file is saved as {}, which Terraform cannot read", self.encoding.name());
            return Some(error(start, message, "save it as UTF-8"));
        }
        if file.is_json() {
            let message = "this file starts with a byte order mark, which Terraform refuses in JSON".into();
            return self.has_mark.then(|| error(start, message, "save it as UTF-8 without the mark"));
        }
        if !self.has_replacements {
            return None;
        }
        let replaced = file.tree.text.match_indices(char::REPLACEMENT_CHARACTER);
        let mut spans = replaced.map(|(at, found)| Span::new(file.id(), at as u32, (at + found.len()) as u32));
        let span = spans.find(|&span| span_around(file.tree.comments(), span).is_none())?;
        Some(error(
            span,
            "this is not UTF-8 text, which Terraform allows only in a comment".into(),
            "save the file as UTF-8",
        ))
    }
}
