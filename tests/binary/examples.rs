//! Holds `examples/` to its comments and to its README.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::Project;

fn copied() -> Project {
    let (project, top) = (Project::new(""), Path::new(env!("CARGO_MANIFEST_DIR")));
    let entries = ignore::WalkBuilder::new(top.join("examples")).standard_filters(false).build();
    for path in entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        project.write(path.strip_prefix(top).unwrap().to_str().unwrap(), text);
    }
    project
}

#[test]
fn each_deliberate_mistake_is_found_and_nothing_else() {
    let project = copied();
    assert_eq!(
        project.findings(&["examples"]),
        [
            "examples/azurerm/main.tf:30 error scale-min-above-max",
            "examples/azurerm/main.tf:44 warning scale-metadata-typo",
            "examples/azurerm/main.tf:48 warning scale-undeclared-secret",
            "examples/environments/prod.tfvars:5 warning aws-fargate-size",
            "examples/harness/main.tf:39 warning flag-unknown-operator",
            "examples/harness/main.tf:74 warning flag-unknown-variation",
            "examples/harness/main.tf:85 error invalid-value",
            "examples/kafka/main.tf:31 error acl-cluster-name",
            "examples/kafka/main.tf:34 warning acl-operation-mismatch",
            "examples/kafka/main.tf:54 warning acl-shadowed-allow",
            "examples/policy/main.tf:10 error allowed-regions",
            "examples/policy/main.tf:25 warning no-public-subnets",
            "examples/policy/main.tf:26 warning required-tags",
        ]
    );
    assert_eq!(project.run(&["fmt", "--check", "examples"]).code, 0);
}

#[test]
fn each_command_in_the_readme_prints_what_it_shows() {
    let project = copied();
    project.git(".", "init --quiet --initial-branch main");
    project.commit(".");
    let (readme, commit) = (project.read("examples/README.md"), Regex::new(r"\b[0-9a-f]{10}\b").unwrap());
    let sessions = readme.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let steps = Vec::from_iter(sessions.flat_map(|session| session.split("\n$ ").skip(1)));
    assert!(!steps.is_empty());
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(arguments) = command.strip_prefix("git ") {
            project.git(".", arguments);
        } else {
            let output = project.run(&Vec::from_iter(command.strip_prefix("tf-analyzer ").unwrap().split(' ')));
            assert_eq!(commit.replace(output.stdout.trim_end(), "COMMIT"), shown, "{command}: {}", output.stderr);
        }
    }
    project.git(".", "diff --exit-code");
}
