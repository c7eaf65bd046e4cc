//! The client's open documents: their URIs and versions, and the edits to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ropey::Rope;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::positions::Encoding;
use super::session::Session;
use crate::module::FileKind;
use crate::workspace::lock;
use crate::workspace::paths::normalize;

#[derive(Clone, PartialEq)]
pub struct Document {
    /// The URI as the client spells it.
    pub uri: Url,
    pub version: i32,
    /// The stamp differs after every change, even if the client reuses a version.
    stamp: u64,
}

#[derive(Default)]
pub struct Documents {
    open: DashMap<PathBuf, Document>,
    /// The made-up paths of open documents that are not files. Each has a folder, and so a module, to itself.
    fileless: DashMap<Url, PathBuf>,
    next_stamp: AtomicU64,
    last_key: Mutex<Option<Instant>>,
}

impl Documents {
    pub fn get(&self, path: &Path) -> Option<Document> {
        self.open.get(path).map(|document| document.clone())
    }

    /// Returns `None` for a document that is not ours to analyse.
    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        let fileless = self.fileless.get(uri).map(|path| path.clone());
        fileless.or_else(|| file_path(uri).filter(|path| FileKind::of(path).is_some()))
    }

    /// The path of an open document that is not HCL, but that a module may read.
    pub fn data_path(&self, uri: &Url) -> Option<PathBuf> {
        file_path(uri).filter(|path| FileKind::of(path).is_none() && self.open.contains_key(path))
    }

    /// The document that was opened or edited last.
    pub fn latest(&self) -> Option<PathBuf> {
        let stamped = self.open.iter().map(|document| (document.stamp, document.key().clone()));
        stamped.max().map(|(_, path)| path)
    }

    /// Returns once no document has been edited for this long.
    pub async fn wait_for_pause(&self, pause: Duration) {
        let last_key = *lock(&self.last_key);
        if let Some(left) = last_key.and_then(|last_key| pause.checked_sub(last_key.elapsed())) {
            tokio::time::sleep(left).await;
        }
    }

    pub fn paths(&self) -> BTreeSet<PathBuf> {
        self.open.iter().map(|document| document.key().clone()).collect()
    }

    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.get(path).map(|document| document.uri).or_else(|| file_uri(path))
    }

    /// A number that is larger for the folder whose documents changed last.
    pub fn recency(&self, folder: &Path) -> Option<u64> {
        self.open.iter().filter(|document| document.key().parent() == Some(folder)).map(|document| document.stamp).max()
    }

    pub fn has_other_than(&self, path: Option<&Path>) -> bool {
        self.open.iter().any(|document| Some(document.key().as_path()) != path)
    }

    fn record(&self, path: &Path, uri: Url, version: i32) {
        let stamp = self.next_stamp.fetch_add(1, Ordering::Relaxed);
        self.open.insert(path.to_owned(), Document { uri, version, stamp });
    }

    fn invent_path(&self, document: &TextDocumentItem) -> Option<PathBuf> {
        let name = Path::new(document.uri.path().rsplit('/').next()?);
        let name = match FileKind::of(name) {
            Some(_) => name,
            // It may be a table or a template.
            None if document.uri.scheme() == "file" && name.extension().is_some() => return None,
            None if document.language_id == "terraform-vars" => Path::new("untitled.tfvars"),
            None => Path::new("untitled.tf"),
        };
        let path = Path::new(&format!("untitled-{}", self.next_stamp.load(Ordering::Relaxed))).join(name);
        self.fileless.insert(document.uri.clone(), path.clone());
        Some(path)
    }
}

/// The library leaves these characters as they are, which a URI's path may not have and strict clients refuse.
pub fn file_uri(path: &Path) -> Option<Url> {
    const ALSO_ESCAPED: &AsciiSet = &CONTROLS.add(b'[').add(b']').add(b'|').add(b'^');
    let mut uri = Url::from_file_path(path).ok()?;
    uri.set_path(&utf8_percent_encode(uri.path(), ALSO_ESCAPED).to_string());
    Some(uri)
}

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?.map(|path| normalize(&path))
}

impl Session {
    pub fn open(&self, document: TextDocumentItem) {
        let Some(path) = self.documents.path(&document.uri).or_else(|| self.documents.invent_path(&document)) else {
            let Some(path) = file_path(&document.uri) else { return };
            self.workspace.set_data_buffer(&path, Some(Rope::from_str(&document.text)));
            self.documents.record(&path, document.uri, document.version);
            return self.announce_change(Some(&path));
        };
        self.workspace.open(&path, &document.text);
        self.documents.record(&path, document.uri, document.version);
        self.changed.notify_one();
    }

    pub fn change(&self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let uri = &text_document.uri;
        let Some(path) = self.documents.path(uri).or_else(|| self.documents.data_path(uri)) else { return };
        let edit = |rope: &mut Rope| content_changes.iter().for_each(|change| apply(rope, change, self.encoding()));
        match self.workspace.data_buffer(&path) {
            Some(mut rope) => {
                edit(&mut rope);
                self.workspace.set_data_buffer(&path, Some(rope));
            }
            None if self.workspace.is_open(&path) => self.workspace.edit(&path, edit),
            None => return,
        }
        *lock(&self.documents.last_key) = Some(Instant::now());
        self.documents.record(&path, text_document.uri, text_document.version);
        self.announce_change(Some(&path));
    }

    pub fn close(&self, uri: &Url) {
        let Some(path) = self.documents.path(uri).or_else(|| self.documents.data_path(uri)) else { return };
        match self.workspace.data_buffer(&path) {
            Some(_) => self.workspace.set_data_buffer(&path, None),
            None => self.workspace.close(&path),
        }
        self.documents.open.remove(&path);
        self.documents.fileless.remove(uri);
        self.announce_change(None);
    }

    /// The workspace watches only the folders that it has read. The client's notifications also cover the others.
    pub fn changed_on_disk<'a>(&self, uris: impl IntoIterator<Item = &'a str>) {
        let paths = uris.into_iter().filter_map(|uri| file_path(&Url::parse(uri).ok()?));
        paths.for_each(|path| self.workspace.changed_on_disk(&path));
    }
}

fn apply(rope: &mut Rope, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
    let Some(range) = change.range else { return *rope = Rope::from_str(&change.text) };
    let (start, end) = (encoding.char_index(rope, range.start), encoding.char_index(rope, range.end));
    rope.remove(start.min(end)..start.max(end));
    rope.insert(start.min(end), &change.text);
}
