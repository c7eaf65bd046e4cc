//! Tells an editor's status bar which schemas a file's module uses and why, and which roots its value files serve.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::TextDocumentIdentifier;
use tower_lsp::lsp_types::notification::Notification;

use crate::lsp::state::view::SnapshotView;
use crate::module::{Environment, Module, Relations, SourceFile, Tie, folder_of};
use crate::rules::listed;
use crate::schema::{Provider, SchemaSource};
use crate::syntax::Name;
use crate::value::Confidence;
use crate::workspace::paths::shown_folder;
use crate::workspace::{Workspace, lock};

pub const METHOD: &str = "tf-analyzer/status";
/// The most failed downloads to list. When the service is down, every page fails in the same way.
const MAX_PROBLEMS: usize = 5;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocumentIdentifier,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    providers: Vec<ProviderStatus>,
    trusted: bool,
    downloads: DownloadStatus,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    value_files: Vec<ValueFileStatus>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    environments: Vec<EnvironmentStatus>,
}

#[derive(PartialEq, Serialize)]
struct DownloadStatus {
    consent: &'static str,
    explanation: String,
    problems: Vec<String>,
}

#[derive(PartialEq, Serialize)]
struct EnvironmentStatus {
    name: Name,
    chosen: bool,
    explanation: String,
}

#[derive(PartialEq, Serialize)]
struct ValueFileStatus {
    name: String,
    /// The roots' paths, relative to the file's folder.
    roots: Vec<String>,
    explanation: String,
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

/// Tells the client that the status may have changed, so that it asks again.
pub enum Changed {}

#[derive(Deserialize, Serialize)]
pub struct NoParams {}

impl Notification for Changed {
    type Params = NoParams;
    const METHOD: &'static str = "tf-analyzer/statusChanged";
}

pub fn of(view: &SnapshotView, directory: &Path) -> Option<Status> {
    let folder = view.snapshot.module_at(directory)?;
    let subject = view.snapshot.subject_of(folder);
    let value_files =
        folder.module.files.iter().filter_map(|file| Some(describe_tie(file, view.snapshot.tie_of(file)?)));
    let providers = subject.providers.iter().map(|(name, provider)| describe(name, provider)).collect();
    Some(Status {
        providers,
        trusted: view.session.workspace.is_trusted(directory),
        downloads: describe_downloads(&view.session.workspace),
        value_files: value_files.collect(),
        environments: environments_for(view, &folder.module),
    })
}

/// The environments of the folder, and of the roots that its value files serve or its unit runs. Each name comes once.
fn environments_for(view: &SnapshotView, folder: &Module) -> Vec<EnvironmentStatus> {
    let (snapshot, own) = (view.snapshot, &*folder.directory);
    let describe = |environments: &[Environment], chosen: Option<&Environment>| {
        Vec::from_iter(environments.iter().map(|environment| EnvironmentStatus {
            name: environment.name.clone(),
            chosen: chosen.is_some_and(|chosen| chosen.name == environment.name),
            explanation: environment.explain(&|path| shown_folder(path, own)),
        }))
    };
    let mut described = describe(snapshot.environments_of(own), snapshot.chosen_environment(own));
    if !folder.has_configuration() {
        for root in view.session.workspace.roots_served_by(own) {
            let Relations { environments, chosen, .. } = view.session.workspace.relations(&root);
            described.extend(describe(&environments, chosen.and_then(|position| environments.get(position))));
        }
    }
    let mut names = BTreeSet::new();
    described.retain(|environment| names.insert(environment.name.clone()));
    described
}

/// Returns `None` unless the client has asked to hear of changes.
pub fn if_wanted(view: &SnapshotView, directory: &Path) -> Option<Status> {
    let is_wanted = lock(&view.session.configuration).wants_status_notifications();
    is_wanted.then(|| of(view, directory))?
}

fn describe_downloads(workspace: &Workspace) -> DownloadStatus {
    let (choice, mut problems) = (workspace.consent(), workspace.download_problems());
    problems.truncate(MAX_PROBLEMS);
    let consent = match choice.allowed {
        Some(true) => "allowed",
        Some(false) => "refused",
        None => "unasked",
    };
    DownloadStatus { consent, explanation: choice.explain(), problems }
}

fn describe_tie(file: &SourceFile, tie: &Tie) -> ValueFileStatus {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let roots = Vec::from_iter(tie.roots().map(|root| shown_folder(root, folder_of(&file.path))));
    let explanation = match tie {
        Tie::Roots(_) => format!("`{name}` sets the variables of {}", listed(&roots, "and")),
        Tie::BackendSettings => format!("`{name}` holds backend settings, so only its syntax is checked"),
        Tie::Unknown => format!("`{name}` fits the variables of no root module, so only its syntax is checked"),
    };
    ValueFileStatus { name, roots, explanation }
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
