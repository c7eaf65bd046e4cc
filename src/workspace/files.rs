//! Loads files and folders, from their buffers or from disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::paths::folder_of;
use super::{Workspace, disk};
use crate::module::{FileKind, Module, SourceFile};
use crate::syntax::{FileId, Tree};

impl Workspace {
    pub fn file_id(&self, path: &Path) -> FileId {
        self.file_ids.of(path)
    }

    /// `None` for a file that does not exist or is not HCL.
    pub fn file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        let kind = FileKind::of(path)?;
        self.files.get(path, || {
            self.parse_buffer(path, kind).or_else(|| {
                self.watch_file(path);
                self.parse_from_disk(path, kind)
            })
        })
    }

    /// `None` for a folder that does not exist or holds no file of ours.
    pub fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        self.modules.get(directory, || {
            let on_disk = self.listings.get(directory, || self.list(directory));
            let module = self.assemble(directory, &on_disk, |path| self.file(path));
            self.calls.record_module(directory, module.as_ref());
            module.map(Arc::new)
        })
    }

    /// Visits every module under the roots and every open one, on all cores until cancelled, and keeps none of them.
    pub fn map_modules<T: Send>(&self, cancelled: &AtomicBool, visit: impl Fn(&Module) -> T + Sync) -> Vec<T> {
        let mut directories = self.open_folders();
        directories.extend(self.indexed_folders());
        let passing_file = |path: &Path| match self.is_open(path) {
            true => self.file(path),
            false => self.files.peek(path).unwrap_or_else(|| self.parse_from_disk(path, FileKind::of(path)?)),
        };
        let visit_folder = |directory: PathBuf| {
            let on_disk = if directory.is_absolute() { disk::source_files(&directory).ok() } else { None };
            Some(visit(&self.assemble(&directory, &on_disk.unwrap_or_default(), passing_file)?))
        };
        directories.into_par_iter().filter(|_| !cancelled.load(Ordering::Relaxed)).filter_map(visit_folder).collect()
    }

    /// Returns whether a loaded module was affected.
    pub(super) fn forget_sources_under(&self, path: &Path) -> bool {
        let folder = folder_of(path);
        let is_source = FileKind::of(path).is_some();
        if is_source && self.is_open(path) && !self.open_file_changed(path) {
            return false;
        }
        self.files.forget_under(path)
            | self.listings.forget_where(|known| known.starts_with(path) || is_source && known == folder)
            | self.modules.forget_where(|known| known.starts_with(path) || is_source && known == folder)
    }

    pub(super) fn forget_module(&self, directory: &Path) {
        for path in self.listings.peek(directory).iter().flat_map(|paths| paths.iter()) {
            self.files.forget(path);
        }
        self.listings.forget(directory);
        self.modules.forget(directory);
    }

    fn assemble(
        &self,
        directory: &Path,
        on_disk: &[PathBuf],
        load: impl Fn(&Path) -> Option<Arc<SourceFile>>,
    ) -> Option<Module> {
        let mut unsaved = self.open_files_in(directory);
        unsaved.retain(|path| on_disk.binary_search(path).is_err());
        let mut files: Vec<_> = on_disk.iter().filter_map(|path| load(path)).collect();
        let buffers = unsaved.iter().filter_map(|path| load(path));
        files.extend(Vec::from_iter(buffers.filter(|buffer| !self.is_left_behind(buffer, &files))));
        (!files.is_empty()).then(|| Module::new(directory, files))
    }

    pub(super) fn list(&self, directory: &Path) -> Arc<[PathBuf]> {
        if directory.is_relative() {
            return Arc::default();
        }
        self.watch_folder(directory);
        match disk::source_files(directory) {
            Ok(paths) => paths.into(),
            Err(error) => {
                if !disk::is_absence(&error) {
                    self.notifier.problem(format!("cannot read the folder `{}`: {error}", directory.display()));
                }
                Arc::default()
            }
        }
    }

    fn parse_from_disk(&self, path: &Path, kind: FileKind) -> Option<Arc<SourceFile>> {
        if path.is_relative() {
            return None;
        }
        Some(Arc::new(match disk::read_if_present(path).transpose()? {
            Ok(text) => SourceFile::parse(self.file_id(path), path.into(), kind, &text),
            Err(error) => {
                let tree = Tree::unreadable(self.file_id(path), format!("cannot read this file: {error}"));
                SourceFile::new(path.into(), kind, tree)
            }
        }))
    }
}
