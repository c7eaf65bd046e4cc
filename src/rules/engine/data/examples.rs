//! A rule's examples, which are its tests.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::DataRule;
use super::reading::problem;
use crate::module::{InMemory, Snapshot};
use crate::rules::engine::conceal::conceal;
use crate::rules::{Checker, Diagnostic, Registry, Severity};
use crate::syntax::{Expr, ExprKind, ObjectItem, Span};

const MAX_EXAMPLE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(in crate::rules) struct Examples {
    pub bad: Vec<Example>,
    pub good: Vec<Example>,
}

pub(in crate::rules) struct Example {
    pub text: String,
    /// In the rule's file.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Only the rule's own findings count.
    Lenient,
    /// The rule needs its summary, its evidence and both kinds of example, and these may have no other mistake.
    BuiltIn,
}

/// Something that does not hold, with its place in the rule's file.
#[derive(Debug)]
pub struct Failure {
    pub span: Span,
    pub message: String,
}

impl Examples {
    pub fn of(rule: &DataRule) -> Result<Self, Box<Diagnostic>> {
        let first = rule.argument("bad").map(|bad| read_example(rule, bad, None)).transpose()?;
        let read_all = |name: &str| {
            let listed = rule.argument(name).map_or(&[][..], |list| list.one_or_many());
            listed.iter().map(|expr| read_example(rule, expr, first.as_ref())).collect::<Result<Vec<_>, _>>()
        };
        let (also_bad, good) = (read_all("also_bad")?, read_all("good")?);
        Ok(Self { bad: first.into_iter().chain(also_bad).collect(), good })
    }
}

fn read_example(rule: &DataRule, expr: &Expr, base: Option<&Example>) -> Result<Example, Box<Diagnostic>> {
    let text = match (&expr.kind, base) {
        (ExprKind::Object(replacements), Some(base)) => replaced(rule, &base.text, replacements)?,
        (ExprKind::Object(_), None) => return Err(problem(expr.span, "replacements need a text in `bad`").into()),
        _ => verbatim(rule, expr)?,
    };
    Ok(Example { text, span: expr.span })
}

fn replaced(rule: &DataRule, base: &str, replacements: &[ObjectItem]) -> Result<String, Box<Diagnostic>> {
    let mut text = base.to_owned();
    for ObjectItem { key, value } in replacements {
        let (old, new) = (verbatim(rule, key)?, verbatim(rule, value)?);
        match text.matches(&old).count() {
            0 => return Err(problem(key.span, "`bad` does not have this text").into()),
            count if count.saturating_mul(new.len()) > MAX_EXAMPLE_BYTES || text.len() > MAX_EXAMPLE_BYTES => {
                return Err(problem(key.span, "this makes the example longer than 1 MiB").into());
            }
            _ => text = text.replace(&old, &new),
        }
    }
    Ok(text)
}

/// A heredoc's lines as they stand, without their indentation, or the text of a quoted string.
fn verbatim(rule: &DataRule, expr: &Expr) -> Result<String, Box<Diagnostic>> {
    let source = rule.file.tree.slice(expr.span);
    if !source.starts_with("<<") {
        let refusal = || problem(expr.span, "this must be a heredoc, or a string with no `${...}`").into();
        return expr.as_str().map(ToString::to_string).ok_or_else(refusal);
    }
    let mut lines: Vec<&str> = source.trim_end().lines().skip(1).collect();
    lines.pop();
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    Ok(lines.iter().map(|line| format!("{}\n", line.get(common..).unwrap_or_default())).collect())
}

/// How many examples a rule has.
pub fn count_of(rule: &DataRule) -> usize {
    Examples::of(rule).map_or(0, |examples| examples.bad.len() + examples.good.len())
}

