//! The loop against handlers that panic or never end, and against clients that do not read.

use std::io::{BufReader, Cursor};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::*;
use crate::lsp::state::pool::on_pool;

/// A search does what its query says.
#[derive(Default)]
struct Stub {
    searches: AtomicUsize,
}

#[tower_lsp::async_trait]
impl LanguageServer for Stub {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        Ok(InitializeResult::default())
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.searches.fetch_add(1, Ordering::Relaxed);
        match params.query.as_str() {
            "panic in the loop" => panic!("as asked"),
            "panic on the pool" => on_pool(|_| panic!("as asked")).await,
            "never end" => std::future::pending().await,
            "write a megabyte" => Err(Error::invalid_params("x".repeat(1 << 20))),
            _ => Ok(None),
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }
}

fn search(id: usize, query: &str) -> Value {
    json!({ "id": id, "method": "workspace/symbol", "params": { "query": query } })
}

fn cancel(id: usize) -> Value {
    json!({ "method": "$/cancelRequest", "params": { "id": id } })
}

/// Nothing is read until the loop has ended. Returns how many searches began, and each answer's id and error code.
async fn converse(messages: impl IntoIterator<Item = Value>, limits: Limits) -> (usize, Vec<(i64, Option<i64>)>) {
    let start = json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } });
    let input: Vec<u8> = [start].into_iter().chain(messages).flat_map(|message| frames::encode(&message)).collect();
    let (output, writer) = std::io::pipe().unwrap();
    let (mut service, socket) = LspService::new(|_| Stub::default());
    run(&mut service, socket, Cursor::new(input), writer, limits).await;
    // An aborted task holds the output open until the runtime has dropped it.
    let answers = tokio::task::spawn_blocking(|| {
        let mut output = BufReader::new(output);
        let answers = std::iter::from_fn(|| frames::read(&mut output)?.ok());
        answers.map(|answer| (answer["id"].as_i64().unwrap(), answer["error"]["code"].as_i64())).collect::<Vec<_>>()
    });
    let mut answers = answers.await.unwrap();
    answers.sort();
    (service.inner().searches.load(Ordering::Relaxed), answers)
}

#[tokio::test]
async fn a_panic_costs_one_request() {
    let shutdown = json!({ "id": 4, "method": "shutdown", "params": {} });
    let messages = [search(1, "panic in the loop"), search(2, "panic on the pool"), search(3, ""), shutdown];
    let (_, answers) = converse(messages, Limits::default()).await;
    assert_eq!(answers, [(0, None), (1, Some(-32603)), (2, Some(-32603)), (3, None), (4, None)]);
}

#[tokio::test]
async fn running_and_waiting_requests_can_be_cancelled() {
    let messages = [search(1, "never end"), search(2, "never end"), search(3, ""), cancel(2), cancel(1)];
    let outcome = converse(messages, Limits { running_requests: 1, ..Limits::default() }).await;
    assert_eq!(outcome, (2, vec![(0, None), (1, Some(-32800)), (2, Some(-32800)), (3, None)]));
}

#[tokio::test]
async fn no_work_begins_while_the_client_does_not_read() {
    let searches = (1..1000).map(|id| search(id, "write a megabyte"));
    let ending =
        [cancel(500), json!({ "method": 7 }), json!({ "id": 1000, "method": "shutdown" }), json!({ "method": "exit" })];
    let (begun, answers) = converse(searches.chain(ending), Limits::default()).await;
    assert_eq!((begun, answers.last()), (4, Some(&(1000, None))));
}

#[tokio::test]
async fn a_stalemate_ends_the_loop() {
    let limits = Limits { backlog_bytes: 1000, stalemate: Duration::from_millis(10), ..Limits::default() };
    let (begun, _) = converse((1..1000).map(|id| search(id, "write a megabyte")), limits).await;
    assert_eq!(begun, 4);
}

#[tokio::test]
async fn a_waiting_request_at_the_depth_limit_is_answered() {
    let deep = (0..125).fold(Value::Null, |inner, _| json!([inner]));
    let initialize = json!({ "id": 2, "method": "initialize", "params": { "capabilities": deep } });
    let limits = Limits { running_requests: 1, ..Limits::default() };
    let (_, answers) = converse([search(1, "never end"), initialize, cancel(1)], limits).await;
    assert_eq!(answers, [(0, None), (1, Some(-32800)), (2, Some(-32600))]);
}
