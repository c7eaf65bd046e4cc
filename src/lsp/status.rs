//! Tells an editor's status bar which schemas a file's module uses, and why.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::TextDocumentIdentifier;
use tower_lsp::lsp_types::notification::Notification;

use super::view::View;
use crate::schema::{Provider, SchemaSource};
use crate::syntax::Name;
use crate::value::Confidence;
use crate::workspace::lock;

pub const METHOD: &str = "tf-analyzer/status";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocumentIdentifier,
}

#[derive(PartialEq, Serialize)]
pub struct Status {
    providers: Vec<ProviderStatus>,
    trusted: bool,
}

#[derive(PartialEq, Serialize)]
struct ProviderStatus {
    name: Name,
    address: String,
    version: Option<String>,
    source: &'static str,
    confidence: &'static str,
    explanation: String,
}

/// Says that asking again may give another answer.
pub enum Changed {}

#[derive(Deserialize, Serialize)]
pub struct Nothing {}

impl Notification for Changed {
    type Params = Nothing;
    const METHOD: &'static str = "tf-analyzer/statusChanged";
}

pub fn of(view: &View, directory: &Path) -> Option<Status> {
    let subject = view.snapshot.subject_of(view.snapshot.module_at(directory)?);
    let providers = subject.providers.iter().map(|(name, provider)| describe(name, provider)).collect();
    Some(Status { providers, trusted: view.session.workspace.is_trusted(directory) })
}

/// `None` unless the client has asked to hear of changes.
pub fn if_wanted(view: &View, directory: &Path) -> Option<Status> {
    let is_wanted = lock(&view.session.configuration).wants_status_notifications();
    is_wanted.then(|| of(view, directory))?
}

fn describe(name: &Name, provider: &Provider) -> ProviderStatus {
    ProviderStatus {
        name: name.clone(),
        address: provider.address.to_string(),
        version: provider.version.as_ref().map(ToString::to_string),
        source: match provider.source {
            SchemaSource::Bundle => "bundle",
            SchemaSource::Installed => "installed",
            SchemaSource::File(_) => "file",
            SchemaSource::Absent => "absent",
        },
        confidence: match provider.confidence {
            Confidence::Exact => "exact",
            Confidence::Assumed => "assumed",
            Confidence::Mismatched => "mismatched",
        },
        explanation: provider.explain(),
    }
}
