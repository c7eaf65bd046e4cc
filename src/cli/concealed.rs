//! What `fmt` and `check --diff` print of a file's text: its first syntax error or its diff, without the secrets.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use similar::TextDiff;
use similar::udiff::UnifiedDiffHunk;

use super::project::Project;
use super::terminal;
use crate::eval::Secrets;
use crate::module::{FileKind, Snapshot, SourceFile};
use crate::syntax::{FileId, SyntaxError};
use crate::workspace::disk::repositories;
use crate::workspace::paths::{folder_of, normalize};
use crate::workspace::{Options, Trust, Workspace, disk};

/// How many lines a diff shows around each change.
const CONTEXT: usize = 3;

/// The modules that tell what is secret. None is read until something is to be printed, and no provider runs.
pub struct Modules {
    project: OnceCell<Project>,
    /// The folders of the files to change.
    folders: BTreeSet<PathBuf>,
}

/// A file in each module that holds it. What is secret in one of them is hidden.
pub struct Concealed(Vec<Held>);

/// A file in one module.
struct Held {
    snapshot: Arc<Snapshot>,
    path: Arc<Path>,
    kind: FileKind,
}

impl Modules {
    pub fn around(files: &BTreeSet<PathBuf>) -> Self {
        let folders = files.iter().filter_map(|file| Some(folder_of(&absolute(file).ok()?).to_owned())).collect();
        Self { project: OnceCell::new(), folders }
    }

    pub fn file(&self, file: &SourceFile) -> Result<Concealed> {
        let own = self.at(absolute(&file.path)?, file.kind);
        let copies = own.listed().map(|listed| own.snapshot.copies_of(listed)).unwrap_or_default();
        let kind_at = |path: &Path| FileKind::of(path).unwrap_or(file.kind);
        let others = Vec::from_iter(copies.iter().map(|copy| self.at(copy.to_path_buf(), kind_at(copy))));
        Ok(Concealed(others.into_iter().chain([own]).collect()))
    }

    /// Standard input belongs to no module. Text without a block is taken for a value file.
    pub fn input(&self, input: &SourceFile) -> Concealed {
        let (name, kind) = match input.body().blocks().next() {
            Some(_) => ("stdin.tf", FileKind::Configuration),
            None => ("stdin.tfvars", FileKind::Values),
        };
        let path = Path::new("<standard input>").join(name);
        self.workspace().open(&path, &input.tree.text);
        Concealed(vec![self.at(path, kind)])
    }

    fn at(&self, path: PathBuf, kind: FileKind) -> Held {
        Held { snapshot: self.workspace().snapshot(folder_of(&path)), path: path.into(), kind }
    }

    fn workspace(&self) -> &Workspace {
        let open = || {
            let roots = repositories(self.folders.iter().cloned());
            let project = Project::open(Options { trust: Trust::Nowhere, roots, ..Options::default() });
            project.workspace.index_for_check(&self.folders);
            project
        };
        &self.project.get_or_init(open).workspace
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(normalize(&terminal::working_directory()?.join(path)))
}

impl Concealed {
    pub fn error(&self, text: &str, error: &SyntaxError) -> String {
        let mut message = error.message.clone();
        for held in &self.0 {
            message = Secrets::new(&held.snapshot).quotable(&held.version(text), error.span).conceal(&message, &[]);
        }
        format!("line {}: {message}", disk::line_number(text.as_bytes(), error.span.start as usize))
    }

    /// The changes are found in the real text, since two secrets can give the same stars.
    pub fn diff(&self, name: &str, old: &str, new: &str) -> String {
        let [masked_old, masked_new] = [old, new].map(|text| self.masked(text));
        let masked = TextDiff::from_lines(&masked_old, &masked_new);
        let hunks = TextDiff::from_lines(old, new).grouped_ops(CONTEXT);
        let hunks: String =
            hunks.into_iter().map(|hunk| UnifiedDiffHunk::new(hunk, &masked, true).to_string()).collect();
        if hunks.is_empty() { hunks } else { terminal::shown_diff(format!("--- old/{name}\n+++ new/{name}\n{hunks}")) }
    }

    fn masked(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for held in &self.0 {
            let masked = Secrets::new(&held.snapshot).masked(&held.version(text), 0..text.len());
            bytes.iter_mut().zip(masked.bytes()).filter(|(_, shown)| *shown == b'*').for_each(|(byte, _)| *byte = b'*');
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Held {
    fn listed(&self) -> Option<&Arc<SourceFile>> {
        self.snapshot.module_at(folder_of(&self.path))?.module.files.iter().find(|file| file.path == self.path)
    }

    /// The file with this text. One that its folder does not list gets an id of no file, so all of it is hidden.
    fn version(&self, text: &str) -> SourceFile {
        let listed = self.listed();
        SourceFile::parse(listed.map_or(FileId::NONE, |file| file.id()), self.path.clone(), self.kind, text)
    }
}
