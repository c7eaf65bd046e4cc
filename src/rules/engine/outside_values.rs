//! Puts a finding on the line that has to change, where that lies outside the configuration.

use crate::eval::Secrets;
use crate::module::{FileKind, Snapshot};
use crate::rules::Diagnostic;
use crate::syntax::Span;

/// Notes the source of each finding whose faulty value is written in a table or a value file.
pub(super) fn note_sources(snapshot: &Snapshot, found: &mut [Diagnostic]) {
    let secrets = Secrets::for_editor(snapshot);
    let is_outside = |span: &Span| {
        snapshot.file(span.file).is_some_and(|file| !file.kind.declares() || file.kind == FileKind::Deployments)
    };
    for finding in found.iter_mut().filter(|finding| finding.source.is_none()) {
        let Some(culprit) = finding.culprit.filter(is_outside) else { continue };
        let is_hidden = || snapshot.file(finding.span.file).is_none_or(|file| secrets.hides_value(file, finding.span));
        // Nothing in a table or a Terragrunt file tells that a value is a secret, so an excerpt of its line would show it.
        if snapshot.file(culprit.file).is_some_and(|file| file.kind != FileKind::Values)
            && (finding.is_about_secret || is_hidden())
        {
            finding.related.retain(|(related, _)| *related != culprit);
            finding.culprit = None;
        } else {
            finding.source = Some(culprit);
        }
    }
}

pub(super) fn move_to_source(finding: &mut Diagnostic) {
    let Some(source) = finding.source.take() else { return };
    let used_at = std::mem::replace(&mut finding.span, source);
    finding.moved_from = Some(used_at);
    finding.related.retain(|(related, _)| *related != source);
    finding.related.insert(0, (used_at, "it is used here".into()));
    // An edit to the configuration would change it for every other value too.
    finding.fixes.retain(|fix| fix.edits.iter().all(|edit| edit.span.file == source.file));
}
