//! Chooses the modules of a folder's snapshot, and keeps the snapshot until one of them changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::loader::Answers;
use super::packs::PackInputs;
use super::paths::folder_of;
use crate::module::Snapshot;

#[derive(Clone)]
pub(super) struct CachedSnapshot {
    snapshot: Arc<Snapshot>,
    dependencies: Arc<Dependencies>,
    /// The latest revision at which the dependencies were found unchanged.
    verified_at: u64,
}

struct Dependencies {
    directories: Vec<PathBuf>,
    answers: Answers,
    setup_revision: u64,
    /// No part of the snapshot, but findings are kept for as long as it is.
    packs: PackInputs,
}

impl Workspace {
    /// The module in `directory`, what it calls, the modules that its value and test files are about, its open
    /// callers and the root whose lock file it uses. The result is the same `Arc` for as long as none of these changes.
    pub fn snapshot(&self, directory: &Path) -> Arc<Snapshot> {
        let (revision, setup_revision) = (self.notifier.revision(), self.notifier.setup_revision());
        let cached = self.snapshots.get(directory).map(|cached| cached.clone());
        if let Some(cached) = cached.as_ref().filter(|cached| cached.verified_at == revision) {
            return cached.snapshot.clone();
        }
        let directories = self.folders_to_link(directory);
        let is_current = |CachedSnapshot { snapshot, dependencies, .. }: &CachedSnapshot| {
            dependencies.setup_revision == setup_revision
                && dependencies.directories == directories
                && dependencies.answers.still_hold(self)
                && snapshot.data_files.agree_with(|path, question| self.answer(path, question))
                && dependencies.packs == self.pack_inputs(snapshot, directory)
        };
        let (snapshot, dependencies) = match cached.filter(is_current) {
            Some(cached) => (cached.snapshot, cached.dependencies),
            None => {
                let (snapshot, answers) = self.link(&directories);
                let packs = self.pack_inputs(&snapshot, directory);
                (Arc::new(snapshot), Arc::new(Dependencies { directories, answers, setup_revision, packs }))
            }
        };
        let cached = CachedSnapshot { snapshot: snapshot.clone(), dependencies, verified_at: revision };
        self.snapshots.insert(directory.to_owned(), cached);
        snapshot
    }

    /// Drops all that no open file needs.
    pub fn release_unused(&self) {
        let open = self.checked_folders();
        self.findings.retain(|(directory, _), _| open.contains(directory));
        self.last_checks.retain(|(directory, _), _| open.contains(directory));
        self.providers.release_all_but(|directory| open.contains(directory));
        self.release_packs_of_all_but(&open);
        self.snapshots.retain(|directory, _| open.contains(directory));
        let mut needed: FxHashSet<PathBuf> = open.into_iter().collect();
        for cached in &self.snapshots {
            needed
                .extend(cached.dependencies.answers.modules.keys().chain(cached.dependencies.packs.folders()).cloned());
        }
        let snapshots = Vec::from_iter(self.snapshots.iter().map(|cached| cached.snapshot.clone()));
        let asked: FxHashSet<PathBuf> = snapshots.iter().flat_map(|snapshot| snapshot.data_files.paths()).collect();
        self.data.forget_where(|path| !asked.contains(path));
        self.files.forget_where(|path| !needed.contains(folder_of(path)));
        self.listings.forget_where(|directory| !needed.contains(directory));
        self.modules.forget_where(|directory| !needed.contains(directory));
        self.units.release_modules(|directory| !needed.contains(directory));
    }

    /// Of those that have a snapshot.
    pub(super) fn folders_that_have_read(&self, file: &Path) -> BTreeSet<PathBuf> {
        let snapshots =
            Vec::from_iter(self.snapshots.iter().map(|cached| (cached.key().clone(), cached.snapshot.clone())));
        let has_read = |snapshot: &Snapshot| snapshot.data_files.get(self.file_id(file)).is_some();
        snapshots.into_iter().filter(|(_, snapshot)| has_read(snapshot)).map(|(folder, _)| folder).collect()
    }

