//! One run of the rules about values, over a module and all that it calls.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::call_tree::CallTree;
use super::checker::Checker;
use super::data::{DataRule, World};
use super::rule::Check;
use super::settle::settle;
use super::type_name::TypeName;
use super::view::{ByType, Instances, ResourceType, View};
use super::{attribution, outside_values, rewrites};
use crate::eval::{Call, Evaluator};
use crate::module::{DeclarationId, Symbol};
use crate::rules::{Diagnostic, Registry, Severity, TRANSLATIONS};

pub(super) struct Pass<'p, 'a> {
    checker: &'p Checker<'a>,
    registry: &'p Registry,
    world: World<'p, 'a>,
    /// What the rules that compare instances have found, by module instance, until each is visited.
    compared: FxHashMap<usize, Vec<Diagnostic>>,
}

/// What the declarations in focus hold. A rule that compares instances runs only if it reads some of that.
#[derive(Default)]
struct Touched {
    types: BTreeSet<TypeName>,
    everything: bool,
}

impl Touched {
    fn has(&self, wanted: &TypeName) -> bool {
        self.everything || self.types.iter().any(|touched| wanted.covers(touched))
    }
}

impl<'p, 'a> Pass<'p, 'a> {
    pub fn new(checker: &'p Checker<'a>, registry: &'p Registry, root: &'p Evaluator<'a>) -> Self {
        let world = World::new(CallTree { root, indexes: &checker.types });
        Self { checker, registry, world, compared: FxHashMap::default() }
    }

    /// All of them are placed in the outermost module, but for those about a rule that had to be stopped.
    pub fn findings(&mut self, compares_all: bool) -> Vec<Diagnostic> {
        let root = self.world.tree.root;
        root.evaluate_focus();
        for mut finding in self.compare(&self.touched(compares_all)) {
            debug_assert!(finding.module_instance.is_some(), "`{}` must report through a view", finding.code);
            let Some(module_instance) = finding.module_instance.take() else { continue };
            self.compared.entry(module_instance).or_default().push(finding);
        }
        let mut found = self.visit(root);
        found.extend(self.world.stopped_rules());
        found
    }

    /// Whether a cycle or a stopped rule has left something undone.
    pub fn depends_on_order(&self) -> bool {
        self.world.tree.root.met_cycle() || self.world.has_stopped_a_rule()
    }

    fn touched(&self, everything: bool) -> Touched {
        let CallTree { root, indexes } = self.world.tree;
        let mut touched = Touched { everything, ..Touched::default() };
        for declaration in root.focus.iter().filter(|_| !everything) {
            touched.types.extend(TypeName::declared_by(root.linked, declaration));
            if let Symbol::Call(name) = &declaration.symbol
                && let Some(&child) = root.linked.children.get(name)
            {
                touched.types.extend(indexes.of(child).reachable.iter().cloned());
            }
        }
        touched
    }

    /// Runs the rules that need all instances of their types.
    fn compare(&self, touched: &Touched) -> Vec<Diagnostic> {
        let (tree, mut found) = (self.world.tree, Vec::new());
        if !touched.everything && touched.types.is_empty() {
            return found;
        }
        let reachable = &tree.index().reachable;
        let mut by_type = ByType::new();
        for check in self.registry.running().iter().flat_map(|rule| rule.checks) {
            let Check::All(kinds, check) = check else { continue };
            let type_names = || kinds.iter().map(|kind: &ResourceType| TypeName::managed(kind.name));
            if !type_names().any(|type_name| touched.has(&type_name)) {
                continue;
            }
            for type_name in type_names().filter(|type_name| reachable.contains(type_name)) {
                by_type.entry(type_name).or_insert_with_key(|type_name| tree.instances_of(type_name));
            }
            Instances::among(&by_type, kinds).inspect(|instances| check(instances, &mut found));
        }
        for (rule, type_names) in self.data_rules_on(reachable, DataRule::needs_all_instances) {
            if rule.types_read().any(|type_name| touched.has(type_name)) {
                let views = type_names.into_iter().flat_map(|type_name| tree.instances_of(type_name));
                self.world.judge(rule, views, &mut found);
            }
        }
        found
    }

