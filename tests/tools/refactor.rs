//! Refactorings, judged by real Terraform: after each, the plan changes nothing and the files are formatted.

use serde_json::{Value, json};

use crate::rename::terraform;
use crate::support::Project;

/// A file, the selection in it, and the start of the action's title.
type Step<'a> = (&'a str, &'a str, &'a str);

fn applied(files: &str) -> Project {
    let project = Project::new(files);
    terraform(&project, &["init"]);
    terraform(&project, &["apply", "-auto-approve"]);
    project
}

/// Takes each step, and applies any moves. Returns the outputs that were added.
fn assert_plans_stay_empty(project: &Project, steps: &[Step]) -> Vec<String> {
    let mut new_outputs = Vec::new();
    for &(file, selection, title) in steps {
        assert_eq!(project.refactor(file, selection, title), Ok(()), "{title} at {selection}");
        let context = format!("after {title} at {selection}\n{}", project.read(file));
        println!("{context}");
        assert_eq!(project.findings(&[]), [""; 0], "{context}");
        terraform(project, &["fmt", "-check", "-diff", "-recursive"]);
        terraform(project, &["init"]);
        terraform(project, &["plan", "-out=plan"]);
        let plan = terraform(project, &["show", "-json", "plan"]).json();
        for resource in plan["resource_changes"].as_array().unwrap() {
            assert_eq!(resource["change"]["actions"], json!(["no-op"]), "{} {context}", resource["address"]);
        }
        for (name, change) in plan["output_changes"].as_object().into_iter().flatten() {
            match change["actions"][0].as_str() {
                Some("create") => new_outputs.push(name.clone()),
                action => assert_eq!(action, Some("no-op"), "{name} {context}"),
            }
        }
        // A move or a new output counts as a change until the state has it.
        if plan["applyable"] == Value::Bool(true) {
            terraform(project, &["apply", "plan"]);
        }
        terraform(project, &["plan", "-detailed-exitcode"]);
    }
    new_outputs
}

#[test]
#[ignore = "needs Terraform and the random provider"]
fn locals_and_variables() {
    let project = applied(
        r#"
variable "name" { default = "shop" }

locals {
  # One for each zone
  size   = 1 + 2
  prefix = "${var.name}-x"
  ids    = random_pet.tag[*].id
  notice = <<-EOT
    Hello,
      ${var.name}
  EOT
}

resource "random_pet" "tag" {
  count   = 2
  prefix  = "${var.name}-tag"
  keepers = { port = 80 }
}

resource "random_password" "secret" { length = 12 }

resource "terraform_data" "all" {
  input = {
    sizes  = [local.size * 2, 10 - local.size, -local.size]
    label  = "${local.prefix}-${local.ids[0]}"
    notice = upper(local.notice)
    zones  = ["a", "b"]
    script = <<-EOT
      echo $${HOME}
        done
    EOT
  }
  triggers_replace = "key-${random_password.secret.result}"
}

output "same" { value = terraform_data.all.input.zones == ["a", "b"] }
"#,
    );
    let steps = [
        ("main.tf", "«\"${var.name}-tag\"»", "Extract a local"),
        ("main.tf", "«\"key-${random_password.secret.result}\"»", "Extract a local"),
        ("main.tf", "«{ port = 80 }»", "Extract a variable"),
        ("main.tf", "= «[\"a\", \"b\"]»\n", "Extract a variable"),
        ("main.tf", "«echo»", "Extract a variable"),
        ("main.tf", "  «»size ", "Inline"),
        ("main.tf", "local.«»prefix}", "Inline"),
        ("main.tf", "local.«»ids", "Inline"),
        ("main.tf", "local.«»notice", "Inline"),
    ];
    assert_eq!(assert_plans_stay_empty(&project, &steps), [""; 0]);
}

#[test]
#[ignore = "needs Terraform and the random provider"]
fn count_to_for_each() {
    let project = applied(
        r#"
variable "on" { default = true }
variable "names" { type = list(string) }

locals {
  users = [{ name = "zoe", age = 30 }, { name = "al", age = 40 }]
}

resource "random_pet" "host" {
  count  = var.on ? length(var.names) : 0
  prefix = var.names[count.index]
}

resource "terraform_data" "record" {
  count      = length(var.names)
  input      = [element(var.names, count.index), random_pet.host[count.index].id, count.index * 2]
  depends_on = [random_pet.host[0]]
}

module "user" {
  source = "./user"
  count  = length(local.users)
  age    = local.users[count.index].age
}

resource "terraform_data" "spare" {
  count = 2
  input = "spare-${count.index}"
  lifecycle { replace_triggered_by = [random_pet.host[1]] }
}

resource "terraform_data" "all" {
  input = [random_pet.host[*].id, terraform_data.record.*.input, module.user, terraform_data.spare[1].id]
}

output "ages" { value = module.user[*].age }

moved {
  from = random_pet.host
  to   = random_pet.host[0]
}
#- terraform.tfvars
names = ["web", "db"]
#- user/main.tf
variable "age" {}

resource "terraform_data" "port" {
  count = length([443, 80])
  input = [443, 80][count.index] + var.age
}

output "age" { value = terraform_data.port[1].input }
"#,
    );
    let steps = [
        ("main.tf", "\"«»host\"", "Convert"),
        ("main.tf", "\"«»record\"", "Convert"),
        ("main.tf", "\"«»user\"", "Convert"),
        ("main.tf", "\"«»spare\"", "Convert"),
        ("user/main.tf", "\"«»port\"", "Convert"),
    ];
    assert_eq!(assert_plans_stay_empty(&project, &steps), [""; 0]);
}

