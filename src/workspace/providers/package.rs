//! The files that `init` has unpacked for a provider, and the hash that a lock file records of them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use ignore::WalkBuilder;
use sha2::{Digest, Sha256};

use crate::workspace::stamp::Stamp;

/// Two values are equal for as long as no file is touched, added or removed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnpackedFiles {
    /// The path is canonical, so roots that link to one plugin cache have the same.
    pub folder: PathBuf,
    /// Each file's path below the folder, in byte order. A file that cannot be looked at has no stamp.
    files: Vec<(String, Option<Stamp>)>,
}

impl UnpackedFiles {
    pub fn list(folder: &Path) -> io::Result<Self> {
        let folder = fs::canonicalize(folder)?;
        let mut files = Vec::new();
        for entry in WalkBuilder::new(&folder).standard_filters(false).build() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry) => {
                    let name = entry.path().strip_prefix(&folder).unwrap_or(entry.path()).to_string_lossy();
                    files.push((name.into_owned(), Stamp::of(entry.path()).ok()));
                }
                // The folder itself stands in for what cannot be listed, so hashing fails and the user is told.
                Err(_) => files.push((".".to_owned(), None)),
            }
        }
        files.sort_by(|(left, _), (right, _)| left.cmp(right));
        Ok(Self { folder, files })
    }

    pub fn is_unchanged(&self) -> bool {
        Self::list(&self.folder).is_ok_and(|now| now == *self)
    }

    /// The time since a file last changed.
    pub fn age(&self) -> Duration {
        let latest = self.files.iter().filter_map(|(_, stamp)| Some(stamp.as_ref()?.changed)).max();
        latest.and_then(|latest| latest.elapsed().ok()).unwrap_or(Duration::MAX)
    }

    /// A key that stands for the content, made without reading it.
    pub fn stamp_key(&self) -> String {
        hex::encode(Sha256::digest(format!("{self:?}")))
    }

    /// The `h1:` hash: a digest of one line for each file. It reads them all, and one may have a gigabyte.
    pub fn content_hash(&self) -> io::Result<String> {
        let mut summary = Sha256::new();
        for (name, _) in &self.files {
            // With a line feed in a name, two different packages could have the same lines.
            let digest = if name.contains('\n') {
                Err(io::Error::other("its name has a line feed"))
            } else {
                digest(&self.folder.join(name))
            };
            let digest = digest.map_err(|error| io::Error::other(format!("cannot read `{name}`: {error}")))?;
            summary.update(format!("{digest}  {name}\n"));
        }
        Ok(format!("h1:{}", base64::prelude::BASE64_STANDARD.encode(summary.finalize())))
    }
}

fn digest(path: &Path) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let (mut file, mut buffer, mut digest) = (File::open(path)?, vec![0; 1 << 16], Sha256::new());
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(digest.finalize())),
            length => digest.update(&buffer[..length]),
        }
    }
}
