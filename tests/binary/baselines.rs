//! A baseline accepts the old findings, and only those.

use expect_test::expect;
use serde_json::json;

use crate::support::{Client, Project, QUEUE, lock_file};

const HEADER: &str = "{\"format\":\"tf-analyzer baseline\",\"version\":1}\n";
const FAULTY: &str = r#"#- app/main.tf
output "a" { value = [var.first,var.first] }
output "b" { value = abs([ 1,2 ]) }
#- web/main.tf
output "c" { value = var.third }
"#;

fn accepted(files: &str) -> Project {
    let project = Project::new(files);
    let output = project.run(&["check", "--write-baseline", "baseline.jsonl"]);
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    project
}

fn new_findings(project: &Project) -> Vec<String> {
    project.findings(&["--baseline", "baseline.jsonl"])
}

fn stale_lines(project: &Project, arguments: &[&str]) -> Vec<u64> {
    let report =
        project.run(&[&["check", "--format", "json", "--baseline", "baseline.jsonl"], arguments].concat()).json();
    report["baseline"]["stale"].as_array().unwrap().iter().map(|entry| entry["line"].as_u64().unwrap()).collect()
}

/// Users have committed files with this text. It has to be read for good, so never edit it.
#[test]
fn version_1_is_written_and_read() {
    let version_1 = r#"{"format":"tf-analyzer baseline","version":1}
{"path":"app","in":"output.a.value","code":"unknown-reference","at":"first"}
{"path":"app","in":"output.a.value","code":"unknown-reference","at":"first"}
{"path":"app","in":"output.b.value","code":"type-mismatch","at":"1 2"}
{"path":"web","in":"output.c.value","code":"unknown-reference","at":"third"}
"#;
    let project = accepted(FAULTY);
    assert_eq!(project.read("baseline.jsonl"), version_1);
    let reversed: String = version_1.lines().rev().map(|line| format!("{line}\r\n")).collect();
    project.write("baseline.jsonl", reversed);
    let output = project.run(&["check", "--baseline", "baseline.jsonl"]);
    assert_eq!(
        (output.code, &*output.stdout),
        (0, "Checked 2 files: no errors or warnings\nBaseline: 4 findings accepted\n")
    );
}

#[test]
fn it_survives_moves_formatting_and_another_working_directory() {
    let project = accepted(FAULTY);
    project.write("app/main.tf", "# A comment.\n\noutput \"b\" {\n  value = abs([\n    1, # one\n    2,\n  ])\n}\n");
    project.write("app/outputs.tf", "output a {\r\n  value = [\"${var.first}\", var.first]\r\n}\r\n");
    let mut command = project.command(&["check", "..", "--baseline", "../baseline.jsonl"]);
    assert_eq!(command.current_dir(project.path("web")).output().unwrap().status.code(), Some(0));
    assert_eq!(stale_lines(&project, &[]), [0; 0]);
}

#[test]
fn one_that_lies_outside_the_repository_serves_any_checkout() {
    let [before, after] = [FAULTY; 2].map(|files| Project::new(&format!("{files}#- .git/HEAD\n")));
    let file = before.home.join("baseline.jsonl");
    assert_eq!(before.run(&["check", "--write-baseline", file.to_str().unwrap()]).code, 0);
    assert_eq!(after.run(&["check", "--baseline", file.to_str().unwrap()]).code, 0);
}

#[test]
fn one_more_of_a_kind_or_another_in_its_place_is_new() {
    let project = accepted(FAULTY);
    project.write("app/main.tf", "output \"a\" { value = [var.first, var.first,\nvar.first] }\n");
    project.write("web/main.tf", "output \"c\" { value = var.fourth }\noutput \"d\" { value = var.third }\n");
    let expected =
        ["app/main.tf:2", "web/main.tf:1", "web/main.tf:2"].map(|place| format!("{place} error unknown-reference"));
    assert_eq!(new_findings(&project), expected);
}

