//! Renames, on modules written as text.
//!
//! In a fixture, `@` stands for the name where a rename must change it.

use expect_test::{Expect, expect};

use super::*;
use crate::module::fixture::Fixture;

/// Renaming `old` to `new` from any `@` changes every `@`, and nothing else.
fn assert_renames(text: &str) {
    let expected = Fixture::new(&text.replace('@', "new")).edited(&[]);
    for (offset, _) in text.match_indices('@') {
        let marked = format!("{}$0{}", &text[..offset], &text[offset..]).replace('@', "old");
        assert_eq!(renamed(&marked, "new").as_deref(), Ok(&*expected), "from the cursor in\n{marked}");
    }
}

fn renamed(text: &str, new_name: &str) -> Result<String, RefusedEdit> {
    let fixture = Fixture::new(text);
    Ok(fixture.edited(&rename(&fixture.snapshot, &NoSurroundings, fixture.cursor(), new_name)?))
}

fn check(text: &str, new_name: &str, expected: Expect) {
    expected.assert_eq(&renamed(text, new_name).unwrap_or_else(|RefusedEdit(reason)| reason));
}

#[test]
fn a_variable_in_every_kind_of_file() {
    assert_renames(
        r#"
#- main.tf
variable "@" {}
locals {
  old = ["var.old", var.@, "%{if var.@}${var.@.old}%{endif}", [for var in var.@ : var.old]]
  doc = <<-EOT
    ${var.@} $${var.old}
  EOT
}
#- main.tofu
variable "@" {}
#- override.tf
variable "@" { default = 1 }
#- more.tf.json
{"output": {"old": {"value": "\"${var.@}\""}}}
#- terraform.tfvars
@ = { old = 1 }
#- env/prod.tfvars.json
{"@": 1}
#- env/backend.tfvars
old    = 1
bucket = 2
key    = 3
#- tests/main.tftest.hcl
variables { @ = 1 }
run "own" {
  variables { @ = var.@ }
  expect_failures = [var.@]
  assert { condition = var.@ }
}
run "other" {
  module { source = "acme/other/aws" }
  variables { old = 1 }
}
#- examples/one/main.tf
variable "old" {}
module "it" {
  source = "../.."
  @ = var.old
}
"#,
    );
}

#[test]
fn a_local_in_half_typed_code() {
    assert_renames("locals { @ = 1 }\noutput \"a\" { value = [local.@, }\nresource \"a\" \"b\" {\n  c = local.@ +\n");
}

#[test]
fn data_sources_ephemeral_resources_and_runs() {
    assert_renames(
        r#"
check "up" {
  data "http" "@" {}
  assert { condition = data.http.@.ok && http.old.ok }
}
resource "http" "old" { depends_on = [data.http.@, "data.http.@"] }
"#,
    );
    assert_renames("ephemeral \"a\" \"@\" {}\nlocals { b = ephemeral.a.@[0].old }");
    assert_renames("#- a.tftest.hcl\nrun \"@\" {}\nrun \"b\" {\n  variables { c = run.@.old }\n}");
}

#[test]
fn provider_aliases_on_both_sides_of_a_call() {
    let text = r#"
#- main.tf
provider "aws" { alias = "OUTER" }
provider "google" { alias = "old" }
resource "aws_vpc" "a" { provider = aws.OUTER }
resource "aws_vpc" "b" { provider = "aws.OUTER" }
module "m" {
  source    = "./m"
  providers = { aws.INNER = aws.OUTER }
}
#- more.tf.json
{"module": {"n": {"source": "./m", "providers": {"aws.INNER": "aws.OUTER"}}}}
#- m/main.tf
terraform {
  required_providers {
    aws = { configuration_aliases = [aws.INNER] }
  }
}
data "aws_vpc" "a" { provider = aws.INNER }
#- a.tftest.hcl
mock_provider "aws" { alias = "OUTER" }
"#;
    // The name of the `null` provider parses as a keyword.
    for text in [text.to_owned(), text.replace("aws", "null")] {
        assert_renames(&text.replace("OUTER", "@").replace("INNER", "old"));
        assert_renames(&text.replace("INNER", "@").replace("OUTER", "old"));
    }
}

