//! Makes one finding of a fault that several modules or calls have alike.

use std::collections::BTreeMap;
use std::path::Path;

use super::Finding;
use crate::module::RealFile;
use crate::rules::{Diagnostic, SharedFault};
use crate::workspace::paths::found_only_in;

const MAX_LINKED_CALLS: usize = 3;

/// Merges the findings that several modules have in one file. Each comes with the folder that has it, and
/// `holder_counts` says how many folders hold each file.
pub fn once_for_all_holders(
    found: Vec<(Finding, &Path)>,
    holder_counts: &BTreeMap<RealFile, usize>,
    working_directory: &Path,
) -> Vec<Finding> {
    let (mut findings, mut shared) = (Vec::new(), BTreeMap::new());
    for (finding, folder) in found {
        // Several roots may read one table or value file.
        let has_moved = finding.diagnostic.moved_from.is_some();
        if !has_moved && holder_counts.get(&finding.file).is_none_or(|&count| count == 1) {
            findings.push(finding);
            continue;
        }
        let Diagnostic { span, code, severity, message, .. } = &finding.diagnostic;
        let key = (finding.file.clone(), span.start, span.end, code.clone(), *severity, message.clone());
        shared.entry(key).or_insert((finding, Vec::new())).1.push(folder);
    }
    for (mut finding, folders) in shared.into_values() {
        if finding.diagnostic.moved_from.is_none() && folders.len() < holder_counts[&finding.file] {
            finding.diagnostic = finding.diagnostic.help(found_only_in(folders, working_directory));
        }
        findings.push(finding);
    }
    findings
}

/// Merges the findings of a fault that many calls of one module run into.
pub fn once_for_all_callers(findings: Vec<Finding>) -> Vec<Finding> {
    let (mut kept, mut by_fault) = (Vec::new(), BTreeMap::<_, Vec<Finding>>::new());
    for finding in findings {
        match finding.diagnostic.shared_fault {
            Some(fault) => by_fault.entry((finding.diagnostic.severity, fault)).or_default().push(finding),
            None => kept.push(finding),
        }
    }
    for alike in by_fault.into_values() {
        if alike.len() > SharedFault::MAX_REPORTED {
            kept.push(on_first_call(alike));
        } else {
            kept.extend(alike);
        }
    }
    kept
}

/// The finding of the first call, with links to a few of the others.
fn on_first_call(mut alike: Vec<Finding>) -> Finding {
    alike.sort_by(|left, right| left.position().cmp(&right.position()));
    let mut first = alike.remove(0);
    let advice = format!("{} other calls fail in the same way, so the module may be the place to mend it", alike.len());
    first.diagnostic = first.diagnostic.help(advice);
    for other in alike.into_iter().take(MAX_LINKED_CALLS) {
        first.related.push((other.place, "and so does this call".to_owned()));
    }
    first
}