    pub(super) fn folders_to_link(&self, directory: &Path) -> Vec<PathBuf> {
        let open = self.open_folders();
        self.refresh_index(&open);
        self.module(directory);
        let mut directories = vec![directory.to_owned()];
        directories.extend(self.locked_caller(directory));
        let layout = self.layout();
        directories.extend(layout.callers_of(directory).into_iter().filter(|caller| open.contains(caller)));
        directories.extend(layout.picked_by(directory).map(Path::to_owned));
        directories
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::TempDir;

    use super::*;
    use crate::workspace::Options;

    fn workspace() -> (TempDir, Arc<Workspace>) {
        let root = TempDir::new().unwrap();
        for (name, text) in [
            ("caller/main.tf", "module \"own\" { source = \"../own\" }\n"),
            ("child/main.tf", ""),
            ("own/main.tf", "module \"child\" { source = \"../child\" }\n"),
            ("own/stages/live.tfvars", ""),
            ("rival/main.tf", "module \"child\" { source = \"../child\" }\n"),
            ("stranger/main.tf", ""),
        ] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let options = Options { roots: vec![root.path().to_owned()], ..Options::default() };
        (root, Workspace::new(options, |_| {}))
    }

    fn folders(snapshot: &Snapshot) -> Vec<&str> {
        let names = snapshot.all().iter().map(|linked| linked.module.directory.file_name().unwrap().to_str().unwrap());
        std::collections::BTreeSet::from_iter(names).into_iter().collect()
    }

    #[test]
    fn holds_only_what_the_folder_needs_and_lasts_until_that_changes() {
        let (root, workspace) = workspace();
        let path = |name: &str| root.path().join(name);
        workspace.index_afresh();
        let first = workspace.snapshot(&path("own"));
        assert_eq!(folders(&first), ["child", "own"]);

        workspace.open(&path("stranger/main.tf"), "locals {}\n");
        assert!(Arc::ptr_eq(&first, &workspace.snapshot(&path("own"))));

        workspace.edit(&path("stranger/main.tf"), |rope| rope.insert(0, "module \"own\" { source = \"../own\" }\n"));
        assert_eq!(folders(&workspace.snapshot(&path("own"))), ["child", "own", "stranger"]);

        workspace.close(&path("stranger/main.tf"));
        assert_eq!(folders(&workspace.snapshot(&path("own"))), ["child", "own"]);
    }

    #[test]
    fn a_file_in_the_place_of_a_folder_joins_its_module() {
        let (root, workspace) = workspace();
        let path = |name: &str| root.path().join(name);
        fs::create_dir(path("stranger/calls.tf")).unwrap();
        fs::write(path("stranger/calls.tf/main.tf"), "").unwrap();
        workspace.index_afresh();
        fs::remove_dir_all(path("stranger/calls.tf")).unwrap();
        fs::write(path("stranger/calls.tf"), "module \"own\" { source = \"../own\" }\n").unwrap();
        workspace.changed_on_disk(&path("stranger/calls.tf"));
        workspace.snapshot(&path("own"));
        assert_eq!(workspace.layout().callers_of(&path("own")), [path("caller"), path("stranger")]);
    }

    #[test]
    fn with_callers_it_holds_all_that_a_rename_can_reach() {
        let (root, workspace) = workspace();
        let snapshot = workspace.snapshot_with_callers(&root.path().join("own"));
        assert_eq!(folders(&snapshot), ["caller", "child", "own", "rival", "stages"]);
    }

    #[test]
    fn visiting_every_module_sees_buffers_and_keeps_nothing() {
        let (root, workspace) = workspace();
        workspace.open(&root.path().join("stranger/new.tf"), "variable \"unsaved\" {}\n");
        let declarations = workspace.map_modules(&false.into(), |module| module.declarations.len());
        assert_eq!(declarations, [1, 0, 1, 0, 1, 1]);
        assert!(workspace.map_modules(&true.into(), |_| ()).is_empty());
        assert!(workspace.files.peek(&root.path().join("own/main.tf")).is_none());
    }
}
