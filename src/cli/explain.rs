//! `tf-analyzer explain`: a rule's page, or the list of rules.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::terminal;
use crate::rules::{self, Rule};
use crate::workspace::settings::unknown_rule;

#[derive(clap::Args)]
pub struct Arguments {
    /// The code that a diagnostic shows, such as `unknown-argument`
    code: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    match &arguments.code {
        Some(code) => terminal::print(rules::find(code).with_context(|| unknown_rule(code))?.page)?,
        None => {
            let width = rules::all().map(|rule| rule.code.len()).max().unwrap_or_default();
            let row =
                |rule: &Rule| format!("{:width$}  {:7}  {}\n", rule.code, rule.severity.to_string(), rule.summary());
            terminal::print(&rules::all().map(row).collect::<String>())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
