//! Decides which fixes may be made without asking. No rule has a say in this.
//!
//! A safe fix leaves the plan as it is, or is the one way to make Terraform accept what the text already says. So none
//! picks a near miss, drops a value that has an effect, or writes a value of its own.

use crate::module::{FileKind, LinkedModule, Module, Snapshot, Symbol};
use crate::rules::{Diagnostic, Fix, Policy, Severity, edits};
use crate::schema::Address;
use crate::syntax::{Item, Span};

/// The safe fix of a finding that `policy` has been applied to, if it has one.
pub fn safe_fix(snapshot: &Snapshot, linked: &LinkedModule, policy: &Policy, finding: &Diagnostic) -> Option<Fix> {
    let ([fix], module) = (&finding.fixes[..], &*linked.module) else { return None };
    // What is safe for one module that holds a linked file may not be for another.
    let is_own = |span: Span| module.file(span.file).is_some_and(|file| snapshot.copies_of(file).is_empty());
    if !fix.edits.iter().all(|edit| is_own(edit.span)) || module.has_syntax_errors() || module.may_hide_declarations() {
        return None;
    }
    // Terraform refuses the code as it is, so there is no plan to change. A severity from the settings tells nothing.
    let is_refused = finding.severity == Severity::Error && !policy.severities.contains_key(&finding.code);
    let is_safe = match finding.code.as_str() {
        "unused-ignore" | "comment-syntax" | "legacy-index" => true,
        "legacy-interpolation" | "legacy-lookup" | "missing-provider-source" => {
            fix.edits.iter().all(|edit| !has_comment(module, edit.span))
        }
        "unused-declaration" => return removal_of_local(module, fix),
        "undeclared-provider" => names_only_what_is_implied(linked),
        "exposed-secret" => is_refused,
        "invalid-value" => is_refused && changes_only_case(module, fix),
        _ => false,
    };
    is_safe.then(|| fix.clone())
}

/// Whether a safe fix may bring this finding about: removing one declaration can leave another unused.
pub fn may_follow_a_safe_fix(finding: &Diagnostic) -> bool {
    finding.severity > Severity::Warning || finding.is_of("unused-declaration") || finding.is_of("unused-ignore")
}

/// A variable may be set from outside, and a data source's read may be meant to fail, so only local values go.
fn removal_of_local(module: &Module, fix: &Fix) -> Option<Fix> {
    let local = module.declaration_around(fix.removes?).filter(|it| matches!(it.symbol, Symbol::Local(_)))?;
    let (span, address) = (local.item.span(), local.symbol.to_string());
    // Code that is commented out, or that only the other of Terraform and OpenTofu loads, may want it.
    let is_mentioned = module.files.iter().any(|file| mentions(&file.tree.text, &address));
    if local.has_overrides || is_mentioned || has_comment(module, span) {
        return None;
    }
    let Some(Item::Block(block)) = module.items_around(span).next() else { return None };
    let is_last = block.body.items.len() == 1 && !has_comment(module, block.span);
    Some(Fix::new(&fix.title, [edits::remove_item(module, if is_last { block.span } else { span })]))
}

fn mentions(text: &str, address: &str) -> bool {
    let continues_name = |character: char| character.is_alphanumeric() || character == '_' || character == '-';
    text.match_indices(address).any(|(start, _)| !text[start + address.len()..].starts_with(continues_name))
}

/// Whether there is a comment in the item's lines, or in the line above. It may say why the item is kept.
fn has_comment(module: &Module, item: Span) -> bool {
    let Some(tree) = module.file(item.file).map(|file| &file.tree) else { return true };
    let line_above = tree.text[..item.start as usize].rmatch_indices('\n').nth(1).map_or(0, |(newline, _)| newline + 1);
    let later = &tree.comments()[tree.comments().partition_point(|comment| comment.end as usize <= line_above)..];
    later.first().is_some_and(|comment| comment.start < edits::line_end(&tree.text, item.end))
}

