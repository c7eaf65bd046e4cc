//! Mistakes that more than one of a module, a test and a stack can make. Each reports as the rule that it is given.

use std::fmt::Display;

use crate::module::{Declaration, Reference, Target};
use crate::rules::{Diagnostic, Rule};
use crate::schema::Address;
use crate::syntax::{Attribute, Expr, ExprKind, Span, is_identifier};

pub(super) const VERSION_OF_LOCAL_MODULE: &str = "a module from a local path cannot have a `version`";

pub(super) fn check_identifier(rule: &'static Rule, name: &str, span: Span, noun: &str) -> Option<Diagnostic> {
    if is_identifier(name) {
        return None;
    }
    let finding = Diagnostic::new(rule, span, format!("`{name}` is not a valid name for a {noun}"));
    Some(finding.help("a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`"))
}

/// Checks the elements of a list that Terraform reads without evaluating it. What did not parse is skipped.
pub(super) fn check_list(
    rule: &'static Rule,
    list: &Attribute,
    check: impl Fn(&Expr) -> Option<Diagnostic>,
) -> Vec<Diagnostic> {
    match &list.value.kind {
        ExprKind::Tuple(elements) => {
            elements.iter().filter(|element| !matches!(element.kind, ExprKind::Unparsed(_))).filter_map(check).collect()
        }
        ExprKind::Unparsed(_) => Vec::new(),
        _ => {
            let message = format!("`{}` must be a list that is written out in brackets", list.name.name);
            vec![Diagnostic::new(rule, list.value.span, message)]
        }
    }
}

/// `references` are those in the condition.
pub(super) fn check_constant_condition(
    rule: &'static Rule,
    condition: &Expr,
    references: &[Reference],
) -> Option<Diagnostic> {
    let is_constant = references.iter().all(|reference| matches!(reference.target, Target::Bound(_)));
    (is_constant && !matches!(condition.kind, ExprKind::Unparsed(_)))
        .then(|| Diagnostic::new(rule, condition.span, "the condition must refer to something, or it checks nothing"))
}

pub(super) fn check_passed_provider(
    rule: &'static Rule,
    passed: Span,
    wanted: &Address,
    given: &Address,
) -> Option<Diagnostic> {
    let message = format!("the module needs a configuration of `{wanted}` here, but this is one of `{given}`");
    (wanted != given).then(|| Diagnostic::new(rule, passed, message))
}

/// `fate` is "moved" or "removed".
pub(super) fn still_declared(
    rule: &'static Rule,
    address: &impl Display,
    span: Span,
    declaration: &Declaration,
    fate: &str,
) -> Diagnostic {
    Diagnostic::new(rule, span, format!("`{address}` is {fate}, but it is still declared"))
        .related(declaration.name_span, "declared here")
}
