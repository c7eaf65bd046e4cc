//! Which diagnostics the server publishes as documents are opened, edited and closed.

use serde_json::{Value, json};

use crate::support::{Client, Project, lock_file};

const USES_NAME: &str = "output \"name\" { value = var.name }\n";
const DECLARES_NAME: &str = "variable \"name\" {}\n";

#[test]
fn follows_edits_and_republishes_only_what_changed() {
    let project = Project::new(&format!(
        "#- a.tf\n{USES_NAME}#- b.tf\noutput \"b\" {{ value = var.b }}\n#- c.tf\n{DECLARES_NAME}"
    ));
    let mut client = Client::start(&project);
    client.open("c.tf");
    client.wait_for("c.tf", &[]);
    assert_eq!(client.take_published(), ["b.tf", "c.tf"].map(|name| project.uri(name)));

    client.replace("c.tf", "name", "other");
    client.wait_for("c.tf", &[]);
    client.wait_for("a.tf", &["1 unknown-reference"]);
    assert_eq!(client.take_published(), ["a.tf", "c.tf"].map(|name| project.uri(name)));

    client.close("c.tf");
    client.wait_for("a.tf", &[]);
    client.wait_for("b.tf", &[]);
}

#[test]
fn closing_a_file_goes_back_to_the_disk() {
    let project = Project::new(&format!("{USES_NAME}#- variables.tf\n{DECLARES_NAME}"));
    let mut client = Client::start(&project);
    client.open_text("variables.tf", "");
    client.open("main.tf");
    client.wait_for("main.tf", &["1 unknown-reference"]);
    client.close("variables.tf");
    client.wait_for("main.tf", &[]);
}

#[test]
fn an_edit_in_a_child_reaches_its_open_caller() {
    let project =
        Project::new(&format!("module \"a\" {{\n  source = \"./a\"\n  name = 1\n}}\n#- a/main.tf\n{DECLARES_NAME}"));
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.open("a/main.tf");
    client.wait_for("main.tf", &[]);
    client.replace("a/main.tf", DECLARES_NAME, "");
    client.wait_for("main.tf", &["3 unknown-argument"]);
}

#[test]
fn counts_columns_in_the_clients_unit() {
    let project = Project::new("output \"a\" { value = [\"é😀\", var.x] }\n");
    for (offered, chosen, column) in [(json!(["utf-8", "utf-16"]), "utf-8", 36), (Value::Null, "utf-16", 33)] {
        let mut client =
            Client::start_with(&project, json!({ "capabilities": { "general": { "positionEncodings": offered } } }));
        assert_eq!(client.capabilities["positionEncoding"], chosen);
        client.open("main.tf");
        assert_eq!(client.diagnostics("main.tf")[0]["range"]["start"]["character"], column);
    }
}

#[test]
fn a_burst_of_edits_skips_versions_and_publishes_none_with_older_findings() {
    const EDITS: usize = 200;
    let filler: String = (0..2_000).map(|number| format!("output \"o{number}\" {{ value = {number} }}\n")).collect();
    let project = Project::new(&format!("output \"a\" {{ value = var.v000 }}\n{filler}"));
    let mut client = Client::start(&project);
    client.open("main.tf");
    let (mut versions, mut edits) = (Vec::new(), 1..=EDITS);
    while versions.last() != Some(&EDITS) {
        let published = client.next_published();
        let version = published["version"].as_u64().unwrap() as usize;
        let message = published["diagnostics"][0]["message"].as_str().unwrap();
        assert!(message.contains(&format!("`v{version:03}`")), "version {version}: {message}");
        assert!(versions.last() <= Some(&version), "version {version} after {versions:?}");
        versions.push(version);
        for next in edits.by_ref().take(EDITS / 4) {
            client.replace("main.tf", &format!("v{:03}", next - 1), &format!("v{next:03}"));
        }
    }
    assert!(versions.len() < EDITS, "no edit cancelled the work for the one before it");
}

#[test]
fn answers_with_the_clients_own_uri() {
    let project = Project::new(&format!("#- [a] é/main.tf\n{USES_NAME}#- [a] é/variables.tf\n{DECLARES_NAME}"));
    let uri = project.uri("") + "/%5ba%5d%20%c3%a9/main.tf";
    let mut client = Client::start(&project);
    client.open_text(&uri, &format!("{USES_NAME}output \"b\" {{ value = var.b }}\n"));
    client.wait_for(&uri, &["2 unknown-reference"]);
}

#[test]
fn works_without_a_root_and_on_unsaved_files() {
    let project = Project::new(DECLARES_NAME);
    let mut client = Client::start_with(&project, json!({ "rootUri": null }));
    client.open_text("new.tf", USES_NAME);
    client.open_text("absent/new.tf", USES_NAME);
    client.wait_for("new.tf", &[]);
    client.wait_for("absent/new.tf", &["1 unknown-reference"]);
}

#[test]
fn each_untitled_buffer_is_its_own_module() {
    let project = Project::new(DECLARES_NAME);
    let mut client = Client::start(&project);
    client.open_text("untitled:Untitled-1", DECLARES_NAME);
    client.open_text("untitled:Untitled-2", USES_NAME);
    client.wait_for("untitled:Untitled-2", &["1 unknown-reference"]);
    client.close("untitled:Untitled-2");
    client.wait_for("untitled:Untitled-2", &[]);
}

#[test]
fn an_old_revision_gets_syntax_only_and_leaves_the_file_alone() {
    let project = Project::new(&format!("{DECLARES_NAME}{USES_NAME}"));
    let revision = project.uri("main.tf").replace("file:", "git:");
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.open_text(&revision, &format!("{USES_NAME}locals {{\n  a = 1 +\n}}\n"));
    client.wait_for(&revision, &["3 syntax"]);
    client.wait_for("main.tf", &[]);
}

#[test]
fn status_tells_which_schema_a_child_gets_from_a_root_in_another_folder() {
    let project = Project::new(
        r#"
#- live/main.tf
module "pet" { source = "../modules/pet" }
#- modules/pet/main.tf
resource "random_pet" "this" { lenght = 2 }
"#,
    );
    project.write("live/.terraform.lock.hcl", lock_file("hashicorp/random", "99.0.0"));
    let folder = |name: &str| json!({ "uri": project.uri(name), "name": name });
    let mut client = Client::start_with(&project, json!({ "workspaceFolders": [folder("modules")] }));
    client.open("modules/pet/main.tf");
    client.wait_for("modules/pet/main.tf", &["1 unknown-argument"]);

    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [folder("live")], "removed": [] } }),
    );
    client.wait_for("modules/pet/main.tf", &[]);
    let mut status = client.request("tf-analyzer/status", client.document("modules/pet/main.tf"));
    assert!(status["providers"][0]["explanation"].take().as_str().unwrap().contains("99.0.0"));
    let provider = json!({
        "name": "random", "address": "hashicorp/random", "version": "99.0.0",
        "source": "bundle", "confidence": "mismatched", "explanation": null,
    });
    assert_eq!(status["downloads"].take()["consent"], "unasked");
    assert_eq!(status, json!({ "providers": [provider], "trusted": false, "downloads": null }));
    assert_eq!(client.shut_down(), [Value::Null; 0], "this client did not ask for status notifications");
}