    /// The findings in a module instance whose focus has been evaluated, with those that its calls bring about.
    fn visit(&mut self, evaluator: &'p Evaluator<'a>) -> Vec<Diagnostic> {
        let mut found = self.judge(evaluator);
        found.iter_mut().for_each(|finding| finding.module_instance = None);
        found.extend(self.compared.remove(&evaluator.module_instance.id).into_iter().flatten());
        outside_values::note_sources(evaluator.snapshot, &mut found);
        for call in self.calls_to_visit(evaluator) {
            for instance in &call.instances {
                let Some(child) = &instance.child else { continue };
                child.evaluate_focus();
                let mut caused = self.visit(child);
                // Hints are for whoever maintains the child.
                caused.retain(|finding| {
                    finding.severity <= Severity::Warning && !self.checker.is_own(child.linked, finding)
                });
                found.extend(attribution::move_to_call(caused, call, instance, child));
            }
        }
        rewrites::keep_to_the_fault(evaluator, &mut found);
        settle(found)
    }

    /// Runs the rules that look at one module instance, on its declarations in focus.
    fn judge(&self, evaluator: &'p Evaluator<'a>) -> Vec<Diagnostic> {
        let mut by_type = ByType::new();
        for declaration in &evaluator.focus {
            if let Some(type_name) = TypeName::declared_by(evaluator.linked, declaration) {
                by_type.entry(type_name).or_default().extend(View::all_of(evaluator, declaration));
            }
        }
        let mut found = Vec::new();
        let checks = self.registry.running().iter().flat_map(|rule| rule.checks);
        for check in checks.take_while(|_| !evaluator.is_cancelled()) {
            match check {
                Check::Evaluated(check) => check(evaluator, &mut found),
                Check::Each(kinds, check) if let Some(instances) = Instances::among(&by_type, kinds) => {
                    check(&instances, &mut found);
                }
                _ => {}
            }
        }
        for (rule, type_names) in self.data_rules_on(by_type.keys(), |rule| !rule.needs_all_instances()) {
            let views = type_names.into_iter().flat_map(|type_name| by_type[type_name].iter().copied());
            self.world.judge(rule, views, &mut found);
        }
        for translation in TRANSLATIONS.iter().filter(|it| by_type.contains_key(&TypeName::managed(it.from.name))) {
            translation.judge(evaluator, self.world.tree, self.registry, &mut found);
        }
        found
    }

    /// Each wanted rule on one of the types, with those of the types that it is on.
    fn data_rules_on<'n>(
        &self,
        type_names: impl IntoIterator<Item = &'n TypeName>,
        is_wanted: impl Fn(&DataRule) -> bool,
    ) -> Vec<(&'p DataRule, Vec<&'n TypeName>)> {
        let mut pairs = Vec::new();
        for type_name in type_names {
            let rules = self.registry.data_rules_on(type_name).into_iter().filter(|rule| is_wanted(rule));
            pairs.extend(rules.map(|rule| (rule, type_name)));
        }
        pairs.sort_by_key(|(rule, _)| &rule.code);
        let by_rule = pairs.chunk_by(|left, right| std::ptr::eq(left.0, right.0));
        by_rule.map(|of_rule| (of_rule[0].0, of_rule.iter().map(|(_, type_name)| *type_name).collect())).collect()
    }

    /// Those in focus. In the outermost module, also those in which a comparison has found something.
    fn calls_to_visit(&self, evaluator: &'p Evaluator<'a>) -> Vec<&'p Call<'a>> {
        let in_focus = evaluator.focus.iter().filter(|declaration| evaluator.call(declaration).is_some());
        let mut wanted: BTreeSet<DeclarationId> = in_focus.map(|declaration| declaration.id).collect();
        if evaluator.module_instance.call.is_none() {
            let faulty = self.compared.keys().filter_map(|&id| evaluator.descendant(id));
            wanted.extend(faulty.filter_map(|child| Some(child.module_instance.calls().last()?.declaration)));
        }
        wanted.into_iter().filter_map(|id| evaluator.call(&evaluator.module().declarations[id.0])).collect()
    }
}
