//! An LSP client that drives the server over its standard streams.
//!
//! A document is named by its path in the project, or by a URI.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use super::Project;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client<'a> {
    project: &'a Project,
    pub process: Child,
    incoming: Receiver<Value>,
    last_id: u64,
    /// The server's capabilities.
    pub capabilities: Value,
    /// The version and text of each open document, by URI.
    documents: HashMap<String, (u64, String)>,
    /// The latest `publishDiagnostics` parameters, by URI.
    published: HashMap<String, Value>,
    /// All else that has arrived and that no call has taken.
    pub unclaimed: Vec<Value>,
}

/// The position of a byte offset, in UTF-16 units.
pub fn position(text: &str, offset: usize) -> Value {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    json!({ "line": text[..offset].matches('\n').count(), "character": text[line_start..offset].encode_utf16().count() })
}

impl<'a> Client<'a> {
    pub fn start(project: &'a Project) -> Self {
        Self::start_with(project, json!({}))
    }

    /// Each member of `overrides` replaces that of the `initialize` parameters.
    pub fn start_with(project: &'a Project, overrides: Value) -> Self {
        let mut client = Self::spawn(project, project.command(&["serve"]));
        client.initialize(overrides);
        client
    }

    /// A server that is not yet initialized.
    pub fn spawn(project: &'a Project, command: Command) -> Self {
        Self::connect(project, command, 100_000)
    }

    /// As [`Self::start`], but the server's output is read only while a call waits for a message.
    pub fn start_lazy(project: &'a Project) -> Self {
        let mut client = Self::connect(project, project.command(&["serve"]), 0);
        client.initialize(json!({}));
        client
    }

