//! Files as people save them: a byte order mark, CRLF, tabs, no final newline, and spaces and accents in the path.

use serde_json::{Value, json};

use crate::support::{Client, Project};

const CLEAN: &str = r#"output "é" { value = ["😀", var.regoin, local.text, local.sizes.huge] }
variable "region" {}
locals {
  text = <<-EOT
    in ${var.zone}
  EOT
  # tf-analyzer: ignore unknown-reference
  hushed = var.absent
  sizes  = { small = 1 } # the rest come later
}
resource "random_pet" "this" {
  lenght = 2
}
"#;
const FILE: &str = "my café #1/100% été.tf";

fn as_saved(text: &str) -> [String; 5] {
    [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace("\n  ", "\n\t"),
        text.trim_end().to_owned(),
        format!("\u{feff}{}", text.replace("\n  ", "\n\t").replace('\n', "\r\n").trim_end()),
    ]
}

fn saved(name: &str, text: &str) -> Project {
    let project = Project::new("");
    project.write(name, text);
    project
}

/// Each finding's line, code, message and the text that it underlines, with lines and columns from 0.
fn describe(text: &str, [line, start, end]: [u64; 3], code: &Value, message: &Value) -> String {
    let row = text.lines().nth(line as usize).unwrap();
    let underlined: String = row.chars().take(end as usize).skip(start as usize).collect();
    format!("{line} {code} {underlined}: {}", message.as_str().unwrap().lines().next().unwrap())
}

fn found_by_check(name: &str, text: &str) -> Vec<String> {
    let report = saved(name, text).run(&["check", "--format", "json"]).json();
    let convert = |found: &Value| {
        let range = &found["range"];
        assert_eq!(range["filename"], name);
        let place = [&range["start"]["line"], &range["start"]["column"], &range["end"]["column"]];
        let place = place.map(|number| number.as_u64().unwrap() - 1);
        describe(text.trim_start_matches('\u{feff}'), place, &found["code"], &found["summary"])
    };
    report["diagnostics"].as_array().unwrap().iter().map(convert).collect()
}

/// `shown` is the text as the editor has it.
fn convert_published(shown: &str, diagnostics: &[Value]) -> Vec<String> {
    // With the emoji as two characters, columns in characters are columns in UTF-16 units.
    let shown = shown.replace('😀', "??");
    let convert = |found: &Value| {
        let range = &found["range"];
        let place = [&range["start"]["line"], &range["start"]["character"], &range["end"]["character"]];
        describe(&shown, place.map(|number| number.as_u64().unwrap()), &found["code"], &found["message"])
    };
    diagnostics.iter().map(convert).collect()
}

#[test]
fn check_and_the_server_find_what_they_find_in_a_clean_file() {
    let expected = found_by_check("main.tf", CLEAN);
    for fault in ["regoin:", "huge:", "zone:", "lenght:"] {
        assert!(expected.iter().any(|found| found.contains(fault)), "{fault} {expected:#?}");
    }
    for text in as_saved(CLEAN) {
        assert_eq!(found_by_check(FILE, &text), expected, "{text:?}");

        let project = saved(FILE, &text);
        let mut client = Client::start(&project);
        client.open_text("my café #1/sibling.tf", "");
        let unopened = std::iter::repeat_with(|| client.next_published()).find(|all| all["uri"] == project.uri(FILE));
        let unopened = unopened.unwrap()["diagnostics"].as_array().unwrap().clone();
        assert_eq!(convert_published(text.trim_start_matches('\u{feff}'), &unopened), expected, "{text:?}");

        client.open(FILE);
        assert_eq!(convert_published(&text, &client.diagnostics(FILE)), expected, "{text:?}");
    }
}

/// The expected texts are what `terraform fmt` writes to a file.
#[test]
fn fmt_and_the_server_format_as_terraform_does() {
    let tidy = "locals {\n  a = 1\n}\n";
    let crlf = tidy.replace('\n', "\r\n");
    let expected = [tidy, &crlf, tidy, tidy.trim_end(), crlf.trim_end()];
    for (text, expected) in as_saved("locals {\n  a=1\n}\n").into_iter().zip(expected) {
        let project = saved(FILE, &text);
        let mut client = Client::start(&project);
        client.open(FILE);
        let mut params = client.document(FILE);
        params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
        let edits = client.request("textDocument/formatting", params);
        client.apply(FILE, &edits);
        assert_eq!(client.text(FILE), expected, "{text:?}");
        assert_eq!((project.run(&["fmt"]).stdout, &*project.read(FILE)), (format!("{FILE}\n"), expected));
    }
}