/// Whether the new entry says what `init` assumes anyway. A module may have only one `required_providers` block, and
/// Terragrunt often generates it, so none is added.
fn names_only_what_is_implied(linked: &LinkedModule) -> bool {
    let module = &linked.module;
    let mut settings = module.unnamed_blocks_of("terraform");
    let mut undeclared = linked.providers.iter().filter(|(name, _)| !module.requirements.contains_key(*name));
    settings.any(|block| block.body.blocks_of("required_providers").next().is_some())
        && module.files.iter().all(|file| file.kind != FileKind::Override)
        && undeclared
            .all(|(name, provider)| provider.address.is_built_in() || provider.address == Address::implied(name))
}

fn changes_only_case(module: &Module, fix: &Fix) -> bool {
    fix.edits.iter().all(|edit| module.text(edit.span).eq_ignore_ascii_case(&edit.text))
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::module::fixture::Fixture;
    use crate::rules::testing::findings;

    /// Lists every fix that is offered, and marks the safe ones.
    fn check(policy: &Policy, text: &str, expected: Expect) {
        let fixture = Fixture::new(text);
        let mut found = findings(&fixture);
        policy.apply(&fixture.snapshot, &mut found);
        let mut shown = String::new();
        for finding in &found {
            let linked = fixture.snapshot.module_of(finding.span.file).unwrap();
            let verdict = if safe_fix(&fixture.snapshot, linked, policy, finding).is_some() { "safe" } else { "ask " };
            finding.fixes.iter().for_each(|fix| shown += &format!("{verdict} {}\n", fix.title));
        }
        expected.assert_eq(&shown);
    }

    #[test]
    fn only_a_local_value_that_nothing_speaks_of_is_removed() {
        check(
            &Policy::default(),
            r#"
variable "spare" {}
data "terraform_remote_state" "spare" { backend = "local" }
locals {
  spare = 1

  # Read with `terraform console`.
  explained = 1
  trailing = 1 # Likewise.

  paused = 1
}

# output "paused" { value = local.paused }
"#,
            expect![[r#"
                ask  Remove variable `spare`
                ask  Remove data source `spare`
                safe Remove local value `spare`
                ask  Remove local value `explained`
                ask  Remove local value `trailing`
                ask  Remove local value `paused`
            "#]],
        );
    }

    #[test]
    fn a_guess_or_a_placeholder_is_never_safe() {
        check(
            &Policy::default(),
            r#"
terraform {
  backend "local" {}
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}
variable "pw" { sensitive = true }
output "pw" { value = [var.pw, var.absent] }
resource "random_pet" "implied" {}
resource "aws_ecr_repository" "case" {
  name                 = "app"
  image_tag_mutability = "mutable"
}
resource "aws_ecr_repository" "typos" {
  force_delte          = true
  image_tag_mutability = "MUTABEL"
  arn                  = "a"
}
#- guessed/main.tf
terraform {
  required_providers {}
}
resource "kafka_quota" "a" { entity_type = "user" }
#- blockless/main.tf
resource "random_pet" "a" {}
"#,
            expect![[r#"
                safe Mark the output as sensitive
                ask  Declare variable `absent`
                safe Require `hashicorp/random`
                safe Change to "MUTABLE"
                ask  Add the required argument
                ask  Change to `force_delete`
                ask  Change to "MUTABLE"
                ask  Remove `arn`
                ask  Require `mongey/kafka`
                ask  Require `hashicorp/random`
            "#]],
        );
    }

    #[test]
    fn a_raised_severity_makes_no_fix_safe() {
        check(
            &Policy { severities: [("exposed-secret".into(), Some(Severity::Error))].into() },
            "provider \"terraform\" {}\nvariable \"pw\" { sensitive = true }\noutput \"pw\" { value = var.pw }\n",
            expect![[r#"
                ask  Mark the output as sensitive
            "#]],
        );
    }
}
