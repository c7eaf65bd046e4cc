//! How the folders of a workspace bear on one another: calls, linked files, tests and value files.
//!
//! The layout may list a call that is not real, such as one in a comment. Linking then leaves it out.

mod discovery;
mod inverse;
mod summary;
mod ties;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

pub use discovery::start_of;
pub use summary::{Callee, Contents, ListedFile, Summary};
pub use ties::Tie;

use super::releases::Runtime;
use super::{
    Environment, FileKind, LOCK_FILE, RealFile, StateLocation, UNIT_FILE, Unit, entries_under, folder_of,
    is_loaded_automatically, module_at_or_above, paths_under,
};
use inverse::Inverse;

#[derive(Default)]
pub struct Layout {
    /// The folders that hold a file of ours.
    folders: BTreeMap<PathBuf, Arc<Summary>>,
    /// The calling folders, by the real folder that they call.
    callers: Inverse<PathBuf>,
    /// The folders with test files, by the real folder that a run picks.
    testers: Inverse<PathBuf>,
    /// The paths that lead to each file.
    paths: Inverse<RealFile>,
    /// The folders with a `terragrunt.hcl`. It is a new `Arc` whenever they change.
    unit_folders: Arc<BTreeSet<PathBuf>>,
    /// The folders with a test or mock file. Each edit asks for them, so it must not search all folders.
    test_folders: BTreeSet<PathBuf>,
    roots: OnceLock<Vec<PathBuf>>,
    served: OnceLock<discovery::Served>,
}

/// What the rest of the workspace means for one folder's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relations {
    /// The tie of each value file, by its path.
    pub ties: BTreeMap<Arc<Path>, Tie>,
    /// The files that other modules hold too, by their paths.
    pub shared: BTreeMap<Arc<Path>, Sharing>,
    /// The other folders whose test files are about this module.
    pub test_folders: BTreeSet<PathBuf>,
    /// See [`Layout::is_store`].
    pub is_store: bool,
    /// See [`Layout::is_root`].
    pub is_root: bool,
    /// Whether settings name the folder as a pack.
    pub is_pack: bool,
    pub environments: Vec<Environment>,
    /// The position of the environment that the user has chosen.
    pub chosen: Option<usize>,
    /// The Terragrunt units that run this module.
    pub runners: Vec<Arc<Unit>>,
    /// The units that have or read one of the folder's Terragrunt files.
    pub units: Vec<Arc<Unit>>,
    /// The units that those depend on.
    pub dependencies: Vec<Arc<Unit>>,
    /// The releases that run the module, for each of its roots.
    pub runtimes: Vec<Runtime>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sharing {
    /// The file's paths in the other modules.
    pub copies: Vec<Arc<Path>>,
    /// Those modules, and the folders of their tests.
    pub readers: BTreeSet<PathBuf>,
}

impl Layout {
    /// Returns whether the folder differs from what was known.
    pub fn record(&mut self, folder: &Path, summary: Summary) -> bool {
        let summary = Some(summary).filter(|summary| !summary.files.is_empty());
        if self.summary(folder) == summary.as_ref() {
            return false;
        }
        self.roots.take();
        self.served.take();
        let has_unit = summary.as_ref().is_some_and(|summary| summary.has_file_named(UNIT_FILE));
        if has_unit != self.unit_folders.contains(folder) {
            let folders = Arc::make_mut(&mut self.unit_folders);
            _ = if has_unit { folders.insert(folder.to_owned()) } else { folders.remove(folder) };
        }
        let key: Arc<Path> = folder.into();
        if let Some(old) = self.folders.remove(folder) {
            old.callees.iter().for_each(|callee| self.callers.remove(&callee.real_folder, &key));
            old.picked.iter().for_each(|picked| self.testers.remove(&picked.real_folder, &key));
            old.files.iter().for_each(|file| self.paths.remove(&file.real, &file.path));
            self.test_folders.remove(folder);
        }
        if let Some(new) = summary {
            new.callees.iter().for_each(|callee| self.callers.add(&callee.real_folder, &key));
            new.picked.iter().for_each(|picked| self.testers.add(&picked.real_folder, &key));
            new.files.iter().for_each(|file| self.paths.add(&file.real, &file.path));
            if new.has(|kind| matches!(kind, FileKind::Test | FileKind::Mock)) {
                self.test_folders.insert(folder.to_owned());
            }
            self.folders.insert(folder.to_owned(), Arc::new(new));
        }
        true
    }

