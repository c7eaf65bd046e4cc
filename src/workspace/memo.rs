//! A concurrent cache that computes each value once.

use std::borrow::Borrow;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

/// A value that is forgotten while it is being computed is never stored, so a change that races
/// with a read cannot leave old data behind.
pub struct Memo<K, V>(DashMap<K, Arc<OnceLock<V>>, FxBuildHasher>);

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(DashMap::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
    {
        let known = self.0.get(key).map(|cell| cell.clone());
        let cell = known.unwrap_or_else(|| self.0.entry(key.to_owned()).or_default().clone());
        cell.get_or_init(compute).clone()
    }

    /// Whether the value has been computed to the end.
    pub fn has(&self, key: &K) -> bool {
        self.0.get(key).is_some_and(|cell| cell.get().is_some())
    }

    pub fn remove(&self, key: &K) {
        self.0.remove(key);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

impl<V: Clone> Memo<PathBuf, V> {
    pub fn peek(&self, path: &Path) -> Option<V> {
        self.0.get(path)?.get().cloned()
    }

    /// Whether the value is known, or is being computed.
    pub fn was_asked(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Returns whether the path was known.
    pub fn forget(&self, path: &Path) -> bool {
        self.0.remove(path).is_some()
    }

    /// Returns whether any path at or below this one was known.
    pub fn forget_under(&self, path: &Path) -> bool {
        self.forget_where(|known| known.starts_with(path))
    }

    pub fn forget_where(&self, is_forgotten: impl Fn(&Path) -> bool) -> bool {
        let mut any = false;
        self.0.retain(|path, _| {
            let forgotten = is_forgotten(path);
            any |= forgotten;
            !forgotten
        });
        any
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_forgotten_while_it_is_computed_is_not_kept() {
        let memo: Memo<PathBuf, &str> = Memo::default();
        let path = Path::new("/project/main.tf");
        let racing_read = || {
            assert!(memo.forget_under(Path::new("/project")));
            "old"
        };
        assert_eq!(memo.get(path, racing_read), "old");
        assert_eq!(memo.get(path, || "new"), "new");
        assert_eq!(memo.get(path, || "newer"), "new");
    }
}
