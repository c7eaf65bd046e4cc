//! Remembers what a walk of each root has found, so that the next one lists only the folders that have changed.
//!
//! It asks the disk, and not the watcher, which some file systems never tell of a change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use super::git_ignores::GIT_IGNORE;
use super::outside::is_script;
use super::stamp::Seal;
use super::walk::Visited;
use super::{Workspace, lock};
use crate::module::entries_under;

/// Each changed folder is reached from the root again. With more than this, one walk of everything is quicker.
const MAX_REVISITED: usize = 500;

/// By root.
#[derive(Default)]
pub(super) struct Surveys(Mutex<BTreeMap<PathBuf, Survey>>);

/// Every folder that a walk of one root visits.
type Survey = BTreeMap<PathBuf, Surveyed>;

pub(super) struct Surveyed {
    pub has_sources: bool,
    pub has_scripts: bool,
    entries: Seal,
    /// Of its `.gitignore`, if it has one.
    ignore_file: Option<Seal>,
}

impl Surveys {
    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl Surveyed {
    fn keeps_ignore_file(&self, folder: &Path) -> bool {
        self.ignore_file.is_none_or(|seal| seal.is_intact([folder.join(GIT_IGNORE)]))
    }
}

impl Workspace {
    /// The wanted ones among the folders under the roots, as they are on disk now.
    pub(super) fn surveyed_folders(&self, is_wanted: impl Fn(&Surveyed) -> bool) -> Vec<PathBuf> {
        let (mut surveys, mut wanted) = (lock(&self.surveys.0), Vec::new());
        for root in &self.options().roots {
            let survey = surveys.entry(root.clone()).or_default();
            self.update(root, survey);
            wanted.extend(survey.iter().filter(|(_, found)| is_wanted(found)).map(|(folder, _)| folder.clone()));
        }
        wanted
    }

    fn update(&self, root: &Path, survey: &mut Survey) {
        let has_changed = |(folder, found): &(&PathBuf, &Surveyed)| {
            !found.entries.is_intact([folder]) || !found.keeps_ignore_file(folder)
        };
        let mut changed = Vec::from_iter(survey.iter().filter(has_changed).map(|(folder, _)| folder.clone()));
        if survey.is_empty() || changed.len() > MAX_REVISITED {
            survey.clear();
            changed = vec![root.to_owned()];
        }
        for folder in changed {
            let keeps_ignores = survey.remove(&folder).is_some_and(|found| {
                found.keeps_ignore_file(&folder) && found.ignore_file.is_some() == folder.join(GIT_IGNORE).exists()
            });
            let exists = folder.is_dir() && (folder == root || !folder.is_symlink());
            if !keeps_ignores || !exists {
                remove_under(survey, &folder);
            }
            if exists {
                self.visit_new(root, &folder, survey);
            }
        }
    }

    /// Adds `top`, and the folders below it that the survey lacks.
    fn visit_new(&self, root: &Path, top: &Path, survey: &mut Survey) {
        let mut walk = self.walk_part(root, top);
        loop {
            let started = SystemTime::now();
            let Some(visited) = self.watch_and_visit(&mut walk, |below| survey.contains_key(below)) else { break };
            let has_sources = visited.has_sources();
            let Visited { folder, files } = visited;
            let has_ignore_file = files.iter().any(|name| name == GIT_IGNORE);
            let found = Surveyed {
                has_sources,
                has_scripts: files.iter().any(|name| is_script(&folder, name)),
                entries: Seal::on([&folder], started),
                ignore_file: has_ignore_file.then(|| Seal::on([folder.join(GIT_IGNORE)], started)),
            };
            survey.insert(folder, found);
        }
    }
}

fn remove_under(survey: &mut Survey, top: &Path) {
    for folder in Vec::from_iter(entries_under(survey, top).map(|(folder, _)| folder.clone())) {
        survey.remove(&folder);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::workspace::Options;
    use crate::workspace::stamp::wait_until_settled;

    #[test]
    fn follows_every_kind_of_change_with_no_watcher() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        let write = |name: &str, text: &str| {
            fs::create_dir_all(path(name).parent().unwrap()).unwrap();
            fs::write(path(name), text).unwrap();
        };
        ["a/main.tf", "a/deep/main.tf", "docs/old/notes.txt", ".gitignore"].iter().for_each(|name| write(name, ""));
        let workspace = Workspace::new(Options { roots: vec![top.path().to_owned()], ..Options::default() }, drop);
        let found = || {
            wait_until_settled();
            let folders = workspace.surveyed_folders(|found| found.has_sources);
            Vec::from_iter(folders.iter().map(|it| it.strip_prefix(top.path()).unwrap().display().to_string()))
                .join(" ")
        };
        assert_eq!(found(), "a a/deep");
        write("docs/old/new/main.tf", "");
        assert_eq!(found(), "a a/deep docs/old/new");
        fs::rename(path("a"), path("b")).unwrap();
        assert_eq!(found(), "b b/deep docs/old/new");
        write(".gitignore", "deep\n");
        assert_eq!(found(), "b docs/old/new");
        write("docs/.gitignore", "new\n");
        fs::remove_file(path("b/main.tf")).unwrap();
        assert_eq!(found(), "");
        fs::remove_file(path(".gitignore")).unwrap();
        assert_eq!(found(), "b/deep");
    }
}
