//! Tells what each environment adds to a module's findings, and which of its values is to blame.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::diagnostic::{Identity, listed};
use crate::eval::{Evaluator, GivenValue};
use crate::module::{Basis, Environment, Symbol, variables_behind};
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{Name, Span};

/// More names than this are counted, not listed.
const MAX_NAMED: usize = 4;

/// The code, the place and the topic.
type FaultKey = (Name, Span, Name);

/// The findings that the environments of one root add.
pub(super) struct Added<'e> {
    known: FxHashSet<Identity>,
    environment_count: usize,
    by_fault: BTreeMap<FaultKey, Vec<(&'e Environment, Diagnostic)>>,
}

impl<'e> Added<'e> {
    pub fn to(earlier: &[Diagnostic]) -> Self {
        Self {
            known: earlier.iter().map(Diagnostic::identity).collect(),
            environment_count: 0,
            by_fault: BTreeMap::new(),
        }
    }

    /// `found` is all that the run of `evaluator` has found.
    pub fn add(&mut self, environment: &'e Environment, evaluator: &Evaluator, found: Vec<Diagnostic>) {
        self.environment_count += 1;
        for finding in found.into_iter().filter(|finding| finding.severity <= Severity::Warning) {
            let (code, span, topic, source) = finding.identity();
            let is_known = [source, None]
                .into_iter()
                .any(|source| self.known.contains(&(code.clone(), span, topic.clone(), source)));
            if let Some(blamed) = (!is_known).then(|| blame(finding, environment, evaluator)).flatten() {
                self.by_fault.entry((code, span, topic)).or_default().push((environment, blamed));
            }
        }
    }

    pub fn into_findings(self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for mut causes in self.by_fault.into_values() {
            let is_once_in_each = causes.len() == self.environment_count
                && causes.windows(2).all(|pair| !std::ptr::eq(pair[0].0, pair[1].0));
            if is_once_in_each && causes.len() > 1 {
                findings.push(in_every_environment(causes));
                continue;
            }
            causes.sort_by_key(|(_, finding)| finding.source);
            for alike in causes.chunk_by(|left, right| left.1.source == right.1.source) {
                let names = Vec::from_iter(alike.iter().map(|(environment, _)| &environment.name));
                let scope = match names.len() {
                    1 => format!("the environment `{}`", names[0]),
                    count if count > MAX_NAMED => format!("`{}` and {} other environments", names[0], count - 1),
                    _ => format!("the environments {}", listed(names, "and")),
                };
                findings.push(worded(alike[0].1.clone(), alike[0].0, &scope));
            }
        }
        findings
    }
}

/// `None` unless a value of the environment can be held to have caused it.
fn blame(mut finding: Diagnostic, environment: &Environment, evaluator: &Evaluator) -> Option<Diagnostic> {
    let may_not_run = evaluator.is_uncertain(finding.span);
    if finding.source.is_none() && !finding.is_about_a_rule() {
        match nearest_given(&finding, evaluator) {
            _ if may_not_run => return None,
            Some(given) => finding.source = given.span,
            None if environment.workspace.is_some() => {}
            None => return None,
        }
    }
    let is_doubtful = may_not_run || environment.basis == Basis::Found;
    Some(if is_doubtful && !finding.is_about_a_rule() { finding.at_most(Severity::Warning) } else { finding })
}

/// Searches from the finding outwards, for text that reads a variable which the environment sets.
fn nearest_given<'v>(finding: &Diagnostic, evaluator: &'v Evaluator) -> Option<&'v GivenValue> {
    let module = evaluator.module();
    let declared = module.declaration_around(finding.span).map(|declaration| &declaration.symbol);
    if let Some(Symbol::Variable(name)) = declared {
        return evaluator.given(name);
    }
    let around = Vec::from_iter(module.items_around(finding.span).filter(|item| item.name().name != "locals"));
    // A provider's rule may weigh a value against others in the blocks around it.
    let reach = if finding.is_generic() { 1 } else { usize::MAX };
    let spans = [finding.span].into_iter().chain(around.into_iter().rev().take(reach).map(|item| item.span()));
    let given_behind = |span: Span, any_argument: bool| {
        variables_behind(module, span, any_argument).iter().find_map(|name| evaluator.given(name))
    };
    if let Some(given) = spans.into_iter().find_map(|span| given_behind(span, false)) {
        return Some(given);
    }
    // A block may only join two resources, whose values do not fit each other.
    let block = module.declaration_around(finding.span).filter(|_| !finding.is_generic())?.item.span();
    let mut related = finding.related.iter().map(|(span, _)| *span);
    related.find_map(|span| given_behind(span, false)).or_else(|| given_behind(block, true))
}

/// It stays where the module fails, unless all have it from one line.
fn in_every_environment(causes: Vec<(&Environment, Diagnostic)>) -> Diagnostic {
    let (first, mut finding) = causes[0].clone();
    if causes.iter().any(|(_, other)| other.source != finding.source) {
        let source = finding.source.take();
        finding.related.retain(|(related, _)| Some(*related) != source);
        finding.fixes.clear();
        for (environment, cause) in &causes {
            finding.related.extend(cause.source.map(|source| (source, format!("the value in `{}`", environment.name))));
        }
    }
    worded(finding, first, "every environment")
}

fn worded(mut finding: Diagnostic, environment: &Environment, scope: &str) -> Diagnostic {
    finding.rests_on_environment = true;
    if !finding.is_about_a_rule() {
        finding.message = format!("{} (in {scope})", finding.message);
    }
    match environment.basis == Basis::Found && !finding.is_about_a_rule() {
        true => {
            finding.help("this holds unless something else overrides the value; `tf-analyzer roots` lists the files")
        }
        false => finding,
    }
}
