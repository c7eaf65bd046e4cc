//! Reports a value of the right type that is refused all the same.

use super::described::{self, DescribedValue};
use crate::eval::{Evaluator, FaultKind};
use crate::module::UnitProblemKind;
use crate::rules::diagnostic::shown;
use crate::rules::{Diagnostic, Source, faults, language, releases, terragrunt};
use crate::schema::broken_by_parts;
use crate::value::Value;

rule!("invalid-value", Error, written: check_written, evaluated: check_evaluated);

fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    language::check_value_file_validations(source, &RULE, found);
    terragrunt::report_problems(source, &RULE, UnitProblemKind::InvalidValue, found);
}

fn check_evaluated(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    language::check_validations(evaluator, &RULE, found);
    releases::enabled::check_values(evaluator, &RULE, found);
    releases::provider_instances::check_literal_keys(evaluator, &RULE, found);
    faults::report_kind(evaluator, found, &RULE, FaultKind::InvalidValue);
    described::check_all(evaluator, found);
}

pub(super) fn check(described: DescribedValue) -> Option<Diagnostic> {
    let DescribedValue { resource, argument, name, value, facts, .. } = described;
    let described = DescribedValue { span: argument.value_span(), ..described };
    let finding = match facts.check(value).or_else(|| facts.check_items(value)) {
        Some(violation) => {
            let count = value.elements().filter(|_| !value.marks.sensitive).map(|elements| elements.len().to_string());
            let message = format!("`{name}` {}, not {}", violation.expectation, count.unwrap_or_else(|| shown(value)));
            described.suggest(described.report(&RULE, message).topic(""), violation.suggestion.as_deref())
        }
        None if let Some((key, violation)) = facts.check_keys(value) => {
            let message = format!("a key of `{name}` {}, not {}", violation.expectation, shown(&key));
            let finding = described.report(&RULE, message).topic("");
            match violation.suggestion {
                Some(meant) => finding.help(format!("did you mean `{meant}`?")),
                None => finding,
            }
        }
        None => {
            let broken = broken_by_parts(outline_of(value)?, facts.length.as_ref(), facts.pattern.as_ref())?;
            described.report(&RULE, format!("`{name}` {broken}")).topic("")
        }
    };
    if facts.curated {
        Some(finding)
    } else {
        finding.resting_on_release(resource.confidence(), resource.provider.as_deref())
    }
}

