//! Moves messages between the client and the server. This file is the message loop.
//!
//! It stands in for `tower_lsp::Server`, which stops at the first bad message or panic, can deadlock
//! on replies from the client, and lingers after `exit`.
//!
//! Memory stays bounded when the client does not read. Work begins only while the outbox has room, and until then its
//! message waits in the backlog. The loop goes on reading meanwhile: a client may write all before it reads any, and
//! `$/cancelRequest` and `exit` must get through.

mod backlog;
mod editor_process;
mod frames;
mod inbox;
mod outbox;

use std::io::{Read, Write};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use serde::Deserialize;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tower::{Service, ServiceExt};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use crate::lsp::errors::internal_error;
use backlog::Backlog;
use editor_process::EditorProcess;
use inbox::Inbox;
use outbox::{Outbox, Unsent};

/// How long answers that are under way may delay the end of the process.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Limits {
    /// This is limited because each running request holds a snapshot, and then its answer.
    running_requests: usize,
    unwritten_bytes: usize,
    backlog_bytes: usize,
    /// How long the backlog and the outbox may both be full. After that each side is waiting for the other, so the
    /// server exits.
    stalemate: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            running_requests: 16,
            unwritten_bytes: 4 << 20,
            backlog_bytes: 64 << 20,
            stalemate: Duration::from_secs(30),
        }
    }
}

enum Message {
    Request(Request),
    Response(Response),
}

struct Dispatcher<'a, S> {
    service: &'a mut LspService<S>,
    limits: Limits,
    outbox: Outbox,
    unsent: Unsent,
    backlog: Backlog,
    running: JoinSet<()>,
}

/// Runs until `exit`, the end of the input or the end of the editor's process.
pub async fn run(
    service: &mut LspService<impl LanguageServer>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    limits: Limits,
) {
    let outbox = Outbox::open(output, limits.unwritten_bytes);
    let (unsent, backlog, running) = Default::default();
    let mut dispatcher = Dispatcher { service, limits, outbox, unsent, backlog, running };
    dispatcher.serve(Inbox::open(input), socket).await;
    dispatcher.finish().await;
}

impl<S: LanguageServer> Dispatcher<'_, S> {
    async fn serve(&mut self, mut inbox: Inbox, socket: ClientSocket) {
        let (mut own_messages, mut client_replies) = socket.split();
        // The deadline is set once the client has left.
        let mut deadline = None;
        let mut editor = EditorProcess::default();
        loop {
            let lacks_room = self.advance().await;
            let is_backlog_full = self.backlog.bytes() >= self.limits.backlog_bytes;
            if deadline.is_some() && self.backlog.is_empty() && self.running.is_empty() {
                return;
            }
            tokio::select! {
                message = inbox.next(), if deadline.is_none() && !is_backlog_full => match message {
                    Some(Ok(Message::Request(request))) if request.method() != "exit" => {
                        editor.learn_from(&request);
                        self.accept(request).await;
                    }
                    Some(Ok(Message::Response(reply))) => _ = client_replies.send(reply).await,
                    Some(Err(refusal)) => self.refuse(&refusal),
                    Some(Ok(Message::Request(_))) | None => deadline = Some(Instant::now() + FAREWELL),
                },
                // The server's own messages are always taken, so that no task blocks on the client.
                Some(message) = own_messages.next() => {
                    let (method, id, params) = message.into_parts();
                    self.unsent.push(inbox::request(method, id, params));
                }
                () = editor.until_ended(), if deadline.is_none() => deadline = Some(Instant::now() + FAREWELL),
                Some(_) = self.running.join_next() => {}
                () = self.outbox.until_room(), if lacks_room => {}
                () = sleep(self.limits.stalemate), if lacks_room && is_backlog_full => {
                    return tracing::error!("the editor keeps sending but has stopped reading, so the server ends");
                }
                () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => return,
            }
        }
    }

    /// Sends and starts waiting messages, as far as the limits allow. Returns whether any still waits for room in the
    /// outbox.
    async fn advance(&mut self) -> bool {
        while !self.unsent.is_empty() || !self.backlog.is_empty() {
            if !self.outbox.has_room() {
                return true;
            }
            if let Some(message) = self.unsent.pop() {
                self.outbox.send(&message);
                continue;
            }
            if self.backlog.starts_with_request() && self.is_busy() {
                break;
            }
            match self.backlog.pop() {
                Some(Message::Request(request)) => self.start(request).await,
                Some(Message::Response(refusal)) => self.outbox.send(&refusal),
                None => {}
            }
        }
        false
    }

    fn is_busy(&self) -> bool {
        self.running.len() >= self.limits.running_requests
    }

    /// Only a cancellation overtakes the backlog, so a request sees the edits that came before it and no others.
    async fn accept(&mut self, request: Request) {
        if let Some(id) = cancelled_id(&request) {
            if self.backlog.withdraw(&id) {
                self.refuse(&Response::from_error(id, Error::request_cancelled()));
            } else {
                self.start(request).await;
            }
        } else if self.backlog.is_empty() && self.outbox.has_room() && !(request.id().is_some() && self.is_busy()) {
            self.start(request).await;
        } else {
            self.backlog.push(&request);
        }
    }

    fn refuse(&mut self, refusal: &Response) {
        if self.outbox.has_room() { self.outbox.send(refusal) } else { self.backlog.push_refusal(refusal) }
    }

    async fn start(&mut self, request: Request) {
        let Ok(service) = self.service.ready().await else { return };
        let mut answering = Box::pin(answer(request.id().cloned(), service.call(request), self.outbox.clone()));
        // The first poll happens in the order of arrival, so edits and snapshots do too.
        if answering.as_mut().now_or_never().is_none() {
            self.running.spawn(answering);
        }
    }

    /// Drops the remaining work, except for `shutdown`, which decides the exit code.
    async fn finish(mut self) {
        while let Some(message) = self.backlog.pop() {
            if let Message::Request(request) = message
                && request.method() == "shutdown"
            {
                self.start(request).await;
            }
        }
        self.running.abort_all();
        _ = timeout(FAREWELL, self.outbox.until_empty()).await;
    }
}

fn cancelled_id(message: &Request) -> Option<Id> {
    let is_cancellation = message.method() == "$/cancelRequest" && message.id().is_none();
    Id::deserialize(message.params().filter(|_| is_cancellation)?.get("id")?).ok()
}

/// Sends exactly one response if there is an id, whatever the handler does.
async fn answer<E>(id: Option<Id>, handling: impl Future<Output = Result<Option<Response>, E>>, outbox: Outbox) {
    let outcome = AssertUnwindSafe(handling).catch_unwind().await;
    let Some(id) = id else { return };
    outbox.send(&match outcome {
        Ok(Ok(Some(response))) => response,
        Ok(_) => Response::from_error(id, Error::method_not_found()),
        Err(_) => Response::from_error(id, internal_error()),
    });
}

#[cfg(test)]
mod tests;
