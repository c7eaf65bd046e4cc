//! Keeps track of which folders the index has read, and which it must read again.
//!
//! Several threads read at once while the disk changes. So each read and each change gets a moment, and their order
//! decides, whichever thread ends first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::lock;
use crate::module::entries_under;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(u64);

/// How much of a path is out of date.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Folder,
    /// A folder that came, went or moved, with all below it.
    Tree,
}

#[derive(Default)]
pub(super) struct Freshness(Mutex<State>);

#[derive(Default)]
struct State {
    now: Moment,
    /// For each folder, when the read that is in the layout began. `None` while its first read is under way.
    recorded: BTreeMap<PathBuf, Option<Moment>>,
    /// When each was last found out of date.
    stale: BTreeMap<(Extent, PathBuf), Moment>,
    last_refresh: Moment,
}

/// What is to be read again. It stays stale for other threads until this is dropped, so that none of them takes the
/// layout for current too early.
pub(super) struct Refresh<'a> {
    freshness: &'a Freshness,
    began: Moment,
    pub folders: BTreeSet<PathBuf>,
    /// The outermost ones only.
    pub trees: Vec<PathBuf>,
}

impl State {
    fn tick(&mut self) -> Moment {
        self.now.0 += 1;
        self.now
    }
}

impl Freshness {
    /// Call this before reading anything of the folder.
    pub fn begin_read(&self, folder: &Path) -> Moment {
        let mut state = lock(&self.0);
        state.recorded.entry(folder.to_owned()).or_default();
        state.tick()
    }

    /// Calls `record`, unless a read that began later has already ended.
    pub fn end_read<T>(&self, folder: &Path, began: Moment, record: impl FnOnce() -> T) -> Option<T> {
        let mut state = lock(&self.0);
        let recorded = state.recorded.get_mut(folder).filter(|recorded| **recorded < Some(began))?;
        *recorded = Some(began);
        Some(record())
    }

    pub fn was_read(&self, folder: &Path) -> bool {
        lock(&self.0).recorded.get(folder).is_some_and(Option::is_some)
    }

    /// The folders at or below `top` that were read or are being read, whether or not they held sources.
    pub fn folders_under(&self, top: &Path) -> Vec<PathBuf> {
        entries_under(&lock(&self.0).recorded, top).map(|(folder, _)| folder.clone()).collect()
    }

    /// Returns `false` if the path is already marked and no refresh has seen that yet, so nobody needs to be told again.
    pub fn mark_stale(&self, path: &Path, extent: Extent) -> bool {
        let mut state = lock(&self.0);
        let now = state.tick();
        state.stale.insert((extent, path.to_owned()), now).is_none_or(|earlier| earlier < state.last_refresh)
    }

    pub fn refresh(&self) -> Refresh<'_> {
        let mut state = lock(&self.0);
        state.last_refresh = state.tick();
        let stale = |wanted| state.stale.keys().filter(move |(extent, _)| *extent == wanted).map(|it| it.1.clone());
        let mut trees = Vec::from_iter(stale(Extent::Tree));
        trees.dedup_by(|inner, outer| inner.starts_with(outer));
        Refresh { freshness: self, began: state.last_refresh, folders: stale(Extent::Folder).collect(), trees }
    }
}

impl Drop for Refresh<'_> {
    fn drop(&mut self) {
        lock(&self.freshness.0).stale.retain(|_, marked| *marked > self.began);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_read_does_not_replace_a_later_one() {
        let (freshness, folder) = (Freshness::default(), Path::new("/project/live"));
        let (first, second, third) =
            (freshness.begin_read(folder), freshness.begin_read(folder), freshness.begin_read(folder));
        assert_eq!(freshness.end_read(folder, second, || "second"), Some("second"));
        assert_eq!(freshness.end_read(folder, first, || "first"), None);
        assert_eq!(freshness.end_read(folder, third, || "third"), Some("third"));
    }

    #[test]
    fn a_change_above_reaches_a_folder_that_is_still_being_read() {
        let (freshness, folder) = (Freshness::default(), Path::new("/project/live/prod"));
        let began = freshness.begin_read(folder);
        assert_eq!(freshness.folders_under(Path::new("/project/live")), [folder]);
        assert!(!freshness.was_read(folder));
        freshness.end_read(folder, began, || ());
        assert!(freshness.was_read(folder));
    }

    #[test]
    fn a_folder_is_stale_for_every_thread_until_a_refresh_ends() {
        let freshness = Freshness::default();
        for tree in ["/project/live/prod", "/project/live"] {
            freshness.mark_stale(Path::new(tree), Extent::Tree);
        }
        let (one, other) = (freshness.refresh(), freshness.refresh());
        assert_eq!(other.trees, [Path::new("/project/live")]);
        drop(one);
        assert!(freshness.refresh().trees.is_empty());
    }

    #[test]
    fn a_change_during_a_refresh_is_news_and_outlasts_it() {
        let (freshness, folder) = (Freshness::default(), Path::new("/project/live"));
        assert!(freshness.mark_stale(folder, Extent::Folder));
        assert!(!freshness.mark_stale(folder, Extent::Folder));
        let refresh = freshness.refresh();
        assert!(freshness.mark_stale(folder, Extent::Folder));
        drop(refresh);
        assert!(freshness.refresh().folders.contains(folder));
    }
}
