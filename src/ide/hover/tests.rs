//! Code with a cursor beside the hover that it gets.

use expect_test::{Expect, expect};

use super::*;
use crate::module::fixture::Fixture;

const MODULE: &str = r#"
#- shared.tf
variable "team" {
  description = "Who *owns* it."
  type        = string
  default     = "shop"
}
variable "apps" { type = map(object({ port = optional(number, 80) })) }
variable "key" {
  type      = object({ a = optional(string, "hunter2") })
  default   = { a = "hunter2" }
  sensitive = true
}
resource "terraform_data" "seed" {}
locals {
  name  = "${var.team}-1"
  sum   = 1 + 2
  token = ["t-${terraform_data.seed.id}"]
}
module "net" { source = "./net" }
#- net/main.tf
variable "size" {
  description = "How large."
  default     = 2
  validation {
    condition     = contains([2, 4], var.size)
    error_message = "No."
  }
}
output "double" {
  description = "Twice the size."
  value       = var.size * 2
}
#- main.tf
"#;

fn check(cases: &[&str], expected: Expect) {
    let answers = cases.iter().map(|case| {
        let fixture = Fixture::new(&format!("{MODULE}{case}"));
        let Some(found) = hover(&fixture.snapshot, fixture.cursor()) else { return "nothing\n".to_owned() };
        let text = found.contents.to_plain_text().replace("\n\n", "\n  ");
        let without_link = text.split(": https://").next().unwrap();
        format!("«{}»\n  {without_link}\n", fixture.text(found.span))
    });
    expected.assert_eq(&answers.collect::<String>());
}

