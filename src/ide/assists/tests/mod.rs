//! The assists' completion, hover and definition, through the same entry points as an editor's.

mod summaries;

use expect_test::{Expect, expect};

use crate::ide::completion::{CompletionKind, completions};
use crate::ide::hover::hover;
use crate::ide::navigation::definition;
use crate::module::fixture::Fixture;
use crate::rules::Severity;
use crate::rules::testing::findings;

/// Declarations that every case can see.
const MODULE: &str = r#"
#- shared.tf
variable "open" {}
variable "floor" { default = 2 }
resource "kafka_topic" "each" {
  for_each = toset(["orders", "refunds"])
  name     = "shop.${each.key}"
}
resource "kafka_topic" "secret" { name = sensitive("hidden") }
resource "kafka_user_scram_credential" "billing" { username = "billing" }
resource "harness_platform_feature_flag_target" "each" {
  for_each    = { tester = "staging", auditor = "production" }
  identifier  = each.key
  environment = each.value
  attributes  = { plan = "gold" }
}
#- main.tf
"#;

fn fixture(text: &str) -> Fixture {
    Fixture::new(&format!("{MODULE}{text}\n"))
}

/// Each case is a resource's type and the lines in it, with `;` for a line break.
pub(super) fn check(answer: fn(&Fixture) -> String, cases: &[(&str, &str)], expected: Expect) {
    let ask = |(kind, body): &(&str, &str)| {
        answer(&fixture(&format!("resource \"{kind}\" \"it\" {{\n{}\n}}", body.replace("; ", "\n")))) + "\n"
    };
    expected.assert_eq(&cases.iter().map(ask).collect::<String>());
}

pub(super) fn offers(fixture: &Fixture) -> String {
    let items = completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default();
    items.iter().map(|item| item.label.as_str()).collect::<Vec<_>>().join(" ")
}

pub(super) fn hover_text(fixture: &Fixture) -> String {
    hover(&fixture.snapshot, fixture.cursor()).map(|hover| hover.contents.to_plain_text()).unwrap_or_default()
}

const FLAG: &str = "harness_platform_feature_flag";
const APP: &str = "azurerm_container_app";

