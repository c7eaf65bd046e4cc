//! Which folders call which, found without parsing them.
//!
//! The index may hold a call too many, such as one in a comment. Linking then finds that it is none.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loader::LOCK_FILE;
use super::paths::folder_of;
use super::{Workspace, disk, lock};
use crate::module::{FileKind, Module};

type Folders = BTreeSet<PathBuf>;

#[derive(Default)]
pub(super) struct CallIndex(Mutex<Edges>);

#[derive(Default)]
struct Edges {
    /// Has an entry for every folder that was looked at.
    callees: FxHashMap<PathBuf, Folders>,
    callers: FxHashMap<PathBuf, Folders>,
    stale: Folders,
}

impl CallIndex {
    /// Returns whether the folder's calls differ from what was known.
    fn record(&self, caller: &Path, callees: Folders) -> bool {
        let edges = &mut *lock(&self.0);
        let previous = edges.callees.remove(caller).unwrap_or_default();
        for callee in previous.difference(&callees) {
            edges.callers.entry(callee.clone()).or_default().remove(caller);
        }
        for callee in callees.difference(&previous) {
            edges.callers.entry(callee.clone()).or_default().insert(caller.to_owned());
        }
        let changed = previous != callees;
        edges.callees.insert(caller.to_owned(), callees);
        changed
    }

    pub fn record_module(&self, directory: &Path, module: Option<&Module>) {
        let calls = module.into_iter().flat_map(Module::calls);
        let callees = calls.filter_map(|call| disk::called_folder(directory, call.argument("source")?.value.as_str()?));
        self.record(directory, callees.collect());
    }

    /// Returns whether a change to this file may change its folder's calls.
    pub fn mark_stale(&self, file: &Path) -> bool {
        is_configuration(file) && lock(&self.0).stale.insert(folder_of(file).to_owned())
    }

    /// `None` for a folder that was never looked at.
    pub fn callees_of(&self, directory: &Path) -> Option<Folders> {
        lock(&self.0).callees.get(directory).cloned()
    }

    fn knows(&self, directory: &Path) -> bool {
        lock(&self.0).callees.contains_key(directory)
    }

    /// Direct and indirect callers, the nearest first.
    pub fn callers_of(&self, directory: &Path) -> Vec<PathBuf> {
        let edges = lock(&self.0);
        let (mut seen, mut queue) = (FxHashSet::from_iter([directory]), VecDeque::from([directory]));
        let mut callers = Vec::new();
        while let Some(callee) = queue.pop_front() {
            for caller in edges.callers.get(callee).into_iter().flatten().filter(|caller| seen.insert(caller)) {
                queue.push_back(caller);
                callers.push(caller.clone());
            }
        }
        callers
    }
}

impl Workspace {
    /// Scans the roots on a thread of its own. Snapshots do not wait for it.
    pub fn index_in_background(self: &Arc<Self>) {
        let workspace = self.clone();
        std::thread::spawn(move || workspace.index_calls());
    }

    /// Reads the calls of every folder under the roots afresh, since most of them are not watched.
    pub(super) fn index_calls(&self) {
        let open = self.open_folders();
        let closed = self.indexed_folders().filter(|directory| !open.contains(directory));
        if closed.fold(false, |changed, directory| changed | self.scan_calls(&directory)) {
            self.notifier.sources_changed();
        }
    }

    /// Scans `start` and all that it calls, as far as they are not yet known.
    pub(super) fn index_from(&self, start: &Path) {
        let mut pending = vec![start.to_owned()];
        while let Some(directory) = pending.pop() {
            if !self.calls.knows(&directory) {
                self.scan_calls(&directory);
                pending.extend(self.calls.callees_of(&directory).unwrap_or_default());
            }
        }
    }

    /// Takes in the calls of open folders, saved or not, and of folders that have changed on disk.
    pub(super) fn refresh_calls(&self, open: &Folders) {
        // Loading a module records its calls.
        open.iter().for_each(|directory| _ = self.module(directory));
        let stale = std::mem::take(&mut lock(&self.calls.0).stale);
        stale.difference(open).for_each(|directory| _ = self.scan_calls(directory));
    }

    /// The nearest caller with a lock file, for a module that has none.
    pub(super) fn locked_caller(&self, directory: &Path) -> Option<PathBuf> {
        if directory.is_relative() || self.lock_file(directory).is_some() {
            return None;
        }
        // The usual root is a folder above, which is so found before the index is done, or with no index at all.
        for above in directory.ancestors().skip(1).filter(|above| above.join(LOCK_FILE).is_file()) {
            self.index_from(above);
        }
        self.calls.callers_of(directory).into_iter().find(|caller| self.lock_file(caller).is_some())
    }

    fn scan_calls(&self, directory: &Path) -> bool {
        let mut callees = Folders::new();
        let paths = if directory.is_absolute() { disk::source_files(directory).ok() } else { None };
        for path in paths.iter().flatten().filter(|path| is_configuration(path)) {
            let text = disk::read_text(path, disk::MAX_SOURCE_MIB).unwrap_or_default();
            callees.extend(local_sources(&text).filter_map(|source| disk::called_folder(directory, source)));
        }
        self.calls.record(directory, callees)
    }
}

pub(super) fn is_configuration(path: &Path) -> bool {
    FileKind::of(path).is_some_and(FileKind::is_configuration)
}

fn local_sources(text: &str) -> impl Iterator<Item = &str> {
    static SOURCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"source"?[ \t\r\n]*[=:][ \t\r\n]*"(\.[^"\n]*)""#).expect("the pattern is valid"));
    let matches = text.contains("module").then(|| SOURCE.captures_iter(text));
    matches.into_iter().flatten().map(|found| found.extract::<1>().1[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_local_sources_in_both_syntaxes() {
        let text = r#"
module "a" { source   = "./a" }
module "b" { source = "acme/b/aws" }
{"module": {"c": {"source": "../c"}}}"#;
        assert_eq!(local_sources(text).collect::<Vec<_>>(), ["./a", "../c"]);
    }

    #[test]
    fn lists_callers_nearest_first_and_ends_on_a_cycle() {
        let index = CallIndex::default();
        let record = |caller: &str, callees: &[&str]| {
            index.record(Path::new(caller), callees.iter().map(PathBuf::from).collect());
        };
        record("/a", &["/b"]);
        record("/b", &["/c"]);
        record("/c", &["/a"]);
        assert_eq!(index.callers_of(Path::new("/c")), ["/b", "/a"].map(PathBuf::from));
        record("/b", &[]);
        assert!(index.callers_of(Path::new("/c")).is_empty());
    }
}
