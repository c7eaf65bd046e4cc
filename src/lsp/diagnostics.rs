//! Publishes the diagnostics of every folder that has an open file.
//!
//! There is no timer. A change ends the pass that is under way at once, so nothing stale is published.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use futures::FutureExt;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types as lsp;

use super::documents::Document;
use super::session::{Session, on_pool};
use super::status::{self, Status};
use super::view::View;
use crate::module::{Snapshot, SourceFile};
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{FileId, Span};
use crate::workspace::paths::{folder_of, relative};

/// What the client shows for a file.
#[derive(Clone, PartialEq)]
struct Report {
    uri: lsp::Url,
    /// Present while the file is open.
    document: Option<Document>,
    diagnostics: Vec<lsp::Diagnostic>,
}

#[derive(Default)]
struct Folder {
    /// The snapshot whose reports have all been sent.
    published: Weak<Snapshot>,
    reports: BTreeMap<Arc<Path>, Report>,
    status: Option<Status>,
}

pub async fn publish_forever(session: Arc<Session>) {
    let mut folders = BTreeMap::new();
    loop {
        let pass = AssertUnwindSafe(publish(&session, &mut folders)).catch_unwind();
        tokio::select! {
            biased;
            () = session.changed.notified() => {}
            _ = pass => session.changed.notified().await,
        }
    }
}

/// May be dropped at any await: `folders` always says what has been sent.
async fn publish(session: &Arc<Session>, folders: &mut BTreeMap<PathBuf, Folder>) {
    let open = session.workspace.open_folders();
    for (_, folder) in folders.iter_mut().filter(|(directory, _)| !open.contains(*directory)) {
        folder.published = Weak::new();
        folder.replace(session, BTreeMap::new()).await;
    }
    folders.retain(|directory, _| open.contains(directory));
    let mut open = Vec::from_iter(open);
    open.sort_by_cached_key(|directory| Reverse(session.documents.recency(directory)));
    for directory in open {
        let folder = folders.entry(directory.clone()).or_default();
        let snapshot = session.workspace.snapshot(&directory);
        if folder.published.as_ptr() == Arc::as_ptr(&snapshot) {
            continue;
        }
        let (owner, checked) = (session.clone(), Arc::downgrade(&snapshot));
        let found = on_pool(move |cancelled| {
            let view = View { session: &owner, snapshot: &snapshot, cancelled };
            (reports(&view, &directory), status::if_wanted(&view, &directory))
        });
        // After a panic, no diagnostics are better than those of older text.
        let (reports, status) = found.await.unwrap_or_default();
        folder.replace(session, reports.unwrap_or_default()).await;
        if std::mem::replace(&mut folder.status, status) != folder.status {
            session.client.send_notification::<status::Changed>(status::Nothing {}).await;
        }
        folder.published = checked;
    }
}

impl Folder {
    /// Sends what differs. An open file's report differs after each edit, if only by its version.
    async fn replace(&mut self, session: &Session, reports: BTreeMap<Arc<Path>, Report>) {
        let is_gone = |path: &Arc<Path>, old: &mut Report| reports.get(path).is_none_or(|new| new.uri != old.uri);
        while let Some((_, old)) = { self.reports.extract_if(.., is_gone).next() } {
            if !old.diagnostics.is_empty() {
                session.client.publish_diagnostics(old.uri, Vec::new(), None).await;
            }
        }
        for (path, report) in reports {
            if self.reports.get(&path) != Some(&report) {
                self.reports.insert(path, report.clone());
                let version = report.document.map(|document| document.version);
                session.client.publish_diagnostics(report.uri, report.diagnostics, version).await;
            }
        }
    }
}

/// For the folder's open files, and for the others that have diagnostics.
fn reports(view: &View, directory: &Path) -> Option<BTreeMap<Arc<Path>, Report>> {
    let all = view.session.workspace.diagnostics(view.snapshot, directory, view.cancelled)?;
    let mut by_file: FxHashMap<FileId, Vec<&Diagnostic>> = FxHashMap::default();
    all.iter().for_each(|diagnostic| by_file.entry(diagnostic.span.file).or_default().push(diagnostic));
    let report = |file: &Arc<SourceFile>| {
        let (document, mut found) =
            (view.session.documents.get(&file.path), by_file.remove(&file.id()).unwrap_or_default());
        if document.is_none() && found.is_empty() {
            return None;
        }
        let uri = view.session.documents.uri(&file.path)?;
        // Such a document, as in a diff, is one file of a module whose other files are out of reach.
        if !["file", "untitled"].contains(&uri.scheme()) {
            found.retain(|diagnostic| diagnostic.rule.code == "syntax");
        }
        let diagnostics = found.into_iter().filter_map(|diagnostic| convert(view, diagnostic)).collect();
        Some((file.path.clone(), Report { uri, document, diagnostics }))
    };
    Some(view.snapshot.module_at(directory)?.module.files.iter().filter_map(report).collect())
}

fn convert(view: &View, diagnostic: &Diagnostic) -> Option<lsp::Diagnostic> {
    let support = view.session.support();
    let (mut message, mut related) = (diagnostic.text(), Vec::new());
    for (span, label) in &diagnostic.related {
        if support.related_information {
            let information = |location| lsp::DiagnosticRelatedInformation { location, message: label.clone() };
            related.extend(view.location(*span).map(information));
        } else if let Some(place) = place_in_words(view, *span, diagnostic.span.file) {
            message += &format!("\nnote: {place}: {label}");
        }
    }
    let tag = match diagnostic.rule.code {
        "unused-declaration" => Some(lsp::DiagnosticTag::UNNECESSARY),
        "deprecated" => Some(lsp::DiagnosticTag::DEPRECATED),
        _ => None,
    };
    Some(lsp::Diagnostic {
        range: view.range(diagnostic.span)?,
        severity: Some(match diagnostic.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
            Severity::Hint => lsp::DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(diagnostic.rule.code.to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message,
        related_information: Some(related).filter(|related| !related.is_empty()),
        tags: tag.filter(|_| support.diagnostic_tags).map(|tag| vec![tag]),
        ..Default::default()
    })
}

/// As `line 3`, or as `child/main.tf:3` for a span outside the file `from`.
fn place_in_words(view: &View, span: Span, from: FileId) -> Option<String> {
    let line = view.range(span)?.start.line + 1;
    if span.file == from {
        return Some(format!("line {line}"));
    }
    let path = relative(&view.snapshot.file(span.file)?.path, folder_of(&view.snapshot.file(from)?.path));
    Some(format!("{}:{line}", path.display()))
}
