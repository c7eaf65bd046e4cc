//! Where `init` put the modules that it downloaded: `modules.json` in a root's data folder.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use regex::regex;
use serde::Deserialize;

use super::paths::normalize;
use crate::module::module_constraints;
use crate::schema::{PUBLIC_REGISTRIES, Version};

/// The data folder's path, which is relative to a root unless `TF_DATA_DIR` is absolute.
pub fn data_folder_name() -> PathBuf {
    std::env::var_os("TF_DATA_DIR").filter(|name| !name.is_empty()).map_or_else(|| ".terraform".into(), PathBuf::from)
}

/// Where `init` keeps a root's modules and providers.
pub fn data_folder(root: &Path) -> PathBuf {
    normalize(&root.join(data_folder_name()))
}

/// The downloaded modules, by the dotted names of the calls from the root.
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

    /// A download's folder, relative to the root. Returns `None` if the call has changed since `init`, so that the
    /// download is another module.
    pub fn folder(&self, key: &str, source: &str, version: Option<&str>) -> Option<&Path> {
        let record = self.0.get(key)?;
        let is_admitted = match (version, record.version.as_deref()) {
            (Some(wanted), Some(installed)) => module_constraints(wanted)?.admits(&Version::parse(installed).ok()?),
            _ => true,
        };
        (is_admitted && Essence::of(source) == Essence::of(&record.source)).then_some(&record.dir)
    }
}

/// What a source has in common with the form that `init` records, in which shorthands are spelt out.
#[derive(PartialEq)]
struct Essence {
    /// The host, the package and the folder within it.
    path: Vec<String>,
    query: BTreeSet<String>,
}

impl Essence {
    fn of(source: &str) -> Self {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (location, query) = source.split_once('?').unwrap_or((source, ""));
        let location = regex!(r"^(?:\w+::)?(?:[\w+]+://)?").replace(location, "");
        let location = regex!(r"^([^./]+)\.(s3[^/]*\.amazonaws\.com)/").replace(&location, "$2/$1/");
        let location = regex!(r"^[^/]*googleapis\.com/").replace(&location, "googleapis.com/");
        let mut path = Vec::new();
        for part in decode(&location).to_lowercase().split(['/', ':']) {
            match part {
                "" | "." => {}
                ".." => _ = path.pop(),
                host if path.is_empty() && PUBLIC_REGISTRIES.contains(&host) => {}
                _ => path.push(part.strip_suffix(".git").unwrap_or(part).to_owned()),
            }
        }
        Self { path, query: query.split('&').map(decode).collect() }
    }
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
            ("net", "acme/net/aws//modules/core", Some("~> 4, != 4.1.0"), Some("n")),
            ("net", "acme/net/aws//modules/core", Some("~> 4.0"), None),
            ("net", "acme/net/aws", None, None),
            ("web", "github.com/acme/web//app?ref=v1", None, Some("w")),
            ("web", "github.com/acme/web//app?ref=v2", None, None),
            ("web.db", "git@github.com:acme/db.git?ref=fix/one", None, Some("d")),
            ("other", "acme/net/aws", None, None),
        ] {
            assert_eq!(manifest.folder(key, source, version), folder.map(Path::new), "{source}");
        }
    }

    #[test]
    fn knows_each_shorthand_in_the_form_that_init_records() {
        for (written, recorded) in [
            ("acme/net/aws//./a/../b/", "registry.opentofu.org/acme/net/aws//b"),
            ("App.Example.com/acme/net/aws", "app.example.com/acme/net/aws"),
            ("github.com/acme/web/app?ref=v1", "git::https://github.com/acme/web.git//app?ref=v1"),
            ("bitbucket.org/acme/web", "git::https://bitbucket.org/acme/web.git"),
            ("git@example.com:acme/web.git?ref=v1&depth=1", "git::ssh://git@example.com/acme/web.git?depth=1&ref=v1"),
            ("git@example.com:v3/My Project/web", "git::ssh://git@example.com/v3/My%20Project/web"),
            ("bucket.s3-eu-west-1.amazonaws.com/a.zip", "s3::https://s3-eu-west-1.amazonaws.com/bucket/a.zip"),
            ("bucket.s3.eu-west-1.amazonaws.com/a.zip", "s3::https://s3.eu-west-1.amazonaws.com/bucket/a.zip"),
            ("storage.googleapis.com/storage/v1/b/a.zip", "gcs::https://www.googleapis.com/storage/v1/b/a.zip"),
            ("/srv/modules/web", "file:///srv/modules/web"),
        ] {
            assert!(Essence::of(written) == Essence::of(recorded), "{written}");
            assert!(Essence::of(written) != Essence::of(&format!("{recorded}x")), "{written}");
        }
    }
}
