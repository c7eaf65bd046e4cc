//! The server's answers follow what the client says that it can do.

use serde_json::{Value, json};

use crate::support::{Client, Project};

/// A client with `main.tf` open.
fn declaring(project: &Project, capabilities: Value) -> Client<'_> {
    let mut client = Client::start_with(project, json!({ "capabilities": capabilities }));
    client.open("main.tf");
    client
}

#[test]
fn related_places_are_links_or_else_words_and_tags_need_support() {
    let project =
        Project::new("locals {\n  a = 1\n}\nlocals {\n  a = 2\n}\nvariable \"b\" {}\n#- first.tf\nvariable \"b\" {}\n");
    let declared = json!({ "relatedInformation": true, "tagSupport": { "valueSet": [1, 2] } });
    let [rich, plain] = [declared, json!({ "relatedInformation": false })].map(|declared| {
        declaring(&project, json!({ "textDocument": { "publishDiagnostics": declared } })).diagnostics("main.tf")
    });
    let duplicates = |all: &[Value]| -> Vec<Value> {
        all.iter().filter(|found| found["code"] == "duplicate-declaration").cloned().collect()
    };
    let (linked, worded) = (duplicates(&rich), duplicates(&plain));
    for (index, (name, line, place)) in [("main.tf", 1, "line 2"), ("first.tf", 0, "first.tf:1")].iter().enumerate() {
        let (related, message) = (&linked[index]["relatedInformation"][0], linked[index]["message"].as_str().unwrap());
        assert_eq!(related["location"]["uri"], project.uri(name));
        assert_eq!(related["location"]["range"]["start"]["line"], *line);
        let label = related["message"].as_str().unwrap();
        assert_eq!(worded[index]["message"], format!("{message}\nnote: {place}: {label}"));
    }
    assert_eq!(rich.iter().find(|found| found["code"] == "unused-declaration").unwrap()["tags"], json!([1]));
    assert!(plain.iter().all(|found| found.get("tags").or(found.get("relatedInformation")).is_none()));
}

#[test]
fn completion_has_only_the_forms_that_the_client_knows() {
    let project = Project::new("resource \"random_string\" \"a\" {\n\n}\n");
    let item =
        json!({ "snippetSupport": true, "documentationFormat": ["markdown"], "tagSupport": { "valueSet": [1] } });
    let modern = json!({
        "completion": { "completionItem": item, "completionItemKind": { "valueSet": Vec::from_iter(1..=25) } },
    });
    for (is_modern, capabilities) in [(true, modern), (false, json!({}))] {
        let mut client = declaring(&project, json!({ "textDocument": capabilities }));
        let found = client.request("textDocument/completion", client.cursor("main.tf", "{\n$0"));
        let has = |test: fn(&Value) -> bool| found["items"].as_array().unwrap().iter().any(test);
        let newer_forms = [
            has(|item| item["kind"].as_u64() > Some(18)),
            has(|item| item["insertTextFormat"] == 2),
            has(|item| item["documentation"]["kind"] == "markdown"),
            has(|item| item["tags"].is_array()),
            !has(|item| item["deprecated"] == true),
        ];
        assert_eq!(newer_forms, [is_modern; 5]);
    }
}

#[test]
fn the_first_known_format_is_the_preferred_one() {
    let project = Project::new("variable \"a\" {}\n");
    for (formats, chosen) in [
        (["plaintext", "markdown"], "plaintext"),
        (["markdown", "plaintext"], "markdown"),
        (["html", "markdown"], "markdown"),
    ] {
        let mut client = declaring(&project, json!({ "textDocument": { "hover": { "contentFormat": formats } } }));
        assert_eq!(client.request("textDocument/hover", client.cursor("main.tf", "\"$0a"))["contents"]["kind"], chosen);
    }
}

#[test]
fn values_from_a_later_protocol_are_ignored() {
    let project = Project::new("");
    let capabilities = json!({
        "general": { "positionEncodings": ["utf-7", "utf-8"] },
        "textDocument": { "foldingRange": { "foldingRangeKind": { "valueSet": ["comment", "literal"] } } },
        "workspace": { "workspaceEdit": { "resourceOperations": ["copy"], "failureHandling": "retry" } },
    });
    let client = Client::start_with(&project, json!({ "trace": "compact", "capabilities": capabilities }));
    assert_eq!(client.capabilities["positionEncoding"], "utf-8");
}

#[test]
fn options_for_rename_and_fixes_go_only_to_clients_that_take_them() {
    let project = Project::new("output \"a\" { value = var.missing }\n");
    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } });
    let kinds = ["quickfix", "refactor.extract", "refactor.inline", "refactor.rewrite"];
    for (declared, expected) in [
        (
            json!({ "rename": { "prepareSupport": true }, "codeAction": literals }),
            json!([{ "prepareProvider": true }, { "codeActionKinds": kinds }, "quickfix"]),
        ),
        (json!({ "rename": {}, "codeAction": {} }), json!([true, null, null])),
        (json!({}), json!([true, true, "quickfix"])),
    ] {
        let mut client = declaring(&project, json!({ "textDocument": declared }));
        let mut params = client.cursor("main.tf", "var.$0missing");
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "diagnostics": [] });
        let (actions, offered) = (client.request("textDocument/codeAction", params), &client.capabilities);
        assert_eq!(json!([offered["renameProvider"], offered["codeActionProvider"], actions[0]["kind"]]), expected);
    }
}

#[test]
fn hints_and_lenses_are_refreshed_when_another_file_changes() {
    let project = Project::new("output \"a\" { value = local.a }\n#- locals.tf\nlocals { a = 1 }\n");
    let refreshes = json!({ "refreshSupport": true });
    let mut client = declaring(&project, json!({ "workspace": { "inlayHint": refreshes, "codeLens": refreshes } }));
    let mut unable = declaring(&project, json!({}));
    let refresh_until_hint_is = |client: &mut Client, label: &str| loop {
        for method in ["workspace/inlayHint/refresh", "workspace/codeLens/refresh"] {
            let request = client.message(method);
            assert_eq!(request.get("params"), None);
            client.send(json!({ "id": request["id"], "result": null }));
        }
        let mut params = client.document("main.tf");
        params["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 0 } });
        if client.request("textDocument/inlayHint", params)[0]["label"] == label {
            break;
        }
    };
    client.wait_for("main.tf", &[]);
    unable.wait_for("main.tf", &[]);
    project.write("locals.tf", "locals { a = 2 }\n");
    refresh_until_hint_is(&mut client, "= 2");
    client.open("locals.tf");
    client.replace("locals.tf", "2", "3");
    refresh_until_hint_is(&mut client, "= 3");
    client.close("locals.tf");
    refresh_until_hint_is(&mut client, "= 2");
    assert_eq!(unable.shut_down(), [Value::Null; 0]);
}
