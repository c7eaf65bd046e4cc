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
    condition = context.plan.changes.remove == 0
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
    check(files, expect![""]);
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
        expect![""],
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
        expect![""],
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
#- own/main.tf
provider "random" {}
"#,
        expect![""],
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
        expect![""],
    );
}
