//! A secret is written in every kind of place and broken in every way. No piece of it may come out.

use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::support::{Client, Project, position};

/// Any two of its letters in a row are found nowhere else.
const SECRET: &str = "QZXJQZXJQZXJ";
const PIECES: [&str; 5] = ["QZ", "ZX", "XJ", "JQ", "7919"];

/// Each has its secret in its last file, on the line `«name»`.
const PLACES: [&str; 18] = [
    "#- terraform.tfvars\nzone=\"a\"\n«pw»\nsize = 1\n",
    "#- env/prod.tfvars\n«pw»\nzone=\"a\"\n",
    "#- a/b/c/d/e/unserved.tfvars\nzone=\"a\"\n«pw»\n",
    "#- own.tf\nvariable \"own\" {\n  type=any\n  «default»\n  sensitive = true\n}\n",
    "#- own.tf\nvariable \"own\" {\n  ephemeral=true\n  «default»\n}\n",
    "#- override.tf\nvariable \"pw\" {\n  type=string\n  «default»\n}\n",
    "#- own.tf\noutput \"own\" {\n  «value»\n  sensitive=true\n}\n",
    "#- own.tf\nresource \"tls_self_signed_cert\" \"own\" {\n  «private_key_pem»\n  dns_names=[]\n}\n",
    "#- own.tf\nresource \"azurerm_container_app\" \"own\" {\n  secret {\n    name=\"a\"\n    «value»\n  }\n}\n",
    "#- own.tf\nprovider \"azurerm\" {\n  client_id=\"a\"\n  «client_secret»\n}\n",
    "#- own.tf\nterraform {\n  backend \"azurerm\" {\n    key=\"a\"\n    «client_secret»\n  }\n}\n",
    "#- own.tf\nmodule \"child\" {\n  source=\"./child\"\n  «pw»\n}\n",
    "#- own.tf\nmodule \"child\" {\n  source=\"./child\"\n  «pem»\n}\n",
    "#- main.tftest.hcl\nvariables {\n  zone=\"a\"\n  «pw»\n}\n",
    "#- main.tftest.hcl\nrun \"a\" {\n  variables {\n    «pw»\n    zone=\"a\"\n  }\n}\n",
    "#- s/a.tfcomponent.hcl\ncomponent \"c\" {\n  source=\"../child\"\n  inputs={\n    «pw»\n  }\n}\n",
    "#- s/a.tfcomponent.hcl\nvariable \"pw\" { ephemeral = true }\n#- s/a.tfdeploy.hcl\ndeployment \"d\" {\n  inputs={\n    «pw»\n  }\n}\n",
    "#- tests/a.tftest.hcl\nprovider \"tls\" {\n  proxy {\n    «password»\n    url=\"a\"\n  }\n}\n",
];

/// What every place shares. The child's `pem` is not marked, but goes into a secret.
const MODULE: &str = r#"#- main.tf
variable "zone" { default = "a" }
variable "size" { default = 1 }
variable "pw" {
  type      = number
  sensitive = true
}
resource "tls_private_key" "a" { algorithm = "RSA" }
#- child/main.tf
variable "pw" {
  type      = bool
  sensitive = true
}
variable "pem" { type = bool }
resource "tls_self_signed_cert" "a" { private_key_pem = var.pem }
"#;

/// Ways to write the line, right and wrong. `N` is the name and `S` the secret.
const LINES: [&str; 38] = [
    "N = \"S\"",
    "N = 7919",
    "N = [\"S\", 7919]",
    "N = <<EOT\nS\nS\nEOT",
    "N = \"S${upper([\"S\"])}S\"",
    "N = \"S\"\nN = \"S\"",
    "N = [\n\"S\",\n]\nN = [\n\"S\",\n]",
    "N = \"S\"S\"",
    "N = \"S",
    "N = S\"",
    "N = \"S\nS\"",
    "N = \"S%{S\"",
    "N = \"S%{S}\"",
    "N = \"S${S}\"",
    "N = \"S\\S\"",
    "N = 'S'",
    "N = S",
    "N = S S",
    "N = S.S.S",
    "N = S-S/S+S",
    "N = S(S)",
    "N = S?S:S",
    "N = S#S",
    "N = S}S",
    "N = 7919.S",
    "N = -----S-----\nS\nS=\nS==\n-----S-----",
    "N = <<S\nS",
    "N = <EOT\nS\n#S\nEOT",
    "N =\n\"S\"",
    "N = S\n#S",
    "N = S\nS=\nS=",
    "N = \"S\"\n}\nS\n",
    "N S{S {S",
    "N: \"S\"",
    "N \"S\"",
    "N S {\n}",
    "Nx = \"S\"",
    "\"N\" = \"S\"",
];

