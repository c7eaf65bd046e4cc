//! `tf-analyzer check`: finds the folders, checks them and decides the exit code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::project::{Project, kind_of, options_for};
use super::report::{Finding, Format, Gap, Outcome, Report};
use super::values::ValueOptions;
use super::{COULD_NOT_RUN, terminal};
use crate::module::{Snapshot, SourceFile};
use crate::rules::{Diagnostic, Severity};
use crate::syntax::Span;
use crate::workspace::paths::{folder_of, normalize};
use crate::workspace::{Choice, NamedValues, Options, Settings, Trust, Workspace};

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if there is no error, 1 if there are errors, and 2 if something could not be checked."
)]
pub struct Arguments {
    /// Folders to search for modules, or files to report on
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also show hints, which only the json format has otherwise
    #[arg(long)]
    hints: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Exit with 1 if a block or a module call could not be checked
    #[arg(long)]
    deny_unchecked: bool,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
    /// Run no installed provider
    #[arg(long)]
    no_providers: bool,
    /// Check calls of registry modules against what `fetch` or the editor has downloaded
    #[arg(long)]
    use_downloads: bool,
    /// Use the output of `terraform providers schema -json`; may be repeated
    #[arg(long = "schema", value_name = "FILE")]
    schemas: Vec<PathBuf>,
    #[command(flatten)]
    values: ValueOptions,
}

/// What the paths ask to have reported.
#[derive(Default)]
struct Selection {
    whole_folders: BTreeSet<PathBuf>,
    single_files: BTreeSet<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let working_directory = terminal::working_directory()?;
    let absolute = |path: &PathBuf| normalize(&working_directory.join(path));
    let paths = Vec::from_iter(arguments.paths.iter().map(absolute));
    let folders = paths.iter().map(|path| if path.is_dir() { path } else { folder_of(path) }.to_owned());
    let project = Project::open(Options {
        choice: arguments.values.choice(folders.collect(), &working_directory)?,
        trust: if arguments.no_providers { Trust::Nowhere } else { Trust::Everywhere },
        reads_downloads: arguments.use_downloads,
        settings: Settings::with_schemas(arguments.schemas.iter().map(absolute).collect()),
        ..options_for(&paths, &working_directory)
    });
    let workspace = &project.workspace;

    let mut selection = Selection::default();
    for path in &arguments.paths {
        let added =
            selection.add(workspace, absolute(path)).with_context(|| format!("cannot check `{}`", path.display()));
        added.unwrap_or_else(|error| workspace.notifier().problem(format!("{error:#}")));
    }
    // A faulty rule may be why nothing is found, so the packs in use are checked too.
    selection.whole_folders.extend(workspace.packs_of(&selection.folders()));
    selection.add_value_files(&workspace.options().choice);
    workspace.index_for_check(&selection.folders());
    selection.add_links(workspace);
    // The check of a root is what finds the mistakes in its environments' values.
    let mut checked = selection.folders();
    checked.extend(selection.folders().iter().flat_map(|folder| workspace.roots_served_by(folder)));
    workspace.check_choice(&checked);
    let outcomes = workspace.check_folders(&checked, |snapshot, directory, diagnostics| {
        let is_wanted = |file: &SourceFile| selection.has(&file.path) && !snapshot.is_lent(file) && !file.is_generated;
        let outcome = outcome_of(snapshot, directory, diagnostics, is_wanted, &working_directory);
        let gaps = snapshot
            .module_at(directory)
            .filter(|linked| !linked.installed)
            .map(|linked| Gap::all(linked, |file| is_wanted(file) && workspace.is_checked(snapshot, file)));
        Outcome { gaps: gaps.unwrap_or_default(), registry: Some(workspace.registry(directory)), ..outcome }
    });

    let report = Report::new(outcomes, project.take_notices().problems, &working_directory);
    report.print(arguments.format, arguments.hints)?;
    report.problems.iter().for_each(|problem| terminal::complain(problem));
    let fails = report.count(Severity::Error) > 0
        || arguments.deny_warnings && report.count(Severity::Warning) > 0
        || arguments.deny_unchecked && report.has_unchecked();
    Ok(if report.problems.is_empty() { u8::from(fails && !arguments.exit_zero) } else { COULD_NOT_RUN }.into())
}

fn outcome_of(
    snapshot: &Snapshot,
    directory: &Path,
    mut diagnostics: Vec<Diagnostic>,
    is_wanted: impl Fn(&SourceFile) -> bool,
    working_directory: &Path,
) -> Outcome {
    let files = snapshot.module_at(directory).into_iter().flat_map(|linked| &linked.module.files);
    let is_selected = |span: Span| snapshot.file(span.file).is_some_and(|file| is_wanted(file));
    diagnostics.retain(|diagnostic| is_selected(diagnostic.span) || is_selected(diagnostic.place_in_module()));
    Outcome {
        folder: directory.to_owned(),
        files: files.filter(|file| is_wanted(file)).map(|file| file.real.clone()).collect(),
        findings: Finding::all(snapshot, diagnostics.into_iter(), working_directory),
        ..Outcome::default()
    }
}

impl Selection {
    fn add(&mut self, workspace: &Workspace, path: PathBuf) -> Result<()> {
        if !fs::metadata(&path)?.is_dir() {
            kind_of(&path)?;
            self.single_files.insert(path);
            return Ok(());
        }
        self.whole_folders.extend(workspace.walk(&path).map(|visited| visited.folder));
        Ok(())
    }

    fn add_value_files(&mut self, choice: &Choice) {
        let files = choice.additions.iter().flat_map(|additions| &additions.values).filter_map(|values| match values {
            NamedValues::File(path) => Some(path.clone()),
            NamedValues::Variable { .. } => None,
        });
        self.single_files.extend(files);
    }

    /// A file is checked in every module that links to it, even in one that the paths do not cover.
    fn add_links(&mut self, workspace: &Workspace) {
        for (link, target) in self.folders().iter().flat_map(|folder| workspace.links_to(folder)) {
            if self.has(&target) {
                self.single_files.insert(link.to_path_buf());
            }
        }
    }

    fn folders(&self) -> BTreeSet<PathBuf> {
        let of_files = self.single_files.iter().map(|file| folder_of(file).to_owned());
        self.whole_folders.iter().cloned().chain(of_files).collect()
    }

    fn has(&self, file: &Path) -> bool {
        self.whole_folders.contains(folder_of(file)) || self.single_files.contains(file)
    }
}
