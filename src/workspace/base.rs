//! The workspace as it was in a base revision: today's disk, with each edited file put back.
//!
//! So paths are the same on both sides, as is all that Git ignores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use ropey::Rope;

use super::git::{self, Earlier, Edits, Revision};
use super::memo::Memo;
use super::{Options, Settings, Trust, Workspace, disk, lock};
use crate::module::{FileKind, paths_under};

/// The files that a workspace is to see otherwise than the disk has them.
#[derive(Clone, Default)]
pub struct Overlay {
    /// They are on disk, and count as absent.
    pub(super) hidden: BTreeSet<PathBuf>,
    /// They count as present, with the text of their buffer.
    pub(super) restored: BTreeSet<PathBuf>,
}

pub struct Base {
    pub revision: Revision,
    pub edits: Edits,
    /// Those of the workspace as it is today.
    options: Arc<Options>,
    workspace: OnceLock<Arc<Workspace>>,
}

/// The base of each repository, for as long as nothing on disk changes.
#[derive(Default)]
pub(super) struct Bases {
    /// By the repository and the named revision. `None` where there is no base.
    current: Memo<(PathBuf, Option<String>), Option<Arc<Base>>>,
    /// A base that turns out the same after a change on disk keeps what it has read.
    latest: Mutex<Option<Arc<Base>>>,
    signal_files: Mutex<BTreeSet<PathBuf>>,
}

impl Bases {
    /// Returns whether Git itself has made the change.
    pub fn note_change(&self, path: &Path) -> bool {
        self.current.clear();
        lock(&self.signal_files).contains(path)
    }
}

impl Overlay {
    pub(super) fn hides(&self, path: &Path) -> bool {
        !self.hidden.is_empty() && path.ancestors().any(|above| self.hidden.contains(above))
    }

    /// The restored files at or below a path.
    pub(super) fn restored_under<'o>(&'o self, top: &'o Path) -> impl Iterator<Item = &'o PathBuf> {
        paths_under(&self.restored, top)
    }
}

impl Workspace {
    /// `named` wins over the settings of the repository's top folder.
    pub fn read_base(&self, repository: &Path, named: Option<&str>) -> Result<Base> {
        let settings = self.settings(repository);
        let revision = Revision::find(repository, named.or(settings.base.as_deref()))?;
        Ok(Base { edits: revision.edits()?, revision, options: self.options(), workspace: OnceLock::new() })
    }

    /// For the editor, which is silent where there is none.
    pub fn current_base(&self, repository: &Path, named: Option<&str>) -> Option<Arc<Base>> {
        self.bases.current.get(&(repository.to_owned(), named.map(str::to_owned)), || {
            for path in git::signal_files(repository) {
                self.watch_file(&path);
                lock(&self.bases.signal_files).insert(path);
            }
            let fresh = self.read_base(repository, named).inspect_err(|error| tracing::debug!("{error:#}")).ok()?;
            let mut latest = lock(&self.bases.latest);
            let kept = latest.take().filter(|known| known.is_like(&fresh));
            Some(latest.insert(kept.unwrap_or_else(|| Arc::new(fresh))).clone())
        })
    }

    /// The edits on disk, and the open files whose text is not saved.
    pub fn edited_files(&self, base: &Base) -> BTreeSet<PathBuf> {
        let mut open = Vec::from_iter(self.buffers.iter().map(|buffer| buffer.key().to_path_buf()));
        open.extend(self.data.buffers.iter().map(|buffer| buffer.key().clone()));
        open.retain(|path| path.starts_with(&base.revision.repository) && self.is_unsaved(path));
        base.edits.keys().cloned().chain(open).collect()
    }

    fn is_unsaved(&self, path: &Path) -> bool {
        let shown = self.data_buffer(path).map(String::from).or_else(|| self.current_text(path));
        shown != disk::read_if_present(path).ok().flatten()
    }
}

impl Base {
    fn is_like(&self, other: &Base) -> bool {
        self.revision == other.revision && self.edits == other.edits && Arc::ptr_eq(&self.options, &other.options)
    }

    /// It is read when it is first needed.
    pub fn workspace(&self) -> &Arc<Workspace> {
        self.workspace.get_or_init(|| {
            let paths_that = |was: fn(&Earlier) -> bool| {
                self.edits.iter().filter(move |(_, it)| was(it)).map(|(path, _)| path.clone())
            };
            let overlay = Overlay {
                hidden: paths_that(|it| *it == Earlier::Absent).collect(),
                restored: paths_that(|it| matches!(it, Earlier::Text(_))).collect(),
            };
            let schemas_of = |settings: &Settings| Settings::with_schemas(settings.schemas.clone());
            let folder_settings =
                self.options.folder_settings.iter().map(|(folder, own)| (folder.clone(), schemas_of(own)));
            let options = Options {
                roots: self.options.roots.clone(),
                named_folders: self.options.named_folders.clone(),
                indexing: self.options.indexing.clone(),
                choice: self.options.choice.clone(),
                settings: schemas_of(&self.options.settings),
                folder_settings: folder_settings.collect(),
                trust: Trust::Nowhere,
                reads_downloads: self.options.reads_downloads,
                overlay,
                ..Options::default()
            };
            let workspace = Workspace::new(options, drop);
            for (path, earlier) in &self.edits {
                match (earlier, FileKind::of(path)) {
                    (Earlier::Text(text), Some(_)) => workspace.open(path, text),
                    (Earlier::Text(text), None) => workspace.set_data_buffer(path, Some(Rope::from_str(text))),
                    _ => {}
                }
            }
            workspace.index_for_check(&workspace.open_folders());
            workspace
        })
    }
}
