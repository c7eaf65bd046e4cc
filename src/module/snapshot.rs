//! An immutable view of modules, the modules they call and the providers they use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    DataFiles, Environment, FileKind, Module, ProviderName, Reference, Relations, SourceFile, Symbol, Tie, UNIT_FILE,
    Unit, folder_of,
};
use super::{ModuleReleases, Published, RegistryCall};
use crate::schema::{Provider, TypeSchema};
use crate::syntax::{Block, FileId, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub usize);

/// A module as one root sees it, with its children and providers. Roots that see it alike share one.
pub struct LinkedModule {
    pub id: ModuleId,
    pub module: Arc<Module>,
    /// The called modules, by the name of the call.
    pub children: BTreeMap<Name, ModuleId>,
    /// The calls that have a `source` but no child.
    pub unlinked: BTreeMap<Name, Unlinked>,
    /// What the registry says of the calls of its modules, as far as that has been downloaded.
    pub registry_calls: BTreeMap<Name, RegistryCall>,
    /// The providers, by local name.
    pub providers: BTreeMap<Name, Arc<Provider>>,
    /// The module was downloaded by `init`, so it is not the user's to edit.
    pub installed: bool,
    /// For a folder of only value or test files, the nearest module above it.
    pub module_above: Option<ModuleId>,
}

/// Why a call has no child.
#[derive(Clone, Debug, PartialEq)]
pub enum Unlinked {
    /// The call leads back to a caller.
    Recursive,
    /// The call is nested deeper than we follow.
    TooDeep,
    /// The source is remote, and `init` has not fetched it.
    NotInstalled,
    /// The source is an expression that cannot be worked out.
    OpenSource,
    /// The folder has no configuration, or is yet to be fetched or generated.
    Empty,
    /// The folder does not exist. `nearest` is a similar source that does.
    Missing { nearest: Option<Name> },
}

#[derive(Default)]
pub struct Snapshot {
    pub(super) modules: Vec<LinkedModule>,
    /// The linked module in which each folder's own files are checked.
    pub(super) by_directory: FxHashMap<PathBuf, ModuleId>,
    /// The calls to each folder, as the caller and the name of the call.
    pub(super) callers: FxHashMap<PathBuf, Vec<(ModuleId, Name)>>,
    pub(super) by_file: FxHashMap<FileId, ModuleId>,
    /// The relations of the folders that the snapshot was asked for.
    pub(super) relations: FxHashMap<PathBuf, Relations>,
    /// The other folders that may read what those folders declare. Only their text is needed, so they are not linked.
    pub(super) readers: FxHashMap<PathBuf, Arc<Module>>,
    /// Why a test run's local source leads to no module, by the folder under test and the source.
    pub(super) absent_picks: FxHashMap<(PathBuf, Name), Unlinked>,
    pub data_files: DataFiles,
    pub published: Option<Arc<dyn Published>>,
    /// The folders whose `.tofu` files stand in for others, as Terraform reads them.
    pub for_terraform: Option<Box<Snapshot>>,
    /// The files that environments draw on, each with the roots that it gives values to. Their folders need not be linked.
    pub(super) borrowed: FxHashMap<FileId, (Arc<SourceFile>, BTreeSet<PathBuf>)>,
    /// By their folders.
    pub(super) units: FxHashMap<PathBuf, Arc<Unit>>,
    /// The root whose state a data source reads, by the reader's folder and name.
    pub(super) state_owners: FxHashMap<(PathBuf, Symbol), PathBuf>,
}

impl Snapshot {
    pub fn get(&self, id: ModuleId) -> &LinkedModule {
        &self.modules[id.0]
    }

    /// Every linked module, children before their callers.
    pub fn all(&self) -> &[LinkedModule] {
        &self.modules
    }

    pub fn module_at(&self, directory: &Path) -> Option<&LinkedModule> {
        self.by_directory.get(directory).map(|&id| self.get(id))
    }

    pub fn module_of(&self, file: FileId) -> Option<&LinkedModule> {
        self.by_file.get(&file).map(|&id| self.get(id))
    }

    pub fn file(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        match self.module_of(id) {
            Some(linked) => linked.module.file(id),
            None if let Some((file, _)) = self.borrowed.get(&id) => Some(file),
            None => Some(&self.data_files.get(id)?.source),
        }
    }

