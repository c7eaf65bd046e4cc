//! Finds the roots that some edited files bear on, and works out what the edit does to each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::paths::folder_of;
use super::{Base, Workspace};
use crate::changes::{self, Preview};
use crate::eval::Evaluator;
use crate::module::{Environment, FileKind, LinkedModule, Snapshot, SourceFile, is_loaded_automatically};
use crate::rules::Diagnostic;
use crate::syntax::{Name, Span};

pub struct RootPreview {
    pub root: PathBuf,
    /// Of today.
    pub snapshot: Arc<Snapshot>,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// For each environment, by its name. A root that has none gets one preview.
    Compared(Vec<(Option<Name>, Preview)>),
    /// The folder is no root any more. Nothing happens to its state until someone destroys it.
    Gone,
    Broken {
        is_in_base: bool,
        file: Arc<SourceFile>,
        error: Span,
    },
}

impl Workspace {
    /// The roots that hold, call, read or take values from any of the files.
    pub fn roots_reached_by<'f>(&self, files: impl IntoIterator<Item = &'f PathBuf>) -> BTreeSet<PathBuf> {
        self.refresh_index(&self.open_folders());
        let mut folders = BTreeSet::new();
        for file in files {
            match FileKind::of(file) {
                Some(FileKind::Test | FileKind::Mock | FileKind::Query) => {}
                Some(_) => _ = folders.insert(folder_of(file).to_owned()),
                None => folders.extend(self.all_readers_of(file).into_iter().chain(self.units.readers_of(file))),
            }
        }
        let holders =
            |folder: &PathBuf| Vec::from_iter(self.layout().holders_of(folder).into_iter().map(Path::to_owned));
        folders.extend(Vec::from_iter(folders.iter().flat_map(holders)));
        let users = |folder: &PathBuf| {
            let callers = self.layout().callers_of(folder);
            callers.into_iter().chain(self.roots_served_by(folder))
        };
        folders.extend(Vec::from_iter(folders.iter().flat_map(users)));
        folders.retain(|folder| self.is_run(folder));
        folders
    }

    fn is_run(&self, folder: &Path) -> bool {
        let is_root = self.layout().is_root(folder);
        is_root || !self.units().running(folder).is_empty()
    }

    /// Compares one root in its first `most` environments, the chosen one among them.
    pub fn preview(
        &self,
        base: &Base,
        root: &Path,
        edited: &BTreeSet<PathBuf>,
        most: usize,
        cancelled: &AtomicBool,
    ) -> RootPreview {
        let [earlier, today] = [&**base.workspace(), self].map(|workspace| workspace.link(&[root.to_owned()]).0);
        let outcome = compare(&earlier, &today, root, edited, most, cancelled);
        RootPreview { root: root.to_owned(), snapshot: Arc::new(today), outcome }
    }

    /// As the user has configured them. A deletion with no place in today's code stands at the start of `edited`.
    pub fn findings_of(&self, preview: &RootPreview, edited: Option<&Path>) -> Vec<Diagnostic> {
        let Outcome::Compared(previews) = &preview.outcome else { return Vec::new() };
        let fallback =
            edited.and_then(|path| preview.snapshot.file(self.file_id(path))).map(|file| Span::at(file.id(), 0));
        let mut found = changes::findings(previews, fallback);
        self.policy_in(&preview.root).apply(&preview.snapshot, &mut found);
        found
    }
}

fn compare(
    earlier: &Snapshot,
    today: &Snapshot,
    root: &Path,
    edited: &BTreeSet<PathBuf>,
    most: usize,
    cancelled: &AtomicBool,
) -> Outcome {
    let module_in = |snapshot| Snapshot::module_at(snapshot, root).filter(|linked| linked.module.has_configuration());
    let (before, Some(after)) = (module_in(earlier), module_in(today)) else { return Outcome::Gone };
    let broken = [(true, earlier, before), (false, today, Some(after))].into_iter().find_map(
        |(is_in_base, snapshot, linked)| {
            let (file, error) = syntax_error(snapshot, linked?)?;
            Some(Outcome::Broken { is_in_base, file, error })
        },
    );
    if let Some(broken) = broken {
        return broken;
    }
    let (unnamed, chosen) = (Environment::named(Name::default()), today.chosen_environment(root));
    let mut environments = Vec::from_iter(today.environments_of(root));
    environments.sort_by_key(|environment| Some(*environment) != chosen);
    if environments.is_empty() {
        environments.push(&unnamed);
    }
    let preview_in = |environment: &Environment| {
        let counterpart = match earlier.environments_of(root) {
            [] => Some(&unnamed),
            known => known
                .iter()
                .find(|other| other.name == environment.name)
                .or(environment.name.is_empty().then_some(&unnamed)),
        };
        let old = before.zip(counterpart).map(|(before, it)| Evaluator::traced(earlier, before, it, cancelled));
        let new = Evaluator::traced(today, after, environment, cancelled);
        (Some(environment.name.clone()).filter(|name| !name.is_empty()), changes::preview(old.as_ref(), &new, edited))
    };
    Outcome::Compared(environments.into_iter().take(most).map(preview_in).collect())
}

/// The first in the root, in a module that it calls, or in the values of an environment.
fn syntax_error(snapshot: &Snapshot, root: &LinkedModule) -> Option<(Arc<SourceFile>, Span)> {
    let code = snapshot.with_descendants(root).flat_map(|linked| linked.module.configuration_files());
    let automatic = root.module.files.iter().filter(|file| is_loaded_automatically(&file.path));
    let values = snapshot.environments_of(&root.module.directory).iter().flat_map(Environment::files);
    code.chain(automatic).chain(values).find_map(|file| Some((file.clone(), file.tree.errors.first()?.span)))
}
