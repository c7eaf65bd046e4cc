//! Publishes diagnostics. The folder being typed in comes first, then all else that is open, then its other
//! environments, then what the edits replace or delete, and last the closed folders that depend on what has changed.
//!
//! No timer delays the first two. A change ends the pass that is under way at once, so nothing stale is published.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures::FutureExt;
use tower_lsp::lsp_types as lsp;

use super::dependents::Dependents;
use super::previews::reports_on_edits;
use super::reports::{FileReport, FileReports, report_on_settings, reports};
use crate::lsp::handlers::status::{self, Status};
use crate::lsp::state::documents::Document;
use crate::lsp::state::session::{Session, on_pool};
use crate::lsp::state::view::SnapshotView;
use crate::module::{FileKind, Snapshot};
use crate::rules::Breadth;
use crate::workspace::paths::{folder_of, found_only_in};

/// Until the workspace is indexed, a linked file may show false findings. The first diagnostics wait this long for the
/// index.
const INDEX_WAIT: Duration = Duration::from_millis(500);

/// The other environments wait for a pause this long, so that they take no core from the next keystroke.
const TYPING_PAUSE: Duration = Duration::from_millis(60);
/// Downloads, previews and dependents wait for a longer one.
const WORKING_PAUSE: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Folder {
    /// The snapshot that the reports came from, and whether the folder had an open file of its own then.
    checked: (Weak<Snapshot>, bool),
    /// Some environments are yet to be checked in that snapshot.
    is_partial: bool,
    reports: FileReports,
    status: Option<Status>,
}

struct Publisher {
    started: Instant,
    folders: BTreeMap<PathBuf, Folder>,
    dependents: Dependents,
    /// What the edits replace or delete.
    previews: FileReports,
    /// The reports that the client shows.
    sent: FileReports,
    /// The files whose reports may differ from those in `sent`.
    unsent: BTreeSet<lsp::Url>,
}

pub async fn publish_forever(session: Arc<Session>) {
    let (folders, dependents, previews, sent, unsent) = Default::default();
    let mut publisher = Publisher { started: Instant::now(), folders, dependents, previews, sent, unsent };
    loop {
        let pass = AssertUnwindSafe(publisher.publish(&session)).catch_unwind();
        tokio::select! {
            biased;
            () = session.changed.notified() => {}
            _ = pass => session.changed.notified().await,
        }
    }
}

