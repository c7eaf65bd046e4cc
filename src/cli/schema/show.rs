//! `tf-analyzer schema show`: which schema each provider of a module uses, and why.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cli::project::{Project, readable_folder};
use crate::cli::{finish, terminal};
use crate::workspace::Options;
use crate::workspace::disk::repositories;

pub fn run(directory: &Path) -> Result<ExitCode> {
    let folder = readable_folder(directory, &terminal::working_directory()?)?;
    let project = Project::open(Options { roots: repositories([folder.clone()]), ..Options::default() });
    let snapshot = project.workspace.snapshot_with_callers(&folder);
    let linked = snapshot.module_at(&folder).filter(|linked| linked.module.has_configuration());
    let providers = &linked.with_context(|| format!("`{}` holds no module", directory.display()))?.providers;
    let mut lines: Vec<_> =
        providers.iter().map(|(name, provider)| format!("{name}: {}", provider.explain())).collect();
    if lines.is_empty() {
        lines.push("the module uses no provider".to_owned());
    }
    let notices = project.take_notices();
    if let Some(root) = notices.untrusted_root {
        let root = root.display();
        lines.push(format!(
            "the providers installed in `{root}` are run only by `check`, until `tf-analyzer trust` allows them"
        ));
    }
    terminal::print(&lines.iter().map(|line| terminal::one_line(line) + "\n").collect::<String>())?;
    Ok(finish(notices.problems, false))
}
