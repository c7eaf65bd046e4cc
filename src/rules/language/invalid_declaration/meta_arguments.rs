//! Arguments that Terraform reads without evaluating them, and which must therefore have a fixed form.

use super::{RULE, triggers};
use crate::module::{InstanceKey, Module, ProviderName, Reference, Symbol, Target, parse_target};
use crate::rules::diagnostic::listed;
use crate::rules::language::common;
use crate::rules::{Diagnostic, Source};
use crate::schema::{AttributeSchema, Usage, check_local_name};
use crate::syntax::{Attribute, Expr, ExprKind, Name, Step, StepKind};

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for (described, argument, schema) in source.language_arguments() {
        let (Some(block), value) = (&described.block, &argument.value) else { continue };
        let refuse = |message: &str| Diagnostic::new(&RULE, value.span, message);
        match (argument.name.name.as_str(), schema.usage) {
            _ if matches!(value.kind, ExprKind::Unparsed(_)) => {}
            ("language", _) if value.as_str().is_some() => found.push(refuse("an edition has no quotes")),
            ("events", _) if block.kind.name == "action_trigger" => {
                found.extend(trigger_list(argument, triggers::event))
            }
            (_, Usage::Keyword) => found.extend(keyword(argument, schema)),
            _ if !described.file.kind.is_configuration() => {}
            ("depends_on", _) => found.extend(each_of(argument, dependency)),
            ("ignore_changes", _) if word(value).is_some_and(|word| word == "all") => {}
            ("ignore_changes", _) => found.extend(each_of(argument, ignored_path)),
            ("replace_triggered_by", _) => {
                found.extend(each_of(argument, |it| triggers::replacement_trigger(module, it)))
            }
            ("actions", _) => found.extend(trigger_list(argument, |it| triggers::triggered_action(module, it))),
            ("default" | "required_version", _) => {}
            (name, _) if schema.constant && value.kind == ExprKind::Null => {
                found.push(refuse(&format!("`{name}` cannot be null\nleave the argument out")));
            }
            ("condition", _) if block.kind.name == "validation" => found.extend(validation_condition(module, value)),
            ("condition", _) if block.kind.name != "action_trigger" => {
                found.extend(common::check_constant_condition(&RULE, value, module.references_in(value.span)));
            }
            (name, Usage::Address) if value.as_reference().is_none() => {
                found.push(refuse(&format!("`{name}` takes an address such as `aws_instance.web`, without quotes")));
            }
            ("provider", _) => found.extend(provider_reference(value)),
            _ => {}
        }
    }
}

fn word(expr: &Expr) -> Option<&Name> {
    if let ExprKind::Variable(word) = &expr.kind { Some(word) } else { None }
}

/// Quotes around a keyword or a reference are a legacy form that still works.
fn keyword(argument: &Attribute, schema: &AttributeSchema) -> Option<Diagnostic> {
    let allowed = schema.facts.as_ref()?.allowed.as_ref().filter(|allowed| !allowed.open)?;
    let written = word(&argument.value).or(argument.value.as_str());
    let message = format!("`{}` must be {}", argument.name.name, listed(&allowed.values, "or"));
    written
        .is_none_or(|written| !allowed.values.contains(written))
        .then(|| Diagnostic::new(&RULE, argument.value.span, message))
}

fn each_of(list: &Attribute, problem: impl Fn(&Expr) -> Option<&'static str>) -> Vec<Diagnostic> {
    common::check_list(&RULE, list, |element| Some(Diagnostic::new(&RULE, element.span, problem(element)?)))
}

fn trigger_list(argument: &Attribute, problem: impl Fn(&Expr) -> Option<&'static str>) -> Vec<Diagnostic> {
    each_of(argument, problem).into_iter().chain(triggers::empty_or_repeated(argument)).collect()
}

/// In OpenTofu, a key can follow the alias.
pub(super) fn provider_reference(expr: &Expr) -> Option<Diagnostic> {
    let is_well_formed = match expr.as_provider_reference() {
        Some((_, [])) => true,
        Some((_, [alias] | [alias, Step { kind: StepKind::Index(_), .. }])) => alias.as_attribute().is_some(),
        Some(_) => false,
        None => matches!(expr.kind, ExprKind::String(_) | ExprKind::Unparsed(_)),
    };
    if !is_well_formed {
        let message = "expected the name of a provider configuration, such as `aws.west`";
        return Some(Diagnostic::new(&RULE, expr.span, message));
    }
    let error = check_local_name(&ProviderName::written_as(expr)?.local_name).err()?;
    Some(Diagnostic::new(&RULE, expr.span, error.to_string()))
}

fn is_static(step: &Step) -> bool {
    InstanceKey::of(step) != Some(InstanceKey::Computed)
        || matches!(step.kind, StepKind::Index(Expr { kind: ExprKind::Bool(_) | ExprKind::Null, .. }))
}