/// Runs a rule's examples. The rule must be one of `registry`.
pub fn failures_of(rule: &DataRule, registry: &Arc<Registry>, strictness: Strictness) -> Vec<Failure> {
    let examples = match Examples::of(rule) {
        Ok(examples) => examples,
        Err(fault) => return vec![Failure { span: fault.span, message: fault.message }],
    };
    let mut failures = Vec::new();
    if strictness == Strictness::BuiltIn {
        let mut lacking = vec!["summary", "evidence", "bad", "good"];
        lacking.retain(|name| rule.argument(name).is_none());
        lacking.extend(rule.preamble.providers.is_empty().then_some("providers"));
        let span = rule.syntax.header();
        failures
            .extend(lacking.iter().map(|name| Failure { span, message: format!("a built-in rule needs `{name}`") }));
    }
    for (is_bad, examples) in [(true, &examples.bad), (false, &examples.good)] {
        for example in examples {
            let messages = try_example(rule, &example.text, is_bad, registry, strictness);
            failures.extend(messages.into_iter().map(|message| Failure { span: example.span, message }));
        }
    }
    failures
}

fn try_example(
    rule: &DataRule,
    text: &str,
    is_bad: bool,
    registry: &Arc<Registry>,
    strictness: Strictness,
) -> Vec<String> {
    let files = match InMemory::read(text) {
        Ok(files) => files,
        Err(error) => return vec![error.to_string()],
    };
    let found = findings_in(&files.snapshot, registry);
    let kind = if is_bad { "bad" } else { "good" };
    let mut failures = Vec::new();
    for finding in &found {
        let is_unwanted = match finding.is_of(&rule.code) {
            true => !is_bad,
            false if strictness == Strictness::BuiltIn => finding.severity <= Severity::Warning,
            false => finding.is_of("syntax"),
        };
        if finding.is_about_a_rule() {
            failures.push(format!("on the {kind} example, {}", finding.message));
        } else if is_unwanted {
            let (code, place, message) = (&finding.code, files.place(finding.span), &finding.message);
            failures.push(format!("the {kind} example has `{code}` at its {place}: {message}"));
        }
    }
    if is_bad && !found.iter().any(|finding| finding.is_of(&rule.code)) {
        failures.push("the bad example is not reported: its condition is false, or is not known".to_owned());
    }
    failures.extend(faulty_fixes(&files, &found, &rule.code, registry));
    failures
}

/// The findings in every folder that is not an installed module, in order.
pub(in crate::rules) fn findings_in(snapshot: &Snapshot, registry: &Arc<Registry>) -> Vec<Diagnostic> {
    let (cancelled, registries) = (AtomicBool::new(false), |_: &Path| registry.clone());
    let checker = Checker::new(snapshot, &registries, &cancelled);
    let mut found = Vec::new();
    for linked in snapshot.all().iter().filter(|linked| !linked.installed) {
        if snapshot.module_at(&linked.module.directory).is_some_and(|judged| judged.id == linked.id) {
            found.extend(checker.check(linked));
        }
    }
    conceal(snapshot, &mut found);
    found.sort_by_key(|finding| finding.span);
    found
}

/// Tries each fix of one rule. It must take a finding away, and bring no error or warning of another kind.
pub(in crate::rules) fn faulty_fixes(
    files: &InMemory,
    before: &[Diagnostic],
    code: &str,
    registry: &Arc<Registry>,
) -> Vec<String> {
    let count = |found: &[Diagnostic], code: &str| found.iter().filter(|finding| finding.is_of(code)).count();
    let mut faults = Vec::new();
    for fix in before.iter().filter(|finding| finding.is_of(code)).flat_map(|finding| &finding.fixes) {
        let Ok(fixed) = InMemory::read(&files.edited(&fix.edits)) else { continue };
        let after = findings_in(&fixed.snapshot, registry);
        if count(&after, code) >= count(before, code) {
            faults.push(format!("the fix \"{}\" leaves the finding", fix.title));
        }
        let mut serious = after.iter().filter(|finding| finding.severity <= Severity::Warning);
        if let Some(new) = serious.find(|finding| count(&after, &finding.code) > count(before, &finding.code)) {
            faults.push(format!("the fix \"{}\" brings `{}`: {}", fix.title, new.code, new.message));
        }
    }
    faults
}
