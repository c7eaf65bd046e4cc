//! Each kind of file, whole, cut short and mutated.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::requests::Requests;
use crate::module::fixture::Fixture;

const FILES: [(&str, &str); 11] = [
    (
        "main.tf",
        r#"provider "acme" { alias = "é" }
module "m" {
  source = "./m"
  v      = [for k, x in local.l : x.o if k] # 😀
}
locals {
  l = { a = module.m }
  t = <<-E
    %{for y in local.l}${y["o"]}%{endfor}
  E
}
resource "acme_a" "r" {
  provider = acme.é
  dynamic "d" {
    for_each = local.l
    content { e = d.value.o }
  }
}
resource "random_pet" "p" {
  count   = 2
  keepers = { "k" = upper(format("%s", random_pet.p[0].id)) }
  lifecycle { ignore_changes = [keepers] }
}
moved {
  from = acme_a.new
  to   = acme_a.r
}
"#,
    ),
    ("m/main.tf", "variable \"v\" { type = object({ f = any }) }\r\noutput \"o\" { value = var.v.f }\r\n"),
    ("m/a.tfvars", "\u{feff}v = 1\n"),
    ("a.tf.json", r#"{"resource": {"acme_a": {"j": [{"a": "\n${module.m.o}", "depends_on": ["acme_a.r"]}]}}}"#),
    ("a.tftest.hcl", "run \"a\" {\n  module { source = \"./m\" }\n  variables { v = run.a.o }\n}\n"),
    ("a.tfmock.hcl", "override_module {\n  target  = module.m\n  outputs = { o = 1 }\n}\n"),
    ("a.tfcomponent.hcl", "component \"c\" {\n  source = \"./m\"\n  inputs = { v = component.c.o }\n}\n"),
    ("a.tfdeploy.hcl", "deployment \"d\" { inputs = { v = store.varset.s.k } }\n"),
    ("override.tf", "# a\n# b\nlocals { l = { b = var.no, c = 1 + 1 } }\n"),
    (
        "assists/main.tf",
        r#"resource "kafka_acl" "a" { acl_host = "*" }
resource "harness_platform_feature_flag" "b" {
  default_on_variation = "c"
  variation { identifier = "c" }
}
resource "azurerm_container_app_job" "d" {
  event_trigger_config {
    scale {
      rules {
        custom_rule_type = "redis"
        metadata = { listName = "e" }
      }
    }
  }
}
"#,
    ),
    ("terragrunt.hcl", "inputs = { a = f(b.c) }\n"),
];

const FRAGMENTS: [&str; 16] =
    ["", "\"", "{", "}", "[", "]", "${", "\n", "\r", ".", "=", "é", "/*", "<<E\n", "\\", "for "];

/// The files, with another text for one of them, which comes last.
fn project(changed: usize, text: &str) -> Fixture {
    // No other file refers to these resources, which are slow to check.
    let others = FILES.iter().filter(|file| **file != FILES[changed] && file.0 != "assists/main.tf");
    let others: String = others.map(|(name, text)| format!("#- {name}\n{text}\n")).collect();
    Fixture::new(&format!("{others}#- {}\n{text}", FILES[changed].0))
}

fn ask_everywhere(fixture: &Fixture) -> Requests<'_> {
    let mut requests = Requests::new(fixture);
    requests.about_file();
    let text = &requests.file.tree.text;
    (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)).for_each(|offset| requests.at(offset));
    requests
}

#[test]
fn every_request_has_something_to_say_about_the_whole_files() {
    let mut answered = std::collections::BTreeMap::new();
    for (index, (_, text)) in FILES.iter().enumerate() {
        for (request, spans) in ask_everywhere(&project(index, text)).spans_checked {
            *answered.entry(request).or_insert(0) += spans;
        }
    }
    answered.retain(|_, spans| *spans == 0);
    assert_eq!(Vec::from_iter(answered.into_keys()), [""; 0]);
}

#[test]
fn every_request_answers_after_each_keystroke() {
    for (index, (_, text)) in FILES.iter().enumerate() {
        for (end, _) in text.char_indices() {
            let fixture = project(index, &text[..end]);
            let mut requests = Requests::new(&fixture);
            requests.about_file();
            requests.at(end);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_request_answers_everywhere_in_a_mutated_file(
        damaged in 0..FILES.len(),
        changes in prop::collection::vec((any::<usize>(), 0..4_usize, 0..FRAGMENTS.len()), 1..4),
        end in prop::option::of(any::<usize>()),
    ) {
        let mut text: Vec<char> = FILES[damaged].1.chars().collect();
        for (place, length, fragment) in changes {
            let start = place % text.len();
            text.splice(start..(start + length).min(text.len()), FRAGMENTS[fragment].chars());
        }
        text.truncate(end.map_or(text.len(), |end| end % text.len()));
        ask_everywhere(&project(damaged, &String::from_iter(text)));
    }
}
