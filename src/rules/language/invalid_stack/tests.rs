//! Stacks beside all that is found in them.

use expect_test::{Expect, expect};

use crate::rules::testing::{assert_fixes_work, check_all};

const STACK: &str = r#"
#- net/main.tf
variable "cidr" { type = string }
variable "size" {
  type    = number
  default = 1
  validation {
    condition     = var.size < 5
    error_message = "At most four."
  }
}
resource "random_pet" "name" { count = var.size }
output "names" { value = random_pet.name[*].id }
output "range" { value = { cidr = var.cidr } }
#- providers.tfcomponent.hcl
required_providers {
  random = { source = "hashicorp/random", version = "~> 3.5" }
  aws    = { source = "hashicorp/aws", version = "~> 6.0" }
}
provider "random" "main" {}
"#;

fn check(files: &str, expected: Expect) {
    check_all(&format!("{STACK}{}", files.trim_start()), expected);
}

#[test]
fn a_whole_stack_has_no_finding() {
    check(
        r#"
#- main.tfcomponent.hcl
variable "regions" { type = set(string) }
variable "token" {
  type      = string
  ephemeral = true
}
locals { cidr = "10.0.0.0/16" }
provider "aws" "regional" {
  for_each = var.regions
  config {
    region = each.value
    assume_role_with_web_identity { web_identity_token = var.token }
  }
}
component "first" {
  source    = "./net"
  inputs    = { cidr = local.cidr }
  providers = { random = provider.random.main }
}
component "rest" {
  for_each   = var.regions
  source     = "./net"
  inputs     = { cidr = each.key, size = length(component.first.names[0]) }
  providers  = { random = provider.random.main, aws.spare = provider.aws.regional[each.key] }
  depends_on = [component.first]
}
component "remote" {
  source  = "acme/net/aws"
  version = "1.0.0"
  inputs  = { anything = terraform.applying }
}
removed {
  for_each  = toset(["old"])
  from      = component.rest[each.key]
  source    = "./net"
  providers = { random = provider.random.main }
}
output "ranges" {
  type  = list(string)
  value = concat([for net in component.rest : net.range.cidr], component.remote.ranges)
}
#- main.tfdeploy.hcl
identity_token "aws" { audience = ["aws"] }
store "varset" "shared" {
  name     = "shared"
  category = "terraform"
}
locals { cidr = { token = identity_token.aws.jwt } }
deployment_auto_approve "safe" {
  check {
    condition = context.plan.changes.remove == 0 && context.plan.deployment == deployment.prod
    reason    = "It removes ${context.plan.changes.remove}."
  }
}
deployment_group "all" { auto_approve_checks = [deployment_auto_approve.safe] }
deployment "prod" {
  inputs           = merge(local.cidr, { regions = ["eu-west-1", store.varset.shared.region] })
  deployment_group = deployment_group.all
}
publish_output "ranges" { value = deployment.prod.ranges }
"#,
        expect![""],
    );
}

