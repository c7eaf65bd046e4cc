//! Gathers every folder that an edit which starts in one folder may have to change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git_ignores::is_git_ignored;
use super::{Workspace, disk};
use crate::module::{FileKind, Layout, Snapshot, Tie, folder_of};

const MAX_INDEXED_CALLERS: usize = 16;

type Folders = BTreeSet<PathBuf>;

/// The ties of each folder's value files.
type Ties = BTreeMap<PathBuf, Vec<Tie>>;

impl Workspace {
    /// A snapshot of everything that can name a declaration which is visible from `directory`. It reads the roots, so
    /// it is slow.
    pub fn snapshot_with_callers(&self, directory: &Path) -> Arc<Snapshot> {
        self.index_afresh();
        // With no root, a caller or a test that is near by is all that can be found.
        self.index_from(directory.ancestors().take(3));
        let ignored = Vec::from_iter(directory.ancestors().take(3).flat_map(ignored_value_folders));
        self.index_from(ignored.iter().map(PathBuf::as_path));
        if !self.options().covers(directory) && directory.is_absolute() {
            let near =
                Vec::from_iter(self.walk(directory).take(MAX_FOLDERS_WITHOUT_ROOT).map(|visited| visited.folder));
            self.index_from(near.iter().map(PathBuf::as_path));
        }
        let mut directories = self.folders_to_link(directory);
        let own = self.snapshot(directory);
        let linked: Folders = own.all().iter().map(|linked| linked.module.directory.clone()).collect();
        self.index_from(linked.iter().flat_map(|folder| folder.ancestors().take(3)));
        let ties = self.ties_by_folder();
        // The cursor may be on an output of a root whose state this folder reads.
        let starts = Vec::from_iter([directory].into_iter().chain(own.state_owners_for(directory)));
        let mut reached = folders_in_reach(&self.layout(), &ties, starts.iter().copied());
        self.add_units(&ties, &mut reached);
        reached.extend(starts.iter().flat_map(|start| self.state_readers_of(start)));
        let known: Folders = directories.iter().cloned().collect();
        directories.extend(reached.difference(&known).cloned());
        Arc::new(self.link(&directories).0)
    }

    /// The usual snapshot of `directory` with the callers that the index already has. `None` if it has those anyway, or
    /// if they are too many to link for one request.
    pub fn snapshot_with_indexed_callers(&self, directory: &Path) -> Option<Snapshot> {
        let mut directories = self.folders_to_link(directory);
        let mut callers = self.layout().callers_of(directory);
        callers.retain(|caller| !directories.contains(caller));
        if !(1..=MAX_INDEXED_CALLERS).contains(&callers.len()) {
            return None;
        }
        directories.extend(callers);
        Some(self.link(&directories).0)
    }

    /// Adds Terragrunt's units, if any has to do with these folders. A file that units share ties their modules, so it is
    /// all of them or none.
    fn add_units(&self, ties: &Ties, reached: &mut Folders) {
        let units = self.units();
        if reached.iter().any(|folder| !units.running(folder).is_empty() || !units.with_files_in(folder).is_empty()) {
            let modules = units.by_folder.values().flat_map(|unit| &unit.source.modules).map(PathBuf::as_path);
            reached.extend(folders_in_reach(&self.layout(), ties, modules));
            reached.extend(
                units.by_folder.values().flat_map(|unit| unit.configs()).map(|file| folder_of(&file.path).to_owned()),
            );
        }
    }

    fn ties_by_folder(&self) -> Ties {
        let with_values: Vec<PathBuf> = {
            let layout = self.layout();
            let folders = layout.folders().filter(|(_, summary)| summary.has(|kind| kind == FileKind::Values));
            folders.map(|(folder, _)| folder.to_owned()).collect()
        };
        let mut by_folder = Ties::new();
        for folder in with_values {
            let mut ties = self.layout().ties_in(&folder);
            self.tie_named_files(&folder, &mut ties);
            by_folder.insert(folder, ties.into_values().collect());
        }
        by_folder
    }
}

/// Secret values are often kept in a folder that Git ignores, which no search of the workspace enters.
fn ignored_value_folders(parent: &Path) -> Vec<PathBuf> {
    let has_only_values = |folder: &Path| {
        let files = disk::source_files(folder).unwrap_or_default();
        !files.is_empty() && files.iter().all(|path| FileKind::of(path) == Some(FileKind::Values))
    };
    if !parent.ancestors().any(|above| above.join(".git").exists()) {
        return Vec::new();
    }
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
    folders.filter(|folder| has_only_values(folder) && is_git_ignored(folder)).collect()
}

/// A file that is opened by itself may lie in a huge folder, such as the user's home.
const MAX_FOLDERS_WITHOUT_ROOT: usize = 200;

/// The folders that an edit may reach. An owner is a module whose names the edit may change. A change spreads from one
/// owner to the next through a file that both hold, or a value file that both read.
fn folders_in_reach<'a>(layout: &'a Layout, ties: &'a Ties, starts: impl IntoIterator<Item = &'a Path>) -> Folders {
    let mut pending: Vec<&Path> = Vec::new();
    for start in starts {
        pending.extend([start].into_iter().chain(layout.nearest_module(start)));
        pending.extend(ties.get(start).into_iter().flatten().flat_map(Tie::roots));
    }
    let (mut owners, mut others) = (BTreeSet::new(), Folders::new());
    while let Some(owner) = pending.pop() {
        if !owners.insert(owner) {
            continue;
        }
        pending.extend(layout.callees_of(owner).chain(layout.picked_by(owner)).chain(layout.holders_of(owner)));
        for caller in layout.callers_of(owner) {
            // The same call in another module may lead to another folder.
            let holders = layout.holders_of(&caller);
            if holders.len() > 1 {
                pending.extend(holders);
            }
            others.extend(layout.test_folders_of(&caller));
            others.insert(caller);
        }
        others.extend(layout.test_folders_of(owner));
        for (folder, ties) in ties {
            for tie in ties.iter().filter(|tie| tie.roots().any(|root| root == owner)) {
                pending.extend(tie.roots());
                others.insert(folder.clone());
            }
        }
    }
    // A test file sets its variables for every module that it runs.
    let picked = Vec::from_iter(others.iter().flat_map(|folder| layout.picked_by(folder)).map(Path::to_owned));
    // Untied value files and calls with an open source may be about any module, so an edit has to look at them too.
    let untied = ties.iter().filter(|(_, ties)| ties.contains(&Tie::Unknown)).map(|(folder, _)| folder.as_path());
    let open_callers = layout.folders().filter(|(_, summary)| summary.has_open_source).map(|(folder, _)| folder);
    others.extend(owners.into_iter().chain(untied).chain(open_callers).map(Path::to_owned).chain(picked));
    others
}
