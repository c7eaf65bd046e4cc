//! The baselines of one `check`: which apply, what they accept, which entries are stale, and writing one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::overwrite::overwrite;
use super::report::{Acceptance, StaleEntry, counted};
use super::selection::Selection;
use super::terminal::{self, shown_path};
use crate::eval::Secrets;
use crate::module::Snapshot;
use crate::rules::{Diagnostic, Severity};
use crate::workspace::paths::{normalize, shown_folder};
use crate::workspace::{Baseline, Entry, EntryLine, Workspace, disk, lock};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct BaselineOptions {
    /// Leave out the findings that this file accepts [default: the setting `baseline`]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report the findings that the settings' baseline accepts too
    #[arg(long)]
    no_baseline: bool,
    /// Accept today's findings in this file, and drop its stale entries
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
}

pub struct Baselines<'a> {
    workspace: &'a Workspace,
    mode: Mode,
    /// The real paths that are checked.
    paths: Vec<PathBuf>,
    working_directory: &'a Path,
    /// The tally of each baseline, by its file.
    tallies: Mutex<BTreeMap<PathBuf, Tally>>,
}

enum Mode {
    FromSettings,
    Named(Option<Arc<Baseline>>),
    Writing { baseline: Arc<Baseline>, old_text: Option<String>, with_hints: bool },
}

/// What the folders that use one baseline come to.
struct Tally {
    baseline: Arc<Baseline>,
    used: BTreeSet<EntryLine>,
    /// The lines whose finding some folder no longer has. They are stale unless another folder has used them.
    mended: BTreeSet<EntryLine>,
    /// The entries to write. A finding that several folders have needs one, so each has its highest count in a folder.
    recorded: BTreeMap<Entry, usize>,
}

impl<'a> Baselines<'a> {
    /// `paths` are the absolute paths that are checked.
    pub fn open(
        options: &BaselineOptions,
        workspace: &'a Workspace,
        paths: &[PathBuf],
        working_directory: &'a Path,
        with_hints: bool,
    ) -> Result<Self> {
        let absolute = |file: &Path| normalize(&working_directory.join(file));
        let checked = paths.first().map_or(working_directory, PathBuf::as_path);
        let mode = if let Some(file) = &options.write_baseline {
            let context = || format!("cannot write a baseline to `{}`", file.display());
            let old_text = file.exists().then(|| disk::read_text(file, disk::MAX_SOURCE_MIB));
            let old_text = old_text.transpose().with_context(context)?;
            let text = old_text.as_deref().unwrap_or_default().trim_start_matches('\u{feff}');
            let baseline = Arc::new(Baseline::parse(&absolute(file), text, checked).with_context(context)?);
            Mode::Writing { baseline, old_text, with_hints }
        } else if options.baseline.is_some() || options.no_baseline {
            Mode::Named(options.baseline.as_ref().and_then(|file| workspace.baseline_at(&absolute(file), checked)))
        } else {
            Mode::FromSettings
        };
        let paths = paths.iter().map(|path| disk::real_path(path)).collect();
        let baselines = Self { workspace, mode, paths, working_directory, tallies: Mutex::default() };
        // Even with no module left to check, its entries can be stale.
        if let Some(baseline) = baselines.of(checked) {
            baselines.update_tally(&baseline, |_| {});
        }
        Ok(baselines)
    }

    pub fn of(&self, directory: &Path) -> Option<Arc<Baseline>> {
        match &self.mode {
            Mode::FromSettings => self.workspace.baseline_for(directory),
            Mode::Named(baseline) => baseline.clone(),
            Mode::Writing { baseline, .. } => Some(baseline.clone()),
        }
    }

    /// Those of a folder's findings that are selected and not accepted. Call it once for each folder.
    pub fn sift(
        &self,
        snapshot: &Snapshot,
        directory: &Path,
        mut found: Vec<Diagnostic>,
        selection: &Selection,
    ) -> Vec<Diagnostic> {
        let baseline = self.of(directory);
        let accepted = baseline.as_ref().map(|it| it.take_accepted(snapshot, &mut found)).unwrap_or_default();
        found.retain(|finding| selection.has_finding(snapshot, finding));
        let Some(baseline) = baseline else { return found };

        let (used, mut accepted): (BTreeSet<EntryLine>, Vec<Diagnostic>) = accepted.into_iter().unzip();
        let linked = snapshot.module_at(directory).filter(|_| selection.has_all_of(directory));
        let mended = linked.map(|linked| self.workspace.stale_entries(&baseline, snapshot, linked, &used));
        let mut recorded = BTreeMap::new();
        if let Mode::Writing { with_hints, .. } = self.mode {
            accepted.extend(found.extract_if(.., |finding| with_hints || finding.severity != Severity::Hint));
            recorded = count_entries(snapshot, &accepted);
        }
        self.update_tally(&baseline, |tally| {
            tally.used.extend(used);
            tally.mended.extend(mended.into_iter().flatten());
            for (entry, count) in recorded {
                let highest = tally.recorded.entry(entry).or_default();
                *highest = count.max(*highest);
            }
        });
        found
    }

