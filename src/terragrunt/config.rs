//! One Terragrunt file as a unit reads it: its local values, and the files that it includes.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Evaluation, functions, inputs};
use crate::eval::{FaultKind, FileAccess, Resolver, evaluate};
use crate::module::{Answer, DataFiles, FileKind, SourceFile, UnitProblemKind, folder_of, normalize};
use crate::schema::{language, nearest};
use crate::syntax::{Block, Expr, ExprKind, Ident, Name, Step};
use crate::value::functions::Refusal;
use crate::value::{Budget, Signature, Type, Value};

/// How many local values may wait on one another, and how many files may read one another.
const MAX_DEPTH: usize = 64;
const DEPTH_PER_FILE: usize = 8;

pub(super) struct Config<'e> {
    pub evaluation: &'e Evaluation<'e>,
    pub file: Arc<SourceFile>,
    /// What `get_terragrunt_dir` gives. For an included file it is the including one's folder.
    pub folder: PathBuf,
    pub is_included: bool,
    /// An entry for each `include` block, which is `None` if the block cannot be followed.
    includes: OnceCell<Vec<Option<Include<'e>>>>,
    /// The local values so far. One that is being worked out is `None`, so that a cycle ends.
    locals: RefCell<FxHashMap<Name, Option<Value>>>,
    depth: Cell<usize>,
}

pub(super) struct Include<'e> {
    /// Empty if the block has no label.
    pub name: Name,
    pub config: Config<'e>,
    pub strategy: Strategy,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    Shallow,
    Deep,
    NoMerge,
}

impl<'e> Config<'e> {
    pub fn of_unit(evaluation: &'e Evaluation<'e>, file: Arc<SourceFile>) -> Self {
        Self::standalone(evaluation, file, 0)
    }

    /// The file that `read_terragrunt_config` reads, or `None` if files read one another too deeply.
    pub fn read(&self, file: Arc<SourceFile>) -> Option<Self> {
        let depth = self.depth.get() + DEPTH_PER_FILE;
        let has_room = depth < MAX_DEPTH && self.evaluation.budget.spend(file.body().size() as u64 + 100);
        has_room.then(|| Self::standalone(self.evaluation, file, depth))
    }

    fn standalone(evaluation: &'e Evaluation<'e>, file: Arc<SourceFile>, depth: usize) -> Self {
        let config = Self::new(evaluation, folder_of(&file.path).to_owned(), file, depth);
        let includes = config.file.body().blocks_of("include").map(|block| config.include(block)).collect();
        _ = config.includes.set(includes);
        config
    }

    fn new(evaluation: &'e Evaluation<'e>, folder: PathBuf, file: Arc<SourceFile>, depth: usize) -> Self {
        let (includes, locals) = Default::default();
        Self { evaluation, file, folder, is_included: false, includes, locals, depth: Cell::new(depth) }
    }

