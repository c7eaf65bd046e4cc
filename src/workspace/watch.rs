//! Notices changes in the files and folders that were read, with no help from the editor.
//!
//! A path is followed step by step, as the system resolves it. A change at any step, such as to a link on the way or
//! to a target that is missing for now, counts as a change to the path.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::paths::folder_of;
use super::{Notifier, Workspace, lock};
use crate::module::{FileKind, entries_under, paths_under};

/// This is Linux's limit. A longer chain of links is taken for a loop.
const MOST_LINKS: usize = 40;
/// Past this many changes in waiting, it is cheaper to read everything again.
const MOST_CHANGES: usize = 50_000;

pub(super) struct Watcher(Mutex<Watched>);

/// The state of the watches. A real path, which is what the system reports, has no link in its folder part.
struct Watched {
    system: RecommendedWatcher,
    notifier: Arc<Notifier>,
    /// The real paths that the system was asked to watch.
    watches: BTreeSet<PathBuf>,
    /// By real path.
    spellings: BTreeMap<PathBuf, Spellings>,
    has_reported_failure: bool,
}

/// The paths that were read and that depend on one real path.
#[derive(Default)]
struct Spellings {
    /// Those that end at it, if it is a folder. Only these also spell the folder's entries.
    of_folder: BTreeSet<PathBuf>,
    /// Those that pass through it, or that end at it while it is a file or missing.
    others: BTreeSet<PathBuf>,
}

/// What the system has reported since the last look.
#[derive(Default)]
struct Changes {
    paths: BTreeSet<PathBuf>,
    is_incomplete: bool,
}

impl Workspace {
    /// From now on, whatever is read is watched.
    pub fn start_watching(self: &Arc<Self>) {
        let changes: Arc<Mutex<Changes>> = Arc::default();
        let (noted, (wake, woken)) = (changes.clone(), mpsc::sync_channel(1));
        let note = move |event| {
            lock(&noted).add(event);
            _ = wake.try_send(());
        };
        let system = match RecommendedWatcher::new(note, Config::default().with_event_kinds(EventKindMask::CORE)) {
            Ok(system) => system,
            Err(error) => return self.notifier.problem(explain_failure(&error)),
        };
        let (watches, spellings, has_reported_failure) = Default::default();
        let watched = Watched { system, notifier: self.notifier.clone(), watches, spellings, has_reported_failure };
        _ = self.watcher.set(Watcher(Mutex::new(watched)));
        let workspace = Arc::downgrade(self);
        std::thread::spawn(move || {
            while let (Ok(()), Some(workspace)) = (woken.recv(), workspace.upgrade()) {
                let changes = std::mem::take(&mut *lock(&changes));
                workspace.apply_changes(&changes);
            }
        });
    }

    /// Call this before reading the folder, so that no change falls in between. It need not exist yet.
    pub(super) fn watch_folder(&self, directory: &Path) {
        if self.watcher.get().is_none() {
            return;
        }
        // A folder above may start to call this one.
        let options = self.options();
        let above = directory.ancestors().skip(1).take_while(|above| options.covers(above));
        above.chain([directory]).for_each(|folder| self.watch_file(folder));
        // A link's target decides whether the link is listed at all.
        for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) && FileKind::of(&entry.path()).is_some() {
                self.watch_file(&entry.path());
            }
        }
    }

    /// Call this before reading the file, so that no change falls in between. It need not exist yet.
    pub(super) fn watch_file(&self, path: &Path) {
        let Some(Watcher(watched)) = self.watcher.get().filter(|_| path.is_absolute()) else { return };
        let (options, home) = (self.options(), std::env::home_dir());
        // The home folder and those above the workspace are busy, and do not move while an editor runs.
        let is_fixed = |folder: &Path| {
            let holds_root = options.roots.iter().any(|root| folder_of(root).starts_with(folder));
            holds_root || home.as_ref().is_some_and(|home| home.starts_with(folder))
        };
        lock(watched).follow(path, is_fixed);
    }

    fn apply_changes(&self, changes: &Changes) {
        let Some(Watcher(watched)) = self.watcher.get() else { return };
        let (mut in_folders, mut to_follow) = (BTreeSet::new(), BTreeSet::new());
        if changes.is_incomplete {
            to_follow = lock(watched).release_under(Path::new(""));
        }
        for path in &changes.paths {
            let mut watched = lock(watched);
            in_folders.extend(watched.spellings_in_folder(path));
            to_follow.extend(watched.release_under(path));
        }
        // These paths may lead elsewhere now. They are followed here because not all are read again, such as an open
        // file.
        to_follow.iter().for_each(|path| self.watch_file(path));
        to_follow.union(&in_folders).for_each(|path| self.changed_on_disk(path));
    }
}

impl Changes {
    /// An error, like an overflow of the system's queue, means that changes were missed.
    fn add(&mut self, event: notify::Result<notify::Event>) {
        match event {
            Ok(event) if !event.need_rescan() && self.paths.len() < MOST_CHANGES => self.paths.extend(event.paths),
            _ => self.is_incomplete = true,
        }
    }
}

