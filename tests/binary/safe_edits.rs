//! A rename or a removal reaches every user, or is refused with the name of what it could not follow.

use serde_json::json;

use crate::support::{Client, Project};

const MODULE: &str = "#- infra/main.tf\nvariable \"env\" {}\noutput \"id\" { value = var.env }\n";

fn with(files: &str) -> Project {
    Project::new(&format!("{MODULE}{files}"))
}

#[test]
fn a_rename_reaches_value_files_json_tests_and_computed_sources() {
    for (name, text) in [
        ("envs/prod.tfvars", "env = 1\n"),
        ("config/prod/infra.tfvars.json", "{\"env\": 1}\n"),
        ("infra/tests/a.tftest.json", "{\"run\": {\"a\": {\"variables\": {\"env\": 1}}}}\n"),
        ("app/main.tf", "locals { s = \"../infra\" }\nmodule \"m\" {\nsource = local.s\nenv = 1\n}\n"),
        ("app/a.tftest.hcl", "run \"a\" {\nmodule { source = \"../infra\" }\nvariables { env = 1 }\n}\n"),
    ] {
        let project = with(&format!("#- app/other.tf\n#- {name}\n{text}"));
        assert_eq!(project.rename("infra/main.tf", "$0env", "stage").unwrap().len(), 2, "{name}");
        assert_eq!(project.read(name), text.replace("env", "stage"));
        assert_eq!(project.findings(&[]), [""; 0], "{name}");
    }
}

#[test]
fn a_value_file_takes_the_rename_to_every_root_that_it_serves() {
    let files = "#- web/main.tf\nvariable \"env\" {}\nvariable \"zone\" { default = 1 }\n\
        #- envs/all.tfvars\nenv = 1\n#- envs/backend.tfvars\nbucket = 1\nkey = 2\nenv = 3\n";
    let edited = with(files).rename("envs/all.tfvars", "$0env", "stage").unwrap();
    assert_eq!(edited, ["envs/all.tfvars", "infra/main.tf", "web/main.tf"]);

    let other_root = "#- web/main.tf\nvariable \"zone\" { default = 1 }\nvariable \"size\" {}\n\
        #- envs/all.tfvars\nenv = 1\nsize = 2\n";
    assert_eq!(
        with(other_root).rename("infra/main.tf", "$0env", "zone").unwrap_err(),
        "the name `zone` is taken: envs/all.tfvars would also set the variable at web/main.tf:1"
    );
}

#[test]
fn a_key_is_wrong_only_if_no_root_takes_it() {
    let project = Project::new(
        r#"
#- a/main.tf
variable "size" { type = number }
variable "zones" { type = list(string) }
#- b/main.tf
variable "size" { type = string }
variable "region" {}
#- envs/prod.tfvars
size   = "large"
zones  = "one"
region = "west"
regoin = "east"
#- envs/other.tfvars
cluster = 1
"#,
    );
    assert_eq!(
        project.findings(&[]),
        ["envs/prod.tfvars:2 warning type-mismatch", "envs/prod.tfvars:4 warning unknown-argument"]
    );
    let mut client = Client::start(&project);
    client.open("envs/prod.tfvars");
    client.wait_for("envs/prod.tfvars", &["2 type-mismatch", "4 unknown-argument"]);
    let status = client.request("tf-analyzer/status", client.document("envs/prod.tfvars"));
    let explanation = "`other.tfvars` fits the variables of no root module, so only its syntax is checked";
    assert_eq!(status["valueFiles"][0], json!({ "name": "other.tfvars", "roots": [], "explanation": explanation }));
    assert_eq!(status["valueFiles"][1]["roots"], json!(["../a", "../b"]));
}

