//! Chooses the modules of a folder's snapshot, and keeps the snapshot until one of them changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::loader::ModulesRead;
use crate::module::Snapshot;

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
        let Some(folder) = own.module_at(directory) else { return own };
        let subject = own.subject_of(folder);
        let children = subject.children.values().map(|&child| own.get(child)).filter(|child| !child.installed);
        for linked in std::iter::once(subject).chain(children) {
            let directory = &linked.module.directory;
            if directory.is_absolute() {
                // With no root, a caller above is all that can be found.
                directory.ancestors().skip(1).take(2).for_each(|above| self.index_from(above));
                directories.extend(self.calls.callers_of(directory));
                directories.extend(self.guest_folders(directory));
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
        // Loading a module puts its unsaved calls in the index.
        let open = self.open_folders();
        open.iter().for_each(|open| _ = self.module(open));
        let mut directories = vec![directory.to_owned()];
        directories.extend(self.locked_caller(directory));
        directories.extend(self.calls.callers_of(directory).into_iter().filter(|caller| open.contains(caller)));
        directories
    }
}
