//! A module as it is written, with each body beside its shape.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rule::Check;
use crate::eval::{BodyShape, Evaluator};
use crate::module::{
    Basis, FileKind, Focus, LinkedModule, Module, ModuleId, Reference, Snapshot, SourceFile, Symbol, for_each_site,
};
use crate::rules::{Diagnostic, Registry, Severity};
use crate::schema::{AttributeSchema, Usage, nearest};
use crate::syntax::{Attribute, Block, Body, Call, Name, Span};

/// Each "did you mean" compares a name with all candidates; this keeps a file of mistakes linear.
pub(in crate::rules) const MAX_SUGGESTIONS: usize = 200;

pub(in crate::rules) struct Source<'a> {
    pub snapshot: &'a Snapshot,
    pub linked: &'a LinkedModule,
    pub module: &'a Module,
    pub focus: &'a Focus<'a>,
    pub registry: &'a Registry,
    /// Of files and of the blocks in focus at any depth, with overrides merged in.
    pub bodies: Vec<DescribedBody<'a>>,
    /// The value files that are tied to a root.
    pub value_files: Vec<&'a SourceFile>,
    calls: OnceCell<Vec<WrittenCall<'a>>>,
    first_uses: OnceCell<FxHashMap<Name, Span>>,
    suggestions_left: Cell<usize>,
}

pub(in crate::rules) struct DescribedBody<'a> {
    pub file: &'a SourceFile,
    top_level: &'a Body,
    /// `None` for the file's top level.
    pub block: Option<Arc<Block>>,
    pub shape: BodyShape,
    /// What it lacks may come from elsewhere: the environment, another file or a line that is broken.
    pub is_partial: bool,
}

pub(in crate::rules) struct WrittenCall<'a> {
    pub call: &'a Call,
    /// The most that a fault in it can be: Terraform looks at a call only in a branch or pass that it takes.
    pub severity: Severity,
}

impl DescribedBody<'_> {
    pub fn body(&self) -> &Body {
        self.block.as_ref().map_or(self.top_level, |block| &block.body)
    }

    /// Whether the name is written here as an argument, or as a block of any sort.
    pub fn mentions(&self, name: &str) -> bool {
        let body = self.body();
        body.items.named(name).next().is_some()
            || body.blocks_of("dynamic").any(|dynamic| dynamic.label(0).is_some_and(|kind| kind == name))
            || body.blocks_of("_").any(|escaping| escaping.body.attribute(name).is_some())
    }
}

impl<'a> Source<'a> {
    pub fn new(snapshot: &'a Snapshot, linked: &'a LinkedModule, focus: &'a Focus, registry: &'a Registry) -> Self {
        let module = &*linked.module;
        let files = || module.files.iter().map(|file| &**file);
        let value_files: Vec<_> = files().filter(|file| !snapshot.served_by(file).is_empty()).collect();
        let others = tests_and_stack(module).chain(value_files.iter().copied()).map(|file| (file, file.body()));
        let described: Vec<_> = focus.files.iter().map(|(file, body)| (*file, &**body)).chain(others).collect();
        let mut source = Self {
            snapshot,
            linked,
            module,
            focus,
            registry,
            bodies: Vec::new(),
            value_files,
            calls: OnceCell::new(),
            first_uses: OnceCell::new(),
            suggestions_left: Cell::new(MAX_SUGGESTIONS),
        };
        for (file, top_level) in described {
            let shape = BodyShape::of_file(snapshot, linked, file);
            let described = DescribedBody { file, top_level, block: None, shape, is_partial: true };
            for block in top_level.blocks() {
                if let Some(merged) = source.merged(file, block) {
                    let is_partial = file.kind == FileKind::Override || block.kind.name == "provider";
                    source.describe(&described, merged, is_partial);
                }
            }
            source.bodies.push(described);
        }
        source
    }

