//! Runs `check` on every folder under `tests/cases/*/`.
//!
//! A line that ends in `# expect: CODE...` must start a diagnostic of each code. No other line may
//! start an error or a warning. The comments are removed before the run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use regex::bytes::Regex;

use crate::support::Project;

/// A file's name, a line and a code.
type Expectation = (String, u64, String);

#[test]
fn every_case_gets_the_diagnostics_that_it_expects() {
    let groups = folders_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let cases: Vec<PathBuf> = groups.iter().flat_map(|group| folders_in(group)).collect();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.par_iter().flat_map(|case| failures(case)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn failures(case: &Path) -> Vec<String> {
    let project = Project::new("");
    let expected = copy_without_expectations(case, &project);
    let output = project.run(&["check", "--format", "json"]);
    assert!(output.code < 2, "{}: {}", case.display(), output.stderr);
    let (mut missed, mut failures) = (expected.clone(), Vec::new());
    for diagnostic in output.json()["diagnostics"].as_array().unwrap() {
        let [file, code] = [&diagnostic["range"]["filename"], &diagnostic["code"]].map(|text| text.as_str().unwrap());
        let line = diagnostic["range"]["start"]["line"].as_u64().unwrap();
        missed.remove(&(file.to_owned(), line, code.to_owned()));
        let is_marked =
            expected.iter().any(|(marked_file, marked_line, _)| (marked_file.as_str(), *marked_line) == (file, line));
        if !is_marked && (diagnostic["severity"] == "error" || diagnostic["severity"] == "warning") {
            failures.push(format!(
                "{}:{line}: false alarm {code}: {}",
                case.join(file).display(),
                diagnostic["summary"]
            ));
        }
    }
    failures.extend(
        missed.into_iter().map(|(file, line, code)| format!("{}:{line}: missed {code}", case.join(file).display())),
    );
    failures
}

fn copy_without_expectations(case: &Path, project: &Project) -> BTreeSet<Expectation> {
    let comment = Regex::new(r"[ \t]*# expect: ([a-z0-9 -]+)(\r?\n?)$").unwrap();
    let mut expected = BTreeSet::new();
    let entries =
        ignore::WalkBuilder::new(case).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    for path in entries.filter(|path| path.is_file()) {
        let name = path.strip_prefix(case).unwrap().to_str().unwrap().replace('\\', "/");
        let mut stripped = Vec::new();
        for (number, line) in (1..).zip(fs::read(&path).unwrap().split_inclusive(|&byte| byte == b'\n')) {
            if let Some(found) = comment.captures(line) {
                let codes = str::from_utf8(&found[1]).unwrap().split_whitespace();
                expected.extend(codes.map(|code| (name.clone(), number, code.to_owned())));
            }
            stripped.extend_from_slice(&comment.replace(line, b"$2"));
        }
        project.write(&name, stripped);
    }
    expected
}
