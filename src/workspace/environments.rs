//! Gathers a root's environments: those that the user names, or else those that its value files and units show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use crate::module::{Environment, FileKind, Layer, Relations, Tie, Unit, start_of};
use crate::syntax::Name;

/// In the path of a value file, this stands for the name of the root's folder.
pub const ROOT_NAME: &str = "{root}";
const COMMAND_LINE: &str = "command line";

/// An environment as the settings or the command line give it.
#[derive(Clone, Default)]
pub struct NamedEnvironment {
    pub name: Name,
    /// It is for the roots in or below these folders.
    pub roots: Vec<PathBuf>,
    /// A later one wins.
    pub values: Vec<NamedValues>,
    pub workspace: Option<Name>,
}

#[derive(Clone)]
pub enum NamedValues {
    File(PathBuf),
    Variable { name: Name, text: Name },
}

/// Which environments the user wants.
#[derive(Clone, Default)]
pub struct Choice {
    pub name: Option<Name>,
    /// No other environment is checked.
    pub is_exclusive: bool,
    /// Values from the command line, which go on top of the chosen environment, or else make one.
    pub additions: Option<NamedEnvironment>,
}

impl NamedEnvironment {
    fn covers(&self, root: &Path) -> bool {
        self.roots.iter().any(|top| root.starts_with(top))
    }

    fn files_for(&self, root: &Path) -> impl Iterator<Item = PathBuf> {
        self.values.iter().filter_map(move |values| values.file_for(root))
    }
}

impl NamedValues {
    fn file_for(&self, root: &Path) -> Option<PathBuf> {
        let NamedValues::File(path) = self else { return None };
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        Some(path.to_str().map_or_else(|| path.clone(), |path| path.replace(ROOT_NAME, &name).into()))
    }
}

impl Workspace {
    /// Adds to a folder's relations what the settings, the command line and the units say.
    pub(super) fn add_environments(&self, directory: &Path, relations: &mut Relations) {
        let (units, choice) = (self.units(), &self.options().choice);
        relations.runners = units.running(directory).to_vec();
        relations.units = units.with_files_in(directory).to_vec();
        relations.dependencies = units.depended_on_by(&relations.units);
        self.tie_named_files(directory, &mut relations.ties);
        let mut environments = self.environments_of(directory, relations.is_root, &relations.runners);
        let is_chosen =
            |environment: &Environment| choice.name.as_ref().is_some_and(|name| environment.answers_to(name));
        if choice.is_exclusive {
            environments.retain(is_chosen);
        }
        if let Some(additions) =
            choice.additions.as_ref().filter(|additions| relations.is_root && additions.covers(directory))
        {
            if choice.name.is_none() {
                environments = vec![Environment::named(COMMAND_LINE.into())];
            }
            environments.iter_mut().for_each(|environment| self.add_named(additions, directory, environment, true));
        }
        let exact = environments.iter().position(|environment| Some(&environment.name) == choice.name.as_ref());
        relations.chosen = exact.or_else(|| environments.iter().position(is_chosen));
        relations.environments = environments;
    }

    fn environments_of(&self, root: &Path, is_root: bool, runners: &[Arc<Unit>]) -> Vec<Environment> {
        let mut environments = Vec::new();
        for named in self.settings(root).environments.iter().filter(|named| is_root && named.covers(root)) {
            let mut environment = Environment::named(named.name.clone());
            self.add_named(named, root, &mut environment, false);
            environments.push(environment);
        }
        if environments.is_empty() && runners.is_empty() {
            let found = self.layout().discover_environments(root);
            environments.extend(found.into_iter().map(|found| found.load(|path| self.file(path))));
        }
        environments.extend(runners.iter().map(|unit| unit.as_environment_of(root)));
        environments
    }

    /// Settings come with the workspace, so only the command line `may_leave` it.
    fn add_named(&self, named: &NamedEnvironment, root: &Path, environment: &mut Environment, may_leave: bool) {
        for values in &named.values {
            if let NamedValues::Variable { name, text } = values {
                environment.layers.push(Layer::Text { name: name.clone(), text: text.clone() });
            } else if let Some(path) = values.file_for(root).filter(|path| may_leave || self.is_inside(path))
                && let Some(file) = self.file_as(&path, FileKind::Values)
            {
                environment.place = Some(start_of(&file));
                environment.layers.push(Layer::File(file));
            }
        }
        environment.workspace = named.workspace.clone().or(environment.workspace.take());
    }

    /// A value file that an environment names serves that environment's roots, whatever its keys suggest.
    pub(super) fn tie_named_files(&self, directory: &Path, ties: &mut BTreeMap<Arc<Path>, Tie>) {
        let (settings, options) = (self.settings(directory), self.options());
        let all = Vec::from_iter(settings.environments.iter().chain(&options.choice.additions));
        if all.is_empty() || ties.is_empty() {
            return;
        }
        let roots = self.layout().roots().to_vec();
        for (path, tie) in ties {
            let is_served = |root: &&PathBuf| {
                all.iter().any(|named| named.covers(root) && named.files_for(root).any(|it| it == **path))
            };
            let served = BTreeSet::from_iter(roots.iter().filter(is_served).cloned());
            if !served.is_empty() {
                *tie = Tie::Roots(served);
            }
        }
    }

    /// The roots that take values from a folder's files, and whose checks may therefore find something in them.
    pub fn roots_served_by(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let relations = self.relations(folder);
        let mut roots = BTreeSet::from_iter(relations.ties.values().flat_map(Tie::roots).map(Path::to_owned));
        roots.extend(relations.units.iter().flat_map(|unit| &unit.source.modules).cloned());
        roots
    }

    /// Complains of an environment or a variable on the command line that none of the folders has, since a check
    /// would otherwise pass with nothing of what was asked for.
    pub fn check_choice(&self, folders: &BTreeSet<PathBuf>) {
        let choice = &self.options().choice;
        if let Some(name) = &choice.name
            && folders.iter().all(|folder| self.relations(folder).environments.is_empty())
        {
            self.notifier.problem(format!("no root here has the environment `{name}`; `tf-analyzer roots` lists them"));
        }
        for values in choice.additions.iter().flat_map(|additions| &additions.values) {
            let NamedValues::Variable { name, .. } = values else { continue };
            let declares = |folder: &PathBuf| {
                let layout = self.layout();
                layout.is_root(folder) && layout.summary(folder).is_some_and(|summary| summary.variables.contains(name))
            };
            if !folders.iter().any(declares) {
                self.notifier.problem(format!("`--var` sets `{name}`, which no root here declares"));
            }
        }
    }

    /// The folders of the units that run no local module.
    pub fn units_with_other_sources(&self) -> Vec<PathBuf> {
        let units = self.units();
        units
            .by_folder
            .iter()
            .filter(|(_, unit)| unit.source.modules.is_empty())
            .map(|(folder, _)| folder.clone())
            .collect()
    }

    /// Every root and every module that a unit runs, with its relations.
    pub fn all_roots(&self) -> Vec<(PathBuf, Relations)> {
        let mut roots = BTreeSet::from_iter(self.layout().roots().iter().cloned());
        roots.extend(self.units().by_folder.values().flat_map(|unit| &unit.source.modules).cloned());
        roots.retain(|root| self.layout().summary(root).is_some());
        roots.into_iter().map(|root| (root.clone(), self.relations(&root))).collect()
    }
}
