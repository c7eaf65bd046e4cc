//! Builds a snapshot: follows module calls from each root and resolves providers per root.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::call_walk::{Reached, reached_from};
use super::{
    DataFiles, LinkedModule, Loader, Module, ModuleId, RegistryCall, RegistryModule, Snapshot, Unlinked,
    module_at_or_above,
};
use crate::schema::{Address, Constraints, Provider, bundles};
use crate::syntax::{Expr, Name};

impl Snapshot {
    /// Links the modules in `directories`, the roots that they serve or read outputs of, and all that these call.
    /// A module with no lock file of its own is seen from the first of them that has one and calls it.
    pub fn link(directories: &[PathBuf], loader: &dyn Loader) -> Self {
        let mut linker = Linker { loader, snapshot: Snapshot::default(), linked_ids: FxHashMap::default() };
        let served = linker.relate(directories);
        let roots = directories.iter().chain(&served);
        let (locked, unlocked): (Vec<_>, Vec<_>) = roots.partition(|root| loader.has_lock_file(root));
        let mut called = Vec::new();
        for root in locked {
            called.extend(linker.link_root(root));
        }
        linker.adopt(&called);
        for root in unlocked {
            linker.link_root(root);
        }
        let all: Vec<ModuleId> = linker.snapshot.modules.iter().map(|linked| linked.id).collect();
        linker.adopt(&all);
        linker.explain_absent_picks(directories);
        let mut snapshot =
            Snapshot { data_files: DataFiles::on(loader.disk()), published: loader.published(), ..linker.snapshot };
        for linked in &snapshot.modules {
            if snapshot.by_directory[&linked.module.directory] != linked.id {
                continue;
            }
            snapshot.by_file.extend(linked.module.files.iter().map(|file| (file.id(), linked.id)));
            for (call, child) in &linked.children {
                let callee = snapshot.modules[child.0].module.directory.clone();
                snapshot.callers.entry(callee).or_default().push((linked.id, call.clone()));
            }
        }
        snapshot.for_terraform = snapshot.link_for_terraform(directories, loader);
        snapshot
    }
}

/// What makes two linked modules the same: their files, children and providers.
type LinkKey = (*const Module, Vec<(Name, ModuleId)>, Vec<*const Provider>);

struct Linker<'a> {
    loader: &'a dyn Loader,
    snapshot: Snapshot,
    linked_ids: FxHashMap<LinkKey, ModuleId>,
}

