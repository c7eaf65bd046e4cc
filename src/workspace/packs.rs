//! Loads the packs that settings name, and keeps each for as long as its files stay as they are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;

use super::Workspace;
use super::settings::Settings;
use crate::module::{Module, Snapshot};
use crate::rules::{Diagnostic, Pack, Registry, Style};

#[derive(Default)]
pub(super) struct Packs {
    by_folder: DashMap<PathBuf, Arc<Pack>>,
    /// By the folder of a pack, the settings files that have named it at some time.
    named_by: DashMap<PathBuf, BTreeSet<PathBuf>>,
    /// By the settings file, and the folders of the packs.
    registries: DashMap<(Option<PathBuf>, Vec<PathBuf>), Arc<Registry>>,
    /// By the folder of a module, the rules that its last check had to stop, with the registry that they are of.
    stopped: DashMap<PathBuf, (Arc<Registry>, Vec<Diagnostic>)>,
}

impl Packs {
    pub fn note_named(&self, folders: &[PathBuf], settings_file: &Path) {
        for folder in folders {
            self.named_by.entry(folder.clone()).or_default().insert(settings_file.to_owned());
        }
    }
}

/// All about packs that a folder's findings depend on.
#[derive(Clone)]
pub(super) struct PackInputs {
    /// Of the modules in its snapshot, each once.
    registries: Vec<Arc<Registry>>,
    /// Those that lie in the folder itself.
    stopped: Vec<Diagnostic>,
}

impl PartialEq for PackInputs {
    fn eq(&self, other: &Self) -> bool {
        self.registries.iter().map(Arc::as_ptr).eq(other.registries.iter().map(Arc::as_ptr))
            && self.stopped == other.stopped
    }
}

impl PackInputs {
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.registries.iter().flat_map(|registry| registry.packs()).map(|pack| &pack.folder.directory)
    }
}

impl Workspace {
    /// The rules in force for a folder. It is the same `Arc` for as long as they stay the same.
    pub fn registry(&self, directory: &Path) -> Arc<Registry> {
        let settings = self.settings(directory);
        let mut folders = settings.packs.clone();
        // A pack may lie outside the tree of the settings that name it, and still has its own faults to report.
        if !folders.iter().any(|folder| folder == directory) && self.is_pack(directory) {
            folders.push(directory.to_owned());
        }
        self.registry_of(folders, &settings)
    }

    /// Whether any settings that have been read name the folder as a pack.
    pub fn is_pack(&self, directory: &Path) -> bool {
        self.settings(directory);
        let Some(namers) = self.packs.named_by.get(directory).map(|namers| namers.clone()) else { return false };
        let mut current = namers.iter().filter_map(|file| self.settings_files.peek(file).flatten());
        current.any(|settings| settings.packs.iter().any(|folder| folder == directory))
    }

