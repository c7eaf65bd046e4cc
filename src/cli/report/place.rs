//! Spans as paths, lines, columns and excerpts.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::cli::terminal::shown_path;
use crate::eval::Secrets;
use crate::module::Snapshot;
use crate::syntax::{FileId, Span};

/// How much of a line an excerpt holds on each side of its span, and how much of the span.
const MAX_EXCERPT_BYTES: usize = 400;

pub struct ShownPlace {
    /// Relative to the working directory.
    pub path: String,
    pub start: Point,
    pub end: Point,
    /// The line on which the span starts, or as much of it as is worth showing.
    pub excerpt: String,
    /// The part of the span that is in the excerpt.
    pub highlight: Range<usize>,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub line: usize,
    pub column: usize,
    pub byte: usize,
}

pub struct Places<'a> {
    snapshot: &'a Snapshot,
    working_directory: &'a Path,
    /// As in Terraform, and unlike in an editor, a lone CR ends no line.
    line_starts: FxHashMap<FileId, Vec<usize>>,
    pub secrets: Secrets<'a>,
}

impl<'a> Places<'a> {
    pub fn new(snapshot: &'a Snapshot, working_directory: &'a Path) -> Self {
        Self { snapshot, working_directory, line_starts: FxHashMap::default(), secrets: Secrets::new(snapshot) }
    }

    pub fn of(&mut self, span: Span) -> Option<ShownPlace> {
        let file = self.snapshot.file(span.file)?;
        let (text, rope) = (&*file.tree.text, file.tree.rope());
        let line_starts = self.line_starts.entry(span.file).or_insert_with(|| {
            let after_mark = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
            std::iter::once(after_mark).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect()
        });
        let point = |offset: u32| {
            let byte = text.floor_char_boundary(offset as usize).max(line_starts[0]);
            let line = line_starts.partition_point(|&start| start <= byte);
            Point { line, column: rope.byte_to_char(byte) - rope.byte_to_char(line_starts[line - 1]) + 1, byte }
        };
        let (start, end) = (point(span.start), point(span.end));
        let from =
            text.ceil_char_boundary(start.byte.saturating_sub(MAX_EXCERPT_BYTES)).max(line_starts[start.line - 1]);
        let line_end = line_starts.get(start.line).copied().unwrap_or(text.len());
        let to = text.floor_char_boundary(start.byte + 2 * MAX_EXCERPT_BYTES).min(line_end);
        let length = text[from..to].trim_end_matches(['\r', '\n']).len();
        let excerpt = self.secrets.excerpt(file, from..from + length, span);
        let highlight = (start.byte - from).min(excerpt.len())..(end.byte - from).min(excerpt.len());
        Some(ShownPlace { path: shown_path(&file.real.path, self.working_directory), start, end, excerpt, highlight })
    }
}
