//! What lies outside the snapshot and bears on an edit. The workspace knows it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::module::{Module, SourceFile, Symbol};

pub trait Surroundings {
    /// A place that may set or read `symbol` in a way that we cannot follow.
    fn use_of(&self, module: &Module, symbol: &Symbol, followed: &Followed) -> Option<OutsideUse>;
    /// Why the file cannot be edited, as the end of a sentence that starts with its name.
    fn obstacle_to_editing(&self, file: &SourceFile) -> Option<&'static str>;
}

/// The surroundings of a snapshot that is all there is.
#[cfg(test)]
pub struct NoSurroundings;

#[cfg(test)]
impl Surroundings for NoSurroundings {
    fn use_of(&self, _: &Module, _: &Symbol, _: &Followed) -> Option<OutsideUse> {
        None
    }

    fn obstacle_to_editing(&self, _: &SourceFile) -> Option<&'static str> {
        None
    }
}

/// The mentions of the name that are understood, each as its file and its offset.
#[derive(Default)]
pub struct Followed(FxHashMap<Arc<Path>, Vec<usize>>);

impl Followed {
    pub(super) fn add(&mut self, file: &SourceFile, offset: u32) {
        self.0.entry(file.path.clone()).or_default().push(offset as usize);
    }

    /// Whether one starts in this stretch of the file.
    pub fn has(&self, file: &Path, stretch: Range<usize>) -> bool {
        self.0.get(file).is_some_and(|starts| starts.iter().any(|start| stretch.contains(start)))
    }
}

pub struct OutsideUse {
    /// What uses the name, such as "a script".
    pub user: &'static str,
    pub path: PathBuf,
    pub line: usize,
}