impl Watched {
    /// Watches all that decides what `path` leads to. A fixed folder is watched only if it holds a link or the path's
    /// last step.
    fn follow(&mut self, path: &Path, is_fixed: impl Fn(&Path) -> bool) {
        let (mut real, mut rest, mut links) = (PathBuf::new(), path.to_owned(), 0);
        loop {
            let mut steps = rest.components();
            let Some(step) = steps.next() else { break };
            let mut after = steps.as_path().to_owned();
            match step {
                Component::CurDir => {}
                Component::Prefix(_) | Component::RootDir => real.push(step),
                Component::ParentDir => {
                    self.note(&real, path);
                    real.pop();
                }
                Component::Normal(name) => {
                    let entry = real.join(name);
                    if entry.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                        if !is_fixed(&entry) {
                            self.watch(&entry);
                        }
                        real = entry;
                    } else if self.watch(&real) {
                        // The entry may have changed just before the watch began.
                        continue;
                    } else {
                        self.note(&entry, path);
                        match fs::read_link(&entry) {
                            Ok(target) if links < MOST_LINKS => (after, links) = (target.join(after), links + 1),
                            // Only the file itself sees a change that is made through another hard link.
                            _ if has_hard_links(&entry) => {
                                self.watch(&entry);
                                return;
                            }
                            _ => return,
                        }
                    }
                }
            }
            rest = after;
        }
        self.watch(&real);
        self.spellings.entry(real).or_default().of_folder.insert(path.to_owned());
    }

    fn note(&mut self, real: &Path, spelling: &Path) {
        self.spellings.entry(real.to_owned()).or_default().others.insert(spelling.to_owned());
    }

    /// Watches a real path. Returns whether the watch is new.
    fn watch(&mut self, real: &Path) -> bool {
        if self.watches.contains(real) {
            return false;
        }
        self.watches.insert(real.to_owned());
        let Err(error) = self.system.watch(real, RecursiveMode::NonRecursive) else { return true };
        match &error.kind {
            // The folder above reports when this one comes back or opens. Whoever reads it reports the error.
            ErrorKind::PathNotFound => {}
            ErrorKind::Io(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
            _ if self.has_reported_failure => {}
            _ => {
                self.has_reported_failure = true;
                self.notifier.problem(explain_failure(&error));
            }
        }
        true
    }

    /// The other spellings of a real path, through the folders that were read.
    fn spellings_in_folder(&self, real: &Path) -> Vec<PathBuf> {
        let (Some(spellings), Some(name)) = (self.spellings.get(folder_of(real)), real.file_name()) else {
            return Vec::new();
        };
        spellings.of_folder.iter().map(|folder| folder.join(name)).collect()
    }

    /// Ends the watches at and below a real path, since replacing it ended them anyway. Returns the paths that led
    /// there.
    fn release_under(&mut self, real: &Path) -> BTreeSet<PathBuf> {
        for path in Vec::from_iter(paths_under(&self.watches, real).cloned()) {
            _ = self.system.unwatch(&path);
            self.watches.remove(&path);
        }
        let below = Vec::from_iter(entries_under(&self.spellings, real).map(|(path, _)| path.clone()));
        let released = below.iter().filter_map(|path| self.spellings.remove(path));
        released.flat_map(|spellings| spellings.of_folder.into_iter().chain(spellings.others)).collect()
    }
}

#[cfg(unix)]
fn has_hard_links(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && std::os::unix::fs::MetadataExt::nlink(&found) > 1)
}

#[cfg(not(unix))]
fn has_hard_links(_file: &Path) -> bool {
    false
}

fn explain_failure(error: &notify::Error) -> String {
    let cause = match error.kind {
        ErrorKind::MaxFilesWatch => {
            "the system has run out of file watches; raise `fs.inotify.max_user_watches` and restart the server".into()
        }
        _ => error.to_string(),
    };
    format!("cannot watch for changes on disk, so findings may go out of date: {cause}")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::workspace::Options;

    #[test]
    fn a_path_that_only_leads_through_a_folder_is_no_spelling_of_it() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path().canonicalize().unwrap();
        fs::create_dir(top.join("live")).unwrap();
        std::os::unix::fs::symlink("../shared.tf", top.join("live/main.tf")).unwrap();
        std::os::unix::fs::symlink("live", top.join("alias")).unwrap();
        let workspace = Workspace::new(Options { roots: vec![top.clone()], ..Options::default() }, drop);
        workspace.start_watching();
        for path in ["live", "alias", "live/main.tf", "missing/main.tf"] {
            workspace.watch_file(&top.join(path));
        }
        let spellings_of = |real: &str| lock(&workspace.watcher.get().unwrap().0).spellings_in_folder(&top.join(real));
        assert_eq!(spellings_of("live/new.tf"), [top.join("alias/new.tf"), top.join("live/new.tf")]);
        assert!(spellings_of("missing/new.tf").is_empty());
    }
}
