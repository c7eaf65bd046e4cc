//! Finds the line breaks around an offset.

use memchr::{memchr, memrchr};

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |newline| newline + 1)
}

/// The start of the line after the one that holds `offset`, or the end of the text.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |newline| offset + newline + 1)
}

/// The end of the line that holds `offset`, before its line break.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    before_line_break(text, next_line(text, offset)).max(offset)
}

/// The start of the line break that ends at `offset`, or `offset` if none does.
pub(super) fn before_line_break(text: &str, offset: usize) -> usize {
    text[..offset].strip_suffix('\n').map_or(offset, |line| line.strip_suffix('\r').unwrap_or(line).len())
}

/// The words of a text, with one space between them.
pub fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
