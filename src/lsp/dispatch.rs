//! The message loop.
//!
//! It stands in for `tower_lsp::Server`, which stops at the first bad message or panic, can deadlock
//! on replies from the client, and lingers after `exit`.

use std::borrow::Cow;
use std::io::{BufReader, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::task::JoinSet;
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::errors::{error, internal_error};
use super::{frames, support};

/// How long answers that are under way may delay the end of the process.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Serialize)]
#[serde(untagged)]
enum Message {
    Request(Request),
    Response(Response),
}

/// Runs until `exit` or the end of the input.
pub async fn run(
    service: &mut LspService<impl LanguageServer>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) {
    let mut incoming = spawn_reader(input);
    let (outgoing, written) = spawn_writer(output);
    let (mut own_requests, mut client_replies) = socket.split();
    let sender = outgoing.clone();
    let forwarding = tokio::spawn(async move {
        while let Some((method, id, params)) = own_requests.next().await.map(Request::into_parts) {
            _ = sender.send(Message::Request(request(method, id, params)));
        }
    });
    let mut pending = JoinSet::new();
    while let Some(message) = incoming.recv().await {
        match message {
            Err(refusal) => _ = outgoing.send(Message::Response(refusal)),
            Ok(Message::Response(reply)) => _ = client_replies.send(reply).await,
            Ok(Message::Request(request)) if request.method() == "exit" => break,
            Ok(Message::Request(request)) => {
                let Ok(service) = service.ready().await else { break };
                let mut answering = Box::pin(answer(request.id().cloned(), service.call(request), outgoing.clone()));
                // The first poll happens in the order of arrival, so edits and snapshots do too.
                if answering.as_mut().now_or_never().is_none() {
                    pending.spawn(answering);
                }
                while pending.try_join_next().is_some() {}
            }
        }
    }
    _ = tokio::time::timeout(FAREWELL, pending.join_all()).await;
    forwarding.abort();
    drop(outgoing);
    _ = tokio::time::timeout(FAREWELL, written).await;
}

/// Sends exactly one response if there is an id, whatever the handler does.
async fn answer<E>(
    id: Option<Id>,
    handling: impl Future<Output = Result<Option<Response>, E>>,
    outgoing: mpsc::Sender<Message>,
) {
    let outcome = AssertUnwindSafe(handling).catch_unwind().await;
    let Some(id) = id else { return };
    _ = outgoing.send(Message::Response(match outcome {
        Ok(Ok(Some(response))) => response,
        Ok(_) => Response::from_error(id, Error::method_not_found()),
        Err(_) => Response::from_error(id, internal_error()),
    }));
}

fn spawn_reader(input: impl Read + Send + 'static) -> tokio::sync::mpsc::Receiver<Result<Message, Response>> {
    let (sender, incoming) = tokio::sync::mpsc::channel(256);
    std::thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Some(frame) = frames::read(&mut input) {
            let frame = frame.map_err(|cause| Response::from_error(Id::Null, error(ErrorCode::ParseError, cause)));
            if sender.blocking_send(frame.and_then(classify)).is_err() {
                return;
            }
        }
    });
    incoming
}

/// The receiver resolves once every sender is gone and all is written.
fn spawn_writer(
    mut output: impl Write + Send + 'static,
) -> (mpsc::Sender<Message>, tokio::sync::oneshot::Receiver<()>) {
    let (outgoing, messages) = mpsc::channel();
    let (done, written) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        _ = messages.into_iter().try_for_each(|message| frames::write(&mut output, &message));
        _ = done.send(());
    });
    (outgoing, written)
}

/// An error is the response to a message that is not JSON-RPC.
fn classify(mut message: Value) -> Result<Message, Response> {
    let invalid = |id: Option<Id>| Response::from_error(id.unwrap_or(Id::Null), Error::invalid_request());
    let id = message.get("id").map(Id::deserialize).transpose().map_err(|_| invalid(None))?;
    let mut take = |key: &str| message.get_mut(key).map(Value::take);
    match (take("method"), id) {
        (Some(Value::String(method)), id) => {
            let params = match method.as_str() {
                "initialize" => take("params").map(support::shield),
                // Some clients send an empty object, which the library refuses.
                "shutdown" => None,
                _ => take("params"),
            };
            Ok(Message::Request(request(method.into(), id, params)))
        }
        (None, Some(id)) => {
            let failure = take("error").filter(|failure| !failure.is_null());
            let result = take("result").unwrap_or_default();
            let body = failure.map_or(Ok(result), |failure| Err(error(ErrorCode::InternalError, failure.to_string())));
            Ok(Message::Response(Response::from_parts(id, body)))
        }
        (_, id) => Err(invalid(id)),
    }
}

/// JSON-RPC has no null parameters, but clients and the library both write them for none.
fn request(method: Cow<'static, str>, id: Option<Id>, params: Option<Value>) -> Request {
    let mut request = Request::build(method);
    if let Some(id) = id {
        request = request.id(id);
    }
    if let Some(params) = params.filter(|params| !params.is_null()) {
        request = request.params(params);
    }
    request.finish()
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tower_lsp::jsonrpc::Result;
    use tower_lsp::lsp_types::*;

    use super::*;
    use crate::lsp::session::on_pool;

    struct Panicking;

    #[tower_lsp::async_trait]
    impl LanguageServer for Panicking {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
            assert_ne!(params.query, "in the loop");
            on_pool(move |_| assert_ne!(params.query, "on the pool")).await.map(|()| None)
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let mut input = Vec::new();
        let symbol = |query: &str| ("workspace/symbol", json!({ "query": query }));
        let start = ("initialize", json!({ "capabilities": {} }));
        let requests = [start, symbol("in the loop"), symbol("on the pool"), symbol("fine"), ("shutdown", json!({}))];
        for (id, (method, params)) in requests.into_iter().enumerate() {
            frames::write(&mut input, &json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
                .unwrap();
        }
        let (output, writer) = std::io::pipe().unwrap();
        let (mut service, socket) = LspService::new(|_| Panicking);
        run(&mut service, socket, std::io::Cursor::new(input), writer).await;
        let mut output = BufReader::new(output);
        let replies = std::iter::from_fn(|| frames::read(&mut output)?.ok());
        let mut codes: Vec<_> =
            replies.map(|reply| (reply["id"].as_i64().unwrap(), reply["error"]["code"].as_i64())).collect();
        codes.sort();
        assert_eq!(codes, [(0, None), (1, Some(-32603)), (2, Some(-32603)), (3, None), (4, None)]);
    }
}
