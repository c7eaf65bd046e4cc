//! Tells an entry whose finding is mended from one whose finding this check could not have had.

use std::collections::BTreeSet;
use std::path::Path;

use super::landmark::{letters_of, path_for};
use super::{Baseline, Entry, EntryLine};
use crate::module::{Answer, FileKind, LinkedModule, Question, Snapshot, SourceFile};
use crate::rules::Breadth;
use crate::syntax::Span;
use crate::workspace::{Workspace, disk};

impl Workspace {
    /// The entries about a checked folder's own files that are stale, unless they accept a finding of another folder.
    pub fn stale_entries(
        &self,
        baseline: &Baseline,
        snapshot: &Snapshot,
        linked: &LinkedModule,
        used: &BTreeSet<EntryLine>,
    ) -> Vec<EntryLine> {
        let folder = disk::real_path(&linked.module.directory);
        let own = Vec::from_iter(linked.module.files.iter().filter(|file| file.real.path.parent() == Some(&folder)));
        let mut paths = BTreeSet::from_iter(own.iter().map(|file| path_for(file)));
        paths.insert(&folder);
        let mut stale = Vec::new();
        for path in paths {
            let files = Vec::from_iter(own.iter().filter(|file| path_for(file) == path));
            for line in baseline.lines_about(path).filter(|line| !used.contains(line)) {
                let entry = &baseline.entries[&line];
                let is_mended_in = |file: &SourceFile| {
                    let places = entry.landmark.places_in(file);
                    // A syntax error can hide the very block.
                    file.tree.errors.is_empty()
                        && places.into_iter().all(|place| self.has_looked_for(entry, snapshot, linked, file, place))
                };
                if files.iter().all(|file| is_mended_in(file)) {
                    stale.push(line);
                }
            }
        }
        stale
    }

    fn has_looked_for(
        &self,
        entry: &Entry,
        snapshot: &Snapshot,
        holder: &LinkedModule,
        file: &SourceFile,
        place: Span,
    ) -> bool {
        let mut modules = [holder].into_iter().chain(snapshot.served_by(file)).chain(snapshot.modules_run_with(file));
        snapshot.copies_of(file).is_empty()
            && modules.all(|linked| self.coverage(snapshot, linked, Breadth::All).has_looked_for(&entry.code, place))
    }

    /// Whether the entry's file or module no longer exists, or its table no longer has its words.
    pub fn has_lost_its_place(&self, entry: &Entry) -> bool {
        let path = &entry.landmark.path;
        if path.is_dir() {
            return disk::source_files(path).is_ok_and(|files| files.is_empty());
        }
        if !path.exists() {
            // Other machines may have a file that Git ignores.
            return self.answer(path, Question::Entry) == Answer::Absent;
        }
        FileKind::of(path).is_none()
            && disk::read_decoded(path, disk::MAX_SOURCE_MIB)
                .is_ok_and(|table| !letters_of(&table.text).contains(&entry.landmark.letters()))
    }
}

impl Baseline {
    fn lines_about(&self, path: &Path) -> impl Iterator<Item = EntryLine> {
        let by_code = self.index.get(path).into_iter().flat_map(|by_code| by_code.values());
        by_code.flat_map(|candidates| candidates.exact.values().flatten().chain(&candidates.wordless)).copied()
    }
}
