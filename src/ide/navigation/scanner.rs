//! Searches the snapshot for occurrences, and reads only the items that can hold them.

use super::outputs::OutputFlow;
use super::scan::Scan;
use super::{Entity, Occurrence};
use crate::module::{FileKind, ModuleId, Snapshot, SourceFile};
use crate::syntax::{Ident, Item, Span};

pub struct Scanner<'a> {
    snapshot: &'a Snapshot,
    flow: OutputFlow<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, flow: OutputFlow::new(snapshot) }
    }

    /// The occurrences at the cursor. There are several where a name stands for several things, such as a test file's
    /// variable that two modules take.
    pub fn at(&mut self, cursor: Span) -> Vec<Occurrence> {
        let Some(linked) = self.snapshot.module_of(cursor.file) else { return Vec::new() };
        let is_here = |name: &Ident| name.span.contains(cursor);
        match linked.module.file(cursor.file) {
            // In JSON, a block's labels may lie outside it.
            Some(file) if file.is_json() => self.scan(file, &file.body().items, is_here),
            Some(file) => self.scan(file, linked.module.items_around(cursor).next(), is_here),
            None => Vec::new(),
        }
    }

    /// The occurrences of one name in a file, whatever they stand for, in source order.
    pub fn mentions(&mut self, file: &'a SourceFile, name: &str) -> Vec<Occurrence> {
        let is_json = file.is_json();
        let items = file.body().items.iter().filter(|item| is_json || file.tree.slice(item.span()).contains(name));
        self.scan(file, items, |mention| mention.name == name)
    }

    /// The mentions of a name in all files.
    pub fn named(&mut self, name: &str) -> Vec<Occurrence> {
        self.snapshot.files().flat_map(|file| self.mentions(file, name)).collect()
    }

    /// The mentions of an occurrence's name, in the files that can refer to its entity.
    pub fn named_like(&mut self, start: &Occurrence) -> Vec<Occurrence> {
        match (&start.entity, self.snapshot.file(start.span.file)) {
            (Entity::Bound(_) | Entity::Run(..), Some(file)) => self.mentions(file, &start.name),
            _ => self.named(&start.name),
        }
    }

    /// A place where a whole instance of the module goes somewhere that its outputs cannot be followed.
    pub fn lost_track_of(&mut self, module: ModuleId) -> Option<Span> {
        let snapshot = self.snapshot;
        let has_calls = |file: &SourceFile| snapshot.module_of(file.id()).is_some_and(|own| !own.children.is_empty());
        let may_hold_instances =
            |file: &SourceFile| matches!(file.kind, FileKind::Test | FileKind::Components) || has_calls(file);
        for file in snapshot.files().filter(|file| may_hold_instances(file)) {
            // No occurrence is wanted: the scan is only there to feed the flow.
            self.scan(file, &file.body().items, |_| false);
        }
        self.flow.lost_track_of(self.snapshot.get(module))
    }

    fn scan(
        &mut self,
        file: &'a SourceFile,
        items: impl IntoIterator<Item = &'a Item>,
        is_wanted: impl Fn(&Ident) -> bool,
    ) -> Vec<Occurrence> {
        let Some(mut scan) = Scan::new(self.snapshot, file, &is_wanted) else { return Vec::new() };
        items.into_iter().for_each(|item| scan.item(item, &mut self.flow));
        scan.found.sort();
        scan.found.dedup();
        scan.found
    }
}