#[test]
fn stale_entries_are_named_and_dropped() {
    let project = accepted(FAULTY);
    project.write("app/variables.tf", "variable \"first\" {}\n");
    std::fs::remove_dir_all(project.path("web")).unwrap();
    let output = project.run(&["check", "--baseline", "baseline.jsonl"]);
    assert_eq!(output.code, 0);
    expect![[r#"
        Checked 2 files: no errors or warnings
        Baseline: 1 finding accepted, and 3 stale lines that `--write-baseline` would drop
          baseline.jsonl:2: `unknown-reference` at `output.a.value` in `app`
          baseline.jsonl:3: `unknown-reference` at `output.a.value` in `app`
          baseline.jsonl:5: `unknown-reference` at `output.c.value` in `web`
    "#]]
    .assert_eq(&output.stdout);
    assert_eq!(stale_lines(&project, &["app"]), [2, 3]);
    let output = project.run(&["check", "--write-baseline", "baseline.jsonl"]);
    assert_eq!(output.stderr, "Accepted 1 finding in baseline.jsonl, dropped 3 stale lines\n");
}

#[test]
fn what_a_check_has_not_looked_for_is_neither_stale_nor_dropped() {
    let project = accepted(&format!(
        "#- queue/main.tf\n{QUEUE}#- queue/dev.tfvars\nstage = \"dev\"\ntimeout = 1\n\
         #- queue/prod.tfvars\nstage = \"prod\"\ntimeout = 99999\n\
         #- pet/main.tf\nresource \"random_pet\" \"a\" {{ lenght = 1 }}\n#- web/main.tf\nlocals {{ a = var.b }}\n"
    ));
    let before = project.read("baseline.jsonl");
    assert_eq!(before.lines().count(), 4, "{before}");
    project.write("pet/.terraform.lock.hcl", lock_file("hashicorp/random", "99.0.0"));
    project.write("web/.tf-analyzer.toml", "[rules]\nunknown-reference = \"off\"\n");
    for arguments in [&["--environment", "dev"][..], &["queue"], &["pet/main.tf"], &[]] {
        assert_eq!(stale_lines(&project, arguments), [0; 0], "{arguments:?}");
        assert_eq!(project.run(&[&["check", "--write-baseline", "baseline.jsonl"], arguments].concat()).code, 0);
        assert_eq!(project.read("baseline.jsonl"), before, "{arguments:?}");
    }
    project.write("queue/prod.tfvars", "stage = \"prod\"\ntimeout = 2\n");
    assert_eq!(stale_lines(&project, &[]), [3]);
}

#[test]
fn nothing_in_it_or_in_a_fingerprint_depends_on_a_secret() {
    let files = r#"
variable "pw" {
  type      = number
  default   = "SECRET"
  sensitive = true
}
variable "size" { type = number }
resource "acme_db" "a" { password = abs("SECRET") }
#- terraform.tfvars
size = "SECRET"
#- broken/main.tf
variable "pw" { sensitive = true }
#- broken/terraform.tfvars
pw = SECRET
SECRET=
"#;
    let [first, second] = ["hunter", "swordfish"].map(|secret| {
        let project = accepted(&files.replace("SECRET", secret));
        assert_eq!(new_findings(&project), [""; 0]);
        let issues = project.run(&["check", "--format", "gitlab"]).json();
        let fingerprints = Vec::from_iter(issues.as_array().unwrap().iter().map(|issue| issue["fingerprint"].clone()));
        (project.read("baseline.jsonl"), fingerprints)
    });
    assert!(first.0.lines().count() > 4, "{}", first.0);
    assert_eq!(first, second);
}

#[cfg(unix)]
#[test]
fn a_linked_file_has_one_entry_and_each_call_its_own() {
    let call = |name: &str| format!("#- {name}/main.tf\nmodule \"m\" {{\n  source = \"../child\"\n  size = []\n}}\n");
    let project = accepted(&format!(
        "#- child/main.tf\nvariable \"size\" {{}}\noutput \"a\" {{ value = abs(var.size) }}\n{}\
         #- a/shared.tf\noutput \"a\" {{ value = var.a }}\n#- b/shared.tf -> ../a/shared.tf\n",
        ["b", "c", "d", "e", "a"].map(call).concat()
    ));
    assert_eq!(project.read("baseline.jsonl").lines().count(), 1 + 5 + 1);
    assert_eq!(project.findings(&[]).len(), 2);
    project.write("f/main.tf", project.read("a/main.tf"));
    assert_eq!(new_findings(&project), ["f/main.tf:3 error type-mismatch"]);
}

#[test]
fn a_bad_file_is_named_and_never_overwritten() {
    let project = accepted(FAULTY);
    let conflicted = format!("<<<<<<< ours\n{}=======\n>>>>>>> theirs\n", project.read("baseline.jsonl"));
    project.write("conflicted.jsonl", conflicted);
    project.write("later.jsonl", HEADER.replace('1', "2"));
    let mut said = String::new();
    for arguments in [
        "--baseline absent.jsonl",
        "--baseline later.jsonl",
        "--baseline conflicted.jsonl",
        "--write-baseline later.jsonl",
        "--write-baseline web/main.tf",
        "--write-baseline web",
        "--write-baseline new.jsonl absent",
    ] {
        let output = project.run(&Vec::from_iter(format!("check {arguments}").split(' ')));
        assert_eq!(output.code, 2, "{arguments}");
        said += &output.stderr.replace(&format!("{}/", project.root.display()), "");
    }
    expect![[r#"
        error: absent.jsonl: cannot read this baseline: No such file or directory (os error 2)
        error: later.jsonl: cannot read this baseline: its format is version 2, which needs a later tf-analyzer
        error: conflicted.jsonl: line 1 is no entry of a baseline
        error: cannot write a baseline to `later.jsonl`: its format is version 2, which needs a later tf-analyzer
        error: cannot write a baseline to `web/main.tf`: it is not a file that `--write-baseline` wrote
        error: cannot write a baseline to `web`: it is not a regular file
        error: cannot check `absent`: No such file or directory (os error 2)
        error: cannot write a baseline to `new.jsonl`: not everything could be checked
    "#]]
    .assert_eq(&said);
    assert!(project.read("web/main.tf").starts_with("output") && !project.path("new.jsonl").exists());
    assert_eq!(project.run(&["check", "--write-baseline", "conflicted.jsonl"]).code, 0);
    assert_eq!(project.read("conflicted.jsonl"), project.read("baseline.jsonl"));
}

#[test]
fn the_setting_holds_for_the_command_and_the_editor() {
    let project = accepted(&format!("{FAULTY}#- .tf-analyzer.toml\nbaseline = \"baseline.jsonl\"\n"));
    assert_eq!([&["check"][..], &["check", "--no-baseline"]].map(|arguments| project.run(arguments).code), [0, 1]);
    let mut client = Client::start(&project);
    client.open("web/main.tf");
    client.replace("web/main.tf", "output", "output \"new\" { value = var.third }\noutput");
    client.wait_for("web/main.tf", &["1 unknown-reference"]);
    project.write("baseline.jsonl", HEADER);
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": project.uri("baseline.jsonl"), "type": 2 }] }),
    );
    client.wait_for("web/main.tf", &["1 unknown-reference", "2 unknown-reference"]);
}
