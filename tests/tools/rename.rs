//! Renames, judged by real Terraform: the result is valid, its tests pass, and its plan changes nothing.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Client, Output, Project};

const PROJECT: &str = r#"
#- main.tf
variable "zones" { type = set(string) }

locals {
  cells = module.cell
  names = [for cell in local.cells : cell.label]
}

resource "terraform_data" "counted" {
  count = 1
  input = <<-EOT
    %{for zone in var.zones}${zone}%{endfor}
  EOT
}

module "cell" {
  source     = "./cell"
  for_each   = var.zones
  place      = each.key
  depends_on = [terraform_data.counted]
}

module "single" {
  source = "./cell"
  place  = local.cells["a"].label
}

output "labels" { value = concat(local.names, values(module.cell)[*].label) }

moved {
  from = terraform_data.counted
  to   = terraform_data.counted[0]
}

moved {
  from = terraform_data.inline
  to   = module.single.terraform_data.server
}
#- generated.tf.json
{ "resource": { "terraform_data": { "generated": { "input": "${module.single.label}" } } } }
#- terraform.tfvars
zones = ["a", "b"]
#- cell/main.tf
variable "place" {}

resource "terraform_data" "server" { input = var.place }

output "label" { value = terraform_data.server.input }
#- tests/main.tftest.hcl
variables { zones = ["a"] }

run "whole" {
  assert {
    condition     = length(output.labels) == 2 * length(var.zones) && module.single.label == "a"
    error_message = "Wrong labels."
  }
}

run "part" {
  module { source = "./cell" }
  variables { place = run.whole.labels[0] }
  assert {
    condition     = terraform_data.server.input == output.label
    error_message = "Wrong label."
  }
}
"#;

/// Each declaration that has state, as its file and its name.
const STATEFUL: [(&str, &str); 5] = [
    ("main.tf", "counted"),
    ("main.tf", "cell"),
    ("main.tf", "single"),
    ("generated.tf.json", "generated"),
    ("cell/main.tf", "server"),
];

pub fn terraform(project: &Project, arguments: &[&str]) -> Output {
    let mut command = Command::new("terraform");
    command.args(arguments).env("TF_CLI_ARGS", "-no-color").current_dir(&project.root).env("CHECKPOINT_DISABLE", "1");
    let output = Output::from(command.output().expect("terraform is on PATH"));
    assert_eq!(output.code, 0, "terraform {arguments:?}: {}{}", output.stdout, output.stderr);
    output
}

/// Renames what is at the `$0` of `context`, and saves the edited files.
fn rename(project: &Project, name: &str, context: &str, new_name: &str) {
    let mut client = Client::start(project);
    client.open(name);
    let mut params = client.cursor(name, context);
    params["newName"] = json!(new_name);
    let edit = client.request("textDocument/rename", params);
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        let edited = uri.strip_prefix(&project.uri("")).unwrap().trim_start_matches('/');
        if edited != name {
            client.open(edited);
        }
        client.apply(edited, edits);
        project.write(edited, client.text(edited));
    }
}

fn rename_stateful(project: &Project, old_suffix: &str, new_suffix: &str) {
    for (file, name) in STATEFUL {
        rename(project, file, &format!("\"$0{name}{old_suffix}\""), &format!("{name}{new_suffix}"));
    }
}

fn assert_plan_only_moves(project: &Project) {
    terraform(project, &["init"]);
    terraform(project, &["plan", "-out=plan"]);
    let plan = terraform(project, &["show", "-json", "plan"]).json();
    let actions = plan["resource_changes"].as_array().unwrap().iter().map(|change| &change["change"]["actions"]);
    assert_eq!(actions.collect::<Vec<&Value>>(), [&json!(["no-op"]); 5]);
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn a_module_is_valid_and_passes_its_tests_with_every_name_changed() {
    let project = Project::new(PROJECT);
    rename_stateful(&project, "", "_two");
    for (file, context, new_name) in [
        ("terraform.tfvars", "$0zones", "regions"),
        ("main.tf", "local.$0cells", "all_cells"),
        ("main.tf", "local.$0names", "n"),
        ("main.tf", "for $0zone", "region"),
        ("main.tf", "cell.$0label", "title"),
        ("main.tf", "$0place ", "location"),
        ("tests/main.tftest.hcl", "output.$0labels", "titles"),
        ("tests/main.tftest.hcl", "run.$0whole", "everything"),
    ] {
        rename(&project, file, context, new_name);
    }
    assert_eq!(project.findings(&[]), [""; 0]);
    terraform(&project, &["init"]);
    terraform(&project, &["validate"]);
    assert!(terraform(&project, &["test"]).stdout.contains("2 passed"));
}

#[test]
#[ignore = "needs terraform; .ci/run runs it"]
fn a_plan_destroys_nothing_after_renaming_and_renaming_back() {
    let project = Project::new(PROJECT);
    terraform(&project, &["init"]);
    terraform(&project, &["apply", "-auto-approve"]);
    rename_stateful(&project, "", "_two");
    assert_plan_only_moves(&project);
    terraform(&project, &["apply", "plan"]);
    for (old_suffix, new_suffix) in [("_two", "_three"), ("_three", ""), ("", "_two")] {
        rename_stateful(&project, old_suffix, new_suffix);
        assert_plan_only_moves(&project);
    }
}
