//! Text to a tolerant tree, and the formatter.

mod cursor;
mod escape;
mod expression;
mod file;
mod lexer;
mod relocate;
mod span;
mod structure;
mod token;
mod tree;
mod walk;

pub use cursor::CURSOR;
pub use escape::quote;
pub use expression::parse_expression;
pub use file::{SyntaxError, Tree};
pub use lexer::{is_identifier, tokens};
pub use span::{FileId, Span, TextEdit};
pub use token::{Token, TokenKind};
pub use tree::*;
