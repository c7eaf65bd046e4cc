//! Remote modules before `init`: from the registry, from the repository itself, and from a folder in the settings.

use serde_json::{Value, json};

use crate::support::{Client, Project, StandIn, eventually};

const CALL: &str = r#"module "net" {
  source  = "acme/net/aws"
  version = "5.1.0"
  cidrr   = "10.0.0.0/16"
  zones   = "a"
}
output "id" { value = module.net.vpc_idd }
"#;

fn variable(ty: Value, default: Value, description: &str) -> Value {
    json!({ "type": ty, "required": default.is_null(), "default": default, "description": description, "sensitive": false })
}

fn served(files: &str) -> (Project, StandIn) {
    let (project, service) = (Project::new(files), StandIn::start());
    let variables = json!({
        "cidr": variable(json!("string"), Value::Null, "The network's addresses."),
        "zones": variable(json!(["list", "string"]), json!([]), ""),
    });
    let outputs = json!({ "vpc_id": { "description": "The network's number.", "sensitive": false } });
    let peering = json!({ "variables": { "peer": variable(json!("string"), Value::Null, "") }, "outputs": {} });
    let members = json!({ "variables": variables, "outputs": outputs, "submodules": { "peering": peering } });
    service.module("acme/net/aws", &["5.1.0", "5.2.0", "6.0.0", "7.0.0-rc1"], members);
    project.run(&["online", "--service", &service.url]);
    (project, service)
}

#[test]
fn check_reads_downloads_only_with_its_flag() {
    let (project, service) = served(CALL);
    assert_eq!(project.run(&["fetch", "--no-manuals"]).code, 0);
    let count = service.requests().len();
    assert_eq!(project.findings(&[]), [""; 0]);
    assert_eq!(project.run(&["check", "--deny-unchecked"]).code, 1);
    assert_eq!(
        project.findings(&["--use-downloads"]),
        [
            "main.tf:1 error missing-argument",
            "main.tf:4 error unknown-argument",
            "main.tf:5 warning type-mismatch",
            "main.tf:7 error unknown-attribute"
        ]
    );
    let text = project.run(&["check", "--use-downloads", "--hints"]).stdout;
    assert!(
        text.contains("`acme/net/aws` 6.0.0 is out, and this selects 5.1.0") && !text.contains("Not checked"),
        "{text}"
    );
    assert_eq!(service.requests().len(), count);
}

