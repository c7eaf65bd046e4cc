//! The text of open files, which stands in for what is on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;

use super::Workspace;
use super::paths::folder_of;
use crate::module::{FileKind, Module, SourceFile};

#[derive(Clone)]
pub(super) struct Buffer {
    rope: Rope,
    /// The latest parse, whose unchanged items the next one reuses.
    parsed: Option<Arc<SourceFile>>,
    /// Whether it has had a file on disk.
    was_saved: bool,
}

impl Workspace {
    pub fn open(&self, path: &Path, text: &str) {
        let was_saved = path.is_absolute() && path.exists();
        self.buffers.insert(path.into(), Buffer { rope: Rope::from_str(text), parsed: None, was_saved });
        self.buffer_changed(path);
    }

    /// Does nothing if the file is not open. Parsing waits for the next snapshot, so a burst of edits costs one parse.
    pub fn edit(&self, path: &Path, change: impl FnOnce(&mut Rope)) {
        if self.buffers.get_mut(path).map(|mut buffer| change(&mut buffer.rope)).is_some() {
            self.buffer_changed(path);
        }
    }

    pub fn close(&self, path: &Path) {
        if self.buffers.remove(path).is_some() {
            self.listings.forget(folder_of(path));
            self.calls.mark_stale(path);
            self.buffer_changed(path);
            self.release_unused();
        }
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.buffers.contains_key(path)
    }

    pub fn open_folders(&self) -> BTreeSet<PathBuf> {
        self.buffers.iter().map(|buffer| folder_of(buffer.key()).to_owned()).collect()
    }

    pub(super) fn open_files_in(&self, directory: &Path) -> Vec<PathBuf> {
        let paths = self.buffers.iter().map(|buffer| buffer.key().clone());
        paths.filter(|path| folder_of(path) == directory).map(|path| path.to_path_buf()).collect()
    }

    /// Notes that an open file changed on disk, and returns whether it came or went.
    pub(super) fn open_file_changed(&self, path: &Path) -> bool {
        let exists = path.exists();
        self.buffers.entry(path.into()).and_modify(|buffer| buffer.was_saved |= exists);
        let listing = self.listings.peek(folder_of(path));
        listing.is_none_or(|listing| listing.iter().any(|listed| listed == path) != exists)
    }

    /// Whether a buffer with no file is what an editor keeps of a renamed one: `on_disk` now declares the same things.
    /// Any other buffer stays in its module until it is closed, since saving it would bring its file back.
    pub(super) fn is_left_behind(&self, buffer: &Arc<SourceFile>, on_disk: &[Arc<SourceFile>]) -> bool {
        if !self.buffers.get(&*buffer.path).is_some_and(|buffer| buffer.was_saved) {
            return false;
        }
        let [own, others] =
            [vec![buffer.clone()], on_disk.to_vec()].map(|files| Module::new(folder_of(&buffer.path), files));
        own.declarations.iter().any(|declaration| others.declaration(&declaration.symbol).is_some())
    }

    /// `None` if the file is not open.
    pub(super) fn parse_buffer(&self, path: &Path, kind: FileKind) -> Option<Arc<SourceFile>> {
        let Buffer { rope, parsed, .. } = self.buffers.get(path)?.clone();
        let file = Arc::new(match parsed.filter(|previous| !previous.is_json()) {
            Some(previous) => SourceFile::new(previous.path.clone(), kind, previous.tree.reparse(&rope)),
            None => SourceFile::parse(self.file_id(path), path.into(), kind, &String::from(&rope)),
        });
        if let Some(mut buffer) = self.buffers.get_mut(path) {
            buffer.parsed = Some(file.clone());
        }
        Some(file)
    }

    fn buffer_changed(&self, path: &Path) {
        self.files.forget(path);
        self.modules.forget(folder_of(path));
        if self.installation.forget_lock_file(path) {
            self.notifier.setup_changed();
        }
        self.notifier.buffer_changed();
    }
}
