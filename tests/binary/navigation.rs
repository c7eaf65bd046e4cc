//! Navigation, rename, actions and tokens over the wire, with files that the client has not opened.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Client, Project};

const PROJECT: &str = r#"
#- modules/net/main.tf
variable "cidr" {}
output "id" {
  value = "😀${var.cidr}"
}
#- modules/net/env/prod.tfvars
cidr = "10.0.0.0/8"
#- live/main.tf
module "net" {
  source = "../modules/net"
  cidr   = "10.0.0.0/16"
}
#- live/tests/main.tftest.hcl
run "alone" {
  module { source = "../modules/net" }
  assert {
    condition     = output.id != ""
    error_message = "No id."
  }
}
"#;

const NET: &str = "modules/net/main.tf";

fn with(mut params: Value, more: Value) -> Value {
    params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    params
}

fn places(client: &Client, locations: &Value) -> Vec<String> {
    let place = |location: &Value| {
        let name = location["uri"].as_str().unwrap().strip_prefix(&client.uri("")).unwrap().trim_start_matches('/');
        format!("{name}:{}", location["range"]["start"]["line"].as_u64().unwrap() + 1)
    };
    let mut places: Vec<String> = locations.as_array().unwrap().iter().map(place).collect();
    places.sort();
    places
}

#[test]
fn finds_definitions_and_references_in_other_folders() {
    let project = Project::new(PROJECT);
    let mut client = Client::start(&project);
    client.open(NET);
    let mut references = |context: &str, include_declaration: bool| {
        let more = json!({ "context": { "includeDeclaration": include_declaration } });
        let found = client.request("textDocument/references", with(client.cursor(NET, context), more));
        places(&client, &found).join(" ")
    };
    assert_eq!(references("\"$0cidr", false), "live/main.tf:3 modules/net/env/prod.tfvars:1 modules/net/main.tf:3");
    assert_eq!(references("\"$0id", true), "live/tests/main.tftest.hcl:4 modules/net/main.tf:2");
    let test = "live/tests/main.tftest.hcl";
    client.open(test);
    let found = client.request("textDocument/definition", client.cursor(test, "output.i$0d"));
    assert_eq!(places(&client, &found), ["modules/net/main.tf:2"]);
}

#[test]
fn renames_in_callers_or_says_why_not() {
    let project = Project::new(PROJECT);
    let mut client = Client::start(&project);
    client.open(NET);
    let cursor = client.cursor(NET, "var.$0cidr");
    assert_eq!(client.request("textDocument/prepareRename", cursor.clone())["start"], cursor["position"]);
    let refused = client.begin("textDocument/rename", with(cursor.clone(), json!({ "newName": "source" })));
    assert!(client.response(refused)["error"]["message"].as_str().unwrap().contains("cannot be named `source`"));
    let edit = client.request("textDocument/rename", with(cursor, json!({ "newName": "address_range" })));
    let names = [NET, "modules/net/env/prod.tfvars", "live/main.tf"];
    let texts = names.map(|name| {
        if name != NET {
            client.open(name);
        }
        client.apply(name, &edit["changes"][client.uri(name)]);
        client.text(name).to_owned()
    });
    expect![[r#"
        variable "address_range" {}
        output "id" {
          value = "😀${var.address_range}"
        }
        address_range = "10.0.0.0/8"
        module "net" {
          source        = "../modules/net"
          address_range = "10.0.0.0/16"
        }
    "#]]
    .assert_eq(&texts.concat());
}

#[test]
fn applies_a_quick_fix() {
    let project = Project::new("variable \"zone\" {}\noutput \"a\" { value = var.zoen }\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    let line_start = client.cursor("main.tf", "$0output")["position"].take();
    let mut on_the_line = client.diagnostics("main.tf");
    on_the_line.retain(|diagnostic| diagnostic["range"]["start"]["line"] == 1);
    let more =
        json!({ "range": { "start": line_start, "end": line_start }, "context": { "diagnostics": on_the_line } });
    let mut params = with(client.document("main.tf"), more);
    let actions = client.request("textDocument/codeAction", params.clone());
    assert_eq!((&actions[0]["isPreferred"], &actions[0]["diagnostics"]), (&json!(true), &json!(on_the_line)));
    params["context"]["only"] = json!(["source.organizeImports"]);
    assert_eq!(client.request("textDocument/codeAction", params), Value::Null);
    client.apply("main.tf", &actions[0]["edit"]["changes"][client.uri("main.tf")]);
    client.wait_for("main.tf", &[]);
}

#[test]
fn counts_tokens_in_the_clients_encoding() {
    let project = Project::new(PROJECT);
    for (encoding, width) in [("utf-8", 4), ("utf-16", 2)] {
        let mut client =
            Client::start_with(&project, json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } }));
        client.open(NET);
        let line = json!({ "start": { "line": 2, "character": 0 }, "end": { "line": 2, "character": 99 } });
        let range =
            client.request("textDocument/semanticTokens/range", with(client.document(NET), json!({ "range": line })));
        let full = client.request("textDocument/semanticTokens/full", client.document(NET));
        let [range, full] =
            [range, full].map(|tokens| serde_json::from_value::<Vec<u32>>(tokens["data"].clone()).unwrap());
        // `value`, the quote, the emoji and `${`, each as line, column and length.
        let first: Vec<_> = range.chunks(5).take(4).map(|token| &token[..3]).collect();
        assert_eq!(first, [[2, 2, 5], [0, 8, 1], [0, 1, width], [0, width, 2]]);
        assert!(full.ends_with(&range[1..]));
    }
}

