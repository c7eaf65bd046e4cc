//! Finds and reads the settings file of a folder.

use std::path::Path;
use std::sync::Arc;

use super::{Settings, mistakes};
use crate::rules::Registry;
use crate::workspace::paths::folder_of;
use crate::workspace::{Workspace, disk};

const SETTINGS_FILE: &str = ".tf-analyzer.toml";

impl Workspace {
    /// Those of the nearest settings file in or above `directory`.
    pub fn settings(&self, directory: &Path) -> Arc<Settings> {
        let mut folders = directory.ancestors().filter(|folder| folder.is_absolute());
        let in_folder = |folder: &Path| {
            let path = folder.join(SETTINGS_FILE);
            self.settings_files.get(&path, || self.read_settings_file(&path))
        };
        self.nearest_settings.get(directory, || folders.find_map(in_folder).unwrap_or_default())
    }

    fn read_settings_file(&self, path: &Path) -> Option<Arc<Settings>> {
        // Folders above the workspace, such as the home folder, are too busy to watch on the off chance.
        if path.exists() || self.options().covers(path) {
            self.watch_file(path);
        }
        let mut problems = Vec::new();
        let text = disk::read_if_present(path).transpose()?;
        let settings = match &text {
            Ok(text) => parse(text, folder_of(path), &mut problems),
            Err(error) => {
                problems.push(format!("cannot read this file: {error}"));
                Settings::default()
            }
        };
        self.packs.note_named(&settings.packs, path);
        problems.extend(self.unreadable_value_files(&settings.environments));
        let mistakes = mistakes::locate(&text.unwrap_or_default(), &problems);
        problems.into_iter().for_each(|problem| self.notifier.problem(format!("{}: {problem}", path.display())));
        Some(Arc::new(Settings { file: Some(path.to_owned()), mistakes, ..settings }))
    }
}

pub(super) fn parse(text: &str, base: &Path, problems: &mut Vec<String>) -> Settings {
    match toml::from_str(text) {
        Ok(table) => {
            let settings = Settings::read(&table, base, problems);
            // The codes of packs are known only once these are loaded.
            if settings.packs.is_empty() {
                problems.extend(settings.unknown_codes(&[Registry::built_in()]));
            }
            settings
        }
        Err(error) => {
            let line = disk::line_number(text.as_bytes(), error.span().map_or(0, |span| span.start));
            problems.push(format!("line {line} is not valid TOML: {}", error.message()));
            Settings::default()
        }
    }
}
