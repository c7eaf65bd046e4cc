//! Passing variables and outputs through calls, and adding a call's inputs.

use expect_test::expect;

use super::{check, check_refused, titles};

const DOWN: &str = r#"
variable "«»zone" {
  description = "Where."
  type        = string
  default     = "a"
  sensitive   = true
}

module "app" { source = "./app" }
#- app/main.tf
module "disk" {
  source     = "../disk"
  size       = 1
  depends_on = []
}
#- disk/variables.tf
variable "size" {}
#- other/main.tf
module "disk" {
  source = "../disk"
  size   = 2
}
"#;

#[test]
fn a_variable_goes_down_with_a_default_where_there_are_other_callers() {
    assert_eq!(
        titles(DOWN, false),
        ["Pass `var.zone` down to `module.app`", "Pass `var.zone` down to `module.app.module.disk`"]
    );
    check(
        "Pass `var.zone` down to `module.app.module.disk`",
        DOWN,
        expect![[r##"
        #- main.tf
        variable "zone" {
          description = "Where."
          type        = string
          default     = "a"
          sensitive   = true
        }

        module "app" {
          source = "./app"
          zone   = var.zone
        }
        #- app/main.tf
        module "disk" {
          source     = "../disk"
          size       = 1
          zone       = var.zone
          depends_on = []
        }

        variable "zone" {
          description = "Where."
          type        = string
          sensitive   = true
        }
        #- disk/variables.tf
        variable "size" {}

        variable "zone" {
          description = "Where."
          type        = string
          sensitive   = true
          default     = null
        }
    "##]],
    );
}

#[test]
fn a_variable_that_would_replace_another_value_is_refused() {
    check_refused(
        "Pass `var.zone` down to `module.a.module.b`",
        "#- a/main.tf\nmodule \"b\" { source = \"../b\" }\nvariable \"zone\" { default = 1 }\n\
         output \"c\" { value = var.zone }\n#- b/main.tf\nlocals {}\n#- main.tf\n",
        &[
            "variable \"«»zone\" {}\nmodule \"a\" { source = \"./a\" }",
            "variable \"«»zone\" {}\nmodule \"a\" {\nsource = \"./a\"\nzone = 2\n}",
            "variable \"«»zone\" {}\nmodule \"a\" {\nsource = \"./a\"\nzone = var.zone\n}\n#- b/b.tftest.hcl\nvariables { zone = 3 }",
        ],
        expect![[r#"
            `module.a` uses its own default for `zone`, which passing it would replace
            `module.a` already sets `zone` to something else
            the name `zone` is taken: `var.zone` is set at b/b.tftest.hcl:1
        "#]],
    );
}

#[test]
fn a_variable_in_json_is_not_copied_and_a_call_in_json_is_not_edited() {
    check_refused(
        "Pass",
        "#- disk/main.tf\noutput \"a\" { value = var.«»zone }\n",
        &[
            "#- main.tf\nmodule \"disk\" { source = \"./disk\" }\n#- a.tf.json\n{\"variable\": {\"zone\": {\"type\": \"string\"}}}",
            "#- main.tf\nvariable \"zone\" {}\n#- a.tf.json\n{\"module\": {\"disk\": {\"source\": \"./disk\"}}}",
            "#- main.tf\nvariable \"zone\" {}\nmodule \"disk\" { source = \"./disk\" }\nlocals { a = }",
        ],
        expect![[r#"
            `var.zone` is declared in JSON, so it cannot be copied
            a.tf.json would have to change, and it is JSON
            main.tf would have to change, and it has a syntax error
        "#]],
    );
}

#[test]
fn an_undeclared_variable_comes_from_the_callers() {
    let (child, middle) = (
        "#- disk/main.tf\noutput \"a\" { value = var.«»zone }\n",
        "#- app/main.tf\nmodule \"disk\" { source = \"../disk\" }\n",
    );
    let root = "#- main.tf\nvariable \"zone\" { type = string }\n\nmodule \"app\" { source = \"./app\" }\n";
    check(
        "Pass",
        &[child, middle, root].concat(),
        expect![[r##"
        #- disk/main.tf
        output "a" { value = var.zone }

        variable "zone" {
          type = string
        }
        #- app/main.tf
        module "disk" {
          source = "../disk"
          zone   = var.zone
        }

        variable "zone" {
          type = string
        }
        #- main.tf
        variable "zone" { type = string }

        module "app" {
          source = "./app"
          zone   = var.zone
        }
    "##]],
    );
    check_refused(
        "Pass",
        child,
        &[middle],
        expect![[r#"
        no module above this one declares `var.zone`
    "#]],
    );
}

#[test]
fn an_output_goes_up_through_every_kind_of_call() {
    check(
        "Pass",
        r#"
#- disk/main.tf
output "«»key" {
  description = "The key."
  value       = sensitive("a")
}
#- app/main.tf
module "disk" {
  source = "../disk"
  count  = 2
}
#- main.tf
module "app" {
  source   = "./app"
  for_each = toset(["a"])
}

module "disk" { source = "./disk" }
#- outputs.tf
output "key" {
  value     = module.disk.key
  sensitive = true
}
"#,
        expect![[r##"
            #- app/main.tf
            module "disk" {
              source = "../disk"
              count  = 2
            }

            output "key" {
              description = "The key."
              value       = module.disk[*].key
              sensitive   = true
            }
            #- outputs.tf
            output "key" {
              value     = module.disk.key
              sensitive = true
            }

            output "app_key" {
              description = "The key."
              value       = { for key, instance in module.app : key => instance.key }
              sensitive   = true
            }
        "##]],
    );
}

#[test]
fn a_missing_output_comes_from_below() {
    let below =
        "#- app/main.tf\nmodule \"disk\" { source = \"../disk\" }\n#- disk/main.tf\noutput \"id\" { value = 1 }\n";
    let root = format!("{below}#- main.tf\nmodule \"app\" {{ source = \"./app\" }}\n");
    check(
        "Pass",
        &format!("{root}output \"a\" {{ value = module.app.«»id }}"),
        expect![[r##"
        #- app/main.tf
        module "disk" { source = "../disk" }

        output "id" {
          value = module.disk.id
        }
    "##]],
    );
    check_refused(
        "Pass",
        &root,
        &["output \"a\" { value = try(module.app.«»id, 1) }"],
        expect![[r#"
        `try` or `can` now catches the lack of this output, so adding it would change the result
    "#]],
    );
}

#[test]
fn an_output_that_changes_a_value_or_cannot_arrive_is_refused() {
    check_refused(
        "Pass",
        "#- app/main.tf\nmodule \"disk\" { source = \"../disk\" }\noutput \"a\" { value = 1 }\n\
         #- main.tf\nmodule \"app\" { source = \"./app\" }\n",
        &[
            "output \"b\" { value = jsonencode(module.app) }\n#- disk/main.tf\noutput \"«»id\" { value = 1 }",
            "output \"b\" { value = module.app }\n#- disk/main.tf\noutput \"«»id\" { value = 1 }",
            "#- disk/main.tf\noutput \"«»id\" {\nvalue = 1\nephemeral = true\n}",
            "output \"b\" { value = module.app.id }\n#- app/b.tf\noutput \"id\" { value = module.disk.id }\n#- disk/main.tf\noutput \"«»id\" { value = 1 }",
        ],
        expect![[r#"
            a new output would change the whole module that main.tf:2 uses
            a new output would change the whole module that main.tf:2 uses
            the output is ephemeral, which that of a root module cannot be
            there is nothing left to change
        "#]],
    );
}

const INPUTS: &str = r#"
variable "zone" {}

locals {
  name = "a"
}

module "«»app" { source = "./app" }
#- app/main.tf
variable "zone" {}
variable "name" {}
variable "size" { type = number }
variable "tags" {
  default = {
    team = "a"
  }
}
variable "debug" { default = false }
variable "key" {
  default   = "a"
  sensitive = true
}
"#;

#[test]
fn required_inputs_read_what_has_their_name() {
    check(
        "Pass the missing",
        INPUTS,
        expect![[r##"
        #- main.tf
        variable "zone" {}

        locals {
          name = "a"
        }

        module "app" {
          source = "./app"
          zone   = var.zone
          name   = local.name
          size   = var.size
        }

        variable "size" {
          type = number
        }
    "##]],
    );
}

#[test]
fn optional_inputs_get_their_defaults_unless_those_are_secret() {
    check(
        "Add the optional",
        INPUTS,
        expect![[r##"
        #- main.tf
        variable "zone" {}

        locals {
          name = "a"
        }

        module "app" {
          source = "./app"
          tags = {
            team = "a"
          }
          debug = false
        }
    "##]],
    );
}
