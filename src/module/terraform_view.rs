//! The folders as Terraform reads them, without their `.tofu` files.
//!
//! A snapshot takes OpenTofu's view. The `.tf` files that it leaves out are checked in a second one, which is linked here.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file_kind::is_tofu_file;
use super::{
    DataFiles, Disk, LinkedModule, Loader, Module, RegistryModule, Relations, Snapshot, StateLocation, Unlinked,
};
use crate::schema::{Address, Constraints, Provider};

impl Snapshot {
    /// `None` unless one of the folders has a file that only Terraform reads.
    pub(super) fn link_for_terraform(&self, directories: &[PathBuf], loader: &dyn Loader) -> Option<Box<Self>> {
        let differs = |linked: &LinkedModule| linked.module.has_files_behind_tofu_files();
        let mut directories = directories.to_vec();
        directories.retain(|directory| self.module_at(directory).is_some_and(differs));
        if directories.is_empty() {
            return None;
        }
        let linked = Self::link(&directories, &WithoutTofuFiles { loader, modules: RefCell::default() });
        // Nothing would notice a change to a file that only this snapshot had read.
        Some(Box::new(Self { data_files: DataFiles::default(), ..linked }))
    }
}

struct WithoutTofuFiles<'a> {
    loader: &'a dyn Loader,
    modules: RefCell<FxHashMap<PathBuf, Arc<Module>>>,
}

impl Loader for WithoutTofuFiles<'_> {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        let whole = self.loader.module(directory)?;
        let reduced = || {
            let files = whole.files.iter().filter(|file| !is_tofu_file(&file.path)).cloned().collect();
            let mut module = Module::new(directory, files);
            module.has_unknown_files = whole.has_unknown_files;
            Arc::new(module)
        };
        Some(self.modules.borrow_mut().entry(directory.to_owned()).or_insert_with(reduced).clone())
    }

    fn local_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        self.loader.local_folder(caller, source)
    }

    fn explain_absence(&self, caller: &Path, source: &str) -> Unlinked {
        self.loader.explain_absence(caller, source)
    }

    fn relations(&self, directory: &Path) -> Relations {
        self.loader.relations(directory)
    }

    fn state_owners(&self, location: &StateLocation) -> Vec<PathBuf> {
        self.loader.state_owners(location)
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.loader.disk()
    }

    fn has_lock_file(&self, root: &Path) -> bool {
        self.loader.has_lock_file(root)
    }

    fn installed_module(&self, root: &Path, key: &str, source: &str, version: Option<&str>) -> Option<PathBuf> {
        self.loader.installed_module(root, key, source, version)
    }

    fn registry_module(&self, caller: &Path, source: &str, version: Option<&str>) -> Option<RegistryModule> {
        self.loader.registry_module(caller, source, version)
    }

    fn is_download(&self, directory: &Path) -> bool {
        self.loader.is_download(directory)
    }

    fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider> {
        self.loader.provider(root, address, constraints)
    }
}
