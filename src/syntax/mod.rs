//! Text to a tolerant tree, and the formatter.

mod span;
mod tree;
mod walk;

pub use span::{FileId, Span, TextEdit};
pub use tree::*;
