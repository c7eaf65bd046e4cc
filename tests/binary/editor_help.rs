//! What helps with a finding or a half-typed line, as it reaches an editor.

use serde_json::{Value, json};

use crate::support::{Client, Project};

const BROKEN: &str = "output \"a\" { value = var.missing }\n";

#[test]
fn a_finding_leads_to_its_page() {
    let project = Project::new(BROKEN);
    let capabilities = json!({
        "textDocument": { "publishDiagnostics": { "codeDescriptionSupport": true } },
        "window": { "showDocument": { "support": true } },
    });
    let mut client = Client::start_with(&project, json!({ "capabilities": capabilities }));
    client.open("main.tf");
    let finding = client.diagnostics("main.tf").remove(0);
    let link = finding["codeDescription"]["href"].as_str().unwrap();
    let page = link.strip_prefix("file://").unwrap();
    assert_eq!(std::fs::read_to_string(page).unwrap(), project.run(&["explain", "unknown-reference"]).stdout);

    std::fs::remove_file(page).unwrap();
    let mut params = client.document("main.tf");
    (params["range"], params["context"]) = (finding["range"].clone(), json!({ "diagnostics": [finding, finding] }));
    let actions = client.request("textDocument/codeAction", params);
    let commands = Vec::from_iter(actions.as_array().unwrap().iter().filter_map(|action| action.get("command")));
    let [command] = commands[..] else { panic!("not one command in {actions}") };
    client.request("workspace/executeCommand", command.clone());
    assert_eq!(client.message("window/showDocument")["params"]["uri"], link);
    assert!(std::fs::exists(page).unwrap());
    let unknown = json!({ "command": command["command"], "arguments": ["no-such-rule"] });
    assert_eq!(client.error_code("workspace/executeCommand", unknown), -32803);
}

#[test]
fn a_mistake_in_the_settings_file_is_marked_until_it_is_mended() {
    let project = Project::new("#- a/main.tf\n#- .tf-analyzer.toml\n# sintax\n[rules]\nsintax = \"off\"\n");
    let mut client = Client::start(&project);
    client.open("a/main.tf");
    let mut wait_for = |lines: &[u64]| {
        let uri = project.uri(".tf-analyzer.toml");
        let is_wanted = |published: Value| {
            let found = published["diagnostics"].as_array().unwrap().iter();
            let marked = found.filter_map(|it| it["range"]["start"]["line"].as_u64());
            published["uri"] == uri && marked.eq(lines.iter().copied())
        };
        while !is_wanted(client.next_published()) {}
    };
    wait_for(&[2]);
    project.write(".tf-analyzer.toml", "\n[rules\n");
    wait_for(&[1]);
    std::fs::remove_file(project.path(".tf-analyzer.toml")).unwrap();
    wait_for(&[]);
}

#[test]
fn a_workspace_folder_has_settings_of_its_own() {
    let project = Project::new(&format!("#- a/main.tf\n{BROKEN}#- b/main.tf\n{BROKEN}"));
    let folders = json!({ project.uri("a"): { "rules": { "unknown-reference": "off" } } });
    let mut client = Client::start_with(&project, json!({ "initializationOptions": { "folders": folders } }));
    client.open("a/main.tf");
    client.open("b/main.tf");
    client.wait_for("b/main.tf", &["1 unknown-reference"]);
    client.wait_for("a/main.tf", &[]);
}

#[test]
fn no_menu_opens_where_enter_may_follow() {
    let project = Project::new("locals {\n  zones = { a = 1 }\n  b = []\n  c = local.zones[]\n  d = \"e\"\n}\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    let mut first_after = |trigger: &str, context: &str| {
        let mut params = client.cursor("main.tf", context);
        params["context"] = json!({ "triggerKind": 2, "triggerCharacter": trigger });
        client.request("textDocument/completion", params)["items"][0]["label"].clone()
    };
    assert_eq!(first_after("[", "b = [$0]"), Value::Null);
    assert_eq!(first_after("\"", "d = \"e\"$0"), Value::Null);
    assert_eq!(first_after("[", "zones[$0]"), "a");
}
