//! The one stretch in which two versions of a text differ.

use super::Span;

/// All before `start` is the same in both, and so is all from their ends on.
#[derive(Clone, Copy)]
pub struct TextChange {
    pub(super) start: usize,
    pub(super) old_end: usize,
    pub(super) new_end: usize,
}

impl TextChange {
    pub fn between(old: &str, new: &str) -> Self {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let start = shared_prefix(old, new);
        let suffix = shared_suffix(&old[start..], &new[start..]);
        Self { start, old_end: old.len() - suffix, new_end: new.len() - suffix }
    }

    /// Where a span of the old text is in the new one. `None` if one of its ends has been replaced.
    pub fn moved(self, span: Span) -> Option<Span> {
        let stayed = |offset: u32| (offset as usize <= self.start).then_some(offset);
        let shifted = |offset: u32| Some(((offset as usize).checked_sub(self.old_end)? + self.new_end) as u32);
        // What is typed right before or after a span is no part of it.
        let start = shifted(span.start).or(stayed(span.start))?;
        let end = stayed(span.end).or(shifted(span.end))?;
        Some(Span { start, end: end.max(start), ..span })
    }
}

/// Whole chunks compare many times faster than single bytes.
const CHUNK: usize = 256;

fn shared_prefix(before: &[u8], after: &[u8]) -> usize {
    let chunked = shared_length(before.chunks(CHUNK).zip(after.chunks(CHUNK)));
    let rest = before[chunked..].iter().zip(&after[chunked..]);
    chunked + rest.take_while(|(old, new)| old == new).count()
}

fn shared_suffix(before: &[u8], after: &[u8]) -> usize {
    let chunked = shared_length(before.rchunks(CHUNK).zip(after.rchunks(CHUNK)));
    let (before, after) = (&before[..before.len() - chunked], &after[..after.len() - chunked]);
    let rest = before.iter().rev().zip(after.iter().rev());
    chunked + rest.take_while(|(old, new)| old == new).count()
}

fn shared_length<'a>(chunks: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
    chunks.take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::FileId;

    #[test]
    fn a_span_follows_its_text() {
        let old = "ab(cd)ef";
        let moved =
            |new: &'static str| Some(&new[TextChange::between(old, new).moved(Span::new(FileId(0), 2, 6))?.range()]);
        for new in [old, "éab(cd)ef", "abX(cd)ef", "ab(cd)Xef", "(cd)ef", "ab(cd)"] {
            assert_eq!(moved(new), Some("(cd)"), "{new}");
        }
        assert_eq!(moved("ab(céd)ef"), Some("(céd)"));
        assert_eq!(moved("ad)ef"), None);
    }
}
