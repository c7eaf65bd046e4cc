//! Finds the folders that may hold modules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{Workspace, disk, manifest};
use crate::module::{FileKind, MAX_HOST_DISTANCE};

/// These hold copies and downloads, never the user's own modules.
const SKIPPED_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];

/// Folders to leave out of searches. A file in one is still analysed when it is opened.
#[derive(Clone, Default, PartialEq)]
pub struct Indexing {
    /// Absolute, or relative to the folder being searched.
    pub ignored_paths: Vec<PathBuf>,
    pub ignored_names: Vec<OsString>,
}

impl Workspace {
    /// `top` and the folders below it that Git does not ignore. Symbolic links below it are not followed.
    pub fn folders_under(&self, top: &Path) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
        self.walk(top, None)
    }

    fn walk(&self, top: &Path, depth: Option<usize>) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
        let Indexing { ignored_paths, ignored_names } = self.options().indexing.clone();
        let ignored_paths: Vec<_> = ignored_paths.iter().map(|path| super::paths::normalize(&top.join(path))).collect();
        let data_folder = manifest::data_folder_name();
        let is_wanted = move |entry: &ignore::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name());
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped)
                && !path.ends_with(&data_folder)
                && !ignored_names.iter().any(|ignored| name == ignored)
                && !ignored_paths.iter().any(|ignored| path.starts_with(ignored))
        };
        let mut walk = WalkBuilder::new(top);
        walk.hidden(false).ignore(false).require_git(false).max_depth(depth).filter_entry(is_wanted);
        walk.build().map(|entry| entry.map(ignore::DirEntry::into_path))
    }

    /// The folders below a module that hold only value or test files, and so may be about it.
    pub(super) fn guest_folders(&self, host: &Path) -> Vec<PathBuf> {
        let is_guest = |folder: &PathBuf| {
            let files = disk::source_files(folder).unwrap_or_default();
            let kinds = || files.iter().filter_map(|path| FileKind::of(path));
            kinds().any(|kind| kind != FileKind::Foreign) && !kinds().any(FileKind::is_configuration)
        };
        self.walk(host, Some(MAX_HOST_DISTANCE)).flatten().filter(is_guest).collect()
    }

    pub(super) fn indexed_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.options().roots.clone().into_iter().flat_map(|root| self.folders_under(&root)).flatten()
    }
}