const CALLS: &str = r#"
#- child/main.tf
output "@" { value = { old = 1 } }
#- other/main.tf
output "old" { value = 1 }
#- main.tf
module "one" { source = "./child" }
module "other" { source = "./other" }
module "list" {
  source = "./child"
  count  = 2
}
module "map" {
  source   = "./child"
  for_each = { old = 1 }
}
"#;

#[test]
fn an_output_wherever_the_instances_go() {
    let readers = r#"
locals {
  direct = [module.one.@.old, module.one["@"], module.other.old, lookup(module.one, "@", null)]
  picked = [module.list[var.i].@, module.list.0.@, module.map.old.@, module.map["old"].@]
  splats = [module.list[*].@, module.list.*.@, values(module.map)[*].@.old, one(module.list[*]).@]
  looped = { for key, each in module.map : key => each.@ if length(module.list) > 0 }
  text   = "%{for item in concat(module.list, [module.one])}${item.@}%{endfor}"
  held   = { net = var.on ? module.list[0] : null, old = 1 }
  read   = [local.held.net.@, local.held.old, try(module.list[0], null).@, keys(module.map)]
  merged = merge([for group in [module.map] : group]...)["a"].@
}
resource "a" "b" {
  for_each   = module.map
  depends_on = [module.one, module.one.@]
  c          = each.value.@
  dynamic "d" {
    content { e = d.value.@ }
    for_each = module.list
  }
}
output "whole" { value = module.one }
#- above/main.tf
module "root" { source = "../" }
locals { a = module.root.whole.@ }
#- main.tftest.hcl
override_module {
  target  = module.one
  outputs = { @ = 1 }
}
run "a" {
  assert { condition = output.whole.@ == module.one.@ }
}
#- child/tests/main.tftest.hcl
run "a" { expect_failures = [output.@] }
run "b" {
  assert { condition = run.a.@ == output.@ }
}
"#;
    assert_renames(&format!("{CALLS}{readers}"));
}

#[test]
fn refuses_an_output_that_cannot_be_followed() {
    for reader in [
        "locals { a = jsonencode(module.list) }",
        "locals { a = module.one[var.name] }",
        "locals { a = [for name, value in module.one : name] }",
        "locals { a = (var.on ? module.one : module.other).old }",
        "locals { a = try(module.list[0], { old = 1 }).old }",
        "locals { a = merge(module.one, {}) }",
        "locals { a = module.list[var.i].old + }",
        "resource \"a\" \"b\" { input = { all = module.map } }",
        "module \"user\" { net = module.one }",
    ] {
        let refusal = renamed(&format!("{CALLS}{reader}").replace('@', "$0old"), "new").unwrap_err();
        let reason =
            "cannot rename `old`: the whole module is used at main.tf:11, where its outputs cannot be followed";
        assert_eq!(refusal.0, reason, "{reader}");
    }
}

#[test]
fn bound_names_respect_shadowing() {
    assert_renames(
        "locals { a = [for @ in old.x : [@.y, [for old in @ : old], \"%{for new in [1]}${new}%{endfor}\"] if @] }",
    );
    assert_renames("locals { a = \"%{for @, b in c.d}${@}%{endfor}\" }");
    assert_renames("resource \"a\" \"b\" {\n  dynamic \"old\" {\n    iterator = @\n    content { c = @.key }\n  }\n}");
}