    fn connect(project: &'a Project, mut command: Command, messages_ahead: usize) -> Self {
        let mut process = command.stderr(Stdio::inherit()).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, incoming) = mpsc::sync_channel(messages_ahead);
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });
        let (capabilities, documents, published, unclaimed) = Default::default();
        Self { project, process, incoming, last_id: 0, capabilities, documents, published, unclaimed }
    }

    pub fn initialize(&mut self, overrides: Value) {
        let mut params = json!({ "rootUri": self.uri(""), "capabilities": {} });
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { self.project.uri(name) }
    }

    /// The client's copy of an open document.
    pub fn text(&self, name: &str) -> &str {
        &self.documents[&self.uri(name)].1
    }

    pub fn open(&mut self, name: &str) {
        self.open_text(name, &self.project.read(name));
    }

    pub fn open_text(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        let document = json!({ "uri": uri, "languageId": "terraform", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.published.remove(&uri);
        self.documents.insert(uri, (0, text.to_owned()));
    }

    pub fn close(&mut self, name: &str) {
        self.documents.remove(&self.uri(name));
        self.notify("textDocument/didClose", self.document(name));
    }

    pub fn edit(&mut self, name: &str, bytes: Range<usize>, new: &str) {
        let uri = self.uri(name);
        let (version, text) = self.documents.get_mut(&uri).unwrap();
        let range = json!({ "start": position(text, bytes.start), "end": position(text, bytes.end) });
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({ "uri": uri, "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": new }] }),
        );
    }

    /// Replaces the first occurrence of `old`.
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).unwrap();
        self.edit(name, start..start + old.len(), new);
    }

    /// Applies LSP text edits to an open document.
    pub fn apply(&mut self, name: &str, edits: &Value) {
        let text = self.text(name).to_owned();
        let offset = |wanted: &Value| {
            (0..=text.len())
                .find(|&offset| text.is_char_boundary(offset) && position(&text, offset) == *wanted)
                .unwrap()
        };
        let resolve =
            |edit: &Value| (offset(&edit["range"]["start"]), offset(&edit["range"]["end"]), edit["newText"].clone());
        let mut edits: Vec<_> = edits.as_array().unwrap().iter().map(resolve).collect();
        edits.sort_by_key(|(start, end, _)| (*start, *end));
        edits.into_iter().rev().for_each(|(start, end, new)| self.edit(name, start..end, new.as_str().unwrap()));
    }

    /// The parameters of a request about a whole document.
    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// The parameters of a request at the `$0` of `context`, the rest of which is text in the open document.
    pub fn cursor(&self, name: &str, context: &str) -> Value {
        let text = self.text(name);
        let offset = text.find(&context.replace("$0", "")).unwrap() + context.find("$0").unwrap();
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position(text, offset) })
    }

    /// The text of the hover at the `$0` of `context`.
    pub fn hover(&mut self, name: &str, context: &str) -> String {
        let hover = self.request("textDocument/hover", self.cursor(name, context));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// The labels of the completions there.
    pub fn labels(&mut self, name: &str, context: &str) -> Vec<String> {
        let list = self.request("textDocument/completion", self.cursor(name, context));
        list["items"].as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    /// The answer to `definition` or `references` there, each place as `path:line`.
    pub fn places(&mut self, method: &str, name: &str, context: &str) -> Vec<String> {
        let mut params = self.cursor(name, context);
        params["context"] = json!({ "includeDeclaration": false });
        let (found, top) = (self.request(&format!("textDocument/{method}"), params), self.uri("x"));
        let describe = |place: &Value| {
            let path = &place["uri"].as_str().unwrap()[top.len() - 1..];
            format!("{path}:{}", place["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        let mut places = Vec::from_iter(found.as_array().into_iter().flatten().map(describe));
        places.sort();
        places
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Returns the id to pass to [`Self::response`].
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    /// The whole response, with its `result` or `error`.
    pub fn response(&mut self, id: u64) -> Value {
        self.take(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    pub fn error_code(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.response(id)["error"]["code"].take()
    }

    /// Waits for a request or notification from the server.
    pub fn message(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.unclaimed.iter().position(&is_wanted) {
                Some(index) => return self.unclaimed.remove(index),
                None => self.receive(),
            }
        }
    }

    /// The diagnostics of the latest version of an open document.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        while self.published.get(&uri).is_none_or(|published| published["version"] != self.documents[&uri].0) {
            self.receive();
        }
        self.published[&uri]["diagnostics"].as_array().unwrap().clone()
    }

    /// Waits until a document's errors and warnings are these, each as `line code` with lines from 1.
    pub fn wait_for(&mut self, name: &str, expected: &[&str]) {
        let uri = self.uri(name);
        if self.documents.contains_key(&uri) {
            self.diagnostics(name);
        }
        let describe = |diagnostic: &Value| {
            let line =
                diagnostic["range"]["start"]["line"].as_u64().filter(|_| diagnostic["severity"].as_u64() <= Some(2))?;
            Some(format!("{} {}", line + 1, diagnostic["code"].as_str()?))
        };
        loop {
            let latest = self.published.get(&uri).and_then(|published| published["diagnostics"].as_array());
            if latest.is_some_and(|latest| latest.iter().filter_map(describe).collect::<Vec<_>>() == expected) {
                return;
            }
            self.receive();
        }
    }

    /// Waits for diagnostics that have not arrived yet, and returns the notification's parameters.
    pub fn next_published(&mut self) -> Value {
        self.published.clear();
        loop {
            match self.published.values().next() {
                Some(published) => return published.clone(),
                None => self.receive(),
            }
        }
    }

    /// The URIs whose diagnostics were published since the last call.
    pub fn take_published(&mut self) -> Vec<String> {
        let mut uris: Vec<String> = self.published.drain().map(|(uri, _)| uri).collect();
        uris.sort();
        uris
    }

    /// Ends the session properly, and returns what is unclaimed at the end of the server's output.
    pub fn shut_down(mut self) -> Vec<Value> {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert_eq!(self.process.wait().unwrap().code(), Some(0));
        let rest = self.incoming.iter().filter(|message| message["method"] != "textDocument/publishDiagnostics");
        std::mem::take(&mut self.unclaimed).into_iter().chain(rest).collect()
    }

    fn receive(&mut self) {
        let mut message = self.incoming.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            panic!("{error}\npublished: {:#}\nunclaimed: {:#}", json!(self.published), json!(self.unclaimed))
        });
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published.insert(message["params"]["uri"].as_str().unwrap().to_owned(), message["params"].take());
        } else {
            self.unclaimed.push(message);
        }
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&count| count > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    let mut body = Vec::new();
    output.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
