//! Reports a required argument that is absent or null, and one that another argument needs.

use super::{relations, unset_variables};
use crate::eval::{Evaluator, FaultKind, Resource, Setting};
use crate::module::Symbol;
use crate::rules::diagnostic::listed;
use crate::rules::{DescribedBody, Diagnostic, Fix, Source, edits, faults};
use crate::schema::RelationKind;

rule!("missing-argument", Error, written: check_written, evaluated: check_evaluated);

fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    unset_variables::check(source, &RULE, found);
    found.extend(
        source
            .bodies
            .iter()
            .filter(|described| !described.is_partial)
            .filter_map(|described| check_body(source, described)),
    );
}

fn check_body(source: &Source, described: &DescribedBody) -> Option<Diagnostic> {
    let (shape, block) = (&described.shape, described.block.as_ref()?);
    let required = shape.schemas().flat_map(|schema| &schema.attributes).filter(|(_, attribute)| attribute.required);
    let missing: Vec<_> = required.filter(|(name, _)| !described.mentions(name)).collect();
    let confidence = missing.iter().map(|(name, _)| shape.confidence_in(name)).max()?;
    let names = listed(missing.iter().map(|(name, _)| name), "and");
    let noun = if missing.len() == 1 { "argument" } else { "arguments" };
    let lines: Vec<_> = missing.iter().map(|(name, attribute)| (name, edits::placeholder(attribute))).collect();
    let fix = Fix::new(
        format!("Add the required {noun}"),
        edits::add_arguments(source.module, block, &edits::aligned(&lines)),
    );
    Diagnostic::new(&RULE, block.header(), format!("`{}` needs the {noun} {names}", shape.owner))
        .fix(fix)
        .assuming(shape.assumption.as_deref())
        .resting_on(confidence, shape.provider.as_deref())
}

fn check_evaluated(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    faults::report_kind(evaluator, found, &RULE, FaultKind::MissingVariable);
    let is_root = evaluator.module_instance.call.is_none() && evaluator.snapshot.is_root(&evaluator.module().directory);
    for resource in evaluator.resources() {
        let unmet: Vec<Diagnostic> = match &resource.provider_name {
            _ if matches!(resource.symbol, Symbol::Resource { .. }) => {
                null_arguments(resource).into_iter().chain(unmet_relations(resource)).collect()
            }
            // A provider takes absent arguments from the environment, so its relations name only what must be written.
            Some(name) if evaluator.module().configuration_of(name).is_some() || is_root && name.alias.is_none() => {
                unmet_relations(resource).collect()
            }
            _ => continue,
        };
        let unmet = unmet.into_iter();
        found.extend(
            unmet.filter_map(|diagnostic| diagnostic.resting_on(resource.confidence(), resource.provider.as_deref())),
        );
    }
}

fn null_arguments(resource: &Resource) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for instance in &resource.instances {
        instance.body.walk(&mut |block| {
            for argument in block.arguments.iter().filter(|argument| argument.value.is_null()) {
                if block.attribute_schema(argument).is_some_and(|attribute| attribute.required) {
                    let message = format!("`{}` is required, but this is null", argument.name());
                    found.push(Diagnostic::new(&RULE, argument.value_span(), message).in_instance(resource, instance));
                }
            }
        });
    }
    found
}

