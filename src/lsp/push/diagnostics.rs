//! Publishes diagnostics. The open folders come first, in the order of their [`schedule`], then what the edits replace
//! or delete, and last the closed folders that depend on what has changed.
//!
//! A change ends the pass that is under way at once, so nothing is published for an older text.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::sync::mpsc;
use tower_lsp::lsp_types as lsp;

use super::dependents::Dependents;
use super::previews::reports_on_edits;
use super::reports::{FileReport, FileReports, document_at, keep_environments, report_on_settings, reports};
use super::schedule::{self, Cost, Involvement, PlannedCheck, WORKING_PAUSE};
use crate::lsp::handlers::status::{self, Status};
use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;
use crate::lsp::state::view::SnapshotView;
use crate::module::{Snapshot, is_configuration_file};
use crate::rules::{Breadth, Diagnostic, Interim};
use crate::workspace::paths::{folder_of, found_only_in};

/// Until the workspace is indexed, a linked file may show false findings. The first diagnostics wait this long for the
/// index.
const INDEX_WAIT: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Folder {
    /// The snapshot that the reports came from, and whether the folder had an open file of its own then.
    checked: (Weak<Snapshot>, bool),
    /// A check of all environments may find more in that snapshot.
    is_partial: bool,
    /// The reports are those of a check that has not ended.
    is_interim: bool,
    cost: Cost,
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
        let planned = self.plan(session, &checked);
        for (position, next) in planned.iter().enumerate() {
            let at_once = planned[position + 1..].iter().take_while(|later| later.pause.is_zero());
            let waiting = Vec::from_iter(at_once.map(|later| later.directory.clone()));
            session.documents.wait_for_pause(next.pause).await;
            // Freeing the last snapshot takes a while, so it is held until the new findings are sent.
            let _last = self.folders.get(&next.directory).and_then(|folder| folder.checked.0.upgrade());
            self.check(session, next, open.contains(&next.directory), &waiting).await;
            while session.workspace.is_indexing() && self.started.elapsed() < INDEX_WAIT {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            if was_indexing && !session.workspace.is_indexing() {
                return session.changed.notify_one();
            }
            self.send(session, &waiting).await;
            // The transport shares this thread, and passes the findings on only once this task yields.
            tokio::task::yield_now().await;
        }
        self.send(session, &[]).await;
        tokio::time::sleep(WORKING_PAUSE).await;
        let (workspace, folders) = (session.workspace.clone(), open.clone());
        _ = on_pool(move |_| folders.iter().for_each(|folder| workspace.download_for(folder))).await;
        self.preview_edits(session).await;
        self.check_dependents(session, &checked).await;
    }

    /// Among equals, the folder that was edited last comes first.
    fn plan(&self, session: &Session, checked: &BTreeSet<PathBuf>) -> Vec<PlannedCheck> {
        let typed = session.documents.latest().filter(|path| is_configuration_file(path));
        let typed_uri = typed.as_ref().and_then(|path| session.documents.uri(path));
        let mut directories = Vec::from_iter(checked);
        directories.sort_by_cached_key(|directory| session.documents.recency(directory));
        schedule::plan(directories.into_iter().rev().map(|directory| {
            let folder = self.folders.get(directory);
            let involvement = match (&typed, &typed_uri) {
                (Some(path), _) if folder_of(path) == directory => Involvement::Typed,
                (_, Some(uri)) if folder.is_some_and(|folder| !folder.reports.contains_key(uri)) => Involvement::Other,
                _ => Involvement::Awaited,
            };
            (directory.as_path(), involvement, folder.map(|folder| folder.cost).unwrap_or_default())
        }))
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

    /// Sends interim results on the way, unless a folder in `waiting` has the same file.
    async fn check(&mut self, session: &Arc<Session>, next: &PlannedCheck, is_open: bool, waiting: &[PathBuf]) {
        let (directory, breadth) = (&next.directory, next.breadth);
        let folder = self.folders.entry(directory.clone()).or_default();
        let snapshot = session.workspace.snapshot(directory);
        let is_current = (folder.checked.0.as_ptr(), folder.checked.1) == (Arc::as_ptr(&snapshot), is_open);
        if is_current && !folder.is_interim && (breadth == Breadth::Chosen || !folder.is_partial) {
            return;
        }
        let (interim_sender, mut interims) = mpsc::unbounded_channel();
        let (owner, checked, path) = (session.clone(), snapshot.clone(), directory.clone());
        let (started, mut shows_interim) = (Instant::now(), folder.is_interim);
        let check = on_pool(move |cancelled| {
            let view = SnapshotView { session: &owner, snapshot: &checked, cancelled };
            let reports_of = |findings: &[Diagnostic]| {
                let mut reports = reports(&view, &path, findings.iter(), is_open);
                reports.extend(report_on_settings(&owner, &path));
                reports
            };
            let mut show = |interim: Interim| {
                shows_interim |= interim.has_news;
                if shows_interim {
                    _ = interim_sender.send(reports_of(&interim.findings));
                }
            };
            let all = owner.workspace.diagnostics_with_interim(&checked, &path, breadth, cancelled, Some(&mut show));
            (reports_of(&all.unwrap_or_default()), status::if_wanted(&view, &path))
        });
        let send_interim = async {
            while let Some(reports) = interims.recv().await {
                self.replace_reports(session, directory, reports, true).is_interim = true;
                self.send(session, waiting).await;
            }
        };
        // After a panic, no diagnostics are better than those of older text.
        let (reports, status) = tokio::join!(check, send_interim).0.unwrap_or_default();

        let is_partial = breadth == Breadth::Chosen && session.workspace.has_more_than_chosen(&snapshot, directory);
        let folder = self.replace_reports(session, directory, reports, is_partial);
        folder.cost = Cost::measured(started.elapsed(), breadth, snapshot.environments_of(directory).len());
        if folder.status != status {
            session.client.send_notification::<status::Changed>(status::NoParams {}).await;
            folder.status = status;
        }
        folder.checked = (Arc::downgrade(&snapshot), is_open);
        (folder.is_partial, folder.is_interim) = (is_partial, false);
    }

    fn replace_reports(
        &mut self,
        session: &Session,
        directory: &Path,
        mut reports: FileReports,
        is_partial: bool,
    ) -> &mut Folder {
        let folder = self.folders.entry(directory.to_owned()).or_default();
        if is_partial {
            keep_environments(session, &folder.reports, &mut reports);
        }
        let earlier = std::mem::replace(&mut folder.reports, reports);
        self.unsent.extend(earlier.into_keys().chain(folder.reports.keys().cloned()));
        folder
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
        Some(FileReport { document: document.clone(), diagnostics, is_code: *is_code, ..FileReport::default() })
    }
}
