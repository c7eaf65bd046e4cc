//! Snapshots from text, for tests.
//!
//! A line `#- path` starts a file; text before any such line is `main.tf`. `$0` marks the cursor.

#![allow(clippy::unwrap_used, reason = "a faulty fixture should fail its test")]
#![cfg_attr(fuzzing, allow(dead_code, reason = "the fuzz targets need no cursor"))]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileKind, LinkedModule, Loader, Module, Snapshot, SourceFile};
use crate::schema::{Address, Constraints, LockFile, Provider};
use crate::syntax::{FileId, Span};

pub struct Fixture {
    pub snapshot: Snapshot,
    pub files: Vec<Arc<SourceFile>>,
    cursor: Option<Span>,
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        let mut texts: Vec<(&str, String)> = Vec::new();
        for line in text.strip_prefix('\n').unwrap_or(text).split_inclusive('\n') {
            match (line.strip_prefix("#- "), texts.last_mut()) {
                (Some(path), _) => texts.push((path.trim(), String::new())),
                (None, Some((_, text))) => text.push_str(line),
                (None, None) => texts.push(("main.tf", line.to_owned())),
            }
        }
        let (mut files, mut cursor) = (Vec::new(), None);
        for (id, (name, text)) in (0..).map(FileId).zip(texts) {
            cursor = cursor.or(text.find("$0").map(|offset| Span::at(id, offset as u32)));
            let path = Path::new("/project").join(name);
            let kind = FileKind::of(&path).unwrap();
            files.push(Arc::new(SourceFile::parse(id, path.into(), kind, &text.replace("$0", ""))));
        }
        let mut directories: Vec<PathBuf> = files.iter().map(|file| file.path.parent().unwrap().to_owned()).collect();
        directories.sort();
        directories.dedup();
        let module_in = |directory: &PathBuf| {
            let own = files.iter().filter(|file| file.path.parent() == Some(directory)).cloned().collect();
            Arc::new(Module::new(directory, own))
        };
        let snapshot = Snapshot::link(&directories, &Folders(directories.iter().map(module_in).collect()));
        Self { snapshot, files, cursor }
    }

    pub fn cursor(&self) -> Span {
        self.cursor.expect("the fixture has no `$0`")
    }

    /// The module of the first file.
    pub fn module(&self) -> &LinkedModule {
        self.snapshot.module_of(FileId(0)).unwrap()
    }

    /// `path:line`, with lines from 1.
    pub fn place(&self, span: Span) -> String {
        let file = &self.files[span.file.0 as usize];
        let line = file.tree.text[..span.start as usize].matches('\n').count() + 1;
        format!("{}:{line}", file.path.strip_prefix("/project").unwrap().display())
    }

    pub fn text(&self, span: Span) -> &str {
        self.files[span.file.0 as usize].tree.slice(span)
    }
}

struct Folders(Vec<Arc<Module>>);

impl Folders {
    fn lock_file(&self, root: &Path) -> Option<LockFile> {
        let module = self.module(root)?;
        module
            .files
            .iter()
            .find(|file| file.path.ends_with(".terraform.lock.hcl"))
            .map(|file| LockFile::read(&file.tree))
    }
}

impl Loader for Folders {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        self.0.iter().find(|module| module.directory == directory).cloned()
    }

    fn has_lock_file(&self, root: &Path) -> bool {
        self.lock_file(root).is_some()
    }

    fn installed_module(&self, root: &Path, key: &str, _: &str, _: Option<&str>) -> Option<PathBuf> {
        Some(root.join(".terraform/modules").join(key))
    }

    fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider> {
        let lock_file = self.lock_file(root);
        let locked = lock_file.as_ref().and_then(|lock_file| Some(&lock_file.selection(address)?.version));
        Arc::new(Provider::resolve(address.clone(), constraints, locked, None))
    }
}
