//! The files and the workspace that a command works on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use indicatif::MultiProgress;

use super::terminal;
use crate::module::{FileKind, folder_of, normalize};
use crate::workspace::{Event, Options, Workspace, disk, lock};

/// A workspace that waits for providers, shows its progress, and keeps what else it has to say for the end.
pub struct Project {
    pub workspace: Arc<Workspace>,
    notices: Arc<Mutex<Notices>>,
}

#[derive(Default)]
pub struct Notices {
    pub problems: BTreeSet<String>,
    /// A root whose installed providers may not run.
    pub untrusted_root: Option<PathBuf>,
}

impl Project {
    pub fn open(options: Options) -> Self {
        let notices: Arc<Mutex<Notices>> = Arc::default();
        let (noted, spinners) = (notices.clone(), MultiProgress::new());
        let workspace = Workspace::new(Options { waits_for_providers: true, ..options }, move |event| match event {
            Event::Problem(problem) => _ = lock(&noted).problems.insert(problem),
            Event::TrustNeeded(root) => lock(&noted).untrusted_root = Some(root),
            Event::Working { title, finished } => terminal::show_progress(&spinners, &title, finished),
            Event::Changed | Event::Saved | Event::ConsentNeeded => {}
        });
        Self { workspace, notices }
    }

    pub fn take_notices(&self) -> Notices {
        std::mem::take(&mut lock(&self.notices))
    }
}

/// The workspace of a command on these absolute paths: their repositories are searched, and files are also read in the
/// paths themselves and in the working directory around them.
pub fn options_for(paths: &[PathBuf], working_directory: &Path) -> Options {
    let mut named_folders = folders_of(paths);
    let holds_home = std::env::home_dir().is_some_and(|home| home.starts_with(working_directory));
    if !holds_home && paths.iter().any(|path| path.starts_with(working_directory)) {
        named_folders.push(working_directory.to_owned());
    }
    Options { roots: disk::repositories(paths.iter().cloned()), named_folders, ..Options::default() }
}

/// Each path that is a folder, and the folder of each that is not.
pub fn folders_of(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().map(|path| if path.is_dir() { path } else { folder_of(path) }.to_owned()).collect()
}

/// The absolute path of a folder that the user has named. Fails if the folder cannot be read.
pub fn readable_folder(named: &Path, working_directory: &Path) -> Result<PathBuf> {
    let folder = normalize(&working_directory.join(named));
    std::fs::read_dir(&folder).with_context(|| format!("cannot read the folder `{}`", named.display()))?;
    Ok(folder)
}

/// The kind of a file that the user has named.
pub fn kind_of(path: &Path) -> Result<FileKind> {
    FileKind::of(path).context("its name is not that of a Terraform, OpenTofu or HCL file")
}
