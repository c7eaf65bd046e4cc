//! A temporary project, and the two ways to run the binary on it.

mod client;
mod edits;
mod project;
mod refactorings;
mod stand_in;

use std::fmt::Display;
use std::process::Command;
use std::time::{Duration, Instant};

pub use client::{Client, position};
pub use project::{Output, Project};
pub use stand_in::StandIn;

/// Asks until there is an answer, for work in the background that sends no message when it ends.
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match ask() {
            Some(answer) => return answer,
            None => assert!(started.elapsed() < client::PATIENCE, "the answer never came"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A schema file for `acme/acme`, whose one resource `acme_widget` takes one argument.
pub fn widget_schema(argument: &str) -> String {
    let block = serde_json::json!({ "attributes": { argument: { "type": "string", "optional": true } } });
    let provider = serde_json::json!({ "resource_schemas": { "acme_widget": { "version": 0, "block": block } } });
    serde_json::json!({ "format_version": "1.0", "provider_schemas": { "registry.terraform.io/acme/acme": provider } })
        .to_string()
}

/// A module that sets `size` on an `acme_widget`, on line 7.
pub const WIDGET_MODULE: &str = r#"terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}
resource "acme_widget" "this" {
  size = "large"
}
"#;

pub fn lock_file(provider: &str, version: &str) -> String {
    format!("provider \"registry.terraform.io/{provider}\" {{\n  version = \"{version}\"\n}}\n")
}

/// Sends a signal, by its name or number, to a process that the test has started.
pub fn signal(signal: impl Display, process: impl Display) {
    let status = Command::new("sh").arg("-c").arg(format!("kill -{signal} {process}")).status();
    assert!(status.unwrap().success());
}

/// A module whose line 5 takes a timeout of at most 43,200 seconds.
pub const QUEUE: &str = r#"variable "stage" { type = string }
variable "timeout" { type = number }
resource "aws_sqs_queue" "jobs" {
  name                       = "jobs-${var.stage}"
  visibility_timeout_seconds = var.timeout
}
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}
"#;
