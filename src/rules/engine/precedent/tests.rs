use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Precedent;
use crate::module::Focus;
use crate::module::fixture::Fixture;
use crate::rules::data::built_in;
use crate::rules::data::examples::Examples;
use crate::rules::testing::{example, registry_of};
use crate::rules::{Checker, coded_rules};

/// Asserts that a check of `after` which starts from one of `before` finds all that a whole one does.
/// Returns the declarations that it has looked at, in the first file's module.
fn recheck(before: &str, after: &str) -> Vec<String> {
    let [old, new] = [before, after].map(|text| Arc::new(Fixture::new(text).into_snapshot()));
    let cancelled = AtomicBool::new(false);
    let registry = registry_of(&old);
    let registries = |_: &Path| registry.clone();
    let mut looked_at = Vec::new();
    for earlier in old.all() {
        let Some(linked) = new.module_at(&earlier.module.directory) else { continue };
        let [old_checker, checker] = [&old, &new].map(|snapshot| Checker::new(snapshot, &registries, &cancelled));
        let Some(precedent) = Precedent::new(&old, earlier, &old_checker, &old_checker.check(earlier)) else {
            continue;
        };
        let focus = precedent
            .suspects(&new, linked)
            .map_or_else(|| Focus::whole(&linked.module), |it| it.focus(&linked.module));
        let focused = checker.check_focus(linked, &focus, checker.check_text(linked, &focus));
        assert_eq!(focused, checker.check(linked), "from\n{before}\nto\n{after}");
        if linked.module.directory == Path::new("/project") {
            looked_at = focus.declarations.iter().map(|declaration| declaration.symbol.to_string()).collect();
        }
    }
    looked_at
}

/// `«old|new»` marks the edit.
fn check(text: &str, expected: Expect) {
    let (start, rest) = text.split_once('«').unwrap();
    let (edit, end) = rest.split_once('»').unwrap();
    let (old, new) = edit.split_once('|').unwrap();
    let [before, after] = [old, new].map(|middle| format!("{start}{middle}{end}"));
    recheck(&after, &before);
    expected.assert_eq(&recheck(&before, &after).join(" "));
}

#[test]
fn looks_at_what_changed_and_at_its_readers() {
    check(
        r#"
locals {
  edited = «"a"|[]»
  relay  = local.edited
  apart  = 1
}
output "far" { value = upper(local.relay) }
output "other" { value = local.apart }
"#,
        expect!["local.edited local.relay output.far"],
    );
}

#[test]
fn looks_again_at_what_was_faulty_but_not_at_what_was_unused() {
    check(
        r#"
«|variable "region" {}»
variable "unused" {}
output "misspelt" { value = var.regoin }
"#,
        expect!["var.region output.misspelt"],
    );
}

#[test]
fn looks_at_the_readers_of_what_is_gone() {
    check("«variable \"a\" {}|»\noutput \"a\" { value = var.a }\noutput \"b\" { value = 1 }\n", expect!["output.a"]);
}

#[test]
fn a_shift_of_the_text_changes_nothing() {
    check("«|# A comment.\n»variable \"a\" {}\noutput \"a\" { value = var.a }\n", expect![""]);
}

#[test]
fn looks_at_everything_when_the_surroundings_change() {
    let module = r#"
variable "secret" { sensitive = true }
variable "name" { default = "a" }
resource "random_pet" "a" {}
resource "terraform_data" "b" { count = length(random_pet.a.id) }
output "secret" { value = "${var.secret}${upper(var.name)}" }
"#;
    for edit in [
        "«|provider \"random\" {}»\n",
        "terraform {\n«|backend \"local\" {}»\n}\n",
        "«|import {\nto = random_pet.a\nid = \"a\"\n}»\n",
        "#- terraform.tfvars\n«|name = []»\n",
        "#- override.tf\nvariable \"name\" {\n«|default = []»\n}\n",
        "«|#- empty.tf\n»",
        "#- caller/main.tf\n«|module \"a\" { source = \"../\" }»\n",
    ] {
        let (start, _) = edit.split_once('«').unwrap();
        let (added, end) = edit.split_once('|').unwrap().1.split_once('»').unwrap();
        let (before, after) = (format!("{module}{start}{end}"), format!("{module}{start}{added}{end}"));
        assert!(recheck(&before, &after).len() >= 5 && recheck(&after, &before).len() >= 5, "{edit}");
    }
}

#[test]
fn a_change_in_one_resource_can_make_another_a_duplicate() {
    check(
        r#"
resource "kafka_topic" "first" {
  name               = «"a"|"b"»
  partitions         = 1
  replication_factor = 3
}
resource "kafka_topic" "second" {
  name               = "b"
  partitions         = 1
  replication_factor = 3
}
"#,
        expect!["kafka_topic.first"],
    );
}

#[test]
fn calls_that_read_each_other_are_entered_at_the_same_place() {
    check(
        r#"
module "a" {
  source = "./child"
  input  = module.b.fixed
}
module "b" {
  source = "./child"
  input  = module.a.fixed
}
output "a" { value = «1|upper(module.b.echo)» }
#- child/main.tf
variable "input" {}
output "fixed" { value = [] }
output "echo" { value = var.input }
"#,
        expect!["module.a module.b output.a"],
    );
}

