//! The hovers that say in plain words what a block does.

use super::*;

/// The paragraphs between the header and the type's documentation.
fn check_summary(text: &str, expected: Expect) {
    let shown = hover_text(&fixture(text));
    let is_summary = |line: &&str| {
        !["One ACL", "A feature flag", "What each replica", "A job on"].iter().any(|it| line.starts_with(it))
    };
    let lines = shown.lines().skip(1).take_while(is_summary).filter(|line| !line.is_empty());
    expected.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn an_acl_says_who_may_do_what() {
    check_summary(
        r#"
resource "kafka_acl" "$0it" {
  for_each                     = { a = ["Topic", "Write", "Allow"], b = ["Cluster", "All", "Deny"], c = ["Group", "Read", "Allow"], d = ["", "", ""] }
  resource_type                = each.value[0]
  resource_name                = each.key == "c" ? sensitive("hidden") : "shop."
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = each.key == "b" ? "User:*" : "User:billing"
  acl_host                     = var.open
  acl_operation                = each.value[1]
  acl_permission_type          = each.value[2]
}"#,
        expect![[r#"
            `["a"]`: `"User:billing"` may write to every topic whose name starts with (sensitive), from `var.open`.
            `["b"]`: Everyone is forbidden to do anything with the cluster, from `var.open`.
            `["c"]`: `"User:billing"` may read every consumer group whose name starts with (sensitive), from `var.open`.
            And 1 more.
            Resource of `mongey/kafka`, with instances keyed by `for_each`.
        "#]],
    );
}

const GRANTS: &str = r#"
module "grants" { source = "./grants" }
#- grants/main.tf
terraform {
  required_providers {
    kafka = { source = "Mongey/kafka" }
  }
}
resource "kafka_acl" "each" {
  for_each = {
    a = ["User:shop", "*", "Allow", "Write", "Topic", "Prefixed", "shop."]
    b = ["User:shop", "*", "Allow", "Read", "Topic", "Literal", "*"]
    c = ["User:shop", "*", "Deny", "Read", "Topic", "Literal", "shop.orders"]
    d = ["User:shop", "*", "Allow", "Read", "Group", "Literal", "web"]
    e = ["User:audit", "*", "Allow", "AlterConfigs", "Topic", "Literal", "shop.orders"]
    f = ["User:audit", "10.0.0.9", "Deny", "All", "Topic", "Prefixed", "shop"]
    g = ["User:other", "*", "Allow", "All", "Topic", "Prefixed", "shop.orders."]
    h = [sensitive("User:hidden"), "*", "Allow", "All", "Topic", "Literal", "*"]
  }
  acl_principal                = each.value[0]
  acl_host                     = each.value[1]
  acl_permission_type          = each.value[2]
  acl_operation                = each.value[3]
  resource_type                = each.value[4]
  resource_pattern_type_filter = each.value[5]
  resource_name                = each.value[6]
}"#;

#[test]
fn a_topic_lists_who_may_use_it() {
    let shown =
        hover_text(&fixture(&format!("resource \"kafka_topic\" \"it\" {{ name = \"shop.$0orders\" }}{GRANTS}")));
    expect![[r#"
        Who may use the topic `"shop.orders"`, by the ACLs of this module and of those that it calls:

        - `"User:audit"`: DescribeConfigs, AlterConfigs
        - `"User:audit"`, from `"10.0.0.9"`: nothing
        - `"User:shop"`: Write, Describe

        This leaves out ACLs that are not known or are sensitive."#]]
    .assert_eq(&shown);
}

#[test]
fn a_principal_lists_what_it_may_do() {
    let shown =
        hover_text(&fixture(&format!("resource \"kafka_acl\" \"it\" {{ acl_principal = \"User:$0shop\" }}{GRANTS}")));
    expect![[r#"
        What `"User:shop"` may do, by the ACLs of this module and of those that it calls:

        - The consumer group `"web"`: Read, Describe
        - Every topic: Read, Describe
        - Every topic whose name starts with `"shop."`: Read, Write, Describe
        - The topic `"shop.orders"`: Write, Describe

        This leaves out ACLs that are not known or are sensitive."#]]
    .assert_eq(&shown);
}

#[test]
fn a_flag_says_what_each_environment_serves() {
    check_summary(
        r#"
resource "harness_platform_feature_flag" "$0it" {
  default_on_variation  = "new"
  default_off_variation = "old"
  environment {
    identifier           = "staging"
    state                = "on"
    default_on_variation = "old"
    add_target_rule {
      variation = "new"
      targets   = ["tester", "auditor"]
    }
  }
  environment {
    identifier = "production"
    state      = "off"
  }
}"#,
        expect![[r#"
            In `"staging"` it is on and serves `"new"` to `["tester", "auditor"]` and `"old"` to everyone else; in `"production"` it is off and serves `"old"` to everyone; elsewhere it serves `"new"` while on and `"old"` while off.
            Resource of `harness/harness`.
        "#]],
    );
}

#[test]
fn a_template_says_when_it_scales() {
    check_summary(
        r#"
resource "azurerm_container_app" "it" {
  $0template {
    min_replicas = var.floor
    http_scale_rule { concurrent_requests = "50" }
    custom_scale_rule {
      custom_rule_type = "rabbitmq"
      metadata         = { queueName = "orders", host = "amqp://user:password@example.com" }
    }
  }
}"#,
        expect![[r#"
            With the variables' defaults and tfvars values, which can be overridden:
            Runs 2 to 10 replicas, scaling on concurrent HTTP requests (50 for each replica) and the `"rabbitmq"` scaler (queueName `"orders"`).
            Required block, exactly 1
        "#]],
    );
}