#[test]
#[ignore = "needs Terraform and the random provider"]
fn new_modules() {
    let project = applied(
        r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

provider "random" { alias = "other" }

variable "team" {
  type    = object({ name = string, size = optional(number, 2) })
  default = { name = "shop" }
}

variable "token" {
  default   = "a"
  ephemeral = true
}

locals {
  header = "Bearer ${var.token}"
  tags   = ["a", 1]
}

resource "terraform_data" "base" { count = 1 }

resource "terraform_data" "zone" { for_each = toset(["a"]) }

resource "random_password" "key" {
  provider   = random.other
  count      = 1
  length     = 12
  depends_on = [terraform_data.base]
}

resource "random_pet" "name" {
  length  = var.team.size
  keepers = { base = terraform_data.base[0].id, zone = terraform_data.zone["a"].id }
}

resource "terraform_data" "file" {
  input = ["${path.module}/note.txt", file("${path.module}/note.txt"), local.tags]
  provisioner "local-exec" {
    command     = "echo"
    environment = { HEADER = local.header }
  }
}

module "child" {
  source = "./child"
  name   = random_pet.name.id
}

resource "terraform_data" "after" {
  input      = { key = random_password.key[0].result, length = random_password.key[0].length, id = module.child.id }
  depends_on = [random_pet.name, terraform_data.file]
}

output "name" { value = [random_pet.name.id, terraform_data.base[*].id] }

moved {
  from = random_pet.old
  to   = random_pet.name
}
#- note.txt
Hello.
#- child/main.tf
variable "name" {}

resource "random_id" "inner" {
  byte_length = 2
  keepers     = { name = var.name, path = path.module }
}

output "id" { value = random_id.inner.hex }
#- main.tftest.hcl
variables { token = "b" }

override_resource {
  target = random_pet.name
  values = { id = "rex" }
}

run "named" {
  assert {
    condition     = random_pet.name.id == "rex"
    error_message = "Wrong name."
  }
}
"#,
    );
    let text = project.read("main.tf");
    let (start, end) = (
        text.find("resource \"random_password\"").unwrap(),
        text.find("\n\nresource \"terraform_data\" \"after\"").unwrap(),
    );
    let selection = format!("«{}»", &text[start..end]);
    let steps = [
        ("main.tf", selection.as_str(), "Move"),
        ("child/main.tf", "\"«»inner\"", "Move"),
        ("modules/key/main.tf", "\"«»file\"", "Move"),
        ("main.tf", "\"«»base\"", "Move"),
    ];
    assert_eq!(assert_plans_stay_empty(&project, &steps), [""; 0]);
    assert!(terraform(&project, &["test"]).stdout.contains("1 passed"));
}

#[test]
#[ignore = "needs Terraform and the random provider"]
fn values_through_calls() {
    let project = applied(
        r#"
variable "zone" {
  type    = string
  default = "a"
}

module "app" {
  source   = "./app"
  for_each = toset(["one", "two"])
}

module "spare" { source = "./disk" }
#- app/main.tf
module "disk" {
  source = "../disk"
  count  = 1
}
#- disk/main.tf
variable "labels" {
  type    = map(string)
  default = { size = 1 }
}

resource "random_password" "key" {
  length  = 8
  keepers = var.labels
}

output "key" { value = random_password.key.result }
"#,
    );
    let steps = [
        ("main.tf", "\"«»zone\"", "Pass `var.zone` down to `module.app.module.disk`"),
        ("main.tf", "\"«»spare\"", "Add the optional inputs"),
        ("disk/main.tf", "output \"«»key\"", "Pass the output"),
    ];
    assert_eq!(assert_plans_stay_empty(&project, &steps), ["app_key", "key"]);

    // Each of these edits breaks the configuration, and the refactoring after it mends that.
    for (file, addition, step) in [
        ("app/more.tf", "variable \"tier\" {}\n", ("main.tf", "module \"«»app\"", "Pass the missing")),
        ("disk/more.tf", "locals { tier = var.tier }\n", ("disk/more.tf", "var.«»tier", "Pass `var.tier`")),
    ] {
        project.write("terraform.tfvars", "tier = 1\n");
        project.write(file, addition);
        assert_eq!(assert_plans_stay_empty(&project, &[step]), [""; 0]);
    }
}
