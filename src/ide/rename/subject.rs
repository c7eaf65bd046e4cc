//! The name that an edit is about, with all its places, and the words in which the edit is refused.

use std::path::Path;

use super::{Followed, RefusedEdit, Surroundings};
use crate::ide::navigation::{Entity, Group, Occurrence};
use crate::module::{LinkedModule, Snapshot, Symbol, folder_of};
use crate::syntax::{FileId, Span};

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
                followed.add(file, span.start);
            }
        }
        followed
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
