//! The command line: a thin front end over the same snapshots as the server's.

mod baselines;
mod check;
mod concealed;
mod diff;
mod explain;
mod fetch;
mod fix;
mod format;
mod online;
mod overwrite;
mod pack;
mod project;
mod report;
mod roots;
mod schema;
mod selection;
mod signals;
mod terminal;
mod terraform_flags;
mod trust;
mod values;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::lsp;
use crate::workspace::STACK_BYTES;

/// The exit code of a command that could not do all of its job.
const COULD_NOT_RUN: u8 = 2;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    /// With no command, runs the language server
    #[command(subcommand)]
    command: Option<Command>,
    /// Accepted for editors that pass it; the server always uses standard input and output
    #[arg(long, global = true, hide = true)]
    stdio: bool,
    /// Accepted for editors that pass it; the server watches the process that `initialize` names
    #[arg(long = "clientProcessId", global = true, hide = true)]
    client_process_id: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Serve,
    /// Report the mistakes in every module under the given paths
    Check(check::Arguments),
    /// Say what the edits since a Git revision will create, update, replace and delete
    Diff(diff::Arguments),
    /// Format files as `terraform fmt -recursive` does
    Fmt(format::Arguments),
    /// List the root modules and their environments, and say how each was found
    Roots {
        /// The folder to search
        #[arg(default_value = ".")]
        directory: std::path::PathBuf,
    },
    /// Show a rule's page, or list the rules
    Explain(explain::Arguments),
    /// Work on a pack: a folder of your own rules
    #[command(subcommand)]
    Pack(pack::Command),
    /// Let the language server run the providers installed in a folder
    Trust(trust::Arguments),
    /// Show or change whether the language server may download manuals and registry modules
    Online(online::Arguments),
    /// Download the manuals and registry modules that the given folders use
    Fetch(fetch::Arguments),
    /// Show which provider schemas a module uses, or build a bundle
    #[command(subcommand)]
    Schema(schema::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let arguments = Arguments::try_parse_from(terraform_flags::translated(std::env::args_os()))
        .unwrap_or_else(|error| terminal::exit_with_usage(&error));
    let command = arguments.command.unwrap_or(Command::Serve);
    let own_warnings = Targets::new().with_target(env!("CARGO_CRATE_NAME"), tracing::Level::WARN);
    tracing_subscriber::fmt().with_writer(io::stderr).log_internal_errors(false).finish().with(own_warnings).init();
    let on_large_stacks = || -> Result<ExitCode> {
        rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| execute(command))?;
        thread.join().unwrap_or(Ok(COULD_NOT_RUN.into()))
    };
    on_large_stacks().unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        COULD_NOT_RUN.into()
    })
}

/// Prints what kept a command from doing all of its job. In the exit code, that outweighs a failure that it has found.
fn finish(problems: impl IntoIterator<Item = String>, has_failed: bool) -> ExitCode {
    let mut code = u8::from(has_failed);
    for problem in problems {
        terminal::complain(&problem);
        code = COULD_NOT_RUN;
    }
    code.into()
}

fn execute(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve => Ok(lsp::serve()?),
        Command::Check(arguments) => check::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Fmt(arguments) => format::run(&arguments),
        Command::Roots { directory } => roots::run(&directory),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Pack(command) => pack::run(&command),
        Command::Trust(arguments) => trust::run(&arguments),
        Command::Online(arguments) => online::run(&arguments),
        Command::Fetch(arguments) => fetch::run(&arguments),
        Command::Schema(command) => schema::run(&command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
            terminal::print(&String::from_utf8(script)?)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
