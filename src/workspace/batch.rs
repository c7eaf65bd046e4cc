//! Checks many folders at once, on all cores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use crate::module::Snapshot;
use crate::rules::{Checker, Diagnostic};

impl Workspace {
    /// Passes each folder's diagnostics to `report`, and collects its results in no particular order.
    ///
    /// Folders that are joined by calls share one snapshot, which is dropped when they are done. So each module
    /// is linked once, and only the groups being checked are in memory.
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

    /// The folders that `starts` reach, split so that no call leads from one group to another.
    fn groups(&self, starts: &BTreeSet<PathBuf>) -> Vec<Vec<PathBuf>> {
        let mut neighbours: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        let mut reached: FxHashSet<PathBuf> = FxHashSet::default();
        let mut pending: Vec<PathBuf> = starts.iter().cloned().collect();
        while let Some(caller) = pending.pop() {
            if reached.insert(caller.clone()) {
                for callee in self.calls.callees_of(&caller).unwrap_or_default() {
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
