//! What the server tells the client that it can do.

use tower_lsp::lsp_types::*;

use super::handlers::{actions, completion, consent, environments, hints, rename, rule_pages, semantic_tokens};
use super::state::support::Support;

pub fn of(support: &Support) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(support.encoding.kind()),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        })),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        rename_provider: Some(rename::capability(support)),
        code_action_provider: actions::capability(support),
        semantic_tokens_provider: Some(semantic_tokens::capability()),
        workspace: Some(workspace()),
        completion_provider: Some(completion::capability()),
        execute_command_provider: Some(commands(support)),
        hover_provider: Some(true.into()),
        signature_help_provider: Some(hints::signature_help_capability()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

fn commands(support: &Support) -> ExecuteCommandOptions {
    let commands = [environments::COMMAND, consent::COMMAND]
        .into_iter()
        .chain(support.shows_documents.then_some(rule_pages::COMMAND));
    ExecuteCommandOptions { commands: commands.map(str::to_owned).collect(), ..Default::default() }
}

fn workspace() -> WorkspaceServerCapabilities {
    let pattern = FileOperationPattern { glob: "**".to_owned(), ..Default::default() };
    let filters = vec![FileOperationFilter { scheme: Some("file".to_owned()), pattern }];
    let all_files = Some(FileOperationRegistrationOptions { filters });
    WorkspaceServerCapabilities {
        workspace_folders: Some(WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        }),
        file_operations: Some(WorkspaceFileOperationsServerCapabilities {
            did_create: all_files.clone(),
            did_rename: all_files.clone(),
            did_delete: all_files,
            ..Default::default()
        }),
    }
}
