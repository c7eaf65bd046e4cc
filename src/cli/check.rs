//! `tf-analyzer check`: checks the folders, prints the report and decides the exit code.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::baselines::{BaselineOptions, Baselines};
use super::fix::Fixes;
use super::project::{Project, folders_of, options_for};
use super::report::{Finding, Folders, Format, Gap, Outcome, Report};
use super::selection::Selection;
use super::values::ValueOptions;
use super::{finish, terminal};
use crate::module::{Snapshot, SourceFile};
use crate::rules::{Diagnostic, Severity, safe_fix};
use crate::workspace::paths::normalize;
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
    /// Make the fixes that are safe, and report what is left
    #[arg(long)]
    fix: bool,
    /// Show what `--fix` would change, and write nothing
    #[arg(long, conflicts_with_all = ["format", "write_baseline"])]
    diff: bool,
    #[command(flatten)]
    baseline: BaselineOptions,
    #[command(flatten)]
    values: ValueOptions,
}

/// What decides which of a folder's findings are reported.
struct Reporter<'a> {
    workspace: &'a Workspace,
    selection: &'a Selection,
    baselines: &'a Baselines<'a>,
    working_directory: &'a Path,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let working_directory = terminal::working_directory()?;
    let absolute = |path: &PathBuf| normalize(&working_directory.join(path));
    let paths = Vec::from_iter(arguments.paths.iter().map(absolute));
    let project = Project::open(Options {
        choice: arguments.values.choice(folders_of(&paths), &working_directory)?,
        trust: if arguments.no_providers { Trust::Nowhere } else { Trust::Everywhere },
        reads_downloads: arguments.use_downloads,
        settings: Settings::with_schemas(arguments.schemas.iter().map(absolute).collect()),
        ..options_for(&paths, &working_directory)
    });
    let workspace = &project.workspace;
    let selection = Selection::of(workspace, &arguments.paths, &working_directory);
    let checked = selection.folders_to_check(workspace);
    workspace.check_choice(&checked);
    let baselines = Baselines::open(&arguments.baseline, workspace, &paths, &working_directory, arguments.hints)?;
    let reporter =
        Reporter { workspace, selection: &selection, baselines: &baselines, working_directory: &working_directory };

    let mut fixes = Fixes::default();
    if arguments.fix || arguments.diff {
        fixes =
            Fixes::find(workspace, &checked, |snapshot, directory, found| reporter.fixable(snapshot, directory, found));
        if arguments.diff {
            fixes.show(workspace, &working_directory)?;
        } else {
            fixes.write(workspace, &working_directory);
        }
    }
    let outcomes =
        workspace.check_folders(&checked, |snapshot, directory, found| reporter.outcome(snapshot, directory, found));
    let mut problems = project.take_notices().problems;
    let acceptance = baselines.conclude(&mut problems);
    let report = Report::new(outcomes, problems, acceptance, Folders::around(&paths, &working_directory));
    if arguments.diff {
        terminal::inform(&format!("{}, after these fixes", report.summary(arguments.hints)));
    } else {
        report.print(arguments.format, arguments.hints)?;
    }
    let fails = report.count(Severity::Error) > 0
        || arguments.deny_warnings && report.count(Severity::Warning) > 0
        || arguments.deny_unchecked && report.has_unchecked()
        || arguments.diff && !fixes.is_empty();
    Ok(finish(report.problems, fails && !arguments.exit_zero))
}

impl Reporter<'_> {
    fn outcome(&self, snapshot: &Snapshot, directory: &Path, found: Vec<Diagnostic>) -> Outcome {
        let found = self.baselines.sift(snapshot, directory, found, self.selection);
        let Some(linked) = snapshot.module_at(directory) else { return Outcome::default() };
        let is_wanted = |file: &SourceFile| self.selection.has_file(snapshot, file);
        let is_checked =
            |file: &SourceFile| !linked.installed && is_wanted(file) && self.workspace.is_checked(snapshot, file);
        let policy = self.workspace.policy_in(directory);
        // The summary counts only what it shows by default.
        let is_fixable = |finding: &Diagnostic| {
            finding.severity != Severity::Hint
                && safe_fix(snapshot, linked, &policy, finding).is_some()
                && self.may_edit(snapshot, finding)
        };
        Outcome {
            folder: directory.to_owned(),
            files: linked.module.files.iter().filter(|file| is_wanted(file)).map(|file| file.real.clone()).collect(),
            findings: Finding::all(snapshot, found, is_fixable, self.working_directory),
            gaps: Gap::all(linked, is_checked),
            registry: Some(self.workspace.registry(directory)),
        }
    }

    /// The findings that would be reported, and whose files `--fix` may change.
    fn fixable(&self, snapshot: &Snapshot, directory: &Path, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(baseline) = self.baselines.of(directory) {
            baseline.take_accepted(snapshot, &mut found);
        }
        found.retain(|finding| self.selection.has_finding(snapshot, finding) && self.may_edit(snapshot, finding));
        found
    }

    /// Whether `--fix` may edit the files of a finding's fixes. It leaves links alone, since the target of one may be
    /// outside the paths and serve modules that we do not know.
    fn may_edit(&self, snapshot: &Snapshot, finding: &Diagnostic) -> bool {
        let is_editable = |file: &SourceFile| {
            let is_linked = file.path.is_symlink() || file.real.inode.is_some();
            !is_linked && self.selection.has_file(snapshot, file) && self.workspace.is_checked(snapshot, file)
        };
        let mut edits = finding.fixes.iter().flat_map(|fix| &fix.edits);
        edits.all(|edit| snapshot.file(edit.span.file).is_some_and(|file| is_editable(file)))
    }
}
