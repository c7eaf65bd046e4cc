//! The name that an edit is about, with all its places, and the words in which the edit is refused.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{RefusedEdit, alignment};
use crate::ide::navigation::{Entity, Group, Occurrence};
use crate::module::{LinkedModule, Module, RealFile, Snapshot, SourceFile, Symbol, folder_of};
use crate::syntax::{FileId, Span, TextEdit};

/// What lies outside the snapshot and bears on an edit.
pub trait Surroundings {
    /// A place that may set or read `symbol` in a way that we cannot follow.
    fn use_of(&self, module: &Module, symbol: &Symbol, followed: &Followed) -> Option<OutsideUse>;
    /// Why the file cannot be edited, as the end of a sentence that starts with its name.
    fn obstacle_to_editing(&self, file: &SourceFile) -> Option<&'static str>;
}

/// The surroundings of a snapshot that is all there is.
#[cfg(test)]
pub struct NoSurroundings;

#[cfg(test)]
impl Surroundings for NoSurroundings {
    fn use_of(&self, _: &Module, _: &Symbol, _: &Followed) -> Option<OutsideUse> {
        None
    }

    fn obstacle_to_editing(&self, _: &SourceFile) -> Option<&'static str> {
        None
    }
}

/// The mentions of the name that are understood, each as its file and its offset.
#[derive(Default)]
pub struct Followed(FxHashMap<Arc<Path>, Vec<usize>>);

impl Followed {
    /// Whether one starts in this stretch of the file.
    pub fn has(&self, file: &Path, stretch: Range<usize>) -> bool {
        self.0.get(file).is_some_and(|starts| starts.iter().any(|start| stretch.contains(start)))
    }
}

pub struct OutsideUse {
    /// What uses the name, such as "a script".
    pub user: &'static str,
    pub path: PathBuf,
    pub line: usize,
}

pub(super) struct Subject<'a> {
    pub snapshot: &'a Snapshot,
    pub surroundings: &'a dyn Surroundings,
    /// What is done to the name, such as "rename".
    pub verb: &'static str,
    pub start: Occurrence,
    pub group: Group,
}

impl<'a> Subject<'a> {
    /// Each module that has the name. Stores are left out, since their files are edited through the modules that hold
    /// them.
    pub fn members(&self) -> impl Iterator<Item = (&'a LinkedModule, &Symbol)> {
        self.group.entities.iter().filter_map(|entity| {
            let Entity::Member(module, symbol) = entity else { return None };
            let owner = self.snapshot.get(*module);
            (!self.snapshot.is_store(&owner.module.directory)).then_some((owner, symbol))
        })
    }

    pub fn followed(&self) -> Followed {
        let mut followed = Followed::default();
        for Occurrence { span, .. } in self.group.occurrences.iter().chain(&self.group.namesakes) {
            if let Some(file) = self.snapshot.file(span.file) {
                followed.0.entry(file.path.clone()).or_default().push(span.start as usize);
            }
        }
        followed
    }

    /// Makes one list of edits for each real file, and keeps a formatted file formatted.
    pub fn finish(&self, mut edits: Vec<TextEdit>) -> Result<Vec<TextEdit>, RefusedEdit> {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        let by_file: FxHashMap<FileId, &[TextEdit]> = edits
            .chunk_by(|left, right| left.span.file == right.span.file)
            .map(|all| (all[0].span.file, all))
            .collect();
        let mut by_real_file: FxHashMap<&RealFile, Vec<&SourceFile>> = FxHashMap::default();
        for file in self
            .snapshot
            .files()
            .filter(|file| by_file.contains_key(&file.id()) || self.is_in_a_module(file) && !file.is_generated)
        {
            by_real_file.entry(&file.real).or_default().push(file);
        }
        let mut finished = Vec::new();
        for (file, edits) in by_file.iter().filter_map(|(&file, &edits)| Some((self.snapshot.file(file)?, edits))) {
            let copies = &by_real_file[&file.real];
            // The cursor's own path is preferred, since the editor surely has that one open.
            let edited_copies = copies.iter().filter(|copy| by_file.contains_key(&copy.id()));
            let chosen = edited_copies.min_by_key(|copy| (copy.id() != self.start.span.file, &copy.path));
            if chosen.is_some_and(|chosen| chosen.id() == file.id()) {
                self.check_copies(file, edits, copies, &by_file)?;
                finished.extend(alignment::realigned(self.snapshot, edits));
            }
        }
        finished.sort_by_key(|edit| edit.span);
        Ok(finished)
    }

    fn check_copies(
        &self,
        file: &SourceFile,
        edits: &[TextEdit],
        copies: &[&SourceFile],
        by_file: &FxHashMap<FileId, &[TextEdit]>,
    ) -> Result<(), RefusedEdit> {
        let name = self.shown(&file.path);
        if let Some(obstacle) = self.surroundings.obstacle_to_editing(file) {
            return Err(self.refused(format!("{name} {obstacle}")));
        }
        let is_alike =
            |left: &TextEdit, right: &TextEdit| left.span.range() == right.span.range() && left.text == right.text;
        for copy in copies.iter().filter(|copy| copy.id() != file.id()) {
            let (other, theirs) = (self.shown(&copy.path), by_file.get(&copy.id()).copied().unwrap_or_default());
            if copy.tree.text != file.tree.text {
                return Err(self.refused(format!("{name} and {other} are one file, and are open with different text")));
            }
            let agrees = edits.len() == theirs.len() && edits.iter().zip(theirs).all(|(own, it)| is_alike(own, it));
            if !agrees && self.is_in_a_module(copy) {
                return Err(
                    self.refused(format!("{name} and {other} are one file, which their modules read differently"))
                );
            }
        }
        Ok(())
    }

    fn is_in_a_module(&self, file: &SourceFile) -> bool {
        let subject = self.snapshot.module_of(file.id()).map(|folder| &self.snapshot.subject_of(folder).module);
        subject.is_some_and(|module| module.has_configuration() && !self.snapshot.is_store(&module.directory))
    }

    pub fn refused(&self, reason: String) -> RefusedEdit {
        RefusedEdit(format!("cannot {} `{}`: {reason}", self.verb, self.start.name))
    }

    pub fn refused_at(&self, span: Span, before: &str, after: &str) -> RefusedEdit {
        self.refused(format!("{before} {}{after}", self.location(span)))
    }

    pub fn location(&self, span: Span) -> String {
        location(self.snapshot, self.start.span.file, span)
    }

    pub fn shown(&self, path: &Path) -> String {
        shown(self.snapshot, self.start.span.file, path)
    }
}

/// Writes `path:line`, for a user who is in the file `origin`.
pub fn location(snapshot: &Snapshot, origin: FileId, span: Span) -> String {
    let Some(file) = snapshot.file(span.file) else { return String::new() };
    format!("{}:{}", shown(snapshot, origin, &file.path), file.tree.rope().byte_to_line(span.start as usize) + 1)
}

/// The path from the nearest folder that it shares with the file `origin`.
pub fn shown(snapshot: &Snapshot, origin: FileId, path: &Path) -> String {
    let origin = snapshot.file(origin).map(|origin| folder_of(&origin.path));
    let relative = origin.and_then(|origin| origin.ancestors().find_map(|folder| path.strip_prefix(folder).ok()));
    relative.unwrap_or(path).display().to_string()
}