    /// Every file of the modules, once each.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        let is_judged = |linked: &&LinkedModule| self.by_directory.get(&linked.module.directory) == Some(&linked.id);
        self.modules.iter().filter(is_judged).flat_map(|linked| &linked.module.files)
    }

    pub fn child(&self, caller: &LinkedModule, call: &str) -> Option<&LinkedModule> {
        caller.children.get(call).map(|&id| self.get(id))
    }

    /// The module itself, and then each one that it calls at any depth.
    pub fn with_descendants<'a>(&'a self, top: &'a LinkedModule) -> impl Iterator<Item = &'a LinkedModule> {
        let (mut pending, mut seen) = (vec![top], FxHashSet::default());
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children.values().filter(|&&id| seen.insert(id)).map(|&id| self.get(id)));
            Some(next)
        })
    }

    /// The child or, before `init`, a module with only the inputs and outputs that the registry lists for it.
    pub fn child_or_interface(&self, caller: &LinkedModule, call: &str) -> Option<&LinkedModule> {
        self.child(caller, call).or_else(|| Some(self.get(caller.registry_calls.get(call)?.interface?)))
    }

    /// The modules in this snapshot that call `callee`, each with the name of the call.
    pub fn callers_of(&self, callee: &LinkedModule) -> impl Iterator<Item = (&LinkedModule, &Name)> {
        self.callers.get(&callee.module.directory).into_iter().flatten().map(|(caller, call)| (self.get(*caller), call))
    }

    /// The module that a folder's test files are about.
    pub fn subject_of<'a>(&'a self, folder: &'a LinkedModule) -> &'a LinkedModule {
        folder.module_above.map_or(folder, |module_above| self.get(module_above))
    }

    /// Returns `None` unless the file is a value file in a folder that the snapshot was asked for.
    pub fn tie_of(&self, file: &SourceFile) -> Option<&Tie> {
        self.relations.get(folder_of(&file.path))?.ties.get(&file.path)
    }

    /// The root modules whose variables a value file sets.
    pub fn served_by(&self, file: &SourceFile) -> Vec<&LinkedModule> {
        match self.tie_of(file) {
            Some(tie) => tie.roots().filter_map(|root| self.module_at(root)).collect(),
            None if file.kind == FileKind::Values
                && let Some((_, roots)) = self.borrowed.get(&file.id()) =>
            {
                roots.iter().filter_map(|root| self.module_at(root)).collect()
            }
            None if file.kind == FileKind::Values && file.is_loaded_automatically() => {
                self.module_of(file.id()).filter(|own| own.module.has_configuration()).into_iter().collect()
            }
            None => Vec::new(),
        }
    }

    /// The module that a file is about: its own, the one under test, or the first root that it serves.
    pub fn subject_of_file(&self, file: &SourceFile) -> Option<&LinkedModule> {
        self.served_by(file).first().copied().or_else(|| Some(self.subject_of(self.module_of(file.id())?)))
    }

    /// The paths under which other modules hold the file.
    pub fn copies_of(&self, file: &SourceFile) -> &[Arc<Path>] {
        let sharing = self.relations.get(folder_of(&file.path)).and_then(|own| own.shared.get(&file.path));
        sharing.map_or(&[], |sharing| &sharing.copies)
    }

    /// Whether the folder is not a module, but only keeps files that modules link to.
    pub fn is_store(&self, folder: &Path) -> bool {
        self.relations.get(folder).is_some_and(|own| own.is_store)
    }

    /// Whether the file is in a store, and so has its findings in the modules that hold it.
    pub fn is_lent(&self, file: &SourceFile) -> bool {
        self.is_store(folder_of(&file.path)) && !self.copies_of(file).is_empty()
    }

    /// Whether Terraform may be run in the folder.
    pub fn is_root(&self, folder: &Path) -> bool {
        self.relations.get(folder).is_some_and(|own| own.is_root)
    }

    /// Empty unless the folder is one that the snapshot was asked for.
    pub fn environments_of(&self, root: &Path) -> &[Environment] {
        self.relations.get(root).map_or(&[], |own| &own.environments)
    }

    pub fn chosen_environment(&self, root: &Path) -> Option<&Environment> {
        self.environments_of(root).get(self.relations.get(root)?.chosen?)
    }

    /// Whether the root has any but the chosen one.
    pub fn has_other_environments(&self, root: &Path) -> bool {
        self.environments_of(root).len() > usize::from(self.chosen_environment(root).is_some())
    }

    pub fn is_run_by_a_unit(&self, module: &Path) -> bool {
        self.relations.get(module).is_some_and(|own| !own.runners.is_empty())
    }

    pub fn unit_at(&self, folder: &Path) -> Option<&Unit> {
        self.units.get(folder).map(|unit| &**unit)
    }

    /// The units that have the file as their own, include it, or read it as configuration.
    pub fn units_of<'s>(&'s self, file: &SourceFile) -> impl Iterator<Item = &'s Unit> + use<'s> {
        let (units, id) = (self.relations.get(folder_of(&file.path)).map_or(&[][..], |own| &own.units), file.id());
        units.iter().map(|unit| &**unit).filter(move |unit| unit.configs().any(|config| config.id() == id))
    }

    pub fn is_terragrunt(&self, file: &SourceFile) -> bool {
        file.kind == FileKind::Foreign && (file.path.ends_with(UNIT_FILE) || self.units_of(file).next().is_some())
    }

    /// The modules whose variables the values in a Terragrunt file may set.
    pub fn modules_run_with(&self, file: &SourceFile) -> Vec<&LinkedModule> {
        let mut folders = BTreeSet::from_iter(self.units_of(file).flat_map(|unit| &unit.source.modules));
        folders.extend(self.borrowed.get(&file.id()).into_iter().flat_map(|(_, roots)| roots));
        folders.into_iter().filter_map(|folder| self.module_at(folder)).collect()
    }

    /// The module in whose light a file is read: its own, or a root that it gives values to.
    pub fn reader_of(&self, file: FileId) -> Option<&LinkedModule> {
        self.module_of(file).or_else(|| self.borrowed.get(&file)?.1.iter().find_map(|root| self.module_at(root)))
    }

    pub(super) fn borrow_files_for(&mut self, root: &Path, relations: &Relations) {
        let of_units = relations.runners.iter().flat_map(|unit| unit.configs().chain(&unit.data_read));
        for file in relations.environments.iter().flat_map(Environment::files).chain(of_units) {
            self.borrowed.entry(file.id()).or_insert_with(|| (file.clone(), BTreeSet::new())).1.insert(root.to_owned());
        }
        for unit in relations.units.iter().chain(&relations.dependencies) {
            self.units.insert(unit.folder().to_owned(), unit.clone());
            for file in unit.configs().chain(&unit.data_read) {
                self.borrowed.entry(file.id()).or_insert_with(|| (file.clone(), BTreeSet::new()));
            }
        }
    }

    pub fn is_pack(&self, folder: &Path) -> bool {
        self.relations.get(folder).is_some_and(|own| own.is_pack)
    }

    /// The other folders that can refer to what the file declares: the modules that hold it, and all their tests.
    pub fn readers_of(&self, file: &SourceFile) -> impl Iterator<Item = &Module> {
        let mut folders = Vec::new();
        if let Some(own) = self.relations.get(folder_of(&file.path)) {
            folders.extend(&own.test_folders);
            if let Some(sharing) = own.shared.get(&file.path) {
                folders.extend(&sharing.readers);
            }
        }
        folders.into_iter().filter_map(|folder| self.readers.get(folder).map(Arc::as_ref))
    }
}

