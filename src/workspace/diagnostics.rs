//! A folder's diagnostics as the user has configured them.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::{Workspace, lock};
use crate::module::Snapshot;
use crate::rules::{Checker, Diagnostic, Policy};

pub(super) struct Findings {
    snapshot: Weak<Snapshot>,
    /// Locked during the check, so that a second asker waits for the first one's result.
    diagnostics: Mutex<Option<Arc<[Diagnostic]>>>,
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
            let found = self.diagnose(snapshot, &Checker::new(snapshot, cancelled), directory);
            *diagnostics = (!cancelled.load(Ordering::Relaxed)).then(|| found.into());
            self.providers.examine_later(snapshot, directory);
        }
        diagnostics.clone()
    }

    /// Both front ends get their diagnostics here.
    pub(super) fn diagnose<'a>(
        &self,
        snapshot: &'a Snapshot,
        checker: &Checker<'a>,
        directory: &Path,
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
        let mut diagnostics = checker.check(linked);
        self.add_provider_findings(snapshot, linked, &mut diagnostics);
        diagnostics.retain(|diagnostic| !excluded.contains(&diagnostic.span.file));
        let mut severities = self.options().settings.severities.clone();
        severities.extend(&settings.severities);
        Policy { severities }.apply(snapshot, &mut diagnostics);
        diagnostics
    }
}