#[test]
fn a_chain_past_the_depth_limit_is_still_followed() {
    let chain: String = (1..200).map(|step| format!("l{step} = local.l{}\n", step - 1)).collect();
    let text = format!("locals {{\nl0 = []\n{chain}}}\noutput \"a\" {{ value = «1|upper(local.l199)» }}\n");
    let on_large_stack = std::thread::Builder::new().stack_size(64 << 20);
    on_large_stack.spawn(move || check(&text, expect!["output.a"])).unwrap().join().unwrap();
}

#[test]
fn looks_at_text_that_an_override_replaces() {
    check(
        r#"
resource "random_string" "a" { length = 1 }
locals {
  replaced = random_string.a.«id|number»
}
#- override.tf
locals {
  replaced = 1
}
"#,
        expect!["random_string.a local.replaced"],
    );
}

#[test]
fn a_new_resource_lends_no_functions_to_other_declarations() {
    check(
        r#"
locals {
  role = provider::aws::trim_iam_role_path("a")
}
output "a" { value = local.role.missing }
«|resource "aws_vpc" "a" {}»
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/aws" { version = "6.46.0" }
"#,
        expect!["local.role aws_vpc.a"],
    );
}

/// Every folder under `tests/cases/*/` and every rule's examples, as fixtures.
fn samples() -> Vec<String> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let walk = |folder: &Path| ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build().map(Result::unwrap);
    let as_fixture = |case: ignore::DirEntry| {
        let mut fixture = String::new();
        for file in walk(case.path()).filter(|entry| entry.path().is_file()) {
            let text = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
            writeln!(fixture, "#- {}\n{text}", file.path().strip_prefix(case.path()).unwrap().display()).unwrap();
        }
        fixture
    };
    let examples = coded_rules().flat_map(|rule| ["Bad", "Good"].map(|heading| example(rule, heading)));
    walk(&cases)
        .filter(|entry| entry.depth() == 2)
        .map(as_fixture)
        .chain(examples.filter(|text| !text.is_empty()))
        .collect()
}

/// The examples of the rules that are data and read more than one instance.
fn samples_with_references() -> Vec<String> {
    let mut samples = Vec::new();
    for rule in built_in::codes().filter_map(built_in::by_code) {
        if rule.needs_all_instances() || rule.file.tree.text.contains("target(") {
            let Examples { bad, good } = Examples::of(rule).unwrap();
            samples.extend(bad.into_iter().chain(good).map(|example| example.text));
        }
    }
    samples
}

/// Removes a line or its whole block, or gives an argument the value of another.
fn edited(text: &str, kind: u8, [place, other]: [prop::sample::Index; 2]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let arguments: Vec<(&str, &str)> = text.lines().filter_map(|line| line.split_once(" = ")).collect();
    let first = place.index(lines.len());
    match (kind, lines[first].split_once(" = ")) {
        _ if lines[first].starts_with("#- ") => {}
        (0, Some((name, _))) => lines[first] = format!("{name} = {}", other.get(&arguments).1),
        (1, _) => {
            let start = lines[..=first].iter().rposition(|line| !line.starts_with([' ', '}'])).unwrap_or(first);
            let end = lines[start..].iter().position(|line| line == "}").map_or(start, |length| start + length);
            lines.drain(start..=end);
        }
        _ => _ = lines.remove(first),
    }
    lines.join("\n") + "\n"
}

fn assert_rechecks_agree(samples: &[String]) {
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let edits = (any::<prop::sample::Index>(), 0..3_u8, any::<[prop::sample::Index; 2]>());
    let outcome = TestRunner::new(config).run(&edits, |(sample, kind, places)| {
        let before: &String = sample.get(samples);
        let after = edited(before, kind, places);
        recheck(before, &after);
        recheck(&after, before);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_focused_check_finds_what_a_whole_one_does() {
    assert_rechecks_agree(&samples());
}

#[test]
fn it_does_so_for_rules_that_follow_references() {
    let in_root = samples_with_references();
    assert!(in_root.len() > 20);
    let called_twice = in_root.iter().map(|sample| {
        format!("module \"a\" {{\n  source = \"./child\"\n}}\nmodule \"b\" {{\n  source = \"./child\"\n}}\n#- child/main.tf\n{sample}")
    });
    assert_rechecks_agree(&called_twice.collect::<Vec<_>>());
    assert_rechecks_agree(&in_root);
}

#[test]
fn an_edit_reaches_a_rule_that_follows_a_reference_either_way() {
    let module = r#"
resource "aws_vpc" "main" { cidr_block = "VPC" }
resource "aws_vpc_ipv4_cidr_block_association" "more" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "ADDED"
}
resource "aws_subnet" "web" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.1.1.0/24"
}
"#;
    check(
        &module.replace("VPC", "«10.1|10.0».0.0/16").replace("ADDED", "10.2.0.0/16"),
        expect!["aws_vpc.main aws_vpc_ipv4_cidr_block_association.more aws_subnet.web"],
    );
    check(
        &module.replace("VPC", "10.0.0.0/16").replace("ADDED", "«10.1|10.2».0.0/16"),
        expect!["aws_vpc.main aws_vpc_ipv4_cidr_block_association.more"],
    );
}