impl LinkedModule {
    /// The releases of a call's module, if its inputs and outputs are known from the registry alone.
    pub fn listed_only(&self, call: &str) -> Option<&ModuleReleases> {
        self.registry_calls.get(call).filter(|known| known.interface.is_some()).map(|known| &known.releases)
    }

    /// The provider of a resource or `provider` block.
    pub fn provider_of(&self, block: &Block) -> Option<&Arc<Provider>> {
        self.providers.get(&ProviderName::of(block)?.local_name)
    }

    /// Splits `provider::aws::arn_parse` into the provider and the function's own name.
    pub fn provider_function<'n>(&self, name: &'n str) -> Option<(&Arc<Provider>, &'n str)> {
        let (local_name, function) = name.strip_prefix("provider::")?.split_once("::")?;
        Some((self.providers.get(local_name)?, function.rsplit("::").next()?))
    }

    /// The block and schema of the resource whose attribute a reference reads.
    pub fn resource_behind(&self, reference: &Reference) -> Option<(&Block, TypeSchema)> {
        let symbol = reference.symbol().filter(|symbol| symbol.has_attributes_of_its_type())?;
        let resource =
            self.module.declaration(symbol).filter(|it| it.needs_instance_key() == reference.key.is_some())?;
        let block = resource.block()?;
        Some((block, self.schema_of(block)?))
    }

    /// What the provider says of a resource or `provider` block.
    pub fn schema_of(&self, block: &Block) -> Option<TypeSchema> {
        let provider = self.provider_of(block)?;
        match Symbol::type_kind(&block.kind.name) {
            Some(kind) => provider.block(kind, block.label(0)?),
            None => provider.configuration(),
        }
    }
}