#[test]
fn kafka_values_follow_the_resource_type() {
    let cases = [
        ("kafka_acl", r#"resource_type = "TransactionalID"; acl_operation = "$0""#),
        ("kafka_acl", r#"resource_type = var.open; acl_operation = "$0""#),
        ("kafka_acl", r#"resource_type = "Cluster"; resource_name = "$0""#),
        ("kafka_acl", r#"resource_type = "Topic"; resource_name = "$0""#),
        ("kafka_acl", r#"resource_type = "Group"; resource_name = "$0""#),
        ("kafka_acl", r#"acl_principal = "$0""#),
        ("kafka_quota", r#"entity_type = "ip"; config = {; $0; }"#),
        ("kafka_quota", r#"config = {; request_percentage = 1; $0; }"#),
    ];
    check(
        offers,
        &cases,
        expect![[r#"
            Write Describe All
            Read Write Create Delete Alter Describe ClusterAction DescribeConfigs AlterConfigs IdempotentWrite All
            kafka-cluster
            shop.orders shop.refunds *
            *
            User:billing User:*
            connection_creation_rate
            producer_byte_rate consumer_byte_rate controller_mutation_rate connection_creation_rate
        "#]],
    );
}

#[test]
fn flag_values_come_from_the_flag_and_the_module() {
    let cases = [
        (
            FLAG,
            r#"default_on_variation = "$0"; dynamic "variation" {; for_each = ["a", "b"]; content { identifier = variation.value }; }"#,
        ),
        (FLAG, r#"environment { identifier = "staging" }; environment {; identifier = "$0"; }"#),
        (FLAG, r#"environment {; identifier = "staging"; add_target_rule {; targets = ["$0"]; }; }"#),
        (FLAG, r#"kind = "boolean"; variation {; value = "$0"; }"#),
        ("harness_platform_feature_flag_target_group", r#"included = ["tester", "$0"]"#),
        ("harness_platform_feature_flag_target_group", r#"rule {; attribute = "$0"; }"#),
        ("harness_platform_feature_flag_target_group", r#"rule {; op = "$0"; }"#),
        ("harness_platform_feature_flag_target", r#"environment = "s$0""#),
    ];
    check(
        offers,
        &cases,
        expect![[r#"
        a b
        production
        tester
        true false
        auditor
        identifier name plan
        starts_with ends_with contains equal equal_sensitive in
        production staging
    "#]],
    );
}

#[test]
fn scale_keys_and_values_follow_the_scaler() {
    let cases = [
        (APP, r#"template {; custom_scale_rule {; custom_rule_type = "cpu"; metadata = {; $0; }; }; }"#),
        (APP, r#"template {; custom_scale_rule {; custom_rule_type = "cpu"; metadata = { type = "$0" }; }; }"#),
        (
            APP,
            r#"template {; custom_scale_rule {; custom_rule_type = "mssql"; authentication {; trigger_parameter = "$0"; }; }; }"#,
        ),
        (APP, r#"template {; azure_queue_scale_rule {; authentication {; trigger_parameter = "$0"; }; }; }"#),
        (
            APP,
            r#"template {; container {; env { name = "BUS" }; }; custom_scale_rule {; metadata = { connectionFromEnv = "$0" }; }; }"#,
        ),
    ];
    check(
        offers,
        &cases,
        expect![[r#"
        value containerName type
        Utilization AverageValue
        connectionString database host password port username
        connection
        BUS
    "#]],
    );
}

#[test]
fn cpu_and_memory_come_in_pairs() {
    let cases = [
        (APP, "template {; container {; cpu = $0; }; }"),
        (APP, r#"template {; container {; cpu = 0.75; memory = "$0"; }; }"#),
        ("azurerm_container_app_job", r#"template {; container {; memory = "4Gi"; cpu = $0; }; }"#),
        (APP, r#"template {; container {}; container {; cpu = 1; memory = "$0"; }; }"#),
        (APP, r#"workload_profile_name = "heavy"; template {; container {; memory = "$0"; }; }"#),
    ];
    let written = |fixture: &Fixture| {
        let items = completions(&fixture.snapshot, fixture.cursor()).map(|found| found.items).unwrap_or_default();
        let values = items.iter().filter(|item| item.kind == CompletionKind::Value);
        values.map(|item| item.plain_text("\n")).collect::<Vec<_>>().join(" ")
    };
    check(
        written,
        &cases,
        expect![[r#"
        0.25 0.5 0.75 1 1.25 1.5 1.75 2 2.25 2.5 2.75 3 3.25 3.5 3.75 4
        1.5Gi
        2
        2Gi 0.5Gi 1Gi 1.5Gi 2.5Gi 3Gi 3.5Gi 4Gi 4.5Gi 5Gi 5.5Gi 6Gi 6.5Gi 7Gi 7.5Gi 8Gi

    "#]],
    );
}

#[test]
fn a_metadata_key_and_a_scaler_type_have_documentation() {
    let cases = [
        (APP, r#"template {; custom_scale_rule {; custom_rule_type = "cron"; metadata = { st$0art = "" }; }; }"#),
        (APP, r#"template {; custom_scale_rule {; custom_rule_type = "cr$0on"; }; }"#),
    ];
    check(
        hover_text,
        &cases,
        expect![[r#"
        start

        When the period starts: minute, hour, day of month, month and day of week.
        "cron"

        Keeps a number of replicas running between two times.
    "#]],
    );
}

#[test]
fn every_snippet_is_whole_narrow_and_accepted_as_it_stands() {
    let flag = r#"variation { identifier = "on" }"#;
    let pinned =
        "terraform {\nrequired_providers {\nharness = { source = \"harness/harness\", version = \"0.30.4\" }\n}\n}\n";
    let places = [
        "resource \"kafka_acl\" \"it\" {\n$0\n}".to_owned(),
        "resource \"confluent_kafka_acl\" \"it\" {\n$0\n}".to_owned(),
        "resource \"aiven_kafka_native_acl\" \"it\" {\n$0\n}".to_owned(),
        "provider \"kafka\" {}\nprovider \"confluent\" {}\nprovider \"aiven\" {}\n$0\n".to_owned(),
        format!("resource \"{APP}\" \"it\" {{\ntemplate {{\ncontainer {{\n$0\n}}\n}}\n}}"),
        format!("resource \"{FLAG}\" \"it\" {{\n$0\n}}"),
        format!("{pinned}resource \"{FLAG}\" \"it\" {{\n{flag}\nenvironment {{\n$0\n}}\n}}"),
        format!("resource \"{FLAG}_target_group\" \"it\" {{\n$0\n}}"),
        format!("resource \"{APP}\" \"it\" {{\nsecret {{ name = \"bus\" }}\ntemplate {{\n$0\n}}\n}}"),
        format!(
            "resource \"{APP}_job\" \"it\" {{\nsecret {{ name = \"bus\" }}\nevent_trigger_config {{\nscale {{\n$0\n}}\n}}\n}}"
        ),
    ];
    let mut counts = Vec::new();
    for text in places {
        let before = Fixture::new(&text);
        let mut items = completions(&before.snapshot, before.cursor()).unwrap().items;
        items.retain(|item| item.kind == CompletionKind::Template);
        counts.push(items.len());
        for item in items {
            let filled = item.plain_text("\n");
            let is_open = |line: &str| line.contains("${") || line.ends_with('{') || line.contains("= each.");
            assert!(item.snippet.lines().filter(|line| line.contains(" = ")).all(is_open), "{}", item.snippet);
            let is_wide = |line: &str| ["\"\"", "*\"", "\"all\"", "\"prefixed\""].iter().any(|it| line.ends_with(it));
            assert!(!filled.to_lowercase().lines().any(|line| is_wide(line) && !line.contains("host ")), "{filled}");
            let inserted = before.cursor().start..before.cursor().start + filled.len() as u32;
            let mut found = findings(&Fixture::new(&text.replace("$0", &filled)));
            found.retain(|it| it.severity <= Severity::Warning && inserted.contains(&it.span.start));
            found.retain(|it| it.code != "scale-needs-ingress");
            assert!(found.is_empty(), "{filled}\n{found:#?}");
        }
    }
    expect!["[8, 8, 9, 9, 16, 2, 3, 1, 22, 17]"].assert_eq(&format!("{counts:?}"));
}

#[test]
fn a_name_leads_to_the_block_that_declares_it() {
    let target = |fixture: &Fixture| {
        let found = definition(&fixture.snapshot, fixture.cursor());
        found.iter().map(|&span| format!("{} {}", fixture.place(span), fixture.text(span))).collect()
    };
    let cases = [
        (
            FLAG,
            r#"variation { identifier = "on" }; variation { identifier = "off" }; default_on_variation = var.open ? "on" : "o$0ff""#,
        ),
        (FLAG, r#"variation { identifier = "on" }; default_on_variation = "mis$0sing""#),
        (
            APP,
            r#"dynamic "secret" {; for_each = ["bus"]; content { name = secret.value }; }; template {; http_scale_rule {; authentication { secret_name = "b$0us" }; }; }"#,
        ),
    ];
    check(
        target,
        &cases,
        expect![[r#"
        main.tf:3 "off"

        main.tf:4 secret.value
    "#]],
    );
}
