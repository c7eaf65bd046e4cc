//! Evaluates a Terragrunt unit. Nothing is run: what needs a program, the network or the machine's environment is opaque.

mod blanking;
mod config;
mod dependencies;
mod functions;
mod generate;
mod inputs;
mod source;
pub mod stacks;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::module::{
    Answer, DataFile, DataFiles, FileKind, Listing, Question, SourceFile, StateLocation, Unit, UnitProblem,
    UnitProblemKind, folder_of, normalize,
};
use crate::syntax::{Name, Span};
use crate::value::{Budget, Value};
use config::Config;

/// How many local values and conditions are followed to the expression that they stand for.
const MAX_FOLLOWED: usize = 8;
/// A unit has far less to work out than a module, and a workspace may have thousands.
const STEPS_PER_UNIT: u64 = 500_000;

/// What a unit can see of the workspace.
pub struct Reader<'a> {
    pub data_files: &'a DataFiles,
    /// Parses a file that `data_files` has found, as one of this kind unless its name says otherwise.
    pub parse: &'a dyn Fn(&Path, FileKind) -> Option<Arc<SourceFile>>,
    pub repository: Option<PathBuf>,
    /// A stack copies the unit elsewhere and may add to it, so its paths are not meant from where it lies.
    pub is_copied: bool,
}

/// The state of one unit's evaluation.
struct Evaluation<'a> {
    reader: &'a Reader<'a>,
    folder: &'a Path,
    budget: Budget,
    configs_read: RefCell<Vec<Arc<SourceFile>>>,
    values_read: RefCell<Vec<Arc<SourceFile>>>,
    problems: RefCell<Vec<UnitProblem>>,
}

pub fn evaluate_unit(file: &Arc<SourceFile>, reader: &Reader) -> Unit {
    let (configs_read, values_read, problems) = Default::default();
    let (folder, budget) = (folder_of(&file.path), Budget::of(STEPS_PER_UNIT));
    let evaluation = Evaluation { reader, folder, budget, configs_read, values_read, problems };
    let own = Config::of_unit(&evaluation, file.clone());
    let source = source::of(&own);
    let (generated, generates_unknown) = generate::files_of(&own, &source);
    let (layers, dependencies, state) = (inputs::layers_of(&own), dependencies::of(&own), state_of(&own));
    own.merged().for_each(Config::evaluate_locals);
    Unit {
        file: file.clone(),
        included: own.includes().map(|include| include.config.file.clone()).collect(),
        configs_read: evaluation.configs_read.take(),
        data_read: evaluation.values_read.take().into_iter().chain(reader.data_files.files()).collect(),
        has_unknown_include: own.has_unknown_include() || reader.is_copied,
        source,
        layers,
        generated,
        generates_unknown: generates_unknown || own.has_unknown_include(),
        dependencies,
        state,
        problems: evaluation.problems.take(),
    }
}

impl Evaluation<'_> {
    fn entry(&self, path: &Path) -> Answer {
        self.reader.data_files.ask(path, Question::Entry)
    }

    /// What lies beside the unit's file. It is empty if the folder cannot be read.
    fn own_listing(&self) -> Arc<Listing> {
        match self.reader.data_files.ask(self.folder, Question::Listing) {
            Answer::Listing(listing) => listing,
            _ => Arc::default(),
        }
    }

    fn text_file(&self, path: &Path) -> Option<Arc<DataFile>> {
        match self.reader.data_files.ask(path, Question::Text) {
            Answer::Text(file) => Some(file),
            _ => None,
        }
    }

    fn parse(&self, path: &Path, kind: FileKind) -> Option<Arc<SourceFile>> {
        (self.entry(path) == Answer::File).then(|| (self.reader.parse)(path, kind))?
    }

    fn value_file(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.parse(path, FileKind::Values).inspect(|file| self.values_read.borrow_mut().push(file.clone()))
    }

    /// A path as it is meant from the unit's folder.
    fn path(&self, written: &str) -> PathBuf {
        normalize(&self.folder.join(written))
    }

    /// Complains if there is nothing at the path. `what` is `file` or `folder`.
    fn require(&self, path: &Path, span: Span, what: &str) {
        if self.entry(path) == Answer::Absent {
            let name = path.file_name().unwrap_or_default().display();
            self.complain(UnitProblemKind::MissingFile, span, format!("there is no {what} `{name}` at this path"));
        }
    }

    fn complain(&self, kind: UnitProblemKind, span: Span, message: String) {
        if self.reader.is_copied && matches!(kind, UnitProblemKind::MissingFile) {
            return;
        }
        self.problems.borrow_mut().push(UnitProblem { kind, span, message });
    }
}

fn state_of(own: &Config) -> Option<StateLocation> {
    let (config, block) = own.merged_blocks("remote_state").last()?;
    let (backend, settings) = (config.argument(block, "backend")?, config.argument(block, "config")?);
    let texts = |(name, value): (&Name, &Value)| Some((name.clone(), value.as_str()?.clone()));
    StateLocation::new(backend.as_str()?, &settings.fields()?.iter().filter_map(texts).collect(), own.evaluation.folder)
}
