//! Bad messages and hostile files cost only themselves.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{Client, Project, position};

const BROKEN: &str = "output \"a\" { value = var.missing }\n";

#[test]
fn bad_messages_do_not_end_the_server() {
    let project = Project::new(BROKEN);
    let mut client = Client::spawn(&project, project.command(&["--stdio"]));
    assert_eq!(client.error_code("tf-analyzer/status", json!({})), -32002);
    client.initialize(json!({ "initializationOptions": [1] }));
    let deep = "[".repeat(100_000);
    for (body, code) in
        [(&b"{oops"[..], -32700), (b"\xff", -32700), (deep.as_bytes(), -32700), (b"[]", -32600), (b"{}", -32600)]
    {
        client.send_body(body);
        assert_eq!(client.take(|message| message["id"].is_null())["error"]["code"], code);
    }
    client.send_bytes(b"Content-Length: lots\r\n\r\n{}");
    assert_eq!(client.error_code("unheard/of", json!({})), -32601);
    assert_eq!(client.take(|message| message["id"].is_null())["error"]["code"], -32700);
    assert_eq!(client.error_code("$/unheardOf", json!({})), -32601);
    assert_eq!(client.error_code("textDocument/formatting", json!({ "textDocument": 1 })), -32602);
    client.notify("textDocument/didOpen", json!(7));
    client.notify("$/cancelRequest", json!({ "id": 999 }));
    client.send(json!({ "id": 999, "result": null }));
    client.open("main.tf");
    client.wait_for("main.tf", &["1 unknown-reference"]);
    assert_eq!(client.shut_down(), [Value::Null; 0]);
}

#[test]
fn bad_edits_are_clamped_or_dropped() {
    let project = Project::new("#- main.tf\n#- closed.tf\n");
    let mut client = Client::start(&project);
    let change = |name: &str, version: u32, start: (u32, u32), end: (u32, u32), text: &str| {
        let [start, end] = [start, end].map(|(line, character)| json!({ "line": line, "character": character }));
        let changes = json!([{ "range": { "start": start, "end": end }, "text": text }]);
        let params =
            json!({ "textDocument": { "uri": project.uri(name), "version": version }, "contentChanges": changes });
        json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params }).to_string()
    };
    client.open("main.tf");
    for message in [
        change("closed.tf", 1, (0, 0), (0, 0), "{"),
        change("main.tf", 0, (u32::MAX, u32::MAX), (7, 7), "# HALF\n").replace("HALF", "\\ud83d"),
        change("main.tf", 0, (9, 0), (9, 9), BROKEN),
    ] {
        client.send_body(message.as_bytes());
    }
    client.wait_for("main.tf", &["2 unknown-reference"]);
    assert_eq!(client.take_published(), [project.uri("main.tf")]);
    assert_eq!(client.request("tf-analyzer/status", client.document("absent/main.tf")), Value::Null);
}

/// Asks all that can be asked about a place in a document.
fn ask_everything(client: &mut Client, name: &str, position: &Value, range: &Value) {
    let mut params = client.document(name);
    params["position"] = position.clone();
    params["positions"] = json!([position]);
    params["range"] = range.clone();
    params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
    params["context"] =
        json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false });
    let methods = "completion hover signatureHelp inlayHint definition references documentHighlight documentSymbol \
        codeAction codeLens documentLink foldingRange selectionRange formatting rangeFormatting semanticTokens/range";
    for method in methods.split(' ') {
        client.request(&format!("textDocument/{method}"), params.clone());
    }
}

#[test]
fn requests_outside_the_text_and_about_absent_files_are_answered() {
    let project = Project::new(&format!("# 😀\r\n{BROKEN}#- closed.tf\n{BROKEN}"));
    let mut client = Client::start(&project);
    client.open("main.tf");
    let start = json!({ "line": 0, "character": 0 });
    for name in ["main.tf", "closed.tf", "absent.tf", "absent/main.tf", "notes.txt", "untitled:never-opened"] {
        for (line, character) in [(0, 3), (1, 999), (999, 0), (u32::MAX, u32::MAX)] {
            let position = json!({ "line": line, "character": character });
            ask_everything(&mut client, name, &position, &json!({ "start": position, "end": start }));
        }
    }
    assert_eq!(client.shut_down(), [Value::Null; 0]);
}

