//! Half-typed code beside what is offered for it, and beside the text that picking an item leaves.

mod bodies;
mod packs;
mod picks;
mod references;
mod test_files;
mod values;

use expect_test::{Expect, expect};

use super::*;
use crate::module::fixture::Fixture;
use crate::syntax::TextEdit;

/// Declarations that every case can see. The case itself is `main.tf`, unless it names its file.
const MODULE: &str = r#"
#- shared.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.east] }
  }
}
provider "aws" { alias = "west" }
variable "size" { type = number }
variable "tier" {
  type = string
  validation {
    condition     = contains(["free", "pro-1.5", "$${x}"], var.tier)
    error_message = "No."
  }
}
variable "apps" { type = map(object({ port = number, tags = optional(list(object({ key = string }))) })) }
variable "secret" {
  default   = { hidden = 1 }
  sensitive = true
}
locals {
  zones = { "eu-1" = { id = 1, a = 1 }, us = { id = 2 } }
  on    = true
}
resource "random_pet" "many" { count = 2 }
data "aws_region" "here" {}
module "net" { source = "./net" }
#- net/main.tf
variable "name" { type = string }
variable "rules" {
  type    = list(object({ action = string, note = optional(string) }))
  default = []
  validation {
    condition     = alltrue([for rule in var.rules : contains(["allow", "deny"], rule.action)])
    error_message = "No."
  }
}
output "subnet" { value = { cidr = "10.0.0.0/8" } }
#- main.tf
"#;

fn fixture(case: &str) -> Fixture {
    Fixture::new(&format!("{MODULE}{case}"))
}

/// Each case's line with the cursor, and the first labels.
pub(super) fn check_labels<const N: usize>(cases: [impl AsRef<str>; N], expected: Expect) {
    let answers = cases.map(|case| {
        let fixture = fixture(case.as_ref());
        let items = completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default();
        let labels = items.iter().take(8).map(|item| format!(" {}", item.label)).collect::<String>();
        let line = case.as_ref().lines().find(|line| line.contains("$0")).unwrap().trim();
        format!("{line} →{labels}{}\n", if items.len() > 8 { " …" } else { "" })
    });
    expected.assert_eq(&answers.concat());
}

/// Each case after its label is picked by a client without snippets.
pub(super) fn check_picks(cases: &[(&str, &str)], expected: Expect) {
    let results = cases.iter().map(|(case, label)| {
        let fixture = fixture(case);
        let (cursor, tree) = (fixture.cursor(), &fixture.files.last().unwrap().tree);
        let found = completions(&fixture.snapshot, cursor).unwrap_or_else(|| panic!("nothing for {case}"));
        let item = found.items.iter().find(|item| item.label == *label).unwrap_or_else(|| panic!("no {label}"));
        let mut edits = vec![TextEdit::replace(found.span, item.plain_text(tree.line_at(cursor.start)))];
        edits.extend(item.also.clone());
        edits.sort_by_key(|edit| edit.span);
        let mut text = tree.text.to_string();
        edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
        format!("{}\n", text.trim_end())
    });
    expected.assert_eq(&results.collect::<String>());
}

fn in_resource(lines: &str) -> String {
    format!("resource \"random_pet\" \"own\" {{\n  {lines}\n}}\n")
}

fn in_local(value: &str) -> String {
    format!("locals {{\n  own = {value}\n}}\n")
}

/// The labels offered in a whole fixture.
fn labels(text: &str) -> Vec<String> {
    let fixture = Fixture::new(text);
    let items = completions(&fixture.snapshot, fixture.cursor()).into_iter().flat_map(|found| found.items);
    items.map(|item| item.label.to_string()).collect()
}
