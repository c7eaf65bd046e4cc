//! The style rules: presets, options, and tflint's comments.

use serde_json::json;

use crate::support::{Client, Project};

const UNTYPED: &str = "variable \"Name\" {}\noutput \"name\" { value = var.Name }\n";

/// Each finding's line and code, under these settings.
fn findings(module: &str, settings: &str) -> Vec<String> {
    let project = Project::new(&format!("#- main.tf\n{module}#- .tf-analyzer.toml\n{settings}"));
    let output = project.run(&["check", "--format", "json"]).json();
    let show = |it: &serde_json::Value| format!("{} {}", it["range"]["start"]["line"], it["code"].as_str().unwrap());
    output["diagnostics"].as_array().unwrap().iter().map(show).collect()
}

#[test]
fn a_preset_or_a_severity_turns_a_rule_on() {
    assert_eq!(findings(UNTYPED, ""), [""; 0]);
    let recommended = "style.preset = \"recommended\"\n";
    assert_eq!(findings(UNTYPED, recommended), ["1 missing-required-version", "1 missing-type"]);
    let changed = "rules = { missing-required-version = \"off\", naming-convention = \"error\" }";
    assert_eq!(findings(UNTYPED, &format!("{recommended}{changed}")), ["1 missing-type", "1 naming-convention"]);
}

#[test]
fn the_editor_sets_the_preset_while_it_runs() {
    let project = Project::new(UNTYPED);
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &[]);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "style": { "preset": "recommended" } } }));
    while client.diagnostics("main.tf").is_empty() {
        client.next_published();
    }
    let codes = Vec::from_iter(client.diagnostics("main.tf").into_iter().map(|it| it["code"].clone()));
    assert_eq!(codes, ["missing-required-version", "missing-type"]);
}

#[test]
fn options_tune_names_and_pins() {
    let naming =
        "rules.naming-convention = \"hint\"\nstyle.naming = { default = \"^out_\", variable = \"mixed_snake_case\" }";
    assert_eq!(findings(UNTYPED, naming), ["2 naming-convention"]);
    let calls = r#"module "ranged" {
  source  = "acme/net/aws"
  version = "~> 1.0"
}
module "trunk" { source = "git::https://example.com/net.git?ref=trunk" }
module "tag" { source = "git::https://example.com/net.git?ref=v1.2.0" }
"#;
    let pins = |option: &str| findings(calls, &format!("rules.unpinned-module = \"hint\"\nstyle.{option}"));
    assert_eq!(pins("moving_branches = [\"trunk\"]"), ["5 unpinned-module"]);
    assert_eq!(pins("exact_modules = true"), ["3 unpinned-module", "5 unpinned-module"]);
}

#[test]
fn a_bad_option_is_named() {
    for (option, cause) in [("preset = \"most\"", "`most`"), ("naming.default = \"camel\"", "no form `camel`")] {
        let output = Project::new(&format!("{UNTYPED}#- .tf-analyzer.toml\nstyle.{option}")).run(&["check"]);
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn a_comment_for_tflint_silences_only_the_counterparts() {
    let module = r#"# tflint-ignore-file: terraform_required_version
# tflint-ignore: terraform_typed_variables, terraform_unused_declarations # set by the pipeline
variable "quiet" {}
variable "loud" {}
output "a" { value = "${var.nope}" } # tflint-ignore: all
"#;
    let expected = ["4 missing-type", "4 unused-declaration", "5 unknown-reference"];
    assert_eq!(findings(module, "style.preset = \"recommended\""), expected);
}

#[test]
fn check_rewrites_old_syntax_even_where_it_nests() {
    let module = "variable \"a\" { type = any }\noutput \"a\" { value = [\"${lookup(var.a.0, \"k\")}\"] }\n";
    let project = Project::new(&format!("#- main.tf\n{module}#- .tf-analyzer.toml\nstyle.preset = \"recommended\""));
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("main.tf").lines().nth(1), Some("output \"a\" { value = [var.a[0][\"k\"]] }"));
}
