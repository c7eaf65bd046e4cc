//! Refactorings over the wire: when edits are worked out, how refusals show, and what lies outside the module.

use serde_json::{Value, json};

use crate::support::{Client, Project};

const MODULE: &str = r#"variable "names" { default = ["a"] }

resource "terraform_data" "host" {
  count = length(var.names)
  input = [8080, var.names[count.index]]
}
"#;

/// Each action as its title, and what it comes with.
fn described(actions: &[Value]) -> Vec<String> {
    let describe = |action: &Value| {
        let parts = ["edit", "data", "disabled"].into_iter().filter(|part| !action[part].is_null());
        format!("{}: {}", action["title"].as_str().unwrap(), Vec::from_iter(parts).join(" "))
    };
    actions.iter().map(describe).collect()
}

#[test]
fn an_edit_waits_until_it_is_picked_or_the_menu_is_opened() {
    let project = Project::new(&format!("{MODULE}#- deploy.sh\nterraform apply -target=terraform_data.host[0]\n"));
    let mut client = Client::start_for_refactoring(&project);
    client.open("main.tf");
    let mut ask = |context: &str, asking: Value| described(&client.refactorings("main.tf", context, asking));
    let (automatic, menu) = (json!({ "triggerKind": 2 }), json!({ "triggerKind": 1, "only": ["refactor"] }));
    assert_eq!(ask("80«»80", automatic.clone()), [""; 0]);
    assert_eq!(ask("«8080»", automatic.clone()), ["Extract a local value: data", "Extract a variable: data"]);
    assert_eq!(ask("«count.index»", automatic.clone()), ["Extract a local value: disabled"]);
    assert_eq!(ask("«»count =", automatic), ["Convert `count` to `for_each`: data"]);
    assert_eq!(ask("«»count =", menu.clone()), ["Convert `count` to `for_each`: disabled"]);
    assert_eq!(ask("80«»80", menu), ["Extract a local value: edit", "Extract a variable: edit"]);
    assert_eq!(ask("«8080»", json!({ "only": ["refactor.inline"] })), [""; 0]);
}

#[test]
fn a_plain_client_gets_the_edits_that_it_can_make_and_no_refusals() {
    let project = Project::new(MODULE);
    let mut client = Client::start(&project);
    client.open("main.tf");
    let mut ask = |context: &str, asking: Value| described(&client.refactorings("main.tf", context, asking));
    assert_eq!(ask("«resource» ", json!({})), ["Convert `count` to `for_each`: edit"]);
    assert_eq!(ask("«count.index»", json!({})), [""; 0]);
    assert_eq!(ask("«8080»", json!({ "triggerKind": 2 })), [""; 0]);
}

#[test]
fn an_action_from_before_an_edit_is_not_resolved() {
    let project = Project::new(MODULE);
    let mut client = Client::start_for_refactoring(&project);
    client.open("main.tf");
    let action = client.refactorings("main.tf", "«8080»", json!({})).remove(0);
    client.replace("main.tf", "8080", "9090");
    assert_eq!(client.error_code("codeAction/resolve", action), -32801);
}

#[test]
fn what_a_script_uses_is_left_alone() {
    let project =
        Project::new(&format!("{MODULE}#- deploy.sh\nTF_VAR_names=$1 TF_VAR_host_input=$2 terraform apply\n"));
    assert_eq!(
        project.refactor("main.tf", "«»count =", "Convert").unwrap_err(),
        "cannot take keys from `names`: a script may use it at deploy.sh:1, which cannot be followed"
    );
    project.refactor("main.tf", "«8080»", "Extract a variable").unwrap();
    assert!(project.read("main.tf").contains("[var.host_input_2, "));
}

#[test]
fn a_new_module_takes_no_folder_that_exists() {
    let project = Project::new(&format!("{MODULE}#- modules/host/README.md\nTaken.\n"));
    project.refactor("main.tf", "«»resource", "Move").unwrap();
    assert!(project.read("modules/host_2/main.tf").starts_with("resource \"terraform_data\" \"host\""));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_new_module_needs_a_folder_that_git_keeps_and_an_editor_that_creates_files() {
    let project = Project::new(&format!("{MODULE}#- .gitignore\nmodules/\n"));
    project.git(".", "init --quiet");
    assert!(project.refactor("main.tf", "«»resource", "Move").unwrap_err().contains("which Git ignores"));

    let actions = json!({ "codeActionLiteralSupport": {}, "disabledSupport": true });
    let mut client =
        Client::start_with(&project, json!({ "capabilities": { "textDocument": { "codeAction": actions } } }));
    client.open("main.tf");
    let offered = client.refactorings("main.tf", "«»resource", json!({ "only": ["refactor.extract"] }));
    assert_eq!(offered[0]["disabled"]["reason"], "this editor does not let a language server create files");
}

#[test]
fn code_that_terragrunt_generates_is_not_left_behind() {
    let project = Project::new(
        r#"
locals { size = 1 }
output "a" { value = local.size }
#- terragrunt.hcl
generate "more" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = <<EOT
output "b" { value = local.size }
EOT
}
"#,
    );
    let refusal = project.refactor("main.tf", "«»size = 1", "Inline").unwrap_err();
    assert!(refusal.contains("terragrunt.hcl"), "{refusal}");
}
