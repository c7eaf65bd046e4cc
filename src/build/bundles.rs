//! Lists the bundles in `schemas/bundles/`, with what the manifest says of each.

use std::cmp::Reverse;
use std::path::Path;
use std::{fs, io};

use super::{embedded, files_in, quoted, sections};

const FOLDER: &str = "schemas/bundles";

struct Bundle {
    namespace: String,
    name: String,
    major: u64,
    is_default: bool,
    bytes: String,
}

/// Lists the bundles in order of name. Of a provider's bundles the default one comes first, and then the newest.
pub fn index() -> io::Result<String> {
    let manifest = fs::read_to_string(Path::new(FOLDER).join("manifest.toml"))?;
    let mut bundles = Vec::new();
    for path in files_in(Path::new(FOLDER), "bundle")? {
        let unlisted = || io::Error::other(format!("the manifest has no entry for `{}`", path.display()));
        bundles.push(describe(&path, &manifest).ok_or_else(unlisted)?);
    }
    bundles.sort_by_key(|bundle| (bundle.name.clone(), !bundle.is_default, Reverse(bundle.major)));
    let row = |Bundle { namespace, name, major, bytes, .. }: &Bundle| {
        format!("Bundle::new({namespace:?}, {name:?}, {major}, {bytes}),\n")
    };
    Ok(format!("static BUNDLES: [Bundle; {}] = [{}];", bundles.len(), bundles.iter().map(row).collect::<String>()))
}

fn describe(path: &Path, manifest: &str) -> Option<Bundle> {
    let stem = path.file_stem()?.to_str()?;
    let (name, major) = stem.rsplit_once('-')?;
    let mut entries = sections(manifest, "[").into_iter().map(|bytes| &manifest[bytes]);
    let entry = entries.find(|entry| entry.starts_with(&format!("[{stem}]")))?;
    let source = quoted(entry.split_once("\nsource ")?.1).next()?;
    Some(Bundle {
        namespace: source.rsplit('/').nth(1)?.to_lowercase(),
        name: name.to_owned(),
        major: major.parse().ok()?,
        is_default: entry.contains("\ndefault = true"),
        bytes: embedded("include_bytes", path),
    })
}
