//! What a test file sets up: its runs, and the module that each one runs.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileKind, LinkedModule, Module, Snapshot, SourceFile, Unlinked, local_source};
use crate::syntax::{Block, Expr, Name};

pub struct TestFile<'a> {
    /// The module under test.
    pub subject: &'a LinkedModule,
    pub runs: FxHashMap<&'a Name, &'a Block>,
    /// The variables that the file sets or declares for all its runs.
    pub variables: FxHashSet<&'a Name>,
    /// The subject, and the known modules that runs pick in its place.
    pub modules: Vec<&'a LinkedModule>,
    pub(super) snapshot: &'a Snapshot,
}

impl<'a> TestFile<'a> {
    /// Returns `None` unless `file` is a test or mock file.
    pub fn of(snapshot: &'a Snapshot, file: &'a SourceFile) -> Option<Self> {
        let folder = snapshot.module_of(file.id()).filter(|_| file.kind.is_of_tests())?;
        let (subject, body) = (snapshot.subject_of(folder), file.body());
        let set = body.blocks_of("variables").flat_map(|block| block.body.attributes()).map(|set| &set.name.name);
        let mut test = Self {
            subject,
            runs: body.blocks_of("run").filter_map(|run| Some((run.label(0)?, &**run))).collect(),
            variables: set.chain(body.blocks_of("variable").filter_map(|block| block.label(0))).collect(),
            modules: Vec::new(),
            snapshot,
        };
        test.modules = body.blocks_of("run").filter_map(|run| test.module_in(run)).chain([subject]).collect();
        test.modules.sort_by_key(|linked| linked.id);
        test.modules.dedup_by_key(|linked| linked.id);
        Some(test)
    }

    /// The module that a top-level block is about. Returns `None` for a run that picks one outside the snapshot.
    pub fn module_in(&self, block: &Block) -> Option<&'a LinkedModule> {
        self.snapshot.module_of_run(self.subject, block)
    }
}

impl Module {
    /// The `source` of each run in the folder's test files.
    pub fn picked_sources(&self) -> impl Iterator<Item = &Expr> {
        let tests = self.files.iter().filter(|file| file.kind == FileKind::Test);
        tests.flat_map(|file| file.body().blocks_of("run")).filter_map(|run| written_source(run))
    }
}

impl Snapshot {
    /// Why the local source of a run in `folder` leads to no module.
    pub fn absent_pick(&self, folder: &LinkedModule, source: &Name) -> Option<&Unlinked> {
        self.absent_picks.get(&(self.subject_of(folder).module.directory.clone(), source.clone()))
    }

    /// The module that a run picks, or else `subject`. `None` for a run that picks one outside the snapshot.
    pub fn module_of_run<'a>(&'a self, subject: &'a LinkedModule, run: &Block) -> Option<&'a LinkedModule> {
        match picks_module(run) {
            true => self.module_at(&picked_folder(&subject.module.directory, run)?),
            false => Some(subject),
        }
    }
}

/// Whether a run only plans.
pub fn only_plans(run: &Block) -> bool {
    let command = run.body.attribute("command").and_then(|command| command.value.as_reference());
    command.is_some_and(|(word, _)| word.name == "plan")
}

/// Whether this is a run of another module than the one under test.
pub fn picks_module(block: &Block) -> bool {
    block.kind.name == "run" && block.body.blocks_of("module").next().is_some()
}

/// The local module that a run picks. Its path starts from the module under test, wherever the test file is.
fn picked_folder(subject: &Path, run: &Block) -> Option<PathBuf> {
    local_source(subject, picked_source(run)?)
}

pub(super) fn picked_source(run: &Block) -> Option<&Name> {
    written_source(run)?.as_str()
}

fn written_source(run: &Block) -> Option<&Expr> {
    Some(&run.body.blocks_of("module").next()?.body.attribute("source")?.value)
}
