//! The result of `check`, and the formats that it is printed in.

mod acceptance;
mod fingerprints;
mod folders;
mod github;
mod gitlab;
mod json;
mod place;
mod sarif;
mod shared;
mod summary;
mod text;
mod unchecked;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::terminal;
use crate::module::{RealFile, Snapshot};
use crate::rules::{Diagnostic, Registry, Severity};
use crate::workspace::Landmark;
pub use acceptance::{Acceptance, StaleEntry};
pub use folders::Folders;
use place::{Places, ShownPlace};
pub use unchecked::Gap;
use unchecked::Unchecked;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// With source excerpts
    Text,
    /// That of `terraform validate -json`, with rule codes
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's code quality report
    Gitlab,
    /// A count for each rule
    Summary,
}

/// A diagnostic that no longer needs its snapshot.
pub struct Finding {
    diagnostic: Diagnostic,
    place: ShownPlace,
    related: Vec<(ShownPlace, String)>,
    file: RealFile,
    landmark: Landmark,
    /// `--fix` would mend it.
    is_fixable: bool,
}

/// What the check of one folder comes to, in the files that were asked for.
#[derive(Default)]
pub struct Outcome {
    pub folder: PathBuf,
    pub files: Vec<RealFile>,
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    pub registry: Option<Arc<Registry>>,
}

pub struct Report {
    findings: Vec<Finding>,
    /// What kept something from being checked.
    pub problems: BTreeSet<String>,
    file_count: usize,
    unchecked: Unchecked,
    /// `None` if no baseline is in use.
    acceptance: Option<Acceptance>,
    folders: Folders,
    /// The rules that were in force, for one folder or another.
    registries: Vec<Arc<Registry>>,
}

impl Finding {
    /// Leaves out a diagnostic whose file the snapshot lacks.
    pub fn all(
        snapshot: &Snapshot,
        diagnostics: Vec<Diagnostic>,
        is_fixable: impl Fn(&Diagnostic) -> bool,
        working_directory: &Path,
    ) -> Vec<Self> {
        let (mut places, mut findings) = (Places::new(snapshot, working_directory), Vec::new());
        for diagnostic in diagnostics {
            let span = diagnostic.span;
            let (Some(file), Some(place)) = (snapshot.file(span.file), places.of(span)) else { continue };
            let related =
                diagnostic.related.iter().filter_map(|(span, label)| Some((places.of(*span)?, label.clone())));
            findings.push(Self {
                place,
                related: related.collect(),
                file: file.real.clone(),
                landmark: Landmark::public(file, span, &places.secrets),
                is_fixable: is_fixable(&diagnostic),
                diagnostic,
            });
        }
        findings
    }

    /// The path and the offset, by which findings are sorted.
    fn position(&self) -> (&str, usize) {
        (&self.place.path, self.place.start.byte)
    }
}

impl Report {
    /// A file that several modules hold counts once, and so does each of its findings.
    pub fn new(
        mut outcomes: Vec<Outcome>,
        problems: BTreeSet<String>,
        acceptance: Option<Acceptance>,
        folders: Folders,
    ) -> Self {
        outcomes.sort_by(|left, right| left.folder.cmp(&right.folder));
        let mut holder_counts: BTreeMap<RealFile, usize> = BTreeMap::new();
        let (mut gaps, mut found) = (BTreeSet::new(), Vec::new());
        let mut registries: Vec<Arc<Registry>> = Vec::new();
        for outcome in &mut outcomes {
            let is_new = |registry: &Arc<Registry>| !registries.iter().any(|known| Arc::ptr_eq(known, registry));
            let registry = outcome.registry.take().filter(is_new);
            registries.extend(registry);
            outcome.files.drain(..).for_each(|file| *holder_counts.entry(file).or_default() += 1);
            gaps.extend(outcome.gaps.drain(..));
            found.extend(outcome.findings.drain(..).map(|finding| (finding, outcome.folder.as_path())));
        }
        let findings = shared::once_for_all_holders(found, &holder_counts, &folders.working_directory);
        let mut findings = shared::once_for_all_callers(findings);
        findings.sort_by(|left, right| left.position().cmp(&right.position()));
        registries.push(Registry::built_in());
        Self {
            findings,
            problems,
            file_count: holder_counts.len(),
            unchecked: Unchecked::of(gaps),
            acceptance,
            folders,
            registries,
        }
    }

    pub fn has_unchecked(&self) -> bool {
        !self.unchecked.reasons.is_empty()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }

    /// One line with the counts.
    pub fn summary(&self, with_hints: bool) -> String {
        summary::counts(self, with_hints)
    }

    /// What the formats for CI services say beside the findings, each with a title.
    fn notices(&self) -> impl Iterator<Item = (&'static str, String)> {
        let stale = self.acceptance.iter().flat_map(|acceptance| &acceptance.stale);
        let stale = stale.map(|entry| ("baseline", format!("stale entry at {entry}")));
        self.unchecked.lines().map(|line| ("unchecked", line)).chain(stale)
    }

    pub fn print(&self, format: Format, with_hints: bool) -> Result<()> {
        let is_shown = |finding: &&Finding| with_hints || finding.diagnostic.severity != Severity::Hint;
        let shown: Vec<&Finding> = self.findings.iter().filter(is_shown).collect();
        match format {
            Format::Text => terminal::print_styled(&(text::render(&shown) + &summary::ending(self, with_hints))),
            Format::Summary => terminal::print(&(summary::by_rule(&shown) + &summary::ending(self, with_hints))),
            Format::Json => terminal::print_json(&(serde_json::to_string_pretty(&json::render(self))? + "\n")),
            Format::Sarif => terminal::print_json(&format!("{:#}\n", sarif::render(self, &shown))),
            Format::Github => terminal::print(&github::render(self, &shown)),
            Format::Gitlab => terminal::print_json(&format!("{:#}\n", gitlab::render(self, &shown))),
        }
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
