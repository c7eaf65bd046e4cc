//! A snapshot of files that are given as one text, as in a rule's example.
//!
//! A line `#- path` starts a file; text before any such line is `main.tf`.
//! A line `#- path -> target` is a symbolic link to an earlier file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::releases::{Runtime, Sign, VERSION_FILES};
use super::{
    Answer, Callee, Contents, DataFile, Disk, FileKind, LOCK_FILE, Layout, Listing, Loader, Module, Question, RealFile,
    Relations, Snapshot, SourceFile, StateLocation, Summary, Unlinked, folder_of, local_source,
};
use super::{ModuleReleases, RegistryModule, RemoteSource, module_constraints};
use crate::schema::{Address, Constraints, LockFile, Provider, Version};
use crate::syntax::{FileId, Span, TextEdit};

/// The folder that the paths are taken to be in.
const ROOT: &str = "/project";
/// No settings are read, so a folder of this name is taken to be a pack.
const PACK: &str = "policy";
/// Its folders `NAMESPACE/NAME/SYSTEM/VERSION` stand for what the registry lists.
const REGISTRY: &str = ".terraform/registry";

pub struct InMemory {
    pub snapshot: Snapshot,
    /// By their ids.
    pub files: Vec<Arc<SourceFile>>,
}

impl InMemory {
    pub fn read(text: &str) -> Result<Self> {
        let mut files: Vec<Arc<SourceFile>> = Vec::new();
        for (id, (header, own_text)) in (0..).map(FileId).zip(split_files(text)) {
            let (name, target) = header.split_once(" -> ").unwrap_or((header, header));
            let [path, target] = [name, target].map(|name| Arc::<Path>::from(Path::new(ROOT).join(name)));
            let is_version_file = VERSION_FILES.iter().any(|name| path.ends_with(name));
            ensure!(path.extension().is_some() || is_version_file, "`{name}` is not the name of a file");
            let kind = FileKind::of(&path).unwrap_or(FileKind::Data);
            let linked = files.iter().find(|file| file.path == target);
            let text = linked.map_or(own_text, |file| file.tree.text.to_string());
            files.push(Arc::new(SourceFile::parse(id, path, kind, &text).stored_as(RealFile::at(target))));
        }
        let folders = Folders::of(&files);
        let directories: Vec<PathBuf> = folders.modules.iter().map(|module| module.directory.clone()).collect();
        Ok(Self { snapshot: Snapshot::link(&directories, &folders), files })
    }

    /// `path:line`, with lines from 1.
    pub fn place(&self, span: Span) -> String {
        let Some(file) = self.files.get(span.file.0 as usize) else { return String::new() };
        let line = file.tree.text[..span.start as usize].matches('\n').count() + 1;
        format!("{}:{line}", name_of(file))
    }

    /// The text that these files would be read from after the edits.
    pub fn edited(&self, edits: &[TextEdit]) -> String {
        let mut edits = edits.to_vec();
        edits.sort_by_key(|edit| edit.span);
        let mut all = String::new();
        for file in &self.files {
            let mut text = file.tree.text.to_string();
            for edit in edits.iter().rev().filter(|edit| edit.span.file == file.id()) {
                text.replace_range(edit.span.range(), &edit.text);
            }
            all += &format!("#- {}\n{}\n", name_of(file), text.trim_end());
        }
        all
    }

    #[cfg(test)]
    pub fn layout(&self) -> Layout {
        Folders::of(&self.files).layout
    }
}

