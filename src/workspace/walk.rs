//! Finds the folders that may hold modules.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::git_ignores::GitIgnores;
use super::paths::normalize;
use super::{Workspace, manifest};

/// These folders hold copies and downloads, never the user's own modules.
const SKIPPED_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];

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

/// A walk over folders. The `ignore` crate's own opens whatever is named `.gitignore`, and waits for ever if that is a
/// pipe.
pub struct FolderWalk {
    /// The folders to visit, each with the ignore rules of the folders above it.
    pending: VecDeque<(PathBuf, GitIgnores)>,
    left_out: Indexing,
    data_folder: PathBuf,
}

impl Workspace {
    /// `top` and the folders below it that Git does not ignore, the shallowest first. Links below it are not followed.
    pub fn walk(&self, top: &Path) -> FolderWalk {
        let mut left_out = self.options().indexing.clone();
        left_out.ignored_paths.iter_mut().for_each(|path| *path = normalize(&top.join(&path)));
        let pending = VecDeque::from([(top.to_owned(), GitIgnores::above(top))]);
        FolderWalk { pending, left_out, data_folder: manifest::data_folder_name() }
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
}

impl FolderWalk {
    /// Visits the next folder, and will not enter those in it that `is_skipped`. A folder that cannot be listed is
    /// visited as an empty one. Whoever loads it reports the cause.
    pub(super) fn next_unless(&mut self, is_skipped: impl Fn(&Path) -> bool) -> Option<Visited> {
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
