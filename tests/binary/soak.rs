//! A long, seeded session of edits, requests and cancellations.
//!
//! `TF_ANALYZER_SOAK_EDITS=50000` makes it longer.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::support::{Client, Project, position};

const CODE: &str = r#"variable "names" {
  type    = list(string)
  default = ["é", "😀"]
}

resource "random_pet" "this" {
  for_each = toset(var.names)
  prefix   = "${each.key}-${local.suffix}"
}

locals {
  suffix = <<-EOT
    ${length(var.names)}
  EOT
}
"#;
const SNIPPETS: [&str; 16] =
    ["", "", "\n", " ", "{", "}", "\"", "[", "]", "${", "var.", "local.suffix", "a = 1\n", "é", "😀", "# note\n"];

/// A diagnostic repeats the name that follows this, and so shows the server's very text.
const ECHO: &str = "# 😀\r\noutput \"é\" { value = var.x";
const LETTERS: [&str; 5] = ["", "a", "é", "𐐷", "漢b"];

const REQUESTS: [&str; 13] = [
    "tf-analyzer/status",
    "textDocument/formatting",
    "textDocument/completion",
    "textDocument/hover",
    "textDocument/signatureHelp",
    "textDocument/inlayHint",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/rename",
    "textDocument/codeAction",
    "textDocument/documentSymbol",
    "textDocument/semanticTokens/full",
    "textDocument/semanticTokens/range",
];
/// Cancelled, overtaken by an edit, and refused with a reason.
const FAIR_ERRORS: [i64; 3] = [-32800, -32801, -32803];
const EDITS_PER_ROUND: usize = 100;

#[test]
fn the_server_keeps_the_clients_text_and_answers_every_request_once() {
    let edits = std::env::var("TF_ANALYZER_SOAK_EDITS").map_or(3_000, |count| count.parse().unwrap());
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let project = Project::new(&format!("#- code/main.tf\n{CODE}#- echo/main.tf\n{ECHO} }}\n"));
    let mut client = Client::start(&project);
    ["code/main.tf", "echo/main.tf"].into_iter().for_each(|name| client.open(name));
    let mut resident = Vec::new();
    for _ in 0..edits / EDITS_PER_ROUND {
        let mut pending = Vec::new();
        client.edit("code/main.tf", 0..client.text("code/main.tf").len(), CODE);
        for _ in 0..EDITS_PER_ROUND {
            let (name, margins, snippets) = match below(2) {
                0 => ("code/main.tf", (0, 0), &SNIPPETS[..]),
                _ => ("echo/main.tf", (ECHO.len(), " }\n".len()), &LETTERS[..]),
            };
            let text = client.text(name);
            let limit = text.len() - margins.1;
            let start = text.floor_char_boundary(margins.0 + below(limit - margins.0 + 1));
            let end = text.floor_char_boundary(limit.min(start + below(8)));
            let mut params = client.document(name);
            params["position"] = position(text, start);
            params["range"] = json!({ "start": position(text, 0), "end": position(text, end) });
            params["context"] =
                json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false });
            params["newName"] = "renamed".into();
            params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
            client.edit(name, start..end, snippets[below(snippets.len())]);
            if below(3) == 0 {
                pending.push(client.begin(REQUESTS[below(REQUESTS.len())], params));
                if below(2) == 0 {
                    client.notify("$/cancelRequest", json!({ "id": pending.last() }));
                }
            }
        }
        for id in pending {
            let error = client.response(id)["error"].take();
            assert!(error["code"].as_i64().is_none_or(|code| FAIR_ERRORS.contains(&code)), "{error}");
        }
        assert_same_text(&mut client);
        resident.extend(resident_kib(client.process.id()));
    }
    if let (Some(warm), Some(last)) = (resident.get(resident.len() / 3), resident.last()) {
        println!(
            "resident KiB: {} at the start, {} in the middle, {last} at the end",
            resident[0],
            resident[resident.len() / 2]
        );
        assert!(*last < warm + 10_000, "memory grew from {warm} to {last} KiB");
    }
    assert_eq!(client.shut_down(), [Value::Null; 0]);
}

fn assert_same_text(client: &mut Client) {
    let name = client.text("echo/main.tf")[ECHO.len() - 1..].trim_end_matches(" }\n").to_owned();
    let message = client.diagnostics("echo/main.tf")[0]["message"].take();
    assert!(message.as_str().unwrap().contains(&format!("{name}`")), "{message} is not about {name}");

    let code = client.text("code/main.tf").to_owned();
    client.open_text("untitled:copy", &code);
    let [edited, fresh] = ["code/main.tf", "untitled:copy"].map(|name| {
        let essence = |found: Value| (found["range"].clone(), found["message"].clone());
        client.diagnostics(name).into_iter().map(essence).collect::<Vec<_>>()
    });
    assert_eq!(edited, fresh, "{code}");
    client.close("untitled:copy");
}

/// `None` where the system has no `/proc`.
fn resident_kib(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}
