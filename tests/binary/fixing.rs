//! `check --fix`, `check --diff`, and ignore comments that silence nothing.

use expect_test::expect;

use crate::support::{Client, Project, QUEUE, lock_file};

const UNTIDY: &str = r#"terraform {
  backend "local" {}
}

variable "pw" {
  sensitive = true
}

locals {
  kept         = 1
  first_unused = 2
  password     = sensitive("hunter2")
}

output "pw" {
  value = [var.pw, local.kept] # tf-analyzer: ignore unknown-reference
}

output "typo" {
  value = local.kpet
}

locals {
  last_unused = local.first_unused
}
"#;

#[test]
fn fixes_what_is_safe_and_reports_the_rest() {
    let project = Project::new(UNTIDY);
    assert!(project.run(&["check"]).stdout.ends_with("`--fix` mends 2 of them\n"));
    let output = project.run(&["check", "--fix", "--format", "json"]);
    assert_eq!((output.code, output.findings()), (1, vec!["main.tf:19 error unknown-reference".to_owned()]));
    expect![[r#"
        main.tf: Remove local value `password`
        main.tf: Mark the output as sensitive
        main.tf: Remove local value `last_unused`
        main.tf: Remove local value `first_unused`
        main.tf: Stop ignoring `unknown-reference`
        Fixed 5 findings in 1 file
        terraform {
          backend "local" {}
        }

        variable "pw" {
          sensitive = true
        }

        locals {
          kept = 1
        }

        output "pw" {
          value     = [var.pw, local.kept]
          sensitive = true
        }

        output "typo" {
          value = local.kpet
        }
    "#]]
    .assert_eq(&(output.stderr + &project.read("main.tf")));
    assert_eq!(project.run(&["fmt", "--check"]).code, 0);
    assert_eq!(project.run(&["check", "--fix"]).stderr, "Fixed 0 findings in 0 files\n");
}

#[test]
fn a_diff_writes_nothing_and_hides_secrets() {
    let project = Project::new(UNTIDY);
    let output = project.run(&["check", "--fix", "--diff"]);
    assert_eq!((output.code, &*project.read("main.tf")), (1, UNTIDY));
    assert_eq!(project.run(&["check", "--diff"]).stdout, output.stdout);
    expect![[r#"
        --- old/main.tf
        +++ new/main.tf
        @@ -7,19 +7,14 @@
         }

         locals {
        -  kept         = 1
        -  first_unused = 2
        -  password     = sensitive(*********)
        +  kept = 1
         }

         output "pw" {
        -  value = [var.pw, local.kept] # tf-analyzer: ignore unknown-reference
        +  value     = [var.pw, local.kept]
        +  sensitive = true
         }

         output "typo" {
           value = local.kpet
        -}
        -
        -locals {
        -  last_unused = local.first_unused
         }
        Checked 1 file: 1 error, after these fixes
    "#]]
    .assert_eq(&(output.stdout.replace("\n \n", "\n\n") + &output.stderr));
    let exit_code = |text| Project::new(text).run(&["check", "--diff"]).code;
    assert_eq!(["locals { a = 1 }\n", "variable \"a\" {}\n"].map(exit_code), [1, 0]);
}

#[cfg(unix)]
#[test]
fn leaves_alone_what_is_not_its_to_change() {
    let spare = "locals { spare = 1 }\n";
    let project = Project::new(&format!(
        "#- a/main.tf\n{spare}#- b/main.tf -> ../a/main.tf\n#- excluded/main.tf\n{spare}#- unnamed/main.tf\n{spare}\
         #- accepted/main.tf\n{spare}#- .tf-analyzer.toml\nexclude = [\"excluded\"]\nbaseline = \"baseline.jsonl\"\n"
    ));
    assert_eq!(project.run(&["check", "accepted", "--hints", "--write-baseline", "baseline.jsonl"]).code, 0);
    project.write("latin/main.tf", [b"# caf\xe9\n\n", spare.as_bytes()].concat());
    let output = project.run(&["check", "--fix", "a", "b", "excluded", "accepted", "latin"]);
    let expected = "Fixed 0 findings in 0 files\nerror: cannot fix `latin/main.tf`: line 1 is not UTF-8 text\n";
    assert_eq!((output.code, &*output.stderr), (2, expected));
    for folder in ["a", "excluded", "unnamed", "accepted"] {
        assert_eq!(project.read(&format!("{folder}/main.tf")), spare);
    }
}

fn unused_ignores(project: &Project, arguments: &[&str]) -> usize {
    let report = project.run(&[&["check", "--format", "json"], arguments].concat()).json();
    report["diagnostics"].as_array().unwrap().iter().filter(|found| found["code"] == "unused-ignore").count()
}

#[test]
fn a_comment_that_some_environment_may_need_is_not_unused() {
    let project = Project::new(&QUEUE.replace("= var.timeout", "= var.timeout # tf-analyzer: ignore invalid-value"));
    assert_eq!(unused_ignores(&project, &[]), 0);
    project.write("dev.tfvars", "stage = \"dev\"\ntimeout = 1\n");
    project.write("prod.tfvars", "stage = \"prod\"\ntimeout = 99999\n");
    for arguments in [&[][..], &["--environment", "dev"], &["--var", "timeout=1"]] {
        assert_eq!(unused_ignores(&project, arguments), 0, "{arguments:?}");
    }
    project.write("prod.tfvars", "stage = \"prod\"\ntimeout = 2\n");
    assert_eq!(unused_ignores(&project, &[]), 1);
}

#[test]
fn a_comment_for_a_provider_or_a_rule_that_did_not_run_is_not_unused() {
    let project =
        Project::new("resource \"aws_sqs_queue\" \"a\" {\n  name = \"a\" # tf-analyzer: ignore deprecated\n}\n");
    assert_eq!(unused_ignores(&project, &[]), 1);
    project.write(".tf-analyzer.toml", "[rules]\ndeprecated = \"off\"\n");
    assert_eq!(unused_ignores(&project, &[]), 0);
    project.write(".tf-analyzer.toml", "");
    project.write(".terraform.lock.hcl", lock_file("hashicorp/aws", "6.46.0"));
    assert_eq!(unused_ignores(&project, &["--no-providers"]), 0);
}

#[test]
fn the_editor_tells_when_a_comment_is_no_longer_needed() {
    let project = Project::new("output \"a\" { value = var.a } # tf-analyzer: ignore unknown-reference\n");
    let mut client = Client::start(&project);
    client.open("main.tf");
    let mut codes_after = |old: &str, new: &str| {
        client.replace("main.tf", old, new);
        Vec::from_iter(client.diagnostics("main.tf").iter().map(|found| found["code"].as_str().unwrap().to_owned()))
    };
    assert_eq!(codes_after("output", "\noutput"), [""; 0]);
    assert_eq!(codes_after("output", "\noutput"), [""; 0]);
    assert_eq!(codes_after("var.a", "1"), ["unused-ignore"]);
}
