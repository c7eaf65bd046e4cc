//! Refactorings, asked for over the wire and made on disk. `«` and `»` stand around the selection.

use std::fs;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::{Client, Project, position};

impl Project {
    /// Picks the action whose title starts with `title`, and saves its edit. Returns the refusal, if there is one.
    pub fn refactor(&self, name: &str, context: &str, title: &str) -> Result<(), String> {
        let mut client = Client::start_for_refactoring(self);
        client.open(name);
        let actions = client.refactorings(name, context, json!({ "triggerKind": 1 }));
        let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        let action = action.unwrap_or_else(|| panic!("`{title}` is not among {actions:?}"));
        if let Some(reason) = action["disabled"]["reason"].as_str() {
            return Err(reason.to_owned());
        }
        let id = client.begin("codeAction/resolve", action.clone());
        let response = client.response(id);
        if let Some(reason) = response["error"]["message"].as_str() {
            return Err(reason.to_owned());
        }
        for change in response["result"]["edit"]["documentChanges"].as_array().unwrap() {
            if change["kind"] == "create" {
                let path = Url::parse(change["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::File::create_new(path).unwrap();
            } else {
                let uri = change["textDocument"]["uri"].as_str().unwrap();
                self.save_edit(&json!({ "changes": { uri: change["edits"] } }));
            }
        }
        Ok(())
    }
}

impl<'a> Client<'a> {
    /// A client that resolves actions, shows disabled ones, and creates files.
    pub fn start_for_refactoring(project: &'a Project) -> Self {
        let actions = json!({
            "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } },
            "disabledSupport": true,
            "dataSupport": true,
            "resolveSupport": { "properties": ["edit"] },
        });
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create"] });
        let capabilities =
            json!({ "textDocument": { "codeAction": actions }, "workspace": { "workspaceEdit": edits } });
        Self::start_with(project, json!({ "capabilities": capabilities }))
    }

    /// The refactorings for the selection in `context`, the rest of which is text in the open document.
    /// `asking` says how they are asked for.
    pub fn refactorings(&mut self, name: &str, context: &str, mut asking: Value) -> Vec<Value> {
        let (before, rest) = context.split_once('«').unwrap();
        let (selected, after) = rest.split_once('»').unwrap();
        let text = self.text(name);
        let found = text.find(&[before, selected, after].concat());
        let start = found.unwrap_or_else(|| panic!("no `{context}` in\n{text}")) + before.len();
        let mut params = self.document(name);
        params["range"] = json!({ "start": position(text, start), "end": position(text, start + selected.len()) });
        asking["diagnostics"] = json!([]);
        params["context"] = asking;
        let mut actions = self.request("textDocument/codeAction", params).as_array().cloned().unwrap_or_default();
        actions.retain(|action| action["kind"].as_str().is_some_and(|kind| kind.starts_with("refactor")));
        actions
    }
}
