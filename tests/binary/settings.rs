//! `.tf-analyzer.toml` and the editor's settings.

use serde_json::{Value, json};

use crate::support::{Client, Project, WIDGET_MODULE, lock_file, widget_schema};

const BROKEN: &str = "output \"a\" { value = var.missing }\n";

#[test]
fn the_nearest_file_applies() {
    let project = Project::new(&format!(
        r#"
#- .tf-analyzer.toml
exclude = ["vendor", "*.gen.tf"]
[rules]
unknown-reference = "warning"
#- a/main.tf
{BROKEN}
#- a/b.gen.tf
output "b" {{ value = var.missing }}
#- a/vendor/main.tf
{BROKEN}
#- strict/.tf-analyzer.toml
#- strict/main.tf
{BROKEN}"#
    ));
    assert_eq!(
        project.findings(&[]),
        ["a/main.tf:1 warning unknown-reference", "strict/main.tf:1 error unknown-reference"]
    );
}

#[test]
fn a_bad_setting_is_named_in_both_front_ends() {
    let project = Project::new(&format!("{BROKEN}#- .tf-analyzer.toml\n[rules]\nunknown-refrence = \"off\"\n"));
    let cause = ".tf-analyzer.toml: there is no rule `unknown-refrence`; did you mean `unknown-reference`?";
    let output = project.run(&["check"]);
    assert!(
        output.code == 2 && output.stderr.contains(cause) && output.stdout.contains("1 error"),
        "{}",
        output.stderr
    );
    let mut client = Client::start(&project);
    client.open("main.tf");
    assert!(client.message("window/showMessage")["params"]["message"].as_str().unwrap().contains(cause));
}

#[test]
fn the_file_and_its_schemas_reload() {
    let project = Project::new(&format!("#- a/main.tf\n{WIDGET_MODULE}"));
    project.write("schemas/acme.json", widget_schema("colour"));
    let mut client = Client::start(&project);
    client.open("a/main.tf");
    client.wait_for("a/main.tf", &[]);
    project.write(".tf-analyzer.toml", "schemas = [\"schemas/acme.json\"]\n");
    client.wait_for("a/main.tf", &["7 unknown-argument"]);
    project.write("schemas/acme.json", widget_schema("size"));
    client.wait_for("a/main.tf", &[]);
}

#[test]
fn ignored_folders_are_not_searched_for_callers() {
    let project = Project::new("#- child/main.tf\nresource \"random_pet\" \"this\" {}\n");
    for (root, version) in [("a/old", "97.0.0"), ("b", "98.0.0"), ("c", "99.0.0")] {
        let source = "../".repeat(root.split('/').count()) + "child";
        project.write(&format!("{root}/main.tf"), format!("module \"child\" {{ source = \"{source}\" }}\n"));
        project.write(&format!("{root}/.terraform.lock.hcl"), lock_file("hashicorp/random", version));
    }
    let indexing = json!({ "ignoreDirectoryNames": ["old"], "ignorePaths": ["./b"] });
    let options = json!({ "indexing": indexing, "statusNotifications": true });
    let mut client = Client::start_with(&project, json!({ "initializationOptions": options }));
    client.open("child/main.tf");
    while client.request("tf-analyzer/status", client.document("child/main.tf"))["providers"][0]["version"] != "99.0.0"
    {
        client.message("tf-analyzer/statusChanged");
    }
}

#[test]
fn editor_settings_are_live_whether_pushed_or_pulled() {
    let project = Project::new(BROKEN);
    let rules = |level: &str| json!({ "rules": { "unknown-reference": level }, "unheard-of": 1, "indexing": null });
    let capabilities = json!({ "workspace": { "configuration": true } });
    let mut client =
        Client::start_with(&project, json!({ "initializationOptions": rules("off"), "capabilities": capabilities }));
    client.open("main.tf");
    client.wait_for("main.tf", &[]);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "tf-analyzer": rules("error") } }));
    client.wait_for("main.tf", &["1 unknown-reference"]);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    let question = client.message("workspace/configuration");
    client.send(json!({ "id": question["id"], "result": [rules("off")] }));
    client.wait_for("main.tf", &[]);
    assert_eq!(client.shut_down(), [Value::Null; 0]);
}
