//! What linking asks of the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Disk, Module, Published, RegistryModule, Relations, StateLocation, Unlinked, is_in_data_folder, local_source,
};
use crate::schema::{Address, Constraints, Provider};

/// Supplies what lives on disk. Equal questions should get the same `Arc`, so that roots can share linked modules.
pub trait Loader {
    /// Returns `None` for a folder that does not exist or holds no file of ours.
    fn module(&self, directory: &Path) -> Option<Arc<Module>>;
    /// Like [`local_source`], but a loader may also follow symbolic links.
    fn local_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        local_source(caller, source)
    }
    /// Why a local source leads to no module.
    fn explain_absence(&self, caller: &Path, source: &str) -> Unlinked;
    fn relations(&self, directory: &Path) -> Relations;
    /// The roots that may keep their state there.
    fn state_owners(&self, location: &StateLocation) -> Vec<PathBuf>;
    fn disk(&self) -> Arc<dyn Disk>;
    fn has_lock_file(&self, root: &Path) -> bool;
    /// Where `init` put the call with this dotted key, if it came from this source at an admitted version.
    fn installed_module(&self, root: &Path, key: &str, source: &str, version: Option<&str>) -> Option<PathBuf>;
    /// Returns `None` unless the source is in a public registry, and its releases are at hand.
    fn registry_module(&self, caller: &Path, source: &str, version: Option<&str>) -> Option<RegistryModule>;
    /// Whether the folder holds a copy of a module, which is not the user's to edit.
    fn is_download(&self, directory: &Path) -> bool {
        is_in_data_folder(directory)
    }
    fn published(&self) -> Option<Arc<dyn Published>> {
        None
    }
    fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider>;
}
