//! Each case is a fixture in which a line that starts with `-` is only in the earlier version, and one with `+` only in
//! today's.

mod closed_calls;
mod data_sources;
mod in_editor;

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use expect_test::{Expect, expect};

use super::*;
use crate::module::Environment;
use crate::module::fixture::Fixture;

fn side(edit: &str, left_out: char) -> String {
    let kept = edit.lines().filter(|line| !line.starts_with(left_out));
    kept.map(|line| format!("{}\n", line.strip_prefix(['-', '+']).unwrap_or(line))).collect()
}

fn preview_of(before: &Fixture, after: &Fixture) -> Preview {
    let (environment, cancelled) = (Environment::named("any".into()), AtomicBool::new(false));
    let [before, after] =
        [before, after].map(|it| Evaluator::traced(&it.snapshot, it.module(), &environment, &cancelled));
    preview(Some(&before), &after, &BTreeSet::new())
}

fn check(edit: &str, expected: Expect) {
    let found = preview_of(&Fixture::new(&side(edit, '+')), &Fixture::new(&side(edit, '-')));
    let mut shown = String::new();
    for change in &found.changes {
        write!(shown, "{}{:?} {}", if change.is_certain { "" } else { "maybe " }, change.action, change.address)
            .unwrap();
        change.previous_address.iter().for_each(|address| write!(shown, " from {address}").unwrap());
        for reason in &change.reasons {
            write!(shown, "; {}", shown_path(&reason.path)).unwrap();
            reason.values.iter().for_each(|(old, new)| write!(shown, " {old} -> {new}").unwrap());
            found.chain(reason).iter().for_each(|cause| write!(shown, " <- {}", cause.address).unwrap());
        }
        shown.push('\n');
    }
    found.unjudged.iter().for_each(|it| writeln!(shown, "unjudged {}: {}", it.subject, it.reason).unwrap());
    expected.assert_eq(&shown);
}

