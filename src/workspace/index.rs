//! Keeps the workspace's [`Layout`] up to date with the disk and the open files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use dashmap::DashMap;
use rayon::prelude::*;

use super::freshness::{Extent, Freshness, Moment};
use super::paths::folder_of;
use super::stamp::Seal;
use super::walk::Visited;
use super::{Workspace, disk, lock, skim};
use crate::module::{
    Callee, Contents, FileKind, LOCK_FILE, Layout, ListedFile, MAX_FOLDERS_BELOW_MODULE, Module, Relations, Summary,
};

/// Where tests are looked for even if no search of the workspace has found them.
const USUAL_TEST_FOLDERS: [&str; 2] = ["tests", "test"];

type Folders = BTreeSet<PathBuf>;

#[derive(Default)]
pub(super) struct Index {
    layout: Mutex<Layout>,
    freshness: Freshness,
    /// On what each folder was last read from.
    seals: DashMap<PathBuf, Seal>,
    background_runs: AtomicUsize,
}

impl Index {
    /// For a change that no folder shows on disk, such as one to the settings.
    pub fn break_seals(&self) {
        self.seals.clear();
    }
}

impl Workspace {
    /// Do not call into the workspace while holding this lock.
    pub(super) fn layout(&self) -> MutexGuard<'_, Layout> {
        lock(&self.index.layout)
    }

    /// Reads the roots on a thread of its own. Snapshots do not wait for it.
    pub fn index_in_background(self: &Arc<Self>) {
        let workspace = self.clone();
        self.index.background_runs.fetch_add(1, Ordering::SeqCst);
        std::thread::spawn(move || {
            workspace.index_afresh();
            workspace.index.background_runs.fetch_sub(1, Ordering::SeqCst);
        });
    }

    pub fn is_indexing(&self) -> bool {
        self.index.background_runs.load(Ordering::SeqCst) > 0
    }

    /// Reads again every folder that differs on disk, so that an edit does not rest on a change that went unnoticed.
    pub(super) fn index_afresh(&self) {
        let mut folders = Folders::from_iter(self.index.freshness.folders_under(Path::new("")));
        folders.extend(self.surveyed_folders(|found| found.has_sources));
        folders.retain(|folder| {
            let seal = self.index.seals.get(folder).map(|seal| *seal);
            !seal.is_some_and(|seal| seal.is_intact(self.paths_behind_summary(folder)))
        });
        let has_changed = self.scan_all(folders);
        // Otherwise the next snapshot would have to wait for them.
        self.units();
        if has_changed {
            self.notifier.sources_changed();
        }
    }

    /// Reads the folders and all that they call, as far as they are not yet known.
    pub(super) fn index_from<'a>(&self, starts: impl IntoIterator<Item = &'a Path>) {
        let unknown = starts.into_iter().filter(|folder| !self.is_indexed(folder));
        self.scan_all(unknown.map(Path::to_owned).collect());
    }

    /// Brings the layout up to date with the open folders, saved or not, and with those that have changed on disk.
    pub(super) fn refresh_index(&self, open: &Folders) {
        // Loading a module records it.
        open.iter().for_each(|directory| _ = self.module(directory));
        // Dropping this at the end clears the marks.
        let refresh = self.index.freshness.refresh();
        let mut stale = refresh.folders.clone();
        for top in &refresh.trees {
            stale.extend(self.index.freshness.folders_under(top));
            for root in self.options().roots.iter().filter(|root| top.starts_with(root)) {
                stale.extend(self.source_folders_under(root, top));
            }
        }
        self.scan_all(stale.difference(open).cloned().collect());
    }

    /// Marks what a change at `path` may alter in the layout. Returns whether there is any new mark.
    pub(super) fn mark_stale(&self, path: &Path) -> bool {
        let freshness = &self.index.freshness;
        // A file may take the place of a folder, so a path can need both marks.
        let is_or_was_folder = path.is_dir() || !freshness.folders_under(path).is_empty();
        let marks_tree = is_or_was_folder && freshness.mark_stale(path, Extent::Tree);
        let marks_parent = FileKind::of(path).is_some() && freshness.mark_stale(folder_of(path), Extent::Folder);
        marks_tree || marks_parent
    }

    /// Records the module that `load` gives.
    pub(super) fn load_into_index(&self, directory: &Path, load: impl FnOnce() -> Option<Module>) -> Option<Module> {
        let began = self.index.freshness.begin_read(directory);
        let module = load();
        self.record(directory, began, module.as_ref().map(Contents::of).unwrap_or_default());
        module
    }

    pub fn relations(&self, directory: &Path) -> Relations {
        self.index_from([directory]);
        let has_configuration = self.layout().summary(directory).is_some_and(Summary::has_configuration);
        let neighbours: Vec<PathBuf> = match has_configuration {
            true => USUAL_TEST_FOLDERS.iter().map(|name| directory.join(name)).collect(),
            false => directory.ancestors().take(MAX_FOLDERS_BELOW_MODULE + 1).map(Path::to_owned).collect(),
        };
        for neighbour in &neighbours {
            self.index_from([neighbour.as_path()]);
            // Only the nearest module counts, and the folders above it may be large and busy.
            if !has_configuration && self.layout().nearest_module(directory).is_some() {
                break;
            }
        }
        let mut relations = self.layout().relations(directory);
        relations.is_pack = self.is_pack(directory);
        relations.runtimes = self.runtimes(directory);
        self.add_environments(directory, &mut relations);
        relations
    }

    /// The nearest caller with a lock file, for a module that has none.
    pub(super) fn locked_caller(&self, directory: &Path) -> Option<PathBuf> {
        if directory.is_relative() || self.lock_file(directory).is_some() {
            return None;
        }
        // The root is usually a folder above. Looking there finds it before the index is done, or with no index at all.
        self.index_from(directory.ancestors().skip(1).filter(|above| above.join(LOCK_FILE).is_file()));
        let callers = self.layout().callers_of(directory);
        callers.into_iter().find(|caller| self.lock_file(caller).is_some())
    }

    fn is_indexed(&self, folder: &Path) -> bool {
        self.index.freshness.was_read(folder)
    }

    fn source_folders_under(&self, root: &Path, top: &Path) -> Vec<PathBuf> {
        let mut walk = self.walk_part(root, top);
        let visits = std::iter::from_fn(|| self.watch_and_visit(&mut walk, |_| false));
        visits.filter(Visited::has_sources).map(|visited| visited.folder).collect()
    }

    /// All on disk that decides what a folder's summary says.
    fn paths_behind_summary(&self, folder: &Path) -> Vec<PathBuf> {
        let layout = self.layout();
        let files = layout.summary(folder).into_iter().flat_map(|summary| &summary.files).map(|file| &*file.path);
        let called = layout.callees_of(folder).chain(layout.picked_by(folder));
        [folder].into_iter().chain(files).chain(called).map(Path::to_owned).collect()
    }

    /// Scans the folders, and then the callees that are not yet known. Returns whether the layout changed.
    fn scan_all(&self, mut folders: Folders) -> bool {
        let mut changed = false;
        while !folders.is_empty() {
            changed |=
                folders.par_iter().map(|folder| self.scan_and_seal(folder)).reduce(|| false, |one, other| one | other);
            let callees: Vec<PathBuf> = {
                let layout = self.layout();
                folders.iter().flat_map(|folder| layout.callees_of(folder)).map(Path::to_owned).collect()
            };
            folders = callees.into_iter().filter(|callee| !self.is_indexed(callee)).collect();
        }
        changed
    }

    fn scan_and_seal(&self, folder: &Path) -> bool {
        let started = SystemTime::now();
        let has_changed = self.scan(folder);
        self.index.seals.insert(folder.to_owned(), Seal::on(self.paths_behind_summary(folder), started));
        has_changed
    }

    /// Reads a folder without parsing it, unless its calls need that. Returns whether anything differs.
    fn scan(&self, folder: &Path) -> bool {
        if folder.is_relative() {
            return false;
        }
        let began = self.index.freshness.begin_read(folder);
        self.watch_folder(folder);
        let paths = self.source_files(folder).unwrap_or_default();
        let mut was_stale = self.forget_if_listed_otherwise(folder, &paths);
        let (mut contents, mut needs_parsing) = (Contents::default(), false);
        for path in &paths {
            let Some(kind) = FileKind::of(path) else { continue };
            let (real, text) = (disk::real_file(path), self.skimmed_text(path, kind));
            was_stale |= text.as_ref().is_some_and(|text| self.forget_if_read_otherwise(path, &real, text));
            needs_parsing |= !skim::add_file(&mut contents, path, kind, text.as_deref().unwrap_or_default());
            let keys =
                text.filter(|_| kind == FileKind::Values).map(|text| skim::keys_of(path, &text)).unwrap_or_default();
            contents.files.push(ListedFile { path: path.as_path().into(), kind, real, keys });
        }
        // A module records itself as it is loaded, and more exactly than a skim can.
        if self.modules.was_asked(folder) || !self.open_files_in(folder).is_empty() {
            self.module(folder);
            return was_stale;
        }
        if needs_parsing {
            contents = self.passing_module(folder).as_ref().map(Contents::of).unwrap_or_default();
        }
        self.record(folder, began, contents) | was_stale
    }

    /// Returns `None` for a file that adds nothing to a summary and is not loaded.
    fn skimmed_text(&self, path: &Path, kind: FileKind) -> Option<String> {
        let is_wanted = kind.is_configuration()
            || matches!(kind, FileKind::Test | FileKind::Values | FileKind::Components)
            || self.files.peek(path).is_some();
        is_wanted.then(|| self.current_text(path))?
    }

    fn record(&self, folder: &Path, began: Moment, contents: Contents) -> bool {
        let resolve = |caller: &Path, source: &str| {
            let folder = self.called_folder(caller, source)?;
            Some(Callee { real_folder: disk::real_path(&folder), folder })
        };
        let summary = Summary::new(folder, disk::real_path(folder), contents, resolve);
        self.index.freshness.end_read(folder, began, || self.layout().record(folder, summary)).unwrap_or(false)
    }
}