#[test]
fn a_dynamic_block_keeps_its_label() {
    let text = "resource \"a\" \"b\" {\n  dynamic \"rule\" {\n    for_each = var.rules\n    content { c = ru$0le.key }\n  }\n}";
    check(
        text,
        "port",
        expect![[r##"
        #- main.tf
        resource "a" "b" {
          dynamic "rule" {
            iterator = port
            for_each = var.rules
            content { c = port.key }
          }
        }
    "##]],
    );
}

#[test]
fn refuses_with_a_reason() {
    let installed =
        "module \"m\" {\n  source = \"a/b/c\"\n  si$0ze = 1\n}\n#- .terraform/modules/m/main.tf\nvariable \"size\" {}";
    let shared = "variable \"$0a\" {}\n#- b/main.tf\nvariable \"a\" {}\n#- a.tftest.hcl\nvariables { a = 1 }\nrun \"b\" {\n  module { source = \"./b\" }\n}";
    let cases = [
        ("variable \"$0a\" {}", "two words"),
        ("variable \"$0a\" {}", "count"),
        ("variable \"$0a\" {}\nvariable \"b\" {}", "b"),
        ("variable \"$0a\" {}\n#- terraform.tfvars\nb = 1", "b"),
        ("variable \"$0a\" {}\nlocals {\n  var.a\n}", "b"),
        ("locals { a = var.$0absent }", "b"),
        ("locals { a = $01 }", "b"),
        ("provider \"$0aws\" {}", "b"),
        (installed, "b"),
        (shared, "b"),
        ("locals { a = [for $0x in [] : x + var.y] }", "var"),
        ("locals { a = [for $0x, y in [] : x] }", "y"),
        ("locals { a = [for $0x in [] : [for y in [] : x]] }", "y"),
        ("locals { a = [for y in [] : [for $0x in [] : y]] }", "y"),
        ("locals { a = [for $0x in [] : x] }", "null"),
        ("resource \"t\" \"$0a\" {}\nremoved { from = t.b }", "b"),
        ("resource \"t\" \"$0a\" {}\nmoved {\n  from = t.b\n  to = t.c\n}", "b"),
        ("moved {\n  from = t.$0b\n  to = t.c\n}", "d"),
    ];
    let reasons = cases.map(|(text, new_name)| format!("{}\n", renamed(text, new_name).expect_err(text).0));
    expect![[r#"
        `two words` is not a valid name: a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`
        a variable cannot be named `count`, which has a meaning in `module` blocks
        the name `b` is taken: `var.b` is declared at main.tf:2
        the name `b` is taken: `var.b` is set at terraform.tfvars:1
        cannot rename `a`: a syntax error may hide a use of it at main.tf:3
        cannot rename `var.absent`: it is not declared
        there is no name here that can be renamed
        cannot rename `aws`: it is a provider's local name, which the types of its resources start with
        cannot rename `size`: it belongs to an installed module
        cannot rename `a`: the name at a.tftest.hcl:1 also stands for a variable of another module
        the name `var` is taken: it means something else at main.tf:1
        the name `y` is taken: it means something else at main.tf:1
        the name `y` is taken: it means something else at main.tf:1
        the name `y` is taken: it means something else at main.tf:1
        `null` is a keyword, so it cannot be a name here
        the name `b` is taken: `t.b` is another object's address at main.tf:2
        the name `b` is taken: `t.b` is another object's address at main.tf:3
        cannot rename `t.b`: it names an object as it was in an earlier state
    "#]].assert_eq(&reasons.concat());
}

#[test]
fn refuses_while_broken_json_has_the_name() {
    let text = "variable \"$0zone\" {}\n#- a.tf.json\n{\"locals\" {\"a\": \"${var.zone}\"}}";
    let reason = "cannot rename `zone`: a syntax error may hide a use of it at a.tf.json:1";
    assert_eq!(renamed(text, "region"), Err(RefusedEdit(reason.into())));
}

#[test]
fn a_resource_is_moved_and_earlier_moves_chain() {
    let text = r#"
#- child/main.tf
resource "t" "$0old" {} # the server

moved {
  from = t.older
  to   = t.old
}
#- child/override.tf
resource "t" "old" {}
#- main.tf
module "m" { source = "./child" }
import { to = module.m.t.old[0] }
moved {
  from = t.single
  to   = module.m.t.old[1]
}
#- main.tftest.hcl
override_resource { target = module.m.t.old }
"#;
    check(
        text,
        "new",
        expect![[r##"
        #- child/main.tf
        resource "t" "new" {} # the server

        moved {
          from = t.old
          to   = t.new
        }

        moved {
          from = t.older
          to   = t.old
        }
        #- child/override.tf
        resource "t" "new" {}
        #- main.tf
        module "m" { source = "./child" }
        import { to = module.m.t.new[0] }
        moved {
          from = t.single
          to   = module.m.t.new[1]
        }
        #- main.tftest.hcl
        override_resource { target = module.m.t.new }
    "##]],
    );
}

#[test]
fn going_back_leaves_no_cycle() {
    let text = r#"
module "$0c" { source = "./m" }
moved {
  from = module.first
  to   = module.a
}
moved {
  from = module.a
  to   = module.b
}
moved {
  from = module.b
  to   = module.c
}
"#;
    check(
        text,
        "a",
        expect![[r##"
        #- main.tf
        module "a" { source = "./m" }
        moved {
          from = module.first
          to   = module.b
        }
        moved {
          from = module.c
          to   = module.a
        }
        moved {
          from = module.b
          to   = module.c
        }
    "##]],
    );
}

#[test]
fn a_move_is_written_once_and_in_the_files_own_form() {
    let written = "resource \"t\" \"$0a\" {}\nmoved {\n  from = t.a\n  to   = t.b\n}";
    assert_eq!(renamed(written, "b").unwrap().matches("moved").count(), 1);
    let crlf = renamed("resource \"t\" \"$0a\" {}\r\n", "b").unwrap();
    assert!(crlf.contains("{}\r\n\r\nmoved {\r\n  from = t.a\r\n"), "{crlf:?}");
    let json = ["", r#", "moved": []"#, r#", "moved": {"from": "t.z", "to": "t.a"}"#].map(|moved| {
        renamed(&format!("#- a.tf.json\n{{\"resource\": {{\"t\": {{\"$0a\": {{}}}}}}{moved}}}"), "b").unwrap()
    });
    expect![[r##"
        #- a.tf.json
        {"resource": {"t": {"b": {}}},
          "moved": [{ "from": "t.a", "to": "t.b" }]}
        #- a.tf.json
        {"resource": {"t": {"b": {}}}, "moved": [{ "from": "t.a", "to": "t.b" }]}
        #- a.tf.json
        {"resource": {"t": {"b": {}}}, "moved": [{"from": "t.z", "to": "t.a"}, { "from": "t.a", "to": "t.b" }]}
    "##]]
    .assert_eq(&json.concat());
}

#[test]
fn a_formatted_file_stays_formatted_with_one_edit_for_each_name() {
    let text = "locals {\n  id   = 1 # first\n  $0name = 2 # second\n  all  = [local.name, local.name]\n}\n";
    check(
        text,
        "longer_name",
        expect![[r#"
        #- main.tf
        locals {
          id          = 1 # first
          longer_name = 2 # second
          all         = [local.longer_name, local.longer_name]
        }
    "#]],
    );
    check(
        text,
        "n",
        expect![[r#"
        #- main.tf
        locals {
          id  = 1 # first
          n   = 2 # second
          all = [local.n, local.n]
        }
    "#]],
    );
    let fixture = Fixture::new(text);
    assert_eq!(rename(&fixture.snapshot, &NoSurroundings, fixture.cursor(), "longer_name").unwrap().len(), 3);
    check(
        "locals {\n  id=1\n  $0name = 2\n}\n",
        "n",
        expect![[r#"
        #- main.tf
        locals {
          id=1
          n = 2
        }
    "#]],
    );
}

#[test]
fn a_resource_that_is_declared_twice_is_moved_once() {
    let text = renamed("resource \"a\" \"$0old\" {}\nresource \"a\" \"old\" {}\n", "new").unwrap();
    assert_eq!((text.matches("\"new\"").count(), text.matches("moved").count()), (2, 1), "{text}");
}

#[test]
fn a_call_or_a_component_with_an_open_source_may_use_the_name() {
    let component = "#- a.tfcomponent.hcl\ncomponent \"c\" {\n  source = var.unknown\n  inputs = { own = 1 }\n}\n";
    let call = "#- main.tf\nmodule \"m\" {\n  source = var.unknown\n  old    = 1\n}\n";
    for (name, place) in [("old", "main.tf:3"), ("own", "a.tfcomponent.hcl:3")] {
        let text = format!("{component}{call}#- m/main.tf\nvariable \"$0{name}\" {{}}\n");
        let reason =
            format!("cannot rename `{name}`: it is used at {place}, for a module whose source cannot be worked out");
        assert_eq!(renamed(&text, "new"), Err(RefusedEdit(reason)));
    }
}

#[test]
fn a_dynamic_block_on_one_line_takes_no_iterator() {
    check(
        "resource \"a\" \"b\" {\n  dynamic \"$0old\" { for_each = [] }\n}",
        "new",
        expect!["cannot rename `old`: the block at main.tf:2 is on one line, with no room for an `iterator`"],
    );
}
