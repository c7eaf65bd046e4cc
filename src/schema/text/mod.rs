//! A bundle as plain text, for diffs and as the input of a provider that cannot be run.
//!
//! Each line is a keyword and its words, and the lines that are indented below it belong to it. The text holds all
//! that a bundle does, so it has no prose. `docs/schemas.md` lists the keywords.

mod facts;
mod lines;
mod print;
mod read;
#[cfg(test)]
mod tests;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

const INDENT: &str = "  ";
/// This starts the path of an earlier line of the same type, whose body this line has too.
const SAME_AS: &str = "=";
/// A function may leave a parameter without a name.
const EMPTY_NAME: &str = "\"\"";
/// The characters that are percent-encoded in a name, so that it is one word and one step of a path.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
/// The same for a dotted path.
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED.remove(b'.');

/// The path of a member within its type. That of the type itself is empty.
fn path_below(parent: &str, step: &str) -> String {
    if parent.is_empty() { step.to_owned() } else { format!("{parent}.{step}") }
}