    pub fn packs_of<'f>(&self, folders: impl IntoIterator<Item = &'f PathBuf>) -> BTreeSet<PathBuf> {
        folders.into_iter().flat_map(|folder| self.settings(folder).packs.clone()).collect()
    }

    /// The built-in rules and those of these packs. What is wrong with `settings` is told once for each state of the packs.
    pub fn registry_of(&self, folders: Vec<PathBuf>, settings: &Settings) -> Arc<Registry> {
        let style = settings.style_over(&self.options().settings);
        if folders.is_empty() && style == Style::default() {
            return Registry::built_in();
        }
        let packs: Vec<Arc<Pack>> = folders.iter().map(|folder| self.pack(folder)).collect();
        let key = (settings.file.clone(), folders);
        let known = self.packs.registries.get(&key).map(|known| known.clone()).filter(|known| *known.style() == style);
        if let Some(known) =
            known.filter(|known| known.packs().iter().map(Arc::as_ptr).eq(packs.iter().map(Arc::as_ptr)))
        {
            return known;
        }
        let registry = Arc::new(Registry::new(packs).with_style(style));
        self.packs.registries.insert(key, registry.clone());
        self.tell_of_faults(settings, &registry);
        registry
    }

    /// A complaint for each code in the editor's own settings that is neither built in nor in the packs of a root.
    pub fn unknown_codes_in_options(&self) -> Vec<String> {
        let (options, mut registries) = (self.options(), vec![Registry::built_in()]);
        if options.settings.severities.keys().any(|code| !registries[0].has(code)) {
            registries.extend(options.roots.iter().map(|root| self.registry(root)));
        }
        options.settings.unknown_codes(&registries)
    }

    fn tell_of_faults(&self, settings: &Settings, registry: &Arc<Registry>) {
        let mut problems = Vec::new();
        for folder in registry.packs().iter().map(|pack| &pack.folder) {
            if !folder.files.iter().any(|file| Pack::is_rule_file(file)) {
                let lack = if folder.directory.is_dir() { "has no `.hcl` file" } else { "is no folder" };
                problems.push(format!("the pack `{}` {lack}", folder.directory.display()));
            }
        }
        // While a file is being typed, its rules may seem to be gone.
        let mut files = registry.packs().iter().flat_map(|pack| &pack.folder.files);
        if problems.is_empty() && !settings.packs.is_empty() && files.all(|file| file.tree.errors.is_empty()) {
            problems.extend(settings.unknown_codes(std::slice::from_ref(registry)));
        }
        let source = settings.file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default();
        problems.into_iter().for_each(|problem| self.notifier.problem(format!("{source}{problem}")));
    }

    fn pack(&self, folder: &Path) -> Arc<Pack> {
        let module = self.module(folder);
        let is_current = |pack: &Arc<Pack>| match &module {
            Some(module) => Arc::ptr_eq(&pack.folder, module),
            None => pack.folder.files.is_empty(),
        };
        if let Some(known) = self.packs.by_folder.get(folder).map(|known| known.clone()).filter(is_current) {
            return known;
        }
        let pack = Arc::new(Pack::read(module.unwrap_or_else(|| Arc::new(Module::new(folder, Vec::new())))));
        self.packs.by_folder.insert(folder.to_owned(), pack.clone());
        pack
    }

    /// Changed settings have to be held against their packs again.
    pub(super) fn forget_registries(&self) {
        self.packs.registries.clear();
    }

    pub(super) fn pack_inputs(&self, snapshot: &Snapshot, directory: &Path) -> PackInputs {
        let mut registries: Vec<Arc<Registry>> = Vec::new();
        let others = snapshot.all().iter().filter(|linked| !linked.installed).map(|linked| &*linked.module.directory);
        for registry in [directory].into_iter().chain(others).map(|folder| self.registry(folder)) {
            if !registries.iter().any(|known| Arc::ptr_eq(known, &registry)) {
                registries.push(registry);
            }
        }
        PackInputs { registries, stopped: self.stopped_rules_in(snapshot, directory) }
    }

    /// Takes the findings that lie in a pack out of a module's, and keeps them for that pack's check.
    pub(super) fn set_aside_stopped_rules(&self, module: &Module, found: &mut Vec<Diagnostic>) {
        let is_elsewhere =
            |finding: &mut Diagnostic| finding.is_about_a_rule() && module.file(finding.span.file).is_none();
        let stopped: Vec<Diagnostic> = found.extract_if(.., is_elsewhere).collect();
        let earlier = self.packs.stopped.remove(&module.directory).map(|(_, earlier)| earlier);
        let registry = (!stopped.is_empty()).then(|| self.registry(&module.directory));
        let has_changed = match earlier {
            Some((earlier_registry, earlier)) => {
                earlier != stopped || registry.as_ref().is_some_and(|now| !Arc::ptr_eq(now, &earlier_registry))
            }
            None => !stopped.is_empty(),
        };
        if let Some(registry) = registry {
            self.packs.stopped.insert(module.directory.clone(), (registry, stopped));
        }
        if has_changed {
            self.notifier.sources_changed();
        }
    }

    pub(super) fn has_stopped_a_rule_in(&self, module: &Path) -> bool {
        self.packs.stopped.contains_key(module)
    }

    /// The findings on the rules in this folder that the check of some module had to stop, one for each rule.
    pub(super) fn stopped_rules_in(&self, snapshot: &Snapshot, directory: &Path) -> Vec<Diagnostic> {
        let Some(folder) = snapshot.module_at(directory).map(|linked| &linked.module) else { return Vec::new() };
        let mut found = Vec::new();
        for entry in &self.packs.stopped {
            let (registry, stopped) = entry.value();
            // Their spans are in the text that the pack had then.
            if registry.packs().iter().any(|pack| pack.has_text_of(folder)) {
                found.extend(stopped.iter().filter(|finding| folder.file(finding.span.file).is_some()).cloned());
            }
        }
        found.sort_by(|left, right| (left.span, &left.message).cmp(&(right.span, &right.message)));
        found.dedup_by_key(|finding| finding.span);
        found
    }

    pub(super) fn release_packs_of_all_but(&self, checked: &BTreeSet<PathBuf>) {
        self.packs.stopped.retain(|directory, _| checked.contains(directory));
    }
}
