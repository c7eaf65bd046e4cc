//! The files that functions such as `file` read. Which they are shows only during evaluation, so each is asked for then.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dashmap::DashMap;
use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;

use super::SourceFile;
use crate::syntax::{Expr, FileId, Name, SyntaxError, parse_template};
use crate::value::Value;

/// How much of a call is searched for the words of its path.
const MAX_CALL_BYTES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// Whether there is a file or a folder.
    Entry,
    Text,
    Listing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// There is a file. Its text was not asked for, or is too long.
    File,
    Folder,
    Absent,
    /// It lies outside the workspace, Git ignores it, or it cannot be read.
    Hidden,
    Text(Arc<DataFile>),
    /// The file is not UTF-8.
    NotText,
    Listing(Arc<Listing>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Listing {
    pub files: BTreeSet<Name>,
    pub folders: BTreeSet<Name>,
    /// The entries that may not be looked into, or that differ from one machine to the next.
    pub hidden_files: BTreeSet<Name>,
    pub has_hidden_folders: bool,
}

#[derive(Debug)]
pub struct DataFile {
    pub source: Arc<SourceFile>,
    template: OnceLock<Result<Expr, SyntaxError>>,
    /// By the function that has decoded the text.
    pub decoded: DashMap<Name, Value>,
}

impl PartialEq for DataFile {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.source.id() == other.source.id() && self.text() == other.text()
    }
}

impl DataFile {
    pub fn new(source: Arc<SourceFile>) -> Self {
        Self { source, template: OnceLock::new(), decoded: DashMap::with_shard_amount(2) }
    }

    pub fn text(&self) -> &str {
        &self.source.tree.text
    }

    pub fn template(&self) -> &Result<Expr, SyntaxError> {
        self.template.get_or_init(|| parse_template(self.source.id(), self.text()))
    }

    pub fn is_template(&self) -> bool {
        self.template.get().is_some()
    }
}

/// Answers questions about absolute, normal paths.
pub trait Disk: Send + Sync {
    fn answer(&self, path: &Path, question: Question) -> Answer;
}

/// Gives one answer to each question for as long as it lives. With no disk, everything is hidden.
#[derive(Default)]
pub struct DataFiles {
    disk: Option<Arc<dyn Disk>>,
    answers: Mutex<FxHashMap<(PathBuf, Question), Answer>>,
    by_id: FrozenMap<FileId, Arc<DataFile>>,
}

impl DataFiles {
    pub fn on(disk: Arc<dyn Disk>) -> Self {
        Self { disk: Some(disk), ..Self::default() }
    }

    pub fn ask(&self, path: &Path, question: Question) -> Answer {
        let Some(disk) = &self.disk else { return Answer::Hidden };
        // The lock is held during the read, so that a change which comes meanwhile is held against its answer.
        let mut answers = self.answers();
        let answer = answers.entry((path.to_owned(), question)).or_insert_with(|| disk.answer(path, question));
        if let Answer::Text(file) = answer {
            self.by_id.insert(file.source.id(), file.clone());
        }
        answer.clone()
    }

    /// A file whose text has been read.
    pub fn get(&self, id: FileId) -> Option<&DataFile> {
        self.by_id.get(&id)
    }

    /// The files whose text has been read so far.
    pub fn files(&self) -> Vec<Arc<SourceFile>> {
        let source = |answer: &Answer| if let Answer::Text(file) = answer { Some(file.source.clone()) } else { None };
        self.answers().values().filter_map(source).collect()
    }

    /// The paths that have been asked about so far.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.answers().keys().map(|(path, _)| path.clone()).collect()
    }

    /// Whether `answer` gives what these have given so far.
    pub fn agree_with(&self, answer: impl Fn(&Path, Question) -> Answer) -> bool {
        let given = self.answers().clone();
        given.iter().all(|((path, question), given)| answer(path, *question) == *given)
    }

    fn answers(&self) -> MutexGuard<'_, FxHashMap<(PathBuf, Question), Answer>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The names of files and folders on the lines that read a file. They tell, without evaluating it, which files a text may read.
pub fn path_words(text: &str) -> Vec<Name> {
    let is_call = |&start: &usize| ["file(", "fileset("].iter().any(|call| text[start..].starts_with(call));
    let calls = memchr::memmem::find_iter(text.as_bytes(), "file").filter(is_call);
    let lines = calls.filter_map(|start| text[start..text.floor_char_boundary(start + MAX_CALL_BYTES)].lines().next());
    let words = lines.flat_map(|line| {
        line.split(['"', '/']).filter(|word| !word.is_empty() && !word.contains(['(', ')', '{', ' ']))
    });
    words.map(Name::from).collect()
}
