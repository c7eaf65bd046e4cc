//! A language server and checker for Terraform and OpenTofu.
//!
//! The modules are layers, listed from the bottom up: each imports only from those before it.
//! `docs/architecture.md` describes them.

mod syntax;

mod value;

mod schema;

mod module;

mod eval;

mod terragrunt;

mod rules;

mod changes;

mod ide;

mod plugin;

mod online;

mod workspace;

mod lsp;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

/// Runs the command that the process's arguments name, and returns its exit code.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
