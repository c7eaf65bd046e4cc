//! What one module means for others that call it or read its state.

use serde_json::json;

use crate::support::{Client, Project};

const SHARED: &str = "shared/main.tf";

fn callers() -> Project {
    let call = "module \"m\" {\n  source = \"../shared\"\n  size   = 1\n}\n";
    Project::new(&format!(
        "#- {SHARED}\nvariable \"size\" {{}}\noutput \"size\" {{ value = var.size }}\n#- a/main.tf\n{call}#- b/main.tf\n{call}"
    ))
}

#[test]
fn closed_callers_follow_a_change_to_the_inputs() {
    let project = callers();
    let mut client = Client::start(&project);
    client.open(SHARED);
    client.edit(SHARED, 0..0, "variable \"zone\" {}\n");
    client.wait_for("a/main.tf", &["1 missing-argument"]);
    client.wait_for("b/main.tf", &["1 missing-argument"]);
    project.write("a/main.tf", project.read("a/main.tf").replace("size ", "zone = 1\nsize "));
    client.wait_for("a/main.tf", &[]);
    client.close(SHARED);
    client.wait_for("b/main.tf", &[]);
    client.wait_for("a/main.tf", &["3 unknown-argument"]);
}

#[test]
fn a_closed_stack_follows_its_components_modules() {
    let project = callers();
    project.write("s/a.tfcomponent.hcl", "component \"m\" {\n  source = \"../shared\"\n  inputs = { size = 1 }\n}\n");
    let mut client = Client::start(&project);
    client.open(SHARED);
    client.edit(SHARED, 0..0, "variable \"zone\" {}\n");
    client.wait_for("s/a.tfcomponent.hcl", &["1 missing-argument"]);
    client.open("s/a.tfcomponent.hcl");
    client.replace("s/a.tfcomponent.hcl", "size = 1", "size = 1, zone = 2");
    client.wait_for("s/a.tfcomponent.hcl", &[]);
}

#[test]
fn they_follow_a_save_and_a_setting_turns_that_off() {
    let project = callers();
    let mut client = Client::start(&project);
    client.open(SHARED);
    client.edit(SHARED, 0..0, "locals { first = var.size.first }\n");
    client.diagnostics(SHARED);
    project.write(SHARED, client.text(SHARED));
    client.wait_for("b/main.tf", &["3 type-mismatch"]);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "scope": "openFiles" } }));
    client.wait_for("b/main.tf", &[]);
}

#[test]
fn a_fault_that_many_calls_meet_alike_is_one_finding() {
    let call = "module \"m\" {\n  source = \"../shared\"\n  size   = 1 + 1\n}\n";
    let calls = String::from_iter((0..9).map(|number| format!("#- caller{number}/main.tf\n{call}")));
    let project = Project::new(&format!(
        "{calls}#- {SHARED}\nvariable \"size\" {{}}\noutput \"a\" {{ value = var.size.first }}\n"
    ));
    assert_eq!(project.findings(&[]), ["caller0/main.tf:3 error type-mismatch"]);
    assert!(project.run(&["check"]).stdout.contains("8 other calls"));
}

fn states(key: &str) -> Project {
    Project::new(&format!(
        r#"#- network/main.tf
terraform {{
  backend "s3" {{
    key = "{key}"
  }}
}}
output "subnets" {{ value = [] }}
#- app/main.tf
data "terraform_remote_state" "network" {{
  backend = "s3"
  config  = {{ bucket = "states", key = "{key}" }}
}}
output "first" {{ value = data.terraform_remote_state.network.outputs.subnets }}
"#
    ))
}

#[test]
fn a_remote_state_has_the_outputs_of_its_root() {
    let project = states("network.tfstate");
    let mut client = Client::start(&project);
    client.open("app/main.tf");
    client.replace("app/main.tf", ".subnets", ".subnet");
    client.wait_for("app/main.tf", &["5 unknown-attribute"]);
    assert_eq!(client.labels("app/main.tf", "outputs.$0subnet"), ["subnets"]);
    client.replace("app/main.tf", ".subnet", ".subnets");
    assert_eq!(client.places("definition", "app/main.tf", "outputs.$0subnets"), ["network/main.tf:6"]);
    client.close("app/main.tf");
    client.open("network/main.tf");
    assert_eq!(client.places("references", "network/main.tf", "\"$0subnets"), ["app/main.tf:5"]);
    client.replace("network/main.tf", "subnets", "ids");
    client.wait_for("app/main.tf", &["5 unknown-attribute"]);
    assert_eq!(project.rename("network/main.tf", "\"$0subnets", "ids").unwrap(), ["app/main.tf", "network/main.tf"]);
}

#[test]
fn a_state_that_may_be_another_is_left_open() {
    let findings = |project: Project| {
        project.write("app/main.tf", project.read("app/main.tf").replace(".subnets", ".other"));
        project.findings(&[]).len()
    };
    let twins = states("network.tfstate");
    twins.write("twin/main.tf", twins.read("network/main.tf"));
    assert_eq!(
        [findings(states("network.tfstate")), findings(states("terraform.tfstate")), findings(twins)],
        [1, 0, 0]
    );
}

#[test]
fn an_open_caller_that_is_slow_to_check_follows_an_unsaved_edit_in_each_environment() {
    let padding: String = (0..400).map(|number| format!("l{number} = upper(\"a\")\n")).collect();
    let project = Project::new(&format!(
        "#- {SHARED}\nvariable \"size\" {{}}\nlocals {{\nfirst = 0\n{padding}}}\n#- a/prod.tfvars\nsize = 5\n#- a/main.tf\n\
         variable \"size\" {{}}\nmodule \"m\" {{\nsource = \"../shared\"\ncount = 20\nsize = var.size\n}}\n"
    ));
    let mut client = Client::start(&project);
    for name in ["a/prod.tfvars", "a/main.tf", SHARED] {
        client.open(name);
        client.wait_for(name, &[]);
    }
    client.replace(SHARED, "first = 0", "first = [[0][var.size], var.sise]");
    client.wait_for(SHARED, &["3 unknown-reference"]);
    client.wait_for("a/prod.tfvars", &["1 invalid-value"]);
    client.replace(SHARED, "[[0][var.size], var.sise]", "0");
    client.wait_for(SHARED, &[]);
    client.wait_for("a/prod.tfvars", &[]);
}
