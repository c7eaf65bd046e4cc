//! `tf-analyzer trust`: edits the user's list of folders whose providers may run.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::terminal;
use crate::workspace::UserFile;
use crate::workspace::paths::normalize;
use crate::workspace::trust::{TrustList, covering};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to trust, with all that is below it
    #[arg(default_value = ".", value_name = "DIR")]
    folder: PathBuf,
    /// Withdraw trust from the folder and all that is below it
    #[arg(long)]
    revoke: bool,
}

pub fn run(Arguments { folder, revoke }: &Arguments) -> Result<ExitCode> {
    let canonical = fs::canonicalize(folder).with_context(|| format!("cannot find `{}`", folder.display()));
    let outcome = if *revoke {
        // A folder that is gone can still be taken off the list.
        let folder = canonical.or_else(|_| terminal::working_directory().map(|base| normalize(&base.join(folder))))?;
        let still_covering = TrustList::update(|list| {
            list.trusted.retain(|trusted| !trusted.starts_with(&folder));
            covering(&list.trusted, &folder).cloned()
        })?;
        if let Some(above) = still_covering {
            bail!("`{}` is still trusted, because `{}` is; revoke that folder", folder.display(), above.display());
        }
        format!("The providers under {} may not run", folder.display())
    } else {
        let folder = canonical?;
        ensure!(folder.is_dir(), "`{}` is not a folder", folder.display());
        TrustList::update(|list| list.allow(folder.clone()))?;
        format!("The providers under {} may run", folder.display())
    };
    terminal::print(&(terminal::one_line(&outcome) + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