#[test]
fn a_latin_1_comment_hides_nothing() {
    let project = Project::new("");
    let commented = |text: &str| [b"# caf\xe9\n", text.as_bytes()].concat();
    project
        .write("main.tf", commented("variable \"a\" { type = number }\nresource \"random_pet\" \"a\" { b = var.a }\n"));
    project.write("terraform.tfvars", commented("a = []\n"));
    project.write(".terraform.lock.hcl", commented(&crate::support::lock_file("hashicorp/random", "99.0.0")));
    project.write("more.tf.json", b"{\"output\": {\"b\": {\"value\": \"caf\xe9\"}}}");
    assert_eq!(project.findings(&[]), ["terraform.tfvars:2 error type-mismatch"]);
    assert!(project.run(&["check"]).stdout.contains("selects 99.0.0"));
}

#[test]
fn an_encrypted_file_is_named_and_causes_no_error() {
    let module = "variable \"key\" {}\noutput \"a\" { value = [var.key, file(\"${path.module}/key.pem\")] }\n";
    let sops = br#"{ "data": "ENC[AES256_GCM,data:a]", "sops": { "mac": "ENC[AES256_GCM,data:b]" } }"#;
    let ciphers: [(&[u8], &str); 6] = [
        (b"Salted__\xfa\x7e\xde\xb6", "encrypted with OpenSSL"),
        (b"age-encryption.org/v1\n-> X25519 a\n", "encrypted with age"),
        (b"-----BEGIN PGP MESSAGE-----\n\njA0E\n", "encrypted with PGP"),
        (b"\0GITCRYPT\0\xe9\x01\nkey = \xff{\n", "encrypted with git-crypt"),
        (b"$ANSIBLE_VAULT;1.1;AES256\n3638\n", "encrypted with Ansible Vault"),
        (sops, "encrypted with SOPS"),
    ];
    for (encrypted, cause) in ciphers {
        for (name, more) in [("terraform.tfvars", ""), ("secrets.tf", "output \"b\" { value = local.hidden }\n")] {
            let project = Project::new(&format!("{module}{more}"));
            project.write("key.pem", encrypted);
            project.write(name, encrypted);
            assert_eq!(project.findings(&[]), [format!("{name}:1 warning syntax")]);
            assert!(project.run(&["check"]).stdout.contains(cause));
            assert!(project.run(&["fmt"]).stderr.contains(cause));
        }
    }
}

#[test]
fn bytes_that_terraform_refuses_get_one_error_with_the_cause() {
    let declared = "\u{feff}variable \"a\" {}\r\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| Vec::from_iter(declared.encode_utf16().flat_map(to_bytes));
    for (name, bytes, cause) in [
        ("a.tf", utf16(u16::to_le_bytes), "saved as UTF-16LE"),
        ("a.tf", utf16(u16::to_be_bytes), "saved as UTF-16BE"),
        ("a.tf.json", "\u{feff}{\"variable\": {\"a\": {}}}".into(), "byte order mark"),
        ("a.tf", b"variable \"a\" { default = \"caf\xe9\" }\n".into(), "not UTF-8"),
        ("a.tf", b"variable \"a\" { default = \xa71 }\n".into(), "not UTF-8"),
    ] {
        let project = Project::new("output \"a\" { value = var.a }\n");
        project.write(name, bytes);
        assert_eq!(project.findings(&[]), [format!("{name}:1 error syntax")]);
        assert!(project.run(&["check"]).stdout.contains(cause), "{cause}");
    }

    // The editor's text does not show how the file is saved.
    let project = saved("a.tf", "");
    project.write("a.tf", utf16(u16::to_le_bytes));
    let mut client = Client::start(&project);
    client.open_text("a.tf", "variable \"a\" {}\n");
    client.wait_for("a.tf", &["1 syntax"]);
    project.write("a.tf", "variable \"a\" {}\n");
    client.wait_for("a.tf", &[]);
}
