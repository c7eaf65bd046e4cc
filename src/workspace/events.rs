//! What the workspace and its background work tell the front end.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::oneshot;

pub enum Event {
    /// Diagnostics may be out of date, though no buffer changed.
    Changed,
    /// A file has changed on disk, so the folders that depend on it may be out of date.
    Saved,
    /// A fault outside the source files, such as a bad setting.
    Problem(String),
    /// Long work has begun. It has ended when `finished` resolves.
    Working { title: String, finished: oneshot::Receiver<()> },
    /// This root has installed providers that the user has not allowed to run.
    TrustNeeded(PathBuf),
    /// There is something to download, and the user has not been asked.
    ConsentNeeded,
}

/// Counts changes and passes events on. Background work can hold it without holding the workspace.
pub struct Notifier {
    listener: Box<dyn Fn(Event) + Send + Sync>,
    revision: AtomicU64,
    setup_revision: AtomicU64,
}

impl Notifier {
    pub(super) fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Box::new(listener), revision: AtomicU64::new(0), setup_revision: AtomicU64::new(0) }
    }

    /// A number that grows with every change.
    pub(super) fn revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }

    /// A number that grows with every change that may affect any module.
    pub fn setup_revision(&self) -> u64 {
        self.setup_revision.load(Ordering::SeqCst)
    }

    /// The front end made this change, so it needs no event.
    pub(super) fn buffer_changed(&self) {
        self.revision.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn sources_changed(&self) {
        self.revision.fetch_add(1, Ordering::SeqCst);
        (self.listener)(Event::Changed);
    }

    pub(super) fn saved(&self) {
        (self.listener)(Event::Saved);
    }

    /// Causes every open module to be linked and checked again.
    pub fn setup_changed(&self) {
        self.setup_revision.fetch_add(1, Ordering::SeqCst);
        self.sources_changed();
    }

    pub fn problem(&self, message: String) {
        (self.listener)(Event::Problem(message));
    }

    /// Shows progress until the result is dropped.
    #[must_use]
    pub fn begin_work(&self, title: String) -> oneshot::Sender<()> {
        let (working, finished) = oneshot::channel();
        (self.listener)(Event::Working { title, finished });
        working
    }

    pub(super) fn consent_needed(&self) {
        (self.listener)(Event::ConsentNeeded);
    }

    /// This may be called repeatedly, since the front end asks the user only once.
    pub fn trust_needed(&self, root: &Path) {
        (self.listener)(Event::TrustNeeded(root.to_owned()));
    }
}
