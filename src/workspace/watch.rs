//! Notices changes in the folders that were read, with no help from the editor.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::folder_of;
use super::{Workspace, lock};

pub(super) struct Watcher(Mutex<Watched>);

struct Watched {
    system: RecommendedWatcher,
    /// Canonical, as the system reports them.
    folders: FxHashSet<PathBuf>,
    /// For each canonical file or folder, the paths by which it was read.
    spellings: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Workspace {
    /// From now on, whatever is read is watched.
    pub fn start_watching(self: &Arc<Self>) {
        let (sender, events) = mpsc::channel::<notify::Result<notify::Event>>();
        let system = match RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE)) {
            Ok(system) => system,
            Err(error) => return self.notifier.problem(format!("cannot watch for changes on disk: {error}")),
        };
        let watched = Watched { system, folders: FxHashSet::default(), spellings: FxHashMap::default() };
        _ = self.watcher.set(Watcher(Mutex::new(watched)));
        let workspace = Arc::downgrade(self);
        std::thread::spawn(move || {
            while let (Ok(first), Some(workspace)) = (events.recv(), workspace.upgrade()) {
                workspace.apply_events(std::iter::once(first).chain(events.try_iter()).flatten());
            }
        });
    }

    /// Call this before reading the folder, so that no change falls in between. It need not exist yet.
    pub(super) fn watch_folder(&self, directory: &Path) {
        let Some(Watcher(watched)) = self.watcher.get().filter(|_| directory.is_absolute()) else { return };
        // Only its parent sees a folder move.
        let options = self.options();
        let above = directory.ancestors().skip(1).take_while(|above| options.covers(above));
        above.chain([directory]).for_each(|folder| lock(watched).add_folder(folder));
    }

    /// Call this before reading the file, so that no change falls in between. It need not exist yet.
    pub(super) fn watch_file(&self, path: &Path) {
        let Some(Watcher(watched)) = self.watcher.get().filter(|_| path.is_absolute()) else { return };
        let mut watched = lock(watched);
        watched.add_folder(folder_of(path));
        if let Some(target) = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten() {
            watched.add_folder(folder_of(&target));
            watched.spellings.entry(target).or_default().insert(path.to_owned());
        }
    }

    fn apply_events(&self, events: impl Iterator<Item = notify::Event>) {
        let Some(Watcher(watched)) = self.watcher.get() else { return };
        let mut reported = BTreeSet::new();
        for event in events {
            if event.need_rescan() {
                reported.extend(lock(watched).folders.iter().cloned());
            }
            reported.extend(event.paths);
        }
        let changed: BTreeSet<PathBuf> = reported.iter().flat_map(|path| lock(watched).affected_by(path)).collect();
        changed.iter().for_each(|path| self.changed_on_disk(path));
    }
}

impl Watched {
    /// Watches the nearest folder that exists, which sees the next one appear.
    fn add_folder(&mut self, directory: &Path) {
        let nearest = || directory.ancestors().find_map(|folder| Some((folder, fs::canonicalize(folder).ok()?)));
        // The next one may appear just before the watch begins, so look again after each.
        while let Some((folder, canonical)) = nearest() {
            self.spellings.entry(canonical.clone()).or_default().insert(folder.to_owned());
            if !self.folders.insert(canonical.clone()) {
                return;
            }
            match self.system.watch(&canonical, RecursiveMode::NonRecursive) {
                Ok(()) => {}
                Err(error) if matches!(error.kind, ErrorKind::PathNotFound) => _ = self.folders.remove(&canonical),
                Err(error) => tracing::warn!("cannot watch `{}`: {error}", folder.display()),
            }
        }
    }

    /// The paths, as they were read, that a change at a canonical path touches.
    fn affected_by(&mut self, path: &Path) -> Vec<PathBuf> {
        let mut affected = Vec::new();
        if let (Some(folders), Some(name)) = (self.spellings.get(folder_of(path)), path.file_name()) {
            affected.extend(folders.iter().map(|folder| folder.join(name)));
        }
        // A folder that was removed or replaced takes its watch along. Reading it again sets a new one.
        let below = self.spellings.extract_if(|canonical, _| canonical.starts_with(path));
        affected.extend(below.flat_map(|(_, spellings)| spellings));
        for folder in self.folders.extract_if(|folder| folder.starts_with(path)) {
            _ = self.system.unwatch(&folder);
        }
        affected
    }
}
