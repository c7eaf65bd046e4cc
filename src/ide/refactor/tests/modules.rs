//! Moving blocks into a new module.

use expect_test::expect;

use super::{check, check_refused, titles};

const TITLE: &str = "Move";

#[test]
fn values_cross_the_edge_as_variables_and_outputs() {
    check(
        TITLE,
        r#"
variable "size" {
  description = "How long."
  type        = number
  default     = 8
}

locals {
  version = "v1"
}

resource "terraform_data" "base" { count = 1 }

«# The name
resource "random_pet" "this" {
  length     = var.size
  prefix     = "${local.version}-${terraform_data.base[0].id}"
  depends_on = [terraform_data.base]
}

output "pet" { value = random_pet.this.id }

locals {
  file = "${path.module}/a.txt"
}

resource "terraform_data" "copy" {
  count = 2
  input = <<-EOT
    ${random_pet.this.id} ${local.file}
  EOT
}»

resource "terraform_data" "after" {
  input      = [terraform_data.copy[0].output, terraform_data.copy[*].id, length(terraform_data.copy), local.file]
  depends_on = [random_pet.this, terraform_data.copy[1]]
}
"#,
        expect![[r##"
            #- main.tf
            variable "size" {
              description = "How long."
              type        = number
              default     = 8
            }

            locals {
              version = "v1"
            }

            resource "terraform_data" "base" { count = 1 }

            module "pet" {
              source = "./modules/pet"

              size        = var.size
              version_2   = local.version
              base_id     = terraform_data.base[*].id
              base        = terraform_data.base
              caller_path = path.module
            }

            moved {
              from = random_pet.this
              to   = module.pet.random_pet.this
            }

            moved {
              from = terraform_data.copy
              to   = module.pet.terraform_data.copy
            }

            output "pet" { value = module.pet.pet_id }

            resource "terraform_data" "after" {
              input      = [module.pet.copy_output[0], module.pet.copy_id, length(module.pet.copy), module.pet.file]
              depends_on = [module.pet]
            }
            #- modules/pet/main.tf
            # The name
            resource "random_pet" "this" {
              length     = var.size
              prefix     = "${var.version_2}-${var.base_id[0]}"
              depends_on = [var.base]
            }

            locals {
              file = "${var.caller_path}/a.txt"
            }

            resource "terraform_data" "copy" {
              count = 2
              input = <<-EOT
                ${random_pet.this.id} ${local.file}
              EOT
            }
            #- modules/pet/variables.tf
            variable "size" {
              description = "How long."
              type        = number
            }

            variable "version_2" {
              type = string
            }

            variable "base_id" {
              type = any
            }

            variable "base" {
              type = any
            }

            variable "caller_path" {
              type = string
            }
            #- modules/pet/outputs.tf
            output "pet_id" {
              value = random_pet.this.id
            }

            output "file" {
              value = local.file
            }

            output "copy_output" {
              value = terraform_data.copy[*].output
            }

            output "copy_id" {
              value = terraform_data.copy[*].id
            }

            output "copy" {
              value = terraform_data.copy
            }
        "##]],
    );
}

#[test]
fn providers_calls_and_ephemeral_values() {
    check(
        TITLE,
        r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "~> 3.7" }
  }
}

provider "random" { alias = "other" }

variable "token" { ephemeral = true }

locals {
  header = "Bearer ${var.token}"
  plain  = ephemeralasnull(var.token)
}

«resource "random_id" "key" {
  provider    = random.other
  byte_length = 4
  provisioner "local-exec" { command = "${local.header} ${local.plain}" }
}

module "child" { source = "./child" }»
#- child/main.tf
resource "random_pet" "a" {}
#- modules/key/main.tf
locals {}
"#,
        expect![[r##"
            #- main.tf
            terraform {
              required_providers {
                random = { source = "hashicorp/random", version = "~> 3.7" }
              }
            }

            provider "random" { alias = "other" }

            variable "token" { ephemeral = true }

            locals {
              header = "Bearer ${var.token}"
              plain  = ephemeralasnull(var.token)
            }

            module "key_2" {
              source = "./modules/key_2"

              providers = {
                random       = random
                random.other = random.other
              }

              header = local.header
              plain  = local.plain
            }

            moved {
              from = random_id.key
              to   = module.key_2.random_id.key
            }

            moved {
              from = module.child
              to   = module.key_2.module.child
            }
            #- modules/key_2/main.tf
            resource "random_id" "key" {
              provider    = random.other
              byte_length = 4
              provisioner "local-exec" { command = "${var.header} ${var.plain}" }
            }

            module "child" { source = "../../child" }
            #- modules/key_2/variables.tf
            variable "header" {
              type      = string
              ephemeral = true
            }

            variable "plain" {
              type = any
            }
            #- modules/key_2/versions.tf
            terraform {
              required_providers {
                random = {
                  source                = "hashicorp/random"
                  version               = "~> 3.7"
                  configuration_aliases = [random.other]
                }
              }
            }
        "##]],
    );
}

#[test]
fn addresses_in_callers_and_tests_lead_into_the_new_module() {
    check(
        TITLE,
        r#"
resource "terraform_data" "«»web" {}

moved {
  from = terraform_data.old
  to   = terraform_data.web
}
#- main.tftest.hcl
override_resource { target = terraform_data.web }

run "a" {
  assert {
    condition     = terraform_data.web.id != ""
    error_message = "Empty."
  }
}
#- top/main.tf
module "it" { source = "../" }

import {
  to = module.it.terraform_data.web
  id = "a"
}
"#,
        expect![[r##"
            #- main.tf
            module "web" {
              source = "./modules/web"
            }

            moved {
              from = terraform_data.web
              to   = module.web.terraform_data.web
            }

            moved {
              from = terraform_data.old
              to   = terraform_data.web
            }
            #- main.tftest.hcl
            override_resource { target = module.web.terraform_data.web }

            run "a" {
              assert {
                condition     = module.web.web_id != ""
                error_message = "Empty."
              }
            }
            #- top/main.tf
            module "it" { source = "../" }

            import {
              to = module.it.module.web.terraform_data.web
              id = "a"
            }
            #- modules/web/main.tf
            resource "terraform_data" "web" {}
            #- modules/web/outputs.tf
            output "web_id" {
              value = terraform_data.web.id
            }
        "##]],
    );
}

#[test]
fn a_selection_within_a_body_moves_nothing() {
    for text in ["resource \"a_b\" \"c\" {\n«  d = 1\n»}", "«locals {}»", "«output \"a\" {}»"] {
        assert_eq!(titles(text, true), [""; 0], "{text}");
    }
}

#[test]
fn what_the_moved_block_could_not_say_is_refused() {
    check_refused(
        TITLE,
        "resource \"terraform_data\" \"other\" { input = 1 }\n",
        &[
            "resource \"terraform_data\" \"«»a\" {\nlifecycle { replace_triggered_by = [terraform_data.other] }\n}",
            "resource \"terraform_data\" \"«»a\" { depends_on = [\"terraform_data.other\"] }",
            "data \"b_c\" \"«»a\" { depends_on = [terraform_data.other] }",
            "data \"b_c\" \"«»a\" { name = terraform_data.other.input }",
            "resource \"terraform_data\" \"«»a\" { input = var.absent }",
            "resource \"terraform_data\" \"«»a\" { input = [for var in [] : terraform_data.other.id] }",
            "resource \"terraform_data\" \"«»a\" {\nprovisioner \"local-exec\" {\nwhen = destroy\ncommand = path.module\n}\n}",
            "provider \"b\" {\nalias = \"c\"\nfor_each = {}\n}\nresource \"b_c\" \"«»a\" { provider = b.c[\"d\"] }",
            "module \"«»a\" { source = \"acme/a/aws\" }",
            "module \"«»a\" { source = \"acme/a/aws\" }\n#- .terraform/modules/a/main.tf\nlocals { b = path.module }",
            "module \"«»a\" { source = \"./${\"a\"}\" }",
            "#- override.tf\nresource \"terraform_data\" \"«»other\" {}",
            "resource \"terraform_data\" \"«»a\" { input = module.b[0].c }\nmodule \"b\" {\nsource = \"./b\"\ncount = 1\nd = terraform_data.a.id\n}",
        ],
        expect![[r#"
            `replace_triggered_by` at main.tf:3 could not name `terraform_data.other` from another module; select that too
            the reference at main.tf:2 is in quotes
            `depends_on` at main.tf:2 could not name `terraform_data.other` from another module; select that too
            a data source waits for changes to `terraform_data.other` only if it names that itself
            `var.absent` is not declared
            a `for` or `dynamic` gives `var` another meaning where it is needed
            `path.module` at main.tf:5 would change, and a destroy-time provisioner reads no variable
            `b_c.a` picks its provider by a key
            `module.a` is not installed, so it may read a `path.module` that changes
            `module.a` reads `path.module` in a folder that is named after its address
            the source of `module.a` is not a literal
            the blocks of an override file only change those of other files
            `terraform_data.a` and `module.b` read each other, and would make a cycle
        "#]],
    );
}

#[test]
fn what_the_other_blocks_could_not_say_is_refused() {
    check_refused(
        TITLE,
        "«resource \"terraform_data\" \"a\" { input = 1 }\n",
        &[
            "»resource \"terraform_data\" \"b\" {}\n#- b.tf\nresource \"terraform_data\" \"c\" {\nlifecycle { replace_triggered_by = [terraform_data.a] }\n}",
            "resource \"terraform_data\" \"b\" { input = terraform_data.c.id }»\nresource \"terraform_data\" \"c\" { depends_on = [terraform_data.a] }",
            "»\ndata \"b_c\" \"d\" { name = terraform_data.a.input }",
            "»\nimport {\nto = terraform_data.a\nid = \"a\"\nprovider = terraform\n}",
            "»\n#- a.tftest.hcl\nrun \"b\" { expect_failures = [terraform_data.a] }",
            "»\n#- override.tf\nresource \"terraform_data\" \"a\" { input = 2 }",
            "»\n#- b.tf.json\n{\"output\": {\"b\": {\"value\": \"${terraform_data.a.id}\"}}}",
            "»\nresource \"terraform_data\" \"a\" {}",
            "»\nterraform { required_version = \"1.0.11\" }",
        ],
        expect![[r#"
            `replace_triggered_by` at b.tf:2 could not name `terraform_data.a` in another module
            `depends_on` at main.tf:3 would make a cycle with the new module
            a data source waits for changes to `terraform_data.a` only if it names that itself
            the import at main.tf:4 has a `provider`, which one into a module cannot
            `expect_failures` at a.tftest.hcl:1 could not name `terraform_data.a` in another module
            an override file changes `terraform_data.a`
            the reference at b.tf.json:1 is in JSON or in quotes, and would have to change
            `terraform_data.a` is also declared at main.tf:3
            the releases of Terraform that may run this module have no `moved` block
        "#]],
    );
}
