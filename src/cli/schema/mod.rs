//! `tf-analyzer schema` and its commands.

mod build;
mod print;
mod show;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say which schema each provider of a module uses in the editor, and why
    Show {
        /// The module's folder
        #[arg(default_value = ".")]
        directory: PathBuf,
    },
    /// Build a bundle: a provider's schema and facts, without its descriptions
    Build(build::Arguments),
    /// Print a bundle as plain text, which `build` reads too
    Print(print::Arguments),
}

pub fn run(command: &Command) -> Result<ExitCode> {
    match command {
        Command::Show { directory } => show::run(directory),
        Command::Build(arguments) => build::run(arguments).map(|()| ExitCode::SUCCESS),
        Command::Print(arguments) => print::run(arguments).map(|()| ExitCode::SUCCESS),
    }
}
