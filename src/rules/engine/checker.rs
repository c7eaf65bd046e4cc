//! Checks a module: once as it is written, and then under each of its runs.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::call_tree::TypeIndexes;
use super::diagnostic::Identity;
use super::environments::Added;
use super::pass::Pass;
use super::rule::Check;
use super::run::{Blame, runs_of};
use super::settle::settle;
use super::{faults, outside_values};
use crate::eval::{Evaluator, Inputs};
use crate::module::{Declaration, Focus, LinkedModule, Snapshot, SourceFile, reached_by_variables};
use crate::rules::{Diagnostic, Registry, Source, language};
use crate::syntax::Span;

/// Gives the rules that are in force for a folder.
type Registries<'a> = &'a (dyn Fn(&Path) -> Arc<Registry> + Sync);

pub struct Checker<'a> {
    pub(super) snapshot: &'a Snapshot,
    cancelled: &'a AtomicBool,
    registries: Registries<'a>,
    pub(super) types: TypeIndexes<'a>,
    /// For each module, what its values show whoever calls it.
    own_findings: Vec<OnceLock<OwnFindings>>,
    depends_on_order: AtomicBool,
    met_limit: AtomicBool,
    breadth: Breadth,
}

/// Which of a root's environments a check covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Breadth {
    /// The chosen one, if there is one, so that the time does not grow with their number.
    Chosen,
    All,
}

struct OwnFindings {
    found: Vec<Diagnostic>,
    identities: FxHashSet<Identity>,
}

impl<'a> Checker<'a> {
    /// Once `cancelled` is set, results come quickly and are incomplete.
    pub fn new(snapshot: &'a Snapshot, registries: Registries<'a>, cancelled: &'a AtomicBool) -> Self {
        Self {
            snapshot,
            cancelled,
            registries,
            types: TypeIndexes::new(snapshot),
            own_findings: snapshot.all().iter().map(|_| OnceLock::new()).collect(),
            depends_on_order: AtomicBool::new(false),
            met_limit: AtomicBool::new(false),
            breadth: Breadth::All,
        }
    }

    pub fn with_breadth(self, breadth: Breadth) -> Self {
        Self { breadth, ..self }
    }

    /// The findings in all the files of a folder, and in those that it takes values from, in source order. A rule that
    /// had to be stopped adds one in its pack.
    pub fn check(&self, linked: &'a LinkedModule) -> Vec<Diagnostic> {
        let whole = Focus::whole(&linked.module);
        self.add_value_findings(linked, &whole, self.check_text(linked, &whole))
    }

    /// The same findings, given that the declarations outside `focus` have none, and that the text has those `of_text`.
    pub fn check_focus(
        &self,
        linked: &'a LinkedModule,
        focus: &Focus<'a>,
        of_text: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let found = self.add_value_findings(linked, focus, of_text);
        if self.depends_on_order() && !focus.is_whole(&linked.module) { self.check(linked) } else { found }
    }

    /// What the rules that read the module as it is written find. They follow no value into a called module.
    pub fn check_text(&self, linked: &'a LinkedModule, focus: &Focus<'a>) -> Vec<Diagnostic> {
        let registry = self.registry_of(linked);
        let source = Source::new(self.snapshot, linked, focus, &registry);
        let mut found = Vec::new();
        for rule in registry.running().iter().take_while(|_| !self.cancelled.load(Ordering::Relaxed)) {
            let mut of_rule = Vec::new();
            for check in rule.checks {
                if let Check::Written(check) = check {
                    check(&source, &mut of_rule);
                }
            }
            if !of_rule.is_empty() && language::is_about_expressions(rule) {
                of_rule.retain(|finding| !source.module.is_overridden(finding.span));
                faults::soften_in_dynamic_content(source.module, &mut of_rule);
            }
            found.append(&mut of_rule);
        }
        found
    }

    /// Whether an evaluation so far met a cycle, so that one with another focus might find something else.
    pub(super) fn depends_on_order(&self) -> bool {
        self.depends_on_order.load(Ordering::Relaxed)
    }

    /// Whether an evaluation so far ran out of instances or steps, and left the rest unchecked.
    pub fn met_limit(&self) -> bool {
        self.met_limit.load(Ordering::Relaxed)
    }

    /// Whether the check of a called module reports this itself, whoever calls it.
    pub(super) fn is_own(&self, linked: &'a LinkedModule, finding: &Diagnostic) -> bool {
        self.own(linked).identities.contains(&finding.identity())
    }

