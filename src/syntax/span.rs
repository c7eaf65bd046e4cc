//! Places in source files.

use std::ops::Range;

/// Identifies a file for as long as the process runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

impl FileId {
    /// For text that is in no file of the workspace.
    pub const NONE: Self = Self(u32::MAX);
}

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: u32, end: u32) -> Self {
        Self { file, start, end }
    }

    /// The empty span at an offset: a cursor, or the place of an insertion.
    pub fn at(file: FileId, offset: u32) -> Self {
        Self::new(file, offset, offset)
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Both ends count, so a span contains a cursor that only touches it.
    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// Finds which of `spans` holds `span`. They must be in order and must not overlap.
pub fn span_around(spans: &[Span], span: Span) -> Option<Span> {
    let after = spans.partition_point(|other| (other.file, other.start) <= (span.file, span.start));
    spans[..after].last().copied().filter(|other| other.contains(span))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(file: FileId, offset: u32, text: impl Into<String>) -> Self {
        Self::replace(Span::at(file, offset), text)
    }
}
