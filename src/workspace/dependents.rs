//! Finds the folders whose findings a change in another folder bears on, and checks them without keeping them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::paths::folder_of;
use super::{Workspace, lock};
use crate::module::{FileKind, MAX_FOLDERS_BELOW_MODULE, Snapshot};
use crate::rules::{Checker, Diagnostic};

/// A word such as `templates` may be in any number of modules. The nearest are the likeliest.
const MAX_READERS: usize = 8;

impl Workspace {
    /// The files that have changed on disk since the last call.
    pub fn take_saved(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut lock(&self.saved))
    }

    /// Its callers at any distance, its tests, value files and units, and those that read its outputs or take its values.
    fn dependents_of(&self, folder: &Path) -> BTreeSet<PathBuf> {
        self.refresh_index(&self.open_folders());
        let (relations, units) = (self.relations(folder), self.units());
        let mut dependents = BTreeSet::from_iter(self.layout().callers_of(folder));
        dependents.extend(relations.test_folders);
        dependents.extend(
            relations.environments.iter().flat_map(|it| it.files()).map(|file| folder_of(&file.path).to_owned()),
        );
        for unit in units.by_folder.values() {
            let runs_it = |other: &Path| relations.runners.iter().any(|runner| runner.folder() == other);
            let mut others = unit.dependencies.values().filter_map(|dependency| dependency.folder.as_deref());
            if runs_it(unit.folder())
                || others.any(runs_it)
                || unit.configs().any(|file| folder_of(&file.path) == folder)
            {
                dependents.insert(unit.folder().to_owned());
            }
        }
        dependents.extend(self.roots_served_by(folder));
        dependents.extend(self.state_readers_of(folder));
        dependents.remove(folder);
        dependents
    }

    /// The modules with a `terraform_remote_state` that reads this root's state.
    pub(super) fn state_readers_of(&self, root: &Path) -> Vec<PathBuf> {
        let is_run = !self.units().running(root).is_empty();
        let layout = self.layout();
        let candidates =
            layout.folders().filter(|(_, summary)| summary.reads_remote_state && (is_run || layout.is_root(root)));
        let mut readers = Vec::from_iter(candidates.map(|(folder, _)| folder.to_owned()));
        drop(layout);
        readers.retain(|reader| {
            let module = self.passing_module(reader);
            module
                .is_some_and(|module| module.states_read().any(|(_, location)| self.state_owners(&location) == [root]))
        });
        readers
    }

    /// The modules that may read a table or a template, the nearest first: by what they have read, or by their text.
    pub fn readers_of(&self, file: &Path) -> Vec<PathBuf> {
        let mut readers = Vec::from_iter(self.all_readers_of(file));
        readers.sort_by_key(|reader| file.ancestors().position(|above| reader.starts_with(above)));
        readers.truncate(MAX_READERS);
        readers
    }

    pub(super) fn all_readers_of(&self, file: &Path) -> BTreeSet<PathBuf> {
        let options = self.options();
        self.refresh_index(&self.open_folders());
        self.index_from(
            file.ancestors().skip(1).take(MAX_FOLDERS_BELOW_MODULE + 1).filter(|above| options.covers(above)),
        );
        let mut readers = self.folders_that_have_read(file);
        let names = Vec::from_iter(file.iter().rev().take(2).filter_map(|name| name.to_str()));
        let layout = self.layout();
        let is_named = |words: &BTreeSet<_>| names.iter().any(|name| words.contains(*name));
        readers.extend(
            layout.folders().filter(|(_, summary)| is_named(&summary.path_words)).map(|(folder, _)| folder.to_owned()),
        );
        let nearest = layout.nearest_module(folder_of(file));
        readers.extend(
            nearest.filter(|it| layout.summary(it).is_some_and(|own| !own.path_words.is_empty())).map(Path::to_owned),
        );
        readers
    }

    /// The dependents of these files and folders.
    pub fn dependents_of_all(&self, files: &BTreeSet<PathBuf>, folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let (sources, tables): (Vec<_>, Vec<_>) = files.iter().partition(|file| FileKind::of(file).is_some());
        let folders = BTreeSet::from_iter(
            sources.into_iter().map(|file| folder_of(file)).chain(folders.iter().map(PathBuf::as_path)),
        );
        let readers = tables.into_iter().flat_map(|table| self.readers_of(table));
        folders.into_iter().flat_map(|folder| self.dependents_of(folder)).chain(readers).collect()
    }

    /// Checks a folder that has no open file. What was read for it is dropped at the next [`Self::release_unused`].
    pub fn check_in_passing(&self, directory: &Path, cancelled: &AtomicBool) -> (Arc<Snapshot>, Vec<Diagnostic>) {
        let snapshot = Arc::new(self.link(&self.folders_to_link(directory)).0);
        let registries = |folder: &Path| self.registry(folder);
        let mut found = self.diagnose(&snapshot, directory, |linked| {
            let mut found = Checker::new(&snapshot, &registries, cancelled).check(linked);
            found.retain(|finding| !finding.is_about_a_rule());
            found
        });
        self.leave_out_accepted(&snapshot, directory, &mut found);
        (snapshot, found)
    }
}
