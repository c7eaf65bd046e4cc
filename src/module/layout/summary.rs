//! The few facts about a folder that other folders depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::module::releases::RequiredVersion;
use crate::module::runs::picked_source;
use crate::module::{FileKind, MAX_FOLDERS_BELOW_MODULE, Module, RealFile, SourceFile, StateLocation};
use crate::syntax::{Block, Name};

#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// The folder's path with every symbolic link followed.
    pub real_folder: PathBuf,
    pub files: Vec<ListedFile>,
    /// The local modules that the folder calls.
    pub callees: BTreeSet<Callee>,
    /// The local modules that the runs of its test files may pick.
    pub picked: BTreeSet<Callee>,
    pub variables: FxHashSet<Name>,
    /// One of the folder's calls has a source that cannot be worked out, and so may call any module.
    pub has_open_source: bool,
    /// Where it keeps its state, if it is a root and its text tells.
    pub state: Option<StateLocation>,
    pub reads_remote_state: bool,
    /// See [`path_words`](crate::module::path_words).
    pub path_words: BTreeSet<Name>,
    pub required_versions: Vec<RequiredVersion>,
}

#[derive(Debug, PartialEq)]
pub struct ListedFile {
    pub path: Arc<Path>,
    pub kind: FileKind,
    pub real: RealFile,
    /// The names that a value file sets.
    pub keys: BTreeSet<Name>,
}

impl ListedFile {
    pub fn of(file: &SourceFile) -> Self {
        let given = file.body().attributes().filter(|_| file.kind == FileKind::Values);
        let keys = given.map(|given| given.name.name.clone()).collect();
        Self { path: file.path.clone(), kind: file.kind, real: file.real.clone(), keys }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callee {
    /// The path by which the caller reaches the folder.
    pub folder: PathBuf,
    pub real_folder: PathBuf,
}

/// What a folder's files say, before their sources are resolved.
#[derive(Default)]
pub struct Contents {
    pub files: Vec<ListedFile>,
    /// The `source` of each module call.
    pub called: BTreeSet<Name>,
    /// The `source` of each test run.
    pub picked: BTreeSet<Name>,
    pub variables: FxHashSet<Name>,
    pub has_open_source: bool,
    pub backend: Option<Block>,
    pub reads_remote_state: bool,
    /// See [`path_words`](crate::module::path_words).
    pub path_words: BTreeSet<Name>,
    pub required_versions: Vec<RequiredVersion>,
}

impl Summary {
    /// `resolve` takes a calling folder and a source.
    pub fn new(
        folder: &Path,
        real_folder: PathBuf,
        contents: Contents,
        resolve: impl Fn(&Path, &str) -> Option<Callee>,
    ) -> Self {
        let Contents {
            files,
            called,
            picked,
            variables,
            has_open_source,
            backend,
            reads_remote_state,
            path_words,
            required_versions,
        } = contents;
        let state = StateLocation::of_root(backend.as_ref(), folder);
        let callees = called.iter().filter_map(|source| resolve(folder, source)).collect();
        let mut summary = Self {
            real_folder,
            files,
            callees,
            picked: BTreeSet::new(),
            variables,
            has_open_source,
            state,
            reads_remote_state,
            path_words,
            required_versions,
        };
        // A run's source starts from the module under test, which may be any of the folders just above.
        let subjects = if summary.has_configuration() { 1 } else { MAX_FOLDERS_BELOW_MODULE + 1 };
        for subject in folder.ancestors().take(subjects) {
            summary.picked.extend(picked.iter().filter_map(|source| resolve(subject, source)));
        }
        summary
    }

    pub fn has(&self, is_wanted: impl Fn(FileKind) -> bool) -> bool {
        self.files.iter().any(|file| is_wanted(file.kind))
    }

    pub fn has_configuration(&self) -> bool {
        self.has(FileKind::is_configuration)
    }

    pub fn has_file_named(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.path.ends_with(name))
    }
}

impl Contents {
    pub fn of(module: &Module) -> Self {
        let variables = module.variables().map(|variable| variable.symbol.name().clone()).collect();
        let mut contents = Self { variables, backend: module.backend().cloned(), ..Self::default() };
        contents.reads_remote_state = module.declarations.iter().any(|declared| declared.symbol.is_remote_state());
        for call in module.sourced() {
            match module.constant_argument(call, "source") {
                Some(source) => _ = contents.called.insert(source),
                None => contents.has_open_source = true,
            }
        }
        for file in &module.files {
            contents.files.push(ListedFile::of(file));
            contents.path_words.extend(file.path_words().iter().cloned());
            if file.kind.is_configuration() {
                contents.required_versions.extend(RequiredVersion::all_in(&file.path, file.body()));
            }
            if file.kind == FileKind::Test {
                contents.picked.extend(file.body().blocks_of("run").filter_map(|run| picked_source(run)).cloned());
            }
        }
        contents
    }
}
