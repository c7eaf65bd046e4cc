//! Every rule runs under each environment, and a finding stands on the value that causes it.

use serde_json::json;

use crate::support::{Client, Project, QUEUE, lock_file};

const NOTHING: [&str; 0] = [];

fn project() -> Project {
    let lock = lock_file("hashicorp/aws", "6.46.0");
    Project::new(&format!(
        "{QUEUE}#- .terraform.lock.hcl\n{lock}\n#- envs/dev.tfvars\nstage = \"dev\"\ntimeout = 30\n#- envs/prod.tfvars\nstage = \"prod\"\ntimeout = 99999\n"
    ))
}

#[test]
fn one_that_is_found_gives_a_warning_on_the_values_line() {
    let project = project();
    for path in [".", "main.tf"] {
        assert_eq!(project.findings(&[path, "envs"]), ["envs/prod.tfvars:2 warning invalid-value"]);
    }
    let text = project.run(&["check"]).stdout;
    assert!(text.contains("(in the environment `prod`)") && text.contains("main.tf:5"), "{text}");
}

#[test]
fn one_that_is_named_gives_an_error() {
    let project = project();
    project.write(
        ".tf-analyzer.toml",
        "[environments.live]\nvar_files = [\"envs/prod.tfvars\"]\n[environments.trial]\nvars = { timeout = -1 }\n",
    );
    assert_eq!(project.findings(&[]), ["main.tf:5 error invalid-value"]);
    assert_eq!(project.findings(&["--environment", "live"]), ["envs/prod.tfvars:2 error invalid-value"]);
    assert_eq!(project.findings(&["--environment", "live", "--var", "timeout=1"]), NOTHING);
    let output = project.run(&["check", "--environment", "lve"]);
    assert!(output.code == 2 && output.stderr.contains("the environment `lve`"), "{}", output.stderr);
}

#[test]
fn the_last_option_wins_and_all_win_over_automatic_files() {
    let project = project();
    project.write("terraform.tfvars", "timeout = 1\n");
    project.write("values.json", "{ \"timeout\": -1 }");
    let (file, variable) = (["--var-file", "envs/prod.tfvars"], ["--var", "timeout=1"]);
    assert_eq!(project.findings(&[file, variable].concat()), NOTHING);
    assert_eq!(project.findings(&[variable, file].concat()), ["envs/prod.tfvars:2 error invalid-value"]);
    assert_eq!(project.findings(&["--var-file", "values.json"]), ["values.json:1 error invalid-value"]);
    assert_eq!(project.findings(&["--var", "timeout=soon"]), ["main.tf:2 error type-mismatch"]);
    for wrong in [["--var", "timout=1"], ["--var", "timeout"], ["--var-file", "absent.tfvars"]] {
        assert_eq!(project.run(&[&["check"], &wrong[..]].concat()).code, 2, "{wrong:?}");
    }
}

#[test]
fn a_workspace_is_known() {
    let project = Project::new("output \"size\" { value = { dev = 1 }[terraform.workspace] }\n");
    assert_eq!(project.findings(&["--workspace", "dev"]), NOTHING);
    assert_eq!(project.findings(&["--workspace", "prod"]), ["main.tf:1 error invalid-value"]);
}

#[test]
fn a_fault_of_all_is_reported_once_and_one_comment_silences_it() {
    let project = project();
    project.write("envs/dev.tfvars", "stage = \"dev\"\ntimeout = 50000\n");
    assert_eq!(project.findings(&[]), ["main.tf:5 warning invalid-value"]);
    let project = self::project();
    project.write("main.tf", QUEUE.replace("var.timeout\n", "var.timeout # tf-analyzer: ignore invalid-value\n"));
    assert_eq!(project.findings(&[]), NOTHING);
}

#[test]
fn a_block_that_an_environment_switches_off_is_not_held_against_its_values() {
    let project = project();
    project.write("main.tf", QUEUE.replace("  name  ", "  count = var.stage == \"prod\" ? 0 : 1\n  name  "));
    assert_eq!(project.findings(&[]), NOTHING);
}

#[test]
fn a_file_for_several_roots_may_be_for_only_some() {
    let root = "variable \"stage\" {}\nvariable \"size\" {}\noutput \"hub\" { value = { prod = 1 }[var.stage] }\n";
    let values = "#- values/prod.tfvars\nstage = \"prod\"\nsize = 1\n#- values/lab.tfvars\nstage = \"lab\"\n";
    assert_eq!(Project::new(&format!("#- a/main.tf\n{root}#- b/main.tf\n{root}{values}")).findings(&[]), NOTHING);
    let alone = Project::new(&format!("#- a/main.tf\n{root}{values}")).findings(&[]);
    assert_eq!(alone, ["values/lab.tfvars:1 warning missing-argument", "values/lab.tfvars:1 warning invalid-value"]);
}

