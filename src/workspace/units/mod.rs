//! Keeps the workspace's Terragrunt units evaluated.

mod generated;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::git_ignores::reach_of_change;
use super::paths::folder_of;
use super::{Workspace, disk, lock};
use crate::module::{DataFiles, UNIT_FILE, Unit};
use crate::terragrunt::stacks::{STACK_FILE, copied_by};
use crate::terragrunt::{Reader, evaluate_unit};
use generated::{AddedCode, Completed};

#[derive(Default)]
pub(super) struct UnitStore {
    state: Mutex<State>,
    completed: DashMap<PathBuf, Completed>,
}

#[derive(Default)]
struct State {
    /// By their folders.
    evaluated: FxHashMap<PathBuf, EvaluatedUnit>,
    index: Option<Arc<Units>>,
    /// It grows with each change, so that a result which was begun before one is not kept.
    generation: u64,
}

#[derive(Clone)]
struct EvaluatedUnit {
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
    additions: FxHashMap<PathBuf, AddedCode>,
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

    fn evaluate_unit(&self, folder: &Path, is_copied: bool) -> Option<EvaluatedUnit> {
        let (file, data_files) = (self.file(&folder.join(UNIT_FILE))?, DataFiles::on(self.disk()));
        let repository = disk::repository_of(folder);
        let parse = &|path: &Path, kind| self.file_as(path, kind);
        let reader = Reader { data_files: &data_files, parse, repository, is_copied };
        let unit = Arc::new(evaluate_unit(&file, &reader));
        Some(EvaluatedUnit { unit, asked: data_files.paths().into_iter().chain([file.path.to_path_buf()]).collect() })
    }
}
