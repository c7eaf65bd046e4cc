//! The target for the small formats of a workspace: encodings, the skimmer, settings, baselines, version files, module
//! sources, versions and addresses.

use std::fs;
use std::path::Path;

use super::on_analysis_stack;
use crate::module::releases::{Sign, VERSION_FILES};
use crate::module::{ObjectAddress, RemoteSource, module_constraints};
use crate::schema::{Address, Constraints, Version};
use crate::syntax::{FileId, parse_expression};
use crate::value::go_regex;
use crate::workspace::{Baseline, Options, Workspace, disk};

const BASELINE_HEADER: &str = r#"{"format":"tf-analyzer baseline","version":1}"#;

pub fn workspace(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder is made");
    let text = &String::from_utf8_lossy(bytes);
    on_analysis_stack(|| {
        saved_files(bytes, &disk::real_path(folder.path()));
        baseline(text, folder.path());
        for name in VERSION_FILES {
            Sign::in_version_files(|asked| (asked == name).then(|| text.to_string()));
        }
        remote_source(text);
        versions(text);
        addresses(text);
        _ = go_regex::translate(text);
    });
}

/// Saves the bytes under several names, and has a workspace skim them, decode them and read them as its settings.
fn saved_files(bytes: &[u8], top: &Path) {
    let module = top.join("module");
    let sources = ["main.tf", "a.tftest.hcl", "a.tfcomponent.hcl", "a.tfvars.json"].map(|name| module.join(name));
    fs::create_dir(&module).expect("the folder is made");
    for path in sources.iter().chain([&top.join(".tf-analyzer.toml")]) {
        fs::write(path, bytes).expect("the file is written");
    }
    let workspace = Workspace::new(Options { roots: vec![top.to_owned()], ..Options::default() }, |_| {});
    workspace.relations(&module);
    workspace.settings(&module).excludes(&sources[0]);
    for file in sources.iter().filter_map(|path| workspace.file(path)) {
        assert!(file.encoding_error.iter().all(|error| file.tree.text.get(error.span.range()).is_some()));
    }
    // A text that is read in order to be rewritten loses nothing.
    if let Ok(text) = disk::read_text(&sources[0], disk::MAX_SOURCE_MIB) {
        assert_eq!(text.as_bytes(), bytes);
    }
}

fn baseline(lines: &str, folder: &Path) {
    let rewritten = |text: &str| {
        let baseline = Baseline::parse(&folder.join("baseline.jsonl"), text, folder)?;
        baseline.text_with(baseline.entries().map(|(_, entry)| entry.clone()).collect())
    };
    if let Ok(written) = rewritten(&format!("{BASELINE_HEADER}\n{lines}")) {
        assert_eq!(rewritten(&written).expect("what is written can be read"), written);
    }
}

/// The folder stays inside its package, and a package's name is safe in a URL.
fn remote_source(text: &str) {
    let Some(source) = RemoteSource::parse(text) else { return };
    assert!(!source.folder.starts_with('/') && source.folder.split('/').all(|step| step != ".."), "{source:?}");
    if let Some(package) = source.package() {
        let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "/_-".contains(letter);
        assert!(package.to_string().chars().all(is_safe), "{source:?}");
    }
}

fn versions(text: &str) {
    if let Ok(version) = Version::parse(text) {
        assert_eq!(Version::parse(&version.to_string()).ok(), Some(version));
    }
    for constraints in Constraints::parse_for_provider(text).into_iter().chain(module_constraints(text)) {
        let ends = constraints.newest().into_iter().chain([constraints.oldest()]);
        let admits_an_end = ends.into_iter().any(|end| end.is_stable() && constraints.admits(&end));
        assert!(!admits_an_end || constraints.is_satisfiable());
    }
}

fn addresses(text: &str) {
    if let Ok(provider) = Address::parse(text) {
        assert_eq!(Address::parse(&provider.to_string()).ok(), Some(provider));
    }
    let object_address = |text: &str| ObjectAddress::parse(&parse_expression(FileId(0), text).ok()?).ok();
    if let Some(object) = object_address(text).filter(|object| object.computed_key().is_none()) {
        assert_eq!(object_address(&object.to_string()), Some(object));
    }
}