/// Each file's header and text.
pub(super) fn split_files(text: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    for line in text.strip_prefix('\n').unwrap_or(text).split_inclusive('\n') {
        match (line.strip_prefix("#- "), files.last_mut()) {
            (Some(header), _) => files.push((header.trim(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => files.push(("main.tf", line.to_owned())),
        }
    }
    files
}

fn name_of(file: &SourceFile) -> std::path::Display<'_> {
    file.path.strip_prefix(ROOT).unwrap_or(&file.path).display()
}

struct Folders {
    modules: Vec<Arc<Module>>,
    layout: Layout,
    disk: Arc<Texts>,
}

struct Texts(Vec<Arc<SourceFile>>);

impl Disk for Texts {
    fn answer(&self, path: &Path, question: Question) -> Answer {
        let mut listing = Listing::default();
        for file in &self.0 {
            let Ok(below) = file.path.strip_prefix(path) else { continue };
            match (Vec::from_iter(below.iter().map(|name| name.to_string_lossy())).as_slice(), question) {
                ([], Question::Text) => return Answer::Text(Arc::new(DataFile::new(file.clone()))),
                ([], _) => return Answer::File,
                ([name], _) => listing.files.insert(name.as_ref().into()),
                ([name, ..], _) => listing.folders.insert(name.as_ref().into()),
            };
        }
        match question {
            _ if !path.starts_with(ROOT) => Answer::Hidden,
            _ if listing == Listing::default() => Answer::Absent,
            Question::Listing => Answer::Listing(Arc::new(listing)),
            Question::Entry | Question::Text => Answer::Folder,
        }
    }
}

impl Folders {
    fn of(files: &[Arc<SourceFile>]) -> Self {
        let mut folders =
            Self { modules: Vec::new(), layout: Layout::default(), disk: Arc::new(Texts(files.to_vec())) };
        let files = Vec::from_iter(files.iter().filter(|file| file.kind != FileKind::Data).cloned());
        for directory in BTreeSet::from_iter(files.iter().map(|file| folder_of(&file.path))) {
            let own = files.iter().filter(|file| folder_of(&file.path) == directory).cloned().collect();
            let module = Module::new(directory, own);
            let callee = |folder: PathBuf| Callee { real_folder: folder.clone(), folder };
            let resolve = |caller: &Path, source: &str| local_source(caller, source).map(callee);
            let summary = Summary::new(directory, directory.to_owned(), Contents::of(&module), resolve);
            folders.layout.record(directory, summary);
            folders.modules.push(Arc::new(module));
        }
        folders
    }

    fn runtimes(&self, directory: &Path) -> Vec<Runtime> {
        let file_at = |path: PathBuf| self.disk.0.iter().find(|file| *file.path == *path);
        let named_in =
            |folder: &Path| Sign::in_version_files(|name| Some(file_at(folder.join(name))?.tree.text.to_string()));
        let around = |root: &Path| {
            let locked = file_at(root.join(LOCK_FILE)).map(|file| Sign::in_lock_file(&file.tree));
            locked.into_iter().chain(root.ancestors().map(named_in).find(|signs| !signs.is_empty())).flatten().collect()
        };
        self.layout.partial_runtimes(directory).into_iter().map(|runtime| runtime.finish(&[], around)).collect()
    }

    fn lock_file(&self, root: &Path) -> Option<LockFile> {
        let module = self.module(root)?;
        module.files.iter().find(|file| file.path.ends_with(LOCK_FILE)).map(|file| LockFile::read(&file.tree))
    }
}

impl Loader for Folders {
    fn module(&self, directory: &Path) -> Option<Arc<Module>> {
        self.modules.iter().find(|module| module.directory == directory).cloned()
    }

    fn explain_absence(&self, _: &Path, _: &str) -> Unlinked {
        Unlinked::Empty
    }

    fn relations(&self, directory: &Path) -> Relations {
        let read = |path: &Path| self.disk.0.iter().find(|file| *file.path == *path).cloned();
        let environments =
            self.layout.discover_environments(directory).into_iter().map(|found| found.load(read)).collect();
        Relations {
            is_pack: directory.ends_with(PACK),
            environments,
            runtimes: self.runtimes(directory),
            ..self.layout.relations(directory)
        }
    }

    fn state_owners(&self, location: &StateLocation) -> Vec<PathBuf> {
        self.layout.roots_with_state(location).map(Path::to_owned).collect()
    }

    fn disk(&self) -> Arc<dyn Disk> {
        self.disk.clone()
    }

    fn has_lock_file(&self, root: &Path) -> bool {
        self.lock_file(root).is_some()
    }

    fn installed_module(&self, root: &Path, key: &str, _: &str, _: Option<&str>) -> Option<PathBuf> {
        Some(root.join(".terraform/modules").join(key))
    }

    fn registry_module(&self, _: &Path, source: &str, version: Option<&str>) -> Option<RegistryModule> {
        let source = RemoteSource::parse(source)?;
        let top = Path::new(ROOT).join(REGISTRY).join(&source.location);
        let folders = self.modules.iter().filter_map(|module| module.directory.strip_prefix(&top).ok()?.to_str());
        let mut all = Vec::from_iter(folders.filter_map(|name| Version::parse(name).ok()));
        all.sort_by(|left, right| right.cmp(left));
        let releases =
            ModuleReleases::among(source.package()?, &all, &module_constraints(version.unwrap_or_default())?)?;
        Some(RegistryModule { interface: releases.selected.as_ref().map(|it| top.join(it.to_string())), releases })
    }

    fn provider(&self, root: &Path, address: &Address, constraints: &Constraints) -> Arc<Provider> {
        let lock_file = self.lock_file(root);
        let locked = lock_file.as_ref().and_then(|lock_file| Some(&lock_file.selection(address)?.version));
        Arc::new(Provider::resolve(address.clone(), constraints, locked, None))
    }
}
