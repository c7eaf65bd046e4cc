//! Runs each target on a few seeds, cut short at many places.

use super::*;

/// How many places a long seed is cut at.
const CUTS: usize = 60;

fn check_cut_short(target: fn(&str), seeds: &[&str]) {
    for seed in seeds {
        let ends = seed.char_indices().map(|(end, _)| end).step_by(1 + seed.len() / CUTS);
        ends.chain([seed.len()]).for_each(|end| target(&seed[..end]));
    }
}

#[test]
fn a_module_cut_short() {
    let seed = "locals {\n  a = [for é in var.b : \"${é}\"] # c\n}\n#- d.tfvars\nb = <<E\n e\nE\n";
    [lexer, cutter, formatter, evaluator].into_iter().for_each(|target| check_cut_short(target, &[seed]));
}

#[test]
fn a_pack_cut_short() {
    let seed = r#"
rule "taken" {
  on      = ["terraform_data"]
  fails   = self.input == "é"
  at      = self.input
  message = "${show(self.input)} is taken"
  bad     = "resource \"terraform_data\" \"a\" { input = \"é\" }"
  good    = { "é" = "e" }
}
"#;
    check_cut_short(packs, &[seed]);
}

#[test]
fn a_unit_cut_short() {
    let seed = r#"
include "root" { path = find_in_parent_folders("root.hcl") }
terraform { source = "../module" }
dependency "db" { config_path = "../db" }
locals { é = "é" }
inputs = merge({ name = local.é }, dependency.db.outputs)
generate "a" {
  path     = "a.tf"
  contents = <<E
locals { a = "${local.é}" }
E
}
"#;
    check_cut_short(terragrunt, &[seed]);
}

#[test]
fn other_languages_cut_short() {
    let seeds = [
        "run \"é\" {\n  assert {\n    condition = output.id == \"é\"\n  }\n}\n",
        "component \"é\" {\n  source = \"./module\"\n  inputs = { name = var.é }\n}\n",
        r#"{"output": {"é": {"value": "${var.é}"}}}"#,
    ];
    check_cut_short(languages, &seeds);
}

#[test]
fn data_files_cut_short() {
    let seeds = [
        "name: &a é\nlist:\n  - {<<: {b: *a}}\n",
        "name,é\r\n\"a,\"\"é\",b\r\n",
        r#"{"Statement": [{"Action": "é${name}", "Resource": ${open}}]}"#,
    ];
    check_cut_short(data_files, &seeds);
}

#[test]
fn what_is_published_cut_short() {
    let seeds = [
        "é <b>![a](b)\n## Arguments\n* `subject` - (Required) \\<i>é\n  * `a` - [é](#b)\n",
        r#"{"variables": {"é": {"type": "string", "default": "${a}"}}}"#,
        "provider a/b\nresource b_c\n  attribute é list(object)\n    field d bool\n",
    ];
    check_cut_short(published, &seeds);
}

#[test]
fn small_formats_cut_short() {
    let seeds = [
        "\u{feff}module \"é\" { source = \"./é\" }",
        "exclude = [\"é/**\"]\nruntime = \"tofu 1.9\"\n",
        r#"{"path": "é", "in": "a.b", "code": "c", "at": "é"}"#,
        "git::https://a.b/é//c?ref=v1",
        "module.a[\"é\"].b.c[0]",
        "~> 1.2.3-rc.1, != 2",
    ];
    check_cut_short(|text| workspace(text.as_bytes()), &seeds);
    workspace(b"\xff\xfea\0=\0\xe9");
}
