//! What the client says that it can do, as far as our answers depend on it.
//!
//! Optional fields that a client may ignore, such as `version` and `isPreferred`, are sent to all.

use serde_json::{Value, json};
use tower_lsp::lsp_types::InitializeParams;

use super::markup::Markup;
use super::positions::Encoding;

pub struct Support {
    pub encoding: Encoding,
    pub related_information: bool,
    pub diagnostic_tags: bool,
    /// A finding's code can be a link.
    pub code_links: bool,
    /// The client opens a file when the server asks it to.
    pub shows_documents: bool,
    pub snippets: bool,
    pub completion_tags: bool,
    /// A client that lists no kinds knows only those of the protocol's first version.
    pub all_completion_kinds: bool,
    pub completion_markup: Markup,
    pub hover_markup: Markup,
    pub signature_markup: Markup,
    pub nested_symbols: bool,
    pub code_actions: CodeActions,
    /// The edit of a code action may be left until the user picks it.
    pub resolves_edits: bool,
    /// An action that is refused can be shown, with the reason.
    pub disabled_actions: bool,
    pub prepare_rename: bool,
    pub versioned_edits: bool,
    /// An edit may create files.
    pub creates_files: bool,
    pub configuration_requests: bool,
    pub progress: bool,
    /// The client has said that it can put a question to the user.
    pub questions: bool,
    pub hint_refresh: bool,
    pub lens_refresh: bool,
    /// LSP has no command that shows references. A client may name its own, as it does for terraform-ls.
    pub show_references_command: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CodeActions {
    Edits,
    CommandsOnly,
    /// Small clients ask for actions without describing them, and expect edits.
    Undescribed,
}

/// Keeps the parameters of `initialize` that we read, and moves the capabilities to where any JSON may stand.
/// The library fails on enumeration values that it does not know, which LSP says to ignore.
pub fn shield(mut params: Value) -> Value {
    let client = params["clientInfo"]["name"].as_str().map(|name| json!({ "name": name }));
    let mut take = |key: &str| params.get_mut(key).map(Value::take);
    json!({
        "capabilities": { "experimental": take("capabilities") },
        "clientInfo": client,
        "initializationOptions": take("initializationOptions"),
        "processId": take("processId").filter(|id| id.as_u64().is_some_and(|id| u32::try_from(id).is_ok())),
        "rootPath": take("rootPath"),
        "rootUri": take("rootUri"),
        "workspaceFolders": take("workspaceFolders"),
    })
}

impl Support {
    /// Reads parameters that have passed through [`shield`].
    pub fn of(params: &InitializeParams) -> Self {
        let capabilities = params.capabilities.experimental.as_ref().unwrap_or(&Value::Null);
        let (text, workspace) = (&capabilities["textDocument"], &capabilities["workspace"]);
        let (diagnostics, item) = (&text["publishDiagnostics"], &text["completion"]["completionItem"]);
        let has = |value: &Value| !matches!(value, Value::Null | Value::Bool(false));
        // Helix opens documents, but does not say so.
        let is_helix = params.client_info.as_ref().is_some_and(|client| client.name == "helix");
        let offers_utf8 = strings(&capabilities["general"]["positionEncodings"]).any(|name| name == "utf-8");
        Self {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            related_information: has(&diagnostics["relatedInformation"]),
            diagnostic_tags: has(&diagnostics["tagSupport"]),
            code_links: has(&diagnostics["codeDescriptionSupport"]),
            shows_documents: has(&capabilities["window"]["showDocument"]["support"]) || is_helix,
            snippets: has(&item["snippetSupport"]),
            completion_tags: has(&item["tagSupport"]),
            all_completion_kinds: has(&text["completion"]["completionItemKind"]["valueSet"]),
            completion_markup: preferred_markup(&item["documentationFormat"]),
            hover_markup: preferred_markup(&text["hover"]["contentFormat"]),
            signature_markup: preferred_markup(&text["signatureHelp"]["signatureInformation"]["documentationFormat"]),
            nested_symbols: has(&text["documentSymbol"]["hierarchicalDocumentSymbolSupport"]),
            code_actions: match &text["codeAction"] {
                Value::Null => CodeActions::Undescribed,
                described if has(&described["codeActionLiteralSupport"]) => CodeActions::Edits,
                _ => CodeActions::CommandsOnly,
            },
            resolves_edits: has(&text["codeAction"]["dataSupport"])
                && strings(&text["codeAction"]["resolveSupport"]["properties"]).any(|name| name == "edit"),
            disabled_actions: has(&text["codeAction"]["disabledSupport"]),
            prepare_rename: has(&text["rename"]["prepareSupport"]),
            versioned_edits: has(&workspace["workspaceEdit"]["documentChanges"]),
            creates_files: has(&workspace["workspaceEdit"]["documentChanges"])
                && strings(&workspace["workspaceEdit"]["resourceOperations"]).any(|name| name == "create"),
            configuration_requests: has(&workspace["configuration"]),
            progress: has(&capabilities["window"]["workDoneProgress"]),
            questions: has(&capabilities["window"]["showMessage"]),
            hint_refresh: has(&workspace["inlayHint"]["refreshSupport"]),
            lens_refresh: has(&workspace["codeLens"]["refreshSupport"]),
            show_references_command: capabilities["experimental"]["showReferencesCommandId"].as_str().map(String::from),
        }
    }
}

fn preferred_markup(formats: &Value) -> Markup {
    match strings(formats).find(|format| ["markdown", "plaintext"].contains(format)) {
        Some("markdown") => Markup::Markdown,
        _ => Markup::PlainText,
    }
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