/// Secrets that need no place of their own.
const OTHERS: [&str; 15] = [
    "#- own.tf\nlocals { a=1 }\nprovider \"azurerm\" { client_secret = \"S${local.a}\" }\n",
    "#- own.tf\nprovider \"azurerm\" { client_secret=var.zone[sensitive(\"S\")] }\n",
    "#- terraform.tfvars\npwx=\"S${1}\"\n",
    "#- own.tf\nlocals {\n  a=[core::sensitive(\"S\"), nope]\n}\n",
    "#- own.tf\nlocals {\n  a=sensitive({ S = \"S\" }).b\n}\n",
    "#- own.tf\nlocals {\n  a=sensitive(\"S\"S\")\n}\n",
    "#- own.tf\nlocals {\n  a=1\n  a=sensitive(\n\"S\"\n)\n}\n",
    "#- own.tf\nvariable \"own\" { default=\"S\" sensitive=true }\n",
    "#- own.tf\nvarible \"own\" {\n  default=\"S\"\n  sensitive=true\n}\n",
    "#- own.tf\nresource \"acme_db\" \"own\" { admin_password=\"S\"S\" }\n",
    "#- terraform.tfvars\nzone = [\npw = \"S\"\n",
    "#- terraform.tfvars\nzone=1\n# pw = \"S\"\npw = { S = \"S\" }\n",
    "#- terraform.tfvars.json\n{ \"zone\": 1, \"pw\": \"S\", \"pwx\": \"S\" }\n",
    "#- terraform.tfvars.json\n{ \"pw\": \"S\"S\", \"other\": S }\n",
    "#- own.tf.json\n{ \"variable\": { \"own\": { \"default\": \"S\", \"sensitive\": true, } } }\n",
];

/// Local values that nothing marks, but that go into a secret. An editor shows them where they are declared.
const UNMARKED: [&str; 2] = [
    "#- own.tf\nlocals { a=\"S\" }\nresource \"kafka_user_scram_credential\" \"a\" { password = [local.a] }\n",
    "#- own.tf\nlocals { a=\"S\" }\nresource \"kafka_quota\" \"a\" { entity_type = sensitive(local.a) }\n",
];

const INSERTIONS: [&str; 27] = [
    "", " ", "\n", "\r\n", "\r", "\"", "'", "\\", "${", "%{", "{", "}", "[", "]", "(", ")", "#", "/*", "=", ":", ",",
    ".", "-", "@", "é", "<<EOT\n", "\n}\n",
];

/// The place with the line in it. `edit` may change all of the line that follows its name.
fn filled(place: &str, line: &str, edit: impl Fn(&mut String)) -> String {
    let (before, rest) = place.split_once('«').unwrap();
    let (name, after) = rest.split_once('»').unwrap();
    let (start, rest) = line.split_once('N').unwrap();
    let mut rest = rest.replace('N', name).replace('S', SECRET);
    edit(&mut rest);
    format!("{before}{start}{name}{rest}{after}")
}

fn listed_cases() -> Vec<String> {
    PLACES.iter().flat_map(|place| LINES.map(|line| filled(place, line, |_| {}))).collect()
}

fn spelt(cases: &[&str]) -> Vec<String> {
    cases.iter().map(|case| case.replace('S', SECRET)).collect()
}

/// A right or wrong line, with up to three more edits.
fn mutated_cases(count: usize) -> Vec<String> {
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, select(&INSERTIONS[..])), 1..=3);
    let case = (select(&PLACES[..]), select(&LINES[..]), edits).prop_map(|(place, line, edits)| {
        filled(place, line, |text| {
            for (at, deleted, inserted) in &edits {
                // The first character stays, so that the secret does not become part of the name.
                let start = text.floor_char_boundary(1 + at.index(text.len()));
                text.replace_range(start..text.floor_char_boundary(start + deleted), inserted);
            }
        })
    });
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| case.new_tree(&mut runner).unwrap().current()).collect()
}

/// Each case is a module of its own, in the folder `case-INDEX`.
fn project_of(cases: &[String]) -> Project {
    let module = |(index, case)| format!("{MODULE}{case}").replace("#- ", &format!("#- case-{index}/"));
    Project::new(&cases.iter().enumerate().map(module).collect::<String>())
}

fn has_piece(text: &str) -> bool {
    PIECES.iter().any(|piece| text.contains(piece))
}

