//! Keeps the findings of closed folders that depend on a module which has been saved, or whose inputs or outputs changed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHasher;
use tower_lsp::lsp_types::Url;

use super::reports::{FileReports, reports};
use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;
use crate::lsp::state::view::SnapshotView;
use crate::module::{Module, folder_of};
use crate::rules::{Severity, SharedFault};
use crate::workspace::lock;

/// Each method may be dropped at any await, and then loses nothing that is still to be done.
#[derive(Default)]
pub struct Dependents {
    /// For each folder with an open file, a digest of its variables and outputs.
    interfaces: BTreeMap<PathBuf, InterfaceDigest>,
    /// The files and folders whose dependents are yet to be looked for.
    changed_files: BTreeSet<PathBuf>,
    changed_folders: BTreeSet<PathBuf>,
    /// Every folder that has been found to be a dependent, open or not.
    followed: BTreeSet<PathBuf>,
    pending: BTreeSet<PathBuf>,
    found: BTreeMap<PathBuf, Found>,
    setup_revision: u64,
}

struct InterfaceDigest {
    digest: u64,
    has_changed: bool,
}

#[derive(Default)]
struct Found {
    reports: FileReports,
    /// The faults of called modules that this folder reports, and that other callers may have too.
    shared_faults: Vec<SharedFault>,
}

impl Dependents {
    pub fn reports(&self) -> impl Iterator<Item = (&PathBuf, &FileReports)> {
        self.found.iter().map(|(directory, found)| (directory, &found.reports))
    }

    /// Drops what it has for the folders that are `checked` anyway, and notes what they have changed. Returns the files
    /// whose reports are gone.
    pub fn leave_out(&mut self, session: &Session, checked: &BTreeSet<PathBuf>) -> Vec<Url> {
        if !lock(&session.configuration).checks_dependents() {
            session.workspace.take_saved();
            return std::mem::take(self).found.into_values().flat_map(|found| found.reports.into_keys()).collect();
        }
        // Closing a file takes its unsaved changes back.
        for (closed, interface) in self.interfaces.extract_if(.., |directory, _| !checked.contains(directory)) {
            self.changed_folders.extend(interface.has_changed.then(|| closed.clone()));
            self.pending.extend(self.followed.contains(&closed).then_some(closed));
        }
        let opened = self.found.extract_if(.., |directory, _| checked.contains(directory));
        opened.flat_map(|(_, found)| found.reports.into_keys()).collect()
    }

    /// Finds the folders to check, and returns their number.
    pub async fn gather(&mut self, session: &Arc<Session>, checked: &BTreeSet<PathBuf>) -> usize {
        if !lock(&session.configuration).checks_dependents() {
            return 0;
        }
        for directory in Vec::from_iter(checked.iter().filter(|directory| !self.interfaces.contains_key(*directory))) {
            // The first edit may have come with the opening, so the saved text is what to compare with.
            let (workspace, folder) = (session.workspace.clone(), directory.clone());
            let digest = on_pool(move |_| digest_of(Some(&workspace.saved_module(&folder)))).await.unwrap_or_default();
            self.interfaces.insert(directory.clone(), InterfaceDigest { digest, has_changed: false });
        }
        self.note_changes(session);
        if !self.changed_files.is_empty() || !self.changed_folders.is_empty() {
            let (workspace, files, folders) =
                (session.workspace.clone(), self.changed_files.clone(), self.changed_folders.clone());
            let dependents = on_pool(move |_| workspace.dependents_of_all(&files, &folders)).await.unwrap_or_default();
            self.followed.extend(dependents.iter().cloned());
            self.pending.extend(dependents);
            (self.changed_files, self.changed_folders) = Default::default();
        }
        self.pending.retain(|directory| !checked.contains(directory));
        self.pending.len()
    }

    fn note_changes(&mut self, session: &Session) {
        for saved in session.workspace.take_saved() {
            let is_affected = |followed: &&PathBuf| *followed == folder_of(&saved) || followed.starts_with(&saved);
            self.pending.extend(self.followed.iter().filter(is_affected).cloned());
            self.changed_files.insert(saved);
        }
        for (directory, interface) in &mut self.interfaces {
            let digest = digest_of(session.workspace.module(directory).as_deref());
            if std::mem::replace(&mut interface.digest, digest) != digest {
                interface.has_changed = true;
                self.changed_folders.insert(directory.clone());
            }
        }
        let setup_revision = session.workspace.notifier().setup_revision();
        if std::mem::replace(&mut self.setup_revision, setup_revision) != setup_revision {
            self.pending.extend(self.followed.iter().cloned());
        }
    }

    /// Checks one folder. Returns the files whose reports may have changed, or `None` when all are done.
    pub async fn check_next(&mut self, session: &Arc<Session>) -> Option<Vec<Url>> {
        let directory = self.pending.first()?.clone();
        let others = self.found.iter().filter(|(other, _)| **other != directory);
        let reported = Vec::from_iter(others.flat_map(|(_, found)| &found.shared_faults).copied());
        let (owner, folder) = (session.clone(), directory.clone());
        let found = on_pool(move |cancelled| {
            let (snapshot, mut all) = owner.workspace.check_in_passing(&folder, cancelled);
            let is_news = |fault| reported.iter().filter(|known| **known == fault).count() < SharedFault::MAX_REPORTED;
            all.retain(|finding| finding.severity <= Severity::Warning && finding.shared_fault.is_none_or(is_news));
            let mut reports =
                reports(&SnapshotView { session: &owner, snapshot: &snapshot, cancelled }, &folder, all.iter(), true);
            // An open file is reported on by the folders that are checked for it.
            reports.retain(|_, report| report.document.is_none());
            owner.workspace.release_unused();
            Found { reports, shared_faults: all.iter().filter_map(|finding| finding.shared_fault).collect() }
        });
        let found = found.await.unwrap_or_default();
        self.pending.remove(&directory);
        let mut changed = Vec::from_iter(found.reports.keys().cloned());
        changed.extend(self.found.remove(&directory).into_iter().flat_map(|earlier| earlier.reports.into_keys()));
        if !found.reports.is_empty() {
            self.found.insert(directory, found);
        }
        Some(changed)
    }
}

/// It differs when the text of a variable or an output does.
fn digest_of(module: Option<&Module>) -> u64 {
    let mut hasher = FxHasher::default();
    for (module, declaration) in
        module.iter().flat_map(|module| module.variables().chain(module.outputs()).map(move |it| (module, it)))
    {
        module.text(declaration.item.span()).hash(&mut hasher);
    }
    hasher.finish()
}