    fn add_value_findings(
        &self,
        linked: &'a LinkedModule,
        focus: &Focus<'a>,
        mut found: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let registry = self.registry_of(linked);
        for run in runs_of(&linked.module) {
            let of_run = match run.blame {
                Blame::Module if focus.is_whole(&linked.module) => self.own(linked).found.clone(),
                // Other values of the variables can add findings only where they arrive.
                Blame::Values { .. } if focus.is_whole(&linked.module) => {
                    let reached = Focus::on(&linked.module, &reached_by_variables(&linked.module), false);
                    self.check_values(linked, &reached, &registry, run.inputs)
                }
                _ => self.check_values(linked, focus, &registry, run.inputs),
            };
            run.blame.add(of_run, &mut found);
            found = settle(found);
        }
        found.extend(self.check_environments(linked, focus, &registry, &found));
        found.extend(self.check_deployments(linked, &registry, &found));
        for finding in &mut found {
            outside_values::move_to_source(finding);
            finding.fixes.retain(|fix| fix.edits.iter().all(|edit| self.is_editable(edit.span)));
        }
        found.extend(self.check_behind_tofu_files(linked, &found));
        found.sort_by(|left, right| (left.span, &left.code).cmp(&(right.span, &right.code)));
        found
    }

    /// What Terraform's view of the module adds to the `earlier` findings, in the files that only Terraform reads.
    fn check_behind_tofu_files(&self, linked: &LinkedModule, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
        let module = &linked.module;
        let Some(snapshot) = self.snapshot.for_terraform.as_deref() else { return Vec::new() };
        let is_run = |file: &Arc<SourceFile>| {
            module.is_behind_tofu_file(file) && self.snapshot.releases_for(file).admit_reader()
        };
        let Some(view) = snapshot.module_at(&module.directory).filter(|_| module.files.iter().any(is_run)) else {
            return Vec::new();
        };
        let known: FxHashSet<Identity> = earlier.iter().map(Diagnostic::identity).collect();
        let is_behind = |span: Span| module.file(span.file).is_some_and(is_run);
        let is_wanted = |it: &Declaration| it.has_overrides || is_behind(it.name_span);
        let focus = Focus::on(&view.module, &Vec::from_iter(view.module.declarations.iter().map(is_wanted)), false);
        let checker = Checker::new(snapshot, self.registries, self.cancelled).with_breadth(self.breadth);
        let mut found = checker.check_focus(view, &focus, checker.check_text(view, &focus));
        found.retain(|finding| is_behind(finding.span) && !known.contains(&finding.identity()));
        found
    }

    pub(super) fn check_values(
        &self,
        linked: &'a LinkedModule,
        focus: &Focus<'a>,
        registry: &Registry,
        inputs: Inputs,
    ) -> Vec<Diagnostic> {
        self.run(&self.evaluator(linked, focus, inputs), focus, registry)
    }

    /// What the root's environments add to the `earlier` findings.
    fn check_environments(
        &self,
        linked: &'a LinkedModule,
        focus: &Focus<'a>,
        registry: &Registry,
        earlier: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let root = &linked.module.directory;
        let environments = match self.breadth {
            Breadth::Chosen => self.snapshot.chosen_environment(root).map_or(&[][..], std::slice::from_ref),
            Breadth::All => self.snapshot.environments_of(root),
        };
        if environments.is_empty() {
            return Vec::new();
        }
        let mut added = Added::to(earlier);
        for environment in environments.iter().take_while(|_| !self.cancelled.load(Ordering::Relaxed)) {
            let evaluator = self.evaluator(linked, focus, Inputs::of_environment(self.snapshot, linked, environment));
            added.add(environment, &evaluator, self.run(&evaluator, focus, registry));
        }
        added.into_findings()
    }

    fn evaluator(&self, linked: &'a LinkedModule, focus: &Focus<'a>, inputs: Inputs) -> Evaluator<'a> {
        Evaluator::cancellable(self.snapshot, linked, inputs, Some(self.cancelled))
            .focused_on(focus.declarations.clone())
    }

    fn run(&self, evaluator: &Evaluator<'a>, focus: &Focus<'a>, registry: &Registry) -> Vec<Diagnostic> {
        let mut pass = Pass::new(self, registry, evaluator);
        let found = pass.findings(focus.compares_all);
        self.depends_on_order.fetch_or(pass.depends_on_order(), Ordering::Relaxed);
        self.met_limit.fetch_or(evaluator.met_limit(), Ordering::Relaxed);
        found
    }

    fn own(&self, linked: &'a LinkedModule) -> &OwnFindings {
        self.own_findings[linked.id.0].get_or_init(|| {
            let (whole, registry) = (Focus::whole(&linked.module), self.registry_of(linked));
            let found = self.check_values(linked, &whole, &registry, Inputs::Opaque);
            OwnFindings { identities: found.iter().map(Diagnostic::identity).collect(), found }
        })
    }

    /// An installed module is never checked by itself, so what a user's rule finds in it is left to its callers.
    fn registry_of(&self, linked: &LinkedModule) -> Arc<Registry> {
        if linked.installed { Registry::built_in() } else { (self.registries)(&linked.module.directory) }
    }

    fn is_editable(&self, span: Span) -> bool {
        let linked = self.snapshot.module_of(span.file).filter(|linked| !linked.installed);
        linked
            .and_then(|linked| linked.module.file(span.file))
            .is_some_and(|file| !file.is_json() && !file.is_generated)
    }
}
