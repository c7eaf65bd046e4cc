//! A folder's diagnostics as the user has configured them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::{Workspace, lock};
use crate::module::{Focus, LinkedModule, Snapshot};
use crate::rules::{Baseline, Checker, Diagnostic, Policy};

pub(super) struct Findings {
    snapshot: Weak<Snapshot>,
    /// Locked during the check, so that a second asker waits for the first one's result.
    diagnostics: Mutex<Option<Arc<[Diagnostic]>>>,
}

pub(super) struct LastCheck {
    baseline: Baseline,
    setup_revision: u64,
}

impl Workspace {
    /// The diagnostics of all files in a folder, computed once per snapshot. `None` if cancelled.
    pub fn diagnostics(
        &self,
        snapshot: &Arc<Snapshot>,
        directory: &Path,
        cancelled: &AtomicBool,
    ) -> Option<Arc<[Diagnostic]>> {
        let known = self.findings.get(directory).map(|known| known.clone());
        let findings = known.filter(|known| known.snapshot.as_ptr() == Arc::as_ptr(snapshot)).unwrap_or_else(|| {
            let fresh = Arc::new(Findings { snapshot: Arc::downgrade(snapshot), diagnostics: Mutex::default() });
            self.findings.insert(directory.to_owned(), fresh.clone());
            fresh
        });
        let mut diagnostics = lock(&findings.diagnostics);
        if diagnostics.is_none() {
            let found = self.diagnose(snapshot, directory, |linked| self.recheck(snapshot, linked, cancelled));
            *diagnostics = (!cancelled.load(Ordering::Relaxed)).then(|| found.into());
            self.providers.examine_later(snapshot, directory);
        }
        diagnostics.clone()
    }

    /// Looks only at what may have a finding, given the folder's last check.
    fn recheck(&self, snapshot: &Arc<Snapshot>, linked: &LinkedModule, cancelled: &AtomicBool) -> Vec<Diagnostic> {
        // Probing adds facts to a schema in place, which only this revision shows.
        let (directory, setup_revision) = (&linked.module.directory, self.notifier.setup_revision());
        let last = self.baselines.get(directory).map(|last| last.clone());
        let focus = match last.filter(|last| last.setup_revision == setup_revision) {
            Some(last) => last.baseline.focus(snapshot, linked),
            None => Focus::whole(&linked.module),
        };
        let found = Checker::new(snapshot, cancelled).check_focus(linked, &focus);
        if let Some(baseline) = Baseline::new(snapshot, linked, &found).filter(|_| !cancelled.load(Ordering::Relaxed)) {
            self.baselines.insert(directory.clone(), Arc::new(LastCheck { baseline, setup_revision }));
        }
        found
    }

    /// Both front ends get their diagnostics here.
    pub(super) fn diagnose<'a>(
        &self,
        snapshot: &'a Snapshot,
        directory: &Path,
        check: impl FnOnce(&'a LinkedModule) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let Some(linked) = snapshot.module_at(directory).filter(|linked| !linked.installed) else { return Vec::new() };
        let settings = self.settings(directory);
        let excluded: Vec<_> =
            linked.module.files.iter().filter(|file| settings.excludes(&file.path)).map(|file| file.id()).collect();
        if excluded.len() == linked.module.files.len() {
            return Vec::new();
        }
        // A bad schema file is reported even if no provider needs it.
        self.schema_files(directory);
        let mut diagnostics = check(linked);
        self.add_provider_findings(snapshot, linked, &mut diagnostics);
        diagnostics.retain(|diagnostic| !excluded.contains(&diagnostic.span.file));
        let mut severities = self.options().settings.severities.clone();
        severities.extend(&settings.severities);
        Policy { severities }.apply(snapshot, &mut diagnostics);
        diagnostics
    }
}
