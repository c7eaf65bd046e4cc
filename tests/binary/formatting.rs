//! Formatting, by `tf-analyzer fmt` and in the editor.

use expect_test::expect;
use serde_json::json;

use crate::support::{Client, Project};

const UNTIDY: &str = "locals {\n a=\"${var.é}\"\n}\nlocals {\n b=2\n}\n";
const TIDY: &str = "locals {\n  a = var.é\n}\nlocals {\n  b = 2\n}\n";

#[test]
fn formats_the_files_that_terraform_would() {
    let project = Project::new("");
    let untouched = [".terraform/modules/a/main.tf", "terragrunt.hcl", "notes.txt"];
    let formatted = ["a/b/main.tofu", "find.tfquery.hcl", "main.tf", "prod.tfvars", "tests/a.tftest.hcl"];
    untouched.iter().chain(&formatted).for_each(|name| project.write(name, UNTIDY));
    let listed = project.run(&["fmt", "--check"]);
    assert_eq!(
        (listed.code, listed.stdout.lines().collect(), &*project.read("main.tf")),
        (1, formatted.to_vec(), UNTIDY)
    );
    assert_eq!(project.run(&["fmt"]).code, 0);
    assert_eq!(
        (formatted.map(|name| project.read(name)), untouched.map(|name| project.read(name))),
        ([TIDY; 5].map(String::from), [UNTIDY; 3].map(String::from))
    );
    assert_eq!(project.run(&["fmt", "--check"]).code, 0);
    project.run(&["fmt", "terragrunt.hcl"]);
    assert!(project.read("terragrunt.hcl").contains("  a = \"${var.é}\""));
}

#[test]
fn formats_standard_input() {
    let project = Project::new("");
    assert_eq!(project.run_with_input(&["fmt", "-"], UNTIDY).stdout, TIDY);
    assert_eq!(project.run_with_input(&["fmt", "--check", "-"], UNTIDY).code, 1);
}

#[test]
fn shows_a_diff() {
    expect![[r#"
        --- old/main.tf
        +++ new/main.tf
        @@ -1,2 +1,2 @@
        -a=1
        +a = 1
         b = 2
    "#]]
    .assert_eq(&Project::new("a=1\nb = 2\n").run(&["fmt", "--check", "--diff"]).stdout);
}

#[test]
fn leaves_a_broken_file_alone_and_goes_on() {
    let project = Project::new(&format!("#- broken.tf\na=1\nb = [\n#- main.tf\n{UNTIDY}"));
    let output = project.run(&["fmt"]);
    assert!(output.code == 2 && output.stderr.contains("cannot format `broken.tf`: line 2: "), "{}", output.stderr);
    assert_eq!((&*project.read("broken.tf"), &*project.read("main.tf")), ("a=1\nb = [\n", TIDY));
}

#[cfg(unix)]
#[test]
fn keeps_links_and_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&format!("#- shared/real.tf\n{UNTIDY}"));
    fs::set_permissions(project.path("shared/real.tf"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("shared/real.tf", project.path("link.tf")).unwrap();
    assert_eq!(project.run(&["fmt", "link.tf"]).code, 0);
    assert!(project.path("link.tf").is_symlink());
    assert_eq!(project.read("shared/real.tf"), TIDY);
    assert_eq!(fs::metadata(project.path("shared/real.tf")).unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn the_server_formats_a_range_or_the_document() {
    let project = Project::new(UNTIDY);
    let mut client = Client::start(&project);
    client.open("main.tf");
    let mut params = client.document("main.tf");
    params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
    params["range"] = json!({ "start": client.cursor("main.tf", "$0b=2")["position"], "end": client.cursor("main.tf", "b=2$0")["position"] });
    let edits = client.request("textDocument/rangeFormatting", params.clone());
    client.apply("main.tf", &edits);
    assert_eq!(client.text("main.tf"), UNTIDY.replace(" b=2", "  b = 2"));
    let edits = client.request("textDocument/formatting", params);
    client.apply("main.tf", &edits);
    assert_eq!(client.text("main.tf"), TIDY);
}
