//! Finds the base revision, and the files that differ from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::{DiffOptions, FileMode, Oid, Repository};

use super::{DEFAULT_BRANCHES, Earlier, content_of};
use crate::workspace::paths::normalize;

const FETCH_MORE: &str = "fetch more of its history, as with `git fetch --unshallow`";

#[derive(Clone, PartialEq)]
pub struct Revision {
    /// The top folder of the work tree.
    pub repository: PathBuf,
    commit: Oid,
    /// How it was chosen, such as "the merge base with origin/main".
    pub choice: String,
}

pub type Edits = BTreeMap<PathBuf, Earlier>;

impl Revision {
    /// The `named` revision, or else the merge base with the default branch, or else `HEAD`.
    pub fn find(repository: &Path, named: Option<&str>) -> Result<Self> {
        let git = open(repository)?;
        let (commit, choice) = match named {
            Some(named) => (named_commit(&git, named)?, format!("`{named}`")),
            None => default_commit(&git)?,
        };
        Ok(Self { repository: repository.to_owned(), commit, choice })
    }

    pub fn id(&self) -> String {
        self.commit.to_string()
    }

    /// The files on disk that differ from this revision, but for those that Git ignores.
    pub fn edits(&self) -> Result<Edits> {
        let mut edits = Edits::new();
        add_edits(&self.repository, self.commit, &mut edits)
            .map_err(|error| anyhow!("{}", error.message()))
            .with_context(|| format!("cannot compare the work tree with {}", self.choice))?;
        Ok(edits)
    }
}

/// The files that a commit, a checkout or a fetch writes.
pub fn signal_files(repository: &Path) -> Vec<PathBuf> {
    let Ok(git) = open(repository) else { return Vec::new() };
    ["HEAD", "logs/HEAD", "FETCH_HEAD"].iter().map(|name| normalize(&git.path().join(name))).collect()
}

fn open(repository: &Path) -> Result<Repository> {
    Repository::open(repository)
        .map_err(|error| anyhow!("cannot read the Git repository in `{}`: {}", repository.display(), error.message()))
}

fn named_commit(git: &Repository, named: &str) -> Result<Oid> {
    let commit = |name: &str| match git
        .revparse_single(if name.is_empty() { "HEAD" } else { name })
        .and_then(|it| it.peel_to_commit())
    {
        Ok(commit) => Ok(commit.id()),
        Err(_) if git.is_shallow() => bail!("this shallow clone has no revision `{name}`; {FETCH_MORE}"),
        Err(_) => bail!("there is no revision `{name}` in this repository"),
    };
    match named.split_once("...") {
        Some((left, right)) => merge_base(git, commit(left)?, commit(right)?, left)?
            .with_context(|| format!("`{named}` have no history in common")),
        None => commit(named),
    }
}

fn default_commit(git: &Repository) -> Result<(Oid, String)> {
    let head = git.head().and_then(|head| head.peel_to_commit()).ok().context("the repository has no commit yet")?;
    let branch = |full_name: &&str| {
        let reference = git.find_reference(full_name).ok()?.resolve().ok()?;
        Some((reference.target()?, String::from_utf8_lossy(reference.shorthand_bytes()).into_owned()))
    };
    let Some((tip, name)) = DEFAULT_BRANCHES.iter().find_map(branch) else {
        // `HEAD` would pass every pull request as harmless.
        ensure!(!git.is_shallow(), "this shallow clone lacks the default branch; {FETCH_MORE}, or name a base");
        return Ok((head.id(), "`HEAD`".to_owned()));
    };
    Ok(match merge_base(git, head.id(), tip, &name)? {
        Some(commit) => (commit, format!("the merge base with `{name}`")),
        None => (head.id(), "`HEAD`".to_owned()),
    })
}

fn merge_base(git: &Repository, left: Oid, right: Oid, name: &str) -> Result<Option<Oid>> {
    match git.merge_base(left, right) {
        Err(_) if git.is_shallow() => bail!("this shallow clone lacks the merge base with `{name}`; {FETCH_MORE}"),
        found => Ok(found.ok()),
    }
}

fn add_edits(repository: &Path, commit: Oid, edits: &mut Edits) -> Result<(), git2::Error> {
    let git = Repository::open(repository)?;
    let tree = git.find_commit(commit)?.tree()?;
    let mut options = DiffOptions::new();
    options.include_untracked(true).recurse_untracked_dirs(true).include_typechange(true).ignore_filemode(true);
    for delta in git.diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))?.deltas() {
        let Some(relative) = delta.old_file().path() else { continue };
        let path = repository.join(relative);
        let earlier = match tree.get_path(relative) {
            Err(_) => Earlier::Absent,
            Ok(entry) if entry.filemode() != i32::from(FileMode::Commit) && path.is_symlink() => {
                Earlier::Lost("a link leads elsewhere now")
            }
            Ok(entry) if entry.filemode() != i32::from(FileMode::Commit) => {
                content_of(&git, &tree, relative).unwrap_or(Earlier::Lost("its earlier content is not at hand"))
            }
            Ok(submodule) if add_edits(&path, submodule.id(), edits).is_ok() => continue,
            Ok(_) => Earlier::Lost("the submodule's earlier commit is not at hand"),
        };
        edits.insert(path, earlier);
    }
    Ok(())
}