    fn include(&self, block: &Block) -> Option<Include<'e>> {
        let written = &block.body.attribute("path")?.value;
        self.require_in_parent_folders(written);
        let path = normalize(&self.folder.join(self.evaluate(written).as_str()?.as_str()));
        self.evaluation.require(&path, written.span, "file");
        let file = self.evaluation.parse(&path, FileKind::Foreign).filter(|file| !file.body().damaged)?;
        let strategy = match self.argument(block, "merge_strategy") {
            None => Strategy::Shallow,
            Some(strategy) => match strategy.as_str()?.as_str() {
                "shallow" => Strategy::Shallow,
                "no_merge" => Strategy::NoMerge,
                _ => Strategy::Deep,
            },
        };
        let config =
            Self { is_included: true, ..Self::new(self.evaluation, self.folder.clone(), file, self.depth.get()) };
        Some(Include { name: block.label(0).cloned().unwrap_or_default(), config, strategy })
    }

    /// Complains if the expression calls `find_in_parent_folders` for a file that the repository does not have.
    fn require_in_parent_folders(&self, search: &Expr) -> Option<()> {
        let ExprKind::Call(call) = &search.kind else { return None };
        let ([wanted], "find_in_parent_folders") = (&call.arguments[..], call.function()) else { return None };
        let (name, repository) = (wanted.as_str()?, self.evaluation.reader.repository.as_ref()?);
        let mut above = self.folder.ancestors().skip(1).take_while(|above| above.starts_with(repository)).peekable();
        above.peek()?;
        if above.all(|above| self.evaluation.entry(&normalize(&above.join(name.as_str()))) == Answer::Absent) {
            let message = format!("no folder above this one in the repository has `{name}`");
            self.evaluation.complain(UnitProblemKind::MissingFile, wanted.span, message);
        }
        Some(())
    }

    pub fn includes(&self) -> impl Iterator<Item = &Include<'e>> {
        self.includes.get().into_iter().flatten().flatten()
    }

    pub fn has_unknown_include(&self) -> bool {
        self.file.body().damaged || self.includes.get().into_iter().flatten().any(Option::is_none)
    }

    /// The files whose blocks count. A later one wins, and this one is the last.
    pub fn merged(&self) -> impl Iterator<Item = &Self> {
        let merged = self.includes().filter(|include| include.strategy != Strategy::NoMerge);
        merged.map(|include| &include.config).chain([self])
    }

    pub fn merged_blocks<'s>(&'s self, kind: &'s str) -> impl Iterator<Item = (&'s Self, &'s Block)> {
        self.merged().flat_map(move |config| config.file.body().blocks_of(kind).map(move |block| (config, &**block)))
    }

    pub fn argument(&self, block: &Block, name: &str) -> Option<Value> {
        Some(self.evaluate(&block.body.attribute(name)?.value))
    }

    /// A part that fails is opaque, and is noted as a problem if it is surely evaluated.
    pub fn evaluate(&self, expr: &Expr) -> Value {
        let mut faults = Vec::new();
        let value = evaluate(expr, self, &mut faults);
        for fault in faults.into_iter().filter(|fault| !fault.conditional) {
            let (kind, meant) = match &fault.kind {
                FaultKind::MissingFile => (UnitProblemKind::MissingFile, None),
                FaultKind::MissingAttribute { name, available, .. } => {
                    (UnitProblemKind::MissingAttribute, nearest(name, available))
                }
                _ => (UnitProblemKind::InvalidValue, None),
            };
            let advice = meant.map(|meant| format!("\ndid you mean `{meant}`?")).unwrap_or_default();
            self.evaluation.complain(kind, fault.span, fault.message + &advice);
        }
        value
    }

    /// For a part that the unit may never evaluate, whose faults are then no problem.
    pub fn evaluate_if_wanted(&self, expr: &Expr) -> Value {
        evaluate(expr, self, &mut Vec::new())
    }

    /// The expression that a reference such as `local.base` stands for.
    pub fn local_behind(&self, reference: &Expr) -> Option<&Expr> {
        let (root, [name]) = reference.as_reference()? else { return None };
        self.written_local(&name.as_attribute().filter(|_| root.name == "local")?.name)
    }

    fn written_local(&self, name: &str) -> Option<&Expr> {
        Some(&self.file.body().blocks_of("locals").find_map(|locals| locals.body.attribute(name))?.value)
    }

    /// It is opaque if it is not declared, waits on itself, or lies too deep.
    fn local(&self, name: &Name) -> Value {
        if let Some(known) = self.locals.borrow().get(name) {
            return known.clone().unwrap_or_else(|| Value::opaque(Type::Any));
        }
        let Some(written) = self.written_local(name).filter(|_| self.depth.get() < MAX_DEPTH) else {
            return Value::opaque(Type::Any);
        };
        self.locals.borrow_mut().insert(name.clone(), None);
        self.depth.update(|depth| depth + 1);
        let value = self.evaluate(written);
        self.depth.update(|depth| depth - 1);
        self.locals.borrow_mut().insert(name.clone(), Some(value.clone()));
        value
    }

    /// Notes the problems of local values that nothing has read.
    pub fn evaluate_locals(&self) {
        self.all_locals();
    }

    fn all_locals(&self) -> Value {
        let blocks = Vec::from_iter(self.file.body().blocks_of("locals"));
        if self.file.body().damaged || blocks.iter().any(|locals| locals.body.damaged) {
            return Value::opaque(Type::Any);
        }
        let names = blocks.iter().flat_map(|locals| locals.body.attributes()).map(|local| &local.name.name);
        Value::object(names.map(|name| (name.clone(), self.local(name))).collect())
    }

    /// The file as `include` and `read_terragrunt_config` show it.
    pub fn exposed(&self) -> Value {
        let schema = language::terragrunt_file();
        let names = schema.attributes.keys().chain(schema.blocks.keys());
        let mut fields = BTreeMap::from_iter(names.map(|name| (name.clone(), Value::opaque(Type::Any))));
        fields.extend([("locals".into(), self.all_locals()), ("inputs".into(), inputs::as_value(self))]);
        Value::object(fields)
    }
}

impl Resolver for Config<'_> {
    fn resolve(&self, root: &Ident, steps: &[Step]) -> (Value, usize) {
        let name = steps.first().and_then(Step::as_attribute).map(|name| &name.name);
        let named = |wanted: &str| self.includes().find(|include| include.name == wanted);
        match (root.name.as_str(), name) {
            ("local", Some(name)) => (self.local(name), 1),
            ("include", Some(name)) if let Some(include) = named(name) => (include.config.exposed(), 1),
            ("include", _) if let Some(include) = named("").filter(|_| self.includes().count() == 1) => {
                (include.config.exposed(), 0)
            }
            _ => (Value::opaque(Type::Any), 0),
        }
    }

    fn provider_function(&self, _: &str) -> Option<Arc<Signature>> {
        None
    }

    fn budget(&self) -> &Budget {
        &self.evaluation.budget
    }

    fn models_the_plan(&self) -> bool {
        false
    }

    fn files(&self) -> Option<&dyn FileAccess> {
        Some(self)
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value, Refusal>> {
        functions::call(self, name, arguments)
    }
}

impl FileAccess for Config<'_> {
    fn data_files(&self) -> &DataFiles {
        self.evaluation.reader.data_files
    }

    fn working_folder(&self) -> Option<&Path> {
        Some(folder_of(&self.file.path))
    }

    fn must_exist(&self, _: &Path, _: bool) -> bool {
        true
    }
}
