//! The arguments of `lifecycle` that name what replaces a resource, and which actions it runs.

use rustc_hash::FxHashSet;

use super::RULE;
use crate::module::{Module, Reference, Symbol, Target};
use crate::rules::Diagnostic;
use crate::rules::written::is_splat;
use crate::schema::TypeKind;
use crate::syntax::{Attribute, Expr, ExprKind};

pub(super) fn replacement_trigger(module: &Module, expr: &Expr) -> Option<&'static str> {
    let references = module.references_in(expr.span);
    let is_foreign = |reference: &Reference| match &reference.target {
        Target::Symbol(symbol) => !matches!(symbol, Symbol::Resource { kind: TypeKind::Resource, .. }),
        Target::Context(name) => reference.span.start == expr.span.start || name != "count" && name != "each",
        _ => false,
    };
    if references.is_empty() || references.iter().any(is_foreign) {
        return Some(
            "`replace_triggered_by` can refer only to managed resources\n\
             put any other value in the `input` of a `terraform_data` resource, and refer to that",
        );
    }
    if expr.as_reference().is_none_or(|(_, steps)| steps.iter().any(is_splat)) {
        return Some("`replace_triggered_by` takes plain references, with no splat, call or condition");
    }
    let is_key = |reference: &Reference| {
        matches!(reference.target, Target::Context(_)) && reference.member.as_ref().is_none_or(|it| it.name != "value")
    };
    (!references[1..].iter().all(is_key))
        .then_some("a key in `replace_triggered_by` can refer only to `count.index` and `each.key`")
}

pub(super) fn triggered_action(module: &Module, expr: &Expr) -> Option<&'static str> {
    let first = module.references_in(expr.span).first().and_then(Reference::symbol);
    (expr.as_reference().is_none() || !matches!(first, Some(Symbol::Resource { kind: TypeKind::Action, .. })))
        .then_some("`actions` takes actions of this module, as in `action.TYPE.NAME`")
}

pub(super) fn event(expr: &Expr) -> Option<&'static str> {
    (!matches!(expr.kind, ExprKind::Variable(_))).then_some("an event is a word such as `after_create`, without quotes")
}

/// The `events` and the `actions` of a trigger each need an element, and an event can be listed only once.
pub(super) fn empty_or_repeated(list: &Attribute) -> Option<Diagnostic> {
    let ExprKind::Tuple(elements) = &list.value.kind else { return None };
    if elements.is_empty() {
        return Some(Diagnostic::new(&RULE, list.value.span, format!("`{}` must not be empty", list.name.name)));
    }
    let mut listed = FxHashSet::default();
    elements.iter().find_map(|element| match &element.kind {
        ExprKind::Variable(word) if !listed.insert(word) => {
            Some(Diagnostic::new(&RULE, element.span, format!("`{word}` is listed already")))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn an_action_runs_only_from_a_well_formed_trigger() {
        crate::rules::testing::check_all(
            r#"
action "acme_ping" "hello" {}
resource "terraform_data" "site" {
  input      = action.acme_ping.hello
  depends_on = [action.acme_ping.hello]
  lifecycle {
    action_trigger {
      events  = [after_create, after_create, "after_update"]
      actions = [action.acme_ping.hello, terraform_data.other]
    }
    action_trigger {
      events  = [after_create]
      actions = []
    }
  }
}
resource "terraform_data" "other" {}
"#,
            expect![[r#"
                main.tf:3 error at «action.acme_ping.hello»: an action can be named only in the `actions` of an `action_trigger`
                main.tf:4 error at «action.acme_ping.hello»: an action can be named only in the `actions` of an `action_trigger`
                main.tf:7 error at «after_create»: `after_create` is listed already
                main.tf:7 error at «"after_update"»: an event is a word such as `after_create`, without quotes
                main.tf:8 error at «terraform_data.other»: `actions` takes actions of this module, as in `action.TYPE.NAME`
                main.tf:12 error at «[]»: `actions` must not be empty
            "#]],
        );
    }
}
