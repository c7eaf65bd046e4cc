//! Chooses the modules of a folder's snapshot, and keeps the snapshot until one of them changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::loader::ModulesRead;
use crate::module::{FileKind, Snapshot, module_at_or_above, picked_folder, picks_module};

#[derive(Clone)]
pub(super) struct CachedSnapshot {
    snapshot: Arc<Snapshot>,
    inputs: Arc<Inputs>,
    /// The latest revision at which the inputs were found unchanged.
    verified_at: u64,
}

struct Inputs {
    directories: Vec<PathBuf>,
    modules: ModulesRead,
    setup_revision: u64,
}

impl Workspace {
    /// The module in `directory`, what it calls, its host, its open callers and the root whose lock
    /// file it uses. The result is the same `Arc` for as long as none of these changes.
    pub fn snapshot(&self, directory: &Path) -> Arc<Snapshot> {
        let (revision, setup_revision) = (self.notifier.revision(), self.notifier.setup_revision());
        let cached = self.snapshots.get(directory).map(|cached| cached.clone());
        if let Some(cached) = cached.as_ref().filter(|cached| cached.verified_at == revision) {
            return cached.snapshot.clone();
        }
        let directories = self.folders_to_link(directory);
        let is_current = |inputs: &Inputs| {
            inputs.setup_revision == setup_revision
                && inputs.directories == directories
                && inputs.modules.iter().all(|(directory, module)| {
                    self.module(directory).as_ref().map(Arc::as_ptr) == module.as_ref().map(Arc::as_ptr)
                })
        };
        let (snapshot, inputs) = match cached.filter(|cached| is_current(&cached.inputs)) {
            Some(cached) => (cached.snapshot, cached.inputs),
            None => {
                let (snapshot, modules) = self.link(&directories);
                (Arc::new(snapshot), Arc::new(Inputs { directories, modules, setup_revision }))
            }
        };
        let cached = CachedSnapshot { snapshot: snapshot.clone(), inputs, verified_at: revision };
        self.snapshots.insert(directory.to_owned(), cached);
        snapshot
    }

    /// Everything that can name a declaration which is visible from `directory`: the callers of its module and
    /// of the modules that it calls, and their folders of value and test files. It searches the roots, so it is slow.
    pub fn snapshot_with_callers(&self, directory: &Path) -> Arc<Snapshot> {
        self.index_calls();
        let own = self.snapshot(directory);
        let mut directories = self.folders_to_link(directory);
        let mut visible: Vec<_> = own.module_at(directory).map(|folder| own.subject_of(folder)).into_iter().collect();
        visible.extend(self.tested_folders(directory).iter().filter_map(|tested| own.module_at(tested)));
        let mut hosts = BTreeSet::new();
        let mut visited = FxHashSet::default();
        while let Some(linked) = visible.pop() {
            let directory = &linked.module.directory;
            if directory.is_absolute() && !linked.installed && visited.insert(directory) {
                visible.extend(linked.children.values().map(|&child| own.get(child)));
                // With no root, a caller above is all that can be found.
                directory.ancestors().skip(1).take(2).for_each(|above| self.index_from(above));
                hosts.extend(self.calls.callers_of(directory).into_iter().chain([directory.clone()]));
                // The tests of the module above may run this one.
                hosts.extend(directory.parent().and_then(|above| self.nearest_module(above)));
            }
        }
        for host in hosts {
            for folder in [host.clone()].into_iter().chain(self.guest_folders(&host)) {
                directories.extend([folder.clone()].into_iter().chain(self.tested_folders(&folder)));
            }
        }
        let mut seen = FxHashSet::default();
        directories.retain(|directory| seen.insert(directory.clone()));
        Arc::new(self.link(&directories).0)
    }

    /// Drops all that no open file needs.
    pub(super) fn release_unused(&self) {
        let open = self.open_folders();
        self.findings.retain(|directory, _| open.contains(directory));
        self.baselines.retain(|directory, _| open.contains(directory));
        self.providers.release_all_but(|directory| open.contains(directory));
        self.snapshots.retain(|directory, _| open.contains(directory));
        let mut needed: FxHashSet<PathBuf> = open.into_iter().collect();
        for cached in &self.snapshots {
            needed.extend(cached.inputs.modules.keys().cloned());
        }
        self.files.forget_where(|path| !needed.contains(super::paths::folder_of(path)));
        self.listings.forget_where(|directory| !needed.contains(directory));
        self.modules.forget_where(|directory| !needed.contains(directory));
    }

    fn folders_to_link(&self, directory: &Path) -> Vec<PathBuf> {
        let open = self.open_folders();
        self.refresh_calls(&open);
        let mut directories = vec![directory.to_owned()];
        directories.extend(self.locked_caller(directory));
        directories.extend(self.calls.callers_of(directory).into_iter().filter(|caller| open.contains(caller)));
        directories.extend(self.tested_folders(directory));
        directories
    }

    /// The local modules that the runs of a folder's test files pick in place of the module under test.
    fn tested_folders(&self, directory: &Path) -> BTreeSet<PathBuf> {
        let folder = self.module(directory);
        let tests = folder.iter().flat_map(|folder| &folder.files).filter(|file| file.kind == FileKind::Test);
        let runs = tests.flat_map(|test| test.body().blocks()).filter(|block| picks_module(block));
        runs.filter_map(|run| picked_folder(&self.nearest_module(directory)?, run)).collect()
    }

    /// The nearest folder with configuration, at or a little above this one.
    fn nearest_module(&self, directory: &Path) -> Option<PathBuf> {
        let is_module = |folder: &Path| self.module(folder).is_some_and(|module| module.has_configuration());
        module_at_or_above(directory, is_module).map(Path::to_owned)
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
        workspace.index_calls();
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
