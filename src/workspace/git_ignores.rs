//! Which files and folders Git ignores.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths::folder_of;

pub(super) const GIT_IGNORE: &str = ".gitignore";

/// The ignore files in force in a folder: the user's own first, the folder's last.
#[derive(Clone)]
pub(super) struct GitIgnores(Vec<Arc<Gitignore>>);

impl GitIgnores {
    pub fn above(folder: &Path) -> Self {
        let mut ignores = Self(vec![Arc::new(GitignoreBuilder::new(folder).build_global().0)]);
        for above in Vec::from_iter(folder.ancestors().skip(1)).into_iter().rev() {
            ignores = ignores.inside(above);
        }
        ignores
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        if folder.join(".git").exists() {
            self.0.truncate(1);
            self.add(folder, ".git/info/exclude");
        }
        self.add(folder, GIT_IGNORE);
        self
    }

    fn add(&mut self, folder: &Path, name: &str) {
        let path = folder.join(name);
        if path.is_file() {
            let mut builder = GitignoreBuilder::new(folder);
            // As in Git, a bad line leaves the others in force.
            builder.add(path);
            self.0.extend(builder.build().map(Arc::new));
        }
    }

    pub fn exclude(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// The top of all that a change at `path` bears on: an ignore file bears on its whole folder.
pub(super) fn reach_of_change(path: &Path) -> &Path {
    if path.ends_with(GIT_IGNORE) { folder_of(path) } else { path }
}

/// Whether Git ignores the folder, or one that holds it.
pub(super) fn is_git_ignored(folder: &Path) -> bool {
    let mut in_repository = folder.ancestors().take_while(|above| !above.join(".git").exists());
    in_repository.any(|above| GitIgnores::above(above).exclude(above, true))
}
