//! `tf-analyzer pack test`: runs the examples of a pack's rules.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::project::Project;
use super::report::counted;
use super::{finish, terminal};
use crate::rules::data::examples::{Failure, Strictness, count_of, failures_of};
use crate::rules::{Pack, Registry, Severity};
use crate::syntax::Span;
use crate::workspace::paths::normalize;
use crate::workspace::{Options, Settings, disk};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the examples of a pack's rules, and try their fixes
    #[command(
        after_help = "Exits with 0 if all is well, 1 if an example fails or a rule is faulty, and 2 if no pack could be read."
    )]
    Test {
        /// Folders of rules; by default, the packs that the working directory's settings name
        folders: Vec<PathBuf>,
        /// Ask what is asked of a built-in rule: a summary, evidence, and examples with no other mistake
        #[arg(long)]
        strict: bool,
    },
}

pub fn run(Command::Test { folders, strict }: &Command) -> Result<ExitCode> {
    let (project, working_directory) = (Project::open(Options::default()), terminal::working_directory()?);
    let mut folders: Vec<PathBuf> = folders.iter().map(|folder| normalize(&working_directory.join(folder))).collect();
    if folders.is_empty() {
        folders.clone_from(&project.workspace.settings(&working_directory).packs);
    }
    let has_packs = !folders.is_empty();
    let registry = project.workspace.registry_of(folders, &Settings::default());
    let problems = project.take_notices().problems;
    if !problems.is_empty() {
        return Ok(finish(problems, false));
    }
    ensure!(has_packs, "there is no pack to test; name a folder, or set `packs` in `.tf-analyzer.toml`");

    let strictness = if *strict { Strictness::BuiltIn } else { Strictness::Lenient };
    let (mut text, mut failure_count) = (String::new(), 0);
    for pack in registry.packs() {
        for Failure { span, message } in test(pack, &registry, strictness) {
            writeln!(text, "{}: {}", location(pack, span, &working_directory), terminal::one_line(&message))?;
            failure_count += 1;
        }
    }
    terminal::print(&(text + &summary(&registry, failure_count)))?;
    Ok(u8::from(failure_count > 0).into())
}

/// A pack's syntax errors, faults and failing examples, in the order of its text.
fn test(pack: &Pack, registry: &Arc<Registry>, strictness: Strictness) -> Vec<Failure> {
    let mut failures = Vec::new();
    for file in pack.folder.files.iter().filter(|file| Pack::is_rule_file(file)) {
        let errors = file.encoding_error.iter().chain(&file.tree.errors);
        failures.extend(errors.map(|error| Failure { span: error.span, message: error.message.clone() }));
    }
    // A type that a bundled schema lacks may be right for a user's provider.
    let least = if strictness == Strictness::BuiltIn { Severity::Warning } else { Severity::Error };
    let faults = pack.faults(registry).into_iter().filter(|fault| fault.severity <= least);
    failures.extend(faults.map(|fault| Failure { span: fault.span, message: fault.text().replace('\n', "; ") }));
    failures.par_extend(pack.rules().par_iter().flat_map_iter(|rule| failures_of(rule, registry, strictness)));
    failures.sort_by_key(|failure| failure.span);
    failures.dedup_by(|later, earlier| (later.span, &later.message) == (earlier.span, &earlier.message));
    failures
}

fn location(pack: &Pack, span: Span, working_directory: &Path) -> String {
    let Some(file) = pack.folder.file(span.file) else { return String::new() };
    let line = disk::line_number(file.tree.text.as_bytes(), span.start as usize);
    format!("{}:{line}", terminal::one_line(&terminal::shown_path(&file.path, working_directory)))
}

fn summary(registry: &Registry, failure_count: usize) -> String {
    let counts: Vec<usize> = registry.packs().iter().flat_map(|pack| pack.rules()).map(|rule| count_of(rule)).collect();
    let untested = match counts.iter().filter(|&&count| count == 0).count() {
        0 => String::new(),
        count => format!(" ({} with none)", counted(count, "rule")),
    };
    let outcome = if failure_count == 0 { "no failures".to_owned() } else { counted(failure_count, "failure") };
    format!(
        "Ran {} of {}{untested}: {outcome}\n",
        counted(counts.iter().sum(), "example"),
        counted(counts.len(), "rule")
    )
}
