//! Installed providers: finding them, reading and caching their schemas, probing them and asking them about instances.
//!
//! `check` waits for all of that. The server does it in the background, and checks modules again when there is news.

mod background;
mod binary;
mod hashes;
mod installed;
mod loading;
mod package;
mod verdicts;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use dashmap::DashMap;

use super::cache::Cache;
use super::manifest::data_folder;
use super::memo::Memo;
use super::{Notifier, Trust, Workspace, lock};
use crate::module::{LinkedModule, Snapshot, Symbol};
use crate::plugin;
use crate::rules::Diagnostic;
use crate::schema::{Address, Provider, ProviderSchema, SchemaSource, Selection, TypeKind};
use crate::syntax::Name;
use binary::Binary;
use installed::Installed;
use verdicts::Verdicts;

pub struct Providers {
    notifier: Arc<Notifier>,
    cache: Cache,
    /// The binaries, by the folder in which each was looked for.
    binaries: Memo<PathBuf, Option<Binary>>,
    /// A cell is empty while its package is being read.
    hashes: Memo<Binary, Arc<OnceLock<hashes::Hash>>>,
    /// What the user was last told about a root's provider that may not run.
    refusals: DashMap<(PathBuf, Address), String>,
    /// A cell is empty while its schema is being read, and stays so if that fails.
    by_binary: Memo<Binary, Arc<OnceLock<Arc<Installed>>>>,
    /// Roots that each have a copy of one package share its schema and its process.
    by_content: Memo<String, Result<Arc<Installed>, String>>,
    all: Mutex<Vec<Arc<Installed>>>,
    /// The verdicts for each open folder.
    verdicts: DashMap<PathBuf, Arc<Verdicts>>,
    queue: Mutex<background::Queue>,
}

impl Workspace {
    /// The schema of the provider that `init` has installed for a root, if it may run and has been read.
    pub(super) fn installed_schema(
        &self,
        root: &Path,
        address: &Address,
        locked: &Selection,
    ) -> Option<Arc<ProviderSchema>> {
        let options = self.options();
        if options.trust == Trust::Nowhere || root.is_relative() {
            return None;
        }
        let copies = self.find_binaries(root, address, locked);
        if copies.is_empty() {
            return None;
        }
        if !plugin::IS_SUPPORTED {
            self.providers.explain_platform(options.waits_for_providers);
            return None;
        }
        if !self.is_trusted(root) {
            self.notifier.trust_needed(root);
            return None;
        }
        let (binary, hash) = self.providers.admitted(root, &copies, locked, options.waits_for_providers)?;
        let installed = self.providers.load(binary, &hash, options.waits_for_providers)?;
        // The copy in another root may since have been removed, or have lost its trust.
        installed.plugin.relocate(binary.program());
        Some(installed.schema.clone())
    }

    /// The provider's binaries. There are two where both Terraform and OpenTofu have installed it.
    fn find_binaries(&self, root: &Path, address: &Address, locked: &Selection) -> Vec<Binary> {
        let find = |folder: &PathBuf| {
            self.providers.binaries.get(folder, || {
                self.watch_folder(folder);
                Binary::find(folder, address, &locked.version)
            })
        };
        binary::folders(&data_folder(root), address, &locked.spelling).iter().filter_map(find).collect()
    }

    /// Adds what the installed providers object to, beyond `diagnostics`.
    pub(super) fn add_provider_findings(
        &self,
        snapshot: &Snapshot,
        linked: &LinkedModule,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        if self.options().waits_for_providers {
            self.providers.validate(snapshot, linked, &Verdicts::default(), diagnostics);
        } else if let Some(verdicts) = self.providers.verdicts.get(&linked.module.directory).map(|known| known.clone())
        {
            self.providers.recall(snapshot, linked, &verdicts, diagnostics);
        }
    }
}

impl Providers {
    pub fn new(notifier: Arc<Notifier>) -> Arc<Self> {
        let cache = Cache::named("providers");
        let (binaries, hashes, refusals, by_binary, by_content, all, verdicts, queue) = Default::default();
        Arc::new(Self { notifier, cache, binaries, hashes, refusals, by_binary, by_content, all, verdicts, queue })
    }

    /// Forgets the binaries that a change at `path` affects. Returns whether there were any.
    pub fn forget_under(&self, path: &Path) -> bool {
        self.binaries.forget_where(|folder| folder.starts_with(path) || path.parent() == Some(folder))
    }

    pub fn release_all_but(&self, is_open: impl Fn(&PathBuf) -> bool) {
        self.verdicts.retain(|directory, _| is_open(directory));
    }

    /// Probes the types in use that still lack their facts. Returns whether any has gained them.
    pub fn probe(&self, snapshot: &Snapshot) -> bool {
        let mut progress = None;
        let mut learned = false;
        for (installed, kind, name) in self.unprobed_types(snapshot) {
            if installed.recall_facts(kind, name) {
                learned = true;
                continue;
            }
            progress.get_or_insert_with(|| self.notifier.begin_work("Learning what the providers allow".into()));
            learned |= installed.probe(kind, name);
        }
        learned
    }

    fn unprobed_types<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (Arc<Installed>, TypeKind, &'a Name)> {
        let modules = snapshot.all().iter().filter(|linked| uses_installed(linked));
        let declarations = modules.flat_map(|linked| linked.module.declarations.iter().map(move |it| (linked, it)));
        declarations.filter_map(|(linked, declaration)| {
            let Symbol::Resource { kind, type_name, .. } = &declaration.symbol else { return None };
            let installed = self.behind(linked.provider_of(declaration.block()?)?)?;
            installed.needs_probe(*kind, type_name).then_some((installed, *kind, type_name))
        })
    }

    fn behind(&self, provider: &Provider) -> Option<Arc<Installed>> {
        let schema = provider.schema.as_ref()?;
        lock(&self.all).iter().find(|installed| Arc::ptr_eq(&installed.schema, schema)).cloned()
    }

    /// Says once that providers are not run on this platform. `check` only logs it, since a problem would fail the run.
    fn explain_platform(&self, is_batch: bool) {
        static ONCE: std::sync::Once = std::sync::Once::new();
        let message = format!("{}, so bundled schemas are used", plugin::Error::Unsupported);
        ONCE.call_once(|| if is_batch { tracing::warn!("{message}") } else { self.notifier.problem(message) });
    }
}

fn uses_installed(linked: &LinkedModule) -> bool {
    linked.providers.values().any(|provider| provider.source == SchemaSource::Installed)
}
