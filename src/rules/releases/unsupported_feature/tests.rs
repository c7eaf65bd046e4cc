use expect_test::expect;

use super::RULE;
use crate::rules::testing::check;

const REMOVED: &str = "removed {\n  from = terraform_data.gone\n  lifecycle { destroy = false }\n}\n";
const ENABLED: &str = "resource \"terraform_data\" \"a\" {\n  lifecycle { enabled = true }\n}\n";
const TYPED_OUTPUT: &str = "output \"a\" {\n  type  = number\n  value = 1\n}\n";

fn requiring(constraints: &str) -> String {
    format!("terraform {{ required_version = \"{constraints}\" }}\n")
}

fn locked_at(host: &str) -> String {
    format!("#- .terraform.lock.hcl\nprovider \"{host}/hashicorp/random\" {{ version = \"3.9.0\" }}\n")
}

#[test]
fn both_dialects_pass_when_nothing_says() {
    check(&RULE, &format!("{REMOVED}{ENABLED}{TYPED_OUTPUT}"), expect![""]);
    check(&RULE, &format!("{}{ENABLED}", requiring(">= 1.11")), expect![""]);
}

#[test]
fn what_no_admitted_release_has_is_an_error() {
    let outputs = r#"
output "plain" { value = issensitive("a") }
output "caught" { value = try(issensitive("a"), false) }
output "skipped" { value = true ? false : issensitive("a") }
output "old" { value = strcontains("a", "b") }
"#;
    check(
        &RULE,
        &format!("{}{REMOVED}{outputs}", requiring("~> 1.5.0")),
        expect![[r#"
        main.tf:2 error at «removed»: `removed` needs Terraform 1.7 or OpenTofu 1.7, but `required_version` is `~> 1.5.0`
          fix: Change `required_version` to "~> 1.7.0"
        main.tf:7 error at «issensitive»: `issensitive` needs Terraform 1.8 or OpenTofu 1.7, but `required_version` is `~> 1.5.0`
          fix: Change `required_version` to "~> 1.8.0"
        main.tf:9 warning at «issensitive»: `issensitive` needs Terraform 1.8 or OpenTofu 1.7, but `required_version` is `~> 1.5.0`
          fix: Change `required_version` to "~> 1.8.0"
    "#]],
    );
}

#[test]
fn what_only_some_have_is_one_hint() {
    let variables = r#"
variable "a" { type = object({ x = optional(string), y = optional(string) }) }
variable "b" {
  validation {
    condition     = var.b != var.a.x
    error_message = "They must differ."
  }
}
#- main.tftest.hcl
mock_provider "random" {}
"#;
    check(
        &RULE,
        &format!("{}{variables}", requiring(">= 1.0, < 2.0")),
        expect![[r#"
        main.tf:3 hint at «optional»: `optional` needs Terraform 1.3, but the module admits 1.0
          fix: Change `required_version` to ">= 1.3, < 2.0"
        main.tf:6 hint at «var.a»: a validation that reads more than its variable needs Terraform 1.9, but the module admits 1.0
          fix: Change `required_version` to ">= 1.9, < 2.0"
    "#]],
    );
}

#[test]
fn one_sign_of_the_tool_gives_a_warning_and_two_an_error() {
    let lock_file = locked_at("registry.terraform.io");
    check(
        &RULE,
        &format!("{ENABLED}{lock_file}"),
        expect![[r#"
            main.tf:2 warning at «enabled»: `enabled` in `lifecycle` needs OpenTofu 1.11, but the lock file is Terraform's
              help: if OpenTofu runs this code, say so with the setting `runtime`
        "#]],
    );
    check(
        &RULE,
        &format!("{ENABLED}{lock_file}#- .terraform-version\n1.12.2"),
        expect![[r#"
            main.tf:2 error at «enabled»: `enabled` in `lifecycle` needs OpenTofu 1.11, but `.terraform-version` names Terraform 1.12.2
        "#]],
    );
    check(
        &RULE,
        &format!("{}{ENABLED}", requiring("~> 1.15")),
        expect![[r#"
            main.tf:3 warning at «enabled»: `enabled` in `lifecycle` needs OpenTofu 1.11, but `required_version` is `~> 1.15`
              help: if OpenTofu runs this code, say so with the setting `runtime`
        "#]],
    );
    check(
        &RULE,
        &format!("{TYPED_OUTPUT}{}", locked_at("registry.opentofu.org")),
        expect![[r#"
            main.tf:2 warning at «type»: `type` in `output` needs Terraform 1.15, but the lock file is OpenTofu's
              help: if Terraform runs this code, say so with the setting `runtime`
        "#]],
    );
}

#[test]
fn opentofu_is_not_held_down_by_a_constraint_written_for_terraform() {
    let module = format!("{}{REMOVED}", requiring("= 1.5.7"));
    check(&RULE, &format!("{module}{}", locked_at("registry.opentofu.org")), expect![""]);
    check(&RULE, &format!("{module}#- .opentofu-version\n1.12.1"), expect![""]);
    check(
        &RULE,
        &format!("{module}#- .opentofu-version\n1.7.3"),
        expect![[r#"
            main.tf:4 error at «lifecycle»: `lifecycle` in `removed` needs Terraform 1.7 or OpenTofu 1.10, but `.opentofu-version` names OpenTofu 1.7.3
        "#]],
    );
}

#[test]
fn each_tool_judges_the_files_that_only_it_reads() {
    let files = format!("#- a.tf\n{ENABLED}#- a.tofu\n{TYPED_OUTPUT}#- b.tf\nlocals {{ a = urldecode(\"a\") }}");
    check(
        &RULE,
        &files,
        expect![[r#"
            a.tf:2 error at «enabled»: `enabled` in `lifecycle` needs OpenTofu 1.11, but only Terraform reads this file
            a.tofu:2 error at «type»: `type` in `output` needs Terraform 1.15, but only OpenTofu reads this file
            b.tf:1 hint at «urldecode»: `urldecode` needs OpenTofu 1.7, but Terraform seems to run this too
        "#]],
    );
}

#[test]
fn a_called_module_runs_with_the_releases_of_its_roots() {
    let call = "module \"kid\" { source = \"../kid\" }\n";
    let (old, new) = (format!("#- old/main.tf\n{}{call}", requiring("~> 1.5.0")), format!("#- new/main.tf\n{call}"));
    let kid = format!("#- kid/main.tf\n{REMOVED}");
    check(
        &RULE,
        &format!("{old}{kid}"),
        expect![[r#"
        kid/main.tf:1 error at «removed»: `removed` needs Terraform 1.7 or OpenTofu 1.7, but `required_version` is `~> 1.5.0` for the root `../old`
    "#]],
    );
    check(
        &RULE,
        &format!("{old}{new}{kid}"),
        expect![[r#"
        kid/main.tf:1 warning at «removed»: `removed` needs Terraform 1.7 or OpenTofu 1.7, but `required_version` is `~> 1.5.0` for the root `../old`
    "#]],
    );
}

#[test]
fn knows_the_arguments_that_take_more_than_they_did() {
    let module = r#"
terraform {
  backend "local" { path = var.folder }
}
variable "folder" { default = "./kid" }
module "kid" { source = var.folder }
resource "terraform_data" "a" {
  input = tofu.workspace
  lifecycle { prevent_destroy = var.folder != "" }
}
#- kid/main.tf
resource "terraform_data" "b" {}
import {
  to = terraform_data.b
  id = "b"
}
#- mise.toml
tools.terraform = "1.15"
"#;
    check(
        &RULE,
        &format!("{module}{}", locked_at("registry.terraform.io")),
        expect![[r#"
        main.tf:2 error at «var.folder»: a `path` that is not a constant needs OpenTofu 1.8, but `mise.toml` names Terraform 1.15
        main.tf:5 error at «var.folder»: choosing a module by `var.folder`, which lacks `const = true`, needs OpenTofu 1.8, but `mise.toml` names Terraform 1.15
        main.tf:7 error at «tofu»: `tofu` needs OpenTofu 1.9, but `mise.toml` names Terraform 1.15
        main.tf:8 error at «var.folder»: a `prevent_destroy` that is not a constant needs OpenTofu 1.12, but `mise.toml` names Terraform 1.15
        kid/main.tf:2 error at «import»: `import` in a called module needs Terraform 1.16, but `mise.toml` names Terraform 1.15 for the root `..`
    "#]],
    );
}

#[test]
fn a_file_behind_a_tofu_file_is_checked_as_terraform_reads_it() {
    crate::rules::testing::check_all(
        r#"
#- main.tf
variable "for_terraform" {}
output "a" { value = [var.for_terraform, var.for_opentofu, var.shared] }
#- main.tofu
variable "for_opentofu" {}
output "a" { value = [var.for_terraform, var.for_opentofu, var.shared] }
#- variables.tf
variable "shared" {}
"#,
        expect![[r#"
            main.tf:2 error at «for_opentofu»: variable `for_opentofu` is not declared
              fix: Declare variable `for_opentofu`
            main.tofu:2 error at «for_terraform»: variable `for_terraform` is not declared
              fix: Declare variable `for_terraform`
        "#]],
    );
}
