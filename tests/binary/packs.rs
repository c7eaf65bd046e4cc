//! A team's own rules, on the command line and in the editor.

use serde_json::json;

use crate::support::{Client, Project};

const RULE: &str = r#"rule "named-queues" {
  summary = "A queue with no name."
  on      = ["aws_sqs_queue"]
  fails   = !written(self.name)
  message = "this queue has no name"
  bad     = "resource \"aws_sqs_queue\" \"q\" {}"
  good    = { "{}" = "{ name = \"q\" }" }
}
"#;

fn project() -> Project {
    let settings = "#- .tf-analyzer.toml\npacks = [\"policy\"]\n";
    Project::new(&format!("resource \"aws_sqs_queue\" \"q\" {{}}\n{settings}#- policy/queues.hcl\n{RULE}"))
}

#[test]
fn a_rule_takes_severities_and_ignore_comments() {
    let project = project();
    assert_eq!(
        (project.run(&["check"]).code, project.findings(&[])),
        (0, vec!["main.tf:1 warning named-queues".to_owned()])
    );
    project.write(".tf-analyzer.toml", "packs = [\"policy\"]\n[rules]\nnamed-queues = \"error\"\n");
    assert_eq!(project.run(&["check"]).code, 1);
    project.write("main.tf", format!("# tf-analyzer: ignore named-queues\n{}", project.read("main.tf")));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn explain_and_sarif_describe_it() {
    let project = project();
    let page = project.run(&["explain", "named-queues"]).stdout;
    assert!(page.contains("A queue with no name.") && page.contains("{ name = \"q\" }"), "{page}");
    let run = &project.run(&["check", "--format", "sarif"]).json()["runs"][0];
    let mut rules = run["tool"]["driver"]["rules"].as_array().unwrap().iter();
    let rule = rules.find(|rule| rule["id"] == "named-queues").unwrap();
    assert_eq!(rule["shortDescription"]["text"], "A queue with no name.");
    assert_eq!(run["results"][0]["ruleId"], "named-queues");
}

#[test]
fn a_command_runs_its_examples() {
    let project = project();
    let output = project.run(&["pack", "test"]);
    assert_eq!((output.code, &*output.stdout), (0, "Ran 2 examples of 1 rule: no failures\n"));
    project.write("policy/queues.hcl", RULE.replace("!written", "written"));
    let output = project.run(&["pack", "test", "policy"]);
    assert!(output.code == 1 && output.stdout.starts_with("policy/queues.hcl:6: the bad example"), "{}", output.stdout);
    assert_eq!(project.run(&["pack", "test", "nowhere"]).code, 2);
}

#[test]
fn a_faulty_file_costs_no_other_finding() {
    let project = project();
    project.write("policy/faulty.hcl", RULE.replace("named-queues", "other").replace("self", "slef"));
    project.write("policy/later.hcl", "format = 2\n");
    let expected = [
        "main.tf:1 warning named-queues",
        "policy/faulty.hcl:4 error invalid-rule",
        "policy/later.hcl:1 error invalid-rule",
    ];
    assert_eq!(project.findings(&[]), expected);
}

#[test]
fn a_pack_that_is_not_there_stops_the_check() {
    let project = project();
    project.write(".tf-analyzer.toml", "packs = [\"polciy\"]\n");
    let output = project.run(&["check"]);
    assert!(output.code == 2 && output.stderr.contains("is no folder"), "{}", output.stderr);
}

#[test]
fn it_is_live_while_it_is_typed() {
    let project = project();
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &["1 named-queues"]);
    client.open("policy/queues.hcl");
    client.replace("policy/queues.hcl", "self.name", "self.nmae");
    client.wait_for("policy/queues.hcl", &["4 invalid-rule"]);
    client.wait_for("main.tf", &[]);

    let list = client.request("textDocument/completion", client.cursor("policy/queues.hcl", "self.$0nmae"));
    assert!(list["items"].as_array().unwrap().iter().any(|item| item["label"] == json!("name_prefix")));
    client.close("policy/queues.hcl");
    client.wait_for("main.tf", &["1 named-queues"]);
}