#[test]
fn describes_defaults_limits_and_the_keys_of_a_document() {
    check(
        &[
            "resource \"aws_kinesis_stream\" \"a\" { na$0me = \"a\" }",
            "resource \"aws_sqs_queue\" \"a\" { visibility_$0timeout_seconds = 1 }",
            "resource \"aws_ecs_task_definition\" \"a\" { container_definitions = jsonencode([{ essen$0tial = true }]) }",
            "resource \"harness_fme_feature_flag_definition\" \"a\" { definition = jsonencode({ default$0Rule = [] }) }",
        ],
        expect![[r#"
            «name»
              name: string
              Required
              What the stream is called in the account and region.
              The service takes at most 128 characters. For the service it must be letters, digits and `._-`. A change replaces the resource.
              Documentation of `aws_kinesis_stream`
            «visibility_timeout_seconds»
              visibility_timeout_seconds: number
              Optional
              How long a message that was read stays hidden from other readers.
              Must be between 0 and 43200. Default: `30`.
              Documentation of `aws_sqs_queue`
            «essential»
              essential: bool
              Optional
              Whether the whole task stops when this container does. It is true if left out.
              Documentation of `aws_ecs_task_definition`
            «defaultRule»
              defaultRule: list(object({}))
              Optional
              How the callers that no rule matches are shared out. The sizes add up to 100.
              Documentation of `harness_fme_feature_flag_definition`
        "#]],
    );
}

#[test]
fn describes_what_a_schema_has() {
    check(
        &[
            "resource \"kafka_$0acl\" \"a\" {}",
            "resource \"kafka_acl\" \"a\" { resource_pattern_$0type_filter = \"Literal\" }",
            "resource \"random_string\" \"a\" { numb$0er = local.sum > 1 }",
            "resource \"aws_instance\" \"a\" {\n  dynamic \"ebs_$0block_device\" {}\n}",
            "resource \"aws_instance\" \"a\" {\n  life$0cycle {}\n}",
            "resource \"aws_instance\" \"a\" { none$0such = 1 }",
            "module \"a\" {\n  source = \"./net\"\n  si$0ze = 4\n}",
            "#- a.tfvars\napps = { web = { po$0rt = 1 } }",
        ],
        expect![[r#"
            «"kafka_acl"»
              kafka_acl.a
              Resource of `mongey/kafka`.
              One ACL: it allows or denies a principal one operation on the resources that match a name. Kafka cannot edit an ACL, so any change replaces it. Letter case counts in every value.
              Documentation of `kafka_acl`
            «resource_pattern_type_filter»
              resource_pattern_type_filter: string
              Optional
              How `resource_name` matches: `Literal` is that very name, and `Prefixed` is every name that starts with it. `Any` and `Match` serve only to search for ACLs, and Kafka refuses to store them.
              Allowed values: `Literal`, `Prefixed`.
              Default: `"Literal"`. A change replaces the resource.
              Documentation of `kafka_acl`
            «number»
              number: bool
              Optional, else set by the provider
              Deprecated: use `numeric`
              Default: `true`. Some changes replace the resource.
              true
              Documentation of `random_string`
            «"ebs_block_device"»
              ebs_block_device
              Optional block
              An extra volume; do not mix these with `aws_volume_attachment`.
              Documentation of `aws_instance`
            «lifecycle»
              lifecycle
              Changes how the resource is created, updated and destroyed.
            nothing
            «size»
              size: any
              Optional
              How large.
              Allowed values: `2`, `4`.
              Default: `2`.
            «port»
              port: number
              Optional
              Default: `80`.
        "#]],
    );
}

#[test]
fn evaluates_references_and_calls() {
    check(
        &[
            "locals { a = va$0r.team }",
            "locals { a = local.na$0me }",
            "locals { a$0 = local.sum * 2 }",
            "locals { a = local.tok$0en }",
            "locals { a = terraform_data.seed.i$0d }",
            "locals { a = module.net.dou$0ble }",
            "locals { a = module.n$0et.double }",
            "locals { a = [for a$0pp in var.apps : app.port] }",
            "locals { a = upp$0er(local.name) }",
            "locals { a = path.mod$0ule }",
            "locals { a = var.none$0such }",
            "locals { a = \"te$0xt\" }",
        ],
        expect![[r#"
            «var.team»
              var.team: string
              Who *owns* it.
              With the variables' defaults and tfvars values, which can be overridden:
              "shop"
            «local.name»
              local.name: string
              With the variables' defaults and tfvars values, which can be overridden:
              "shop-1"
            «a»
              local.a: number
              6
            «local.token»
              local.token: tuple
              [(known after apply)]
              Partly known after apply: it depends on `terraform_data.seed.id`, which the provider sets only then.
            «terraform_data.seed.id»
              terraform_data.seed.id: string
              Read-only
              A random identifier, new after each replacement.
              Known after apply: it depends on `terraform_data.seed.id`, which the provider sets only then.
            «module.net.double»
              module.net.double: number
              Twice the size.
              4
            «module.net»
              module.net
              Outputs: `double`.
            «app»
              app: object({ port = optional(number, 80) })
            «upper»
              upper(text: string) -> string
              The text in upper case.
              With the variables' defaults and tfvars values, which can be overridden:
              "SHOP-1"
            «path.module»
              path.module: string
              The folder of this module.
            nothing
            nothing
        "#]],
    );
}

#[test]
fn a_splat_is_a_list_and_an_id_is_read_only() {
    check(
        &["resource \"aws_subnet\" \"all\" { count = length(var.apps) }\nlocals { ids = aws_subnet.all[*].i$0d }"],
        expect![[r#"
            «aws_subnet.all[*].id»
              aws_subnet.all[*].id: list(string)
              Read-only
              Where it is not known, it waits for `var.apps`.
              Documentation of `aws_subnet`
        "#]],
    );
}

#[test]
fn never_shows_a_secret() {
    let text = r#"
variable "key" {
  type      = object({ a = optional(string, "hunter2") })
  default   = { a = "hunter2" }
  sensitive = true
}
locals {
  derived = { a = upper(var.key.a), b = [for part in var.key : part] }
  marked  = sensitive("${"hunter"}${2}")
  read    = aws_db_instance.main.password
}
resource "aws_db_instance" "main" {
  password = "hunter${1 + 1}"
}
module "child" {
  source = "./child"
  token  = lower("hunter${2}")
}
output "key" {
  value     = { a = "hunter${2}" }
  sensitive = true
}
output "passed" { value = module.child.token }
#- terraform.tfvars
key = { a = "hunter2" }
#- child/main.tf
variable "token" {
  default   = "hunter2"
  sensitive = true
}
output "token" { value = var.token }
"#;
    let fixture = Fixture::new(text);
    let cursors =
        fixture.files.iter().flat_map(|file| (0..file.tree.text.len()).map(|at| Span::at(file.id(), at as u32)));
    let shown: Vec<String> =
        cursors.filter_map(|cursor| hover(&fixture.snapshot, cursor)).map(|it| it.contents.to_plain_text()).collect();
    assert!(shown.iter().any(|text| text.contains("sensitive")));
    assert_eq!(shown.iter().find(|text| text.to_lowercase().contains("hunter")), None);
}

#[test]
fn describes_the_words_of_a_rule() {
    let rule = "#- policy/own.hcl\nrule \"own\" {\n  on = [\"aws_sqs_queue\"]\n  fails = written(self.fifo_queue)\n}\n";
    let shown = ["fails", "written", "fifo_queue"].map(|word| {
        let fixture = Fixture::new(&rule.replace(word, &format!("$0{word}")));
        hover(&fixture.snapshot, fixture.cursor()).unwrap().contents.to_plain_text()
    });
    expect![[r#"
        fails: bool

        Optional

        The condition. Nothing is reported unless it is known to be true. It may be left out beside `same`.
        ---
        written(argument)

        Whether the argument or block is set.
        ---
        fifo_queue: bool

        Optional"#]]
    .assert_eq(&shown.join("\n---\n"));
}

#[test]
fn describes_an_alias_of_the_null_provider() {
    let fixture =
        Fixture::new("provider \"null\" { alias = \"b\" }\nresource \"null_resource\" \"a\" { provider = null.$0b }");
    assert_eq!(fixture.text(hover(&fixture.snapshot, fixture.cursor()).unwrap().span), "null.b");
}
