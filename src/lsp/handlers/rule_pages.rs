//! The action and the command that open the page of a finding's rule.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use crate::lsp::errors::refusal;
use crate::lsp::state::documents::file_uri;
use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;
use crate::module::folder_of;

pub const COMMAND: &str = "tf-analyzer.explain";

/// A selection can cover any number of findings.
const MAX_OFFERED: usize = 5;

/// One action for each code among the findings that the client has sent.
pub fn actions(session: &Session, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let CodeActionContext { diagnostics, only, .. } = &params.context;
    if !session.support().shows_documents || !super::actions::admits(only.as_deref(), &CodeActionKind::QUICKFIX) {
        return Vec::new();
    }
    let (mut offered, mut seen) = (Vec::new(), BTreeSet::new());
    for finding in diagnostics.iter().filter(|it| it.source.as_deref() == Some(env!("CARGO_PKG_NAME"))) {
        let Some(NumberOrString::String(code)) = &finding.code else { continue };
        if seen.len() < MAX_OFFERED && seen.insert(code) {
            let (title, arguments) = (format!("Explain `{code}`"), vec![json!(code), json!(params.text_document.uri)]);
            let command = Some(Command::new(title.clone(), COMMAND.to_owned(), Some(arguments)));
            offered
                .push(CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), command, ..Default::default() }.into());
        }
    }
    offered
}

/// The arguments are the code and, for a pack's rule, a document that the pack is in force for.
pub async fn explain(session: &Arc<Session>, arguments: &[Value]) -> Result<()> {
    let text = |index: usize| arguments.get(index).and_then(Value::as_str);
    let code = text(0).ok_or_else(|| Error::invalid_params("the first argument must be a rule's code"))?.to_owned();
    let document = text(1).and_then(|uri| Url::parse(uri).ok()?.to_file_path().ok()).unwrap_or_default();
    let workspace = session.workspace.clone();
    let page = on_pool(move |_| workspace.rule_page(folder_of(&document), &code)).await?;
    let page = page.map_err(|error| refusal(format!("{error:#}")))?;
    let uri = file_uri(&page).ok_or_else(Error::internal_error)?;
    let (client, params) =
        (session.client.clone(), ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None });
    // A client may not answer until its command has ended.
    tokio::spawn(async move { client.show_document(params).await });
    Ok(())
}
