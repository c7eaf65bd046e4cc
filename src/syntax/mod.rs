//! Text to a tolerant tree, and the formatter.

mod change;
mod cursor;
mod escape;
mod expression;
mod file;
mod format;
mod items;
mod json;
mod lexer;
mod lines;
#[cfg(any(test, fuzzing))]
mod picture;
#[cfg(any(test, fuzzing))]
pub mod properties;
mod relocate;
mod span;
mod structure;
#[cfg(test)]
mod testing;
mod token;
mod tree;
mod walk;

pub use change::TextChange;
pub use cursor::CURSOR;
pub use escape::{quote, write_quoted};
pub use expression::{parse_expression, parse_template};
pub use file::{SyntaxError, Tree, directive};
pub use format::{FormatStyle, format, format_edits};
pub use items::Items;
pub use json::{JsonMisfit, JsonWord, is_cut_short, json_blocks, json_expression, json_misfits};
pub use lexer::{is_identifier, template_tokens, tokens};
pub use lines::on_one_line;
pub use span::{FileId, Span, TextEdit, span_around};
pub use token::{Token, TokenKind};
pub use tree::*;
