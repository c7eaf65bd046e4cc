//! Where `init` put the modules that it downloaded: `modules.json` in a root's data folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::paths::normalize;
use crate::schema::{Constraints, PUBLIC_REGISTRIES, Version};

/// Relative to a root, unless `TF_DATA_DIR` is absolute.
pub fn data_folder_name() -> PathBuf {
    std::env::var_os("TF_DATA_DIR").filter(|name| !name.is_empty()).map_or_else(|| ".terraform".into(), PathBuf::from)
}

/// Where `init` keeps a root's modules and providers.
pub fn data_folder(root: &Path) -> PathBuf {
    normalize(&root.join(data_folder_name()))
}

/// By the dotted names of the calls from the root.
pub struct Manifest(HashMap<String, Record>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Records {
    modules: Vec<Record>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    key: String,
    source: String,
    version: Option<String>,
    dir: PathBuf,
}

impl Manifest {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let Records { modules } = serde_json::from_str(text)?;
        Ok(Self(modules.into_iter().map(|record| (record.key.clone(), record)).collect()))
    }

    /// Relative to the root. `None` if the call has changed since `init`, so that the download is another module.
    pub fn folder(&self, key: &str, source: &str, version: Option<&str>) -> Option<&Path> {
        let record = self.0.get(key)?;
        let is_admitted = match (version, record.version.as_deref()) {
            (Some(wanted), Some(installed)) => {
                Constraints::parse(wanted).ok()?.admits(&Version::parse(installed).ok()?)
            }
            _ => true,
        };
        (is_admitted && essence(source) == essence(&record.source)).then_some(&record.dir)
    }
}

/// A source without the parts that `init` adds when it spells out a shorthand.
fn essence(source: &str) -> String {
    let source = source.rsplit_once("::").map_or(source, |(_, address)| address);
    let source = source.split_once("://").map_or(source, |(_, location)| location);
    let without_registry = PUBLIC_REGISTRIES.iter().find_map(|host| source.strip_prefix(host));
    let (location, query) = source.split_once('?').unwrap_or((source, ""));
    let parts = without_registry.unwrap_or(location).split(['/', ':']).filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts.map(|part| part.strip_suffix(".git").unwrap_or(part)).collect();
    format!("{}?{}", parts.join("/").to_lowercase(), percent_encoding::percent_decode_str(query).decode_utf8_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_download_only_while_its_call_is_unchanged() {
        let manifest = Manifest::parse(
            r#"{"Modules": [
                {"Key": "", "Source": "", "Dir": "."},
                {"Key": "net", "Source": "registry.terraform.io/acme/net/aws//modules/core", "Version": "5.1.0", "Dir": "n"},
                {"Key": "web", "Source": "git::https://github.com/acme/web.git//app?ref=v1", "Dir": "w"},
                {"Key": "web.db", "Source": "git::ssh://git@github.com/acme/db.git?ref=fix%2Fone", "Dir": "d"}
            ]}"#,
        )
        .unwrap();
        for (key, source, version, folder) in [
            ("net", "acme/net/aws//modules/core", Some("~> 5.0"), Some("n")),
            ("net", "acme/net/aws//modules/core", Some("~> 6.0"), None),
            ("net", "acme/net/aws", None, None),
            ("web", "github.com/acme/web//app?ref=v1", None, Some("w")),
            ("web", "github.com/acme/web//app?ref=v2", None, None),
            ("web.db", "git@github.com:acme/db.git?ref=fix/one", None, Some("d")),
            ("other", "acme/net/aws", None, None),
        ] {
            assert_eq!(manifest.folder(key, source, version), folder.map(Path::new), "{source}");
        }
    }
}
