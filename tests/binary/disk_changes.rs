//! The server notices changes on disk with no word from the client.

use std::fs;

use serde_json::json;

use crate::support::{Client, Project, lock_file};

const USES_NAME: &str = "output \"name\" { value = var.name }\n";
const DECLARES_NAME: &str = "variable \"name\" {}\n";
const CALLS_CHILD: &str = "module \"child\" {\n  source = \"./modules/child\"\n  name = 1\n}\n";

#[test]
fn created_changed_renamed_and_deleted_files() {
    let project = Project::new(USES_NAME);
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &["1 unknown-reference"]);

    project.write("a.tf", DECLARES_NAME);
    client.wait_for("main.tf", &[]);

    project.write("a.tf", "output \"a\" { value = var.a }\n");
    client.wait_for("main.tf", &["1 unknown-reference"]);
    client.wait_for("a.tf", &["1 unknown-reference"]);

    fs::rename(project.path("a.tf"), project.path("b.tf")).unwrap();
    client.wait_for("a.tf", &[]);
    client.wait_for("b.tf", &["1 unknown-reference"]);

    fs::remove_file(project.path("b.tf")).unwrap();
    client.wait_for("b.tf", &[]);
}

#[test]
fn an_open_file_that_is_deleted_counts_until_it_is_closed() {
    let project = Project::new(&format!("{USES_NAME}#- a.tf\n{DECLARES_NAME}"));
    let mut client = Client::start(&project);
    ["main.tf", "a.tf"].into_iter().for_each(|name| client.open(name));
    fs::remove_file(project.path("a.tf")).unwrap();
    client.edit("a.tf", 0..0, "output \"a\" { value = var.a }\n");
    client.wait_for("a.tf", &["1 unknown-reference"]);
    client.wait_for("main.tf", &[]);
    client.close("a.tf");
    client.wait_for("a.tf", &[]);
    client.wait_for("main.tf", &["1 unknown-reference"]);
}

#[test]
fn an_open_file_that_is_renamed_is_not_declared_twice() {
    let project = Project::new(&format!("#- a.tf\n{USES_NAME}"));
    let mut client = Client::start(&project);
    client.open("a.tf");
    client.wait_for("a.tf", &["1 unknown-reference"]);
    fs::copy(project.path("a.tf"), project.path("b.tf")).unwrap();
    client.wait_for("b.tf", &["1 duplicate-declaration", "1 unknown-reference"]);
    fs::remove_file(project.path("a.tf")).unwrap();
    client.wait_for("b.tf", &["1 unknown-reference"]);

    client.open_text("new.tf", "output \"name\" { value = 1 }\n");
    client.wait_for("new.tf", &["1 duplicate-declaration"]);
}

#[test]
fn a_branch_switch_that_replaces_folders() {
    let project = Project::new(&format!("{CALLS_CHILD}#- modules/child/main.tf\n{DECLARES_NAME}"));
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &[]);
    for round in 0..10 {
        match round % 2 {
            0 => fs::remove_dir_all(project.path("modules")).unwrap(),
            _ => fs::rename(project.path("modules"), project.path(&format!("old-{round}"))).unwrap(),
        }
        project.write("modules/child/main.tf", "locals {}\n");
        client.wait_for("main.tf", &["3 unknown-argument"]);
        project.write("modules/child/main.tf", DECLARES_NAME);
        client.wait_for("main.tf", &[]);
    }
}

#[test]
fn init_downloads_a_module_and_locks_a_provider() {
    let project = Project::new(
        "module \"net\" {\n  source = \"acme/net/aws\"\n  nope = 1\n}\nresource \"random_pet\" \"a\" { nope = 1 }\n",
    );
    let mut client = Client::start(&project);
    client.open("main.tf");
    client.wait_for("main.tf", &["5 unknown-argument"]);

    project.write(".terraform/modules/net/main.tf", "locals {}\n");
    let record =
        json!({ "Key": "net", "Source": "registry.terraform.io/acme/net/aws", "Dir": ".terraform/modules/net" });
    project.write(".terraform/modules/modules.json", json!({ "Modules": [record] }).to_string());
    client.wait_for("main.tf", &["3 unknown-argument", "5 unknown-argument"]);

    project.write(".terraform.lock.hcl", lock_file("hashicorp/random", "99.0.0"));
    client.wait_for("main.tf", &["3 unknown-argument"]);

    fs::remove_dir_all(project.path(".terraform")).unwrap();
    client.wait_for("main.tf", &[]);
}

#[cfg(unix)]
#[test]
fn the_targets_of_links() {
    use std::os::unix::fs::symlink;
    let project = Project::new(&format!("#- real/main.tf\n{USES_NAME}#- shared/variables.tf\n"));
    symlink("real", project.path("linked")).unwrap();
    symlink("../shared/variables.tf", project.path("real/variables.tf")).unwrap();
    let mut client = Client::start(&project);
    client.open("linked/main.tf");
    for _ in 0..2 {
        client.wait_for("linked/main.tf", &["1 unknown-reference"]);
        project.write("shared/variables.tf", DECLARES_NAME);
        client.wait_for("linked/main.tf", &[]);
        project.write("shared/variables.tf", "");
    }
    client.wait_for("linked/main.tf", &["1 unknown-reference"]);
    project.write("real/more.tf", DECLARES_NAME);
    client.wait_for("linked/main.tf", &[]);
}
