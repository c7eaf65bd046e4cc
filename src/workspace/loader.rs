//! Supplies the linker with modules, lock files, downloads and provider schemas.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::manifest::{Manifest, data_folder};
use super::memo::Memo;
use super::paths::normalize;
use super::{Workspace, absence, cache, disk};
use crate::module::{
    Disk, LOCK_FILE, Loader, Module, Published, RegistryModule, Relations, Snapshot, StateLocation, Unlinked,
};
use crate::schema::{Address, Constraints, LockFile, Provider, ProviderSchema, SchemaSource, Selection, Version};

/// All that the linker asked about the sources, with the answers.
#[derive(Default)]
pub struct Answers {
    pub modules: FxHashMap<PathBuf, Option<Arc<Module>>>,
    relations: FxHashMap<PathBuf, Relations>,
    /// Why a source leads to no module, by the caller and the source.
    absences: FxHashMap<(PathBuf, String), Unlinked>,
    state_owners: FxHashMap<StateLocation, Vec<PathBuf>>,
}

impl Answers {
    pub fn still_hold(&self, workspace: &Workspace) -> bool {
        let address = |module: &Option<Arc<Module>>| module.as_ref().map(Arc::as_ptr);
        self.modules
            .iter()
            .all(|(directory, module)| address(&workspace.completed_module(directory)) == address(module))
            && self.relations.iter().all(|(directory, relations)| workspace.relations(directory) == *relations)
            && self.state_owners.iter().all(|(location, owners)| workspace.state_owners(location) == *owners)
            && self.absences.iter().all(|((caller, source), reason)| absence::explain(caller, source) == *reason)
    }
}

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
    pub(super) fn link(&self, directories: &[PathBuf]) -> (Snapshot, Answers) {
        let loader = Recorder { workspace: self, answers: RefCell::default(), registry_modules: RefCell::default() };
        (Snapshot::link(directories, &loader), loader.answers.into_inner())
    }

    /// The roots, and the modules of the units, that may keep their state there.
    pub(super) fn state_owners(&self, location: &StateLocation) -> Vec<PathBuf> {
        let mut owners = BTreeSet::from_iter(self.layout().roots_with_state(location).map(Path::to_owned));
        for unit in
            self.units().by_folder.values().filter(|unit| unit.state.as_ref().is_some_and(|own| own.fits(location)))
        {
            // A unit that runs a remote module is one more owner, of which nothing is known.
            owners.extend(
                unit.source.modules.iter().cloned().chain(unit.source.has_others.then(|| unit.file.path.to_path_buf())),
            );
        }
        owners.into_iter().collect()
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

    /// A manifest that cannot be read is ignored: `init` is still writing it, or will write it anew.
    fn manifest(&self, root: &Path) -> Option<Arc<Manifest>> {
        let path = root.is_absolute().then(|| data_folder(root).join("modules").join("modules.json"))?;
        self.installation.manifests.get(&path, || {
            self.watch_file(&path);
            Manifest::parse(&disk::read_if_present(&path).ok()??).ok().map(Arc::new)
        })
    }
}

/// A caller, a source and a version.
type CallKey = (PathBuf, String, Option<String>);

/// A loader that records its answers. Within one link it gives the same module each time, whatever changes meanwhile.
struct Recorder<'a> {
    workspace: &'a Workspace,
    answers: RefCell<Answers>,
    registry_modules: RefCell<FxHashMap<CallKey, Option<RegistryModule>>>,
}

impl Loader for Recorder<'_> {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        let modules = &mut self.answers.borrow_mut().modules;
        modules.entry(directory.to_owned()).or_insert_with(|| self.workspace.completed_module(directory)).clone()
    }

    fn explain_absence(&self, caller: &Path, source: &str) -> Unlinked {
        let (absences, question) = (&mut self.answers.borrow_mut().absences, (caller.to_owned(), source.to_owned()));
        absences.entry(question).or_insert_with(|| absence::explain(caller, source)).clone()
    }

    fn relations(&self, directory: &Path) -> Relations {
        // Loading a module brings the layout up to date with it.
        self.module(directory);
        let relations = &mut self.answers.borrow_mut().relations;
        relations.entry(directory.to_owned()).or_insert_with(|| self.workspace.relations(directory)).clone()
    }

    fn local_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        self.workspace.called_folder(caller, source)
    }

    fn state_owners(&self, location: &StateLocation) -> Vec<PathBuf> {
        let owners = &mut self.answers.borrow_mut().state_owners;
        owners.entry(location.clone()).or_insert_with(|| self.workspace.state_owners(location)).clone()
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.workspace.disk()
    }

    fn has_lock_file(&self, root: &Path) -> bool {
        self.workspace.lock_file(root).is_some()
    }

    fn installed_module(&self, root: &Path, key: &str, source: &str, version: Option<&str>) -> Option<PathBuf> {
        let fetched = || Some(normalize(&root.join(self.workspace.manifest(root)?.folder(key, source, version)?)));
        fetched().or_else(|| self.workspace.exported_folder(root, source))
    }

    fn registry_module(&self, caller: &Path, source: &str, version: Option<&str>) -> Option<RegistryModule> {
        let question = (caller.to_owned(), source.to_owned(), version.map(str::to_owned));
        let mut answers = self.registry_modules.borrow_mut();
        answers.entry(question).or_insert_with(|| self.workspace.registry_module(caller, source, version)).clone()
    }

    fn is_download(&self, directory: &Path) -> bool {
        cache::is_download(directory)
    }

    fn published(&self) -> Option<Arc<dyn Published>> {
        Some(self.workspace.published())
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
