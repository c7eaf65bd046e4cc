//! Generated Container Apps modules, in which few blocks read each other.

use std::time::Duration;

use serde_json::{Value, json};

use crate::measure::{median, resident};
use crate::support::{self, Client, Project};

/// Even, so that the edits undo each other.
const SAMPLES: usize = 100;
const APP: &str = r#"
resource "azurerm_container_app" "app_N" {
  name                         = "app-N"
  resource_group_name          = lower("Group-${local.team_N}")
  container_app_environment_id = var.environment_id
  revision_mode                = "Single"

  template {
    min_replicas = 1

    container {
      name   = "web"
      image  = "registry.example/web:N"
      cpu    = 0.25
      memory = "0.5Gi"
    }
  }
}

locals {
  team_N = "team-N"
}

output "url_N" {
  value = azurerm_container_app.app_N.latest_revision_fqdn
}
"#;
const ACLS: &str = r#"
resource "kafka_acl" "read" {
  count               = N
  resource_type       = "Topic"
  resource_name       = "topic-${count.index}"
  acl_principal       = "User:service-${count.index % 50}"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = count.index % 5 == 0 ? "Deny" : "Allow"
}
"#;

pub fn report() {
    print!("| Open file | Other modules | First completion | Edit | Edit that every block reads ");
    println!("| Completion | Hover | Resident |\n|---|---|---|---|---|---|---|---|");
    for (lines, modules) in [(1_000, 0), (10_000, 0), (1_000, 2_000)] {
        edit(&workspace(lines, modules), lines, modules);
    }
    println!("\n| `check` of | Time | Ten times as much |\n|---|---|---|");
    check("One file of 10,000 lines", |scale| workspace(10_000 * scale, 0));
    check("200 modules of 500 lines", |scale| workspace(0, 200 * scale));
    check("5,000 ACL instances", |scale| Project::new(&ACLS.replace('N', &(5_000 * scale).to_string())));
}

fn module(lines: usize) -> String {
    let apps = (0..lines / APP.lines().count()).map(|number| APP.replace('N', &number.to_string()));
    format!("variable \"environment_id\" {{\n  type = string\n}}\n{}", apps.collect::<String>())
}

fn workspace(lines: usize, modules: usize) -> Project {
    let project = Project::new(&module(lines));
    (0..modules).for_each(|number| project.write(&format!("modules/m{number}/main.tf"), module(500)));
    project
}

fn edit(project: &Project, lines: usize, modules: usize) {
    let text = project.read("main.tf");
    let argument = "min_replicas = 1\n";
    let cursor = text.match_indices(argument).map(|(at, _)| at + argument.len()).find(|&at| at > text.len() / 2);
    let cursor = cursor.unwrap_or_default();
    let at = |offset: usize| json!({ "textDocument": { "uri": project.uri("main.tf") }, "position": support::position(&text, offset) });
    let (completing, hovering) = (at(cursor), at(cursor - 10));
    let start = || {
        let mut client = Client::start(project);
        client.open_text("main.tf", &text);
        let offered: Value = client.request("textDocument/completion", completing.clone());
        assert!(offered.to_string().contains("max_replicas"), "{offered}");
        client
    };
    let first_completion = median(9, || drop(start()));
    let mut client = start();
    client.diagnostics("main.tf");
    let completion = median(SAMPLES, || drop(client.request("textDocument/completion", completing.clone())));
    let hover = median(SAMPLES, || drop(client.request("textDocument/hover", hovering.clone())));
    let edit = keystroke(&mut client, cursor);
    let wide_edit = keystroke(&mut client, text.find("  type = string").unwrap_or_default());
    client.request("workspace/symbol", json!({ "query": "app_7" }));
    let memory = resident(&client).unwrap_or_else(|| "not measured".into());
    let times = [first_completion, edit, wide_edit, completion, hover].map(|time| format!("{time:.1?}"));
    println!("| {lines} lines | {modules} | {} | {memory} |", times.join(" | "));
}

/// From adding or removing a misspelt argument at the start of a line to the diagnostics that show it.
fn keystroke(client: &mut Client, offset: usize) -> Duration {
    let typo = "  max_replica = 2\n";
    median(SAMPLES, || {
        let is_present = client.text("main.tf")[offset..].starts_with(typo);
        let (end, new) = if is_present { (offset + typo.len(), "") } else { (offset, typo) };
        client.edit("main.tf", offset..end, new);
        assert_ne!(client.diagnostics("main.tf").iter().any(|found| found["code"] == "unknown-argument"), is_present);
    })
}

fn check(label: &str, project_at_scale: impl Fn(usize) -> Project) {
    let [usual, tenfold] = [1, 10].map(|scale| {
        let project = project_at_scale(scale);
        median(3, || assert_eq!(project.run(&["check", "--no-providers"]).code, 0))
    });
    println!("| {label} | {usual:.0?} | {tenfold:.0?} |");
}
