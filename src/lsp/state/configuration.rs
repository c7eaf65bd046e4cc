//! The editor's folders and settings, turned into the workspace's options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};
use tower_lsp::lsp_types::{ConfigurationItem, InitializeParams, WorkspaceFolder, WorkspaceFoldersChangeEvent};

use super::documents::file_path;
use super::session::Session;
use crate::syntax::Name;
use crate::workspace::paths::normalize;
use crate::workspace::settings::strings;
use crate::workspace::{Choice, Indexing, Options, Settings, Trust, lock};

const SECTION: &str = env!("CARGO_PKG_NAME");

#[derive(Default)]
pub struct Configuration {
    roots: Vec<PathBuf>,
    /// The `initializationOptions`.
    initial: Map<String, Value>,
    /// The latest settings, which win over the initial ones.
    live: Map<String, Value>,
    /// The user's last answer to the command that chooses an environment. It wins over the setting.
    chosen: Option<Option<Name>>,
}

impl Configuration {
    pub fn wants_status_notifications(&self) -> bool {
        self.initial.get("statusNotifications") == Some(&Value::Bool(true))
    }

    /// Whether the dependents of a changed module are checked although they have no open file.
    pub fn checks_dependents(&self) -> bool {
        self.setting("scope").is_none_or(|scope| scope != "openFiles")
    }

    /// The revision that the editor's settings name, if any. `None` if edits are not to be previewed.
    pub fn base_for_previews(&self) -> Option<Option<String>> {
        let named = self.setting("base").and_then(Value::as_str).filter(|name| !name.is_empty());
        (self.setting("previewChanges") != Some(&Value::Bool(false))).then(|| named.map(str::to_owned))
    }

    fn setting(&self, key: &str) -> Option<&Value> {
        [&self.live, &self.initial].into_iter().find_map(|all| all.get(key).filter(|value| !value.is_null()))
    }

    /// The settings that a settings file has too. A folder's `own` win over the general ones.
    fn shared_settings(&self, own: &Value, base: &Path, problems: &mut Vec<String>) -> Settings {
        let setting = |key: &str| own.get(key).filter(|value| !value.is_null()).or_else(|| self.setting(key));
        let shared = ["rules", "manuals", "modules", "schemas", "runtime", "style"]
            .into_iter()
            .filter_map(|key| Some((key.to_owned(), setting(key)?.clone())));
        Settings::read(&shared.collect(), base, problems)
    }

    fn options(&self, problems: &mut Vec<String>) -> Options {
        let setting = |key: &str| self.setting(key);
        if let Some(scope) = setting("scope").filter(|scope| *scope != "workspace" && *scope != "openFiles") {
            problems.push(format!("`scope` is set to {scope}; use `workspace` or `openFiles`"));
        }
        let named = setting("environment").and_then(Value::as_str).filter(|name| !name.is_empty()).map(Name::from);
        let base = self.roots.first().cloned().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let mut ignored = |key: &str| match setting("indexing").and_then(|indexing| indexing.get(key)) {
            None | Some(Value::Null) => Vec::new(),
            Some(list) => strings(&format!("indexing.{key}"), list, problems),
        };
        let indexing = Indexing {
            ignored_paths: ignored("ignorePaths").into_iter().map(expand_home).collect(),
            ignored_names: ignored("ignoreDirectoryNames").into_iter().map(Into::into).collect(),
        };
        // Live settings may come from a file in the workspace, so they cannot grant trust.
        let trust = match self.initial.get("trusted").and_then(Value::as_bool) {
            Some(true) => Trust::Everywhere,
            Some(false) => Trust::Nowhere,
            None => Trust::Listed,
        };
        let mut folder_settings = Vec::new();
        for (uri, own) in setting("folders").and_then(Value::as_object).into_iter().flatten() {
            let Some(folder) = uri.parse().ok().and_then(|uri| file_path(&uri)) else { continue };
            let settings = self.shared_settings(own, &folder, problems);
            folder_settings.push((folder, settings));
        }
        Options {
            roots: self.roots.clone(),
            trust,
            reads_downloads: true,
            indexing,
            settings: self.shared_settings(&Value::Null, &base, problems),
            folder_settings,
            choice: Choice { name: self.chosen.clone().unwrap_or(named), ..Choice::default() },
            ..Options::default()
        }
    }
}

impl Session {
    pub fn configure_initially(&self, params: &InitializeParams) {
        let roots = initial_roots(params);
        let initial = params.initialization_options.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        self.reconfigure(|configuration| *configuration = Configuration { roots, initial, ..Configuration::default() });
    }

    pub fn change_folders(&self, event: &WorkspaceFoldersChangeEvent) {
        let removed = paths_of(&event.removed);
        self.reconfigure(|configuration| {
            configuration.roots.retain(|root| !removed.contains(root));
            configuration.roots.extend(paths_of(&event.added));
        });
    }

    /// The settings may stand alone or under our name. A client that sends none expects to be asked.
    pub fn change_settings(self: &Arc<Self>, settings: &Value) {
        if !settings.is_null() {
            return self.set_live_settings(settings.get(SECTION).unwrap_or(settings));
        }
        if self.support().configuration_requests {
            let session = self.clone();
            tokio::spawn(async move {
                let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
                if let Ok([settings]) = session.client.configuration(vec![item]).await.as_deref() {
                    session.set_live_settings(settings);
                }
            });
        }
    }

    pub fn choose_environment(&self, name: Option<Name>) {
        self.reconfigure(|configuration| configuration.chosen = Some(name));
    }

    fn set_live_settings(&self, settings: &Value) {
        self.reconfigure(|configuration| configuration.live = settings.as_object().cloned().unwrap_or_default());
    }

    fn reconfigure(&self, change: impl FnOnce(&mut Configuration)) {
        let mut configuration = lock(&self.configuration);
        change(&mut configuration);
        let (before, mut problems) = (self.workspace.options(), Vec::new());
        let options = configuration.options(&mut problems);
        let is_searched_alike = (&options.roots, &options.indexing) == (&before.roots, &before.indexing);
        self.workspace.set_options(options);
        problems.extend(self.workspace.unknown_codes_in_options());
        if !is_searched_alike {
            self.workspace.index_in_background();
        }
        // Each folder repeats the mistakes of the general settings.
        problems.sort();
        problems.dedup();
        for problem in problems {
            self.workspace.notifier().problem(format!("editor settings: {problem}"));
        }
    }
}

/// Older clients send `rootUri` or `rootPath` in place of `workspaceFolders`.
#[expect(deprecated, reason = "old clients send only `rootPath`")]
fn initial_roots(params: &InitializeParams) -> Vec<PathBuf> {
    match (params.workspace_folders.as_deref(), &params.root_uri, &params.root_path) {
        (Some(folders @ [_, ..]), _, _) => paths_of(folders),
        (_, Some(uri), _) => file_path(uri).into_iter().collect(),
        (_, _, path) => path.iter().map(Path::new).filter(|path| path.is_absolute()).map(normalize).collect(),
    }
}

fn paths_of(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| file_path(&folder.uri)).collect()
}

fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| path.into())
}
