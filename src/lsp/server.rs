//! Routes each LSP method to its handler.
//!
//! A method must apply its edit or take its snapshot before its first await.

use std::sync::Arc;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::session::Session;
use super::{capabilities, diagnostics, formatting, status};
use crate::workspace::paths::folder_of;

pub struct Server {
    pub session: Arc<Session>,
}

impl Server {
    pub fn new(client: Client) -> Self {
        Self { session: Session::start(client) }
    }

    pub async fn status(&self, params: status::Params) -> Result<Option<status::Status>> {
        self.session.in_file(&params.text_document.uri, |view, file| status::of(view, folder_of(&file.path))).await
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.session.workspace.start_watching();
        self.session.configure_initially(&params);
        self.session.set_capabilities(params.capabilities);
        tokio::spawn(diagnostics::publish_forever(self.session.clone()));
        let (name, version) = (env!("CARGO_PKG_NAME").to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
        Ok(InitializeResult {
            capabilities: capabilities::of(&self.session),
            server_info: Some(ServerInfo { name, version }),
        })
    }

    async fn shutdown(&self) -> Result<()> {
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

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.session.in_file(&params.text_document.uri, |view, file| formatting::edits(view, file, None)).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let range = Some(params.range);
        self.session.in_file(&params.text_document.uri, move |view, file| formatting::edits(view, file, range)).await
    }
}
