//! Checks many folders at once, on all cores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use super::paths::folder_of;
use crate::module::Snapshot;
use crate::rules::{Checker, Diagnostic};

impl Workspace {
    /// Reads how the folders bear on one another and on the rest of the roots. Call it before [`Self::check_folders`].
    pub fn index_for_check(&self, folders: &BTreeSet<PathBuf>) {
        self.index_afresh();
        self.index_from(folders.iter().map(PathBuf::as_path));
    }

    /// The links by which other modules hold the files that this folder keeps, each with the file's path here.
    pub fn links_to(&self, folder: &Path) -> Vec<(Arc<Path>, PathBuf)> {
        let (layout, mut links) = (self.layout(), Vec::new());
        let Some(summary) = layout.summary(folder) else { return links };
        for file in summary.files.iter().filter(|file| folder_of(&file.real.path) == summary.real_folder) {
            let copies = layout.copies_of(&file.real, &file.path);
            links.extend(copies.into_iter().map(|copy| (copy, file.path.to_path_buf())));
        }
        links
    }

    /// Passes each folder's diagnostics to `report`, and collects its results in no particular order.
    ///
    /// Folders that need one another share one snapshot, which is dropped when they are done. So each module
    /// is read once, and only the groups being checked are in memory.
    pub fn check_folders<T: Send>(
        &self,
        folders: &BTreeSet<PathBuf>,
        report: impl Fn(&Snapshot, &Path, Vec<Diagnostic>) -> T + Sync,
    ) -> Vec<T> {
        // A pack's findings include the rules that the other folders' checks have had to stop, so it comes last.
        let in_use = self.packs_of(folders);
        let (packs, others) = folders.iter().cloned().partition(|folder| in_use.contains(folder));
        let mut results = self.check_together(&others, &report);
        results.extend(self.check_together(&packs, &report));
        results
    }

    fn check_together<T: Send>(
        &self,
        folders: &BTreeSet<PathBuf>,
        report: &(impl Fn(&Snapshot, &Path, Vec<Diagnostic>) -> T + Sync),
    ) -> Vec<T> {
        let locked_callers: BTreeSet<_> = folders.iter().filter_map(|folder| self.locked_caller(folder)).collect();
        let starts: BTreeSet<_> = folders.union(&locked_callers).cloned().collect();
        let check_group = |group: Vec<PathBuf>| {
            group.par_iter().for_each(|folder| self.preload(folder));
            let linked: Vec<_> = group.iter().filter(|folder| starts.contains(*folder)).cloned().collect();
            let (snapshot, answers) = self.link(&linked);
            self.providers.probe(&snapshot);
            let cancelled = AtomicBool::new(false);
            let registries = |folder: &Path| self.registry(folder);
            let checker = Checker::new(&snapshot, &registries, &cancelled);
            let check = |linked| {
                let mut found = checker.check(linked);
                self.set_aside_stopped_rules(&linked.module, &mut found);
                found
            };
            let checked = linked.par_iter().filter(|folder| folders.contains(*folder));
            let diagnose = |folder| self.diagnose(&snapshot, folder, check);
            let results: Vec<T> = checked.map(|folder| report(&snapshot, folder, diagnose(folder))).collect();
            answers.modules.keys().chain(&group).for_each(|folder| self.forget_module(folder));
            results
        };
        self.groups(&starts).into_par_iter().flat_map_iter(check_group).collect()
    }

    fn preload(&self, directory: &Path) {
        self.listings.get(directory, || self.list(directory)).par_iter().for_each(|path| _ = self.file(path));
        self.module(directory);
    }

    /// The other folders that a check of this one reads. Only value files are parsed to find them.
    fn needed_by(&self, folder: &Path) -> Vec<PathBuf> {
        let relations = self.relations(folder);
        let layout = self.layout();
        let mut needed: Vec<&Path> = layout.callees_of(folder).chain(layout.nearest_module(folder)).collect();
        needed.extend(relations.ties.values().flat_map(|tie| tie.roots()));
        let units = relations.units.iter().chain(&relations.dependencies);
        needed.extend(units.flat_map(|unit| &unit.source.modules).map(PathBuf::as_path));
        needed.extend(relations.test_folders.iter().map(PathBuf::as_path));
        // Each holder names the same first one, which is enough to join them all.
        needed.extend(relations.shared.values().map(|sharing| folder_of(&sharing.copies[0])));
        needed.into_iter().filter(|other| *other != folder).map(Path::to_owned).collect()
    }

    /// The folders that `starts` reach, split so that none needs a module of another group.
    fn groups(&self, starts: &BTreeSet<PathBuf>) -> Vec<Vec<PathBuf>> {
        let mut neighbours: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        let mut reached: FxHashSet<PathBuf> = FxHashSet::default();
        let mut pending: Vec<PathBuf> = starts.iter().cloned().collect();
        while let Some(caller) = pending.pop() {
            if reached.insert(caller.clone()) {
                for callee in self.needed_by(&caller) {
                    neighbours.entry(caller.clone()).or_default().push(callee.clone());
                    neighbours.entry(callee.clone()).or_default().push(caller.clone());
                    pending.push(callee);
                }
            }
        }
        let group_of = |start: &PathBuf| {
            let (mut group, mut pending) = (Vec::new(), vec![start.clone()]);
            while let Some(folder) = pending.pop() {
                if reached.remove(&folder) {
                    pending.extend(neighbours.remove(&folder).unwrap_or_default());
                    group.push(folder);
                }
            }
            group.sort();
            group
        };
        starts.iter().map(group_of).filter(|group| !group.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Options;

    #[test]
    fn folders_of_values_join_their_module_and_its_callees() {
        let root = tempfile::tempdir().unwrap();
        let mut folders = BTreeSet::new();
        for (name, text) in [
            ("app/main.tf", "module \"a\" { source = \"../shared\" }\n"),
            ("app/stages/live/a.tfvars", ""),
            ("app/stages/trial/a.tfvars", ""),
            ("app/unrelated/main.tf", ""),
            ("shared/main.tf", ""),
        ] {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, text).unwrap();
            folders.insert(path.parent().unwrap().to_owned());
        }
        let workspace = Workspace::new(Options::default(), drop);
        workspace.index_for_check(&folders);
        let groups = workspace.groups(&folders);
        assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [4, 1]);
    }
}
