//! Routes each LSP method to its handler.
//!
//! A method must apply its edit or take its snapshot before its first await.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities;
use super::handlers::{
    actions, completion, consent, environments, formatting, hints, navigation, rename, rule_pages, semantic_tokens,
    status, structure, symbols,
};
use super::push::{diagnostics, refresh};
use super::state::pool::on_pool;
use super::state::session::Session;
use super::state::support::Support;
use crate::workspace::paths::folder_of;

pub struct Server {
    pub session: Arc<Session>,
    was_shut_down: AtomicBool,
}

impl Server {
    pub fn new(client: Client) -> Self {
        Self { session: Session::start(client), was_shut_down: AtomicBool::new(false) }
    }

    pub fn was_shut_down(&self) -> bool {
        self.was_shut_down.load(Ordering::Relaxed)
    }

    pub async fn status(&self, params: status::Params) -> Result<Option<status::Status>> {
        self.session.in_file(&params.text_document.uri, |view, file| status::of(view, folder_of(&file.path))).await
    }

    pub async fn lens_references(&self, params: TextDocumentPositionParams) -> Result<Option<Vec<Location>>> {
        self.session.at_cursor(&params, navigation::lens_references).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.session.set_support(Support::of(&params));
        self.session.workspace.start_watching();
        self.session.configure_initially(&params);
        tokio::spawn(refresh::refresh_forever(self.session.clone()));
        tokio::spawn(diagnostics::publish_forever(self.session.clone()));
        let (name, version) = (env!("CARGO_PKG_NAME").to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
        Ok(InitializeResult {
            capabilities: capabilities::of(self.session.support()),
            server_info: Some(ServerInfo { name, version }),
        })
    }

    async fn shutdown(&self) -> Result<()> {
        self.was_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.session.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session.change(params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session.close(&params.text_document.uri);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.session.change_settings(&params.settings);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.session.change_folders(&params.event);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.session.changed_on_disk(params.changes.iter().map(|change| change.uri.as_str()));
    }

    async fn did_create_files(&self, params: CreateFilesParams) {
        self.session.changed_on_disk(params.files.iter().map(|file| file.uri.as_str()));
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        self.session.changed_on_disk(params.files.iter().flat_map(|file| [&*file.old_uri, &*file.new_uri]));
    }

    async fn did_delete_files(&self, params: DeleteFilesParams) {
        self.session.changed_on_disk(params.files.iter().map(|file| file.uri.as_str()));
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.session.at_cursor(&params.text_document_position_params, navigation::definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let ReferenceParams { text_document_position: at, context, .. } = params;
        self.session
            .at_cursor_with_callers(&at, move |view, cursor| navigation::references(view, cursor, context))
            .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.session.at_cursor(&params.text_document_position_params, navigation::highlights).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.session.in_file(&params.text_document.uri, navigation::lenses).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.session.in_file(&params.text_document.uri, navigation::links).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.session.in_file(&params.text_document.uri, symbols::in_document).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let session = self.session.clone();
        on_pool(move |cancelled| Some(symbols::in_workspace(&session, &params.query, cancelled))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.session.in_file(&params.text_document.uri, |_, file| structure::folding(file)).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let SelectionRangeParams { text_document, positions, .. } = params;
        self.session.in_file(&text_document.uri, |view, file| structure::selection(view, file, positions)).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.session.at_cursor(&params, rename::prepare).await?.transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let RenameParams { text_document_position: at, new_name, .. } = params;
        self.session
            .at_cursor_with_callers(&at, move |view, cursor| rename::edit(view, cursor, &new_name))
            .await?
            .transpose()
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let pages = rule_pages::actions(&self.session, &params);
        let CodeActionParams { text_document, range, context, .. } = params;
        let edits =
            self.session.in_file(&text_document.uri, move |view, file| actions::in_range(view, file, range, context));
        let edits = edits.await?;
        Ok(if pages.is_empty() { edits } else { Some([edits.unwrap_or_default(), pages].concat()) })
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let asked = action.data.clone().and_then(|data| serde_json::from_value::<actions::Postponed>(data).ok());
        let Some(asked) = asked else { return Ok(action) };
        let at = asked.at.clone();
        let edit =
            self.session.at_cursor_with_callers(&at, move |view, name| Some(actions::resolve(view, name, &asked)));
        Ok(CodeAction { edit: edit.await?.transpose()?, ..action })
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.session.in_file(&params.text_document.uri, |view, file| semantic_tokens::tokens(view, file, None)).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let range = Some(params.range);
        self.session
            .in_file(&params.text_document.uri, move |view, file| semantic_tokens::tokens(view, file, range))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (at, trigger) = (&params.text_document_position, params.context.and_then(|it| it.trigger_character));
        match self.session.documents.data_path(&at.text_document.uri) {
            Some(_) => self.session.in_template(at, completion::in_template).await,
            None => {
                self.session.at_cursor(at, move |view, cursor| completion::list(view, cursor, trigger.as_deref())).await
            }
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = &params.text_document_position_params;
        match self.session.documents.data_path(&at.text_document.uri) {
            Some(_) => self.session.in_template(at, hints::hover_in_template).await,
            None => self.session.at_cursor(at, hints::hover).await,
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<serde_json::Value>> {
        match params.command.as_str() {
            rule_pages::COMMAND => rule_pages::explain(&self.session, &params.arguments).await?,
            environments::COMMAND => environments::execute(&self.session, params).await?,
            // The user may take long, and a request that waits would hold up others.
            consent::COMMAND => _ = tokio::spawn(consent::ask(self.session.clone())),
            other => return Err(Error::invalid_params(format!("there is no command `{other}`"))),
        }
        Ok(None)
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.session.at_cursor(&params.text_document_position_params, hints::signature_help).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let InlayHintParams { text_document, range, .. } = params;
        self.session
            .in_file(&text_document.uri, move |view, file| hints::inlay_hints(view, view.span(file, range)))
            .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.session.in_file(&params.text_document.uri, |view, file| formatting::edits(view, file, None)).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let range = Some(params.range);
        self.session.in_file(&params.text_document.uri, move |view, file| formatting::edits(view, file, range)).await
    }
}
