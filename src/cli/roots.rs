//! `tf-analyzer roots`: which root modules and environments were found, and why.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::project::{Project, options_for, readable_folder};
use super::terminal::one_line;
use super::{finish, terminal};
use crate::module::{Relations, Tie};
use crate::workspace::paths::shown_folder;
use crate::workspace::{Options, Trust, Workspace};

pub fn run(directory: &Path) -> Result<ExitCode> {
    let working_directory = terminal::working_directory()?;
    let top = readable_folder(directory, &working_directory)?;
    let options = options_for(std::slice::from_ref(&top), &working_directory);
    let project = Project::open(Options { trust: Trust::Nowhere, ..options });
    let workspace = &project.workspace;
    let folders: BTreeSet<PathBuf> = workspace.walk(&top).map(|visited| visited.folder).collect();
    workspace.index_for_check(&folders);

    let shown = |path: &Path| one_line(&shown_folder(path, &working_directory));
    let text = roots_under(&top, workspace, &shown) + &value_files_without_root(&folders, workspace, &shown);
    terminal::print(&text)?;
    Ok(finish(project.take_notices().problems, false))
}

fn roots_under(top: &Path, workspace: &Workspace, shown: &impl Fn(&Path) -> String) -> String {
    let mut text = String::new();
    for (root, relations) in workspace.all_roots().iter().filter(|(root, _)| root.starts_with(top)) {
        text += &format!("{}: {}\n", shown(root), why_a_root(relations, workspace.lock_file(root).is_some()));
        for environment in &relations.environments {
            text += &format!("  {}: {}\n", one_line(&environment.name), one_line(&environment.explain(shown)));
        }
    }
    for unit in workspace.units_with_other_sources().iter().filter(|unit| unit.starts_with(top)) {
        text +=
            &format!("{}: a Terragrunt unit whose module is not here, so its inputs are not checked\n", shown(unit));
    }
    if text.is_empty() { "There is no root module here\n".to_owned() } else { text }
}

fn why_a_root(relations: &Relations, has_lock_file: bool) -> &'static str {
    match (relations.runners.is_empty(), has_lock_file) {
        (false, _) => "a root, since Terragrunt runs it",
        (true, true) => "a root, since it has a lock file",
        (true, false) => "a root, since no module calls it",
    }
}

fn value_files_without_root(
    folders: &BTreeSet<PathBuf>,
    workspace: &Workspace,
    shown: &impl Fn(&Path) -> String,
) -> String {
    let mut text = String::new();
    for (path, tie) in folders.iter().flat_map(|folder| workspace.relations(folder).ties) {
        let reason = match tie {
            Tie::Roots(_) => continue,
            Tie::BackendSettings => "backend settings, so it serves no root",
            Tie::Unknown if workspace.file(&path).is_some_and(|file| file.body().items.is_empty()) => continue,
            Tie::Unknown => "its keys fit no root; an environment in the settings can name it",
        };
        text += &format!("{}: {reason}\n", shown(&path));
    }
    text
}
