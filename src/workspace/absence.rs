//! Says why a local module source leads to no module.

use std::fs;
use std::path::Path;

use super::data_files::is_yet_to_be_fetched;
use super::disk;
use super::git_ignores::is_git_ignored;
use crate::module::{Unlinked, is_configuration_file};
use crate::schema::nearest;
use crate::syntax::Name;

/// How many more or fewer `..` a suggestion may have.
const MAX_EXTRA_STEPS_UP: usize = 2;

pub(super) fn explain(caller: &Path, source: &str) -> Unlinked {
    let Some(folder) = disk::called_folder(caller, source).filter(|_| caller.is_dir()) else { return Unlinked::Empty };
    let is_absent = fs::metadata(&folder).map_or_else(|error| disk::is_absence(&error), |found| !found.is_dir());
    // What a script fetches or generates is ignored by Git.
    if !is_absent || is_yet_to_be_fetched(&folder) || is_git_ignored(&folder) {
        return Unlinked::Empty;
    }
    let source = source.replace('\\', "/");
    let candidates = respelled(caller, &source).into_iter().chain(from_other_depths(&source));
    let mut modules = candidates.filter(|candidate| leads_to_module(caller, candidate));
    Unlinked::Missing { nearest: modules.next().map(Name::from) }
}

/// The source with each name that is absent changed to the nearest one that is there.
fn respelled(caller: &Path, source: &str) -> Option<String> {
    let (mut folder, mut parts) = (caller.to_owned(), Vec::new());
    for part in source.split('/') {
        let mut name = part.to_owned();
        if !folder.join(part).is_dir() {
            let folders = fs::read_dir(&folder).ok()?.flatten().filter(|entry| entry.path().is_dir());
            let names: Vec<String> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            name = nearest(part, &names)?.to_owned();
        }
        folder.push(&name);
        parts.push(name);
    }
    Some(parts.join("/"))
}

/// A call that was copied or moved often has one `..` too many or too few.
fn from_other_depths(source: &str) -> Vec<String> {
    let below = source.trim_start_matches("./").trim_start_matches("../");
    let steps_up = source[..source.len() - below.len()].matches("../").count();
    let mut depths = Vec::from_iter(steps_up.saturating_sub(MAX_EXTRA_STEPS_UP)..=steps_up + MAX_EXTRA_STEPS_UP);
    depths.sort_by_key(|depth| depth.abs_diff(steps_up));
    let start = |depth: usize| if depth == 0 { "./".to_owned() } else { "../".repeat(depth) };
    depths.into_iter().map(|depth| start(depth) + below).collect()
}

fn leads_to_module(caller: &Path, source: &str) -> bool {
    let folder = disk::called_folder(caller, source).filter(|folder| folder != caller);
    let files = folder.and_then(|folder| disk::source_files(&folder).ok()).unwrap_or_default();
    files.iter().any(|path| is_configuration_file(path))
}
