//! `tf-analyzer check`: finds the folders, checks them and decides the exit code.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::project::{Project, kind_of, repositories};
use super::report::{Finding, Format, Report};
use super::{COULD_NOT_RUN, terminal};
use crate::rules::Severity;
use crate::workspace::paths::{folder_of, normalize};
use crate::workspace::{Options, Settings, Trust, Workspace};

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
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
    /// Run no installed provider
    #[arg(long)]
    no_providers: bool,
    /// Use the output of `terraform providers schema -json`; may be repeated
    #[arg(long = "schema", value_name = "FILE")]
    schemas: Vec<PathBuf>,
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
    let project = Project::open(Options {
        roots: repositories(arguments.paths.iter().map(absolute)),
        trust: if arguments.no_providers { Trust::Nowhere } else { Trust::Everywhere },
        settings: Settings::with_schemas(arguments.schemas.iter().map(absolute).collect()),
        ..Options::default()
    });
    let workspace = &project.workspace;

    let mut selection = Selection::default();
    for path in &arguments.paths {
        let added =
            selection.add(workspace, absolute(path)).with_context(|| format!("cannot check `{}`", path.display()));
        added.unwrap_or_else(|error| workspace.notifier().problem(format!("{error:#}")));
    }
    let by_folder = workspace.check_folders(&selection.folders(), |snapshot, directory, diagnostics| {
        let module = snapshot.module_at(directory).map(|linked| &linked.module);
        let file_count =
            module.map_or(0, |module| module.files.iter().filter(|file| selection.has(&file.path)).count());
        let is_selected = |file| snapshot.file(file).is_some_and(|file| selection.has(&file.path));
        let selected = diagnostics.into_iter().filter(|diagnostic| is_selected(diagnostic.span.file));
        (file_count, Finding::all(snapshot, selected, &working_directory))
    });

    let file_count = by_folder.iter().map(|(file_count, _)| file_count).sum();
    let findings = by_folder.into_iter().flat_map(|(_, findings)| findings).collect();
    let report = Report::new(findings, project.take_notices().problems, file_count);
    report.print(arguments.format, arguments.hints)?;
    report.problems.iter().for_each(|problem| terminal::complain(problem));
    let fails = report.count(Severity::Error) > 0 || arguments.deny_warnings && report.count(Severity::Warning) > 0;
    Ok(if report.problems.is_empty() { u8::from(fails && !arguments.exit_zero) } else { COULD_NOT_RUN }.into())
}

impl Selection {
    fn add(&mut self, workspace: &Workspace, path: PathBuf) -> Result<()> {
        if !fs::metadata(&path)?.is_dir() {
            kind_of(&path)?;
            self.single_files.insert(path);
            return Ok(());
        }
        for folder in workspace.folders_under(&path) {
            // A folder that cannot be searched cannot be listed either, and is reported then.
            self.whole_folders.extend(folder);
        }
        Ok(())
    }

    fn folders(&self) -> BTreeSet<PathBuf> {
        let of_files = self.single_files.iter().map(|file| folder_of(file).to_owned());
        self.whole_folders.iter().cloned().chain(of_files).collect()
    }

    fn has(&self, file: &Path) -> bool {
        self.whole_folders.contains(folder_of(file)) || self.single_files.contains(file)
    }
}
