//! Reads a module at the revision that a call's source names.

use std::path::Path;

use git2::{Oid, Repository};

use super::{DEFAULT_BRANCHES, Earlier, content_of};

/// Where a module source's revision is to be read from.
#[derive(Clone)]
pub enum Checkout {
    WorkTree,
    Commit(String),
}

pub fn remote_urls(repository: &Path) -> Vec<String> {
    let Ok(config) = Repository::open(repository).and_then(|git| git.config()) else { return Vec::new() };
    let mut urls = Vec::new();
    if let Ok(entries) = config.entries(Some(r"^remote\..*\.url$")) {
        _ = entries.for_each(|entry| urls.push(String::from_utf8_lossy(entry.value_bytes()).into_owned()));
    }
    urls
}

/// The work tree is the next state of its own branch, and of the default one. Returns `None` if the clone lacks the
/// revision.
pub fn checkout_of(repository: &Path, revision: &str) -> Option<Checkout> {
    let git = Repository::open(repository).ok()?;
    let branch_of = |full_name: &str| {
        let reference = git.find_reference(full_name).ok()?.resolve().ok()?;
        Some(String::from_utf8_lossy(reference.shorthand_bytes()).trim_start_matches("origin/").to_owned())
    };
    let default = DEFAULT_BRANCHES.into_iter().find_map(branch_of);
    if [default, branch_of("HEAD").filter(|name| name != "HEAD")].iter().flatten().any(|branch| branch == revision) {
        return Some(Checkout::WorkTree);
    }
    let named = |prefix| git.find_reference(&format!("refs/{prefix}/{revision}")).ok()?.peel_to_commit().ok();
    let commit = ["tags", "remotes/origin", "heads"].into_iter().find_map(named);
    Some(Checkout::Commit(commit.or_else(|| git.find_commit_by_prefix(revision).ok())?.id().to_string()))
}

/// The name and text of each wanted file that a folder had in a commit.
pub fn files_at(
    repository: &Path,
    commit: &str,
    folder: &Path,
    is_wanted: fn(&str) -> bool,
) -> Option<Vec<(String, String)>> {
    let git = Repository::open(repository).ok()?;
    let top = git.find_commit(Oid::from_str(commit).ok()?).ok()?.tree().ok()?;
    let is_top = folder.as_os_str().is_empty();
    let tree = if is_top { top.clone() } else { git.find_tree(top.get_path(folder).ok()?.id()).ok()? };
    let mut files = Vec::new();
    for entry in &tree {
        let name = String::from_utf8_lossy(entry.name_bytes()).into_owned();
        if is_wanted(&name) && !name.contains(['/', '\\', ':']) {
            // Without one of its files, the module would seem to lack variables.
            let Earlier::Text(text) = content_of(&git, &top, &folder.join(&name))? else { return None };
            files.push((name, text));
        }
    }
    Some(files)
}
