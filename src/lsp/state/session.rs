//! The state that all handlers share, and the methods that run a handler on the analysis pool.
//!
//! Each method takes its snapshot before its first await, so a request sees the edits that came before it and no
//! others.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use tokio::sync::Notify;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{InitializeParams, TextDocumentPositionParams, Url};

use super::configuration::Configuration;
use super::documents::Documents;
use super::pool::on_pool;
use super::positions::Encoding;
use super::support::Support;
use super::view::SnapshotView;
use crate::ide::templates::Template;
use crate::lsp::push::events;
use crate::module::{Snapshot, SourceFile};
use crate::rules::Diagnostic;
use crate::syntax::Span;
use crate::workspace::paths::folder_of;
use crate::workspace::{Options, Workspace};

/// What the edits replace or delete in one root, with the snapshot that the spans are in.
pub type Previewed = (Arc<Snapshot>, Vec<Diagnostic>);

pub struct Session {
    pub client: Client,
    pub workspace: Arc<Workspace>,
    pub documents: Documents,
    pub configuration: Mutex<Configuration>,
    pub previews: Mutex<Vec<Previewed>>,
    /// Signals that published diagnostics may be out of date.
    pub changed: Notify,
    /// Signals that an open document may read differently, though it was not itself edited.
    pub surroundings_changed: Notify,
    support: OnceLock<Support>,
}

impl Session {
    pub fn start(client: Client) -> Arc<Self> {
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let session = Arc::new(Self {
            client,
            workspace: Workspace::new(Options::default(), move |event| _ = sender.send(event)),
            documents: Documents::default(),
            configuration: Mutex::default(),
            previews: Mutex::default(),
            changed: Notify::new(),
            surroundings_changed: Notify::new(),
            support: OnceLock::new(),
        });
        tokio::spawn(events::relay(session.clone(), events));
        session
    }

    pub fn set_support(&self, support: Support) {
        _ = self.support.set(support);
    }

    pub fn support(&self) -> &Support {
        self.support.get_or_init(|| Support::of(&InitializeParams::default()))
    }

    pub fn encoding(&self) -> Encoding {
        self.support().encoding
    }

    /// Brings all that the client shows up to date, after an edit to one document or any other change.
    pub fn announce_change(&self, edited: Option<&Path>) {
        self.changed.notify_one();
        if self.documents.has_other_than(edited) {
            self.surroundings_changed.notify_one();
        }
    }

    /// Answers a request about a document. The answer is `None` if the document is not ours.
    pub async fn in_file<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        handler: impl FnOnce(&SnapshotView, &SourceFile) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.documents.path(uri) else { return Ok(None) };
        let path = self.workspace.analysed_as(&path);
        let (session, snapshot) = (self.clone(), self.workspace.snapshot(folder_of(&path)));
        on_pool(move |cancelled| session.handle(&snapshot, &path, cancelled, handler)).await
    }

    pub async fn at_cursor<T: Send + 'static>(
        self: &Arc<Self>,
        at: &TextDocumentPositionParams,
        handler: impl FnOnce(&SnapshotView, Span) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let position = at.position;
        self.in_file(&at.text_document.uri, move |view, file| handler(view, view.cursor(file, position))).await
    }

    /// Answers a request in a template file, with the first of its likely readers that calls it.
    pub async fn in_template<T: Send + 'static>(
        self: &Arc<Self>,
        at: &TextDocumentPositionParams,
        handler: impl FnOnce(&SnapshotView, &Template, Span) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.documents.data_path(&at.text_document.uri) else { return Ok(None) };
        let snapshots =
            Vec::from_iter(self.workspace.readers_of(&path).iter().map(|reader| self.workspace.snapshot(reader)));
        let (session, file, position) = (self.clone(), self.workspace.file_id(&path), at.position);
        on_pool(move |cancelled| {
            let (snapshot, template) = snapshots.iter().find_map(|it| Some((it, Template::of(it, file)?)))?;
            let view = SnapshotView { session: &session, snapshot, cancelled };
            handler(&view, &template, view.cursor(template.source(), position))
        })
        .await
    }

    /// Like [`Self::at_cursor`], but the snapshot has every module that can refer to what is visible there. Finding
    /// them is too slow for the message loop, so the request fails if the cursor's document changes meanwhile.
    pub async fn at_cursor_with_callers<T: Send + 'static>(
        self: &Arc<Self>,
        at: &TextDocumentPositionParams,
        handler: impl FnOnce(&SnapshotView, Span) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.documents.path(&at.text_document.uri) else { return Ok(None) };
        let (session, position, asked) = (self.clone(), at.position, self.documents.get(&path));
        let own_path = path.clone();
        let answer = on_pool(move |cancelled| {
            let snapshot = session.workspace.snapshot_with_callers(folder_of(&path));
            let path = session.workspace.analysed_as(&path);
            session.handle(&snapshot, &path, cancelled, |view, file| handler(view, view.cursor(file, position)))
        });
        let answer = answer.await;
        if self.documents.get(&own_path) == asked { answer } else { Err(Error::content_modified()) }
    }

    fn handle<T>(
        &self,
        snapshot: &Arc<Snapshot>,
        path: &Path,
        cancelled: &AtomicBool,
        handler: impl FnOnce(&SnapshotView, &SourceFile) -> Option<T>,
    ) -> Option<T> {
        handler(&SnapshotView { session: self, snapshot, cancelled }, snapshot.file(self.workspace.file_id(path))?)
    }
}