impl Publisher {
    /// This future may be dropped at any await, so `self` must always say what has been sent and what has not.
    async fn publish(&mut self, session: &Arc<Session>) {
        let was_indexing = session.workspace.is_indexing();
        let (checked, open) = (session.workspace.checked_folders(), session.workspace.reported_folders());
        for (_, closed) in self.folders.extract_if(.., |directory, _| !checked.contains(directory)) {
            self.unsent.extend(closed.reports.into_keys());
        }
        self.unsent.extend(self.dependents.leave_out(session, &checked));
        let is_stale = |uri: &lsp::Url, report: &mut FileReport| report.document != document_at(session, uri);
        self.unsent.extend(self.previews.extract_if(.., is_stale).map(|(uri, _)| uri));
        let typed =
            session.documents.latest().filter(|path| FileKind::of(path).is_some_and(FileKind::is_configuration));
        let mut waiting = Vec::from_iter(checked.iter().cloned());
        waiting.sort_by_cached_key(|directory| session.documents.recency(directory));
        while let Some(directory) = waiting.pop() {
            let breadth =
                if typed.as_deref().map(folder_of) == Some(&directory) { Breadth::Chosen } else { Breadth::All };
            // Freeing the last snapshot takes a while, so it is held until the new findings are sent.
            let _last = self.folders.get(&directory).and_then(|folder| folder.checked.0.upgrade());
            self.check(session, &directory, open.contains(&directory), breadth).await;
            while session.workspace.is_indexing() && self.started.elapsed() < INDEX_WAIT {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            if was_indexing && !session.workspace.is_indexing() {
                return session.changed.notify_one();
            }
            self.send(session, &waiting).await;
        }
        self.send(session, &[]).await;
        if let Some(directory) =
            self.folders.iter().find(|(_, folder)| folder.is_partial).map(|(directory, _)| directory.clone())
        {
            tokio::time::sleep(TYPING_PAUSE).await;
            self.check(session, &directory, open.contains(&directory), Breadth::All).await;
            self.send(session, &[]).await;
        }
        tokio::time::sleep(WORKING_PAUSE).await;
        let (workspace, folders) = (session.workspace.clone(), open.clone());
        _ = on_pool(move |_| folders.iter().for_each(|folder| workspace.download_for(folder))).await;
        self.preview_edits(session).await;
        self.check_dependents(session, &checked).await;
    }

    async fn preview_edits(&mut self, session: &Arc<Session>) {
        let owner = session.clone();
        let reports = on_pool(move |cancelled| reports_on_edits(&owner, cancelled)).await.unwrap_or_default();
        let earlier = std::mem::replace(&mut self.previews, reports);
        self.unsent.extend(earlier.into_keys().chain(self.previews.keys().cloned()));
        self.send(session, &[]).await;
    }

    async fn check_dependents(&mut self, session: &Arc<Session>, checked: &BTreeSet<PathBuf>) {
        let count = self.dependents.gather(session, checked).await;
        let title = || format!("Checking {count} dependent module{}", if count == 1 { "" } else { "s" });
        let _progress = (count > 0).then(|| session.workspace.notifier().begin_work(title()));
        while let Some(changed) = self.dependents.check_next(session).await {
            self.unsent.extend(changed);
            self.send(session, &[]).await;
        }
    }

    async fn check(&mut self, session: &Arc<Session>, directory: &Path, is_open: bool, breadth: Breadth) {
        let folder = self.folders.entry(directory.to_owned()).or_default();
        let snapshot = session.workspace.snapshot(directory);
        let is_partial = breadth == Breadth::Chosen && snapshot.has_other_environments(directory);
        let is_current = (folder.checked.0.as_ptr(), folder.checked.1) == (Arc::as_ptr(&snapshot), is_open);
        if is_current && (is_partial || !folder.is_partial) {
            return;
        }
        let (owner, checked, directory) = (session.clone(), Arc::downgrade(&snapshot), directory.to_owned());
        let found = on_pool(move |cancelled| {
            let view = SnapshotView { session: &owner, snapshot: &snapshot, cancelled };
            let all = owner.workspace.diagnostics(&snapshot, &directory, breadth, cancelled).unwrap_or_default();
            let mut reports = reports(&view, &directory, all.iter(), is_open);
            reports.extend(report_on_settings(&owner, &directory));
            (reports, status::if_wanted(&view, &directory))
        });
        // After a panic, no diagnostics are better than those of older text.
        let (mut reports, status) = found.await.unwrap_or_default();
        // What the other environments have found in value files stays until they are checked again, so it does not flicker.
        for (uri, report) in folder.reports.iter().filter(|(_, report)| is_partial && !report.is_code) {
            if report.document == document_at(session, uri) {
                reports.insert(uri.clone(), report.clone());
            }
        }
        let earlier = std::mem::replace(&mut folder.reports, reports);
        self.unsent.extend(earlier.into_keys().chain(folder.reports.keys().cloned()));
        if folder.status != status {
            session.client.send_notification::<status::Changed>(status::NoParams {}).await;
            folder.status = status;
        }
        (folder.checked, folder.is_partial) = ((checked, is_open), is_partial);
    }

    /// Sends the reports that changed, except for files that a folder in `waiting` holds too. An open file's report
    /// changes with each edit, if only by its version.
    async fn send(&mut self, session: &Session, waiting: &[PathBuf]) {
        let waiting = Vec::from_iter(waiting.iter().filter_map(|directory| self.folders.get(directory)));
        let is_ready = |uri: &&lsp::Url| waiting.iter().all(|folder| !folder.reports.contains_key(uri));
        for uri in Vec::from_iter(self.unsent.iter().filter(is_ready).cloned()) {
            let (report, sent) = (self.with_previews(&uri), self.sent.get(&uri));
            let differs = match &report {
                Some(report) => sent != Some(report),
                None => sent.is_some_and(|sent| !sent.diagnostics.is_empty()),
            };
            if differs {
                // If the send is cut short, the client may show the old report or the new, so the next pass must send
                // again.
                let unsure = FileReport { diagnostics: vec![lsp::Diagnostic::default()], ..FileReport::default() };
                self.sent.insert(uri.clone(), unsure);
                let version = report.as_ref().and_then(|report| Some(report.document.as_ref()?.version));
                let diagnostics = report.as_ref().map(|report| report.diagnostics.clone()).unwrap_or_default();
                session.client.publish_diagnostics(uri.clone(), diagnostics, version).await;
            }
            self.unsent.remove(&uri);
            match report {
                Some(report) => self.sent.insert(uri, report),
                None => self.sent.remove(&uri),
            };
        }
    }

    fn with_previews(&self, uri: &lsp::Url) -> Option<FileReport> {
        let preview = self.previews.get(uri);
        let Some(mut report) = self.merged(uri) else { return preview.cloned() };
        report.diagnostics.extend(preview.into_iter().flat_map(|preview| preview.diagnostics.clone()));
        Some(report)
    }

    /// The findings of every folder that holds the file or takes values from it, each once.
    fn merged(&self, uri: &lsp::Url) -> Option<FileReport> {
        let of_open = self.folders.iter().map(|(directory, folder)| (directory, &folder.reports));
        let reports = of_open
            .chain(self.dependents.reports())
            .filter_map(|(directory, reports)| Some((directory, reports.get(uri)?)));
        let reports = Vec::from_iter(reports);
        let FileReport { document, is_code, .. } = reports.first()?.1;
        if let [(_, only)] = reports[..] {
            return Some(only.clone());
        }
        let mut finders: BTreeMap<_, (&lsp::Diagnostic, Vec<&Path>)> = BTreeMap::new();
        for (directory, report) in &reports {
            for found in &report.diagnostics {
                let key = (found.range.start, found.range.end, &found.message);
                finders.entry(key).or_insert((found, Vec::new())).1.push(directory);
            }
        }
        let path = uri.to_file_path().unwrap_or_default();
        let mut diagnostics = Vec::new();
        for (found, modules) in finders.into_values() {
            let mut found = found.clone();
            if *is_code && modules.len() < reports.len() {
                found.message += &format!("\nhelp: {}", found_only_in(modules, folder_of(&path)));
            }
            diagnostics.push(found);
        }
        Some(FileReport { document: document.clone(), diagnostics, is_code: *is_code })
    }
}

fn document_at(session: &Session, uri: &lsp::Url) -> Option<Document> {
    session.documents.get(&uri.to_file_path().ok()?)
}
