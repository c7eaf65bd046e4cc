//! Definitions, references, highlights, reference counts and links.

use serde_json::json;
use tower_lsp::lsp_types::*;

use crate::ide::navigation::{self, Occurrence, Role};
use crate::ide::{lenses, links};
use crate::lsp::state::view::SnapshotView;
use crate::module::SourceFile;
use crate::syntax::Span;

pub fn definition(view: &SnapshotView, cursor: Span) -> Option<GotoDefinitionResponse> {
    let places = navigation::definition(view.snapshot, cursor).into_iter().filter_map(|span| view.location(span));
    Some(GotoDefinitionResponse::Array(places.collect()))
}

pub fn references(view: &SnapshotView, cursor: Span, context: ReferenceContext) -> Option<Vec<Location>> {
    let found = navigation::references(view.snapshot, cursor).into_iter();
    let wanted = found.filter(|occurrence| context.include_declaration || occurrence.role != Role::Declaration);
    Some(wanted.filter_map(|occurrence| view.location(occurrence.span)).collect())
}

pub fn highlights(view: &SnapshotView, cursor: Span) -> Option<Vec<DocumentHighlight>> {
    let highlight = |Occurrence { span, role, .. }| {
        let kind = match role {
            Role::Declaration | Role::Assignment => DocumentHighlightKind::WRITE,
            _ => DocumentHighlightKind::READ,
        };
        Some(DocumentHighlight { range: view.range(span)?, kind: Some(kind) })
    };
    navigation::highlights(view.snapshot, cursor).into_iter().map(highlight).collect()
}

/// A lens is only a label, unless the client has named a command for it.
pub fn lenses(view: &SnapshotView, file: &SourceFile) -> Option<Vec<CodeLens>> {
    let command = view.session.support().show_references_command.as_deref();
    let lens = |(name, count): (Span, usize)| {
        let range = view.session.range(file, name);
        let title = format!("{count} reference{}", if count == 1 { "" } else { "s" });
        let arguments = command.map(|_| vec![json!(range.start), json!({ "includeDeclaration": false })]);
        CodeLens {
            range,
            command: Some(Command::new(title, command.unwrap_or_default().into(), arguments)),
            data: None,
        }
    };
    Some(lenses::reference_counts(&view.snapshot.module_of(file.id())?.module, file).into_iter().map(lens).collect())
}

/// The request for what a lens has counted. `textDocument/references` also finds values and other modules.
pub const LENS_REFERENCES: &str = "tf-analyzer/lensReferences";

pub fn lens_references(view: &SnapshotView, name: Span) -> Option<Vec<Location>> {
    let counted = lenses::counted_at(&view.snapshot.module_of(name.file)?.module, name);
    Some(counted.into_iter().filter_map(|span| view.location(span)).collect())
}

pub fn links(view: &SnapshotView, file: &SourceFile) -> Option<Vec<DocumentLink>> {
    let link = |(span, url): (Span, String)| {
        Some(DocumentLink { range: view.range(span)?, target: Some(url.parse().ok()?), tooltip: None, data: None })
    };
    Some(links::links(view.snapshot.module_of(file.id())?, file).into_iter().filter_map(link).collect())
}
