//! Reads a base revision from a Git repository. The library runs no hook, filter or other program of the repository's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::{DiffOptions, FileMode, Oid, Repository, Tree};

use super::disk::MAX_SOURCE_MIB;
use super::encoding::Decoded;
use super::encrypted::Encrypted;
use super::paths::{folder_of, normalize};

/// The first of these that exists is the default branch.
const DEFAULT_BRANCHES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];
const MAX_LINKS: usize = 8;
const FETCH_MORE: &str = "fetch more of its history, as with `git fetch --unshallow`";

#[derive(Clone, PartialEq)]
pub struct Revision {
    /// The top folder of the work tree.
    pub repository: PathBuf,
    commit: Oid,
    /// How it was chosen, such as "the merge base with origin/main".
    pub choice: String,
}

/// What a path that differs today was in the base revision.
#[derive(Clone, PartialEq)]
pub enum Earlier {
    Absent,
    Text(String),
    /// It is no text, or is too large to be a source.
    Binary,
    /// It cannot be put back, for this reason.
    Lost(&'static str),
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

/// Follows links within the tree.
fn content_of(git: &Repository, tree: &Tree, path: &Path) -> Option<Earlier> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let entry = tree.get_path(&path).ok()?;
        if git.odb().ok()?.read_header(entry.id()).ok()?.0 as u64 > MAX_SOURCE_MIB << 20 {
            return Some(Earlier::Binary);
        }
        let blob = git.find_blob(entry.id()).ok()?;
        if entry.filemode() != i32::from(FileMode::Link) {
            return Some(if blob.is_binary() || Encrypted::recognise(blob.content()).is_some() {
                Earlier::Binary
            } else {
                Earlier::Text(Decoded::of(blob.content()).into_source())
            });
        }
        let target = Path::new("/").join(folder_of(&path)).join(str::from_utf8(blob.content()).ok()?);
        path = normalize(&target).strip_prefix("/").ok()?.to_owned();
    }
    None
}
