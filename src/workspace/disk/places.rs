//! Where paths really lead, and what lies there.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::module::{FileKind, RealFile, local_source};

/// The path with every symbolic link followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = |above: &Path| {
        let mut real = dunce::canonicalize(above).ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    path.ancestors().filter(|_| path.is_absolute()).find_map(resolved).unwrap_or_else(|| path.to_owned())
}

pub fn real_file(path: &Path) -> RealFile {
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        let metadata = fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.nlink() > 1);
        metadata.map(|metadata| (metadata.dev(), metadata.ino()))
    };
    #[cfg(not(unix))]
    let inode = None;
    RealFile { path: real_path(path).into(), inode }
}

/// The top of the Git repository that holds the path. The home folder does not count as one.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    let home = std::env::home_dir();
    let is_repository = |folder: &&Path| folder.join(".git").exists() && Some(*folder) != home.as_deref();
    path.ancestors().find(is_repository).map(Path::to_owned)
}

/// The repositories that hold the paths, each once.
pub fn repositories(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let found: BTreeSet<_> = paths.into_iter().filter_map(|path| repository_of(&path)).collect();
    found.into_iter().collect()
}

/// The files of a folder that have a [`FileKind`], in order of name.
pub fn source_files(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if is_in_link_loop(directory) {
        return Ok(paths);
    }
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        if is_source_file(&entry) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn is_source_file(entry: &fs::DirEntry) -> bool {
    let path = entry.path();
    let Some(kind) = FileKind::of(&path) else { return false };
    let Ok(file_type) = entry.file_type() else { return true };
    if !file_type.is_symlink() {
        return !file_type.is_dir();
    }
    // Terraform skips a dangling link to a value file, which often points to a file that each user makes.
    let is_optional = kind == FileKind::Values && !entry.file_name().to_string_lossy().contains(".auto.");
    if is_optional && !path.exists() {
        return false;
    }
    !path.is_dir()
}

/// The folder that a local module source names. As in Terraform, `..` leaves a linked folder from where it really is.
pub fn called_folder(caller: &Path, source: &str) -> Option<PathBuf> {
    let written = local_source(caller, source)?;
    if written.starts_with(caller) {
        return Some(written);
    }
    let Some(real_caller) = fs::canonicalize(caller).ok().filter(|real| real != caller) else { return Some(written) };
    let real = local_source(&real_caller, source)?;
    // Open files are known by the editor's spelling, so that is kept wherever it leads to the same place.
    Some(if fs::canonicalize(&real).ok() == fs::canonicalize(&written).ok() { written } else { real })
}

/// Whether a path passes through one folder for the third time. Twice is common: an example links to the module above
/// it.
fn is_in_link_loop(directory: &Path) -> bool {
    let Some(real) = fs::canonicalize(directory).ok().filter(|real| real != directory) else { return false };
    directory.ancestors().filter(|above| fs::canonicalize(above).is_ok_and(|above| above == real)).count() > 2
}