#[test]
fn a_secret_value_stays_hidden() {
    let project = project();
    project.write("main.tf", QUEUE.replace("type = number", "sensitive = true"));
    let text = project.run(&["check", "main.tf", "envs"]).stdout;
    assert!(text.contains("invalid-value") && !text.contains("99999"), "{text}");
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("envs/prod.tfvars", &["2 invalid-value"]);
    assert!(!client.hover("main.tf", "= var.$0timeout").contains("99999"));
}

#[test]
fn a_command_says_what_was_found_and_why() {
    let project = project();
    project.write("other/far/down/below/stray.tfvars", "colour = 1\n");
    expect_test::expect![[r#"
        .: a root, since it has a lock file
          dev: found, since the keys of its files fit the root's variables; values from envs/dev.tfvars
          prod: found, since the keys of its files fit the root's variables; values from envs/prod.tfvars
        other/far/down/below/stray.tfvars: its keys fit no root; an environment in the settings can name it
    "#]]
    .assert_eq(&project.run(&["roots"]).stdout);
}

#[test]
fn the_editor_follows_an_edit_to_either_side() {
    let project = project();
    let mut client = Client::start(&project);
    client.open("envs/prod.tfvars");
    client.wait_for("envs/prod.tfvars", &["2 invalid-value"]);
    client.replace("envs/prod.tfvars", "99999", "9");
    client.wait_for("envs/prod.tfvars", &[]);
    client.open("main.tf");
    client.replace("main.tf", "= var.timeout", "= var.timeout * 2000");
    client.wait_for("envs/dev.tfvars", &["2 invalid-value"]);
    client.replace("main.tf", " * 2000", "");
    client.wait_for("envs/dev.tfvars", &[]);
}

#[test]
fn hover_compares_them_and_hints_follow_the_chosen_one() {
    let project = project();
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("envs/prod.tfvars", &["2 invalid-value"]);
    let hover = client.hover("main.tf", "name$0    ");
    assert!(hover.contains("dev  = \"jobs-dev\"\nprod = \"jobs-prod\""), "{hover}");

    let range = json!({ "start": { "line": 3, "character": 0 }, "end": { "line": 4, "character": 0 } });
    let hints = json!({ "textDocument": { "uri": client.uri("main.tf") }, "range": range });
    let select = |name| json!({ "command": "tf-analyzer.selectEnvironment", "arguments": [name] });
    assert_eq!(client.request("textDocument/inlayHint", hints.clone()), json!([]));
    client.request("workspace/executeCommand", select(json!("prod")));
    assert_eq!(client.request("textDocument/inlayHint", hints.clone())[0]["label"], "= \"jobs-prod\" in prod");
    let status = client.request("tf-analyzer/status", json!({ "textDocument": { "uri": client.uri("main.tf") } }));
    assert_eq!([&status["environments"][0]["chosen"], &status["environments"][1]["chosen"]], [false, true]);
    client.open("envs/dev.tfvars");
    let status =
        client.request("tf-analyzer/status", json!({ "textDocument": { "uri": client.uri("envs/dev.tfvars") } }));
    assert_eq!(status["environments"][1]["chosen"], true);
    assert_eq!(client.error_code("workspace/executeCommand", select(json!("prd"))), -32602);
    client.request("workspace/executeCommand", select(json!(null)));
    assert_eq!(client.request("textDocument/inlayHint", hints), json!([]));
}

#[test]
fn a_wrong_type_in_a_distant_file_is_an_error_only_if_the_file_is_named() {
    let project = Project::new(
        "#- app/main.tf\nvariable \"size\" { type = number }\noutput \"size\" { value = var.size }\n#- values/prod.tfvars\nsize = []\n",
    );
    assert_eq!(project.findings(&[]), ["values/prod.tfvars:1 warning type-mismatch"]);
    let named = project.findings(&["app", "--var-file", "values/prod.tfvars"]);
    assert_eq!(named, ["values/prod.tfvars:1 error type-mismatch"]);
}

#[test]
fn a_block_that_only_joins_two_resources_has_its_finding_on_one_of_their_values() {
    let project = Project::new(
        r#"variable "timeout" { type = number }
resource "aws_sqs_queue" "jobs" { visibility_timeout_seconds = 180 }
resource "aws_lambda_function" "worker" {
  function_name = "worker"
  role          = "arn:aws:iam::123456789012:role/worker"
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.eu-west-1.amazonaws.com/worker:1"
  timeout       = var.timeout
}
resource "aws_lambda_event_source_mapping" "jobs" {
  event_source_arn = aws_sqs_queue.jobs.arn
  function_name    = aws_lambda_function.worker.arn
}
#- dev.tfvars
timeout = 30
#- prod.tfvars
timeout = 300
"#,
    );
    assert_eq!(project.findings(&[]), ["prod.tfvars:1 warning aws-queue-shorter-than-function"]);
}
