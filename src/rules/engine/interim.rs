//! What to show between a key and the end of its check: the last findings, corrected by what the text alone shows now.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::module::Snapshot;
use crate::rules::Diagnostic;
use crate::syntax::{FileId, Span, TextChange};

pub struct FinishedCheck {
    pub snapshot: Arc<Snapshot>,
    /// What the rules about the text have found, before the user's policy applies.
    pub of_text: Vec<Diagnostic>,
    pub shown: Arc<[Diagnostic]>,
}

/// Its findings are only to be looked at, so they have no fixes.
pub struct Interim {
    pub findings: Vec<Diagnostic>,
    /// A finding has come or gone, and has not only moved.
    pub has_news: bool,
}

impl FinishedCheck {
    /// `of_text` is what the rules about the text find in `snapshot`. `keep_shown` applies the user's policy.
    pub fn interim(
        &self,
        snapshot: &Snapshot,
        of_text: &[Diagnostic],
        keep_shown: impl FnOnce(&mut Vec<Diagnostic>),
    ) -> Interim {
        let mut mover = Mover { old: &self.snapshot, new: snapshot, changes: FxHashMap::default() };
        let earlier = Vec::from_iter(self.of_text.iter().filter_map(|finding| mover.finding(finding)));
        let gone = missing_from(of_text, &earlier);
        let gone: FxHashSet<_> = gone.iter().map(|finding| (&finding.code, finding.span)).collect();
        let mut findings = Vec::from_iter(self.shown.iter().filter_map(|finding| mover.finding(finding)));
        findings.retain(|finding| !gone.contains(&(&finding.code, finding.place_in_module())));

        let mut new = missing_from(&earlier, of_text);
        keep_shown(&mut new);
        let has_news = !new.is_empty() || findings.len() < self.shown.len();
        findings.append(&mut new);
        findings.iter_mut().for_each(|finding| finding.fixes.clear());
        findings.sort_by(|left, right| (left.span, &left.code).cmp(&(right.span, &right.code)));
        Interim { findings, has_news }
    }
}

/// Those of `candidates` that `known` lacks, each once.
fn missing_from(known: &[Diagnostic], candidates: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut seen: FxHashSet<_> = known.iter().map(|finding| (finding.identity(), &finding.message)).collect();
    candidates.iter().filter(|finding| seen.insert((finding.identity(), &finding.message))).cloned().collect()
}

/// Takes places from one snapshot's text to another's.
struct Mover<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    /// `None` for a file that one of them lacks.
    changes: FxHashMap<FileId, Option<TextChange>>,
}

impl Mover<'_> {
    /// `None` if the edit has replaced an end of its place.
    fn finding(&mut self, finding: &Diagnostic) -> Option<Diagnostic> {
        let mut moved = Diagnostic { span: self.span(finding.span)?, ..finding.clone() };
        moved.moved_from = finding.moved_from.and_then(|span| self.span(span));
        moved.source = finding.source.and_then(|span| self.span(span));
        moved.related.retain_mut(|(span, _)| self.span(*span).map(|now| *span = now).is_some());
        Some(moved)
    }

    fn span(&mut self, span: Span) -> Option<Span> {
        let compare =
            || Some(TextChange::between(&self.old.file(span.file)?.tree.text, &self.new.file(span.file)?.tree.text));
        self.changes.entry(span.file).or_insert_with(compare).as_ref()?.moved(span)
    }
}