#[test]
fn inputs_and_outputs_are_held_against_the_module() {
    let files = r#"#- main.tfcomponent.hcl
component "a" {
  source    = "./net"
  inputs    = { cdir = "10.0.0.0/8", size = "large" }
  providers = { random = provider.random.main }
}
component "b" {
  source    = "./net"
  inputs    = { cidr = component.a.rnage.cidr, size = 7 }
  providers = { random = provider.random.main }
}
locals { lost = component.b.range.cird }
"#;
    check(
        files,
        expect![[r#"
        main.tfcomponent.hcl:1 error at «component "a"»: `component.a` needs the input `cidr`
        main.tfcomponent.hcl:3 warning at «cdir»: the module has no variable `cdir`
          help: did you mean `cidr`?
          fix: Change to `cidr`
        main.tfcomponent.hcl:3 error at «"large"»: wrong type for `size`: expected a number, found a string that is not one
        main.tfcomponent.hcl:8 error at «rnage»: `component.a` has no attribute `rnage`
          help: did you mean `range`?
          fix: Change to `range`
        main.tfcomponent.hcl:8 error at «size»: in `component.b`: `size` fails its validation: At most four.
          net/main.tf:6: the called module fails here
        main.tfcomponent.hcl:11 error at «cird»: `component.b.range` has no attribute `cird`
          help: did you mean `cidr`?
          fix: Change to `cidr`
    "#]],
    );
    assert_fixes_work(&format!("{STACK}{files}"), "unknown-argument");
}

#[test]
fn a_deployment_reaches_the_stack_and_its_modules() {
    check(
        r#"
#- main.tfcomponent.hcl
variable "size" { type = number }
variable "tier" {
  type    = string
  default = "free"
  validation {
    condition     = contains(["free", "paid"], var.tier)
    error_message = "Free or paid."
  }
}
component "net" {
  source    = "./net"
  inputs    = { cidr = var.tier, size = var.size }
  providers = { random = provider.random.main }
}
#- main.tfdeploy.hcl
deployment "fine" { inputs = { size = 1 } }
deployment "large" { inputs = { size = 9 } }
deployment "gold" { inputs = { size = 1, tier = "gold" } }
deployment "typed" { inputs = { size = [1], teir = "free" } }
deployment "empty" {}
publish_output "lost" { value = deployment.fine.address }
"#,
        expect![[r#"
            main.tfcomponent.hcl:12 error at «size»: in `component.net`: `size` fails its validation: At most four.
              net/main.tf:6: the called module fails here
              main.tfdeploy.hcl:2: with the values of `deployment.large`
            main.tfdeploy.hcl:3 error at «"gold"»: `tier` fails its validation: Free or paid.
              main.tfcomponent.hcl:6: it is used here
            main.tfdeploy.hcl:4 error at «[1]»: wrong type for `size`: expected a number, found a tuple
            main.tfdeploy.hcl:4 warning at «teir»: the stack has no variable `teir`
              help: did you mean `tier`?
              fix: Change to `tier`
            main.tfdeploy.hcl:5 error at «deployment "empty"»: `deployment.empty` needs the input `size`
            main.tfdeploy.hcl:6 error at «address»: `deployment.fine` has no attribute `address`
        "#]],
    );
}

#[test]
fn each_kind_of_file_has_its_own_names() {
    check(
        r#"
#- main.tf
variable "of_module" {}
#- main.tfcomponent.hcl
variable "zone" {
  type    = strng
  default = local.a
}
locals {
  a = [var.zome, var.of_module, compnent.net.id, path.module, provider.random, each.key, terraform.workspace]
  b = lenght(local.c)
  c = local.b
}
variable "zone" { type = string }
resource "random_pet" "stray" {}
#- main.tfdeploy.hcl
identity_token "aws" { audience = "aws" }
store "varset" "shared" { category = "env" }
locals { d = [local.a, var.zone, identity_token.aws.token, store.varset.other.key, context.success] }
"#,
        expect![[r#"
            main.tfcomponent.hcl:2 error at «strng»: `strng` is not a type
              help: the simple types are `string`, `number`, `bool` and `any`
            main.tfcomponent.hcl:3 error at «local.a»: a variable's default cannot refer to anything
            main.tfcomponent.hcl:6 error at «zome»: variable `zome` is not declared
              help: did you mean `zone`?
              fix: Change to `zone`
            main.tfcomponent.hcl:6 error at «of_module»: variable `of_module` is not declared
            main.tfcomponent.hcl:6 error at «compnent»: nothing is named `compnent` here
              help: did you mean `component`?
              fix: Change to `component`
            main.tfcomponent.hcl:6 error at «path»: nothing is named `path` here
              help: this file can refer to `var`, `local`, `component`, `stack` and `provider`
            main.tfcomponent.hcl:6 error at «provider»: `provider` must be followed by a name, as in `provider.TYPE.NAME`
            main.tfcomponent.hcl:6 error at «each»: `each` is only available in a block that has `for_each`
            main.tfcomponent.hcl:6 error at «terraform»: in a stack, `terraform` has only `applying`
            main.tfcomponent.hcl:7 error at «lenght»: there is no function `lenght`
              help: did you mean `length`?
              fix: Change to `length`
            main.tfcomponent.hcl:8 error at «local.b»: `local.b` depends on itself through `local.c`
            main.tfcomponent.hcl:10 error at «zone»: variable `zone` is already declared
              main.tfcomponent.hcl:1: first declared here
            main.tfcomponent.hcl:11 error at «resource»: this file takes no `resource` block
            main.tfdeploy.hcl:1 error at «"aws"»: wrong type for `audience`: expected a list, found a string
            main.tfdeploy.hcl:2 error at «store "varset" "shared"»: a variable set is chosen by either `id` or `name`
            main.tfdeploy.hcl:3 error at «a»: local value `a` is not declared
            main.tfdeploy.hcl:3 error at «var»: nothing is named `var` here
              help: this file can refer to `deployment`, `local`, `deployment_group`, `deployment_auto_approve`, `identity_token`, `store` and `upstream_input`
            main.tfdeploy.hcl:3 error at «token»: `identity_token.aws` has no attribute `token`
            main.tfdeploy.hcl:3 error at «other»: store `varset.other` is not declared
            main.tfdeploy.hcl:3 error at «context»: `context` is only available in the checks of a `deployment_auto_approve` block
        "#]],
    );
}

#[test]
fn providers_are_required_configured_and_passed() {
    check(
        r#"
#- main.tfcomponent.hcl
required_providers { tls = { source = "hashicorp/tls" } }
provider "google" "main" {}
provider "aws" "main" {
  region = "eu-west-1"
  config {
    regoin      = "eu-west-1"
    max_retries = "many"
  }
}
component "none" {
  source = "./net"
  inputs = { cidr = "a" }
}
component "wrong" {
  source    = "./net"
  inputs    = { cidr = "a" }
  providers = { random = provider.aws.main }
}
component "own" { source = "./own" }
component "nested" { source = "./outer" }
#- outer/main.tf
module "net" {
  source = "../net"
  cidr   = "a"
}
#- own/main.tf
provider "random" {}
"#,
        expect![[r#"
            providers.tfcomponent.hcl:1 error at «required_providers»: a stack can have only one `required_providers` block
              main.tfcomponent.hcl:1: the first is here
            main.tfcomponent.hcl:1 error at «tls»: in a stack, the entry of provider `tls` needs `version`
            main.tfcomponent.hcl:2 error at «google»: provider `google` is not in the stack's `required_providers`
            main.tfcomponent.hcl:4 error at «region»: `provider` has no argument `region`
            main.tfcomponent.hcl:6 warning at «regoin»: `aws` has no argument `regoin` (assuming hashicorp/aws 6.46.0)
              help: did you mean `region`?
              fix: Change to `region`
            main.tfcomponent.hcl:7 warning at «"many"»: wrong type for `max_retries`: expected a number, found a string that is not one (assuming hashicorp/aws 6.46.0)
            main.tfcomponent.hcl:10 error at «component "none"»: `component.none` needs `random` in its `providers`
              net/main.tf:10: the module uses it here
            main.tfcomponent.hcl:17 error at «provider.aws.main»: the module needs a configuration of `hashicorp/random` here, but this is one of `hashicorp/aws`
            main.tfcomponent.hcl:19 error at «"./own"»: the module of `component.own` has a `provider` block, which a component cannot have
              help: configure the provider in the stack, and pass it in `providers`
              own/main.tf:1: the block
            main.tfcomponent.hcl:20 error at «component "nested"»: `component.nested` needs `random` in its `providers`
              net/main.tf:10: the module uses it here
        "#]],
    );
}

#[test]
fn sources_and_removals_have_a_fixed_form() {
    check(
        r#"
#- main.tfcomponent.hcl
component "unpinned" { source = "acme/net/aws" }
stack "inner" {
  source     = "./inner"
  version    = "1.0.0"
  depends_on = [provider.random.main]
}
locals { id = stack.inner.di }
removed {
  from   = component.unpinned
  source = "./net"
}
removed {
  for_each = toset(["a"])
  from     = component.old
  source   = "./net"
}
removed {
  from   = stack.inner.component.old
  source = "./net"
  inputs = {}
}
#- inner/main.tfcomponent.hcl
variable "name" { type = string }
output "id" {
  type  = string
  value = var.name
}
"#,
        expect![[r#"
            main.tfcomponent.hcl:1 error at «"acme/net/aws"»: in a stack, a source in a registry needs a `version`
            main.tfcomponent.hcl:2 error at «stack "inner"»: `stack.inner` needs the input `name`
            main.tfcomponent.hcl:4 error at «version»: only a source in a registry can have a `version`
            main.tfcomponent.hcl:5 error at «provider.random.main»: `depends_on` takes only components and stacks
            main.tfcomponent.hcl:7 error at «di»: `stack.inner` has no attribute `di`
            main.tfcomponent.hcl:9 error at «component.unpinned»: `component.unpinned` is removed, but it is still declared
              main.tfcomponent.hcl:1: declared here
            main.tfcomponent.hcl:13 error at «for_each»: with `for_each`, `from` must pick an instance by `each`
            main.tfcomponent.hcl:20 error at «inputs»: the removal of a component takes no `inputs`
        "#]],
    );
}
