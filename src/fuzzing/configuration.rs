//! Targets for Terraform's own syntax and its evaluation.

use super::{check_all, on_analysis_stack};
use crate::module::InMemory;
use crate::rules::Registry;
use crate::syntax::{FileId, Tree, properties};

pub fn lexer(text: &str) {
    properties::assert_tokens_cover(text);
}

/// Deletes the middle of the text and types it again. The length picks the places, so that any file is a seed.
pub fn cutter(text: &str) {
    let start = text.floor_char_boundary(text.len() * (text.len() % 7) / 7);
    let end = text.floor_char_boundary(start + 1 + text.len() % 23);
    on_analysis_stack(|| {
        let shorter = [&text[..start], &text[end..]].concat();
        let edited = properties::checked_reparse(&Tree::parse(FileId(0), text), &shorter);
        properties::checked_reparse(&edited, text);
    });
}

pub fn formatter(text: &str) {
    on_analysis_stack(|| properties::assert_formats_faithfully(text));
}

/// Checks the text as the files of an [`InMemory`].
pub fn evaluator(text: &str) {
    on_analysis_stack(|| {
        if let Ok(files) = InMemory::read(text) {
            check_all(&files, &Registry::built_in());
        }
    });
}
