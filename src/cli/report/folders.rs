//! Where the paths in a report start.

use std::path::{Path, PathBuf};

use crate::cli::terminal::shown_path;
use crate::workspace::disk;
use crate::workspace::paths::normalize;

/// The folders from which the paths in a report start.
pub struct Folders {
    pub(super) working_directory: PathBuf,
    /// CI services look for files from the top of the repository, wherever the command runs.
    repository: PathBuf,
}

impl Folders {
    /// `paths` are the absolute paths that are checked.
    pub fn around(paths: &[PathBuf], working_directory: &Path) -> Self {
        // A job without Git gets its files as an archive.
        let checkouts =
            ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
        let mut candidates = disk::repositories([working_directory.to_owned()]);
        candidates.extend(disk::repositories(paths.iter().cloned()).into_iter().chain(checkouts));
        let holds_all = |top: &PathBuf| top.is_absolute() && paths.iter().all(|path| path.starts_with(top));
        let repository = candidates.into_iter().find(holds_all).map(|top| disk::real_path(&top));
        Self {
            repository: repository.unwrap_or(working_directory.to_owned()),
            working_directory: working_directory.to_owned(),
        }
    }

    /// Takes an absolute path, or one from the working directory.
    pub(super) fn in_repository(&self, path: impl AsRef<Path>) -> String {
        shown_path(&normalize(&self.working_directory.join(path)), &self.repository)
    }
}
