//! `schema print`, and `schema build` from what it prints.

use std::fs;
use std::path::Path;

use crate::support::Project;

#[test]
fn a_printed_bundle_builds_into_the_same_bytes() {
    let project = Project::new("");
    let printed = project.run(&["schema", "print", "hashicorp/helm", "2"]).stdout;
    assert!(printed.starts_with("provider hashicorp/helm version=2."), "{printed}");
    project.write("helm.txt", &printed);
    assert_eq!(project.run(&["schema", "build", "--text", "helm.txt", "-o", "built"]).code, 0);
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/bundles/helm-2.bundle");
    assert!(fs::read(project.path("built")).unwrap() == fs::read(shipped).unwrap());
    assert_eq!(project.run(&["schema", "print", "built"]).stdout, printed);
}

#[test]
fn says_why_it_cannot_print_or_build() {
    let project = Project::new("");
    project.write("bad.txt", "provider acme/acme\nresource acme_anvil\n  attribute mass\n");
    let error = |arguments: &[&str]| {
        let output = project.run(&[&["schema"][..], arguments].concat());
        assert_eq!(output.code, 2);
        output.stderr
    };
    assert_eq!(error(&["print", "acme/acme"]), "error: `acme/acme` is neither a file nor bundled\n");
    assert!(error(&["print", "helm", "2.0.0"]).starts_with("error: `hashicorp/helm` 2.0.0 is not bundled, only 2."));
    assert!(error(&["print", "bad.txt"]).starts_with("error: cannot read `bad.txt`: not a schema archive"));
    assert_eq!(
        error(&["build", "--text", "bad.txt", "-o", "built"]),
        "error: cannot read `bad.txt`: line 3: `attribute` lacks its type\n"
    );
}
