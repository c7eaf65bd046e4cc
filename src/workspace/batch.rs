//! Checks many folders at once, on all cores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use super::callers::is_configuration;
use crate::module::{Snapshot, module_at_or_above};
use crate::rules::{Checker, Diagnostic};

impl Workspace {
    /// Passes each folder's diagnostics to `report`, and collects its results in no particular order.
    ///
    /// Folders that need one another share one snapshot, which is dropped when they are done. So each module
    /// is read once, and only the groups being checked are in memory.
    pub fn check_folders<T: Send>(
        &self,
        folders: &BTreeSet<PathBuf>,
        report: impl Fn(&Snapshot, &Path, Vec<Diagnostic>) -> T + Sync,
    ) -> Vec<T> {
        if folders.iter().any(|folder| self.lock_file(folder).is_none()) {
            self.index_calls();
        }
        folders.iter().for_each(|folder| self.index_from(folder));
        let locked_callers: BTreeSet<_> = folders.iter().filter_map(|folder| self.locked_caller(folder)).collect();
        let starts: BTreeSet<_> = folders.union(&locked_callers).cloned().collect();
        let check_group = |group: Vec<PathBuf>| {
            group.par_iter().for_each(|folder| self.preload(folder));
            let linked: Vec<_> = group.iter().filter(|folder| starts.contains(*folder)).cloned().collect();
            let (snapshot, modules) = self.link(&linked);
            self.providers.probe(&snapshot);
            let cancelled = AtomicBool::new(false);
            let checker = Checker::new(&snapshot, &cancelled);
            let checked = linked.par_iter().filter(|folder| folders.contains(*folder));
            let diagnose = |folder| self.diagnose(&snapshot, folder, |linked| checker.check(linked));
            let results: Vec<T> = checked.map(|folder| report(&snapshot, folder, diagnose(folder))).collect();
            modules.keys().chain(&group).for_each(|folder| self.forget_module(folder));
            results
        };
        self.groups(&starts).into_par_iter().flat_map_iter(check_group).collect()
    }

    fn preload(&self, directory: &Path) {
        self.listings.get(directory, || self.list(directory)).par_iter().for_each(|path| _ = self.file(path));
        self.module(directory);
    }

    /// The module that a folder of only value or test files is about. It goes by the files' names, and parses none.
    fn host_of(&self, folder: &Path) -> Option<PathBuf> {
        let is_module = |directory: &Path| {
            self.listings.get(directory, || self.list(directory)).iter().any(|path| is_configuration(path))
        };
        module_at_or_above(folder, is_module).filter(|host| *host != folder).map(Path::to_owned)
    }

    /// The folders that `starts` reach, split so that none needs a module of another group.
    fn groups(&self, starts: &BTreeSet<PathBuf>) -> Vec<Vec<PathBuf>> {
        let mut neighbours: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        let mut reached: FxHashSet<PathBuf> = FxHashSet::default();
        let mut pending: Vec<PathBuf> = starts.iter().cloned().collect();
        while let Some(caller) = pending.pop() {
            if reached.insert(caller.clone()) {
                for callee in self.calls.callees_of(&caller).into_iter().flatten().chain(self.host_of(&caller)) {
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
        folders.iter().for_each(|folder| workspace.index_from(folder));
        let groups = workspace.groups(&folders);
        assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [4, 1]);
    }
}
