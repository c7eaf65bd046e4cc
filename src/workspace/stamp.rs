//! Tells whether files and folders have changed, without reading them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

/// The coarsest clock of a file system. Two changes within this time may leave the same stamp.
const RESOLUTION: Duration = if cfg!(test) { Duration::from_millis(20) } else { Duration::from_secs(2) };

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    size: u64,
    pub changed: SystemTime,
}

impl Stamp {
    /// Uses the time of the last status change, which a program cannot set back and which also covers the mode.
    #[cfg(unix)]
    pub fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(path)?;
        let since_epoch = Duration::new(file.ctime().try_into().unwrap_or_default(), file.ctime_nsec() as u32);
        Ok(Self { size: file.len(), changed: SystemTime::UNIX_EPOCH + since_epoch })
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        Ok(Self { size: file.len(), changed: file.modified()? })
    }
}

/// Vouches that some paths are as they were when they were read. It is broken from the start if one had just changed.
#[derive(Clone, Copy)]
pub struct Seal(Option<u64>);

impl Seal {
    /// `started` is when the reading began.
    pub fn on(paths: impl IntoIterator<Item = impl AsRef<Path>>, started: SystemTime) -> Self {
        let mut digest = DefaultHasher::new();
        for path in paths {
            let stamp = Stamp::of(path.as_ref()).ok();
            if stamp.as_ref().is_some_and(|stamp| stamp.changed + RESOLUTION > started) {
                return Self(None);
            }
            stamp.hash(&mut digest);
        }
        Self(Some(digest.finish()))
    }

    pub fn is_intact(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
        self.0.is_some() && self.0 == Self::on(paths, SystemTime::now()).0
    }
}

/// After this, a seal on what has been written so far holds.
#[cfg(test)]
pub fn wait_until_settled() {
    std::thread::sleep(RESOLUTION * 2);
}
