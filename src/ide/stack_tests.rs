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
    expect![[r#"
        $0 → language component locals output provider removed required_providers stack variable
        component "a" { $0 } → source depends_on for_each inputs providers version
        component "a" { source = "./net" inputs = { $0 } } → cidr
        component "a" { source = "./net" providers = { $0 } } → random
        component "a" { providers = { random = provider.random.$0 } } → main
        component "a" { depends_on = [$0] } → component.net component.each
        provider "aws" "a" { config { $0 } } → access_key allowed_account_ids custom_ca_bundle ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode forbidden_account_ids http_proxy https_proxy insecure max_retries
        locals { a = $0 } → var.regions local.range provider.random.main component.net.vpc component.each[""].vpc var local provider component terraform
        locals { a = local.$0 } → range
        locals { a = component.$0 } → net each
        locals { a = component.net.$0 } → vpc
        locals { a = component.net.vpc.$0 } → cidr id
        locals { a = [for one in component.each : one.$0] } → vpc
    "#]].assert_eq(&table(&cases, |case| offered("more.tfcomponent.hcl", case)));
}

#[test]
fn completes_in_a_deployment_file() {
    let cases = [
        "$0",
        "deployment \"a\" { inputs = { $0 } }",
        "deployment \"a\" { inputs = { tier = \"$0\" } }\n#- tier.tfcomponent.hcl\nvariable \"tier\" {\n\
         validation { condition = contains([\"free\", \"paid\"], var.tier) }\n}",
        "store \"$0\"",
        "store \"varset\" \"a\" { category = \"$0\" }",
        "locals { a = $0 }",
        "locals { a = identity_token.aws.$0 }",
        "publish_output \"a\" { value = deployment.prod.$0 }",
        "deployment_auto_approve \"a\" {\ncheck { condition = context.plan.changes.$0 }\n}",
    ];
    expect![[r#"
        $0 → deployment deployment_auto_approve deployment_group identity_token locals orchestrate publish_output store upstream_input
        deployment "a" { inputs = { $0 } } → regions
        deployment "a" { inputs = { tier = "$0" } } #- tier.tfcomponent.hcl variable "tier" { validation { condition = contains(["free", "paid"], var.tier) } } → free paid
        store "$0" → tfvars varset
        store "varset" "a" { category = "$0" } → terraform env
        locals { a = $0 } → local.range deployment.prod.ids identity_token.aws identity_token local deployment true false null abs
        locals { a = identity_token.aws.$0 } → audience jwt jwt_filename
        publish_output "a" { value = deployment.prod.$0 } → ids
        deployment_auto_approve "a" { check { condition = context.plan.changes.$0 } } → add change import remove total
    "#]].assert_eq(&table(&cases, |case| offered("more.tfdeploy.hcl", case)));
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
    expect![[r#"
        compo$0nent "net" → component  A module that is planned and applied by itself, with a state of its own. Its outputs are read as `component.NAME.OUTPUT`.
        component "n$0et" → component.net  Required inputs: `cidr`.  Outputs: `vpc`.
        ci$0dr = local → cidr: string  Required  The range.
        cidr = local.ra$0nge → local.range: string  "10.0.0.0/16"
        component.net.v$0pc → component.net.vpc: object({ cidr = string, id = string })  The network.
        provider.random.ma$0in → provider.random.main  `hashicorp/random` is assumed to match the bundled schema of 3.9.0, since no version is locked.
        var.reg$0ions → var.regions: set(string)  Required: it has no default.
        identity_token "a$0ws" → identity_token.aws  A token that proves the deployment's identity to a cloud, read as `identity_token.NAME.jwt`.
        regions = local.ra$0nge → local.range: tuple  ["eu"]
    "#]].assert_eq(&table(&cases, text));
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
    expect![[r#"
        "./n$0et" → net/main.tf:1, 0 places
        ci$0dr = local → net/main.tf:1, 4 places
        cidr = local.ra$0nge → main.tfcomponent.hcl:6, 2 places
        regions = local.ra$0nge → main.tfdeploy.hcl:2, 2 places
        one.v$0pc → net/main.tf:6, 3 places
        provider.random.ma$0in → main.tfcomponent.hcl:7, 3 places
        reg$0ions = local → main.tfcomponent.hcl:5, 3 places
        deployment.prod.i$0ds → main.tfcomponent.hcl:19, 2 places
    "#]]
    .assert_eq(&table(&cases, places));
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
    expect![[r#"
        variable "ci$0dr" → net/main.tf:1 net/main.tf:8 main.tfcomponent.hcl:10 main.tfcomponent.hcl:16
        output "v$0pc" → net/main.tf:6 main.tfcomponent.hcl:16 main.tfcomponent.hcl:21
        variable "reg$0ions" → main.tfcomponent.hcl:5 main.tfcomponent.hcl:14 main.tfdeploy.hcl:3
        locals { ra$0nge = " → main.tfcomponent.hcl:6 main.tfcomponent.hcl:10
        "random" "ma$0in" → main.tfcomponent.hcl:7 main.tfcomponent.hcl:11 main.tfcomponent.hcl:17
        component "n$0et" → cannot rename `component.net`: it has a state under this name, and a stack has no `moved` block
        output "i$0ds" → cannot rename `output.ids`: it may be used by this name outside the code
    "#]].assert_eq(&table(&cases, edited));
}
