//! What LSP 3.17 asks of any server: its life cycle, and replies that suit the client.

use serde_json::{Value, json};

use crate::support::{Client, Project};

const BROKEN: &str = "output \"a\" { value = var.missing }\n";

#[test]
fn only_what_comes_between_initialize_and_shutdown_is_served() {
    let project = Project::new(BROKEN);
    let mut client = Client::spawn(&project, project.command(&["--stdio", "--clientProcessId=1"]));
    client.open_text("early.tf", "variable \"missing\" {}\n");
    assert_eq!(client.error_code("shutdown", Value::Null), -32002);
    client.initialize(json!({}));
    assert_eq!(client.error_code("initialize", json!({ "capabilities": {} })), -32600);
    client.open("main.tf");
    client.wait_for("main.tf", &["1 unknown-reference"]);
    client.request("shutdown", Value::Null);
    assert_eq!(client.error_code("textDocument/hover", client.cursor("main.tf", "var.$0")), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.process.wait().unwrap().code(), Some(0));
}

#[test]
fn an_early_shutdown_does_not_count_at_exit() {
    let project = Project::new("");
    let mut client = Client::spawn(&project, project.command(&[]));
    assert_eq!(client.error_code("shutdown", Value::Null), -32002);
    client.notify("exit", Value::Null);
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn a_change_without_a_range_replaces_the_text_for_the_changes_after_it() {
    let project = Project::new("locals {}\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    let start = json!({ "line": 0, "character": 0 });
    let changes = json!([{ "text": BROKEN }, { "range": { "start": start, "end": start }, "text": "\n\n" }]);
    let document = json!({ "uri": client.uri("main.tf"), "version": 0 });
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    client.wait_for("main.tf", &["3 unknown-reference"]);
}

#[test]
fn a_client_gets_only_the_forms_that_it_knows() {
    let project = Project::new("resource \"random_string\" \"a\" {\n\n}\n");
    let item =
        json!({ "snippetSupport": true, "documentationFormat": ["markdown"], "tagSupport": { "valueSet": [1] } });
    let modern = json!({
        "completion": { "completionItem": item, "completionItemKind": { "valueSet": Vec::from_iter(1..=25) } },
        "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
    });
    for (is_modern, capabilities) in [(true, modern), (false, json!({ "codeAction": {} }))] {
        let mut client = Client::start_with(&project, json!({ "capabilities": { "textDocument": capabilities } }));
        client.open("main.tf");
        let found = client.request("textDocument/completion", client.cursor("main.tf", "{\n$0"));
        let has = |test: fn(&Value) -> bool| found["items"].as_array().unwrap().iter().any(test);
        let newer_forms = [
            has(|item| item["kind"].as_u64() > Some(18)),
            has(|item| item["insertTextFormat"] == 2),
            has(|item| item["documentation"]["kind"] == "markdown"),
            has(|item| item["tags"].is_array()),
            !has(|item| item["deprecated"] == true),
            client.capabilities["codeActionProvider"].is_object(),
        ];
        assert_eq!(newer_forms, [is_modern; 6]);
    }
}

#[test]
fn a_fix_carries_the_version_that_it_was_made_for() {
    let project = Project::new(BROKEN);
    let capabilities = json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let mut client = Client::start_with(&project, json!({ "capabilities": capabilities }));
    client.open("main.tf");
    let mut params = client.document("main.tf");
    params["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    params["context"] = json!({ "diagnostics": [] });
    for version in 0..20 {
        let id = client.begin("textDocument/codeAction", params.clone());
        client.edit("main.tf", 0..0, "\n");
        for action in client.response(id)["result"].as_array().unwrap() {
            assert_eq!(action["edit"]["documentChanges"][0]["textDocument"]["version"], version);
        }
    }
    let settled = client.request("textDocument/codeAction", params);
    assert_eq!(settled[0]["edit"]["documentChanges"][0]["textDocument"]["version"], 20);
}
