//! What `init` and the user have provided for a root: its lock file, its downloaded modules and its providers' schemas.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::{Manifest, data_folder};
use super::memo::Memo;
use super::{Workspace, disk};
use crate::module::LOCK_FILE;
use crate::schema::{Address, Constraints, LockFile, Provider, ProviderSchema, SchemaSource, Selection, Version};

/// All that decides a provider. The number is the address of its exact schema.
type ProviderKey = (Address, Constraints, Option<Version>, Option<usize>);

/// Each is kept by the path of its file.
#[derive(Default)]
pub struct Installation {
    lock_files: Memo<PathBuf, Option<Arc<LockFile>>>,
    manifests: Memo<PathBuf, Option<Arc<Manifest>>>,
    pub(super) schema_files: Memo<PathBuf, Arc<[Arc<ProviderSchema>]>>,
    providers: Memo<ProviderKey, Arc<Provider>>,
}

impl Installation {
    /// Forgets what was read at or below `path`. Returns whether there was any.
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
    pub fn lock_file(&self, root: &Path) -> Option<Arc<LockFile>> {
        let path = root.join(LOCK_FILE);
        self.installation.lock_files.get(&path, || Some(Arc::new(LockFile::read(&self.file(&path)?.tree))))
    }

    pub(super) fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider> {
        let lock_file = self.lock_file(root);
        let locked = lock_file.as_ref().and_then(|lock_file| lock_file.selection(address));
        let exact = self.exact_schema(root, address, locked);
        let identity = exact.as_ref().map(|(schema, _)| Arc::as_ptr(schema).addr());
        let locked = locked.map(|locked| &locked.version);
        let key = (address.clone(), constraints.clone(), locked.cloned(), identity);
        let resolve = || Arc::new(Provider::resolve(address.clone(), constraints, locked, exact));
        self.installation.providers.get(&key, resolve)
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

    /// A manifest that cannot be read is ignored: `init` is still writing it, or will write it anew.
    pub(super) fn manifest(&self, root: &Path) -> Option<Arc<Manifest>> {
        let path = root.is_absolute().then(|| data_folder(root).join("modules").join("modules.json"))?;
        self.installation.manifests.get(&path, || {
            self.watch_file(&path);
            Manifest::parse(&disk::read_if_present(&path).ok()??).ok().map(Arc::new)
        })
    }
}
