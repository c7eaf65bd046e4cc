//! Reads Git repositories. The library runs no hook, filter or other program of the repository's.

mod base;
mod sources;

use std::path::Path;

use git2::{FileMode, Repository, Tree};

use super::disk::MAX_SOURCE_MIB;
use super::encoding::Decoded;
use super::encrypted::Encrypted;
use super::paths::{folder_of, normalize};

pub use base::{Edits, Revision, signal_files};
pub use sources::{Checkout, checkout_of, files_at, remote_urls};

/// The first of these that exists is the default branch.
const DEFAULT_BRANCHES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];
const MAX_LINKS: usize = 8;

/// What a path that differs today was in the base revision.
#[derive(Clone, PartialEq)]
pub enum Earlier {
    Absent,
    Text(String),
    /// It is no text, or is too large to be a source.
    Binary,
    /// It cannot be put back, for this reason.
    Lost(&'static str),
}

/// Follows links within the tree.
fn content_of(git: &Repository, tree: &Tree, path: &Path) -> Option<Earlier> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let entry = tree.get_path(&path).ok()?;
        if git.odb().ok()?.read_header(entry.id()).ok()?.0 as u64 > MAX_SOURCE_MIB << 20 {
            return Some(Earlier::Binary);
        }
        let blob = git.find_blob(entry.id()).ok()?;
        if entry.filemode() != i32::from(FileMode::Link) {
            return Some(if blob.is_binary() || Encrypted::recognise(blob.content()).is_some() {
                Earlier::Binary
            } else {
                Earlier::Text(Decoded::of(blob.content()).into_source())
            });
        }
        let target = Path::new("/").join(folder_of(&path)).join(str::from_utf8(blob.content()).ok()?);
        path = normalize(&target).strip_prefix("/").ok()?.to_owned();
    }
    None
}
