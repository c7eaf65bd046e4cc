//! `tf-analyzer diff`: finds the roots that the edits bear on, compares each, and decides the exit code.

mod json;
mod markdown;
mod text;
mod wording;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::project::{Project, folders_of, options_for};
use super::values::ValueOptions;
use super::{finish, terminal};
use crate::changes::{Change, Preview};
use crate::module::FileKind;
use crate::syntax::Name;
use crate::workspace::paths::{normalize, shown_folder};
use crate::workspace::{Base, Earlier, Options, Outcome, RootPreview, Trust, Workspace, disk};

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0, with 1 if --deny-destroy applies, and with 2 if something could not be compared."
)]
pub struct Arguments {
    /// Compare the roots in or below these folders, and those that their files bear on
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// The revision to compare with, or BRANCH... for the merge base with it [default: the merge base with the default branch]
    #[arg(long, value_name = "REVISION")]
    base: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 if something is certainly replaced or deleted
    #[arg(long)]
    deny_destroy: bool,
    #[command(flatten)]
    values: ValueOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// For a comment on a pull request
    Markdown,
    /// The `resource_changes` of `terraform show -json`
    Json,
}

/// All that is printed.
struct Report {
    commit: String,
    /// How the base was chosen.
    choice: String,
    sections: Vec<Section>,
    /// Paths and roots that could not be compared, each with the reason.
    left_out: Vec<(String, &'static str)>,
}

/// One root in one environment, if anything happens there.
struct Section {
    root: String,
    environment: Option<Name>,
    preview: Preview,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let working_directory = terminal::working_directory()?;
    let paths = Vec::from_iter(arguments.paths.iter().map(|path| normalize(&working_directory.join(path))));
    for (path, written) in paths.iter().zip(&arguments.paths) {
        std::fs::metadata(path).with_context(|| format!("cannot read `{}`", written.display()))?;
    }
    let repository = repository_of(&paths)?;
    let choice = arguments.values.choice(folders_of(&paths), &working_directory)?;
    let project = Project::open(Options { choice, trust: Trust::Nowhere, ..options_for(&paths, &working_directory) });
    let workspace = &project.workspace;

    let base = workspace.read_base(&repository, arguments.base.as_deref())?;
    let mut report = Report::new(&base, &working_directory);
    for preview in previews(workspace, &base, &paths) {
        report.add(preview, workspace, &working_directory);
    }
    match arguments.format {
        Format::Text => terminal::print(&text::of(&report))?,
        Format::Markdown => terminal::print(&markdown::of(&report))?,
        Format::Json => terminal::print_json(&serde_json::to_string_pretty(&json::of(&report))?)?,
    }
    let is_denied = arguments.deny_destroy && report.changes().any(|change| change.destroys() && change.is_certain);
    Ok(finish(project.take_notices().problems, is_denied))
}

fn repository_of(paths: &[PathBuf]) -> Result<PathBuf> {
    if let Some(outside) = paths.iter().find(|path| disk::repository_of(path).is_none()) {
        bail!("`{}` is in no Git repository, so there is nothing to compare it with", outside.display());
    }
    match &disk::repositories(paths.iter().cloned())[..] {
        [only] => Ok(only.clone()),
        _ => bail!("the paths are in several Git repositories; compare one at a time"),
    }
}

/// Compares each root that an edit under `paths` reaches, and each root under `paths` that any edit reaches.
fn previews(workspace: &Workspace, base: &Base, paths: &[PathBuf]) -> Vec<RootPreview> {
    let edited = workspace.edited_files(base);
    let (_, earlier) = rayon::join(|| workspace.index_for_check(&BTreeSet::new()), || base.workspace());
    workspace.check_choice(&workspace.all_roots().into_iter().map(|(root, _)| root).collect());
    let is_named = |path: &Path| paths.iter().any(|named| path.starts_with(named));
    let mut roots = BTreeSet::new();
    for side in [workspace, earlier] {
        roots.extend(side.roots_reached_by(edited.iter().filter(|file| is_named(file))));
        let reached_from_outside = side.roots_reached_by(edited.iter().filter(|file| !is_named(file)));
        roots.extend(reached_from_outside.into_iter().filter(|root| is_named(root)));
    }
    let cancelled = AtomicBool::new(false);
    roots.par_iter().map(|root| workspace.preview(base, root, &edited, usize::MAX, &cancelled)).collect()
}

impl Report {
    fn new(base: &Base, working_directory: &Path) -> Self {
        let lost = base.edits.iter().filter_map(|(path, earlier)| match earlier {
            Earlier::Lost(reason) => Some((terminal::shown_path(path, working_directory), *reason)),
            Earlier::Binary if FileKind::of(path).is_some() => {
                Some((terminal::shown_path(path, working_directory), "it was encrypted, or no UTF-8 text"))
            }
            _ => None,
        });
        let (commit, choice) = (base.revision.id(), base.revision.choice.clone());
        Self { commit, choice, sections: Vec::new(), left_out: lost.collect() }
    }

    fn add(&mut self, RootPreview { root, outcome, .. }: RootPreview, workspace: &Workspace, working_directory: &Path) {
        let root = shown_folder(&root, working_directory);
        match outcome {
            Outcome::Compared(previews) => {
                for (environment, preview) in previews.into_iter().filter(|(_, preview)| !preview.is_empty()) {
                    self.sections.push(Section { root: root.clone(), environment, preview });
                }
            }
            Outcome::Gone => {
                self.left_out.push((root, "this root is gone, and what it made stays until someone destroys it"))
            }
            Outcome::Broken { is_in_base, file, error } => {
                let line = disk::line_number(file.tree.text.as_bytes(), error.start as usize);
                let path = terminal::shown_path(&file.path, working_directory);
                let when = if is_in_base { " in the base revision" } else { "" };
                workspace.notifier().problem(format!("cannot compare `{root}`: {path}:{line} does not parse{when}"));
                self.left_out.push((root, "one of its files does not parse"));
            }
        }
    }

    fn changes(&self) -> impl Iterator<Item = &Change> {
        self.sections.iter().flat_map(|section| &section.preview.changes)
    }
}
