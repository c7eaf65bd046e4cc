//! `tf-analyzer fetch`: fills the cache with the manuals and registry modules that some folders use.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::project::{Project, options_for, readable_folder};
use super::report::counted;
use super::{finish, terminal};
use crate::workspace::{Options, Trust};

#[derive(clap::Args)]
#[command(after_help = "Running it is consent to go online this once. Exits with 2 if a download fails.")]
pub struct Arguments {
    /// Folders to search for modules
    #[arg(default_value = ".")]
    folders: Vec<PathBuf>,
    /// Take only what `check --use-downloads` reads
    #[arg(long, conflicts_with = "all_pages")]
    no_manuals: bool,
    /// Take each provider's whole manual, not only the pages about the types in use
    #[arg(long)]
    all_pages: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let working_directory = terminal::working_directory()?;
    let mut tops = Vec::new();
    for folder in &arguments.folders {
        tops.push(readable_folder(folder, &working_directory)?);
    }
    let project = Project::open(Options { trust: Trust::Nowhere, ..options_for(&tops, &working_directory) });
    let workspace = &project.workspace;
    let folders: BTreeSet<PathBuf> = tops.iter().flat_map(|top| workspace.walk(top)).map(|it| it.folder).collect();
    workspace.index_for_check(&folders);
    let fetched = workspace.fetch(&folders, !arguments.no_manuals, arguments.all_pages)?;

    terminal::print(&format!("Downloaded {} from {}\n", counted(fetched.download_count, "file"), fetched.service_url))?;
    Ok(finish(project.take_notices().problems.into_iter().chain(fetched.problems), false))
}
