//! A baseline: the findings that a team has accepted for now, so that only new ones show.

mod format;
mod landmark;
mod stale;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::folder_of;
use super::{Workspace, disk};
use crate::eval::Secrets;
use crate::module::Snapshot;
use crate::rules::Diagnostic;
use crate::syntax::Name;
pub use landmark::Landmark;
use landmark::{after_steps, path_for};

/// Accepts one finding in each module that is checked.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub landmark: Landmark,
    pub code: Name,
}

/// An entry's line in the file, which also tells equal entries apart.
pub type EntryLine = usize;

pub struct Baseline {
    pub file: PathBuf,
    /// The folder from which the file's paths start.
    base: PathBuf,
    entries: FxHashMap<EntryLine, Entry>,
    /// By the landmarks' path, and then by code.
    index: FxHashMap<Arc<Path>, FxHashMap<Name, Candidates>>,
    bad_lines: Vec<usize>,
}

#[derive(Default)]
struct Candidates {
    /// By address and letters.
    exact: FxHashMap<(String, String), Vec<EntryLine>>,
    /// An entry without words accepts any finding at or within its address. The longest addresses come first.
    wordless: Vec<EntryLine>,
}

impl Entry {
    pub fn of(snapshot: &Snapshot, finding: &Diagnostic, secrets: &Secrets) -> Option<Self> {
        let landmark = Landmark::public(snapshot.file(finding.span.file)?, finding.span, secrets);
        Some(Self { landmark, code: finding.code.clone() })
    }
}

impl Baseline {
    /// `checked` is a path in the code that the baseline is for. Paths in the file start from its own folder, unless it
    /// lies outside that code's repository: then they start from the top of the repository.
    pub fn parse(file: &Path, text: &str, checked: &Path) -> Result<Self> {
        let folder = disk::real_path(folder_of(file));
        let repository = disk::repository_of(&disk::real_path(checked));
        let is_outside = |top: &PathBuf| !folder.starts_with(top) && !top.starts_with(&folder);
        let base = repository.filter(is_outside).unwrap_or(folder);
        let format::Parsed { mut entries, bad_lines } = format::parse(text, &base)?;
        entries.sort_by_key(|(_, entry)| Reverse(entry.landmark.address.len()));
        let mut index: FxHashMap<Arc<Path>, FxHashMap<Name, Candidates>> = FxHashMap::default();
        for (line, Entry { landmark, code }) in &entries {
            let candidates = index.entry(landmark.path.clone()).or_default().entry(code.clone()).or_default();
            match landmark.letters() {
                letters if letters.is_empty() => candidates.wordless.push(*line),
                letters => candidates.exact.entry((landmark.address.clone(), letters)).or_default().push(*line),
            }
        }
        Ok(Self { file: file.to_owned(), base, entries: entries.into_iter().collect(), index, bad_lines })
    }

    /// The text that this file would have with other entries.
    pub fn text_with(&self, entries: Vec<Entry>) -> Result<String> {
        format::print(entries, &self.base)
    }

    pub fn entries(&self) -> impl Iterator<Item = (EntryLine, &Entry)> {
        self.entries.iter().map(|(line, entry)| (*line, entry))
    }

    /// Takes the accepted ones out of the findings of one folder, and returns each with the entry that accepts it.
    pub fn take_accepted(&self, snapshot: &Snapshot, findings: &mut Vec<Diagnostic>) -> Vec<(EntryLine, Diagnostic)> {
        let listed = Vec::from_iter(findings.iter().map(|finding| self.candidates_for(snapshot, finding)));
        let mut used = FxHashSet::default();
        let mut accepted_by = vec![None; findings.len()];
        for (accepting, listed) in accepted_by.iter_mut().zip(&listed) {
            let Some((landmark, candidates)) = listed else { continue };
            let lines = candidates.exact.get(&(landmark.address.clone(), landmark.letters()));
            *accepting = lines.into_iter().flatten().copied().find(|&line| used.insert(line));
        }
        for (accepting, listed) in accepted_by.iter_mut().zip(&listed).filter(|(accepting, _)| accepting.is_none()) {
            let Some((landmark, candidates)) = listed else { continue };
            let is_around = |line| after_steps(&landmark.address, &self.entries[&line].landmark.address).is_some();
            *accepting = candidates.wordless.iter().copied().find(|&line| is_around(line) && used.insert(line));
        }
        let mut accepted = Vec::new();
        for (finding, accepting) in std::mem::take(findings).into_iter().zip(accepted_by) {
            match accepting {
                Some(line) => accepted.push((line, finding)),
                None => findings.push(finding),
            }
        }
        accepted
    }

    fn candidates_for(&self, snapshot: &Snapshot, finding: &Diagnostic) -> Option<(Landmark, &Candidates)> {
        let file = snapshot.file(finding.span.file)?;
        let candidates = self.index.get(path_for(file))?.get(&finding.code)?;
        Some((Landmark::private(file, finding.span), candidates))
    }
}

impl Workspace {
    /// The baseline that a folder's settings name.
    pub fn baseline_for(&self, directory: &Path) -> Option<Arc<Baseline>> {
        let settings = self.settings(directory);
        self.baseline_at(settings.baseline.as_ref()?, settings.file.as_ref()?)
    }

    pub(super) fn leave_out_accepted(&self, snapshot: &Snapshot, directory: &Path, findings: &mut Vec<Diagnostic>) {
        if let Some(baseline) = self.baseline_for(directory) {
            baseline.take_accepted(snapshot, findings);
        }
    }

    /// Reports what is wrong with the file. A bad line leaves the others in force. See [`Baseline::parse`] for `checked`.
    pub fn baseline_at(&self, file: &Path, checked: &Path) -> Option<Arc<Baseline>> {
        let report = |problem: String| self.notifier.problem(format!("{}: {problem}", file.display()));
        let read = || Baseline::parse(file, &disk::read_decoded(file, disk::MAX_SOURCE_MIB)?.text, checked);
        self.baselines.get(file, || {
            self.watch_file(file);
            let baseline = read().map_err(|error| report(format!("cannot read this baseline: {error}"))).ok()?;
            if let Some(line) = baseline.bad_lines.first() {
                report(format!("line {line} is no entry of a baseline"));
            }
            Some(Arc::new(baseline))
        })
    }
}
