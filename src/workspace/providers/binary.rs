//! A provider's executable, where `init` has put it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::schema::{Address, PUBLIC_REGISTRIES, Version};

/// Equal for as long as the file is untouched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    pub address: Address,
    pub version: Version,
    /// Canonical, so that roots that link to one plugin cache have the same.
    pub path: PathBuf,
    stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    #[cfg(unix)]
    mode: u32,
}

/// The folders that may hold a provider, by the registry that it came from.
pub fn folders(data_directory: &Path, address: &Address, version: &str) -> Vec<PathBuf> {
    let hosts = address.host.as_deref().map_or(PUBLIC_REGISTRIES.to_vec(), |host| vec![host]);
    let below = Path::new(&address.namespace).join(&address.name).join(version).join(platform());
    hosts.into_iter().map(|host| data_directory.join("providers").join(host).join(&below)).collect()
}

/// In Go's names.
fn platform() -> String {
    let system = match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}_{architecture}")
}

impl Binary {
    /// As Terraform does, takes the first file that is named for the provider.
    pub fn find(folder: &Path, address: &Address, version: &Version) -> Option<Self> {
        let stem = format!("terraform-provider-{}", address.name);
        let is_named = |path: &PathBuf| {
            let rest = path.file_name().and_then(|name| name.to_str()?.strip_prefix(&stem));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '.'])) && path.is_file()
        };
        let path = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).filter(is_named).min()?;
        let path = fs::canonicalize(path).ok()?;
        Some(Self { address: address.clone(), version: version.clone(), stamp: stamp(&path).ok()?, path })
    }

    pub fn is_unchanged(&self) -> bool {
        stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp)
    }

    pub fn age(&self) -> std::time::Duration {
        self.stamp.modified.elapsed().unwrap_or(std::time::Duration::MAX)
    }

    /// Stands for the content without reading it.
    pub fn stamp_key(&self) -> String {
        hex::encode(Sha256::digest(format!("{self:?}")))
    }

    /// Reads the whole file, which may have a gigabyte.
    pub fn content_key(&self) -> io::Result<String> {
        let mut digest = Sha256::new_with_prefix(format!("{} {}\n", self.address, self.version));
        let (mut file, mut buffer) = (File::open(&self.path)?, vec![0; 1 << 16]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(hex::encode(digest.finalize())),
                length => digest.update(&buffer[..length]),
            }
        }
    }
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(path)?;
    Ok(Stamp {
        size: metadata.len(),
        modified: metadata.modified()?,
        #[cfg(unix)]
        mode: std::os::unix::fs::MetadataExt::mode(&metadata),
    })
}
