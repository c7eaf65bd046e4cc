//! Half-typed code beside what is offered for it, and beside the text that picking an item leaves.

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

#[test]
fn offers_what_a_body_can_still_take() {
    check_labels(
        [
            "$0",
            "resource \"random_integer\" \"a\" {\n  $0\n  max = 1\n  count = 1\n  lifecycle {}\n}",
            "resource \"random_integer\" \"a\" {\n$0\n  max = 1\n}",
            "resource \"random_integer\" \"a\" {\n  max = 1\n  $0",
            "resource \"random_integer\" \"a\" {\n  ma$0x = 1\n}",
            "resource \"random_integer\" \"a\" { $0 }",
            "resource \"random_string\" \"a\" {\n  length = (\n  lifecycle {\n    $0\n  }\n}",
            "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_block_device\" {\n    $0\n  }\n}",
            "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_block_device\" {\n    content {\n      $0\n    }\n  }\n}",
            "resource \"aws_security_group\" \"a\" {\n  ingress {\n    $0\n  }\n}",
            "module \"other\" {\n  source = \"./net\"\n  $0\n}",
            "terraform {\n  backend \"local\" {\n    $0\n  }\n}",
            "resource \"random_pet\" \"a\" {\n  # $0\n}",
            "#- terraform.tfvars\nsize = 1\n$0",
            "#- a.tftest.hcl\nrun \"a\" {\n  variables {\n    $0\n  }\n}",
            "#- terragrunt.hcl\n$0",
        ],
        expect![[r#"
            $0 → action check data ephemeral import language locals module …
            $0 → min keepers seed depends_on provider connection provisioner
            $0 → min keepers seed count depends_on for_each provider connection …
            $0 → min keepers seed count depends_on for_each provider connection …
            ma$0x = 1 → max min keepers seed count depends_on for_each provider
            resource "random_integer" "a" { $0 } → max min keepers seed count depends_on for_each provider …
            $0 → create_before_destroy destroy enabled ignore_changes prevent_destroy replace_triggered_by action_trigger postcondition …
            $0 → for_each content iterator labels
            $0 → device_name delete_on_termination encrypted iops kms_key_id snapshot_id tags tags_all …
            $0 → cidr_blocks description from_port ipv6_cidr_blocks prefix_list_ids protocol security_groups self …
            $0 → name rules count depends_on for_each ignore_nested_deprecations providers lifecycle
            $0 → path workspace_dir
            # $0 →
            $0 → apps tier secret
            $0 → apps size tier secret
            $0 → download_dir iam_assume_role_duration iam_assume_role_session_name iam_role iam_web_identity_token inputs prevent_destroy retry_max_attempts …
        "#]],
    );
}

#[test]
fn an_unindented_cursor_stays_in_its_block() {
    let fixture = fixture(&in_resource("lifecycle {\n    destroy = true\n$0\n    precondition {\n    }\n  }"));
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    let offers = |label: &str| found.items.iter().any(|item| item.label == label);
    assert_eq!((offers("prevent_destroy"), offers("destroy")), (true, false));
}

#[test]
fn offers_labels() {
    check_labels(
        [
            "resource \"random_p$0",
            "resource \"tls_p$0\" \"a\" {}",
            "data \"caller_id$0\"",
            "ephemeral random_$0",
            "resource \"random_pet\" \"$0\"",
            "provider \"$0\" {}",
            "terraform {\n  backend \"$0\"\n}",
            "resource \"random_pet\" \"a\" {\n  provisioner \"$0\n}",
            "resource \"aws_security_group\" \"a\" {\n  dynamic \"$0\" {\n  }\n}",
            "#- a.tfmock.hcl\nmock_data \"aws_caller$0\" {}",
        ],
        expect![[r#"
            resource "random_p$0 → random_password random_pet
            resource "tls_p$0" "a" {} → tls_private_key
            data "caller_id$0" → aws_caller_identity
            ephemeral random_$0 → random_bytes random_password
            resource "random_pet" "$0" →
            provider "$0" {} → aws random aiven archive auth0 azapi azuread azuredevops …
            backend "$0" → azurerm consul cos gcs http inmem kubernetes local …
            provisioner "$0 → file local-exec remote-exec
            dynamic "$0" { → timeouts egress ingress
            mock_data "aws_caller$0" {} → aws_caller_identity
        "#]],
    );
}

#[test]
fn offers_references_and_fields() {
    check_labels(
        [
            "var.$0",
            "local.$0",
            "data.$0",
            "data.aws_region.$0",
            "module.net.$0",
            "module.net.subnet.$0",
            "random_pet.many[0].$0",
            "random_pet.many[*].$0",
            "var.apps[\"a\"].tags[*].$0",
            "values(var.apps)[0].$0",
            "local.zones[\"$0\"]",
            "lookup(local.zones, \"$0",
            "var.secret.$0",
            "var.secret[\"$0\"]",
            "[for name, app in var.apps : $0",
            "{ for zone in local.zones : zone.$0",
            "\"a ${upper(path.$0",
            "<<-EOT\n    %{for app in var.apps}${app.$0}%{endfor}\n  EOT",
            "<<-EOT\n    var.$0\n  EOT",
            "each.$0",
            "1 + $0",
            "provider::aws::$0",
            "var.tier == \"$0\"",
        ]
        .map(in_local),
        expect![[r#"
            own = var.$0 → size tier apps secret
            own = local.$0 → zones on
            own = data.$0 → aws_region
            own = data.aws_region.$0 → here
            own = module.net.$0 → subnet
            own = module.net.subnet.$0 → cidr
            own = random_pet.many[0].$0 → id keepers length prefix separator
            own = random_pet.many[*].$0 → id keepers length prefix separator
            own = var.apps["a"].tags[*].$0 → key
            own = values(var.apps)[0].$0 → port tags
            own = local.zones["$0"] → eu-1 us
            own = lookup(local.zones, "$0 → eu-1 us
            own = var.secret.$0 →
            own = var.secret["$0"] →
            own = [for name, app in var.apps : $0 → app name var.size var.tier var.secret local.zones local.on var.apps …
            own = { for zone in local.zones : zone.$0 → id
            own = "a ${upper(path.$0 → cwd module root
            %{for app in var.apps}${app.$0}%{endfor} → port tags
            var.$0 →
            own = each.$0 →
            own = 1 + $0 → var.size var.secret var.tier var.apps local.zones local.on module.net.subnet data.aws_region.here.id …
            own = provider::aws::$0 → provider::aws::arn_build provider::aws::arn_parse provider::aws::trim_iam_role_path provider::aws::user_agent
            own = var.tier == "$0" → free pro-1.5 ${x}
        "#]],
    );
}

#[test]
fn offers_the_written_keys_where_the_type_is_not_known() {
    let declared =
        "variable \"open\" {}\nlocals { rules = merge({ a = { port = 1 }, b = { self = true } }, var.open) }\n";
    let each =
        |collection: &str| format!("{declared}resource \"a\" \"b\" {{\nfor_each = {collection}\nc = each.value.$0\n}}");
    check_labels(
        [
            each("local.rules"),
            each("{ for name, rule in local.rules : name => rule if var.open }"),
            each("try(var.open, { a = var.secret })"),
            each("try(var.open, { a = sensitive({ hidden = 1 }) })"),
            each("var.open ? { a = var.secret } : var.open"),
        ],
        expect![[r#"
            c = each.value.$0 → port self
            c = each.value.$0 → port self
            c = each.value.$0 →
            c = each.value.$0 →
            c = each.value.$0 →
        "#]],
    );
}

#[test]
fn offers_what_is_in_scope_and_fits() {
    check_labels(
        [
            "length = var.$0",
            "prefix = random_pet.$0",
            "count = 2\n  length = count.$0",
            "count = count.$0",
            "for_each = local.zones\n  length = each.value.$0",
            "prefix = self.$0",
            "provisioner \"local-exec\" {\n    command = self.$0\n  }",
            "dynamic \"a\" {\n    for_each = var.apps\n    iterator = it\n    content {\n      b = it.value.$0\n    }\n  }",
            "provider = $0",
            "provider = aws.$0",
            "depends_on = [module.net, $0]",
            "lifecycle {\n    ignore_changes = [length, $0]\n  }",
            "lifecycle {\n    prevent_destroy = t$0\n  }",
            "provisioner \"local-exec\" {\n    when = $0\n  }",
        ]
        .map(in_resource),
        expect![[r#"
            length = var.$0 → size secret tier apps
            prefix = random_pet.$0 → many
            length = count.$0 → index
            count = count.$0 →
            length = each.value.$0 → id
            prefix = self.$0 →
            command = self.$0 → id prefix separator keepers length
            b = it.value.$0 → port tags
            provider = $0 → random aws aws.east aws.west
            provider = aws.$0 → east west
            depends_on = [module.net, $0] → random_pet.many data.aws_region.here
            ignore_changes = [length, $0] → keepers prefix separator
            prevent_destroy = t$0 → true false var.tier random_pet data path terraform alltrue …
            when = $0 → create destroy
        "#]],
    );
}

#[test]
fn offers_what_the_service_takes() {
    let roles = "resource \"aws_iam_role\" \"web\" {}\nresource \"aws_subnet\" \"a\" { count = 2 }\n";
    let policy = |statement: &str| {
        format!(
            "resource \"aws_iam_policy\" \"a\" {{\n  policy = jsonencode({{ Statement = [{{\n    {statement}\n  }}] }})\n}}"
        )
    };
    check_labels(
        [
            &format!("{roles}resource \"aws_lambda_function\" \"a\" {{\n  role = $0\n}}"),
            &format!("{roles}resource \"aws_lambda_function\" \"a\" {{\n  role = aws_iam_role.web.$0\n}}"),
            &format!("{roles}resource \"aws_db_subnet_group\" \"a\" {{\n  subnet_ids = $0\n}}"),
            "resource \"aws_instance\" \"a\" {\n  instance_type = \"t3.$0\"\n}",
            &policy("$0"),
            &policy("Effect = \"$0\""),
            &policy("Action = [\"sqs:Send$0\"]"),
            &policy("Condition = { StringL$0 }"),
            "resource \"harness_fme_feature_flag_definition\" \"a\" {\n  definition = jsonencode({ defaultRule = [{ $0 }] })\n}",
        ],
        expect![[r#"
            role = $0 → aws_iam_role.web.arn var.tier var.secret aws_subnet.a[0].arn aws_subnet.a[0].id aws_iam_role.web.id aws_iam_role.web.name var.size …
            role = aws_iam_role.web.$0 → arn id name assume_role_policy create_date description name_prefix path …
            subnet_ids = $0 → aws_subnet.a[*].id var.secret aws_subnet.a[0].arn module.net.subnet var.size var.tier var.apps local.zones …
            instance_type = "t3.$0" → t3.2xlarge t3.large t3.medium t3.micro t3.nano t3.small t3.xlarge
            $0 → Effect Action Condition NotAction NotResource Resource Sid
            Effect = "$0" → Allow Deny
            Action = ["sqs:Send$0"] → sqs:SendMessage
            Condition = { StringL$0 } → StringLike StringLikeIfExists
            definition = jsonencode({ defaultRule = [{ $0 }] }) → size treatment
        "#]],
    );
}

#[test]
fn offers_values_and_keys() {
    check_labels(
        [
            "resource \"kafka_acl\" \"a\" {\n  resource_pattern_type_filter = \"$0\"\n}",
            "variable \"a\" {\n  type = list(object({ a = $0 }))\n}",
            "variable \"a\" {\n  type = object({ b = bool })\n  default = { $0 }\n}",
            "variable \"a\" {\n  default = var.$0\n}",
            "module \"a\" {\n  source = \"$0\"\n}",
            "module \"a\" {\n  source = \"./net\"\n  rules = [{\n    note = \"\"\n    $0\n  }]\n}",
            "module \"a\" {\n  source = \"./net\"\n  rules = concat([{ action = \"$0\n}",
            "terraform {\n  required_providers {\n    tls = { $0 }\n  }\n}",
            "terraform {\n  required_providers {\n    tls = { source = \"$0\" }\n  }\n}",
            "#- terraform.tfvars\ntier = $0",
            "#- terraform.tfvars\napps = {\n  web = { $0 }\n}",
            "#- a.tftest.hcl\nrun \"a\" {}\nrun \"b\" {\n  assert {\n    condition = run.$0\n  }\n}",
            "#- net/a.tftest.hcl\nrun \"b\" {\n  assert {\n    condition = output.$0\n  }\n}",
            "#- net/a.tftest.hcl\nrun \"b\" {\n  assert {\n    condition = output.subnet.$0\n  }\n}",
        ],
        expect![[r#"
            resource_pattern_type_filter = "$0" → Literal Prefixed
            type = list(object({ a = $0 })) → string number bool list map set object tuple …
            default = { $0 } → b
            default = var.$0 →
            source = "$0" → ./net
            $0 → action
            rules = concat([{ action = "$0 → allow deny
            tls = { $0 } → configuration_aliases source version
            tls = { source = "$0" } → hashicorp/tls aiven/aiven hashicorp/archive auth0/auth0 hashicorp/aws azure/azapi hashicorp/azuread microsoft/azuredevops …
            tier = $0 → free pro-1.5 ${x} null
            web = { $0 } → port tags
            condition = run.$0 → a
            condition = output.$0 → subnet
            condition = output.subnet.$0 → cidr
        "#]],
    );
}

#[test]
fn offers_for_a_variable_what_its_destination_allows() {
    let child = r#"
#- app/main.tf
variable "runtime" {}
variable "queue" { type = object({ scope = string, name = string }) }
variable "loop" {}
locals {
  scope = var.queue.scope
  loop  = [var.loop, local.loop]
}
module "function" {
  source = "../function"
  engine = var.runtime
}
resource "aws_sqs_queue" "a" { deduplication_scope = local.scope }
#- function/main.tf
variable "engine" {}
resource "aws_lambda_function" "a" { runtime = var.engine }
"#;
    let call = |line: &str| format!("module \"app\" {{\n  source = \"./app\"\n  {line}\n}}{child}");
    let lines = ["runtime = \"$0\"", "queue = { scope = \"$0\" }", "queue = { name = \"$0\" }", "loop = \"$0\""];
    check_labels(
        lines.map(call),
        expect![[r#"
        runtime = "$0" → ruby4.0 dotnet10 java25 python3.14 nodejs24.x provided.al2023 go1.x dotnetcore3.1 …
        queue = { scope = "$0" } → messageGroup queue
        queue = { name = "$0" } →
        loop = "$0" →
    "#]],
    );
}

#[test]
fn offers_a_version_only_for_a_source_in_a_registry() {
    let takes_version = |source: &str| {
        labels(&format!("module \"a\" {{\n  source = \"{source}\"\n  $0\n}}")).contains(&"version".to_owned())
    };
    assert!(["acme/net/aws", "example.com/acme/net/aws//modules/peering"].into_iter().all(takes_version));
    let others = ["./net", "git::https://example.com/net.git", "github.com/acme/net", "git@example.com:acme/net.git"];
    assert!(!others.into_iter().any(takes_version));
}

#[test]
fn replaces_exactly_the_word() {
    check_picks(
        &[
            ("#- a.tfvars\ntier = \"pro-$01.x\" # é", "pro-1.5"),
            ("#- a.tfvars\ntier = \"pro-1.$0", "pro-1.5"),
            ("#- a.tfvars\ntier = $0", "${x}"),
            ("#- a.tfvars\ns$0iz = 1", "size"),
            ("locals { a = \"é${var.s$0iz}-b\" }", "size"),
            ("locals { a = upp$0(\"a\") }", "upper"),
            ("locals { a = [upp$0] }", "upper"),
            ("locals { a = local.zones[$0] }", "eu-1"),
            ("locals { a = random_pet.many.$0 }", "id"),
            ("output \"a\" { depends_on = $0 }", "module.net"),
            ("resource \"random_in$0 \"a\" {}", "random_integer"),
        ],
        expect![[r#"
            tier = "pro-1.5" # é
            tier = "pro-1.5"
            tier = "$${x}"
            size = 1
            locals { a = "é${var.size}-b" }
            locals { a = upper("a") }
            locals { a = [upper()] }
            locals { a = local.zones["eu-1"] }
            locals { a = random_pet.many[0].id }
            output "a" { depends_on = [module.net] }
            resource "random_integer" "a" {}
        "#]],
    );
}

#[test]
fn fills_in_what_is_required() {
    check_picks(
        &[
            ("resource \"random_in$0\"", "random_integer"),
            ("resource \"random_in$0\" \"a\" {\n}", "random_integer"),
            ("resource \"azurerm_container_a$0", "azurerm_container_app"),
            ("resource \"aws_instance\" \"a\" {\n  dynamic \"$0\n}", "ebs_block_device"),
            ("terraform {\n  required_providers {\n    $0\n  }\n}", "tls"),
            ("outp$0", "output"),
            ("resour$0", "resource"),
            ("resource \"azurerm_resource_group\" \"a\" {}\nresource azurerm_dns_z$0", "azurerm_dns_zone"),
            ("resource \"azurerm_container_app\" \"a\" {\n  ingr$0\n}", "ingress"),
        ],
        expect![[r#"
            resource "random_integer" "name" {
              max = 0
              min = 0
            }
            resource "random_integer" "a" {
              max = 0
              min = 0
            }
            resource "azurerm_container_app" "name" {
              container_app_environment_id = null
              name                         = ""
              resource_group_name          = null
              revision_mode                = "Single"

              template {
                container {
                  cpu    = 0.25
                  image  = ""
                  memory = "0.5Gi"
                  name   = ""
                }
              }
            }
            resource "aws_instance" "a" {
              dynamic "ebs_block_device" {
                for_each = []

                content {
                  device_name = ""
                }
              }
            }
            terraform {
              required_providers {
                tls = {
                  source  = "hashicorp/tls"
                  version = "~> 4.3"
                }
              }
            }
            output "name" {
              value = null
            }
            resource
            resource "azurerm_resource_group" "a" {}
            resource "azurerm_dns_zone" "name" {
              name                = ""
              resource_group_name = azurerm_resource_group.a.name
            }
            resource "azurerm_container_app" "a" {
              ingress {
                target_port = 8080

                traffic_weight {
                  latest_revision = true
                  percentage      = 100
                }
              }
            }
        "#]],
    );
}

#[test]
fn escapes_text_in_snippets() {
    let fixture = fixture("#- a.tfvars\ntier = \"$0\"");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!(found.items[2].snippet, r"\$\${x\}");
}

#[test]
fn puts_deprecated_arguments_last() {
    let fixture = fixture("resource \"random_string\" \"a\" {\n  $0\n}");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!(found.items.last().map(|last| (last.label.as_str(), last.is_deprecated())), Some(("number", true)));
}

#[test]
fn cuts_long_lists() {
    let fixture = fixture("resource \"$0");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!((found.items.len(), found.is_incomplete), (MAX_ITEMS, true));
}

/// The labels offered in a whole fixture.
fn labels(text: &str) -> Vec<String> {
    let fixture = Fixture::new(text);
    let items = completions(&fixture.snapshot, fixture.cursor()).into_iter().flat_map(|found| found.items);
    items.map(|item| item.label.to_string()).collect()
}

#[test]
fn an_override_sees_what_repeats_the_block_that_it_overrides() {
    let overridden = |repetition: &str, input: &str| {
        labels(&format!(
            "resource \"terraform_data\" \"a\" {{ {repetition} }}\n\
             #- override.tf\nresource \"terraform_data\" \"a\" {{\n  input = {input}\n}}\n"
        ))
    };
    assert_eq!(overridden("for_each = { a = { port = 1 } }", "each.$0"), ["key", "value"]);
    assert_eq!(overridden("for_each = { a = { port = 1 } }", "each.value.$0"), ["port"]);
    assert_eq!(overridden("count = 2", "count.$0"), ["index"]);
    assert!(overridden("count = 2", "each.$0").is_empty());
}

#[test]
fn offers_types_as_the_second_argument_of_convert() {
    for call in ["convert(1, $0)", "core::convert([], list($0))"] {
        let offered = labels(&format!("locals {{ a = {call} }}"));
        assert!(offered.contains(&"number".to_owned()) && !offered.contains(&"upper".to_owned()), "{offered:?}");
    }
}

fn in_rule(lines: &str) -> String {
    format!("#- policy/own.hcl\nlocals {{ limit = 1 }}\nrule \"own\" {{\n  {lines}\n}}\n")
}

#[test]
fn completes_the_rules_of_a_pack() {
    let on_lb = |lines: &str| in_rule(&format!("on = [\"aws_lb\"]\n  {lines}"));
    check_labels(
        [
            "#- policy/own.hcl\n$0".to_owned(),
            "#- elsewhere/own.hcl\n$0".to_owned(),
            in_rule("$0"),
            in_rule("on = [\"aws_sqs$0\"]"),
            in_rule("on = [\"data.aws_sqs$0\"]"),
            in_rule("severity = \"$0\""),
            on_lb("block = \"$0\""),
            on_lb("fails = $0"),
            on_lb("same = []\n  fails = $0"),
            on_lb("fails = self.$0"),
            on_lb("fails = self.access_logs[0].$0"),
            on_lb("block = \"subnet_mapping\"\n  fails = block.$0"),
            on_lb("fails = target(self.subnets[0], \"aws_subnet$0\")"),
            on_lb("locals { net = target(self.subnets[0], \"aws_subnet\") }\n  fails = local.net.$0"),
            on_lb("locals { own = local.own }\n  fails = local.own.$0"),
            on_lb("locals { own = 1 }\n  message = \"a ${local.$0}\""),
            on_lb("bad = \"$0\""),
        ],
        expect![[r#"
            $0 → format providers locals rule
            $0 →
            $0 → message on also_bad at bad block evidence fails …
            on = ["aws_sqs$0"] → aws_sqs_queue aws_sqs_queue_policy aws_sqs_queue_redrive_allow_policy aws_sqs_queue_redrive_policy
            on = ["data.aws_sqs$0"] → data.aws_sqs_queue data.aws_sqs_queues
            severity = "$0" → error warning info hint
            block = "$0" → access_logs connection_logs health_check_logs ipam_pools minimum_load_balancer_capacity subnet_mapping timeouts
            fails = $0 → self local address attribute blank bytes cidroverlaps kind …
            fails = $0 → self other local address attribute blank bytes cidroverlaps …
            fails = self.$0 → access_logs client_keep_alive connection_logs customer_owned_ipv4_pool desync_mitigation_mode dns_record_client_routing_policy drop_invalid_header_fields enable_cross_zone_load_balancing …
            fails = self.access_logs[0].$0 → bucket enabled prefix
            fails = block.$0 → allocation_id ipv6_address private_ipv4_address subnet_id outpost_id
            fails = target(self.subnets[0], "aws_subnet$0") → aws_subnet
            fails = local.net.$0 → assign_ipv6_address_on_creation availability_zone availability_zone_id cidr_block customer_owned_ipv4_pool enable_dns64 enable_lni_at_device_index enable_resource_name_dns_a_record_on_launch …
            fails = local.own.$0 →
            message = "a ${local.$0}" → own limit
            bad = "$0" →
        "#]],
    );
    check_picks(
        &[(&on_lb("fails = self.access_logs.$0"), "bucket"), (&on_lb("fails = wr$0"), "written")],
        expect![[r#"
        locals { limit = 1 }
        rule "own" {
          on = ["aws_lb"]
          fails = self.access_logs[0].bucket
        }
        locals { limit = 1 }
        rule "own" {
          on = ["aws_lb"]
          fails = written()
        }
    "#]],
    );
}

#[test]
fn offers_what_a_validation_allows_however_it_is_written() {
    let case = |condition: &str, given: &str| {
        let validation = format!("validation {{\ncondition = {condition}\nerror_message = \"No.\"\n}}");
        format!("variable \"v\" {{\n{validation}\n}}\n#- terraform.tfvars\nv = {given} # {condition}")
    };
    check_labels(
        [
            case(r#"var.v == null || var.v == "a" || "b" == var.v"#, "\"$0\""),
            case(r#"var.v == "a" || var.size > 1"#, "\"$0\""),
            case(r#"can(regex("^(a|b)$", lower(var.v)))"#, "\"$0\""),
            case(r#"can(regex("^(a|b+)$", var.v))"#, "\"$0\""),
            case("can(local.zones[var.v])", "\"$0\""),
            case(r#"anytrue([for it in ["a", "b"] : it == var.v])"#, "\"$0\""),
            case(r#"length(setsubtract(var.v, ["a", "b"])) == 0"#, "[\"$0\"]"),
            case(r#"length([for it in var.v : it if !contains(["a"], it)]) == 0"#, "[\"$0\"]"),
            case(r#"!contains(["a"], var.v)"#, "\"$0\""),
            case(r#"alltrue([for key in keys(var.v) : contains(["a"], key)])"#, "{ $0 }"),
            case(r#"alltrue([for key, it in var.v : contains(["a"], key)])"#, "{ a = \"$0\" }"),
            case(r#"alltrue([for it in values(var.v) : contains(["a"], it.kind)])"#, "{ x = { kind = \"$0\" } }"),
        ],
        expect![[r#"
            v = "$0" # var.v == null || var.v == "a" || "b" == var.v → a b
            v = "$0" # var.v == "a" || var.size > 1 →
            v = "$0" # can(regex("^(a|b)$", lower(var.v))) → a b
            v = "$0" # can(regex("^(a|b+)$", var.v)) →
            v = "$0" # can(local.zones[var.v]) → eu-1 us
            v = "$0" # anytrue([for it in ["a", "b"] : it == var.v]) → a b
            v = ["$0"] # length(setsubtract(var.v, ["a", "b"])) == 0 → a b
            v = ["$0"] # length([for it in var.v : it if !contains(["a"], it)]) == 0 → a
            v = "$0" # !contains(["a"], var.v) →
            v = { $0 } # alltrue([for key in keys(var.v) : contains(["a"], key)]) → a
            v = { a = "$0" } # alltrue([for key, it in var.v : contains(["a"], key)]) →
            v = { x = { kind = "$0" } } # alltrue([for it in values(var.v) : contains(["a"], it.kind)]) → a
        "#]],
    );
}

#[test]
fn offers_only_what_the_releases_in_use_have() {
    let under = |version_file: &str, case: String| format!("{case}\n#- {version_file}");
    let (terraform, opentofu) = (".terraform-version\n1.1.9", ".opentofu-version\n1.11.5");
    let encrypting =
        |lines: &str| format!("terraform {{\nencryption {{\nmethod \"aes_gcm\" \"a\" {{}}\n{lines}\n}}\n}}");
    check_labels(
        [
            under(terraform, in_resource("lifecycle {\n$0\n}")),
            under(opentofu, in_resource("lifecycle {\n$0\n}")),
            under(terraform, in_resource("prefix = urldec$0")),
            under(opentofu, in_resource("prefix = urldec$0")),
            under(".opentofu-version\n1.9.0", encrypting("key_provider \"$0\"")),
            encrypting("state { method = method.$0 }"),
        ],
        expect![[r#"
            $0 → create_before_destroy ignore_changes prevent_destroy
            $0 → create_before_destroy enabled ignore_changes prevent_destroy replace_triggered_by postcondition precondition
            prefix = urldec$0 → null
            prefix = urldec$0 → urldecode null
            key_provider "$0" → aws_kms gcp_kms openbao pbkdf2
            state { method = method.$0 } → method.aes_gcm.a
        "#]],
    );
}

#[test]
fn offers_the_aliases_of_the_null_provider() {
    let text = "provider \"null\" { alias = \"other\" }\nresource \"null_resource\" \"a\" {\n  provider = null.$0\n}";
    check_labels(
        [text],
        expect![[r#"
        provider = null.$0 → other
    "#]],
    );
}