#[test]
fn a_range_of_versions_gives_warnings_that_name_the_release() {
    let (project, _service) = served(&CALL.replace("5.1.0", "~> 5.0"));
    project.run(&["fetch"]);
    let report = project.run(&["check", "--use-downloads", "--format", "json"]).json();
    let found = Vec::from_iter(report["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != "hint"));
    assert_eq!(found.len(), 4);
    for finding in found {
        assert_eq!(finding["severity"], "warning");
        assert!(finding["summary"].as_str().unwrap().ends_with("(assuming acme/net/aws 5.2.0)"), "{finding}");
    }
}

#[test]
fn what_init_has_fetched_wins_and_what_the_registry_lacks_stays_unchecked() {
    let (project, _service) = served(&format!(
        "{CALL}module \"peering\" {{ source = \"acme/net/aws//modules/peering\" }}\n\
         module \"other_folder\" {{ source = \"acme/net/aws//wrappers\" }}\n\
         module \"unlisted\" {{ source = \"acme/other/aws\" }}\n\
         moved {{\n  from = aws_vpc.a\n  to   = module.peering.aws_vpc.a\n}}\n"
    ));
    let record = json!({ "Key": "net", "Source": "acme/net/aws", "Version": "5.1.0", "Dir": ".terraform/modules/net" });
    project.write(".terraform/modules/modules.json", json!({ "Modules": [record] }).to_string());
    project.write(
        ".terraform/modules/net/main.tf",
        "variable \"cidrr\" {}\nvariable \"zones\" {}\noutput \"vpc_idd\" { value = 1 }\n",
    );
    assert_eq!(project.run(&["fetch"]).code, 0);
    assert_eq!(project.findings(&["--use-downloads"]), ["main.tf:8 warning missing-argument"]);
    assert!(project.run(&["check", "--use-downloads"]).stdout.contains("Not checked: 2 module calls"));
}

#[test]
fn the_editor_checks_describes_and_completes_a_call() {
    let (project, _service) = served(CALL);
    project.run(&["online", "--allow"]);
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &["1 missing-argument", "4 unknown-argument", "5 type-mismatch", "7 unknown-attribute"]);
    assert_eq!(client.labels("main.tf", "module.net.$0vpc"), ["vpc_id"]);
    assert_eq!(client.labels("main.tf", "\"$05.1.0"), ["~> 6.0", "6.0.0", "5.2.0", "5.1.0"]);
    eventually(|| client.labels("main.tf", "\"acme/n$0et").contains(&"acme/net/aws".to_owned()).then_some(()));
    for (old, new) in [("cidrr", "cidr"), ("\"a\"", "[\"a\"]"), ("vpc_idd", "vpc_id")] {
        client.replace("main.tf", old, new);
    }
    client.wait_for("main.tf", &[]);
    assert!(client.hover("main.tf", "ci$0dr").contains("The network's addresses."));
    assert!(client.hover("main.tf", "net.vpc_$0id").contains("The network's number."));
    assert!(client.hover("main.tf", "\"n$0et\" {").contains("acme/net/aws 5.1.0"));
    let definition = client.request("textDocument/definition", client.cursor("main.tf", "ci$0dr"));
    assert!(definition[0]["uri"].as_str().unwrap().ends_with("/acme/net/aws/5.1.0/interface.tf"), "{definition}");
    let mut rename = client.cursor("main.tf", "ci$0dr");
    rename["newName"] = "range".into();
    assert!(client.error_code("textDocument/rename", rename).is_number());

    client.replace("main.tf", "net/aws", "net/aws//");
    eventually(|| (client.labels("main.tf", "aws//$0") == ["acme/net/aws//modules/peering"]).then_some(()));
}

/// The module's variable was `old` in the tag `v1`, and is `new` since.
fn repository(folder: &str) -> Project {
    let project = Project::new("");
    let path = |name: &str| format!("{folder}/{name}");
    project.write(
        &path("modules/net/main.tf"),
        "variable \"old\" {}\nmodule \"inner\" {\n  source = \"../inner\"\n  n = var.old\n}\n",
    );
    project.write(&path("modules/inner/main.tf"), "variable \"n\" { type = number }\noutput \"n\" { value = var.n }\n");
    project.git(folder, "init --quiet --initial-branch main");
    project.git(folder, "remote add origin git@example.com:Acme/infra.git");
    project.commit(folder);
    project.git(folder, "tag v1");
    project.write(&path("modules/net/main.tf"), "variable \"new\" {}\noutput \"new\" { value = var.new }\n");
    project.commit(folder);
    project
}

fn call(source: &str, argument: &str) -> String {
    format!("module \"net\" {{\n  source = \"{source}\"\n  {argument}\n}}\n")
}

#[test]
fn a_source_in_this_repository_is_read_at_its_revision() {
    let project = repository(".");
    let wrong = ["app/main.tf:1 error missing-argument", "app/main.tf:3 error unknown-argument"];
    for (query, argument, expected) in [
        ("", "new = 1", &[][..]),
        ("?ref=main", "old = 1", &wrong),
        ("?ref=v1", "old = 1", &[]),
        ("?ref=v1", "new = 1", &wrong),
        ("?ref=v1", "old = \"many\"", &["app/main.tf:3 error type-mismatch"]),
        ("?ref=v2", "neither = 1", &[]),
    ] {
        project.write(
            "app/main.tf",
            call(&format!("git::https://example.com/acme/infra.git//modules/net{query}"), argument),
        );
        assert_eq!(project.findings(&[]), expected, "{query} {argument}");
    }
    project.write("app/main.tf", call("git::https://example.com/acme/other.git//modules/net", "neither = 1"));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_closed_caller_by_a_git_source_is_found() {
    let project = repository(".");
    project.write("app/main.tf", call("git::https://example.com/acme/infra.git//modules/net", "new = 1"));
    project.write("pinned/main.tf", call("git::https://example.com/acme/infra.git//modules/net?ref=v1", "old = 1"));
    let mut client = Client::start(&project);
    client.open("modules/net/main.tf");
    assert_eq!(
        client.places("references", "modules/net/main.tf", "\"n$0ew\" {}"),
        ["app/main.tf:3", "modules/net/main.tf:2"]
    );
}

#[test]
fn the_settings_map_a_source_to_a_folder() {
    let project = repository("infra");
    let settings =
        "[modules]\n\"example.com/acme/infra\" = \"infra\"\n\"app.example.com/acme/net/aws\" = \"infra/modules/net\"\n";
    project.write(".tf-analyzer.toml", settings);
    for (source, argument) in [
        ("git@example.com:acme/infra.git//modules/net", "new = 1"),
        ("git@example.com:acme/infra.git//modules/net?ref=v1", "old = 1"),
        ("git@example.com:acme/infra.git//modules/net?ref=unknown", "new = 1"),
        ("app.example.com/acme/net/aws", "new = 1"),
    ] {
        project.write("app/main.tf", call(source, &format!("{argument}\n  stray = 1")));
        assert_eq!(project.findings(&["app"]), ["app/main.tf:4 error unknown-argument"], "{source}");
    }
}
