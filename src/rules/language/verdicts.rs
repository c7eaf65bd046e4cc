//! Holds the rules, and Terraform itself, against the small modules in `tests/configurations/`.
//!
//! A line there is a verdict and a module in the form of a fixture, with `; ` for a line break.
//!
//! | Verdict | `init` and `plan` | We report |
//! |---|---|---|
//! | `accepted` | Succeed | No error and no warning |
//! | `doubtful` | Succeed | What fails with other values, or at a later step |
//! | `refused` | Fail | An error or a warning |
//! | `missed` | Fail | Nothing |

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::module::fixture::Fixture;
use crate::rules::Severity;
use crate::rules::testing::findings;

const TABLES: [&str; 4] = [
    include_str!("../../../tests/configurations/addresses.txt"),
    include_str!("../../../tests/configurations/declarations.txt"),
    include_str!("../../../tests/configurations/ephemeral.txt"),
    include_str!("../../../tests/configurations/providers.txt"),
];

/// Asserts that `objects` holds for just the modules that have one of the `verdicts`.
fn assert_objects_to(verdicts: [&str; 2], objects: impl Fn(&Fixture) -> bool) {
    let lines = TABLES.iter().flat_map(|table| table.lines()).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_wrong = |line: &&str| {
        let (verdict, module) = line.split_once(' ').unwrap();
        let text = module.trim().replace("{ ", "{\n").replace(" }", "\n}").replace("; ", "\n") + "\n";
        objects(&Fixture::new(&text)) != verdicts.contains(&verdict)
    };
    let wrong = Vec::from_iter(lines.filter(is_wrong));
    assert!(wrong.is_empty(), "these have another verdict:\n{}", wrong.join("\n"));
}

fn terraform_succeeds(folder: &Path, step: &str) -> bool {
    let mut terraform = Command::new("terraform");
    terraform.args([step, "-input=false"]).current_dir(folder).env("CHECKPOINT_DISABLE", "1");
    terraform.output().expect("terraform is on the path").status.success()
}

#[test]
fn the_rules_agree_with_the_verdicts() {
    assert_objects_to(["refused", "doubtful"], |fixture| {
        findings(fixture).iter().any(|finding| finding.severity <= Severity::Warning)
    });
}

#[test]
#[ignore = "needs terraform and the random and tls providers; .ci/run runs it"]
fn terraform_agrees_with_the_verdicts() {
    assert_objects_to(["refused", "missed"], |fixture| {
        let (folder, root) = (tempfile::tempdir().unwrap(), &fixture.module().module.directory);
        for file in &fixture.files {
            let path = folder.path().join(file.path.strip_prefix(root).unwrap());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, file.tree.text.as_bytes()).unwrap();
        }
        !["init", "plan"].into_iter().all(|step| terraform_succeeds(folder.path(), step))
    });
}
