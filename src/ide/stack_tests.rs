//! Completion, hover, navigation and rename in a stack.

use expect_test::expect;

use super::completion::completions;
use super::hover::hover;
use super::navigation::{definition, references};
use super::rename::{NoSurroundings, RefusedEdit, rename};
use crate::module::fixture::Fixture;

const STACK: &str = r#"
#- net/main.tf
variable "cidr" {
  description = "The range."
  type        = string
}
resource "random_pet" "name" {}
output "vpc" {
  description = "The network."
  value       = { id = random_pet.name.id, cidr = var.cidr }
}
#- main.tfcomponent.hcl
required_providers {
  random = { source = "hashicorp/random", version = "~> 3.5" }
  aws    = { source = "hashicorp/aws", version = "~> 6.0" }
}
variable "regions" { type = set(string) }
locals { range = "10.0.0.0/${8 + 8}" }
provider "random" "main" {}
component "net" {
  source    = "./net"
  inputs    = { cidr = local.range }
  providers = { random = provider.random.main }
}
component "each" {
  for_each  = var.regions
  source    = "./net"
  inputs    = { cidr = component.net.vpc.cidr }
  providers = { random = provider.random.main }
}
output "ids" {
  type  = list(string)
  value = [for one in component.each : one.vpc.id]
}
#- main.tfdeploy.hcl
identity_token "aws" { audience = ["aws"] }
locals { range = ["eu"] }
deployment "prod" { inputs = { regions = local.range } }
publish_output "ids" { value = deployment.prod.ids }
"#;

/// The stack, with the cursor where `context` has it.
fn at(context: &str) -> Fixture {
    let plain = context.replace("$0", "");
    assert!(STACK.contains(&plain), "{plain}");
    Fixture::new(&STACK.replacen(&plain, context, 1))
}

fn table(cases: &[&str], answer: impl Fn(&str) -> String) -> String {
    cases.iter().map(|case| format!("{} → {}\n", case.replace('\n', " "), answer(case))).collect()
}

fn offered(file: &str, text: &str) -> String {
    let fixture = Fixture::new(&format!("{STACK}#- {file}\n{text}\n"));
    let items = completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default();
    Vec::from_iter(items.iter().take(10).map(|item| item.label.as_str())).join(" ")
}

#[test]
fn completes_in_a_component_file() {
    let cases = [
        "$0",
        "component \"a\" {\n$0\n}",
        "component \"a\" {\nsource = \"./net\"\ninputs = { $0 }\n}",
        "component \"a\" {\nsource = \"./net\"\nproviders = { $0 }\n}",
        "component \"a\" {\nproviders = { random = provider.random.$0 }\n}",
        "component \"a\" { depends_on = [$0] }",
        "provider \"aws\" \"a\" {\nconfig {\n$0\n}\n}",
        "locals { a = $0 }",
        "locals { a = local.$0 }",
        "locals { a = component.$0 }",
        "locals { a = component.net.$0 }",
        "locals { a = component.net.vpc.$0 }",
        "locals { a = [for one in component.each : one.$0] }",
    ];
    expect![""].assert_eq(&table(&cases, |case| offered("more.tfcomponent.hcl", case)));
}

#[test]
fn completes_in_a_deployment_file() {
    let cases = [
        "$0",
        "deployment \"a\" { inputs = { $0 } }",
        "store \"$0\"",
        "store \"varset\" \"a\" { category = \"$0\" }",
        "locals { a = $0 }",
        "locals { a = identity_token.aws.$0 }",
        "publish_output \"a\" { value = deployment.prod.$0 }",
        "deployment_auto_approve \"a\" {\ncheck { condition = context.plan.changes.$0 }\n}",
    ];
    expect![""].assert_eq(&table(&cases, |case| offered("more.tfdeploy.hcl", case)));
}

#[test]
fn hovers_describe_declarations_inputs_and_outputs() {
    let cases = [
        "compo$0nent \"net\"",
        "component \"n$0et\"",
        "ci$0dr = local",
        "cidr = local.ra$0nge",
        "component.net.v$0pc",
        "provider.random.ma$0in",
        "var.reg$0ions",
        "identity_token \"a$0ws\"",
        "regions = local.ra$0nge",
    ];
    let text = |case: &str| {
        let fixture = at(case);
        let found = hover(&fixture.snapshot, fixture.cursor());
        found.map(|found| found.contents.to_plain_text().replace('\n', " ")).unwrap_or_default()
    };
    expect![""].assert_eq(&table(&cases, text));
}

#[test]
fn names_lead_to_their_declarations_and_uses() {
    let cases = [
        "\"./n$0et\"",
        "ci$0dr = local",
        "cidr = local.ra$0nge",
        "regions = local.ra$0nge",
        "one.v$0pc",
        "provider.random.ma$0in",
        "reg$0ions = local",
        "deployment.prod.i$0ds",
    ];
    let places = |case: &str| {
        let fixture = at(case);
        let declared = definition(&fixture.snapshot, fixture.cursor()).into_iter().map(|span| fixture.place(span));
        format!(
            "{}, {} places",
            Vec::from_iter(declared).join(" "),
            references(&fixture.snapshot, fixture.cursor()).len()
        )
    };
    expect![""].assert_eq(&table(&cases, places));
}

#[test]
fn renames_what_has_no_state_and_no_outside_user() {
    let cases = [
        "variable \"ci$0dr\"",
        "output \"v$0pc\"",
        "variable \"reg$0ions\"",
        "locals { ra$0nge = \"",
        "\"random\" \"ma$0in\"",
        "component \"n$0et\"",
        "output \"i$0ds\"",
    ];
    let edited = |case: &str| {
        let fixture = at(case);
        match rename(&fixture.snapshot, &NoSurroundings, fixture.cursor(), "new") {
            Ok(edits) => {
                let renamed = edits.iter().filter(|edit| edit.text.contains("new"));
                Vec::from_iter(renamed.map(|edit| fixture.place(edit.span))).join(" ")
            }
            Err(RefusedEdit(reason)) => reason,
        }
    };
    expect![""].assert_eq(&table(&cases, edited));
}
