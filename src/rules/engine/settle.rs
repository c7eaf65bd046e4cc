//! Makes one diagnostic of one fault.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::schema::service_limit;
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{Span, span_around};

/// Several instances may each bring a fix for one line.
const MAX_FIXES: usize = 5;

/// Drops repeats, and the generic findings that a more particular one replaces.
pub(super) fn settle(found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let superseded = superseded_spans(&found);
    let explained: FxHashSet<Span> =
        found.iter().filter(|it| it.severity <= Severity::Warning && !it.is_generic()).map(|it| it.span).collect();
    let mut settled: Vec<Diagnostic> = Vec::new();
    let mut positions = FxHashMap::default();
    for finding in found {
        if span_around(&superseded, finding.span).is_some() && finding.is_generic() && !finding.is_of("syntax") {
            continue;
        }
        // A model's bare pattern says less than a rule about the same value.
        if finding.is_of(&service_limit::RULE) && explained.contains(&finding.span) {
            continue;
        }
        match positions.entry(finding.identity()) {
            Entry::Occupied(position) => merge(&mut settled[*position.get()], finding),
            Entry::Vacant(position) => {
                position.insert(settled.len());
                settled.push(finding);
            }
        }
    }
    settled
}

/// In order, and without those that lie within another.
fn superseded_spans(found: &[Diagnostic]) -> Vec<Span> {
    let mut spans: Vec<Span> = found.iter().flat_map(|finding| finding.superseded.iter().copied()).collect();
    spans.sort_by_key(|span| (span.file, span.start, u32::MAX - span.end));
    spans.dedup_by(|inner, outer| outer.contains(*inner));
    spans
}

fn merge(first: &mut Diagnostic, repeat: Diagnostic) {
    if repeat.severity < first.severity {
        *first = repeat;
        return;
    }
    for fix in repeat.fixes {
        if first.fixes.len() < MAX_FIXES && first.fixes.iter().all(|known| known.title != fix.title) {
            first.fixes.push(fix);
        }
    }
}