#[test]
fn the_server_ends_with_its_input() {
    let project = Project::new("");
    let mut client = Client::start(&project);
    client.process.stdin.take();
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn files_may_vanish_while_they_are_read() {
    let project = Project::new("module \"child\" { source = \"./child\" }\n#- child/main.tf\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    for _ in 0..200 {
        let search = client.begin("workspace/symbol", json!({ "query": "" }));
        fs::remove_dir_all(project.path("child")).unwrap();
        client.edit("main.tf", 0..0, " ");
        (0..4).for_each(|number| project.write(&format!("child/{number}.tf"), ""));
        assert_eq!(client.response(search)["error"], Value::Null);
    }
    project.write("child/main.tf", "variable \"needed\" {}\n");
    client.wait_for("main.tf", &["1 missing-argument"]);
}

#[test]
fn unreadable_files_are_named_with_the_cause() {
    let project = Project::new(&format!("#- fine/main.tf\n{BROKEN}"));
    project.write("latin.tf", b"locals { a = \"caf\xe9\" }\n");
    File::create(project.path("huge.tf")).unwrap().set_len(33 << 20).unwrap();
    fs::create_dir(project.path("folder.tf")).unwrap();
    let mut causes = vec!["is not UTF-8 text", "it is larger than 32 MiB", "fine/main.tf"];
    #[cfg(unix)]
    {
        assert!(std::process::Command::new("mkfifo").arg(project.path("pipe.tf")).status().unwrap().success());
        std::os::unix::fs::symlink("loop.tf", project.path("loop.tf")).unwrap();
        for link in ["terraform.tfvars", "named.tfvars", "gone.auto.tfvars"] {
            std::os::unix::fs::symlink("absent", project.path(link)).unwrap();
        }
        causes.extend(["it is not a regular file", "symbolic links", "it links to `absent`, which is missing"]);
    }
    let output = project.run(&["check"]);
    assert!(output.code == 1 && output.stdout.ends_with(&format!(": {} errors\n", causes.len())), "{}", output.stdout);
    causes.iter().for_each(|cause| assert!(output.stdout.contains(cause), "{cause}: {}", output.stdout));
}

#[cfg(unix)]
#[test]
fn loops_of_links_end() {
    let calls = "module \"a\" { source = \"./a\" }\nmodule \"b\" { source = \"./b\" }\n";
    let project = Project::new(&format!("{BROKEN}{calls}"));
    ["a", "b"].into_iter().for_each(|name| std::os::unix::fs::symlink(".", project.path(name)).unwrap());
    let findings = project.findings(&[]);
    assert!(
        findings[0] == "main.tf:1 error unknown-reference" && findings.iter().all(|found| found.starts_with("main.tf"))
    );
    let mut client = Client::start(&project);
    client.open("main.tf");
    assert_eq!(client.diagnostics("main.tf")[0]["code"], "unknown-reference");
}

#[test]
fn extreme_files_are_answered() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let keys = lines(100_000, &|number| format!("k{number} = 1\n"));
    let chain = lines(50_000, &|number| format!("l{number} = local.l{}\n", number + 1));
    for (name, text, code) in [
        ("brackets", format!("locals {{\na = {}\n}}\n", "[".repeat(100_000)), 1),
        ("quotes", format!("locals {{\n{}}}\n", lines(100_000, &|number| format!("a{number} = \"\n"))), 1),
        ("blocks", "a {\n".repeat(1_000) + &"}\n".repeat(1_000), 1),
        ("keys", format!("output \"a\" {{\nvalue = {{\n{keys}}}\n}}\n"), 0),
        ("chain", format!("locals {{\n{chain}l50000 = 1\n}}\noutput \"a\" {{ value = local.l0 }}\n"), 0),
        ("recursion", "module \"self\" { source = \"./\" }\n".to_owned(), 1),
    ] {
        let project = Project::new(&text);
        let output = project.run(&["check", "--format", "github"]);
        assert_eq!((output.code, &*output.stderr), (code, ""), "{name}");
    }
}

/// Quadratic time would outlast the client's patience.
#[test]
fn many_blocks_fold() {
    let project = Project::new(&"locals {\n\n}\n".repeat(30_000));
    let mut client = Client::start(&project);
    let folds = client.request("textDocument/foldingRange", client.document("main.tf"));
    assert_eq!(folds.as_array().unwrap().len(), 30_000);
}

#[test]
fn deep_files_overflow_no_request() {
    let value = |text: String| format!("output \"a\" {{ value = {text} }}\n");
    let project = Project::new("");
    let outline = json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut client = Client::start_with(&project, json!({ "capabilities": outline }));
    for text in [
        value("[".repeat(100_000)),
        value("1 + ".repeat(10_000) + "1"),
        value("{ a = ".repeat(100) + "1" + &" }".repeat(100)),
        "a {\n".repeat(256) + &"}\n".repeat(256),
    ] {
        client.open_text("main.tf", &text);
        let whole = json!({ "start": position(&text, 0), "end": position(&text, text.len()) });
        ask_everything(&mut client, "main.tf", &position(&text, text.len() / 2), &whole);
        client.close("main.tf");
    }
}
