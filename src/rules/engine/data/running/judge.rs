//! Takes a rule through its instances, their blocks and their elements, within its budget.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::super::reading::problem;
use super::super::rule::DataRule;
use super::compare::{Groups, Interval};
use super::finding::{BlockText, PendingFinding};
use super::identity::ValueIdentity;
use super::scope::{Case, RuleScope, Subjects};
use super::subject::Subject;
use super::{STEPS_PER_INSTANCE, STEPS_PER_RULE, World};
use crate::eval::entries;
use crate::rules::Diagnostic;
use crate::rules::view::View;
use crate::value::{Budget, Value};

/// The state of one rule while it goes through its instances.
pub(super) struct Judge<'j, 'w, 'a> {
    pub world: &'j World<'w, 'a>,
    pub rule: &'j DataRule,
    budget: Budget,
    findings: Vec<PendingFinding>,
    /// For the header of each block that was judged, how many instances and elements its text stands for.
    visits: FxHashMap<BlockText, usize>,
    /// The cases that wait to be compared with each other.
    compared: Vec<Case<'w>>,
    groups: Groups,
}

impl<'w> World<'w, '_> {
    pub fn judge(&self, rule: &DataRule, instances: impl Iterator<Item = View<'w>>, found: &mut Vec<Diagnostic>) {
        if self.stopped.borrow().contains_key(&rule.code) {
            return;
        }
        let (findings, visits, compared, groups) = Default::default();
        let mut judge =
            Judge { world: self, rule, budget: Budget::of(STEPS_PER_RULE), findings, visits, compared, groups };
        if let Err(instance) = judge.run(instances) {
            let message =
                format!("this rule takes too many steps on `{}`, so it was stopped", instance.resource.symbol);
            let finding = problem(rule.syntax.header(), message).topic("").help("look for a `for` within a `for`");
            self.stopped.borrow_mut().insert(rule.code.clone(), (!rule.is_built_in).then_some(finding));
        }
        found.extend(PendingFinding::with_safe_fixes(judge.findings, &judge.visits));
    }
}

impl<'j, 'w, 'a> Judge<'j, 'w, 'a> {
    /// Fails with the instance on which the steps ran out.
    fn run(&mut self, instances: impl Iterator<Item = View<'w>>) -> Result<(), View<'w>> {
        let (rule, root) = (self.rule, self.world.tree.root);
        for view in instances.filter(|view| rule.fits_provider_of(*view)).take_while(|_| !root.is_cancelled()) {
            self.within_budget(view, |judge| judge.visit_instance(view))?;
        }
        let cases = std::mem::take(&mut self.compared);
        for (later, earlier) in std::mem::take(&mut self.groups).into_pairs() {
            self.within_budget(cases[later].instance.view, |judge| judge.decide(&cases[later], Some(&cases[earlier])))?;
        }
        Ok(())
    }

    fn within_budget(&mut self, view: View<'w>, work: impl FnOnce(&mut Self)) -> Result<(), View<'w>> {
        self.budget.refill(STEPS_PER_INSTANCE, STEPS_PER_RULE);
        work(self);
        if self.budget.is_spent() { Err(view) } else { Ok(()) }
    }

    fn visit_instance(&mut self, view: View<'w>) {
        let instance = Subject::instance(view);
        if self.rule.blocks.is_empty() {
            return self.visit(Case { instance, block: None, each: None });
        }
        for path in self.rule.blocks.iter().filter(|path| view.blocks(&path[0]).next().is_some()) {
            let mut blocks = instance.blocks(&path[0]);
            for kind in &path[1..] {
                blocks = blocks.iter().flat_map(|outer| outer.blocks(kind)).collect();
            }
            for block in blocks {
                // One resource may have as many blocks as a module has resources.
                if !self.budget.is_spent() {
                    self.budget.refill(STEPS_PER_INSTANCE, STEPS_PER_RULE);
                    self.visit(Case { instance: instance.clone(), block: Some(block), each: None });
                }
            }
        }
    }

    fn visit(&mut self, case: Case<'w>) {
        if self.rule.clauses.has_fix {
            *self.visits.entry(PendingFinding::text_of(&case)).or_default() += 1;
        }
        let Some(for_each) = &self.rule.clauses.for_each else { return self.consider(case) };
        let collection = self.scope(&case, None).evaluate(&for_each.value);
        for (key, value) in entries(&collection) {
            if !self.budget.spend(1) {
                return;
            }
            let each = Value::object(BTreeMap::from([("key".into(), key), ("value".into(), value)]));
            self.consider(Case { each: Some(each.with_marks(collection.marks)), ..case.clone() });
        }
    }

    fn consider(&mut self, case: Case<'w>) {
        match self.rule.clauses.same {
            Some(_) => _ = self.keep_for_comparison(case),
            None => self.decide(&case, None),
        }
    }

    /// `None` for a case that cannot be compared.
    fn keep_for_comparison(&mut self, case: Case<'w>) -> Option<()> {
        let view = case.instance.view;
        // A syntax error may hide a `count`.
        if !case.innermost().is_present || view.block.damaged {
            return None;
        }
        let realm = if self.rule.compares_instances() { Some(self.world.realms.of(view)?) } else { None };
        let scope = self.scope(&case, None);
        let shared = ValueIdentity::of(&scope.evaluate(&self.rule.clauses.same.as_ref()?.value))?;
        let interval = match self.rule.argument("overlaps") {
            Some(overlaps) => Some(Interval::of(&scope.evaluate(overlaps))?),
            None => None,
        };
        self.groups.add(self.compared.len(), realm, shared, interval);
        self.compared.push(case);
        Some(())
    }

    fn decide(&mut self, case: &Case<'w>, other: Option<&Case<'w>>) {
        let scope = self.scope(case, other);
        if self.rule.clauses.fails.as_ref().is_none_or(|fails| scope.evaluate(&fails.value).as_bool() == Some(true)) {
            let finding = self.finding(&scope, case, other);
            self.findings.push(finding);
        }
    }

    pub fn scope<'s>(&'s self, case: &'s Case<'w>, other: Option<&'s Case<'w>>) -> RuleScope<'s, 'w, 'a> {
        let subjects = Subjects::Real { world: self.world, case, other };
        RuleScope::new(&self.rule.locals, &self.rule.preamble, &self.budget, subjects)
    }
}
