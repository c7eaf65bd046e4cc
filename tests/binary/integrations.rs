//! What other programs rely on: CI services, scripts for `terraform fmt`, and editors' processes and URIs.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Client, Output, Project};

const REPOSITORY: &str = r#"#- .git/HEAD
#- infra/app [1]/main.tf
output "a" { value = [var.a, var.a] }
output "b" { value = nope() }
locals { spare = 1 }
"#;

fn report_in(project: &Project, folder: &str, format: &str) -> Output {
    project.command(&["check", "--format", format]).current_dir(project.path(folder)).output().unwrap().into()
}

#[test]
fn paths_for_services_start_at_the_top_of_the_repository() {
    let project = Project::new(REPOSITORY);
    for format in ["sarif", "github", "gitlab"] {
        assert_eq!(report_in(&project, "infra", format).stdout, report_in(&project, "", format).stdout);
    }
    let sarif = report_in(&project, "infra", "sarif").json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "infra/app%20%5B1%5D/main.tf");
    assert_eq!(report_in(&project, "infra", "json").findings()[0], "app [1]/main.tf:1 error unknown-reference");

    std::fs::remove_dir_all(project.path(".git")).unwrap();
    let mut command = project.command(&["check", "--format", "github"]);
    let output = Output::from(
        command.current_dir(project.path("infra")).env("GITHUB_WORKSPACE", &project.root).output().unwrap(),
    );
    assert!(output.stdout.starts_with("::error file=infra/app [1]/main.tf,"), "{}", output.stdout);
}

#[test]
fn sarif_has_descriptions_and_fingerprints_that_stay() {
    let project = Project::new(REPOSITORY);
    let run = || report_in(&project, "", "sarif").json()["runs"][0].take();
    let fingerprints = |run: &Value| {
        let results = run["results"].as_array().unwrap().iter();
        Vec::from_iter(
            results.map(|it| it["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned()),
        )
    };
    let before = run();
    for rule in before["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!((1..=1024).contains(&rule["fullDescription"]["text"].as_str().unwrap().chars().count()), "{rule}");
    }
    let name = "infra/app [1]/main.tf";
    project.write(name, format!("\n\n{}", project.read(name).replace(", ", ",\n")));
    assert_eq!(fingerprints(&run()), fingerprints(&before));
    assert_eq!(std::collections::BTreeSet::from_iter(fingerprints(&before)).len(), 3);
}

/// A service would take every old finding for a new one if these fingerprints changed.
#[test]
fn gitlab_gets_its_code_quality_report() {
    let issues = report_in(&Project::new(REPOSITORY), "infra", "gitlab").json();
    expect![[r#"
        {
          "check_name": "unknown-reference",
          "description": "variable `a` is not declared",
          "fingerprint": "bf7b6987c6c91fd2aed5253c50e79350:2",
          "location": {
            "lines": {
              "begin": 1,
              "end": 1
            },
            "path": "infra/app [1]/main.tf"
          },
          "severity": "major"
        }"#]]
    .assert_eq(&format!("{:#}", issues[1]));
    assert_eq!(report_in(&Project::new(""), "", "gitlab").json(), json!([]));
}

#[test]
fn the_summary_counts_each_rule() {
    let output = Project::new(REPOSITORY).run(&["check", "--format", "summary", "--hints"]);
    expect![[r#"
        2  error    unknown-reference
        1  error    unknown-function
        1  hint     unused-declaration
        Checked 1 file: 3 errors, 1 hint
    "#]]
    .assert_eq(&output.stdout);
}

#[test]
fn fmt_takes_the_flags_of_terraform() {
    for (flags, code, listed, written) in [
        ("-check -recursive -no-color", 1, "below/main.tf\nmain.tf\n", 0),
        ("-check=true --check -list=false", 1, "", 0),
        ("-write=false", 0, "below/main.tf\nmain.tf\n", 0),
        ("-recursive=false -diff=false -write=true -list", 0, "main.tf\n", 1),
        ("-check -diff main.tf", 1, "--- old/main.tf\n+++ new/main.tf\n@@ -1 +1 @@\n-a=1\n+a = 1\n", 0),
        ("-check=perhaps", 2, "", 0),
        ("-- -check", 2, "", 0),
    ] {
        let project = Project::new("a=1\n#- below/main.tf\na=1\n");
        let output = project.run(&Vec::from_iter(format!("fmt {flags}").split(' ')));
        let changed = ["main.tf", "below/main.tf"].into_iter().filter(|name| project.read(name) != "a=1\n").count();
        assert_eq!((output.code, &*output.stdout, changed), (code, listed, written), "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_the_editor_unless_it_could_never_see_it() {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    let project = Project::new("locals {}\n");
    let mut editor = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut in_container = Client::start_with(&project, json!({ "processId": i32::MAX }));
    let mut client = Client::start_with(&project, json!({ "processId": editor.id() }));
    // Waiting closes the input, which ends `cat`.
    editor.wait().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while client.process.try_wait().unwrap().is_none() {
        assert!(Instant::now() < deadline, "the server has outlived the editor");
        std::thread::sleep(Duration::from_millis(50));
    }
    in_container.open("main.tf");
    in_container.wait_for("main.tf", &[]);
}

#[cfg(unix)]
#[test]
fn uris_that_the_server_makes_are_fully_escaped() {
    let project = Project::new("output \"a\" { value = var.zone }\n#- a[1]|^ %41.tf\nvariable \"zone\" {}\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    let cursor = client.cursor("main.tf", "var.z$0one");
    let answer = client.request("textDocument/definition", cursor).to_string();
    assert!(answer.contains("/a%5B1%5D%7C%5E%20%2541.tf\""), "{answer}");
}