#[test]
fn a_replacement_cascades_through_calls_and_triggers() {
    check(
        r#"
resource "random_pet" "name" {
-  length = 2
+  length = 3
}
module "keys" {
  source = "./keys"
  seed   = "k-${upper(random_pet.name.id)}"
}
resource "terraform_data" "reader" { input = random_pet.name.id }
resource "terraform_data" "of_argument" { triggers_replace = random_pet.name.separator }
resource "terraform_data" "watcher" {
  lifecycle { replace_triggered_by = [terraform_data.reader] }
}
resource "terraform_data" "id_watcher" {
  lifecycle { replace_triggered_by = [terraform_data.reader.id] }
}
#- keys/main.tf
variable "seed" {}
resource "random_id" "key" {
  byte_length = 4
  keepers     = { seed = var.seed }
}
"#,
        expect![[r#"
            Replace module.keys.random_id.key; keepers <- random_pet.name
            Replace random_pet.name; length 2 -> 3
            Update terraform_data.reader; input <- random_pet.name
            Replace terraform_data.watcher; replace_triggered_by <- terraform_data.reader <- random_pet.name
        "#]],
    );
}

#[test]
fn open_values_are_equal_if_they_are_computed_alike() {
    check(
        r#"
variable "stage" {}
variable "other" {}
variable "names" { type = list(string) }
+locals { prefix = "${var.stage}-shop" }
resource "random_pet" "refactored" {
-  prefix = "${var.stage}-shop-web"
+  prefix = "${local.prefix}-web"
}
resource "random_pet" "untouched" { prefix = join("-", [for name in var.names : lower(name) if name != var.stage]) }
resource "random_pet" "suffixed" {
-  prefix = "${var.stage}-a"
+  prefix = "${var.stage}-b"
}
resource "random_pet" "other_input" {
-  prefix = lower(var.stage)
+  prefix = lower(var.other)
}
resource "random_pet" "other_element" {
-  prefix = var.other[*].first[0]
+  prefix = var.other[*].last[0]
}
resource "random_pet" "each" {
-  for_each = toset(var.names)
+  for_each = toset(concat(var.names, ["x"]))
}
"#,
        expect![[r#"
            maybe Replace random_pet.other_input; prefix
            Replace random_pet.suffixed; prefix
            unjudged random_pet.each[*]: its `count` or `for_each` changes and is not known, so instances may come or go
        "#]],
    );
}

#[test]
fn what_a_provider_takes_for_the_same_is_no_change() {
    check(
        r#"
resource "azurerm_resource_group" "shop" {
  name     = "shop"
-  location = "West Europe"
+  location = "westeurope"
}
resource "aws_db_instance" "orders" {
+  storage_encrypted = false
-  identifier        = "orders"
+  availability_zone = "eu-west-1a"
-  password          = "hunter2"
+  password          = "hunter3"
}
resource "random_string" "defaulted" {
  length  = 8
+  special = true
}
resource "random_id" "ignored" {
  byte_length = 4
-  keepers     = { a = 1, b = 1 }
+  keepers     = { a = 2, b = 1 }
  lifecycle { ignore_changes = [keepers["a"]] }
}
"#,
        expect![[r#"
            maybe Replace aws_db_instance.orders; availability_zone null -> "eu-west-1a"; password
        "#]],
    );
}

#[test]
fn instances_are_matched_through_moves() {
    check(
        r#"
resource "random_pet" "single" {
+  count = 1
}
-resource "random_pet" "first" {}
+resource "random_pet" "third" {}
+moved {
+  from = random_pet.second
+  to   = random_pet.third
+}
+moved {
+  from = random_pet.first
+  to   = random_pet.second
+}
-module "old" {
+module "new" {
  source   = "./child"
  for_each = toset(["a"])
}
+moved {
+  from = module.old
+  to   = module.new
+}
-resource "random_pet" "kept" {}
+removed {
+  from = random_pet.kept
+  lifecycle { destroy = false }
+}
module "remote" {
  source  = "acme/vpc/aws"
-  version = "1.0.0"
+  version = "2.0.0"
}
#- child/main.tf
resource "random_pet" "inner" {}
"#,
        expect![[r#"
            Keep module.new["a"].random_pet.inner from module.old["a"].random_pet.inner
            Forget random_pet.kept
            Keep random_pet.single[0] from random_pet.single
            Keep random_pet.third from random_pet.first
            unjudged module.remote: its `source` or `version` changes, and the module is not at hand
        "#]],
    );
}

#[test]
fn an_ignored_change_does_not_reach_those_that_read_it() {
    check(
        r#"
resource "random_pet" "name" {
-  prefix = "a"
+  prefix = "b"
  lifecycle { ignore_changes = [prefix] }
}
resource "terraform_data" "reader" { triggers_replace = random_pet.name.prefix }
"#,
        expect![[""]],
    );
}

#[test]
fn an_ignored_key_holds_back_no_other_key() {
    for entry in [r#"tags["a"]"#, "tags.a", r#""tags.a""#] {
        let text = r#"
resource "aws_sqs_queue" "jobs" {
-  tags = { a = "1", b = "1" }
+  tags = { a = "2", b = "2" }
  lifecycle { ignore_changes = [ENTRY] }
}
resource "terraform_data" "a" { triggers_replace = aws_sqs_queue.jobs.tags["a"] }
resource "terraform_data" "b" { triggers_replace = aws_sqs_queue.jobs.tags["b"] }
"#;
        check(
            &text.replace("ENTRY", entry),
            expect![[r#"
                Update aws_sqs_queue.jobs; tags
                Replace terraform_data.b; triggers_replace "1" -> "2"
            "#]],
        );
    }
}

#[test]
fn a_long_text_is_shown_where_it_differs() {
    let start = "select ".repeat(20);
    check(
        &format!(
            "resource \"terraform_data\" \"query\" {{\n-  input = \"{start}é a\"\n+  input = \"{start}é b\"\n}}\n"
        ),
        expect![[r#"
            Update terraform_data.query; input "…ect select select é a" -> "…ect select select é b"
        "#]],
    );
}

#[test]
fn a_lifecycle_flag_may_be_any_constant() {
    for flag in ["\"false\"", "\"0\"", "!true"] {
        let before = Fixture::new("resource \"terraform_data\" \"a\" {}\n");
        let after =
            Fixture::new(&format!("removed {{\nfrom = terraform_data.a\nlifecycle {{ destroy = {flag} }}\n}}\n"));
        assert_eq!(preview_of(&before, &after).changes[0].action, Action::Forget, "{flag}");
    }
    let [before, after] = [1, 2].map(|seed| {
        let flags = "lifecycle {\nprevent_destroy = \"true\"\ncreate_before_destroy = \"true\"\n}";
        Fixture::new(&format!("resource \"terraform_data\" \"a\" {{\ntriggers_replace = {seed}\n{flags}\n}}\n"))
    });
    let change = &preview_of(&before, &after).changes[0];
    assert!(change.is_protected && change.creates_first);
}

#[test]
fn a_trigger_finds_its_instance_among_many() {
    let [before, after] = [1, 2].map(|seed| {
        Fixture::new(&format!(
            r#"
resource "terraform_data" "watched" {{
  count = 1000
  input = count.index == 7 ? {seed} : 0
}}
resource "terraform_data" "of_one" {{
  count = 1000
  lifecycle {{ replace_triggered_by = [terraform_data.watched[count.index]] }}
}}
resource "terraform_data" "of_all" {{
  count = 1000
  lifecycle {{ replace_triggered_by = [terraform_data.watched] }}
}}
"#
        ))
    });
    let changes = preview_of(&before, &after).changes;
    let replaced = Vec::from_iter(changes.iter().filter(|it| it.destroys()).map(|it| it.address.to_string()));
    assert_eq!(replaced.len(), 1001);
    assert_eq!(replaced[1000], "terraform_data.of_one[7]");
}

#[test]
fn each_of_many_deletions_finds_its_block() {
    let [before, after] = [2, 1].map(|count| {
        let block = |number| format!("resource \"terraform_data\" \"r{number}\" {{ count = {count} }}\n");
        Fixture::new(&String::from_iter((0..1000).map(block)))
    });
    let places = BTreeSet::from_iter(preview_of(&before, &after).changes.iter().filter_map(|change| change.place));
    assert_eq!(places.len(), 1000);
}