    fn update_tally(&self, baseline: &Arc<Baseline>, update: impl FnOnce(&mut Tally)) {
        let (used, mended, recorded) = Default::default();
        let empty = Tally { baseline: baseline.clone(), used, mended, recorded };
        update(lock(&self.tallies).entry(baseline.file.clone()).or_insert(empty));
    }

    /// Call it after all folders. A baseline is written only if there are no `problems`, which may hide findings.
    pub fn conclude(&self, problems: &mut BTreeSet<String>) -> Option<Acceptance> {
        let tallies = std::mem::take(&mut *lock(&self.tallies));
        if let Mode::Writing { baseline, old_text, .. } = &self.mode {
            let written = match tallies.get(&baseline.file).filter(|_| problems.is_empty()) {
                Some(tally) => self.write(tally, old_text.as_deref()),
                None => Err(anyhow::anyhow!("not everything could be checked")),
            };
            let name = shown_path(&baseline.file, self.working_directory);
            problems.extend(written.err().map(|error| format!("cannot write a baseline to `{name}`: {error}")));
            return None;
        }
        let mut acceptance = Acceptance::default();
        for tally in tallies.values() {
            acceptance.accepted += tally.used.len();
            let mut stale =
                Vec::from_iter(tally.baseline.entries().filter(|(line, entry)| self.is_stale(tally, *line, entry)));
            stale.sort_by_key(|(line, _)| *line);
            acceptance.stale.extend(stale.into_iter().map(|(line, entry)| self.describe(&tally.baseline, line, entry)));
        }
        (!tallies.is_empty()).then_some(acceptance)
    }

    fn is_stale(&self, tally: &Tally, line: EntryLine, entry: &Entry) -> bool {
        let is_asked_for = || self.paths.iter().any(|path| entry.landmark.path.starts_with(path));
        !tally.used.contains(&line)
            && (tally.mended.contains(&line) || is_asked_for() && self.workspace.has_lost_its_place(entry))
    }

    fn describe(&self, baseline: &Baseline, line: EntryLine, Entry { landmark, code }: &Entry) -> StaleEntry {
        let address = if landmark.address.is_empty() { String::new() } else { format!(" at `{}`", landmark.address) };
        let description = format!("`{code}`{address} in `{}`", shown_folder(&landmark.path, self.working_directory));
        StaleEntry { filename: shown_path(&baseline.file, self.working_directory), line, description }
    }

    /// Keeps the old entries whose findings this check has not looked for.
    fn write(&self, tally: &Tally, old_text: Option<&str>) -> Result<()> {
        let Tally { baseline, used, recorded, .. } = tally;
        let unused = baseline.entries().filter(|(line, _)| !used.contains(line));
        let (stale, kept): (Vec<_>, Vec<_>) = unused.partition(|(line, entry)| self.is_stale(tally, *line, entry));
        let mut entries = Vec::from_iter(recorded.iter().flat_map(|(entry, count)| vec![entry.clone(); *count]));
        let name = shown_path(&baseline.file, self.working_directory);
        let mut message = format!("Accepted {} in {name}", counted(entries.len(), "finding"));
        if !stale.is_empty() {
            message += &format!(", dropped {}", counted(stale.len(), "stale line"));
        }
        if !kept.is_empty() {
            message += &format!(", kept {} that this check does not cover", counted(kept.len(), "line"));
        }
        entries.extend(kept.into_iter().map(|(_, entry)| entry.clone()));
        let text = baseline.text_with(entries)?;
        match old_text {
            Some(old_text) if old_text == text => {}
            Some(old_text) => overwrite(&baseline.file, old_text.as_bytes(), text.as_bytes())?,
            None => std::fs::write(&baseline.file, text)?,
        }
        terminal::inform(&message);
        Ok(())
    }
}

/// The entries that would accept the findings, each with the number of times that it is needed.
fn count_entries(snapshot: &Snapshot, findings: &[Diagnostic]) -> BTreeMap<Entry, usize> {
    let (secrets, mut counts) = (Secrets::new(snapshot), BTreeMap::new());
    for entry in findings.iter().filter_map(|finding| Entry::of(snapshot, finding, &secrets)) {
        *counts.entry(entry).or_default() += 1;
    }
    counts
}
