//! An immutable view of modules, the modules they call and the providers they use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Module, ProviderName, SourceFile, Symbol};
use crate::schema::{Provider, TypeSchema};
use crate::syntax::{Block, FileId, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub usize);

/// A module as one root sees it. Roots that see it alike share one.
pub struct LinkedModule {
    pub id: ModuleId,
    pub module: Arc<Module>,
    /// By the name of the call. A call that is not installed, or that leads back to a caller, has no entry.
    pub children: BTreeMap<Name, ModuleId>,
    /// The calls that lead back to this module.
    pub recursive_calls: Vec<Name>,
    /// By local name.
    pub providers: BTreeMap<Name, Arc<Provider>>,
    /// Downloaded by `init`, so not the user's to edit.
    pub installed: bool,
    /// For a folder of only value or test files, the nearest module above it.
    pub host: Option<ModuleId>,
}

#[derive(Default)]
pub struct Snapshot {
    pub(super) modules: Vec<LinkedModule>,
    /// The view from which a folder's own files are judged.
    pub(super) by_directory: FxHashMap<PathBuf, ModuleId>,
    /// The calls to each folder, as the caller and the name of the call.
    pub(super) callers: FxHashMap<PathBuf, Vec<(ModuleId, Name)>>,
    pub(super) by_file: FxHashMap<FileId, ModuleId>,
}

impl Snapshot {
    pub fn get(&self, id: ModuleId) -> &LinkedModule {
        &self.modules[id.0]
    }

    /// Every view, children before their callers.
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
        self.module_of(id)?.module.file(id)
    }

    /// Each file once.
    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        let is_judged = |linked: &&LinkedModule| self.by_directory.get(&linked.module.directory) == Some(&linked.id);
        self.modules.iter().filter(is_judged).flat_map(|linked| &linked.module.files)
    }

    pub fn child(&self, caller: &LinkedModule, call: &str) -> Option<&LinkedModule> {
        caller.children.get(call).map(|&id| self.get(id))
    }

    /// The modules in this snapshot that call `callee`, each with the name of the call.
    pub fn callers_of(&self, callee: &LinkedModule) -> impl Iterator<Item = (&LinkedModule, &Name)> {
        self.callers.get(&callee.module.directory).into_iter().flatten().map(|(caller, call)| (self.get(*caller), call))
    }

    /// The module that a folder's value and test files are about.
    pub fn subject_of<'a>(&'a self, folder: &'a LinkedModule) -> &'a LinkedModule {
        folder.host.map_or(folder, |host| self.get(host))
    }
}

impl LinkedModule {
    /// The provider of a resource or `provider` block.
    pub fn provider_of(&self, block: &Block) -> Option<&Arc<Provider>> {
        self.providers.get(&ProviderName::of(block)?.local_name)
    }

    /// Splits `provider::aws::arn_parse` into the provider and the function's own name.
    pub fn provider_function<'n>(&self, name: &'n str) -> Option<(&Arc<Provider>, &'n str)> {
        let (local_name, function) = name.strip_prefix("provider::")?.split_once("::")?;
        Some((self.providers.get(local_name)?, function.rsplit("::").next()?))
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