fn dependency(expr: &Expr) -> Option<&'static str> {
    let Some((root, steps)) = expr.as_reference().filter(|(_, steps)| steps.iter().all(is_static)) else {
        return expr
            .as_str()
            .is_none()
            .then_some("`depends_on` takes plain references, with no computed key, splat or call");
    };
    let (Target::Symbol(symbol), used) = parse_target(&root.name, steps) else { return None };
    let mut rest = &steps[used..];
    if matches!(symbol, Symbol::Resource { .. } | Symbol::Call(_)) {
        rest = &rest[usize::from(rest.first().is_some_and(|key| key.as_attribute().is_none()))..];
    }
    // An output of a module is an object of its own.
    let names_part = rest.len() > usize::from(matches!(symbol, Symbol::Call(_)));
    names_part.then_some("`depends_on` takes a whole object, not one of its attributes")
}

fn ignored_path(expr: &Expr) -> Option<&'static str> {
    match expr.as_str() {
        Some(quoted) => (quoted == "*").then_some("the wildcard is gone: write `ignore_changes = all`"),
        None => expr
            .as_reference()
            .is_none_or(|(_, steps)| !steps.iter().all(is_static))
            .then_some("`ignore_changes` takes plain attribute paths, with no computed key, splat or call"),
    }
}

fn validation_condition(module: &Module, condition: &Expr) -> Option<Diagnostic> {
    let variable = &module.declaration_around(condition.span)?.symbol;
    // A faulty reference has a finding of its own, and may be meant for this variable.
    let may_be_own = |reference: &Reference| match &reference.target {
        Target::Symbol(symbol) => symbol == variable || module.declaration(symbol).is_none(),
        target => matches!(target, Target::Incomplete(_)),
    };
    if module.references_in(condition.span).iter().any(may_be_own) {
        return None;
    }
    Some(Diagnostic::new(&RULE, condition.span, format!("the condition must refer to `{variable}`")))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_forms_that_terraform_cannot_read() {
        crate::rules::testing::check_all(
            r#"
variable "key" {
  validation {
    condition     = true
    error_message = "No."
  }
}
resource "terraform_data" "many" { count = 2 }
resource "terraform_data" "main" {
  count      = 2
  provider   = true ? terraform : terraform
  depends_on = [terraform_data.many[count.index], terraform_data.many[0].id]
  lifecycle {
    ignore_changes       = ["*", input[var.key]]
    replace_triggered_by = [var.key]
    precondition {
      condition     = false
      error_message = "No."
    }
  }
  provisioner "local-exec" {
    command = "true"
    when    = delete
  }
}
output "late" {
  value      = 1
  depends_on = terraform_data.many
}
moved {
  from = "terraform_data.old"
  to   = terraform_data.many
}
"#,
            expect![[r#"
                main.tf:3 error at «true»: the condition must refer to `var.key`
                main.tf:10 error at «true ? terraform : terraform»: expected the name of a provider configuration, such as `aws.west`
                main.tf:11 error at «terraform_data.many[count.index]»: `depends_on` takes plain references, with no computed key, splat or call
                main.tf:11 error at «terraform_data.many[0].id»: `depends_on` takes a whole object, not one of its attributes
                main.tf:13 error at «"*"»: the wildcard is gone: write `ignore_changes = all`
                main.tf:13 error at «input[var.key]»: `ignore_changes` takes plain attribute paths, with no computed key, splat or call
                main.tf:14 error at «var.key»: `replace_triggered_by` can refer only to managed resources
                  help: put any other value in the `input` of a `terraform_data` resource, and refer to that
                main.tf:16 error at «false»: the condition must refer to something, or it checks nothing
                main.tf:22 error at «delete»: `when` must be `create` or `destroy`
                main.tf:27 error at «terraform_data.many»: `depends_on` must be a list that is written out in brackets
                main.tf:30 error at «"terraform_data.old"»: `from` takes an address such as `aws_instance.web`, without quotes
            "#]],
        );
    }

    #[test]
    fn accepts_legacy_and_json_forms() {
        crate::rules::testing::check_all(
            r#"
variable "key" {}
module "remote" { source = "acme/child/aws" }
resource "terraform_data" "many" { count = 2 }
resource "terraform_data" "main" {
  count      = 2
  provider   = "terraform"
  depends_on = ["terraform_data.many", terraform_data.many[0], var.key, module.remote.output]
  lifecycle {
    ignore_changes       = ["input", input.0, input["a"]]
    replace_triggered_by = [terraform_data.many[count.index].id]
  }
  provisioner "local-exec" {
    command = "true"
    when    = "destroy"
  }
}
#- more.tf.json
{ "resource": { "terraform_data": { "json": { "depends_on": ["terraform_data.many"], "lifecycle": { "ignore_changes": "all" } } } } }
"#,
            expect![[""]],
        );
    }

    #[test]
    fn the_null_provider_can_be_named() {
        crate::rules::testing::check_all(
            r#"
provider "null" {}
provider "null" { alias = "other" }
resource "null_resource" "plain" { provider = null }
resource "null_resource" "aliased" { provider = null.other }
module "child" {
  source    = "./child"
  providers = { null = null, null.second = null.other }
}
#- child/main.tf
terraform {
  required_providers {
    null = { source = "hashicorp/null", configuration_aliases = [null.second] }
  }
}
resource "null_resource" "passed" { provider = null.second }
"#,
            expect![""],
        );
    }
}