/// What is known of a string that is built from parts, of which some are not known.
pub(super) fn outline_of(value: &Value) -> Option<&str> {
    let (outline, _) = value.as_template().filter(|_| value.as_str().is_none() && !value.marks.sensitive)?;
    Some(outline)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn sees_through_locals_and_keeps_secrets() {
        check(
            &RULE,
            r#"
locals { kinds = { a = "user", b = "User" } }
resource "kafka_quota" "each" {
  for_each    = local.kinds
  entity_type = each.value
}
resource "kafka_quota" "secret" { entity_type = sensitive("User") }
"#,
            expect![[r#"
                main.tf:4 error at «each.value»: `entity_type` must be one of `user`, `client-id`, `ip`, not "User" (in `kafka_quota.each["b"]`)
                  help: did you mean `user`?
                  main.tf:1: the value is written here
                  fix: Change to "user"
                main.tf:6 error at «sensitive("User")»: `entity_type` must be one of `user`, `client-id`, `ip`, not (sensitive)
            "#]],
        );
    }

    #[test]
    fn a_name_is_judged_by_the_parts_that_are_known() {
        check(
            &RULE,
            r#"
variable "stage" {}
resource "azurerm_storage_account" "long" { name = "${var.stage}applicationdiagnosticslogs" }
resource "azurerm_storage_account" "fine" { name = "shop${var.stage}logs" }
"#,
            expect![[r#"
                main.tf:2 warning at «"${var.stage}applicationdiagnosticslogs"»: `name` must be between 3 and 24 characters long, and its known parts have 26 characters already (assuming hashicorp/azurerm 4.74.0)
            "#]],
        );
    }

    #[test]
    fn judges_the_keys_and_values_of_a_map_and_the_ends_of_a_name() {
        check(
            &RULE,
            r#"
resource "kubernetes_namespace_v1" "main" {
  metadata {
    name        = "shop-"
    labels      = { team = "web shop", "app.kubernetes.io/name" = "shop" }
    annotations = { "cost centre" = "12" }
  }
}
resource "kubernetes_namespace_v1" "unsent" {
  metadata { annotations = { "cost centre" = null } }
}
"#,
            expect![[r#"
                main.tf:3 warning at «"shop-"»: `name` must be a value that does not end with `-`, not "shop-" (assuming hashicorp/kubernetes 3.1.0)
                main.tf:4 warning at «{ team = "web shop", "app.kubernetes.io/name" = "shop" }»: `labels` must be free of spaces and `!`, not "web shop" (assuming hashicorp/kubernetes 3.1.0)
                main.tf:5 warning at «{ "cost centre" = "12" }»: a key of `annotations` must be free of spaces and `!`, not "cost centre" (assuming hashicorp/kubernetes 3.1.0)
            "#]],
        );
    }

    #[test]
    fn a_default_gives_a_warning_and_an_empty_one_nothing() {
        check(
            &RULE,
            r#"
variable "kind" { default = "group" }
variable "unset" { default = "" }
resource "kafka_quota" "default" { entity_type = var.kind }
resource "kafka_quota" "placeholder" { entity_type = var.unset }
variable "prompt" { default = "<your type>" }
resource "kafka_quota" "prompt" { entity_type = var.prompt }
"#,
            expect![[r#"
                main.tf:3 warning at «var.kind»: `entity_type` must be one of `user`, `client-id`, `ip`, not "group"
                  help: this rests on a variable's default or tfvars value, which may be overridden
                  main.tf:1: the value is written here
            "#]],
        );
    }

    #[test]
    fn a_fault_that_a_call_causes_is_reported_at_that_call() {
        check(
            &RULE,
            r#"
module "outer" {
  source = "./outer"
  kinds  = ["user", "group"]
}
module "off" {
  source = "./outer/inner"
  create = false
  kind   = ""
}
#- outer/main.tf
variable "kinds" { type = set(string) }
module "inner" {
  for_each = var.kinds
  source   = "./inner"
  kind     = lower(each.value)
}
#- outer/inner/main.tf
variable "create" { default = true }
variable "kind" {}
resource "kafka_quota" "this" {
  count       = var.create ? 1 : 0
  entity_type = var.kind
  config      = { producer_byte_rate = 1 }
}
"#,
            expect![[r#"
                main.tf:3 error at «kinds»: in `module.outer`: in `module.inner["group"]`: `entity_type` must be one of `user`, `client-id`, `ip`, not "group" (in `kafka_quota.this[0]`)
                  outer/main.tf:5: the called module fails here
                  outer/inner/main.tf:5: the called module fails here
            "#]],
        );
    }

    #[test]
    fn an_expression_that_is_never_evaluated_may_fail() {
        check(
            &RULE,
            r#"
resource "terraform_data" "off" { count = 0 }
resource "terraform_data" "also_off" {
  count = 0
  input = terraform_data.off[0].id
}
output "guarded" { value = length(terraform_data.off) > 0 ? terraform_data.off[0].id : null }
output "fails" { value = terraform_data.off[0].id }
"#,
            expect![[r#"
                main.tf:7 error at «[0]»: `terraform_data.off` has no instance `0`
                  help: its instances are numbered from 0 to one less than its `count`
            "#]],
        );
    }

    #[test]
    fn a_call_that_fails_a_precondition_is_reported() {
        crate::rules::testing::check_all(
            r#"
module "child" {
  source = "./child"
  size   = 1
}
#- child/main.tf
variable "size" { default = 0 }
resource "terraform_data" "main" {
  lifecycle {
    precondition {
      condition     = var.size > 2
      error_message = "Needs three nodes."
    }
  }
}
"#,
            expect![[r#"
                main.tf:3 error at «size»: in `module.child`: the precondition fails: Needs three nodes.
                  child/main.tf:5: the called module fails here
            "#]],
        );
    }

    #[test]
    fn what_switches_a_block_off_is_not_its_value_inside() {
        crate::rules::testing::check_all(
            r#"
variable "kind" { default = "none" }
locals {
  kind     = "none"
  typo     = "User"
  wanted   = var.kind != "none"
  accounts = { plain = { name = "a" } }
}
resource "kafka_quota" "by_default" {
  count       = local.wanted ? 1 : 0
  entity_type = var.kind
  config      = { producer_byte_rate = 1 }
}
resource "kafka_quota" "by_local" {
  count       = local.kind != "none" ? 1 : 0
  entity_type = local.kind
  config      = { producer_byte_rate = 1 }
}
resource "kafka_quota" "unrelated" {
  count       = local.kind != "none" ? 1 : 0
  entity_type = local.typo
  config      = { producer_byte_rate = 1 }
}
resource "acme_account" "each" {
  for_each = local.accounts
  dynamic "limit" {
    for_each = lookup(each.value, "limit", null) != null ? [1] : []
    content { size = each.value.limit.size }
  }
}
"#,
            expect![[r#"
                main.tf:20 error at «local.typo»: `entity_type` must be one of `user`, `client-id`, `ip`, not "User"
                  help: did you mean `user`?
                  main.tf:4: the value is written here
                  fix: Change to "user"
            "#]],
        );
    }
}
