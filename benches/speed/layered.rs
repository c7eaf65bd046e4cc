//! The shapes of a platform's repository: a large module that all blocks hang on, and the stages that call it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{cpu_time, median, middle, rest};
use crate::support::{Client, Project};

/// Even, so that the edits undo each other.
const KEYS: u32 = 20;
const TIME_BETWEEN_KEYS: Duration = Duration::from_millis(150);
/// Enough for the typed module, so that no earlier finding is left to be shown again.
const TIME_TO_CHECK: Duration = Duration::from_millis(600);
const STAGES: usize = 6;
const ENVIRONMENTS: usize = 10;
const MODULE: &str = "modules/project/main.tf";

const PROJECT: &str = r#"variable "name" { type = string }
locals {
  id = lower("shop-${var.name}")
}
resource "google_project" "this" {
  name       = local.id
  project_id = local.id
}
output "id" { value = google_project.this.project_id }
"#;
const GRANTS: &str = r#"
variable "grants_N" {
  type    = map(object({ members = list(string), role = optional(string, "roles/viewer") }))
  default = { team = { members = ["group:team-N@example.com"] } }
}
locals {
  grants_N = merge([for key, grant in var.grants_N : {
    for member in grant.members : "${key}/${member}" => { member = member, role = grant.role, project = local.id }
  }]...)
}
resource "google_project_iam_member" "grants_N" {
  for_each = local.grants_N
  project  = each.value.project
  role     = each.value.role
  member   = each.value.member
}
"#;
const CALL: &str = r#"
module "project_N" {
  source = "../../modules/project"
  name   = "${var.prefix}-N"
}
"#;

pub fn report() {
    println!("\n| Typing in | A wrong name shows | A wrong value shows | CPU for a key | CPU after the last key |");
    println!("|---|---|---|---|---|");
    let (platform, stages) = (platform(), Vec::from_iter((0..STAGES).map(stage_file)));
    type_in("A module alone", &platform, MODULE, "var.name", &[]);
    type_in("The same with its callers open", &platform, MODULE, "var.name", &stages);
    type_in("A stage that calls many modules", &platform, &stages[0], "var.prefix", &[]);
    let many_calls = Project::new(&format!("#- {MODULE}\n{}#- {}\n{}", module(), stages[0], calls(1_000)));
    type_in("One of 1,000 module calls", &many_calls, &stages[0], "var.prefix", &[]);

    println!("\n| Unrelated files | References | Rename |\n|---|---|---|");
    for count in [0, 100_000] {
        (0..count).for_each(|number| platform.write(&format!("assets/{}/{number}.png", number / 1_000), ""));
        navigate(&platform, count);
    }
}

fn repeated(template: &str, count: usize) -> String {
    (0..count).map(|number| template.replace('N', &number.to_string())).collect()
}

fn module() -> String {
    format!("{PROJECT}{}", repeated(GRANTS, 60))
}

fn calls(count: usize) -> String {
    format!("variable \"prefix\" {{ type = string }}\n{}", repeated(CALL, count))
}

fn stage_file(number: usize) -> String {
    format!("stages/s{number}/main.tf")
}

fn platform() -> Project {
    let project = Project::new(&format!("#- {MODULE}\n{}", module()));
    for stage in 0..STAGES {
        project.write(&stage_file(stage), calls(10));
        for environment in 0..ENVIRONMENTS {
            project.write(&format!("stages/s{stage}/e{environment}.tfvars"), format!("prefix = \"e{environment}\"\n"));
        }
    }
    project
}

fn type_in(label: &str, project: &Project, file: &str, reference: &str, also_open: &[String]) {
    let mut client = Client::start(project);
    also_open.iter().map(String::as_str).chain([file]).for_each(|name| client.open(name));
    client.diagnostics(file);
    rest(&client);
    let end = client.text(file).find(reference).unwrap_or_default() + reference.len();
    let [wrong_name, wrong_value] = ["x", " + []"].map(|mistake| delay_of(&mut client, file, end, mistake));
    rest(&client);

    let before = cpu_time(&client);
    for _ in 0..KEYS {
        toggle(&mut client, file, end, "x");
        sleep(TIME_BETWEEN_KEYS);
    }
    let at_last_key = cpu_time(&client);
    rest(&client);
    let used = |from: Option<Duration>, to: Option<Duration>, keys: u32| match from.zip(to) {
        Some((from, to)) => format!("{:.0?}", (to - from) / keys),
        None => "not measured".to_owned(),
    };
    let (for_a_key, afterwards) = (used(before, at_last_key, KEYS), used(at_last_key, cpu_time(&client), 1));
    println!("| {label} | {wrong_name:.1?} | {wrong_value:.1?} | {for_a_key} | {afterwards} |");
}

/// How long a mistake takes to show. Its removal is not timed, since a finding goes with its text.
fn delay_of(client: &mut Client, file: &str, offset: usize, mistake: &str) -> Duration {
    let sample = |_| {
        let start = Instant::now();
        toggle(client, file, offset, mistake);
        let delay = start.elapsed();
        toggle(client, file, offset, mistake);
        sleep(TIME_TO_CHECK);
        delay
    };
    middle((0..5).map(sample).collect())
}

/// Adds or removes a mistake, and waits until the diagnostics agree.
fn toggle(client: &mut Client, file: &str, offset: usize, mistake: &str) {
    let was_present = client.text(file)[offset..].starts_with(mistake);
    let (end, new) = if was_present { (offset + mistake.len(), "") } else { (offset, mistake) };
    client.edit(file, offset..end, new);
    let is_error = |found: &Value| found["severity"] == 1;
    while client.diagnostics(file).iter().any(is_error) == was_present {
        client.next_published();
    }
}

fn navigate(project: &Project, unrelated_files: usize) {
    let mut client = Client::start(project);
    client.open(MODULE);
    rest(&client);
    let mut params = client.cursor(MODULE, "var.na$0me");
    (params["context"], params["newName"]) = (json!({ "includeDeclaration": false }), json!("title"));
    let [references, rename] = ["textDocument/references", "textDocument/rename"]
        .map(|method| median(9, || assert_ne!(client.request(method, params.clone()), Value::Null)));
    println!("| {unrelated_files} | {references:.1?} | {rename:.1?} |");
}
