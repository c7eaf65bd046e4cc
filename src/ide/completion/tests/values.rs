//! The values and keys that a schema, a service or a validation allows.

use super::*;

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