    pub fn summary(&self, folder: &Path) -> Option<&Summary> {
        self.folders.get(folder).map(|summary| &**summary)
    }

    pub fn folders(&self) -> impl Iterator<Item = (&Path, &Summary)> {
        self.folders.iter().map(|(folder, summary)| (folder.as_path(), &**summary))
    }

    /// `top` and the folders below it.
    pub fn folders_under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Summary)> {
        entries_under(&self.folders, top).map(|(folder, summary)| (folder.as_path(), &**summary))
    }

    pub fn callees_of(&self, folder: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        self.summary(folder).into_iter().flat_map(|summary| &summary.callees).map(|callee| callee.folder.as_path())
    }

    /// The modules that the runs of the folder's test files pick.
    pub fn picked_by(&self, folder: &Path) -> impl Iterator<Item = &Path> + use<'_> {
        let picked = self.summary(folder).into_iter().flat_map(|summary| &summary.picked);
        picked.map(|picked| picked.folder.as_path())
    }

    /// Direct and indirect callers, the nearest first, by whichever path they reach the folder.
    pub fn callers_of(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut seen, mut queue) = (FxHashSet::from_iter([folder]), VecDeque::from([folder]));
        let mut callers = Vec::new();
        while let Some(callee) = queue.pop_front() {
            for caller in self.callers.get(self.real_folder(callee)) {
                if seen.insert(caller) {
                    queue.push_back(caller);
                    callers.push(caller.to_path_buf());
                }
            }
        }
        callers
    }

    /// The folder itself if it has configuration, or else the module that its value and test files are about.
    pub fn nearest_module<'a>(&self, folder: &'a Path) -> Option<&'a Path> {
        module_at_or_above(folder, |above| self.summary(above).is_some_and(Summary::has_configuration))
    }

    /// Every folder that holds one of this folder's files, under any path.
    pub fn holders_of(&self, folder: &Path) -> BTreeSet<&Path> {
        let files = self.summary(folder).into_iter().flat_map(|summary| &summary.files);
        files.flat_map(|file| self.paths.get(&file.real)).filter_map(|path| path.parent()).collect()
    }

    /// The file's paths in the other modules that hold it, one for each real folder.
    pub fn copies_of(&self, real: &RealFile, own: &Path) -> Vec<Arc<Path>> {
        let mut copies = self.paths_elsewhere(real, own);
        copies.retain(|copy| !self.is_store(folder_of(copy)));
        copies
    }

    /// Whether the folder only keeps files for others to link to. Its files lack what those others add, so it is not a
    /// module.
    pub fn is_store(&self, folder: &Path) -> bool {
        let Some(summary) = self.summary(folder).filter(|summary| summary.has_configuration()) else { return false };
        let is_lent = |file: &ListedFile| {
            let is_kept_here = file.real.inode.is_none() && file.real.path.parent() == Some(&summary.real_folder);
            is_kept_here && !self.paths_elsewhere(&file.real, &file.path).is_empty()
        };
        summary.files.iter().filter(|file| file.kind.is_configuration()).all(is_lent)
            && !summary.has_file_named(LOCK_FILE)
            && !summary.files.iter().any(|file| is_loaded_automatically(&file.path) && !is_lent(file))
            && !self.is_called(folder)
    }

    /// Whether Terraform may be run in this folder.
    pub fn is_root(&self, folder: &Path) -> bool {
        let Some(summary) = self.summary(folder).filter(|summary| summary.has_configuration()) else { return false };
        (!self.is_called(folder) || summary.has_file_named(LOCK_FILE)) && !self.is_store(folder)
    }

    /// The other folders whose test files are about this module: those below it, and those with a run that picks it.
    pub fn test_folders_of(&self, module: &Path) -> BTreeSet<PathBuf> {
        let mut folders: BTreeSet<_> = self.testers.get(self.real_folder(module)).map(|it| it.to_path_buf()).collect();
        let below = paths_under(&self.test_folders, module);
        folders.extend(below.filter(|folder| self.nearest_module(folder) == Some(module)).cloned());
        folders.remove(module);
        folders
    }

    pub fn unit_folders(&self) -> &Arc<BTreeSet<PathBuf>> {
        &self.unit_folders
    }

    /// The roots that keep their state there.
    pub fn roots_with_state(&self, location: &StateLocation) -> impl Iterator<Item = &Path> {
        let fits = |root: &&PathBuf| {
            self.summary(root).and_then(|own| own.state.as_ref()).is_some_and(|own| own.fits(location))
        };
        self.roots().iter().filter(fits).map(PathBuf::as_path)
    }

    pub fn value_files_in(&self, folder: &Path) -> impl Iterator<Item = &ListedFile> + use<'_> {
        self.summary(folder).into_iter().flat_map(|summary| &summary.files).filter(|file| file.kind == FileKind::Values)
    }

    /// By the paths of the folder's value files.
    pub fn ties_in(&self, folder: &Path) -> BTreeMap<Arc<Path>, Tie> {
        let known = |file: &ListedFile| self.served.get()?.ties.get(&file.path).cloned();
        let tie_of = |file: &ListedFile| known(file).unwrap_or_else(|| self.tie(file));
        self.value_files_in(folder).map(|file| (file.path.clone(), tie_of(file))).collect()
    }

    /// The relations of a folder, as far as they follow from the layout alone.
    pub fn relations(&self, folder: &Path) -> Relations {
        let mut relations = Relations {
            ties: self.ties_in(folder),
            test_folders: self.test_folders_of(folder),
            is_store: self.is_store(folder),
            is_root: self.is_root(folder),
            ..Relations::default()
        };
        for file in self.summary(folder).into_iter().flat_map(|summary| &summary.files) {
            let copies = self.copies_of(&file.real, &file.path);
            if copies.is_empty() {
                continue;
            }
            let mut readers = BTreeSet::new();
            for holder in copies.iter().map(|copy| folder_of(copy)) {
                readers.insert(holder.to_owned());
                readers.extend(self.test_folders_of(holder));
            }
            relations.shared.insert(file.path.clone(), Sharing { copies, readers });
        }
        relations
    }

    fn paths_elsewhere(&self, real: &RealFile, own: &Path) -> Vec<Arc<Path>> {
        let mut others = self.paths.get(real).filter(|path| path.as_os_str() != own.as_os_str()).peekable();
        if others.peek().is_none() {
            return Vec::new();
        }
        let mut seen = FxHashSet::from_iter([self.real_folder(folder_of(own))]);
        others.filter(|path| seen.insert(self.real_folder(folder_of(path)))).cloned().collect()
    }

    /// A stack does not count, since each of its components is planned as a root.
    fn is_called(&self, folder: &Path) -> bool {
        let is_module = |caller: &Arc<Path>| self.summary(caller).is_some_and(Summary::has_configuration);
        self.callers.get(self.real_folder(folder)).any(is_module)
    }

    fn real_folder<'a>(&'a self, folder: &'a Path) -> &'a Path {
        self.summary(folder).map_or(folder, |summary| &summary.real_folder)
    }

    pub fn roots(&self) -> &[PathBuf] {
        self.roots.get_or_init(|| self.folders.keys().filter(|folder| self.is_root(folder)).cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::fixture::Fixture;

    #[test]
    fn lists_callers_nearest_first_and_ends_on_a_cycle() {
        let fixture = Fixture::new(
            r#"
#- a/main.tf
module "b" { source = "../b" }
#- b/main.tf
module "c" { source = "../c" }
#- c/main.tf
module "a" { source = "../a" }
"#,
        );
        let mut layout = fixture.layout();
        assert_eq!(layout.callers_of(Path::new("/project/c")), ["/project/b", "/project/a"].map(PathBuf::from));
        assert!(layout.record(Path::new("/project/b"), Summary::default()));
        assert!(layout.callers_of(Path::new("/project/c")).is_empty());
    }
}