    /// A top-level block with its overrides; `None` for one that is merged into another.
    fn merged(&self, file: &SourceFile, block: &'a Arc<Block>) -> Option<&'a Arc<Block>> {
        let symbol = Symbol::declared_by(block).filter(|_| file.kind.is_configuration());
        match symbol.and_then(|symbol| self.module.declaration(&symbol)) {
            Some(declaration) if block.span.contains(declaration.name_span) => declaration.block(),
            Some(_) if file.kind == FileKind::Override => None,
            _ => Some(block),
        }
    }

    fn describe(&mut self, parent: &DescribedBody<'a>, block: &Arc<Block>, is_in_partial: bool) {
        let shape = parent.shape.nested(self.snapshot, self.linked, block);
        let block = shape.with_nested_blocks(self.module, block);
        let is_partial = is_in_partial || block.body.damaged || shape.is_loose;
        let described = DescribedBody { block: Some(block), shape, is_partial, ..*parent };
        for nested in described.body().blocks() {
            self.describe(&described, nested, is_in_partial);
        }
        self.bodies.push(described);
    }

    /// The references in focus that Terraform evaluates or follows.
    pub fn references(&self) -> impl Iterator<Item = &'a Reference> {
        let of_file = |(file, body): &'a (&SourceFile, Cow<Body>)| {
            body.items.iter().flat_map(|item| file.references_in(item.span()))
        };
        let all = self.focus.files.iter().flat_map(of_file);
        all.filter(|reference| matches!(reference.usage, Usage::Value | Usage::References) && !reference.salvaged)
    }

    /// The assignments in the value files that no later file replaces.
    pub fn given_values(&self) -> impl Iterator<Item = &Attribute> {
        self.value_files.iter().flat_map(|file| self.given_in(file))
    }

    /// What is wrong with each of a value file's assignments, where every root that declares its variable refuses it.
    /// The file may never be used with some of the roots that it fits.
    pub fn refused_values(
        &self,
        file: &'a SourceFile,
        refusals_by: impl Fn(&'a LinkedModule) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let roots = self.snapshot.served_by(file);
        let mut refusals: FxHashMap<Span, Vec<(ModuleId, Diagnostic)>> = FxHashMap::default();
        for root in &roots {
            for refusal in refusals_by(root) {
                refusals.entry(refusal.span).or_default().push((root.id, refusal));
            }
        }
        let mut found = Vec::new();
        for given in self.given_in(file) {
            let Some(refusals) = refusals.remove(&given.value.span) else { continue };
            let variable = Symbol::Variable(given.name.name.clone());
            let mut takers = roots.iter().filter(|root| root.module.declaration(&variable).is_some());
            if takers.all(|taker| refusals.iter().any(|(root, _)| *root == taker.id)) {
                found.extend(refusals.into_iter().map(|(_, refusal)| refusal));
            }
        }
        let is_meant_for = |root: &&LinkedModule| {
            let mut environments = self.snapshot.environments_of(&root.module.directory).iter();
            file.path.starts_with(&root.module.directory)
                || environments.any(|environment| environment.basis != Basis::Found && environment.has_file(file))
        };
        if roots.iter().any(is_meant_for) {
            return found;
        }
        // That a distant file is for these roots is only a guess.
        found.into_iter().map(|refusal| refusal.at_most(Severity::Warning)).collect()
    }

    fn given_in<'s>(&'s self, file: &'s SourceFile) -> impl Iterator<Item = &'s Attribute> {
        file.body().attributes().map(|given| &**given).filter(move |given| !self.module.is_replaced(file, given))
    }

    /// The function calls in focus that no `try` or `can` guards.
    pub fn calls(&self) -> &[WrittenCall<'a>] {
        self.calls.get_or_init(|| {
            let mut calls = Vec::new();
            let in_focus = self.focus.files.iter().map(|(file, body)| (*file, &**body));
            for (file, body) in in_focus.chain(tests_and_stack(self.module).map(|file| (file, file.body()))) {
                for_each_site(body, file.kind.schema(), &mut |site| {
                    if site.usage == Usage::Value {
                        site.attribute.value.walk_calls(&mut |call, is_skippable| {
                            let severity = if is_skippable { Severity::Warning } else { Severity::Error };
                            calls.push(WrittenCall { call, severity });
                        });
                    }
                });
            }
            // Which provider a test means depends on the module that each run picks.
            let is_in_test = |span: Span| self.module.file(span.file).is_some_and(|file| file.kind.is_of_tests());
            calls.retain(|it| !it.call.name.name.starts_with("provider::") || !is_in_test(it.call.name.span));
            calls
        })
    }

    /// The label that first names the provider or one of its types.
    pub fn first_use_of(&self, local_name: &str) -> Option<Span> {
        let first_uses = self.first_uses.get_or_init(|| {
            let last_to_first = self.module.declarations.iter().rev();
            last_to_first
                .filter_map(|user| Some((user.provider()?.local_name, user.block()?.labels.first()?.name_span)))
                .collect()
        });
        first_uses.get(local_name).copied()
    }

    /// The arguments that the language itself defines, each with its body and description.
    pub fn language_arguments(
        &self,
    ) -> impl Iterator<Item = (&DescribedBody<'a>, &Attribute, &'static AttributeSchema)> {
        self.bodies.iter().flat_map(|described| {
            let attributes = described.shape.language.into_iter().flat_map(move |language| {
                described
                    .body()
                    .attributes()
                    .filter_map(move |argument| Some((&**argument, language.attributes.get(&argument.name.name)?)))
            });
            attributes.map(move |(argument, schema)| (described, argument, schema))
        })
    }

    /// What the rules about values make of an evaluation that is none of the module's own runs.
    pub fn findings_in(&self, evaluator: &Evaluator) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for check in self.registry.running().iter().flat_map(|rule| rule.checks) {
            if let Check::Evaluated(check) = check {
                check(evaluator, &mut found);
            }
        }
        found
    }

    pub fn may_suggest(&self) -> bool {
        self.suggestions_left.get() > 0
    }

    pub fn nearest<'n>(&self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        self.suggestions_left.set(self.suggestions_left.get().checked_sub(1)?);
        nearest(name, candidates)
    }

    /// A provider's block has few names, so these searches need no limit. Under a later release they decide whether
    /// there is a finding at all.
    pub fn nearest_in<'n>(
        &self,
        shape: &BodyShape,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        if shape.provider.is_some() { nearest(name, candidates) } else { self.nearest(name, candidates) }
    }
}

/// These files are in no focus, and are always read whole.
fn tests_and_stack(module: &Module) -> impl Iterator<Item = &SourceFile> {
    module.files.iter().map(|file| &**file).filter(|file| file.kind.is_of_tests() || file.kind.is_of_stack())
}