#[test]
fn answers_in_the_form_that_the_client_asks_for() {
    let project = Project::new(PROJECT);
    let capabilities = json!({
        "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } },
        "experimental": { "showReferencesCommandId": "show" },
    });
    let [(flat, label), (nested, clickable)] = [json!({}), capabilities].map(|capabilities| {
        let mut client = Client::start_with(&project, json!({ "capabilities": capabilities }));
        client.open(NET);
        let lenses = client.request("textDocument/codeLens", client.document(NET));
        (client.request("textDocument/documentSymbol", client.document(NET)), lenses[0]["command"].clone())
    });
    assert_eq!(
        (&flat[2]["name"], &flat[2]["containerName"]),
        (&nested[1]["children"][0]["name"], &json!("output \"id\""))
    );
    assert_eq!(label, json!({ "title": "1 reference", "command": "" }));
    assert_eq!(
        (&clickable["command"], &clickable["arguments"][0]),
        (&json!("show"), &json!({ "line": 0, "character": 10 }))
    );
}

#[test]
fn serves_folds_selections_highlights_links_and_workspace_symbols() {
    let project = Project::new(&format!("{PROJECT}#- more/main.tf\nmodule \"a\" {{ source = \"acme/net/aws\" }}\n"));
    let mut client = Client::start(&project);
    assert_eq!(client.request("workspace/symbol", json!({ "query": "cidr" }))[0]["location"]["uri"], client.uri(NET));
    client.open(NET);
    let cursor = client.cursor(NET, "var.$0cidr");
    assert_eq!(
        client.request("textDocument/foldingRange", client.document(NET)),
        json!([{ "startLine": 1, "endLine": 2 }])
    );
    let highlights = client.request("textDocument/documentHighlight", cursor.clone());
    assert_eq!([&highlights[0]["kind"], &highlights[1]["kind"]], [3, 2]);
    let positions = with(client.document(NET), json!({ "positions": [cursor["position"]] }));
    let selection = client.request("textDocument/selectionRange", positions);
    assert_eq!(selection[0]["parent"]["range"]["start"], client.cursor(NET, "$0var.cidr")["position"]);
    client.open("more/main.tf");
    let links = client.request("textDocument/documentLink", client.document("more/main.tf"));
    assert_eq!(links[0]["target"], "https://registry.terraform.io/modules/acme/net/aws/latest");
}
