//! The files that the paths of `check` ask to have reported.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::project::kind_of;
use crate::module::{Snapshot, SourceFile};
use crate::rules::Diagnostic;
use crate::workspace::paths::{folder_of, normalize};
use crate::workspace::{Choice, NamedValues, Workspace};

#[derive(Default)]
pub struct Selection {
    whole_folders: BTreeSet<PathBuf>,
    single_files: BTreeSet<PathBuf>,
}

impl Selection {
    /// Reads the workspace's layout too. A path that cannot be checked is reported as a problem.
    pub fn of(workspace: &Workspace, paths: &[PathBuf], working_directory: &Path) -> Self {
        let mut selection = Self::default();
        for path in paths {
            let added = selection.add(workspace, normalize(&working_directory.join(path)));
            if let Err(error) = added.with_context(|| format!("cannot check `{}`", path.display())) {
                workspace.notifier().problem(format!("{error:#}"));
            }
        }
        // A faulty rule may be why nothing is found, so the packs in use are checked too.
        selection.whole_folders.extend(workspace.packs_of(&selection.folders()));
        selection.add_value_files(&workspace.options().choice);
        workspace.index_for_check(&selection.folders());
        selection.add_links(workspace);
        selection
    }

    /// The selected folders, and the roots that their value files serve, whose checks find the mistakes in those files.
    pub fn folders_to_check(&self, workspace: &Workspace) -> BTreeSet<PathBuf> {
        let mut folders = self.folders();
        folders.extend(self.folders().iter().flat_map(|folder| workspace.roots_served_by(folder)));
        folders
    }

    pub fn has_all_of(&self, folder: &Path) -> bool {
        self.whole_folders.contains(folder)
    }

    pub fn has_file(&self, snapshot: &Snapshot, file: &SourceFile) -> bool {
        self.has(&file.path) && !snapshot.is_lent(file) && !file.is_generated
    }

    pub fn has_finding(&self, snapshot: &Snapshot, finding: &Diagnostic) -> bool {
        let files = [finding.span, finding.place_in_module()].map(|span| snapshot.file(span.file));
        files.into_iter().flatten().any(|file| self.has_file(snapshot, file))
    }

    fn add(&mut self, workspace: &Workspace, path: PathBuf) -> Result<()> {
        if !fs::metadata(&path)?.is_dir() {
            kind_of(&path)?;
            self.single_files.insert(path);
            return Ok(());
        }
        self.whole_folders.extend(workspace.walk(&path).map(|visited| visited.folder));
        Ok(())
    }

    fn add_value_files(&mut self, choice: &Choice) {
        let files = choice.additions.iter().flat_map(|additions| &additions.values).filter_map(|values| match values {
            NamedValues::File(path) => Some(path.clone()),
            NamedValues::Variable { .. } => None,
        });
        self.single_files.extend(files);
    }

    /// A file is checked in every module that links to it, even in one that the paths do not cover.
    fn add_links(&mut self, workspace: &Workspace) {
        for (link, target) in self.folders().iter().flat_map(|folder| workspace.links_to(folder)) {
            if self.has(&target) {
                self.single_files.insert(link.to_path_buf());
            }
        }
    }

    fn folders(&self) -> BTreeSet<PathBuf> {
        let of_files = self.single_files.iter().map(|file| folder_of(file).to_owned());
        self.whole_folders.iter().cloned().chain(of_files).collect()
    }

    fn has(&self, file: &Path) -> bool {
        self.whole_folders.contains(folder_of(file)) || self.single_files.contains(file)
    }
}
