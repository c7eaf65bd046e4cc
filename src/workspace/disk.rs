//! Bounded reads and atomic writes.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::encoding::Decoded;
use super::encrypted::Encrypted;
use super::paths::folder_of;
use crate::module::{FileKind, RealFile, local_source};

pub const MAX_SOURCE_MIB: u64 = 32;

/// Reads whatever text can be made of the file's bytes.
pub fn read_decoded(path: &Path, max_mib: u64) -> io::Result<Decoded> {
    Ok(Decoded::of(&read_bytes(open_regular(path, max_mib)?, max_mib)?))
}

/// Reads a file only if its text would give the same bytes when written back.
pub fn read_text(path: &Path, max_mib: u64) -> io::Result<String> {
    read_stream(open_regular(path, max_mib)?, max_mib)
}

/// Like [`read_text`], for a stream.
pub fn read_stream(stream: impl Read, max_mib: u64) -> io::Result<String> {
    let decoded = Decoded::of(&read_bytes(stream, max_mib)?);
    let fault = if decoded.form.encoding != encoding_rs::UTF_8 {
        format!("it is saved as {}, not as UTF-8", decoded.form.encoding.name())
    } else if decoded.form.has_replacements {
        let offset = decoded.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        format!("line {} is not UTF-8 text", line_number(decoded.text.as_bytes(), offset))
    } else {
        return Ok(decoded.into_source());
    };
    Err(io::Error::new(ErrorKind::InvalidData, fault))
}

/// Opens only a regular file, since a pipe would block and a device may never end.
fn open_regular(path: &Path, max_mib: u64) -> io::Result<File> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > max_mib << 20 {
        return Err(too_large(max_mib));
    }
    File::open(path)
}

fn read_bytes(stream: impl Read, max_mib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    if stream.take((max_mib << 20) + 1).read_to_end(&mut bytes)? as u64 > max_mib << 20 {
        return Err(too_large(max_mib));
    }
    match Encrypted::recognise(&bytes) {
        Some(encrypted) => Err(io::Error::other(encrypted)),
        None => Ok(bytes),
    }
}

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

/// The line of the byte at `offset`, counting from 1.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

/// Returns `None` if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    Ok(decode_if_present(path)?.map(|decoded| decoded.text))
}

pub(super) fn decode_if_present(path: &Path) -> io::Result<Option<Decoded>> {
    match read_decoded(path, MAX_SOURCE_MIB) {
        Err(error) if is_absence(&error) => match fs::read_link(path) {
            Ok(target) => {
                Err(io::Error::new(error.kind(), format!("it links to `{}`, which is missing", target.display())))
            }
            Err(_) => Ok(None),
        },
        text => text.map(Some),
    }
}

pub fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn too_large(max_mib: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {max_mib} MiB"))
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

/// Writes so that readers see the old text or the new, never a part. A symbolic link stays one, and permissions are
/// kept.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let target = if path.exists() { fs::canonicalize(path)? } else { path.to_owned() };
    let mut temporary = tempfile::NamedTempFile::new_in(folder_of(&target))?;
    temporary.write_all(content.as_ref())?;
    if let Ok(metadata) = fs::metadata(&target) {
        if metadata.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.as_file().sync_data()?;
    temporary.persist(target)?;
    Ok(())
}
