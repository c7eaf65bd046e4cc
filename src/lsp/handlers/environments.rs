//! The command that chooses an environment.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;
use crate::module::folder_of;
use crate::syntax::Name;

pub const COMMAND: &str = "tf-analyzer.selectEnvironment";
const NONE: &str = "(none)";

/// The argument is a name, or null for none. Without one, the user is asked.
pub async fn execute(session: &Arc<Session>, params: ExecuteCommandParams) -> Result<()> {
    let (workspace, latest) = (session.workspace.clone(), session.documents.latest());
    let roots = on_pool(move |_| workspace.all_roots()).await?;
    let mut all = roots.iter().flat_map(|(_, relations)| &relations.environments);
    match params.arguments.first() {
        Some(Value::Null) => session.choose_environment(None),
        Some(Value::String(name)) if all.any(|environment| environment.answers_to(name)) => {
            session.choose_environment(Some(name.into()))
        }
        Some(other) => {
            return Err(Error::invalid_params(format!(
                "no root has the environment {other}; `tf-analyzer roots` lists them"
            )));
        }
        None => {
            let folder = latest.as_deref().map(folder_of);
            let near = roots.iter().find(|(root, own)| folder == Some(root) && !own.environments.is_empty());
            let offered = near.map_or_else(|| all.collect(), |(_, own)| Vec::from_iter(&own.environments));
            let names = offered.into_iter().map(|environment| environment.name.clone()).collect();
            // The user may take long, and a request that waits would hold up others.
            tokio::spawn(ask(session.clone(), names));
        }
    }
    Ok(())
}

async fn ask(session: Arc<Session>, names: BTreeSet<Name>) {
    if names.is_empty() {
        let message = "No environment was found. `tf-analyzer roots` says why.";
        return session.client.show_message(MessageType::INFO, message).await;
    }
    let titles = names.iter().map(Name::as_str).chain([NONE]);
    let choices = titles.map(|title| MessageActionItem { title: title.to_owned(), properties: Default::default() });
    match session.client.show_message_request(MessageType::INFO, "Choose an environment", Some(choices.collect())).await
    {
        Ok(Some(choice)) => session.choose_environment(names.get(choice.title.as_str()).cloned()),
        Ok(None) => {}
        // In a client that cannot show a question, each use of the command goes to the next environment.
        Err(_) => {
            let current = session.workspace.options().choice.name.clone();
            let next = names.into_iter().find(|name| Some(name) > current.as_ref());
            let message = format!("Environment: {}", next.as_deref().unwrap_or(NONE));
            session.client.show_message(MessageType::INFO, message).await;
            session.choose_environment(next);
        }
    }
}
