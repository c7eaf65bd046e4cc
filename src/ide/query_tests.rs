//! Findings, completion, hover, navigation and rename in query files.

use expect_test::expect;

use super::completion::completions;
use super::hover::hover;
use super::navigation::definition;
use super::rename::{NoSurroundings, rename};
use crate::module::fixture::Fixture;
use crate::rules::testing::check_all;

const MODULE: &str = r#"
#- main.tf
variable "region" { description = "Where to look." }
#- find.tfquery.hcl
provider "aws" { region = var.region }
variable "most" { type = number }
list "aws_instance" "all" {
  provider = aws
  limit    = var.most
}
"#;

fn with(text: &str) -> Fixture {
    Fixture::new(&format!("{MODULE}{text}\n"))
}

#[test]
fn lists_are_held_against_the_provider_and_the_module() {
    let more = r#"list "aws_instance" "wrong" {
  provider = aws
  for_each = toset([for found in list.aws_instance.all.data : found.display_name])
  limit    = "many"
  config {
    regoin = each.key
    region = [local.absent]
  }
}
list "aws_instanse" "all" {}
variable "region" {}
output "stray" { value = 1 }
#- more.tf
output "most" { value = var.most }
#- caller/main.tf
module "needs_no_value_for_the_query" {
  source = "../"
  region = "eu-west-1"
}
"#;
    check_all(
        &format!("{MODULE}{more}"),
        expect![[r#"
        find.tfquery.hcl:10 error at «"many"»: wrong type for `limit`: expected a number, found a string that is not one
        find.tfquery.hcl:12 warning at «regoin»: `aws_instance` has no argument `regoin` (assuming hashicorp/aws 6.46.0)
        find.tfquery.hcl:13 warning at «[local.absent]»: wrong type for `region`: expected a string, found a tuple (assuming hashicorp/aws 6.46.0)
        find.tfquery.hcl:13 error at «absent»: local value `absent` is not declared
          fix: Declare local value `absent`
        find.tfquery.hcl:16 error at «list "aws_instanse" "all"»: `list` needs the argument `provider`
          fix: Add the required argument
        find.tfquery.hcl:16 warning at «aws_instanse»: provider `hashicorp/aws` has no list resource type `aws_instanse` (assuming hashicorp/aws 6.46.0)
          help: did you mean `aws_instance`?
          fix: Change to `aws_instance`
        find.tfquery.hcl:17 error at «region»: variable `region` is already declared
          main.tf:1: first declared here
        find.tfquery.hcl:18 error at «output»: this file takes no `output` block
        more.tf:1 error at «var.most»: `var.most` is declared in a query file, which only `terraform query` reads
    "#]],
    );
}

#[test]
fn completes_types_arguments_and_references() {
    let cases = [
        "$0",
        "list \"aws_insta$0\"",
        "list \"aws_instance\" \"a\" {\n$0\n}",
        "list \"aws_instance\" \"a\" {\nprovider = aws\nconfig {\n$0\n}\n}",
        "locals { a = var.$0 }",
        "locals { a = list.aws_instance.$0 }",
        "#- more.tf\nlocals { a = var.$0 }",
    ];
    let offered = cases.map(|case| {
        let fixture = with(case);
        let items = completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default();
        Vec::from_iter(items.iter().take(8).map(|item| item.label.as_str())).join(" ") + "\n"
    });
    expect![[r#"
        list locals provider variable
        aws_instance
        provider count for_each include_resource limit config
        include_auto_scaled region filter dynamic
        most region
        all
        region
    "#]]
    .assert_eq(&offered.concat());
}

#[test]
fn names_are_followed_between_the_module_and_its_queries() {
    let fixture = with("locals { a = var.reg$0ion }");
    let (snapshot, cursor) = (&fixture.snapshot, fixture.cursor());
    assert_eq!(fixture.place(definition(snapshot, cursor)[0]), "main.tf:1");
    assert!(hover(snapshot, cursor).unwrap().contents.to_plain_text().contains("Where to look."));
    let edits = rename(snapshot, &NoSurroundings, cursor, "zone").unwrap();
    assert_eq!(
        Vec::from_iter(edits.iter().map(|edit| fixture.place(edit.span))),
        ["main.tf:1", "find.tfquery.hcl:1", "find.tfquery.hcl:7"]
    );
}
