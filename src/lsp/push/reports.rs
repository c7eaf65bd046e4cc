//! Turns a folder's findings into what the client shows for each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types as lsp;

use crate::lsp::state::documents::{Document, file_uri};
use crate::lsp::state::session::Session;
use crate::lsp::state::view::SnapshotView;
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{FileId, Span};
use crate::workspace::paths::{folder_of, relative};
use crate::workspace::settings::Mistake;

/// What there is to show for a file.
#[derive(Clone, Default, PartialEq)]
pub struct FileReport {
    /// The document, if the file is open.
    pub document: Option<Document>,
    pub diagnostics: Vec<lsp::Diagnostic>,
    /// Those of the diagnostics that only an environment brings about.
    pub of_environments: Vec<lsp::Diagnostic>,
    /// The file is part of the folder's code, and does not only give it values.
    pub is_code: bool,
}

pub type FileReports = BTreeMap<lsp::Url, FileReport>;

/// Adds to the `reports` of a check that has left environments out what the `earlier` ones have from environments, in
/// the files that are as they were. Those findings would otherwise flicker.
pub fn keep_environments(session: &Session, earlier: &FileReports, reports: &mut FileReports) {
    for (uri, old) in earlier.iter().filter(|(_, old)| !old.of_environments.is_empty()) {
        if old.document != document_at(session, uri) {
            continue;
        }
        let empty = || FileReport { document: old.document.clone(), is_code: old.is_code, ..FileReport::default() };
        let report = reports.entry(uri.clone()).or_insert_with(empty);
        let place = |shown: &lsp::Diagnostic| (shown.range.start, shown.range.end);
        let found: BTreeSet<_> = report.diagnostics.iter().map(place).collect();
        let kept = old.of_environments.iter().filter(|kept| !found.contains(&place(kept)));
        report.of_environments.extend(kept.clone().cloned());
        report.diagnostics.extend(kept.cloned());
        report.diagnostics.sort_by_key(place);
    }
}

pub fn document_at(session: &Session, uri: &lsp::Url) -> Option<Document> {
    session.documents.get(&uri.to_file_path().ok()?)
}

/// The reports for the open files that the folder holds or takes values from. If the folder `is_shown` whole, the other
/// such files with findings get one too.
pub fn reports<'d>(
    view: &SnapshotView,
    directory: &Path,
    all: impl Iterator<Item = &'d Diagnostic>,
    is_shown: bool,
) -> FileReports {
    let (session, snapshot) = (view.session, view.snapshot);
    let own = snapshot.module_at(directory).into_iter().flat_map(|linked| &linked.module.files);
    let mut by_file: FxHashMap<FileId, Vec<&Diagnostic>> = own.map(|file| (file.id(), Vec::new())).collect();
    all.for_each(|diagnostic| by_file.entry(diagnostic.span.file).or_default().push(diagnostic));
    let mut reports = FileReports::new();
    let mut links = FxHashMap::default();
    for (file, mut found) in by_file.into_iter().filter_map(|(id, found)| Some((snapshot.file(id)?, found))) {
        let is_open = session.workspace.opened_as(&file.path, &file.real).is_some()
            || session.documents.get(&file.path).is_some();
        if file.is_generated || snapshot.is_lent(file) || !(is_open || is_shown && !found.is_empty()) {
            continue;
        }
        let Some((uri, document)) = session.document_of(file) else { continue };
        // A document of another scheme, such as one side of a diff, comes without the rest of its module.
        if !["file", "untitled"].contains(&uri.scheme()) {
            found.retain(|diagnostic| diagnostic.code == "syntax");
        }
        let mut report = FileReport { document, is_code: file.kind.is_configuration(), ..FileReport::default() };
        for finding in found {
            let Some(mut shown) = convert(view, finding) else { continue };
            let link = links.entry(finding.code.clone()).or_insert_with(|| link(view, directory, &finding.code));
            shown.code_description = link.clone();
            report.of_environments.extend(finding.rests_on_environment.then(|| shown.clone()));
            report.diagnostics.push(shown);
        }
        reports.insert(uri, report);
    }
    reports
}

/// The report for the folder's settings file, if that has mistakes.
pub fn report_on_settings(session: &Session, directory: &Path) -> Option<(lsp::Url, FileReport)> {
    let settings = session.workspace.settings(directory);
    let file = settings.file.as_ref().filter(|_| !settings.mistakes.is_empty())?;
    let convert = |Mistake { line, line_text, message }: &Mistake| {
        let at = |column| lsp::Position::new(*line as u32, column);
        lsp::Diagnostic {
            range: lsp::Range::new(at(0), at(session.encoding().length(line_text))),
            severity: Some(lsp::DiagnosticSeverity::ERROR),
            source: Some(env!("CARGO_PKG_NAME").to_owned()),
            message: message.clone(),
            ..Default::default()
        }
    };
    let diagnostics = settings.mistakes.iter().map(convert).collect();
    Some((file_uri(file)?, FileReport { diagnostics, ..FileReport::default() }))
}

/// The link from a finding's code to the page of its rule.
fn link(view: &SnapshotView, directory: &Path, code: &str) -> Option<lsp::CodeDescription> {
    if !view.session.support().code_links {
        return None;
    }
    let page = view.session.workspace.rule_page(directory, code).ok()?;
    Some(lsp::CodeDescription { href: file_uri(&page)? })
}

fn convert(view: &SnapshotView, diagnostic: &Diagnostic) -> Option<lsp::Diagnostic> {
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
    let tag = match diagnostic.code.as_str() {
        "unused-declaration" | "unused-provider" => Some(lsp::DiagnosticTag::UNNECESSARY),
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
        code: Some(lsp::NumberOrString::String(diagnostic.code.to_string())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message,
        related_information: Some(related).filter(|related| !related.is_empty()),
        tags: tag.filter(|_| support.diagnostic_tags).map(|tag| vec![tag]),
        ..Default::default()
    })
}

/// Writes `line 3`, or `child/main.tf:3` for a span outside the file `from`.
fn place_in_words(view: &SnapshotView, span: Span, from: FileId) -> Option<String> {
    let line = view.range(span)?.start.line + 1;
    if span.file == from {
        return Some(format!("line {line}"));
    }
    let path = relative(&view.snapshot.file(span.file)?.path, folder_of(&view.snapshot.file(from)?.path));
    Some(format!("{}:{line}", path.display()))
}
