//! Real providers, installed by the real `init`: tls and random for protocol 5, helm for 6, and aws for SDKv2's traps.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::{Expect, expect};

use crate::support::{Client, Project, signal};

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
            32 invalid-document: `assume_role_policy` is not valid JSON, from its line 1 on
        "#]],
    );
}

#[test]
#[ignore = "needs micromamba; .ci/run runs it"]
fn the_small_bundles_are_what_their_packages_give() {
    let (folder, schemas) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas"));
    let names = ["helm-3", "random-3", "tls-4"];
    let mut rebuild = Command::new(schemas.join("tools/rebuild_bundles.py"));
    rebuild.args(["--analyzer", env!("CARGO_BIN_EXE_tf-analyzer"), "--packages", "packages", "--output", "."]);
    assert!(rebuild.args(names).current_dir(&folder).status().unwrap().success());
    for name in names {
        let read = |folder: &Path| fs::read(folder.join(format!("{name}.bundle"))).unwrap();
        assert!(read(folder.path()) == read(&schemas.join("bundles")), "`{name}` is out of date");
    }
}

/// A root whose `init` has copied or linked the tls provider, with further files, from a mirror of its own.
fn root_with_crowded_package(tool: &str) -> (Project, PathBuf) {
    let requirement =
        "terraform {\n  required_providers {\n    tls = { source = \"registry.terraform.io/hashicorp/tls\" }\n  }\n}\n";
    let project =
        Project::new(&format!("{requirement}data \"tls_certificate\" \"a\" {{ url = \"https://example.com\" }}\n"));
    let only_entry = |folder: PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let shared = only_entry(only_entry(mirror().join("registry.terraform.io/hashicorp/tls")));
    let package = project.home.join(shared.strip_prefix(mirror()).unwrap());
    fs::create_dir_all(package.join("docs/empty")).unwrap();
    let binary = only_entry(shared);
    fs::copy(&binary, package.join(binary.file_name().unwrap())).unwrap();
    // As paths, these sort in another order than as bytes.
    for name in ["docs/a", "docs.txt", "docs-b", "LICENSE", ".hidden", "é"] {
        fs::write(package.join(name), name).unwrap();
    }
    std::os::unix::fs::symlink("LICENSE", package.join("link")).unwrap();
    let mut init = Command::new(tool);
    let init = init.args(["init", "-plugin-dir"]).arg(&project.home).current_dir(&project.root).output().unwrap();
    assert!(init.status.success(), "{}", String::from_utf8_lossy(&init.stderr));
    (project, package)
}

#[test]
#[ignore = "needs terraform, tofu and providers; .ci/run runs it"]
fn a_package_is_admitted_when_validate_admits_it() {
    for tool in ["terraform", "tofu"] {
        let (project, package) = root_with_crowded_package(tool);
        let compare = |is_admitted: bool| {
            let validate = Command::new(tool).arg("validate").current_dir(&project.root).output().unwrap();
            let check = project.run(&["check"]);
            assert_eq!(
                (validate.status.success(), check.code == 0),
                (is_admitted, is_admitted),
                "{tool}: {}",
                check.stderr
            );
        };
        compare(true);
        fs::write(package.join("docs/a"), "changed").unwrap();
        compare(false);
        fs::write(package.join("docs/a"), "docs/a").unwrap();
        compare(true);
        project.write(".terraform.lock.hcl", project.read(".terraform.lock.hcl").replace("h1:", "zh:"));
        compare(false);
    }
}

#[test]
#[ignore = "needs terraform and providers; .ci/run runs it"]
fn a_real_provider_that_is_killed_is_asked_again() {
    let (project, _) = root_with_crowded_package("terraform");
    project.run(&["check"]);
    let mut client = Client::start_with(&project, serde_json::json!({ "initializationOptions": { "trusted": true } }));
    client.open("main.tf");
    client.replace("main.tf", "https:", "ftp:");
    client.wait_for("main.tf", &["6 invalid-value"]);
    let children = Command::new("pgrep").args(["-P", &client.process.id().to_string()]).output().unwrap();
    signal("KILL", String::from_utf8(children.stdout).unwrap().trim());
    client.replace("main.tf", "url = \"ftp://example.com\" ", "\nurl = \"gopher://example.com\"\n");
    client.wait_for("main.tf", &["7 invalid-value"]);
}