fn assert_commands_keep(cases: &[String]) {
    let project = project_of(cases);
    let formats = ["text", "json", "sarif", "github"].map(|format| vec!["check", "--hints", "--format", format]);
    for command in formats.into_iter().chain([vec!["fmt", "--check", "--diff"]]) {
        let output = project.run(&command);
        let printed = output.stdout + &output.stderr;
        assert!(printed.matches("case-").count() >= cases.len() && printed.contains("***"), "{command:?}: {printed}");
        // A fingerprint is made of no text of the line, but its digits may happen to be a piece.
        let lines: Vec<&str> = printed.lines().filter(|line| !line.contains("primaryLocationLineHash")).collect();
        let leaks = (0..lines.len()).filter(|&index| has_piece(lines[index]));
        let leaks: Vec<String> = leaks.map(|index| lines[index.saturating_sub(3)..=index].join("\n")).collect();
        assert!(leaks.is_empty(), "{command:?} leaks:\n{}", leaks.join("\n\n"));
    }
}

#[test]
fn no_command_prints_a_secret() {
    assert_commands_keep(&[listed_cases(), spelt(&OTHERS), spelt(&UNMARKED)].concat());
}

#[test]
fn no_command_prints_a_mutated_secret() {
    assert_commands_keep(&mutated_cases(400));
}

#[test]
fn the_server_shows_no_secret() {
    let mut cases = [Vec::from_iter(listed_cases().into_iter().step_by(7)), spelt(&OTHERS), mutated_cases(40)].concat();
    // The child's `pem` is unmarked too.
    cases.retain(|case| !case.contains("  pem"));
    let project = project_of(&cases);
    let mut client = Client::start(&project);
    for (index, case) in cases.iter().enumerate() {
        let name = format!("case-{index}/{}", case.lines().next().unwrap().trim_start_matches("#- "));
        client.open(&name);
        let (text, document) = (client.text(&name).to_owned(), json!({ "uri": client.uri(&name) }));
        let range = json!({ "start": position(&text, 0), "end": position(&text, text.len()) });
        let whole = json!({ "textDocument": document, "range": range, "context": { "diagnostics": [] } });
        let mut shown = client.diagnostics(&name);
        for method in ["textDocument/documentSymbol", "textDocument/inlayHint"] {
            shown.push(client.request(method, whole.clone()));
        }
        let actions = client.request("textDocument/codeAction", whole);
        shown.extend(actions.as_array().into_iter().flatten().map(|action| action["title"].clone()));
        let word_starts = text.char_indices().filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric));
        for (at, _) in word_starts.filter(|(_, character)| character.is_alphanumeric()) {
            let cursor = json!({ "textDocument": document, "position": position(&text, at) });
            shown.push(client.request("textDocument/hover", cursor));
        }
        let shown = json!(shown).to_string().replace(project.root.to_str().unwrap(), "");
        assert!(!has_piece(&shown), "{case}\n{shown}");
        client.close(&name);
    }
}

#[test]
fn what_is_known_to_be_plain_stays_readable() {
    let project = Project::new(&format!("{MODULE}#- terraform.tfvars\nzone=\"eu\"\npw=\"hunter2\"\n"));
    expect![[r#"
        --- old/terraform.tfvars
        +++ new/terraform.tfvars
        @@ -1,2 +1,2 @@
        -zone="eu"
        -pw=*********
        +zone = "eu"
        +pw   = *********
    "#]]
    .assert_eq(&project.run(&["fmt", "--check", "--diff", "terraform.tfvars"]).stdout);
    project.write("terraform.tfvars", "zone = eu\npw = \"hun\"ter2\"\n");
    let output = project.run(&["check", "terraform.tfvars"]);
    expect![[r#"
        error[unknown-reference]: a value file cannot refer to anything
         --> terraform.tfvars:1:8
          |
        1 | zone = eu
          |        ^^

        error[syntax]: expected the end of the line, found `***`
         --> terraform.tfvars:2:11
          |
        2 | pw = **********
          |           ^^^^

    "#]]
    .assert_eq(output.stdout.split("Checked").next().unwrap());
}

#[test]
fn standard_input_keeps_its_secrets_out_of_diffs_and_errors() {
    let project = Project::new("");
    let diff = project.run_with_input(&["fmt", "--diff", "-"], "pw=\"hunter2\"\n").stdout;
    assert!(diff.contains("+pw = *********\n"), "{diff}");
    let block = "variable \"pw\" {\ndefault=\"hunter2\"\nsensitive=true\n}\n";
    let diff = project.run_with_input(&["fmt", "--diff", "-"], block).stdout;
    assert!(diff.contains("+  default   = *********\n+  sensitive = true\n"), "{diff}");
    let error = project.run_with_input(&["fmt", "-"], "pw = \"a\"hunter2\n").stderr;
    assert!(error.contains("line 1: expected the end of the line, found `***`"), "{error}");
}
