//! Checks OpenTofu's `enabled`. Each function reports as the rule that it is given.

use std::sync::Arc;

use crate::eval::Evaluator;
use crate::module::{Declaration, enabled_of, repetition_of};
use crate::rules::{Diagnostic, Rule, Source};
use crate::syntax::{Attribute, Item};
use crate::value::Value;

pub fn check_beside_repetition(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for block in source.focus.declarations.iter().filter_map(|declaration| declaration.block()) {
        if let (Some(enabled), Some((by, repetition))) = (enabled_of(block), repetition_of(block)) {
            let message = format!("`enabled` and `{}` cannot both be set", by.keyword());
            found.push(Diagnostic::new(rule, enabled.name.span, message).related(repetition.name.span, "the other"));
        }
    }
}

/// Reports a value that is null or sensitive.
pub fn check_values(evaluator: &Evaluator, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for (enabled, value) in values(evaluator) {
        let problem = match value.marks.sensitive {
            true => "be sensitive, since the plan shows it",
            false if value.is_null() => "be null",
            false => continue,
        };
        found.push(Diagnostic::new(rule, enabled.value.span, format!("`enabled` cannot {problem}")));
    }
}

/// The `enabled` of each block in focus that has one, with its value.
pub fn values<'e>(evaluator: &'e Evaluator) -> impl Iterator<Item = (&'e Arc<Attribute>, Value)> {
    evaluator.focus.iter().filter_map(|declaration: &'e &Declaration| {
        let enabled = enabled_of(declaration.block()?)?;
        Some((enabled, evaluator.value_within(&Item::Attribute(enabled.clone()), enabled.value.span)?))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn it_must_be_a_plain_known_flag() {
        check_all(
            r#"
variable "secret" {
  type      = bool
  sensitive = true
}
resource "terraform_data" "first" {}
resource "terraform_data" "unknown" {
  lifecycle { enabled = terraform_data.first.id != "x" }
}
resource "terraform_data" "null" {
  lifecycle { enabled = null }
}
resource "terraform_data" "sensitive" {
  lifecycle { enabled = var.secret }
}
resource "terraform_data" "counted" {
  count = 1
  lifecycle { enabled = true }
}
"#,
            expect![[r#"
                main.tf:7 warning at «enabled»: `enabled` depends on `terraform_data.first.id`, which is known only after apply: the first plan fails
                  main.tf:5: the unknown value starts here
                main.tf:10 error at «null»: `enabled` cannot be null
                main.tf:13 error at «var.secret»: `enabled` cannot be sensitive, since the plan shows it
                main.tf:17 error at «enabled»: `enabled` and `count` cannot both be set
                  main.tf:16: the other
            "#]],
        );
    }

    #[test]
    fn a_block_that_is_off_reads_as_null() {
        check_all(
            r#"
variable "on" { default = false }
resource "terraform_data" "off" {
  lifecycle { enabled = false }
}
module "off" {
  source = "./kid"
  lifecycle { enabled = false }
}
resource "terraform_data" "optional" {
  lifecycle { enabled = var.on }
}
resource "terraform_data" "follower" {
  input = terraform_data.optional.id
  lifecycle { enabled = var.on }
}
output "bad" { value = [terraform_data.off.id, module.off.name] }
output "good" { value = [try(terraform_data.off.id, null), terraform_data.off[*].id, var.on ? terraform_data.optional.id : null] }
output "guarded" { value = terraform_data.off != null ? terraform_data.off.id : null }
#- kid/main.tf
output "name" { value = "a" }
"#,
            expect![[r#"
                main.tf:16 error at «id»: cannot read `id` of a null value
                main.tf:16 error at «name»: cannot read `name` of a null value
            "#]],
        );
    }
}
