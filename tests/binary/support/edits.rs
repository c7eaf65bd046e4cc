//! Renames and fixes, asked for over the wire and made on disk.

use std::fs;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::{Client, Project, position};

impl Project {
    /// Renames what is at the `$0` of `context`, and saves the edits. Returns the edited files, or the refusal.
    pub fn rename(&self, name: &str, context: &str, new_name: &str) -> Result<Vec<String>, String> {
        let mut client = Client::start(self);
        client.open(name);
        let mut params = client.cursor(name, context);
        params["newName"] = new_name.into();
        let id = client.begin("textDocument/rename", params);
        let response = client.response(id);
        match response["error"]["message"].as_str() {
            Some(refusal) => Err(refusal.to_owned()),
            None => Ok(self.save_edit(&response["result"])),
        }
    }

    /// Makes a workspace edit one document after the other, as an editor does. Returns their names.
    pub fn save_edit(&self, edit: &Value) -> Vec<String> {
        let mut names = Vec::new();
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = Url::parse(uri).unwrap().to_file_path().unwrap();
            let mut text = fs::read_to_string(&path).unwrap();
            let offset = |wanted: &Value| (0..=text.len()).find(|&at| position(&text, at) == *wanted).unwrap();
            let resolve = |edit: &Value| (offset(&edit["range"]["start"])..offset(&edit["range"]["end"]), edit.clone());
            let mut edits = Vec::from_iter(edits.as_array().unwrap().iter().map(resolve));
            edits.sort_by_key(|(range, _)| range.start);
            for (range, edit) in edits.into_iter().rev() {
                text.replace_range(range, edit["newText"].as_str().unwrap());
            }
            fs::write(&path, text).unwrap();
            names.push(path.strip_prefix(&self.root).unwrap().to_string_lossy().replace('\\', "/"));
        }
        names.sort();
        names
    }
}

impl Client<'_> {
    /// The fixes at the `$0` of `context`, without those that only ignore a finding.
    pub fn fixes(&mut self, name: &str, context: &str) -> Vec<Value> {
        self.diagnostics(name);
        let mut params = self.cursor(name, context);
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["context"] = json!({ "diagnostics": [] });
        let mut actions = self.request("textDocument/codeAction", params).as_array().unwrap().clone();
        actions
            .retain(|action| action["kind"] == "quickfix" && !action["title"].as_str().unwrap().starts_with("Ignore"));
        actions
    }
}
