//! Answers the linker's questions and records the answers, which tell later whether a snapshot is still current.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::paths::normalize;
use super::{Workspace, absence, cache};
use crate::module::{Disk, Loader, Module, Published, RegistryModule, Relations, Snapshot, StateLocation, Unlinked};
use crate::schema::{Address, Constraints, Provider};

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
        self.workspace.provider(root, address, constraints)
    }
}
