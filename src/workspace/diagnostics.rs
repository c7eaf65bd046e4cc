//! A folder's diagnostics as the user has configured them.

use std::path::Path;

use super::Workspace;
use crate::module::{LinkedModule, Snapshot, SourceFile, folder_of};
use crate::rules::{Breadth, Diagnostic, Policy, unused_ignores};
use crate::syntax::Span;

impl Workspace {
    /// Whether the file's findings in this folder count.
    pub fn is_checked(&self, snapshot: &Snapshot, file: &SourceFile) -> bool {
        let settings = self.settings(folder_of(&file.path));
        !file.is_generated
            && !snapshot.is_lent(file)
            && !settings.excludes(&file.path)
            && !settings.excludes(&file.real.path)
    }

    /// The diagnostics of a whole check by `check`. Those that a baseline accepts are still among them.
    pub(super) fn diagnose<'a>(
        &self,
        snapshot: &'a Snapshot,
        directory: &Path,
        check: impl FnOnce(&'a LinkedModule) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let Some(linked) = self.module_to_check(snapshot, directory) else { return Vec::new() };
        self.as_configured(snapshot, linked, Breadth::All, check(linked))
    }

    /// `None` if no finding in the folder would count.
    pub(super) fn module_to_check<'a>(&self, snapshot: &'a Snapshot, directory: &Path) -> Option<&'a LinkedModule> {
        let linked = snapshot.module_at(directory).filter(|linked| !linked.installed)?;
        linked.module.files.iter().any(|file| self.is_checked(snapshot, file)).then_some(linked)
    }

    /// Adds the providers' findings to those of the rules, and applies the settings. Both front ends come through here.
    pub(super) fn as_configured(
        &self,
        snapshot: &Snapshot,
        linked: &LinkedModule,
        breadth: Breadth,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let directory = &linked.module.directory;
        // A bad schema file is reported even if no provider needs it.
        self.schema_files(directory);
        diagnostics.extend(self.stopped_rules_in(snapshot, directory));
        self.add_provider_findings(snapshot, linked, &mut diagnostics);
        diagnostics.retain(|diagnostic| self.is_shown(snapshot, linked, diagnostic));
        let policy = self.policy_in(directory);
        let used_ignores = policy.apply(snapshot, &mut diagnostics);
        let mut unused = unused_ignores(linked, &used_ignores, || self.coverage(snapshot, linked, breadth));
        unused.retain(|diagnostic| self.is_shown(snapshot, linked, diagnostic));
        policy.apply(snapshot, &mut unused);
        diagnostics.append(&mut unused);
        diagnostics
    }

    /// Whether the finding is in no file that the settings leave out.
    pub(super) fn is_shown(&self, snapshot: &Snapshot, linked: &LinkedModule, finding: &Diagnostic) -> bool {
        let is_shown = |span: Span| match linked.module.file(span.file) {
            Some(own) => self.is_checked(snapshot, own),
            None => {
                snapshot.file(span.file).is_none_or(|it| !self.settings(&linked.module.directory).excludes(&it.path))
            }
        };
        is_shown(finding.span) && finding.moved_from.is_none_or(is_shown)
    }

    pub fn policy_in(&self, directory: &Path) -> Policy {
        let mut severities = self.options().settings_in(directory).severities.clone();
        severities.extend(self.settings(directory).severities.clone());
        Policy { severities }
    }
}