#[test]
fn a_refusal_names_what_could_not_be_followed() {
    let unit = "#- live/terragrunt.hcl\nterraform { source = \"../infra//\" }\n";
    let state = "#- web/main.tf\ndata \"terraform_remote_state\" \"a\" {}\n";
    for (renamed, files, named) in [
        ("env", "#- envs/a.tfvars\ncluster = 1\nsize = 2\nenv = 3\n".to_owned(), "envs/a.tfvars:3"),
        (
            "env",
            "#- app/main.tf\nmodule \"m\" {\nsource = lower(\"../infra\")\nenv = 1\n}\n".to_owned(),
            "app/main.tf:3",
        ),
        ("env", "#- infra/tests/a.tftest.hcl\nvariables {\nenv 1\n}\n".to_owned(), "tests/a.tftest.hcl:2"),
        ("env", format!("{unit}inputs = local.a\nlocals {{ a = {{ env = 1 }} }}\n"), "live/terragrunt.hcl:3"),
        ("env", format!("{unit}#- root.hcl\ninputs = {{ new = 1 }}\n"), "root.hcl:1"),
        ("env", format!("{unit}generate \"a\" {{\ncontents = \"x = var.env\"\n}}\n"), "live/terragrunt.hcl:3"),
        ("env", "#- .github/workflows/a.yml\nenv:\n  TF_VAR_env: prod\n".to_owned(), "workflows/a.yml:2"),
        ("env", "#- Makefile\nplan:\n\tterraform plan -var 'env=prod'\n".to_owned(), "Makefile:2"),
        (
            "id",
            format!("{unit}#- web/terragrunt.hcl\ninputs = {{ a = dependency.a.outputs.id }}\n"),
            "web/terragrunt.hcl:1",
        ),
        ("id", format!("{state}locals {{ a = data.terraform_remote_state.a.outputs.id }}\n"), "web/main.tf:2"),
        (
            "id",
            "#- main.tf\nmodule \"m\" { source = \"./infra\" }\nlocals { a = try(module.m.new, 1) }\n".to_owned(),
            "main.tf:2",
        ),
    ] {
        let refusal = with(&files).rename("infra/main.tf", &format!("\"$0{renamed}"), "new").unwrap_err();
        assert!(refusal.contains(named), "{refusal}");
    }
}

/// Renames a declaration of the module, which here also has the resource `web`.
fn rename_beside(files: &str, name: &str) -> Result<Vec<String>, String> {
    with(&format!("resource \"terraform_data\" \"web\" {{}}\n{files}")).rename(
        "infra/main.tf",
        &format!("\"$0{name}"),
        "new",
    )
}

const UNIT: &str =
    "#- live/a/terragrunt.hcl\nterraform { source = \"../../infra\" }\ninclude { path = find_in_parent_folders() }\n";

#[test]
fn a_generated_copy_counts_only_for_the_file_that_its_path_can_name() {
    let rename = |path: &str, copied: &str| {
        let root = format!("#- live/terragrunt.hcl\ngenerate \"a\" {{ contents = file({path}) }}\n");
        rename_beside(&format!("{UNIT}{root}{copied}"), "env")
    };
    for path in ["\"main.tf\"", "\"${get_parent_terragrunt_dir()}/main.tf\"", "\"${local.a}/other.tf\""] {
        let copied = "#- live/main.tf\nvariable \"zone\" {}\noutput \"env\" { value = 1 }\n";
        assert_eq!(rename(path, copied).unwrap(), ["infra/main.tf"], "{path}");
    }
    for (path, copied, named) in [
        ("\"../infra/main.tf\"", "", "live/terragrunt.hcl:1"),
        ("\"../../infra/main.tf\"", "", "live/terragrunt.hcl:1"),
        ("\"${local.a}/main.tf\"", "", "live/terragrunt.hcl:1"),
        ("local.a", "", "live/terragrunt.hcl:1"),
        ("\"a.tftpl\"", "#- live/a.tftpl\n\nlocals { a = var.env }\n", "live/a.tftpl:2"),
        ("\"a.tftpl\"", "#- live/a/a.tftpl\n\nvariable \"new\" {}\n", "live/a/a.tftpl:2"),
    ] {
        let refusal = rename(path, copied).unwrap_err();
        assert!(refusal.contains(named), "{path}: {refusal}");
    }
    let elsewhere = "#- live/terragrunt.hcl\nterraform { source = \"a/b/c\" }\n\
        generate \"a\" { contents = file(\"../infra/main.tf\") }\n";
    assert!(rename_beside(elsewhere, "env").unwrap_err().contains("live/terragrunt.hcl:2"));
}

