//! A table from what is pointed at to the paths that point at it.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The paths that point at each key.
pub(super) struct Inverse<K>(FxHashMap<K, Vec<Arc<Path>>>);

impl<K> Default for Inverse<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Clone + Eq + Hash> Inverse<K> {
    /// The paths that point at a key, in order.
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> std::slice::Iter<'_, Arc<Path>>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.0.get(key).map_or(&[][..], Vec::as_slice).iter()
    }

    pub fn add(&mut self, key: &K, path: &Arc<Path>) {
        let paths = self.0.entry(key.clone()).or_insert_with(|| Vec::with_capacity(1));
        if let Err(place) = paths.binary_search(path) {
            paths.insert(place, path.clone());
        }
    }

    pub fn remove(&mut self, key: &K, path: &Arc<Path>) {
        let Some(paths) = self.0.get_mut(key) else { return };
        paths.retain(|known| known != path);
        if paths.is_empty() {
            self.0.remove(key);
        }
    }
}
