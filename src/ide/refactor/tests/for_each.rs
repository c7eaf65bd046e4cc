//! Turning `count` into `for_each`.

use expect_test::expect;

use super::{check, check_refused};

const TITLE: &str = "Convert";

#[test]
fn a_list_of_strings_with_every_kind_of_reader() {
    check(
        TITLE,
        r#"
locals {
  names = ["web", "db"]
}

resource "terraform_data" "host" {
  «»count = length(local.names)
  input = "${local.names[count.index]}.${element(local.names, count.index)}"
}

resource "terraform_data" "record" {
  count      = length(terraform_data.host)
  input      = [terraform_data.host[count.index].id, terraform_data.host.1.id]
  depends_on = [terraform_data.host[0], terraform_data.host]
}

output "all" {
  value = [terraform_data.host[*].id, terraform_data.host[*].input["a"], terraform_data.host]
}

import {
  to = terraform_data.host[1]
  id = "a"
}

moved {
  from = terraform_data.old
  to   = terraform_data.host[0]
}
"#,
        expect![[r##"
            #- main.tf
            locals {
              names = ["web", "db"]
            }

            resource "terraform_data" "host" {
              for_each = toset(local.names)
              input    = "${each.value}.${each.value}"
            }

            moved {
              from = terraform_data.host[0]
              to   = terraform_data.host["web"]
            }

            moved {
              from = terraform_data.host[1]
              to   = terraform_data.host["db"]
            }

            resource "terraform_data" "record" {
              count      = length(terraform_data.host)
              input      = [terraform_data.host[local.names[count.index]].id, terraform_data.host["db"].id]
              depends_on = [terraform_data.host["web"], terraform_data.host]
            }

            output "all" {
              value = [[for item in local.names : terraform_data.host[item].id], [for item in local.names : terraform_data.host[item]][*].input["a"], [for item in local.names : terraform_data.host[item]]]
            }

            import {
              to = terraform_data.host["db"]
              id = "a"
            }

            moved {
              from = terraform_data.old
              to   = terraform_data.host[0]
            }
        "##]],
    );
}

#[test]
fn objects_behind_a_switch_in_environments_that_agree() {
    check(
        TITLE,
        r#"
variable "on" { default = true }
variable "users" { type = list(object({ age = number, name = string })) }

module "«»user" {
  source = "./user"
  count  = var.on ? length(var.users) : 0
  age    = var.users[count.index].age
}

output "ages" { value = module.user[*].age }
output "first" { value = module.user[0].age }
#- user/main.tf
variable "age" {}
output "age" { value = var.age }
#- dev.tfvars
users = [{ age = 1, name = "ann" }]
#- prod.tfvars
users = [{ age = 1, name = "ann" }, { age = 1, name = "bo" }]
#- main.tftest.hcl
run "a" {
  assert {
    condition     = module.user[0].age == 1
    error_message = "Wrong."
  }
}
"#,
        expect![[r##"
            #- main.tf
            variable "on" { default = true }
            variable "users" { type = list(object({ age = number, name = string })) }

            module "user" {
              source   = "./user"
              for_each = { for item in(var.on ? var.users : []) : item.name => item }
              age      = each.value.age
            }

            # These moves fit the present values of `var.users`.
            moved {
              from = module.user[0]
              to   = module.user["ann"]
            }

            moved {
              from = module.user[1]
              to   = module.user["bo"]
            }

            output "ages" { value = [for item in(var.on ? var.users : []) : module.user[item.name].age] }
            output "first" { value = module.user[var.users[0].name].age }
            #- main.tftest.hcl
            run "a" {
              assert {
                condition     = module.user[var.users[0].name].age == 1
                error_message = "Wrong."
              }
            }
        "##]],
    );
}

#[test]
fn an_index_that_is_still_needed_becomes_the_value() {
    check(
        TITLE,
        r#"
variable "zones" {}

resource "terraform_data" "«»net" {
  count = 2
  input = [var.zones[count.index], cidrsubnet("10.0.0.0/8", 8, count.index)]
}
#- caller/main.tf
module "net" {
  source = "../"
  zones  = ["a", "b"]
}

import {
  to = module.net.terraform_data.net[1]
  id = "a"
}
"#,
        expect![[r##"
            #- main.tf
            variable "zones" {}

            resource "terraform_data" "net" {
              for_each = { for index, item in var.zones : item => index }
              input    = [each.key, cidrsubnet("10.0.0.0/8", 8, each.value)]
            }

            # These moves fit the present values of `var.zones`.
            moved {
              from = terraform_data.net[0]
              to   = terraform_data.net["a"]
            }

            moved {
              from = terraform_data.net[1]
              to   = terraform_data.net["b"]
            }
            #- caller/main.tf
            module "net" {
              source = "../"
              zones  = ["a", "b"]
            }

            import {
              to = module.net.terraform_data.net["b"]
              id = "a"
            }
        "##]],
    );
}

#[test]
fn a_bare_number_and_a_data_source() {
    check(
        TITLE,
        "resource \"terraform_data\" \"a\" {\n  «»count = 1\n  input = count.index\n}",
        expect![[r##"
        #- main.tf
        resource "terraform_data" "a" {
          for_each = { for item in range(1) : tostring(item) => item }
          input    = each.value
        }

        moved {
          from = terraform_data.a[0]
          to   = terraform_data.a["0"]
        }
    "##]],
    );
    check(
        TITLE,
        "data \"a_b\" \"c\" {\n  «»count = length([80])\n  port  = [80][count.index]\n}",
        expect![[r##"
        #- main.tf
        data "a_b" "c" {
          for_each = { for item in [80] : tostring(item) => item }
          port     = each.value
        }
    "##]],
    );
}

#[test]
fn keys_that_are_not_known_are_refused() {
    check_refused(
        TITLE,
        "resource \"terraform_data\" \"a\" {\n«»count = length(local.list)\n}\n",
        &[
            "variable \"b\" {}\nlocals { list = var.b }",
            "variable \"b\" { default = [] }\nlocals { list = var.b }",
            "variable \"b\" {}\nlocals { list = var.b }\n#- dev.tfvars\nb = [\"x\"]\n#- prod.tfvars\nb = [\"y\"]",
            "variable \"b\" {}\nlocals { list = var.b }\n#- top/main.tf\nmodule \"m\" {\nsource = \"../\"\nfor_each = toset([\"x\", \"y\"])\nb = [each.key]\n}",
            "resource \"terraform_data\" \"b\" {}\nlocals { list = [terraform_data.b.id] }",
            "resource \"terraform_data\" \"b\" {}\nlocals { list = split(\",\", terraform_data.b.id) }",
            "locals { list = [\"x\", \"x\"] }",
            "locals { list = [[1], [2]] }",
            "locals { list = { x = 1 } }",
            "locals { list = sensitive([\"x\"]) }",
            "locals { list = [sensitive(\"x\")] }",
            "locals { list = range(1001) }",
        ],
        expect![[r#"
            the list is not known for every environment and caller
            no environment or caller gives the block an instance, so its keys are not known
            instance 0 would get different keys in different environments or calls
            instance 0 would get different keys in different environments or calls
            the elements of the list are known only after apply
            the list is known only after apply
            two elements of the list would get the same key
            the elements of the list are not known strings, numbers, or objects with a name
            `count` is the length of something that is not a list
            `count` is sensitive, which `for_each` cannot be
            the list is sensitive, and keys show in every plan
            there are more than 1000 instances
        "#]],
    );
    check_refused(
        TITLE,
        "variable \"on\" { default = true }\nresource \"terraform_data\" \"a\" {\n«»count = ",
        &[
            "var.on ? 1 : 0\n}",
            "sensitive(var.on) ? length([\"x\"]) : 0\n}",
            "0\n}",
            "var.on ? length([{ name = \"x\" }, { name = \"y\", b = 1 }]) : 0\n}",
        ],
        expect![[r#"
            `count` is neither a number nor the length of a list, so nothing gives the keys
            `count` is sensitive, which `for_each` cannot be
            `count` is not a number from 1 to 1000
            the elements of the list differ in type
        "#]],
    );
}

#[test]
fn readers_that_cannot_take_a_key_are_refused() {
    check_refused(
        TITLE,
        "locals { list = [\"x\"] }\nresource \"terraform_data\" \"a\" {\n«»count = length(local.list)\n",
        &[
            "provisioner \"local-exec\" {\nwhen = destroy\ncommand = count.index\n}\n}",
            "input = [for each in [1] : count.index]\n}",
            "}\noutput \"b\" { value = [for local in [0] : terraform_data.a[local]] }",
            "}\nresource \"terraform_data\" \"b\" {\ncount = 1\nlifecycle { replace_triggered_by = [terraform_data.a[count.index]] }\n}",
            "}\nmoved {\nfrom = terraform_data.a[\"x\"]\nto = terraform_data.a[0]\n}",
            "}\n#- override.tf\nresource \"terraform_data\" \"a\" { input = 1 }",
            "}\n#- b.tf.json\n{\"output\": {\"b\": {\"value\": \"${terraform_data.a[0].id}\"}}}",
            "}\nresource \"terraform_data\" \"a\" {}",
            "}\nterraform { required_version = \"1.0.11\" }",
        ],
        expect![[r#"
            `count.index` at main.tf:6 would become `each.value`, which is not allowed there
            a `for` or `dynamic` gives `each` another meaning where it is needed
            a `for` or `dynamic` gives `local` another meaning where it is needed
            the index at main.tf:7 cannot be turned into a key
            the block at main.tf:6 already names an instance of `terraform_data.a`
            an override file changes `terraform_data.a`
            the reference at b.tf.json:1 is in JSON or in quotes, and would have to change
            `terraform_data.a` is also declared at main.tf:5
            the releases of Terraform that may run this module have no `moved` block
        "#]],
    );
}
