//! Replaces a file's content.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::workspace::paths::folder_of;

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