#[test]
fn an_output_counts_only_where_the_dependency_may_be_its_module() {
    let rename = |path: &str, read: &str| {
        let reader = format!("dependency \"d\" {{ config_path = {path} }}\ninputs = {read}\n");
        let other = "#- live/b/terragrunt.hcl\nterraform { source = \"../../web\" }\n#- web/main.tf\n";
        rename_beside(&format!("{UNIT}{other}#- live/c/terragrunt.hcl\n{reader}"), "id")
    };
    for read in ["{ a = dependency.d.outputs.id }", "dependency.d.outputs", "merge(dependency.d.outputs, {})"] {
        assert_eq!(rename("\"../b\"", read).unwrap(), ["infra/main.tf"]);
        let is_followed = read.starts_with('{');
        assert_eq!(rename("\"../a\"", read).ok().map(|edited| edited.len()), is_followed.then_some(2), "{read}");
        for path in ["\"../absent\"", "local.path"] {
            assert!(rename(path, read).unwrap_err().contains("live/c/terragrunt.hcl:2"), "{path} {read}");
        }
    }
}

#[test]
fn a_name_that_terragrunt_may_declare_gets_no_fix() {
    let project = with(&format!(
        "output \"a\" {{ value = [var.envs, var.zone] }}\n{UNIT}inputs = {{ zone = 1 }}\n\
         #- live/terragrunt.hcl\ngenerate \"a\" {{ contents = file(\"common.tf\") }}\n\
         #- live/common.tf\nvariable \"envs\" {{}}\n"
    ));
    let mut client = Client::start(&project);
    client.open("infra/main.tf");
    assert_eq!(client.fixes("infra/main.tf", "var.$0envs").len(), 0);
    assert_eq!(client.fixes("infra/main.tf", "var.$0zone")[0]["title"], "Declare variable `zone`");
}

#[test]
fn a_rename_reaches_a_folder_of_values_that_git_ignores() {
    for name in ["infra/secrets/prod.tfvars", "secrets/prod.tfvars"] {
        let project = with(&format!("#- .git/HEAD\n#- .gitignore\nsecrets/\n#- {name}\nenv = 1\n"));
        assert_eq!(project.rename("infra/main.tf", "$0env", "stage").unwrap(), ["infra/main.tf", name]);
    }
}

#[test]
fn indirect_users_are_named_too() {
    let included = "#- live/common.hcl\nterraform { source = \"../../infra\" }\n\
        #- live/a/terragrunt.hcl\ninclude { path = \"../common.hcl\" }\ninputs = { (\"env\") = 1 }\n";
    let computed = "#- stacks/main.tf\n#- live/terragrunt.hcl\nterraform { source = \"../stacks/${local.a}\" }\n\
        inputs = { env = 1 }\n";
    let state = "#- web/main.tf\ndata \"terraform_remote_state\" \"a\" {}\n";
    let stack = "#- a.tfcomponent.hcl\ncomponent \"c\" {\nsource = \"./infra\"\n";
    let outputs = "data.terraform_remote_state.a.outputs";
    let child = "#- web/c/main.tf\nvariable \"a\" {}\nlocals { b = var.a.id }\n";
    for (renamed, files, named) in [
        ("env", included.to_owned(), "live/a/terragrunt.hcl:2"),
        ("env", format!("{stack}inputs = local.all\n}}\n"), "a.tfcomponent.hcl:3"),
        ("id", format!("{stack}}}\n#- b.tfcomponent.hcl\nlocals {{ a = f(component.c) }}\n"), "b.tfcomponent.hcl:1"),
        ("env", computed.to_owned(), "live/terragrunt.hcl:2"),
        ("env", format!("{UNIT}inputs = yamldecode(file(\"v.yaml\"))\n#- live/a/v.yaml\na: 1\nenv: 2\n"), "v.yaml:2"),
        (
            "env",
            format!("{UNIT}inputs = jsondecode(file(find_in_parent_folders(\"v.json\")))\n#- v.json\n{{\"env\": 1}}\n"),
            "v.json:1",
        ),
        (
            "env",
            format!("{UNIT}inputs = dependency.b.outputs\n#- b/main.tf\noutput \"env\" {{ value = 1 }}\n"),
            "live/a/terragrunt.hcl:3",
        ),
        ("web", format!("{UNIT}#- live/a/more.tf\nlocals {{ a = terraform_data.web.id }}\n"), "live/a/more.tf:1"),
        ("web", "#- Makefile\na:\n\tterraform apply -target=terraform_data.web\n".to_owned(), "Makefile:2"),
        ("id", "#- a.sh\nterraform output -json | jq .id.value\n".to_owned(), "a.sh:1"),
        ("id", "#- a.sh\nterragrunt output -raw id\n".to_owned(), "a.sh:1"),
        ("env", "#- a.py\nos.environ[\"TF_VAR_env\"] = 1\n".to_owned(), "a.py:1"),
        ("env", "#- bin/deploy\nexport TF_VAR_env=1\n".to_owned(), "bin/deploy:1"),
        ("env", "#- .env.prod\nTF_VAR_env=1\n".to_owned(), ".env.prod:1"),
        ("id", format!("{state}locals {{ a = {outputs} }}\nlocals {{ b = local.a.id }}\n"), "web/main.tf:3"),
        ("id", format!("{state}module \"c\" {{\nsource = \"./c\"\na = {outputs}\n}}\n{child}"), "web/c/main.tf:2"),
    ] {
        let refusal = rename_beside(&files, renamed).expect_err(&files);
        assert!(refusal.contains(named), "{refusal}");
    }
}

