//! Open buffers, the disk, settings and trust; builds the snapshots.
//!
//! Nothing is read until a snapshot needs it. What was read is remembered by its path, and its
//! folder is watched, so a change forgets that path alone.

mod absence;
mod base;
mod baseline;
mod batch;
mod buffers;
mod cache;
mod coverage;
mod data_files;
mod dependents;
mod diagnostics;
pub mod disk;
mod downloads;
mod encoding;
mod encrypted;
mod environments;
mod events;
mod files;
mod freshness;
mod git;
mod git_ignores;
mod index;
mod installation;
mod loader;
mod manifest;
mod memo;
mod nearby_sources;
mod options;
mod outside;
mod packs;
pub mod paths;
mod previews;
mod providers;
mod reach;
mod recheck;
mod rule_pages;
mod runtimes;
mod schema_files;
pub mod settings;
mod skim;
mod snapshots;
mod stamp;
mod survey;
pub mod trust;
mod units;
mod user_files;
mod walk;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use dashmap::DashMap;

pub use base::Base;
pub use baseline::{Baseline, Entry, EntryLine, Landmark};
pub use downloads::Consent;
pub use environments::{Choice, NamedEnvironment, NamedValues};
pub use events::{Event, Notifier};
pub use git::Earlier;
pub use options::Options;
pub use outside::Outside;
pub use previews::{Outcome, RootPreview};
pub use schema_files::read_schema_file;
pub use settings::Settings;
pub use trust::Trust;
pub use user_files::UserFile;
pub use walk::Indexing;

use crate::module::{FileKind, Module, RealFile, SourceFile};
use crate::rules::Breadth;
use memo::Memo;

/// The stack of every thread that parses or analyses: trees nest deeply, and are walked by recursion.
pub const STACK_BYTES: usize = 64 << 20;

pub struct Workspace {
    this: Weak<Self>,
    options: Mutex<Arc<Options>>,
    notifier: Arc<Notifier>,
    watcher: OnceLock<watch::Watcher>,
    file_ids: paths::FileIds,
    buffers: DashMap<Arc<Path>, buffers::Buffer>,
    /// The paths under which each file has been read.
    paths_read: DashMap<RealFile, BTreeSet<PathBuf>>,
    listings: Memo<PathBuf, Arc<[PathBuf]>>,
    files: Memo<PathBuf, Option<Arc<SourceFile>>>,
    modules: Memo<PathBuf, Option<Arc<Module>>>,
    data: data_files::DataStore,
    units: units::UnitStore,
    settings_files: Memo<PathBuf, Option<Arc<Settings>>>,
    /// By folder. Each keystroke asks many times.
    nearest_settings: Memo<PathBuf, Arc<Settings>>,
    version_files: runtimes::VersionFiles,
    baselines: Memo<PathBuf, Option<Arc<Baseline>>>,
    packs: packs::Packs,
    trust_lists: Memo<PathBuf, Arc<trust::TrustList>>,
    installation: installation::Installation,
    providers: Arc<providers::Providers>,
    downloads: downloads::Downloads,
    nearby_sources: nearby_sources::NearbySources,
    surveys: survey::Surveys,
    index: index::Index,
    bases: base::Bases,
    /// The files that have changed on disk, until their dependents are checked.
    saved: Mutex<BTreeSet<PathBuf>>,
    snapshots: DashMap<PathBuf, snapshots::CachedSnapshot>,
    findings: DashMap<(PathBuf, Breadth), Arc<recheck::Findings>>,
    last_checks: DashMap<(PathBuf, Breadth), Arc<recheck::LastCheck>>,
}

impl Workspace {
    /// `listener` is called on any thread, and must not call back into the workspace.
    pub fn new(options: Options, listener: impl Fn(Event) + Send + Sync + 'static) -> Arc<Self> {
        let notifier = Arc::new(Notifier::new(listener));
        Arc::new_cyclic(|this| Self {
            this: this.clone(),
            options: Mutex::new(Arc::new(options)),
            providers: providers::Providers::new(notifier.clone()),
            notifier,
            watcher: OnceLock::new(),
            file_ids: Default::default(),
            buffers: Default::default(),
            paths_read: Default::default(),
            listings: Default::default(),
            files: Default::default(),
            modules: Default::default(),
            data: Default::default(),
            units: Default::default(),
            settings_files: Default::default(),
            nearest_settings: Default::default(),
            version_files: Default::default(),
            baselines: Default::default(),
            packs: Default::default(),
            trust_lists: Default::default(),
            installation: Default::default(),
            downloads: Default::default(),
            nearby_sources: Default::default(),
            surveys: Default::default(),
            index: Default::default(),
            bases: Default::default(),
            saved: Default::default(),
            snapshots: Default::default(),
            findings: Default::default(),
            last_checks: Default::default(),
        })
    }

    pub fn options(&self) -> Arc<Options> {
        lock(&self.options).clone()
    }

    pub fn notifier(&self) -> &Arc<Notifier> {
        &self.notifier
    }

    pub fn set_options(&self, options: Options) {
        let earlier = std::mem::replace(&mut *lock(&self.options), Arc::new(options));
        if earlier.roots != self.options().roots {
            self.data.forget_where(|_| true);
            self.units.forget_where(|_| true);
            self.version_files.forget(Path::new(""));
        }
        if earlier.roots != self.options().roots || earlier.indexing != self.options().indexing {
            self.surveys.clear();
        }
        self.index.break_seals();
        self.bases.note_change(Path::new(""));
        self.notifier.setup_changed();
    }

    /// Forgets what was read at or below `path`.
    pub fn changed_on_disk(&self, path: &Path) {
        if self.bases.note_change(path) {
            if self.nearby_sources.forget_checkouts() {
                self.notifier.setup_changed();
            }
            return self.notifier.saved();
        }
        let sources_changed = self.forget_sources_under(path)
            | self.mark_stale(path)
            | self.data.forget(path)
            | self.units.forget(path)
            | self.version_files.forget(path);
        let settings_changed = self.settings_files.forget_under(path);
        if settings_changed {
            self.nearest_settings.clear();
            // The settings may map a call's source to another folder.
            self.modules.clear();
            self.index.break_seals();
            self.mark_stale(paths::folder_of(path));
            self.forget_registries();
        }
        let setup_changed = settings_changed
            | self.baselines.forget_under(path)
            | self.trust_lists.forget_under(path)
            | self.downloads.consents.forget_under(path)
            | self.installation.forget_under(path)
            | self.providers.forget_under(path);
        if setup_changed {
            self.notifier.setup_changed();
        } else if sources_changed {
            self.notifier.sources_changed();
        }
        if (FileKind::of(path).is_some() || self.data.buffers.contains_key(path) || sources_changed && path.is_file())
            && lock(&self.saved).insert(path.to_owned())
        {
            self.notifier.saved();
        }
    }
}

/// A panic costs one request, so a lock that it poisoned stays in use.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
