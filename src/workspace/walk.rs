//! Finds the folders that may hold modules.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::git_ignores::GitIgnores;
use super::paths::normalize;
use super::{Workspace, disk, manifest};
use crate::module::FileKind;

/// These folders hold copies and downloads, never the user's own modules.
const SKIPPED_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];

/// A new module may appear in any folder, but the system limits how many can be watched.
const MAX_WATCHED_WITHOUT_SOURCES: usize = 1000;

/// Folders to leave out of searches. A file in one is still analysed when it is opened.
#[derive(Clone, Default, PartialEq)]
pub struct Indexing {
    /// Each path is absolute, or relative to the folder being searched.
    pub ignored_paths: Vec<PathBuf>,
    pub ignored_names: Vec<OsString>,
}

pub struct Visited {
    pub folder: PathBuf,
    /// The names of its entries that are not folders.
    pub files: Vec<OsString>,
}

impl Visited {
    pub(super) fn has_sources(&self) -> bool {
        self.files.iter().any(|name| FileKind::of(name.as_ref()).is_some())
    }
}

/// A walk over folders. The `ignore` crate's own opens whatever is named `.gitignore`, and waits for ever if that is a
/// pipe.
pub struct FolderWalk {
    /// The folders to visit, each with the ignore rules of the folders above it.
    pending: VecDeque<(PathBuf, GitIgnores)>,
    left_out: Indexing,
    data_folder: PathBuf,
    visited_without_sources: usize,
}

impl Workspace {
    /// `top` and the folders below it that Git does not ignore, the shallowest first. Links below it are not followed.
    pub fn walk(&self, top: &Path) -> FolderWalk {
        let mut left_out = self.options().indexing.clone();
        left_out.ignored_paths.iter_mut().for_each(|path| *path = normalize(&top.join(&path)));
        let pending = VecDeque::from([(top.to_owned(), GitIgnores::above(top))]);
        FolderWalk { pending, left_out, data_folder: manifest::data_folder_name(), visited_without_sources: 0 }
    }

    /// What the walk of `root` visits at or below `top`.
    pub(super) fn walk_part(&self, root: &Path, top: &Path) -> FolderWalk {
        let mut walk = self.walk(root);
        for name in top.strip_prefix(root).unwrap_or(top) {
            let Some((folder, outer)) = walk.pending.pop_front() else { break };
            let (below, ignores) = (folder.join(name), outer.inside(&folder));
            if !below.is_symlink() && walk.is_wanted(&below, &ignores) {
                walk.pending.push_back((below, ignores));
            }
        }
        walk
    }

    pub(super) fn walk_roots(&self) -> impl Iterator<Item = Visited> {
        self.options().roots.clone().into_iter().flat_map(|root| self.walk(&root))
    }

    /// Visits the next folder once it is watched, so that whatever appears in it is either listed or reported.
    pub(super) fn watch_and_visit(&self, walk: &mut FolderWalk, is_skipped: impl Fn(&Path) -> bool) -> Option<Visited> {
        let (folder, _) = walk.pending.front()?;
        let has_room = walk.visited_without_sources < MAX_WATCHED_WITHOUT_SOURCES;
        let has_sources = || disk::source_files(folder).is_ok_and(|files| !files.is_empty());
        if self.watcher.get().is_some() && (has_room || has_sources()) {
            self.watch_file(folder);
        }
        let visited = walk.next_unless(is_skipped)?;
        walk.visited_without_sources += usize::from(!visited.has_sources());
        Some(visited)
    }
}

impl FolderWalk {
    /// Visits the next folder, and will not enter those in it that `is_skipped`. A folder that cannot be listed is
    /// visited as an empty one. Whoever loads it reports the cause.
    fn next_unless(&mut self, is_skipped: impl Fn(&Path) -> bool) -> Option<Visited> {
        let (folder, outer) = self.pending.pop_front()?;
        let (ignores, mut files) = (outer.inside(&folder), Vec::new());
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(entry.file_name());
            } else if !is_skipped(&entry.path()) && self.is_wanted(&entry.path(), &ignores) {
                self.pending.push_back((entry.path(), ignores.clone()));
            }
        }
        Some(Visited { folder, files })
    }

    fn is_wanted(&self, folder: &Path, ignores: &GitIgnores) -> bool {
        let name = folder.file_name().unwrap_or_default();
        !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped)
            && !folder.ends_with(&self.data_folder)
            && !self.left_out.ignored_names.iter().any(|ignored| name == ignored)
            && !self.left_out.ignored_paths.iter().any(|ignored| folder.starts_with(ignored))
            && !ignores.exclude(folder, true)
    }
}

impl Iterator for FolderWalk {
    type Item = Visited;

    fn next(&mut self) -> Option<Visited> {
        self.next_unless(|_| false)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;
    use crate::workspace::{Event, Options};

    #[test]
    fn a_folder_that_comes_while_its_parent_is_listed_is_reported() {
        for neighbour in ["notes.txt", "main.tf"] {
            let top = tempfile::tempdir().unwrap();
            fs::write(top.path().join(neighbour), "").unwrap();
            fs::create_dir(top.path().join("old")).unwrap();
            let (sender, events) = mpsc::channel();
            let options = Options { roots: vec![top.path().to_owned()], ..Options::default() };
            let workspace = Workspace::new(options, move |event| _ = sender.send(event));
            workspace.start_watching();
            let add_folder = |_: &Path| fs::create_dir(top.path().join("new")).is_ok();
            workspace.watch_and_visit(&mut workspace.walk(top.path()), add_folder).unwrap();
            assert!(matches!(events.recv_timeout(Duration::from_secs(60)), Ok(Event::Changed)), "beside {neighbour}");
        }
    }
}
