//! Gathers what says which releases run a folder: the setting, and each root's lock file and version files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::memo::Memo;
use super::paths::folder_of;
use super::{Workspace, disk};
use crate::module::LOCK_FILE;
use crate::module::releases::{Runtime, Sign, VERSION_FILES};

const MAX_VERSION_FILE_MIB: u64 = 1;

/// By folder, the signs of the nearest version files in or above it.
#[derive(Default)]
pub(super) struct VersionFiles(Memo<PathBuf, Arc<[Sign]>>);

impl VersionFiles {
    /// Forgets what a change at `path` bears on. Returns whether there was any.
    pub fn forget(&self, path: &Path) -> bool {
        let is_version_file = VERSION_FILES.iter().any(|name| path.ends_with(name));
        self.0.forget_under(if is_version_file { folder_of(path) } else { path })
    }
}

impl Workspace {
    pub(super) fn runtimes(&self, directory: &Path) -> Vec<Runtime> {
        let partial = self.layout().partial_runtimes(directory);
        let (of_file, options) = (self.settings(directory), self.options());
        let setting =
            if of_file.runtime.is_empty() { &options.settings_in(directory).runtime } else { &of_file.runtime };
        let around = |root: &Path| {
            let mut signs = self.file(&root.join(LOCK_FILE)).map(|it| Sign::in_lock_file(&it.tree)).unwrap_or_default();
            signs.extend_from_slice(&self.version_files_for(root));
            signs
        };
        partial.into_iter().map(|runtime| runtime.finish(setting, around)).collect()
    }

    /// The search ends with the repository or the workspace, since a file above them is one user's own choice.
    fn version_files_for(&self, folder: &Path) -> Arc<[Sign]> {
        self.version_files.0.get(folder, || {
            if folder.is_relative() {
                return Arc::default();
            }
            let read = |name: &str| {
                let path = folder.join(name);
                if path.is_symlink() {
                    self.watch_file(&path);
                }
                disk::read_text(&path, MAX_VERSION_FILE_MIB).ok()
            };
            self.watch_file(folder);
            let signs = Sign::in_version_files(read);
            match folder.parent().filter(|above| signs.is_empty() && self.is_in_project(folder, above)) {
                Some(above) => self.version_files_for(above),
                None => signs.into(),
            }
        })
    }

    fn is_in_project(&self, folder: &Path, above: &Path) -> bool {
        !folder.join(".git").exists() && (self.options().covers(above) || disk::repository_of(above).is_some())
    }
}
