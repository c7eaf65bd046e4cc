//! Real providers, installed by the real `init`: tls and random for protocol 5, helm for 6, and aws for SDKv2's traps.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::{Expect, expect};

fn mirror() -> PathBuf {
    std::env::var_os("TF_ANALYZER_TEST_PLUGINS").expect("TF_ANALYZER_TEST_PLUGINS names a provider mirror").into()
}

fn analyzer(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tf-analyzer"));
    command.current_dir(folder).env("XDG_CACHE_HOME", folder.join(".cache")).env_remove("TF_DATA_DIR");
    command
}

fn check(tool: &str, text: &str, expected: Expect) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.tf"), text).unwrap();
    let mut init = Command::new(tool);
    let init =
        init.args(["init", "-backend=false", "-plugin-dir"]).arg(mirror()).current_dir(&folder).output().unwrap();
    assert!(init.status.success(), "{}", String::from_utf8_lossy(&init.stderr));

    let output = analyzer(folder.path()).args(["check", "--format", "json"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = report["diagnostics"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "hint");
    let line = |finding: &serde_json::Value| {
        let [code, summary] = ["code", "summary"].map(|field| finding[field].as_str().unwrap());
        format!("{} {code}: {summary}\n", finding["range"]["start"]["line"])
    };
    expected.assert_eq(&findings.map(line).collect::<String>());
}

#[test]
#[ignore = "needs terraform and providers; .ci/run runs it"]
fn protocol_5_reports_each_fault_once() {
    check(
        "terraform",
        r#"resource "tls_private_key" "a" {
  algorithm = "RSAA"
}
data "tls_certificate" "b" {
  url = "ftp://example.com"
}
data "tls_certificate" "c" {
  url     = "https://example.com"
  content = "text"
}
variable "either" {}
data "tls_certificate" "d" {
  url     = var.either
  content = var.either
}
"#,
        expect![[r#"
            2 invalid-value: `algorithm` must be one of `RSA`, `ECDSA`, `ED25519`, not "RSAA"
            5 invalid-value: the provider rejects `url`: Invalid URL scheme: URL "ftp://example.com" expected to use scheme from ["https" "tls"], got: "ftp"
            8 conflicting-arguments: `url` cannot be set together with `content`
            9 conflicting-arguments: `content` cannot be set together with `url`
        "#]],
    );
}

#[test]
#[ignore = "needs tofu and providers; .ci/run runs it"]
fn protocol_6_is_described_probed_and_validated() {
    check(
        "tofu",
        r#"terraform {
  required_providers { helm = { source = "registry.terraform.io/hashicorp/helm" } }
}
variable "chart" {}
resource "helm_release" "a" {
  name    = "a"
  chart   = var.chart
  timeuot = 1
  set     = [{ name = "a", value = var.chart, type = "strnig" }]
}
resource "helm_release" "b" {
  name          = "b"
  chart         = var.chart
  set_sensitive = [{ name = "a", value = "hunter2" }]
  set_wo        = [{ name = "a", value = "hunter2" }]
  timeouts      = { create = "5 minutes" }
}
"#,
        expect![[r#"
            8 unknown-argument: `helm_release` has no argument `timeuot`
            9 invalid-value: `type` must be one of `auto`, `string`, `literal`, not "strnig"
            16 invalid-value: `create` must be a duration such as `1h30m`, not "5 minutes"
        "#]],
    );
}

#[test]
#[ignore = "needs terraform and providers; .ci/run runs it"]
fn sdk_errors_are_placed_beside_unknowns_and_in_sets() {
    check(
        "terraform",
        r#"variable "anything" {}
resource "aws_security_group" "a" {
  ingress {
    from_port   = var.anything
    to_port     = 1
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
  ingress {
    from_port   = 2
    to_port     = 2
    protocol    = "tcp"
    cidr_blocks = [var.anything, "10.0.0.1/8"]
  }
}
resource "aws_lb_listener" "b" {
  load_balancer_arn = var.anything
  dynamic "default_action" {
    for_each = var.anything
    content {
      type = default_action.value
      fixed_response {
        content_type = "text/plain"
        status_code  = "999"
      }
    }
  }
}
resource "aws_iam_role" "d" {
  name               = var.anything
  name_prefix        = var.anything
  assume_role_policy = "{ \"Version\": }"
}
"#,
        expect![[r#"
            13 invalid-value: the provider rejects `cidr_blocks`: "10.0.0.1/8" is not a valid IPv4 CIDR block; did you mean "10.0.0.0/8"?
            24 invalid-value: `status_code` must be a match for `^[245]\d\d$`, not "999"
            32 invalid-value: the provider rejects `assume_role_policy`: "assume_role_policy" contains an invalid JSON policy: invalid character '}' looking for beginning of value, at byte offset 14
        "#]],
    );
}

#[test]
#[ignore = "needs providers; .ci/run runs it"]
fn the_small_bundles_are_what_the_probe_builds() {
    let folder = tempfile::tempdir().unwrap();
    let only_entry = |folder: PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    for name in ["random", "tls"] {
        let release = only_entry(mirror().join("registry.terraform.io/hashicorp").join(name));
        let mut build = analyzer(folder.path());
        build.args(["schema", "build", name]).arg(release.file_name().unwrap());
        assert!(build.args(["-o", name, "--binary"]).arg(only_entry(only_entry(release))).status().unwrap().success());
        let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/bundles/{name}.bundle"));
        assert!(fs::read(folder.path().join(name)).unwrap() == fs::read(shipped).unwrap(), "`{name}` is out of date");
    }
}
