//! Keeps track of which folders the index has read, and which it must read again.
//!
//! Several threads read at once while the disk changes. So each reading and each change gets a moment, and their order
//! decides, whichever thread ends first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::lock;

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
pub(super) struct Readings(Mutex<State>);

#[derive(Default)]
struct State {
    now: Moment,
    /// When the reading began that the layout holds of each folder. `None` while the first one is under way.
    recorded: BTreeMap<PathBuf, Option<Moment>>,
    /// When each was last found out of date.
    stale: BTreeMap<(Extent, PathBuf), Moment>,
    last_refresh: Moment,
}

/// What is to be read again. It stays stale for other threads until this is dropped, so that none of them takes the
/// layout for current too early.
pub(super) struct Refresh<'a> {
    readings: &'a Readings,
    began: Moment,
    pub folders: BTreeSet<PathBuf>,
    /// None lies in another.
    pub trees: Vec<PathBuf>,
}

impl State {
    fn tick(&mut self) -> Moment {
        self.now.0 += 1;
        self.now
    }
}

impl Readings {
    /// Call this before reading anything of the folder.
    pub fn begin(&self, folder: &Path) -> Moment {
        let mut state = lock(&self.0);
        state.recorded.entry(folder.to_owned()).or_default();
        state.tick()
    }

    /// Calls `record`, unless a reading that began later has already ended.
    pub fn end<T>(&self, folder: &Path, began: Moment, record: impl FnOnce() -> T) -> Option<T> {
        let mut state = lock(&self.0);
        let recorded = state.recorded.get_mut(folder).filter(|recorded| **recorded < Some(began))?;
        *recorded = Some(began);
        Some(record())
    }

    pub fn has_ended(&self, folder: &Path) -> bool {
        lock(&self.0).recorded.get(folder).is_some_and(Option::is_some)
    }

    /// The folders at or below `top` that were read or are being read, whether or not they held sources.
    pub fn under(&self, top: &Path) -> Vec<PathBuf> {
        let state = lock(&self.0);
        let onward = state.recorded.range(top.to_owned()..).map(|(folder, _)| folder);
        onward.take_while(|folder| folder.starts_with(top)).cloned().collect()
    }

    /// Returns whether this is news, which it is not while an earlier mark still waits for its first refresh.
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
        Refresh { readings: self, began: state.last_refresh, folders: stale(Extent::Folder).collect(), trees }
    }
}

impl Drop for Refresh<'_> {
    fn drop(&mut self) {
        lock(&self.readings.0).stale.retain(|_, marked| *marked > self.began);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_reading_does_not_replace_a_later_one() {
        let (readings, folder) = (Readings::default(), Path::new("/project/live"));
        let (first, second, third) = (readings.begin(folder), readings.begin(folder), readings.begin(folder));
        assert_eq!(readings.end(folder, second, || "second"), Some("second"));
        assert_eq!(readings.end(folder, first, || "first"), None);
        assert_eq!(readings.end(folder, third, || "third"), Some("third"));
    }

    #[test]
    fn a_change_above_reaches_a_folder_that_is_still_being_read() {
        let (readings, folder) = (Readings::default(), Path::new("/project/live/prod"));
        let began = readings.begin(folder);
        assert_eq!(readings.under(Path::new("/project/live")), [folder]);
        assert!(!readings.has_ended(folder));
        readings.end(folder, began, || ());
        assert!(readings.has_ended(folder));
    }

    #[test]
    fn a_folder_is_stale_for_every_thread_until_a_refresh_ends() {
        let readings = Readings::default();
        for tree in ["/project/live/prod", "/project/live"] {
            readings.mark_stale(Path::new(tree), Extent::Tree);
        }
        let (one, other) = (readings.refresh(), readings.refresh());
        assert_eq!(other.trees, [Path::new("/project/live")]);
        drop(one);
        assert!(readings.refresh().trees.is_empty());
    }

    #[test]
    fn a_change_during_a_refresh_is_news_and_outlasts_it() {
        let (readings, folder) = (Readings::default(), Path::new("/project/live"));
        assert!(readings.mark_stale(folder, Extent::Folder));
        assert!(!readings.mark_stale(folder, Extent::Folder));
        let refresh = readings.refresh();
        assert!(readings.mark_stale(folder, Extent::Folder));
        drop(refresh);
        assert!(readings.refresh().folders.contains(folder));
    }
}
