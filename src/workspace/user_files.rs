//! The JSON files in the user's configuration folder, which hold what no workspace may decide.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk;
use super::paths::folder_of;

pub trait UserFile: Default + Serialize + DeserializeOwned {
    const NAME: &str;
    /// What a message calls it.
    const NOUN: &str;

    /// Refuses what the types alone let through.
    fn checked(self) -> Result<Self> {
        Ok(self)
    }

    fn path() -> Result<PathBuf> {
        let folders = etcetera::choose_base_strategy().context("cannot find the folder for user settings")?;
        Ok(folders.config_dir().join("tf-analyzer").join(Self::NAME))
    }

    fn read() -> Result<Self> {
        let path = Self::path()?;
        let read = || match disk::read_if_present(&path)? {
            Some(text) => serde_json::from_str::<Self>(&text)?.checked(),
            None => Ok(Self::default()),
        };
        read().with_context(|| format!("cannot read {} `{}`", Self::NOUN, path.display()))
    }

    /// Changes the file, one process at a time. A file that cannot be read is left as it is.
    fn update<T>(change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let path = Self::path()?;
        let cannot_write = || format!("cannot write {} `{}`", Self::NOUN, path.display());
        fs::create_dir_all(folder_of(&path)).with_context(cannot_write)?;
        let guard = File::create(path.with_extension("lock")).with_context(cannot_write)?;
        guard.lock().with_context(cannot_write)?;
        let mut content = Self::read()?;
        let result = change(&mut content);
        let text = serde_json::to_string_pretty(&content).with_context(cannot_write)? + "\n";
        disk::write_atomically(&path, &text).with_context(cannot_write)?;
        Ok(result)
    }
}
