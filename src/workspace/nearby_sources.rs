//! Finds a remote module that is at hand: in the caller's own repository, or in a folder that the settings name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::{self, Checkout};
use super::memo::Memo;
use super::paths::normalize;
use super::{Workspace, cache, disk, skim};
use crate::module::{Contents, FileKind, RemoteSource, SourceKind, is_configuration_file, local_source, location_of};

#[derive(Default)]
pub(super) struct NearbySources {
    /// By a caller's folder, the top of its repository.
    repositories: Memo<PathBuf, Option<PathBuf>>,
    /// By a repository's top, the locations of its remotes.
    locations: Memo<PathBuf, Arc<[String]>>,
    checkouts: Memo<(PathBuf, String), Option<Checkout>>,
    /// By the repository, the commit and the module's folder in it.
    exports: Memo<(PathBuf, String, String), Option<PathBuf>>,
}

impl NearbySources {
    /// A commit or a fetch may have moved a branch. Returns whether any source names one.
    pub fn forget_checkouts(&self) -> bool {
        let had_any = !self.checkouts.is_empty();
        self.checkouts.clear();
        had_any
    }
}

enum Nearby {
    Folder(PathBuf),
    /// The call names a revision, of which the files on disk may be a later state.
    InHistory {
        repository: PathBuf,
        commit: String,
        folder: String,
    },
}

impl Workspace {
    /// The folder among the user's own that a source leads to.
    pub(super) fn called_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        disk::called_folder(caller, source).or_else(|| match self.find_nearby(caller, source)? {
            Nearby::Folder(folder) => Some(folder),
            Nearby::InHistory { .. } => None,
        })
    }

    /// A copy of the module as it was in the revision that the source names.
    pub(super) fn exported_folder(&self, caller: &Path, source: &str) -> Option<PathBuf> {
        let Nearby::InHistory { repository, commit, folder } = self.find_nearby(caller, source)? else { return None };
        let key = (repository.clone(), commit.clone(), folder.clone());
        self.nearby_sources.exports.get(&key, || export(&repository, &commit, &folder))
    }

    pub(super) fn mapped_folder(&self, caller: &Path, source: &RemoteSource) -> Option<PathBuf> {
        let mapped = self.settings(caller).modules.get(&source.location).cloned();
        mapped.or_else(|| self.options().settings.modules.get(&source.location).cloned())
    }

    fn find_nearby(&self, caller: &Path, source: &str) -> Option<Nearby> {
        let source = RemoteSource::parse(source).filter(|_| caller.is_absolute() && !cache::is_download(caller))?;
        let mapped = self.mapped_folder(caller, &source);
        let top = mapped.clone().or_else(|| self.own_repository(caller, &source))?;
        let on_disk = Nearby::Folder(normalize(&top.join(&source.folder)));
        let SourceKind::Git { revision: Some(revision) } = source.kind else { return Some(on_disk) };
        let key = (top.clone(), revision.clone());
        match self.nearby_sources.checkouts.get(&key, || git::checkout_of(&top, &revision)) {
            Some(Checkout::WorkTree) => Some(on_disk),
            Some(Checkout::Commit(commit)) => {
                Some(Nearby::InHistory { repository: top, commit, folder: source.folder })
            }
            // The user has said that this folder is the module.
            None => mapped.map(|_| on_disk),
        }
    }

    fn own_repository(&self, caller: &Path, source: &RemoteSource) -> Option<PathBuf> {
        let NearbySources { repositories, locations, .. } = &self.nearby_sources;
        let SourceKind::Git { .. } = source.kind else { return None };
        let top = repositories.get(caller, || disk::repository_of(caller))?;
        let locations = locations.get(&top, || git::remote_urls(&top).iter().map(|url| location_of(url)).collect());
        locations.contains(&source.location).then_some(top)
    }
}

/// Copies the configuration of a module, and of those that it calls by path, into the cache.
fn export(repository: &Path, commit: &str, folder: &str) -> Option<PathBuf> {
    let top = cache::modules_folder()?.join("git").join(commit);
    let start = normalize(&top.join(folder));
    let (mut pending, mut seen) = (vec![start.clone()], BTreeSet::new());
    while let Some(copy) = pending.pop() {
        let Some(in_repository) = copy.strip_prefix(&top).ok().filter(|_| seen.insert(copy.clone())) else { continue };
        let mut contents = Contents::default();
        let is_wanted = |name: &str| is_configuration_file(Path::new(name));
        for (name, text) in git::files_at(repository, commit, in_repository, is_wanted).unwrap_or_default() {
            let path = copy.join(name);
            skim::add_file(&mut contents, &path, FileKind::Configuration, &text);
            cache::keep_file(&path, &text)
                .inspect_err(|error| tracing::warn!("cannot write to the cache: {error}"))
                .ok()?;
        }
        pending.extend(contents.called.iter().filter_map(|source| local_source(&copy, source)));
    }
    Some(start)
}
