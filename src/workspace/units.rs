//! Keeps the workspace's Terragrunt units evaluated, and adds what they generate to their modules.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::folder_of;
use super::walk::reach_of_change;
use super::{Workspace, disk, lock};
use crate::module::{DataFiles, FileKind, Generated, Module, SourceFile, UNIT_FILE, Unit, is_configuration_file};
use crate::terragrunt::stacks::{STACK_FILE, copied_by};
use crate::terragrunt::{Reader, evaluate_unit};

#[derive(Default)]
pub(super) struct UnitStore {
    state: Mutex<State>,
    completed: DashMap<PathBuf, Completed>,
}

#[derive(Default)]
struct State {
    /// By their folders.
    evaluated: FxHashMap<PathBuf, Evaluated>,
    index: Option<Arc<Units>>,
    /// It grows with each change, so that a result which was begun before one is not kept.
    generation: u64,
}

#[derive(Clone)]
struct Evaluated {
    unit: Arc<Unit>,
    /// The files and folders that the result rests on.
    asked: Arc<[PathBuf]>,
}

#[derive(Default)]
pub(super) struct Units {
    folders: Arc<BTreeSet<PathBuf>>,
    pub by_folder: BTreeMap<PathBuf, Arc<Unit>>,
    /// By a module that they run, or may.
    by_module: FxHashMap<PathBuf, Vec<Arc<Unit>>>,
    /// By the folder of one of their Terragrunt files.
    by_config_folder: FxHashMap<PathBuf, Vec<Arc<Unit>>>,
    additions: FxHashMap<PathBuf, Additions>,
}

/// What generators add to a module.
#[derive(Clone, Default)]
struct Additions {
    files: Vec<Arc<Generated>>,
    has_unknown: bool,
}

struct Completed {
    own: Arc<Module>,
    additions: Additions,
    module: Arc<Module>,
}

impl UnitStore {
    /// Forgets the units that a change at `path` bears on. Returns whether there were any.
    pub fn forget(&self, path: &Path) -> bool {
        let top = reach_of_change(path);
        self.forget_where(|asked| path.ends_with(STACK_FILE) || asked.starts_with(top) || asked == folder_of(path))
    }

    pub fn forget_where(&self, has_changed: impl Fn(&Path) -> bool) -> bool {
        let mut state = lock(&self.state);
        let count = state.evaluated.len();
        state.evaluated.retain(|_, evaluated| !evaluated.asked.iter().any(|asked| has_changed(asked)));
        state.generation += 1;
        let has_forgotten = state.evaluated.len() < count;
        if has_forgotten {
            state.index = None;
        }
        has_forgotten
    }

    /// The modules of the units that have read a file.
    pub fn readers_of(&self, file: &Path) -> Vec<PathBuf> {
        let state = lock(&self.state);
        let readers = state.evaluated.values().filter(|evaluated| evaluated.asked.iter().any(|asked| asked == file));
        readers.flat_map(|evaluated| evaluated.unit.source.modules.iter().cloned()).collect()
    }

    pub fn release_modules(&self, is_released: impl Fn(&Path) -> bool) {
        self.completed.retain(|directory, _| !is_released(directory));
    }
}

impl Units {
    fn of(folders: Arc<BTreeSet<PathBuf>>, mut all: Vec<Arc<Unit>>) -> Self {
        // In the older layout the file that all units include is named like one.
        let included: FxHashSet<_> = all.iter().flat_map(|unit| &unit.included).map(|file| file.id()).collect();
        all.retain(|unit| !included.contains(&unit.file.id()));
        let mut units = Self { folders, ..Self::default() };
        for unit in all {
            for module in &unit.source.modules {
                units.by_module.entry(module.clone()).or_default().push(unit.clone());
            }
            for folder in BTreeSet::from_iter(unit.configs().map(|file| folder_of(&file.path))) {
                units.by_config_folder.entry(folder.to_owned()).or_default().push(unit.clone());
            }
            units.note_additions(&unit);
            units.by_folder.insert(unit.folder().to_owned(), unit);
        }
        units
    }

    fn note_additions(&mut self, unit: &Unit) {
        for module in unit.source.modules.iter().chain(&unit.source.namesakes) {
            let additions = self.additions.entry(module.clone()).or_default();
            additions.has_unknown |= unit.generates_unknown;
            for file in &unit.generated {
                if additions.files.iter().all(|known| known.text != file.text) {
                    additions.files.push(file.clone());
                }
            }
        }
        // Code that is only there to be copied lacks what the module has.
        let originals = unit.generated.iter().filter_map(|file| file.written_in.as_ref());
        for original in originals.filter(|file| is_configuration_file(&file.path)) {
            self.additions.entry(folder_of(&original.path).to_owned()).or_default().has_unknown = true;
        }
    }

    fn additions_beside(&self, module: &Path) -> Option<&Additions> {
        let is_beside = |other: &&PathBuf| other.parent() == module.parent() && !self.by_folder.contains_key(*other);
        self.additions.get(self.by_module.keys().filter(is_beside).min()?)
    }

    pub fn running(&self, module: &Path) -> &[Arc<Unit>] {
        self.by_module.get(module).map_or(&[], Vec::as_slice)
    }

