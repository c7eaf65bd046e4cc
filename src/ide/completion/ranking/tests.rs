//! Each kind of evidence, in a module where it decides.

use expect_test::{Expect, expect};

use crate::ide::completion::{Completion, CompletionKind, completions};
use crate::module::fixture::Fixture;

fn items(text: &str) -> Vec<Completion> {
    let fixture = Fixture::new(text);
    completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default()
}

/// For each case after the shared declarations, its line with the cursor and the first three labels.
fn check(shared: &str, cases: &[&str], expected: Expect) {
    let answers = cases.iter().map(|case| {
        let items = items(&format!("{shared}\n{case}\n"));
        let labels: Vec<&str> = items.iter().take(3).map(|item| item.label.as_str()).collect();
        format!("{} → {}\n", case.lines().find(|line| line.contains("$0")).unwrap().trim(), labels.join(" "))
    });
    expected.assert_eq(&answers.collect::<String>());
}

const SERVICE: &str = r#"
variable "memory" { type = number }
variable "runtime" { type = string }
variable "labels" { type = map(string) }
resource "aws_iam_role" "lambda" {}
resource "aws_iam_role" "deploy" {}
resource "aws_s3_bucket" "logs" {}
resource "aws_s3_bucket" "assets" {}
resource "aws_subnet" "private" { count = 2 }
resource "aws_sqs_queue" "jobs" { for_each = {} }
"#;

#[test]
fn weighs_facts_types_and_words() {
    check(
        SERVICE,
        &[
            "resource \"aws_lambda_function\" \"a\" {\n  role = $0\n}",
            "resource \"aws_lambda_function\" \"a\" {\n  memory_size = $0\n}",
            "resource \"aws_lambda_function\" \"a\" {\n  tags = $0\n}",
            "resource \"aws_lambda_function\" \"a\" {\n  runtime = $0\n}",
            "resource \"aws_lambda_function\" \"a\" {\n  memory_size = var.$0\n}",
            "resource \"aws_s3_bucket_policy\" \"logs\" {\n  bucket = $0\n}",
            "resource \"aws_s3_bucket_policy\" \"assets\" {\n  bucket = aws_s3_bucket.$0\n}",
            "resource \"aws_db_subnet_group\" \"a\" {\n  subnet_ids = $0\n}",
            "output \"deploy_role_arn\" {\n  value = $0\n}",
            "output \"deploy_role_arn\" {\n  value = aws_iam_role.deploy.$0\n}",
        ],
        expect![[r#"
            role = $0 → aws_iam_role.lambda.arn aws_iam_role.deploy.arn var.runtime
            memory_size = $0 → var.memory var.labels var.runtime
            tags = $0 → aws_iam_role.lambda.tags var.labels aws_sqs_queue.jobs[""].tags
            runtime = $0 → var.runtime ruby4.0 dotnet10
            memory_size = var.$0 → memory labels runtime
            bucket = $0 → aws_s3_bucket.logs.bucket aws_s3_bucket.logs.id aws_s3_bucket.assets.bucket
            bucket = aws_s3_bucket.$0 → assets logs
            subnet_ids = $0 → aws_subnet.private[*].id var.labels var.runtime
            value = $0 → aws_iam_role.deploy.arn aws_iam_role.deploy.id aws_iam_role.deploy.name
            value = aws_iam_role.deploy.$0 → arn id name
        "#]],
    );
}

#[test]
fn learns_from_the_rest_of_the_module() {
    let shared = r#"
module "remote" { source = "acme/net/aws" }
locals { base = { tier = 1 } }
resource "acme_team" "a" {}
resource "acme_team" "b" {}
resource "acme_team" "c" {}
resource "acme_badge" "x" {
  holder = acme_team.a.slug
  realm  = module.remote.place
  extras = { level = local.base.tier }
}
resource "acme_badge" "y" {
  holder = acme_team.b.slug
  realm  = module.remote.place
}
"#;
    check(
        shared,
        &[
            "resource \"acme_badge\" \"z\" {\n  holder = $0\n}",
            "resource \"acme_badge\" \"z\" {\n  realm = $0\n}",
            "resource \"acme_badge\" \"z\" {\n  extras = { level = $0 }\n}",
        ],
        expect![[r#"
            holder = $0 → acme_team.c.slug local.base.tier acme_team.b.slug
            realm = $0 → module.remote.place local.base.tier local.base
            extras = { level = $0 } → local.base.tier local.base module.remote.place
        "#]],
    );
}

#[test]
fn matches_any_part_of_an_address() {
    let in_function = |line: &str| format!("{SERVICE}resource \"aws_lambda_function\" \"a\" {{\n  {line}\n}}\n");
    let first = |line: &str| {
        let item = items(&in_function(line)).into_iter().find(|item| item.kind == CompletionKind::Reference).unwrap();
        format!("{line} → {} as {:?}\n", item.snippet, item.filter_text())
    };
    let lines = ["role = lambda$0", "description = ASSETS$0", "description = jobs$0", "description = s3logs$0"];
    expect![[r#"
        role = lambda$0 → aws_iam_role.lambda.arn as Some("lambda.arn")
        description = ASSETS$0 → aws_s3_bucket.assets.arn as Some("assets.arn")
        description = jobs$0 → aws_sqs_queue.jobs["${1}"].arn as Some("jobs[\"\"].arn")
        description = s3logs$0 → aws_s3_bucket.logs.arn as None
    "#]]
    .assert_eq(&lines.map(first).concat());
}

#[test]
fn a_finished_word_stays_first() {
    let text = "variable \"publish_if_true\" {}\nresource \"aws_lambda_function\" \"a\" {\n  publish = true$0\n}";
    let labels: Vec<_> = items(text).into_iter().take(2).map(|item| item.label).collect();
    assert_eq!(labels, ["true", "var.publish_if_true"]);
}

#[test]
fn offers_no_cycle_first() {
    let text = "resource \"acme_a\" \"zone\" { b = acme_b.own.id }\nresource \"acme_a\" \"other\" {}\n\
                resource \"acme_b\" \"own\" {\n  a_id = $0\n}";
    assert_eq!(items(text)[0].label, "acme_a.other.id");
}
