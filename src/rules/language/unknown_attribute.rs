//! Reports an attribute that a resource, an object or a module lacks.

use std::cell::Cell;

use crate::eval::{Evaluator, FaultKind, Secrets};
use crate::module::{Availability, InstanceKey, LinkedModule, Reference, Target, UnitProblemKind, members_of};
use crate::rules::schema::upgrades::ProvidedName;
use crate::rules::source::MAX_SUGGESTIONS;
use crate::rules::{Diagnostic, Source, faults, terragrunt};
use crate::schema::nearest;
use crate::syntax::{Name, Span};

rule!("unknown-attribute", Error, written: check_written, evaluated: check_evaluated);

/// Terraform holds a plain reference against the resource's schema even in `try` and in a branch not taken.
fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    found.extend(source.references().filter_map(|reference| of_resource(source, source.linked, reference)));
    found.extend(source.references().filter_map(|reference| check_context(source, reference)));
    super::foreign_outputs::check(source, &RULE, found);
    terragrunt::report_problems(source, &RULE, UnitProblemKind::MissingAttribute, found);
    super::ignored_changes::check(source, found);
}

/// `linked` declares the resource. For a reference in a test, that is the module under test.
pub(super) fn of_resource(source: &Source, linked: &LinkedModule, reference: &Reference) -> Option<Diagnostic> {
    let member = reference.member.as_ref().filter(|_| reference.key != Some(InstanceKey::Computed))?;
    let (block, schema) = linked.resource_behind(reference)?;
    if schema.block.attributes.contains_key(&member.name) || schema.block.blocks.contains_key(&member.name) {
        return None;
    }
    let names = schema.block.attributes.keys().chain(schema.block.blocks.keys()).map(Name::as_str);
    let owner = source.module.text(reference.span);
    let provider = &**linked.provider_of(block)?;
    let finding = missing(Some(owner), &member.name, member.span);
    let guess = |finding: Diagnostic| finding.suggest(member.span, source.nearest(&member.name, names));
    ProvidedName::explain_absence(ProvidedName::of_read(provider, block, member), finding, guess)?
        .resting_on_release(schema.confidence, [provider])
}

/// Checks the attribute of a name that the language defines, such as `each` or `path`.
fn check_context(source: &Source, reference: &Reference) -> Option<Diagnostic> {
    let (Target::Context(name), None, Some(member)) = (&reference.target, reference.key, &reference.member) else {
        return None;
    };
    let members = members_of(name);
    if members.is_empty() || members.contains(&member.name.as_str()) {
        return None;
    }
    let top = source.module.items_around(reference.span).next()?.as_block()?;
    let unknown = missing(Some(name), &member.name, member.span);
    let is_available = source.module.availability(name, top, reference.span) == Availability::Available;
    is_available.then(|| unknown.suggest(member.span, source.nearest(&member.name, members.iter().copied())))
}

fn check_evaluated(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    let (reported, secrets) = (Cell::new(0), Secrets::new(evaluator.snapshot));
    faults::report(evaluator, found, |fault| {
        let FaultKind::MissingAttribute { owner, name, available } = &fault.kind else { return None };
        let text = |span: Span| evaluator.snapshot.file(span.file).map_or("", |file| file.tree.slice(span));
        let written = text(*owner);
        let has_secret = written.contains(['(', '{']) && secrets.touch(*owner);
        let owner = (!has_secret).then_some(written);
        let is_bare_name = text(fault.span) == name;
        let may_suggest = reported.replace(reported.get() + 1) < MAX_SUGGESTIONS;
        let closest =
            (may_suggest && is_bare_name && !fault.marks.sensitive).then(|| nearest(name, available)).flatten();
        Some(match is_bare_name {
            true => missing(owner, name, fault.span).suggest(fault.span, closest),
            false => Diagnostic::new(&RULE, fault.span, &fault.message),
        })
    });
}

/// `owner` is the text before the attribute, if that may be shown.
pub(super) fn missing(owner: Option<&str>, name: &str, span: Span) -> Diagnostic {
    let quotable = owner.filter(|owner| owner.len() <= 80 && !owner.contains('\n'));
    let owner = quotable.map_or_else(|| "this object".to_owned(), |owner| format!("`{owner}`"));
    Diagnostic::new(&RULE, span, format!("{owner} has no attribute `{name}`"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn follows_types_through_locals_iteration_and_modules() {
        check(
            &RULE,
            r#"
variable "services" { type = map(object({ port = number })) }
resource "terraform_data" "each" {
  for_each = var.services
  input    = each.value.prot
}
module "child" { source = "./child" }
locals {
  ports  = [for service in var.services : service.prot]
  pet    = random_pet.name
  output = module.child.adress
}
resource "random_pet" "name" {}
output "length" { value = local.pet.lenght }
#- child/main.tf
output "address" { value = "a" }
"#,
            expect![[r#"
                main.tf:4 warning at «prot»: `each.value` has no attribute `prot`
                  help: did you mean `port`?
                  help: Terraform fails here as soon as the enclosing `for_each` has an element
                  fix: Change to `port`
                main.tf:8 warning at «prot»: `service` has no attribute `prot`
                  help: did you mean `port`?
                  fix: Change to `port`
                main.tf:10 error at «adress»: `module.child` has no attribute `adress`
                  help: did you mean `address`?
                  fix: Change to `address`
                main.tf:13 warning at «lenght»: `local.pet` has no attribute `lenght` (assuming hashicorp/random 3.9.0)
                  help: did you mean `length`?
                  fix: Change to `length`
            "#]],
        );
    }

    #[test]
    fn try_guards_objects_but_not_plain_references_to_resources() {
        check(
            &RULE,
            r#"
variable "settings" { type = object({ a = string }) }
resource "terraform_data" "one" {}
output "guarded" { value = try(var.settings.b, can(var.settings.c)) }
output "refused" { value = try(terraform_data.one.outpt, null) }
"#,
            expect![[r#"
                main.tf:4 error at «outpt»: `terraform_data.one` has no attribute `outpt`
                  help: did you mean `output`?
                  fix: Change to `output`
            "#]],
        );
    }

    #[test]
    fn an_object_that_is_not_known_keeps_its_attributes() {
        check(
            &RULE,
            r#"
variable "zones" { type = set(string) }
module "cell" {
  source   = "./cell"
  for_each = var.zones
}
resource "terraform_data" "a" { input = { sizes = [1] } }
output "all" { value = [values(module.cell)[*].label, terraform_data.a.output.sizes[0]] }
#- cell/main.tf
output "label" { value = "a" }
"#,
            expect![""],
        );
    }

    #[test]
    fn a_schema_of_another_version_proves_nothing() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 3.0" }
  }
}
resource "aws_eip" "a" {}
locals { address = merge(aws_eip.a, {}) }
output "vpc" { value = [aws_eip.a.vpc, local.address.vpc] }
"#,
            expect![""],
        );
    }

    #[test]
    fn ignored_changes_name_attributes_of_the_resource() {
        crate::rules::testing::check_all(
            r#"
resource "terraform_data" "main" {
  lifecycle { ignore_changes = [input["a"], "input.b", inptu, "outptu", all] }
}
"#,
            expect![[r#"
                main.tf:2 error at «inptu»: `terraform_data` has no attribute `inptu`
                  help: did you mean `input`?
                  fix: Change to `input`
                main.tf:2 error at «"outptu"»: `terraform_data` has no attribute `outptu`
                main.tf:2 error at «all»: `terraform_data` has no attribute `all`
                  help: to ignore everything, write `ignore_changes = all`, without brackets
            "#]],
        );
    }
}
