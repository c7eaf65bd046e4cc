//! Inlining a local value.

use expect_test::expect;

use super::extraction::DECLARED;
use super::{check, check_refused, refactored};

#[test]
fn inlining_everywhere_removes_the_local_and_keeps_its_comments() {
    check(
        "Inline",
        r#"
locals {
  # One for each zone
  «»size = 1 + 2 # And a spare
}

resource "terraform_data" "a" {
  input = [local.size * 2, local.size - 1, 4 - local.size, -local.size, max(local.size, 1), "${local.size} in all"]
}
#- outputs.tf
output "size" { value = { (local.size) = local.size > 1 ? local.size : 0 } }
"#,
        expect![[r##"
            #- main.tf
            resource "terraform_data" "a" {
              # One for each zone
              # And a spare
              input = [(1 + 2) * 2, 1 + 2 - 1, 4 - (1 + 2), -(1 + 2), max(1 + 2, 1), "${1 + 2} in all"]
            }
            #- outputs.tf
            output "size" { value = { (1 + 2) = 1 + 2 > 1 ? 1 + 2 : 0 } }
        "##]],
    );
}

#[test]
fn inlining_one_reference_keeps_the_local_for_the_others() {
    let text = "locals {\n  a = 1\n  b = [local.«»a, local.a]\n}";
    check(
        "Inline",
        text,
        expect![[r#"
        #- main.tf
        locals {
          a = 1
          b = [1, local.a]
        }
    "#]],
    );
}

#[test]
fn inlining_keeps_how_the_text_is_read() {
    let inlined = |(value, reader): (&str, &str)| {
        let text = format!("{DECLARED}locals {{\n  «»a = {value}\n}}\noutput \"b\" {{\n  value = {reader}\n}}\n");
        let result = refactored("Inline", &text).unwrap();
        result.split_once("  value = ").unwrap().1.strip_suffix("}\n").unwrap().to_owned()
    };
    let cases = [
        ("terraform_data.some[*].id", "local.a[0]"),
        ("var.on ? [1] : [2]", "[for n in local.a : local.a[0]]"),
        ("terraform_data.one", "[local.a.id, try(local.a.absent, 1)]"),
        ("\"${var.name}-a\"", "\"${local.a}-b\""),
        ("\"a$\"", "\"${local.a}{b}\""),
        ("\" a\"", "\"${var.name~}${local.a}\""),
        ("\"\"", "\"${local.a}${var.on}\""),
        ("<<E\nb\nE", "local.a"),
        ("<<E\nb\nE", "upper(local.a)"),
    ];
    expect![[r#"
        (terraform_data.some[*].id)[0]
        [for n in(var.on ? [1] : [2]) : (var.on ? [1] : [2])[0]]
        [terraform_data.one.id, try((terraform_data.one).absent, 1)]
        "${var.name}-a-b"
        "${"a$"}{b}"
        "${var.name~}${" a"}"
        "${""}${var.on}"
        <<E
        b
        E
        upper((<<E
        b
        E
          ))
    "#]]
    .assert_eq(&cases.map(inlined).concat());
}

#[test]
fn inlining_that_changes_meaning_is_refused() {
    check_refused(
        "Inline",
        DECLARED,
        &[
            "locals { «»a = var.name }\noutput \"b\" { value = [for var in [] : local.a] }",
            "locals { «»a = uuid() }\noutput \"b\" { value = [local.a, local.a] }",
            "locals { «»a = uuid() }\noutput \"b\" { value = [for n in var.list : local.a] }",
            "locals { «»a = 1 }\nresource \"terraform_data\" \"b\" { depends_on = [local.a] }",
            "locals {\n«»a = <<E\nE\n}\noutput \"b\" { value = \"c${local.a}\" }",
            "locals { «»a = terraform_data.one.input }\ndata \"terraform_remote_state\" \"b\" { backend = local.a }",
            "locals { «»a = [local.a] }",
            "locals { «»a = 1 }",
            "locals { a = 1 }\noutput \"b\" { value = local.«»a }\n#- override.tf\nlocals { a = 2 }",
            "locals { «»a = 1 }\nlocals { a = 2 }",
            "locals { «»a = 1 }\n#- b.tf.json\n{\"output\": {\"b\": {\"value\": \"${local.a}\"}}}",
            "output \"b\" { value = local.«»a }\n#- a.tf.json\n{\"locals\": {\"a\": 1}}",
            "locals { «»a = 1 }\n#- a.tftest.hcl\nrun \"b\" {\nassert { condition = local.a == 1 }\n}",
        ],
        expect![[r#"
            a `for` or `dynamic` gives `var` another meaning where it is needed
            `uuid` would be called more than once, and give another value each time
            `uuid` would be called more than once, and give another value each time
            `depends_on` at main.tf:8 takes no expression
            it is a heredoc, and would land inside another string
            a data source waits for changes to `terraform_data.one` only if it names that itself
            `local.a` depends on itself
            nothing reads `local.a`
            an override file changes `local.a`
            `local.a` is also declared at main.tf:8
            the reference at b.tf.json:1 is in JSON or in quotes, and would have to change
            `local.a` is declared in JSON or in generated code
            a test reads it at a.tftest.hcl:2
        "#]],
    );
}

#[test]
fn every_one_of_many_new_lines_is_indented() {
    let readers = |value: &str| -> String {
        (0..500).map(|index| format!("output \"o{index}\" {{\n\tvalue = {value}\n}}\n")).collect()
    };
    let text = format!("{}#- locals.tf\nlocals {{\n  «»a = [\n    1,\n  ]\n}}\n", readers("local.a"));
    assert!(refactored("Inline", &text).unwrap().contains(readers("[\n\t\t1,\n\t]").trim_end()));
}
