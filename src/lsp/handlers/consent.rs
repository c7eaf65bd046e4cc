//! Asks the user whether the server may go online. Only the user can grant that, so the command takes no argument.

use std::sync::Arc;

use tower_lsp::lsp_types::{MessageActionItem, MessageType};

use crate::lsp::state::pool::on_pool;
use crate::lsp::state::session::Session;

pub const COMMAND: &str = "tf-analyzer.chooseDownloads";

const ALLOW: &str = "Allow";
const REFUSE: &str = "Stay offline";

pub async fn ask(session: Arc<Session>) {
    let consent = session.workspace.consent();
    let message = format!(
        "May tf-analyzer download providers' manuals and the inputs of registry modules from {}? \
         It sends only the names and versions of public providers and modules. \
         `tf-analyzer online` changes your answer later.",
        consent.service_url()
    );
    let choices =
        [ALLOW, REFUSE].map(|title| MessageActionItem { title: title.to_owned(), properties: Default::default() });
    let is_allowed = match session.client.show_message_request(MessageType::INFO, message, Some(choices.into())).await {
        Ok(Some(choice)) => choice.title == ALLOW,
        // A question that was dismissed is not asked again.
        Ok(None) => consent.is_given(),
        Err(_) => return,
    };
    let workspace = session.workspace.clone();
    if let Ok(Err(error)) = on_pool(move |_| workspace.decide_consent(is_allowed)).await {
        session.client.show_message(MessageType::ERROR, format!("{error:#}")).await;
    }
}