fn unmet_relations(resource: &Resource) -> impl Iterator<Item = Diagnostic> {
    relations::of(resource).filter_map(|bound| {
        let is_unset = |path: &&str| bound.setting(path) == Setting::Unset;
        let diagnostic = match bound.relation.kind {
            RelationKind::RequiredWith if bound.subject_is_set() => {
                let absent: Vec<&str> = bound.others().filter(is_unset).collect();
                let message =
                    format!("`{}` also needs {}", bound.name(&bound.relation.subject), bound.names(&absent, "and"));
                Diagnostic::new(&RULE, bound.subject_span().filter(|_| !absent.is_empty())?, message)
            }
            RelationKind::ExactlyOneOf | RelationKind::AtLeastOneOf => {
                let mut group: Vec<&str> = bound.others().chain([bound.relation.subject.as_str()]).collect();
                if !group.iter().all(is_unset) {
                    return None;
                }
                group.sort_unstable();
                let choice = if group.len() > 1 { "one of " } else { "" };
                let message = format!("`{}` needs {choice}{}", bound.owner(resource), bound.names(&group, "or"));
                Diagnostic::new(&RULE, bound.parent.header(), message).topic(group.join(" "))
            }
            _ => return None,
        };
        Some(diagnostic.in_instance(resource, bound.instance))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::module::fixture::Fixture;
    use crate::rules::testing::{check, findings};

    #[test]
    fn reports_absent_and_null_arguments() {
        check(
            &RULE,
            r#"
provider "kafka" {}
output "nothing" {}
resource "random_integer" "absent" {}
resource "random_string" "null" {
  for_each = { short = null }
  length   = each.value
}
"#,
            expect![[r#"
                main.tf:2 error at «output "nothing"»: `output` needs the argument `value`
                  fix: Add the required argument
                main.tf:3 warning at «resource "random_integer" "absent"»: `random_integer` needs the arguments `max` and `min` (assuming hashicorp/random 3.9.0)
                  fix: Add the required arguments
                main.tf:6 warning at «each.value»: `length` is required, but this is null (in `random_string.null["short"]`) (assuming hashicorp/random 3.9.0)
            "#]],
        );
    }

    #[test]
    fn a_provider_block_needs_what_the_environment_cannot_supply() {
        crate::rules::testing::check_all(
            r#"
provider "azurerm" {}
provider "azurerm" { alias = "handed_over" }
provider "azurerm" {
  alias                           = "whole"
  resource_provider_registrations = "None"
  features {}
}
provider "aws" {
  assume_role {
    role_arn = "deployer"
    duration = "3600"
  }
}
"#,
            expect![[r#"
                main.tf:1 warning at «provider "azurerm"»: `azurerm` needs `features` (assuming hashicorp/azurerm 4.74.0)
                main.tf:5 error at «"None"»: `resource_provider_registrations` must be one of `core`, `extended`, `all`, `none`, `legacy`, not "None"
                  help: did you mean `none`?
                  fix: Change to "none"
                main.tf:10 error at «"deployer"»: `role_arn` must be the ARN of a role, not "deployer"
                main.tf:11 error at «"3600"»: `duration` must be a duration with a unit, such as `1h` or `45m`, not "3600"
            "#]],
        );
    }

    #[test]
    fn the_fix_keeps_layout_and_line_endings() {
        let fixture = Fixture::new(
            "resource \"random_integer\" \"a\" { seed = \"a\" }\r\nresource \"random_integer\" \"b\" {\r\n\tmin = 1 # low\r\n}\r\n",
        );
        let fixes =
            findings(&fixture).into_iter().filter(|finding| finding.is_of(&RULE)).flat_map(|finding| finding.fixes);
        let edits: Vec<_> = fixes.flat_map(|fix| fix.edits).collect();
        assert_eq!(
            fixture.edited(&edits),
            "#- main.tf\nresource \"random_integer\" \"a\" {\r\n  seed = \"a\"\r\n  max = 0\r\n  min = 0\r\n}\r\n\
             resource \"random_integer\" \"b\" {\r\n\tmin = 1 # low\r\n\tmax = 0\r\n}\n"
        );
    }

    #[test]
    fn a_caller_may_leave_blank_what_a_block_that_may_not_exist_needs() {
        check(
            &RULE,
            r#"
variable "wanted" {}
module "maybe" {
  source = "./child"
  wanted = var.wanted
  length = null
}
module "surely" {
  source = "./child"
  wanted = true
  length = null
}
#- child/main.tf
variable "wanted" {}
variable "length" {}
resource "random_string" "this" {
  count  = var.wanted ? 1 : 0
  length = var.length
}
"#,
            expect![[r#"
                main.tf:10 warning at «length»: in `module.surely`: `length` is required, but this is null (in `random_string.this[0]`) (assuming hashicorp/random 3.9.0)
                  child/main.tf:5: the called module fails here
            "#]],
        );
    }
}
