//! What was learned from providers or downloaded, on disk. Any of it may be lost or damaged, at the cost of asking again.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use super::paths::folder_of;
use crate::module::is_in_data_folder;

/// This goes into every file name, so that another release, whose formats and probe may differ, keeps entries of its
/// own.
const FORMAT: &str = concat!("tf-analyzer ", env!("CARGO_PKG_VERSION"), " cache 3");

#[derive(Clone)]
pub struct Cache {
    folder: Option<PathBuf>,
}

pub fn folder_named(name: &str) -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tf-analyzer").join(name))
}

/// Holds plain files of remote modules, which an editor can open.
pub fn modules_folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| folder_named("modules"));
    FOLDER.as_deref()
}

/// Whether the folder holds a copy of a remote module, made by us or by `init`.
pub fn is_download(folder: &Path) -> bool {
    is_in_data_folder(folder) || modules_folder().is_some_and(|top| folder.starts_with(top))
}

/// Writes a plain file for an editor to open, unless it has this text already.
pub fn keep_file(path: &Path, text: &str) -> io::Result<()> {
    if std::fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    write_whole(path, &[text.as_bytes()])
}

/// Another process sees the old file or the new one.
fn write_whole(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(path))?;
    let mut file = tempfile::NamedTempFile::new_in(folder_of(path))?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.persist(path)?;
    Ok(())
}

impl Cache {
    pub fn named(name: &str) -> Self {
        Self { folder: folder_named(name) }
    }

    pub fn read(&self, key: &str) -> Option<Vec<u8>> {
        let path = self.path(key).filter(|path| path.is_file())?;
        let mut content = std::fs::read(path).ok()?;
        let stored = content.split_off(content.len().checked_sub(size_of::<u32>())?);
        (stored == checksum(key, &content)).then_some(content)
    }

    pub fn write(&self, key: &str, content: &[u8]) {
        if let (Err(error), Some(folder)) = (self.try_write(key, content), &self.folder) {
            tracing::warn!("cannot write to the cache in `{}`: {error}", folder.display());
        }
    }

    pub fn try_write(&self, key: &str, content: &[u8]) -> io::Result<()> {
        let path = self.path(key).ok_or_else(|| io::Error::other("there is no folder for caches"))?;
        write_whole(&path, &[content, &checksum(key, content)])
    }

    /// A key may hold a provider's own names, so it is never used as a path.
    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(hex::encode(&Sha256::digest(format!("{FORMAT}\n{key}"))[..16])))
    }
}

/// The checksum guards against damage only. A digest of a large schema would delay the first answer by tens of
/// milliseconds.
fn checksum(key: &str, content: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(crc32fast::hash(key.as_bytes()));
    hasher.update(content);
    hasher.finalize().to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_absent_until_it_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().join("new")) };
        cache.write("../key", b"content");
        let path = cache.path("../key").unwrap();
        let sound = std::fs::read(&path).unwrap();
        for position in 0..sound.len() {
            let mut flipped = sound.clone();
            flipped[position] ^= 1;
            for damaged in [&flipped[..], &sound[..position]] {
                std::fs::write(&path, damaged).unwrap();
                assert_eq!(cache.read("../key"), None);
            }
        }
        cache.write("../key", b"content");
        assert_eq!(cache.read("../key").unwrap(), b"content");
    }

    #[test]
    fn a_reader_never_sees_half_an_entry() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: Some(folder.path().into()) };
        let content = vec![7; 100_000];
        cache.write("key", &content);
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| (0..20).for_each(|_| cache.write("key", &content)));
            }
            (0..40).for_each(|_| assert_eq!(cache.read("key").as_ref(), Some(&content)));
        });
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_that_cannot_be_written_holds_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let cache = Cache { folder: Some(file.path().join("below")) };
        cache.write("key", b"content");
        assert_eq!(cache.read("key"), None);
    }
}
