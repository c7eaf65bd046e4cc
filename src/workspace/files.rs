//! Loads files and folders, from their buffers or from disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::encrypted::Encrypted;
use super::paths::folder_of;
use super::{Workspace, disk};
use crate::module::{FileKind, Module, RealFile, SourceFile};
use crate::syntax::{FileId, Tree};

impl Workspace {
    pub fn file_id(&self, path: &Path) -> FileId {
        self.file_ids.of(path)
    }

    /// Returns `None` for a file that does not exist or is not HCL.
    pub fn file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.file_as(path, FileKind::of(path)?)
    }

    /// Like [`Self::file`], for one that something names and that is of `kind` unless its own name says otherwise.
    pub(super) fn file_as(&self, path: &Path, kind: FileKind) -> Option<Arc<SourceFile>> {
        let kind = FileKind::of(path).unwrap_or(kind);
        self.files.get(path, || {
            let real = self.real_file_of_buffer(path).unwrap_or_else(|| {
                self.watch_file(path);
                disk::real_file(path)
            });
            self.paths_read.entry(real.clone()).or_default().insert(path.to_owned());
            self.parse(path, real, kind)
        })
    }

    /// The path to show for a file: the one that the user has opened, or else its real one.
    pub fn shown_path(&self, file: &SourceFile) -> Arc<Path> {
        if let Some(opened) = self.opened_as(&file.path, &file.real) {
            return opened;
        }
        if let Some(real) = self.in_workspace(&file.real.path)
            && FileKind::of(&real).is_some()
        {
            return real;
        }
        // The editor knows a file outside the workspace, or of another name, only by its links.
        match self.paths_read_for(&file.real).first() {
            Some(link) => link.as_path().into(),
            None => file.path.clone(),
        }
    }

    /// Returns `None` for a folder that does not exist or holds no file of ours.
    pub fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        let load = || {
            let on_disk = self.listings.get(directory, || self.list(directory));
            self.assemble(directory, &on_disk, |path| self.file(path))
        };
        self.modules.get(directory, || self.load_into_index(directory, load).map(Arc::new))
    }

    /// Visits every module under the roots and every open one, on all cores until cancelled, and keeps none of them.
    pub fn map_modules<T: Send>(&self, cancelled: &AtomicBool, visit: impl Fn(&Module) -> T + Sync) -> Vec<T> {
        let mut directories = self.open_folders();
        directories.extend(self.surveyed_folders(|found| found.has_sources));
        let wanted = directories.into_par_iter().filter(|_| !cancelled.load(Ordering::Relaxed));
        wanted.filter_map(|directory| Some(visit(&self.passing_module(&directory)?))).collect()
    }

    /// Loads a module without keeping or watching it.
    pub(super) fn passing_module(&self, directory: &Path) -> Option<Module> {
        let load = |path: &Path| {
            self.files.peek(path).unwrap_or_else(|| self.parse(path, disk::real_file(path), FileKind::of(path)?))
        };
        let on_disk = if directory.is_absolute() { self.source_files(directory).ok() } else { None };
        self.assemble(directory, &on_disk.unwrap_or_default(), load)
    }

    /// The module as it is on disk, whatever is open.
    pub fn saved_module(&self, directory: &Path) -> Module {
        let load = |path: &PathBuf| match self.files.peek(path).filter(|_| !self.is_open(path)) {
            Some(loaded) => loaded,
            None => self.parse_from_disk(path, FileKind::of(path)?).map(Arc::new),
        };
        Module::new(directory, self.listings.get(directory, || self.list(directory)).iter().filter_map(load).collect())
    }

    pub(super) fn paths_read_for(&self, real: &RealFile) -> Vec<PathBuf> {
        self.paths_read.get(real).map(|paths| paths.iter().cloned().collect()).unwrap_or_default()
    }

    /// Forgets the folder if it was loaded with other files than it has now. Returns whether it did.
    pub(super) fn forget_if_listed_otherwise(&self, directory: &Path, paths: &[PathBuf]) -> bool {
        let is_stale = self.listings.peek(directory).is_some_and(|listed| *listed != *paths);
        is_stale && (self.listings.forget(directory) | self.modules.forget(directory))
    }

    /// Forgets the file if it was loaded with another text than it has now, or from another place. Returns whether it
    /// did.
    pub(super) fn forget_if_read_otherwise(&self, path: &Path, real: &RealFile, text: &str) -> bool {
        let loaded = self.files.peek(path).flatten().filter(|_| !self.is_open(path));
        let is_stale = loaded.is_some_and(|file| file.real != *real || *file.tree.text != *text);
        is_stale && (self.files.forget(path) | self.units.forget(path) | self.modules.forget(folder_of(path)))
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
        self.units.release_modules(|completed| completed == directory);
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
        match self.source_files(directory) {
            Ok(paths) => paths.into(),
            Err(error) => {
                if !disk::is_absence(&error) {
                    self.notifier.problem(format!("cannot read the folder `{}`: {error}", directory.display()));
                }
                Arc::default()
            }
        }
    }

    pub(super) fn source_files(&self, directory: &Path) -> io::Result<Vec<PathBuf>> {
        let (mut paths, options) = (disk::source_files(directory)?, self.options());
        paths.retain(|path| !options.overlay.hides(path));
        Ok(paths)
    }

    fn parse(&self, path: &Path, real: RealFile, kind: FileKind) -> Option<Arc<SourceFile>> {
        self.parse_buffer(path, &real, kind)
            .or_else(|| Some(Arc::new(self.parse_from_disk(path, kind)?.stored_as(real))))
    }

    fn parse_from_disk(&self, path: &Path, kind: FileKind) -> Option<SourceFile> {
        if path.is_relative() || self.options().overlay.hides(path) {
            return None;
        }
        Some(match disk::decode_if_present(path).transpose()? {
            Ok(decoded) => {
                let form = decoded.form;
                let file = SourceFile::parse(self.file_id(path), path.into(), kind, &decoded.into_source());
                let refusal = form.refusal(&file);
                file.refused_for(refusal)
            }
            Err(error) => {
                let tree = Tree::unreadable(self.file_id(path), format!("cannot read this file: {error}"));
                let mut file = SourceFile::new(path.into(), kind, tree);
                file.is_encrypted = Encrypted::is_cause_of(&error);
                file
            }
        })
    }

    /// A real path as the editor spells it, which differs where a root is itself reached through a link.
    fn in_workspace(&self, real: &Arc<Path>) -> Option<Arc<Path>> {
        let below_root = |root: &PathBuf| Some(root.join(real.strip_prefix(disk::real_path(root)).ok()?).into());
        let options = self.options();
        if options.covers(real) { Some(real.clone()) } else { options.roots.iter().find_map(below_root) }
    }
}
