//! Reads files and streams as text, up to a limit.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::workspace::encoding::Decoded;
use crate::workspace::encrypted::Encrypted;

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

/// Returns `None` if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Option<String>> {
    Ok(decode_if_present(path)?.map(|decoded| decoded.text))
}

pub fn decode_if_present(path: &Path) -> io::Result<Option<Decoded>> {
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

/// The line of the byte at `offset`, counting from 1.
pub fn line_number(text: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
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

fn too_large(max_mib: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {max_mib} MiB"))
}
