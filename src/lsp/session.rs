//! What all handlers share, and the ways to run one on the analysis pool.
//!
//! Each way takes its snapshot before its first await, so a request sees the edits that came before it and no others.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tokio::sync::Notify;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ClientCapabilities, TextDocumentPositionParams, Url};

use super::configuration::Configuration;
use super::dispatch::internal_error;
use super::documents::Documents;
use super::events;
use super::positions::Encoding;
use super::view::View;
use crate::module::{Snapshot, SourceFile};
use crate::syntax::Span;
use crate::workspace::paths::folder_of;
use crate::workspace::{Options, Workspace};

pub struct Session {
    pub client: Client,
    pub workspace: Arc<Workspace>,
    pub documents: Documents,
    pub configuration: Mutex<Configuration>,
    /// Signals that published diagnostics may be out of date.
    pub changed: Notify,
    capabilities: OnceLock<ClientCapabilities>,
}

impl Session {
    pub fn start(client: Client) -> Arc<Self> {
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let session = Arc::new(Self {
            client,
            workspace: Workspace::new(Options::default(), move |event| _ = sender.send(event)),
            documents: Documents::default(),
            configuration: Mutex::default(),
            changed: Notify::new(),
            capabilities: OnceLock::new(),
        });
        tokio::spawn(events::relay(session.clone(), events));
        session
    }

    pub fn set_capabilities(&self, capabilities: ClientCapabilities) {
        _ = self.capabilities.set(capabilities);
    }

    pub fn capabilities(&self) -> &ClientCapabilities {
        self.capabilities.get_or_init(ClientCapabilities::default)
    }

    pub fn encoding(&self) -> Encoding {
        Encoding::for_client(self.capabilities())
    }

    /// Answers a request about a document. One that is not ours gets `None`.
    pub async fn in_file<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        handler: impl FnOnce(&View, &SourceFile) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.documents.path(uri) else { return Ok(None) };
        let (session, snapshot) = (self.clone(), self.workspace.snapshot(folder_of(&path)));
        on_pool(move |cancelled| session.handle(&snapshot, &path, cancelled, handler)).await
    }

    pub async fn at_cursor<T: Send + 'static>(
        self: &Arc<Self>,
        place: &TextDocumentPositionParams,
        handler: impl FnOnce(&View, Span) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let position = place.position;
        self.in_file(&place.text_document.uri, move |view, file| handler(view, view.cursor(file, position))).await
    }

    /// As [`Self::at_cursor`], with every module that can refer to what is visible there. Finding
    /// them is too slow for the message loop, so the request fails if a document changes meanwhile.
    pub async fn at_cursor_with_callers<T: Send + 'static>(
        self: &Arc<Self>,
        place: &TextDocumentPositionParams,
        handler: impl FnOnce(&View, Span) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = self.documents.path(&place.text_document.uri) else { return Ok(None) };
        let (session, position, edits) = (self.clone(), place.position, self.documents.edit_count());
        let answer = on_pool(move |cancelled| {
            let snapshot = session.workspace.snapshot_with_callers(folder_of(&path));
            session.handle(&snapshot, &path, cancelled, |view, file| handler(view, view.cursor(file, position)))
        });
        let answer = answer.await;
        if self.documents.edit_count() == edits { answer } else { Err(Error::content_modified()) }
    }

    fn handle<T>(
        &self,
        snapshot: &Arc<Snapshot>,
        path: &Path,
        cancelled: &AtomicBool,
        handler: impl FnOnce(&View, &SourceFile) -> Option<T>,
    ) -> Option<T> {
        handler(&View { session: self, snapshot, cancelled }, snapshot.file(self.workspace.file_id(path))?)
    }
}

/// Runs work off the message loop. Its flag is set when nobody waits for the result any more.
pub async fn on_pool<T: Send + 'static>(work: impl FnOnce(&AtomicBool) -> T + Send + 'static) -> Result<T> {
    struct CancelOnDrop(Arc<AtomicBool>);
    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let guard = CancelOnDrop(Arc::default());
    let cancelled = guard.0.clone();
    let result = tokio::task::spawn_blocking(move || (!cancelled.load(Ordering::Relaxed)).then(|| work(&cancelled)));
    result.await.ok().flatten().ok_or_else(internal_error)
}
