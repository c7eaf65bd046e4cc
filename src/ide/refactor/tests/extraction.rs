//! Extracting a local value or a variable.

use expect_test::expect;

use super::{check, check_refused, refactored};

pub(super) const DECLARED: &str = r#"variable "name" { type = string }
variable "maybe" { default = null }
variable "on" { type = bool }
variable "list" { type = list(string) }
resource "terraform_data" "one" { input = "a" }
resource "terraform_data" "some" { count = var.on ? 1 : 0 }
"#;

#[test]
fn a_local_goes_into_the_nearest_block_under_a_free_name() {
    check(
        "Extract a local",
        r#"
locals {
  team = "a" # Ours
}

resource "terraform_data" "web" {
  input = { team = «"${local.team}-web"», size = 1 }
}
"#,
        expect![[r##"
            #- main.tf
            locals {
              team     = "a" # Ours
              web_team = "${local.team}-web"
            }

            resource "terraform_data" "web" {
              input = { team = local.web_team, size = 1 }
            }
        "##]],
    );
}

#[test]
fn a_local_goes_above_the_local_that_reads_it() {
    check(
        "Extract a local",
        r#"
locals {
  # Why
  size = 2 * (
    «true
    ? 1
    : 2»
  )
}
"#,
        expect![[r#"
            #- main.tf
            locals {
              size_part = (true
                ? 1
              : 2)
              # Why
              size = 2 * (
                local.size_part
              )
            }
        "#]],
    );
}

#[test]
fn a_local_from_a_key_a_part_of_a_reference_and_an_override() {
    let texts = [
        "locals { a = { «(\"b\")» = 1 } }",
        "variable \"a\" {}\n\n# About b\noutput \"b\" { value = «var.a.net».id }",
        "output \"a\" { value = 1 }\n#- override.tf\noutput \"a\" { value = «[for n in [1] : n]» }",
    ];
    expect![[r##"
        #- main.tf
        locals {
          a      = { (local.a_part) = 1 }
          a_part = "b"
        }
        #- main.tf
        variable "a" {}

        locals {
          b = var.a.net
        }

        # About b
        output "b" { value = local.b.id }
        #- main.tf
        output "a" { value = 1 }

        locals {
          a = [for n in [1] : n]
        }
        #- override.tf
        output "a" { value = local.a }
    "##]]
    .assert_eq(&texts.map(|text| refactored("Extract a local", text).unwrap()).concat());
}

#[test]
fn what_cannot_fail_is_extracted_from_under_a_guard() {
    for value in [
        "\"${var.name}-web\"",
        "merge(var.maybe, { a = terraform_data.one.id })",
        "terraform_data.some[*].id",
        "try(terraform_data.some[0].id, null)",
        "cidrsubnet(\"10.0.0.0/8\", 8, 1)",
        "[for item in var.list : upper(\"${path.module}\")]",
    ] {
        let text =
            format!("{DECLARED}resource \"terraform_data\" \"a\" {{\ncount = var.on ? 1 : 0\ninput = «{value}»\n}}");
        assert_eq!(refactored("Extract a local", &text).err(), None, "{value}");
    }
}

#[test]
fn a_local_that_would_be_evaluated_differently_is_refused() {
    check_refused(
        "Extract a local",
        DECLARED,
        &[
            "output \"a\" { value = try(«var.list[0]», null) }",
            "output \"a\" { value = can(«lower(var.name)») }",
            "output \"a\" { value = var.on ? «terraform_data.some[0].id» : null }",
            "output \"a\" { value = var.name != null ? «upper(var.name)» : null }",
            "output \"a\" { value = var.on && «length(var.maybe)» > 0 }",
            "output \"a\" { value = \"%{if var.on}${«var.list[0]»}%{endif}\" }",
            "output \"a\" { value = [for item in var.list : «var.list[0]»] }",
            "resource \"terraform_data\" \"a\" {\ncount = var.on ? 1 : 0\ninput = «\"${var.maybe}-a\"»\n}",
            "output \"a\" { value = var.on ? «\"${var.name}-a\"» : null }\n#- terraform.tfvars\nname = null",
            "resource \"terraform_data\" \"a\" {\ncount = 2\ninput = «uuid()»\n}",
            "data \"terraform_remote_state\" \"a\" { backend = «terraform_data.one.input» }",
            "output \"a\" { value = «1» }\n#- override.tf\noutput \"a\" { value = 2 }",
        ],
        expect![[r#"
            it can fail, and `try` or `can` would no longer catch that
            it can fail, and `try` or `can` would no longer catch that
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            it can fail where it is now skipped, and a local value is always evaluated
            `uuid` would be called once, and not each time that this is evaluated
            a data source waits for changes to `terraform_data.one` only if it names that itself
            an override file replaces this text, so it is never evaluated
        "#]],
    );
}

#[test]
fn a_local_that_would_be_out_of_scope_is_refused() {
    check_refused(
        "Extract a local",
        DECLARED,
        &[
            "resource \"terraform_data\" \"a\" {\ncount = 2\ninput = «count.index + 1»\n}",
            "resource \"terraform_data\" \"a\" {\nfor_each = {}\ninput = «each.key»\n}",
            "resource \"terraform_data\" \"a\" {\nconnection { host = «self.id» }\n}",
            "resource \"terraform_data\" \"a\" {\nconnection { host = «terraform_data.a.id» }\n}",
            "resource \"a_b\" \"c\" {\ndynamic \"rule\" {\nfor_each = []\ncontent { d = «rule.value» }\n}\n}",
            "output \"a\" { value = [for item in var.list : «upper(item)»] }",
            "output \"a\" { value = [for local in var.list : «1»] }",
            "check \"a\" {\ndata \"b_c\" \"d\" {}\nassert { condition = «data.b_c.d.ok» }\n}",
        ],
        expect![[r#"
            it reads `count`, which a local value cannot see
            it reads `each`, which a local value cannot see
            it reads `self`, which a local value cannot see
            a local value that this block reads cannot read `terraform_data.a`
            it reads `rule`, which a local value cannot see
            it reads `item`, which a local value cannot see
            a `for` or `dynamic` gives `local` another meaning where it is needed
            a local value that this block reads cannot read `data.b_c.d`
        "#]],
    );
}

#[test]
fn a_place_that_takes_no_reference_is_refused() {
    check_refused(
        "Extract a local",
        DECLARED,
        &[
            "variable \"a\" { default = «1» }",
            "variable \"a\" { type = «list(string)» }",
            "variable \"a\" {\nvalidation { condition = «var.a > 1» }\n}",
            "module \"a\" { source = «\"./a\"» }",
            "terraform {\nbackend \"local\" { path = «\"a\"» }\n}",
            "resource \"terraform_data\" \"a\" { depends_on = «[terraform_data.one]» }",
            "resource \"terraform_data\" \"a\" {\nlifecycle { prevent_destroy = «true» }\n}",
            "resource \"terraform_data\" \"a\" {\nprovisioner \"local-exec\" {\nwhen = destroy\ncommand = «\"a\"»\n}\n}",
            "terraform { required_version = \"1.5.7\" }\nimport {\nto = terraform_data.one\nid = «\"a\"»\n}",
        ],
        expect![[r#"
            `default` must be a constant
            `type` is not evaluated here, so it takes no values
            a `variable` block cannot read every kind of value
            `source` must be a constant
            a `terraform` block cannot read every kind of value
            `depends_on` is not evaluated here, so it takes no values
            `prevent_destroy` must be a constant
            a destroy-time provisioner and its connection can read only their own resource
            `id` must be a constant
        "#]],
    );
}

#[test]
fn a_variable_gets_a_type_that_converts_nothing() {
    let texts = [
        "resource \"random_string\" \"this\" {\n  length = «8»\n}\n#- variables.tf\nvariable \"a\" {}",
        "resource \"random_pet\" \"a\" { keepers = «{ size = 1 }» }",
        "resource \"terraform_data\" \"a\" { input = «[\"b\"]» }",
    ];
    expect![[r##"
        #- main.tf
        resource "random_string" "this" {
          length = var.length
        }
        #- variables.tf
        variable "a" {}

        variable "length" {
          type    = number
          default = 8
        }
        #- main.tf
        resource "random_pet" "a" { keepers = var.keepers }

        variable "keepers" {
          type    = map(string)
          default = { size = 1 }
        }
        #- main.tf
        resource "terraform_data" "a" { input = var.a_input }

        variable "a_input" {
          type    = any
          default = ["b"]
        }
    "##]]
    .assert_eq(&texts.map(|text| refactored("Extract a variable", text).unwrap()).concat());
}

#[test]
fn a_variable_takes_no_name_that_is_set_or_reserved() {
    let texts = [
        "variable \"a\" {}\noutput \"size\" { value = [var.a, «1»] }\n#- terraform.tfvars\na = 1\nsize = 2",
        "output \"size\" { value = «1» }\n#- main.tftest.hcl\nvariables { size = 2 }",
        "output \"version\" { value = «1» }",
    ];
    expect![[r##"
        #- main.tf
        variable "a" {}
        output "size" { value = [var.a, var.size_2] }

        variable "size_2" {
          type    = number
          default = 1
        }
        #- main.tf
        output "size" { value = var.size_2 }

        variable "size_2" {
          type    = number
          default = 1
        }
        #- main.tf
        output "version" { value = var.version_2 }

        variable "version_2" {
          type    = number
          default = 1
        }
    "##]]
    .assert_eq(&texts.map(|text| refactored("Extract a variable", text).unwrap()).concat());
}

#[test]
fn a_variable_that_is_no_constant_is_refused() {
    check_refused(
        "Extract a variable",
        DECLARED,
        &[
            "output \"a\" { value = «\"${var.name}-a\"» }",
            "output \"a\" { value = «toset([\"a\"])» }",
            "output \"a\" { value = try(«[][0]», 1) }",
            "output \"a\" { value = [for var in [] : «1»] }",
        ],
        expect![[r#"
            it reads `var.name`, which the default of a variable cannot
            it calls `toset`, which the default of a variable cannot
            its value cannot be worked out, so it may fail as a default
            a `for` or `dynamic` gives `var` another meaning where it is needed
        "#]],
    );
}

#[test]
fn a_whole_call_is_not_extracted_from_a_call_that_it_reads() {
    let calls = |input: &str| {
        format!(
            "module \"a\" {{\nsource = \"./m\"\ninput = {input}\n}}\n\
             module \"b\" {{\nsource = \"./m\"\ninput = module.a.echo\n}}\n\
             #- m/main.tf\nvariable \"input\" {{}}\noutput \"echo\" {{ value = var.input }}\n\
             output \"id\" {{ value = 1 }}"
        )
    };
    assert_eq!(refactored("Extract a local", &calls("«module.b.id»")).err(), None);
    check_refused(
        "Extract a local",
        "",
        &[&calls("«module.b».id")],
        expect![[r#"
            `module.a` and `module.b` read each other, and would make a cycle
        "#]],
    );
}