impl Linker<'_> {
    /// Notes each folder's relations, and returns the roots that it serves or reads outputs of.
    fn relate(&mut self, directories: &[PathBuf]) -> BTreeSet<PathBuf> {
        let mut served = BTreeSet::new();
        for directory in directories {
            let relations = self.loader.relations(directory);
            served.extend(relations.ties.values().flat_map(|tie| tie.roots()).map(Path::to_owned));
            let units = relations.units.iter().chain(&relations.dependencies);
            served.extend(units.flat_map(|unit| &unit.source.modules).cloned());
            served.extend(self.find_state_owners(directory));
            self.snapshot.borrow_files_for(directory, &relations);
            let of_copies = relations.shared.values().flat_map(|sharing| &sharing.readers);
            for reader in relations.test_folders.iter().chain(of_copies) {
                if !self.snapshot.readers.contains_key(reader) {
                    self.snapshot.readers.extend(self.loader.module(reader).map(|module| (reader.clone(), module)));
                }
            }
            self.snapshot.relations.insert(directory.clone(), relations);
        }
        served
    }

    fn find_state_owners(&mut self, directory: &Path) -> Vec<PathBuf> {
        let (Some(module), mut owners) = (self.loader.module(directory), Vec::new()) else { return Vec::new() };
        for (reader, location) in module.states_read() {
            if let [owner] = &self.loader.state_owners(&location)[..] {
                self.snapshot.state_owners.insert((directory.to_owned(), reader.symbol.clone()), owner.clone());
                owners.push(owner.clone());
            }
        }
        owners
    }

    fn explain_absent_picks(&mut self, directories: &[PathBuf]) {
        let mut absent = FxHashMap::default();
        for folder in directories.iter().filter_map(|directory| self.snapshot.module_at(directory)) {
            let subject = &self.snapshot.subject_of(folder).module.directory;
            for source in folder.module.picked_sources().filter_map(Expr::as_str) {
                let picked = self.loader.local_folder(subject, source);
                if picked.is_some_and(|picked| self.loader.module(&picked).is_none()) {
                    absent.insert((subject.clone(), source.clone()), self.loader.explain_absence(subject, source));
                }
            }
        }
        self.snapshot.absent_picks = absent;
    }

    fn adopt(&mut self, linked_ids: &[ModuleId]) {
        for &id in linked_ids {
            let directory = self.snapshot.get(id).module.directory.clone();
            self.snapshot.by_directory.entry(directory).or_insert(id);
        }
    }

    /// Returns the linked modules that the root reaches, its own last.
    fn link_root(&mut self, root: &Path) -> Vec<ModuleId> {
        if self.snapshot.by_directory.contains_key(root) {
            return Vec::new();
        }
        let Some(module) = self.loader.module(root) else { return Vec::new() };
        let stands_alone = module.declaring_files().next().is_some();
        let module_above = if stands_alone { None } else { self.link_module_above(root) };
        let reached = reached_from(module, self.loader);
        let providers = self.resolve_providers(root, &reached);
        let mut ids: Vec<ModuleId> = Vec::new();
        for (Reached { module, children, unlinked, installed }, providers) in reached.into_iter().zip(providers) {
            let children: Vec<_> = children.into_iter().map(|(call, index)| (call, ids[index])).collect();
            let key = (Arc::as_ptr(&module), children.clone(), providers.values().map(Arc::as_ptr).collect());
            let is_new = !installed && !self.linked_ids.contains_key(&key);
            let registry_calls = if is_new { self.registry_calls(&module, &unlinked) } else { BTreeMap::new() };
            let modules = &mut self.snapshot.modules;
            ids.push(*self.linked_ids.entry(key).or_insert_with(|| {
                let (id, children) = (ModuleId(modules.len()), children.into_iter().collect());
                modules.push(LinkedModule {
                    id,
                    module,
                    children,
                    unlinked,
                    registry_calls,
                    providers,
                    installed,
                    module_above,
                });
                id
            }));
        }
        self.snapshot.by_directory.extend(ids.last().map(|&own| (root.to_owned(), own)));
        ids
    }

    fn registry_calls(&mut self, caller: &Module, unlinked: &BTreeMap<Name, Unlinked>) -> BTreeMap<Name, RegistryCall> {
        let mut known = BTreeMap::new();
        for call in caller.calls() {
            let Some(source) = caller.constant_argument(call, "source").filter(|it| !it.starts_with('.')) else {
                continue;
            };
            let version = caller.constant_argument(call, "version");
            let is_open = version.is_none() && call.argument("version").is_some();
            let module = self.loader.registry_module(&caller.directory, &source, version.as_deref());
            let Some(RegistryModule { releases, interface }) = module.filter(|_| !is_open) else { continue };
            let interface = interface.filter(|_| unlinked.get(call.symbol.name()) == Some(&Unlinked::NotInstalled));
            let interface = interface.and_then(|folder| {
                self.link_root(&folder);
                self.snapshot.by_directory.get(&folder).copied()
            });
            known.insert(call.symbol.name().clone(), RegistryCall { releases, interface });
        }
        known
    }

    fn link_module_above(&mut self, folder: &Path) -> Option<ModuleId> {
        let is_module = |directory: &Path| self.loader.module(directory).is_some_and(|found| found.has_configuration());
        let directory = module_at_or_above(folder, is_module)?;
        self.link_root(directory);
        self.snapshot.by_directory.get(directory).copied()
    }

    /// One version of a provider serves a whole root, so every module's constraints count.
    fn resolve_providers(&self, root: &Path, reached: &[Reached]) -> Vec<BTreeMap<Name, Arc<Provider>>> {
        let addresses: Vec<_> = reached.iter().map(|reached| provider_addresses(&reached.module)).collect();
        let mut constraints: FxHashMap<&Address, Constraints> = FxHashMap::default();
        for (reached, addresses) in reached.iter().zip(&addresses) {
            addresses.values().for_each(|address| _ = constraints.entry(address).or_default());
            for (local_name, written) in reached.module.version_constraints() {
                let more = written.as_str().and_then(|text| Constraints::parse(text).ok());
                if let Some((address, more)) = addresses.get(local_name).zip(more) {
                    constraints.entry(address).and_modify(|all| *all = all.intersection(&more));
                }
            }
        }
        let providers: FxHashMap<_, _> =
            constraints.iter().map(|(&address, all)| (address, self.loader.provider(root, address, all))).collect();
        let resolve = |(name, address): (&Name, &Address)| (name.clone(), providers[address].clone());
        addresses.iter().map(|addresses| addresses.iter().map(resolve).collect()).collect()
    }
}

fn provider_addresses(module: &Module) -> BTreeMap<Name, Address> {
    let used = module.declarations.iter().filter_map(|declaration| Some(declaration.provider()?.local_name));
    let local_names: FxHashSet<Name> = used.chain(module.requirements.keys().cloned()).collect();
    let mut addresses = BTreeMap::new();
    for local_name in local_names {
        if let Some(address) = provider_address(module, &local_name) {
            addresses.insert(local_name, address);
        }
    }
    addresses
}

fn provider_address(module: &Module, local_name: &Name) -> Option<Address> {
    if let Some(source) = module.requirements.get(local_name).and_then(|entry| entry.source()) {
        return Address::parse(source.as_str()?).ok();
    }
    match bundles::for_local_name(local_name) {
        Some(bundle) => Some(bundle.address.clone()),
        None => Some(Address::implied(local_name)),
    }
}