    pub fn with_files_in(&self, folder: &Path) -> &[Arc<Unit>] {
        self.by_config_folder.get(folder).map_or(&[], Vec::as_slice)
    }

    pub fn depended_on_by(&self, units: &[Arc<Unit>]) -> Vec<Arc<Unit>> {
        let dependencies = units.iter().flat_map(|unit| unit.dependencies.values());
        let folders = BTreeSet::from_iter(dependencies.filter_map(|dependency| dependency.folder.as_ref()));
        folders.into_iter().filter_map(|folder| self.by_folder.get(folder).cloned()).collect()
    }
}

impl Workspace {
    pub(super) fn units(&self) -> Arc<Units> {
        let folders = self.layout().unit_folders().clone();
        let state = lock(&self.units.state);
        if let Some(index) = state.index.as_ref().filter(|index| Arc::ptr_eq(&index.folders, &folders)) {
            return index.clone();
        }
        let (generation, known) = (state.generation, state.evaluated.clone());
        drop(state);
        let copied = LazyCell::new(|| self.copied_by_stacks());
        let evaluate = |folder: &PathBuf| {
            let is_copied = || copied.iter().any(|end| folder.ends_with(end));
            Some((folder.clone(), known.get(folder).cloned().or_else(|| self.evaluate_unit(folder, is_copied()))?))
        };
        let evaluated = Vec::from_iter(folders.iter().filter_map(evaluate));
        let index = Arc::new(Units::of(folders, evaluated.iter().map(|(_, it)| it.unit.clone()).collect()));
        let mut state = lock(&self.units.state);
        if state.generation == generation {
            (state.evaluated, state.index) = (evaluated.into_iter().collect(), Some(index.clone()));
        }
        index
    }

    fn copied_by_stacks(&self) -> BTreeSet<PathBuf> {
        let layout = self.layout();
        let with_stack = layout.folders().filter(|(_, summary)| summary.has_file_named(STACK_FILE));
        let paths = Vec::from_iter(with_stack.map(|(folder, _)| folder.join(STACK_FILE)));
        drop(layout);
        let stacks = Vec::from_iter(paths.iter().filter_map(|path| self.file(path)));
        stacks.iter().flat_map(|stack| copied_by(stack)).collect()
    }

    fn evaluate_unit(&self, folder: &Path, is_copied: bool) -> Option<Evaluated> {
        let (file, data_files) = (self.file(&folder.join(UNIT_FILE))?, DataFiles::on(self.disk()));
        let repository = disk::repository_of(folder);
        let parse = &|path: &Path, kind| self.file_as(path, kind);
        let reader = Reader { data_files: &data_files, parse, repository, is_copied };
        let unit = Arc::new(evaluate_unit(&file, &reader));
        Some(Evaluated { unit, asked: data_files.paths().into_iter().chain([file.path.to_path_buf()]).collect() })
    }

    /// The module with what generators add to it. It is the same `Arc` for as long as both stay the same.
    pub(super) fn completed_module(&self, directory: &Path) -> Option<Arc<Module>> {
        let own = self.module(directory)?;
        if !own.has_configuration() {
            return Some(own);
        }
        let units = self.units();
        // A module that waits for its first unit is written for the same generated code as its neighbours.
        let is_waiting = || !own.configures_a_run() && self.layout().is_root(directory);
        let of_neighbours = || units.additions_beside(directory).filter(|_| is_waiting());
        let mut additions = units.additions.get(directory).or_else(of_neighbours).cloned().unwrap_or_default();
        additions.has_unknown |= self.settings(directory).has_generator_for(directory);
        if additions.files.is_empty() && !additions.has_unknown {
            return Some(own);
        }
        let is_current = |known: &Completed| {
            Arc::ptr_eq(&known.own, &own)
                && known.additions.has_unknown == additions.has_unknown
                && known.additions.files.iter().map(|file| &file.text).eq(additions.files.iter().map(|file| &file.text))
        };
        let known =
            self.units.completed.get(directory).filter(|known| is_current(known)).map(|known| known.module.clone());
        Some(known.unwrap_or_else(|| {
            let module = Arc::new(self.complete(&own, &additions));
            self.units.completed.insert(directory.to_owned(), Completed { own, additions, module: module.clone() });
            module
        }))
    }

    fn complete(&self, own: &Module, additions: &Additions) -> Module {
        let mut files = own.files.clone();
        for (position, generated) in additions.files.iter().enumerate() {
            // This name sorts last, so that the module's own declaration of a name is the one that counts.
            let path = own.directory.join(format!("~{position}_{}", generated.name.trim_start_matches("./")));
            let kind = FileKind::of(&path).unwrap_or(FileKind::Configuration);
            let file = SourceFile::parse(self.file_id(&path), path.into(), kind, &generated.text).generated();
            let real = generated.written_in.as_ref().map_or(&file.real, |original| &original.real).clone();
            if own.files.iter().all(|known| known.real != real || !known.kind.is_configuration()) {
                files.push(Arc::new(file.stored_as(real)));
            }
        }
        let mut module = Module::new(&own.directory, files);
        module.has_unknown_files = additions.has_unknown;
        module
    }
}
