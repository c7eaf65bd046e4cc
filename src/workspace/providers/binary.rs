//! A provider's executable, where `init` has put it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::package::UnpackedFiles;
use crate::plugin::Program;
use crate::schema::{Address, PUBLIC_REGISTRIES, Version};

/// Two values are equal for as long as the package is untouched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    pub address: Address,
    pub version: Version,
    pub path: PathBuf,
    pub package: Arc<UnpackedFiles>,
}

/// The folders that may hold a provider, by the registry that it came from.
pub fn folders(data_directory: &Path, address: &Address, version: &str) -> Vec<PathBuf> {
    let hosts = address.host.as_deref().map_or(PUBLIC_REGISTRIES.to_vec(), |host| vec![host]);
    let below = Path::new(&address.namespace).join(&address.name).join(version).join(platform());
    hosts.into_iter().map(|host| data_directory.join("providers").join(host).join(&below)).collect()
}

/// The system and architecture, as Go names them.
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
        let first = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).filter(is_named).min()?;
        let package = Arc::new(UnpackedFiles::list(folder).ok()?);
        let path = package.folder.join(first.file_name()?);
        Some(Self { address: address.clone(), version: version.clone(), path, package })
    }

    /// A provider is started long after its hash was compared, so each start checks that its files are unchanged.
    pub fn program(&self) -> Program {
        let package = self.package.clone();
        Program { path: self.path.clone(), is_unchanged: Arc::new(move || package.is_unchanged()) }
    }
}

impl std::fmt::Display for Binary {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.address, self.version)
    }
}
