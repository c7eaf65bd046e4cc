//! Passes the workspace's events on to the user: problems, progress and the questions of trust and consent.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use crate::lsp::handlers::consent;
use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;
use crate::workspace::{Event, Trust};

const ALLOW: &str = "Allow";
const DECLINE: &str = "Don't ask again";
/// Each progress report waits for a reply, which a client may never send.
const MOST_PROGRESS_REPORTS: usize = 32;

/// Never waits for the client, so events do not pile up.
pub async fn relay(session: Arc<Session>, mut events: mpsc::UnboundedReceiver<Event>) {
    let (mut asked, mut tokens) = (HashSet::new(), 0..);
    let (mut reports, mut has_asked_for_consent) = (JoinSet::new(), false);
    while let Some(event) = events.recv().await {
        match event {
            Event::Changed => session.announce_change(None),
            Event::Saved => session.changed.notify_one(),
            Event::Problem(message) => {
                let message = with_short_path(&session.workspace.options().roots, &message).to_owned();
                session.client.show_message(MessageType::WARNING, message).await;
            }
            Event::Working { title, finished } => {
                while reports.try_join_next().is_some() {}
                if reports.len() < MOST_PROGRESS_REPORTS {
                    let token = NumberOrString::Number(tokens.next().unwrap_or_default());
                    reports.spawn(show_progress(session.clone(), token, title, finished));
                }
            }
            Event::ConsentNeeded => {
                // An editor's restricted mode asks the user nothing.
                let may_ask = session.support().questions && session.workspace.options().trust != Trust::Nowhere;
                if may_ask && !std::mem::replace(&mut has_asked_for_consent, true) {
                    tokio::spawn(consent::ask(session.clone()));
                }
            }
            Event::TrustNeeded(root) => {
                let folder = folder_to_trust(&session.workspace.options().roots, &root);
                if asked.insert(folder.clone()) && !session.workspace.has_declined_trust(&root) {
                    tokio::spawn(ask_for_trust(session.clone(), folder));
                }
            }
        }
    }
}

/// A pop-up has room for one line, so a path at its start keeps only the workspace folder's own name.
fn with_short_path<'m>(workspace_folders: &[PathBuf], message: &'m str) -> &'m str {
    let holder = workspace_folders.iter().find(|folder| Path::new(message).starts_with(folder));
    let rest = holder.and_then(|folder| message.strip_prefix(folder.parent()?.to_str()?));
    rest.map_or(message, |rest| rest.trim_start_matches(std::path::is_separator))
}

async fn show_progress(session: Arc<Session>, token: ProgressToken, title: String, finished: oneshot::Receiver<()>) {
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if !session.support().progress || session.client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let report = |progress| {
        let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) };
        session.client.send_notification::<Progress>(params)
    };
    report(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, ..Default::default() })).await;
    _ = finished.await;
    report(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}

/// One answer serves a whole workspace folder.
fn folder_to_trust(workspace_folders: &[PathBuf], root: &Path) -> PathBuf {
    root.ancestors().find(|above| workspace_folders.iter().any(|folder| folder == above)).unwrap_or(root).to_owned()
}

async fn ask_for_trust(session: Arc<Session>, folder: PathBuf) {
    let message = format!(
        "Allow tf-analyzer to run the providers installed under {}? They give exact schemas and further checks, \
         but they are programs from that folder. Until then, bundled schemas are used. \
         To allow them later, run `tf-analyzer trust` in that folder.",
        folder.display()
    );
    let choices =
        [ALLOW, DECLINE].map(|title| MessageActionItem { title: title.to_owned(), properties: Default::default() });
    let allowed = match session.client.show_message_request(MessageType::INFO, &message, Some(choices.into())).await {
        Ok(Some(choice)) if [ALLOW, DECLINE].contains(&choice.title.as_str()) => choice.title == ALLOW,
        Ok(_) => return,
        // A client that cannot show a question can still show a message.
        Err(_) => return session.client.show_message(MessageType::INFO, message).await,
    };
    let workspace = session.workspace.clone();
    if let Ok(Err(error)) = on_pool(move |_| workspace.decide_trust(&folder, allowed)).await {
        session.client.show_message(MessageType::ERROR, format!("{error:#}")).await;
    }
}

#[cfg(test)]
mod tests {
    use futures::{SinkExt, StreamExt};
    use serde_json::{Value, json};
    use tower::Service;
    use tower_lsp::LspService;
    use tower_lsp::jsonrpc::{Request, Response};

    use super::*;
    use crate::lsp::server::Server;
    use crate::lsp::state::support::shield;

    #[tokio::test]
    async fn asks_for_trust_once_per_workspace_folder_and_shows_progress() {
        let folder = tempfile::tempdir().unwrap();
        let (mut service, mut socket) = LspService::new(Server::new);
        let (root, window) = (Url::from_file_path(folder.path()).unwrap(), json!({ "workDoneProgress": true }));
        let params = shield(json!({ "rootUri": root, "capabilities": { "window": window } }));
        service.call(Request::build("initialize").params(params).id(0).finish()).await.unwrap();
        let notifier = service.inner().session.workspace.notifier();
        ["a", "b"].into_iter().for_each(|root| notifier.trust_needed(&folder.path().join(root)));
        drop(notifier.begin_work("Reading a schema".to_owned()));

        let mut sent = Vec::new();
        while sent.len() < 4 {
            let (method, id, params) = socket.next().await.unwrap().into_parts();
            if let Some(id) = id {
                socket.send(Response::from_ok(id, Value::Null)).await.unwrap();
            }
            sent.push((method, params.unwrap()));
        }
        let methods: Vec<&str> = sent.iter().map(|(method, _)| &**method).collect();
        assert_eq!(
            methods,
            ["window/showMessageRequest", "window/workDoneProgress/create", "$/progress", "$/progress"]
        );
        let question = sent[0].1["message"].as_str().unwrap();
        assert!(question.contains(&format!("{}?", folder.path().display())) && question.contains("tf-analyzer trust"));
        assert_eq!(sent[3].1["value"]["kind"], "end");
    }
}