#[test]
fn mentions_that_are_about_another_module_do_not_count() {
    let project = with(
        "#- web/main.tf\nvariable \"env\" {}\n#- web/plan.sh\nterraform plan -var env=1\n\
         #- live/terragrunt.hcl\nterraform { source = \"../web\" }\ninputs = { env = 1 }\n",
    );
    assert_eq!(project.rename("infra/main.tf", "$0env", "stage").unwrap(), ["infra/main.tf"]);
}

#[test]
fn a_file_whose_bytes_an_edit_would_change_is_refused_by_name() {
    let utf16 = Vec::from_iter("\u{feff}env = 1\n".encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [&b"# caf\xe9\nenv = 1\n"[..], &utf16] {
        let project = with("");
        project.write("infra/terraform.tfvars", bytes);
        assert_eq!(
            project.rename("infra/main.tf", "$0env", "stage").unwrap_err(),
            "cannot rename `env`: terraform.tfvars is not saved as UTF-8, so an edit would not keep its other bytes"
        );
        assert_eq!(project.rename("infra/main.tf", "\"$0id", "key").unwrap(), ["infra/main.tf"]);
    }
}

const UNUSED: &str = r#"
#- m/main.tf
variable "idle" {
  validation {
    condition     = var.idle != ""
    error_message = "empty"
  }
}

locals {
  tested = 1
}
#- m/override.tf
variable "idle" { default = "a" }
#- m/tests/a.tftest.hcl
run "a" {
  variables {
    idle = "b"
  }
  assert {
    condition     = local.tested == 1
    error_message = "not one"
  }
}
#- m/envs/prod.tfvars
idle = "c"
#- main.tf
module "m" {
  source = "./m"
  idle   = "d"
}
"#;

#[test]
fn removing_a_variable_removes_all_that_sets_it() {
    let project = Project::new(UNUSED);
    let mut client = Client::start(&project);
    client.open("m/main.tf");
    assert_eq!(client.diagnostics("m/main.tf").len(), 1, "a test reads the local value");
    let removal = client.fixes("m/main.tf", "\"$0idle").remove(0);
    let edited = project.save_edit(&removal["edit"]);
    assert_eq!(edited, ["m/envs/prod.tfvars", "m/main.tf", "m/override.tf", "m/tests/a.tftest.hcl", "main.tf"]);
    assert!(edited.iter().all(|name| !project.read(name).contains("idle")));
    assert_eq!(project.findings(&[]), [""; 0]);
}

#[test]
fn a_removal_that_is_left_until_it_is_picked_says_why_it_is_refused() {
    let project = Project::new(UNUSED);
    let support = json!({
        "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } },
        "dataSupport": true,
        "resolveSupport": { "properties": ["edit"] },
    });
    let mut client =
        Client::start_with(&project, json!({ "capabilities": { "textDocument": { "codeAction": support } } }));
    client.open("m/main.tf");
    let removal = client.fixes("m/main.tf", "\"$0idle").remove(0);
    assert_eq!(removal["edit"], json!(null));
    assert_eq!(client.request("codeAction/resolve", removal.clone())["edit"]["changes"].as_object().unwrap().len(), 5);

    project.write("m/a.auto.tfvars.json", "{\"idle\": \"e\"}");
    let id = client.begin("codeAction/resolve", removal);
    assert_eq!(
        client.response(id)["error"]["message"],
        "cannot remove `idle`: it is written in JSON at a.auto.tfvars.json:1"
    );
}
