//! Which releases run a module: version files, callers and the setting `runtime`.

use serde_json::json;

use crate::support::{Client, Project};

/// It needs Terraform 1.8 or OpenTofu 1.7.
const NEW_FUNCTION: &str = "output \"a\" { value = issensitive(\"a\") }\n";
const TOFU_FUNCTION: &str = "output \"a\" { value = urldecode(\"a\") }\n";

#[test]
fn the_nearest_version_file_counts_and_reloads() {
    let project = Project::new(&format!("#- stacks/a/main.tf\n{NEW_FUNCTION}"));
    let mut client = Client::start(&project);
    client.open("stacks/a/main.tf");
    client.wait_for("stacks/a/main.tf", &[]);
    project.write(".tool-versions", "terraform 1.5.7\n");
    client.wait_for("stacks/a/main.tf", &["1 unsupported-feature"]);
    project.write("stacks/.terraform-version", "1.9.8\n");
    client.wait_for("stacks/a/main.tf", &[]);
}

#[test]
fn a_root_that_is_not_checked_still_holds_its_modules_down() {
    let project = Project::new(&format!(
        r#"
#- kid/main.tf
{NEW_FUNCTION}
#- root/main.tf
/*
terraform {{ required_version = ">= 1.9" }}
*/
terraform {{
  required_version = "~> 1.5.0"
}}
module "kid" {{ source = "../kid" }}
"#
    ));
    project.git(".", "init");
    assert_eq!(project.findings(&["kid"]), ["kid/main.tf:1 error unsupported-feature"]);
    let mut client = Client::start(&project);
    client.open("kid/main.tf");
    client.wait_for("kid/main.tf", &["1 unsupported-feature"]);
    client.open("root/main.tf");
    client.replace("root/main.tf", "1.5.0", "1.9.0");
    client.wait_for("kid/main.tf", &[]);
}

#[test]
fn the_setting_wins_over_the_signs_and_the_file_over_the_editor() {
    let project = Project::new(&format!("#- main.tf\n{TOFU_FUNCTION}#- .opentofu-version\n1.11.5\n"));
    let mut client = Client::start_with(&project, json!({ "initializationOptions": { "runtime": "terraform" } }));
    client.open("main.tf");
    client.wait_for("main.tf", &["1 unsupported-feature"]);
    project.write(".tf-analyzer.toml", "runtime = \"opentofu 1.9\"\n");
    client.wait_for("main.tf", &[]);
}

#[test]
fn a_bad_runtime_is_named() {
    for written in ["pulumi", "terraform 1.x", "terraform >= 2, < 1"] {
        let output =
            Project::new(&format!("{TOFU_FUNCTION}#- .tf-analyzer.toml\nruntime = \"{written}\"")).run(&["check"]);
        assert!(output.code == 2 && output.stderr.contains(&format!("`runtime` has `{written}`")), "{}", output.stderr);
    }
}
