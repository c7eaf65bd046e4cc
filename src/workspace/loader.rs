//! Supplies the linker with modules, lock files, downloads and provider schemas.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::manifest::{Manifest, data_folder};
use super::memo::Memo;
use super::paths::normalize;
use super::{Workspace, disk};
use crate::module::{Loader, Module, Snapshot};
use crate::schema::{Address, Constraints, LockFile, Provider, ProviderSchema, SchemaSource, Selection, Version};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Every folder that the linker asked for, with the answer.
pub type ModulesRead = FxHashMap<PathBuf, Option<Arc<Module>>>;

/// All that decides a provider. The number is the address of its exact schema.
type ProviderKey = (Address, Constraints, Option<Version>, Option<usize>);

/// What `init` and the user have provided, each by the path of its file.
#[derive(Default)]
pub struct Installation {
    lock_files: Memo<PathBuf, Option<Arc<LockFile>>>,
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    pub(super) schema_files: Memo<PathBuf, Arc<[Arc<ProviderSchema>]>>,
    providers: Memo<ProviderKey, Arc<Provider>>,
}

impl Installation {
    /// Returns whether anything was known.
    pub fn forget_under(&self, path: &Path) -> bool {
        let changed = self.lock_files.forget_under(path)
            | self.manifests.forget_under(path)
            | self.schema_files.forget_under(path);
        if changed {
            self.providers.clear();
        }
        changed
    }

    pub fn forget_lock_file(&self, path: &Path) -> bool {
        self.lock_files.forget(path)
    }
}

impl Workspace {
    pub(super) fn link(&self, directories: &[PathBuf]) -> (Snapshot, ModulesRead) {
        let loader = Recorder { workspace: self, modules: RefCell::default() };
        (Snapshot::link(directories, &loader), loader.modules.into_inner())
    }

    pub fn lock_file(&self, root: &Path) -> Option<Arc<LockFile>> {
        let path = root.join(LOCK_FILE);
        self.installation.lock_files.get(&path, || Some(Arc::new(LockFile::read(&self.file(&path)?.tree))))
    }

    /// The schema of the very provider that a root uses, if it is at hand. Otherwise a bundle stands in.
    fn exact_schema(
        &self,
        root: &Path,
        address: &Address,
        locked: Option<&Selection>,
    ) -> Option<(Arc<ProviderSchema>, SchemaSource)> {
        let named = self.schema_files(root).into_iter().find_map(|(path, schemas)| {
            Some((schemas.iter().find(|schema| schema.address == *address)?.clone(), SchemaSource::File(path)))
        });
        named.or_else(|| Some((self.installed_schema(root, address, locked?)?, SchemaSource::Installed)))
    }

    /// One that cannot be read is one that `init` is still writing, or will write anew.
    fn manifest(&self, root: &Path) -> Option<Arc<Manifest>> {
        let path = root.is_absolute().then(|| data_folder(root).join("modules").join("modules.json"))?;
        self.installation.manifests.get(&path, || {
            self.watch_file(&path);
            Manifest::parse(&disk::read_if_present(&path).ok()??).ok().map(Arc::new)
        })
    }
}

/// Gives one link the same module each time that it asks, whatever changes meanwhile.
struct Recorder<'a> {
    workspace: &'a Workspace,
    modules: RefCell<ModulesRead>,
}

impl Loader for Recorder<'_> {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        self.modules
            .borrow_mut()
            .entry(directory.to_owned())
            .or_insert_with(|| self.workspace.module(directory))
            .clone()
    }

    fn local_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        disk::called_folder(caller, source)
    }

    fn has_lock_file(&self, root: &Path) -> bool {
        self.workspace.lock_file(root).is_some()
    }

    fn installed_module(&self, root: &Path, key: &str, source: &str, version: Option<&str>) -> Option<PathBuf> {
        Some(normalize(&root.join(self.workspace.manifest(root)?.folder(key, source, version)?)))
    }

    fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider> {
        let lock_file = self.workspace.lock_file(root);
        let locked = lock_file.as_ref().and_then(|lock_file| lock_file.selection(address));
        let exact = self.workspace.exact_schema(root, address, locked);
        let identity = exact.as_ref().map(|(schema, _)| Arc::as_ptr(schema).addr());
        let locked = locked.map(|locked| &locked.version);
        let key = (address.clone(), constraints.clone(), locked.cloned(), identity);
        let resolve = || Arc::new(Provider::resolve(address.clone(), constraints, locked, exact));
        self.workspace.installation.providers.get(&key, resolve)
    }
}
