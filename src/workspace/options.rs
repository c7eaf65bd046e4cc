//! What the user chose on the command line or in the editor.

use std::path::{Path, PathBuf};

use super::base::Overlay;
use super::{Choice, Indexing, Settings, Trust};

#[derive(Default)]
pub struct Options {
    /// The folders in which callers and symbols are looked for.
    pub roots: Vec<PathBuf>,
    /// Further folders whose files may be read, but that are not searched.
    pub named_folders: Vec<PathBuf>,
    pub trust: Trust,
    /// Installed providers are waited for, rather than asked in the background.
    pub waits_for_providers: bool,
    /// What has been downloaded is used. It differs from one machine to the next.
    pub reads_downloads: bool,
    pub indexing: Indexing,
    /// A settings file adds to these settings, and wins where both set a rule.
    pub settings: Settings,
    /// An editor's settings for single workspace folders. In its folder, each stands in for `settings`.
    pub folder_settings: Vec<(PathBuf, Settings)>,
    pub choice: Choice,
    pub overlay: Overlay,
}

impl Options {
    pub(super) fn settings_in(&self, directory: &Path) -> &Settings {
        let around = self.folder_settings.iter().filter(|(folder, _)| directory.starts_with(folder));
        around.max_by_key(|(folder, _)| folder).map_or(&self.settings, |(_, settings)| settings)
    }

    pub(super) fn covers(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }
}
