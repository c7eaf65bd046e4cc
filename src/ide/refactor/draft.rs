//! Gathers the edits of a refactoring, and checks that each file can take them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::located::LocatedExpr;
use super::{Change, Refusable, Selection, layout, naming, refuse};
use crate::ide::lexemes::{end_of_line, is_on_one_line};
use crate::ide::navigation::Occurrence;
use crate::ide::rename::{Inquiry, Surroundings, shown};
use crate::module::{Declaration, LinkedModule, Snapshot, SourceFile, Symbol};
use crate::rules::{RESERVED_VARIABLES, edits};
use crate::syntax::{Block, FileId, Item, Name, Span, TextEdit};

/// How many names are tried for one declaration.
const MAX_NAMES: usize = 20;

/// New text needs no indentation, and may end its lines in any way: [`layout`] sees to both.
pub(super) struct Draft<'a, 's> {
    pub snapshot: &'a Snapshot,
    selection: Selection<'a>,
    surroundings: &'s dyn Surroundings,
    edits: Vec<TextEdit>,
    /// The blocks to add at the end of each file.
    appended: BTreeMap<FileId, Vec<String>>,
    /// The lines to add to each block, by its span.
    arguments: BTreeMap<Span, (&'a Block, Vec<String>)>,
    new_files: Vec<(PathBuf, String)>,
    /// What the draft declares in each folder.
    reserved: FxHashSet<(&'a Path, Symbol)>,
}

impl<'a, 's> Draft<'a, 's> {
    pub fn new(selection: Selection<'a>, surroundings: &'s dyn Surroundings) -> Self {
        let (edits, appended, arguments, new_files, reserved) = Default::default();
        Self { snapshot: selection.snapshot, selection, surroundings, edits, appended, arguments, new_files, reserved }
    }

    pub fn push(&mut self, edit: TextEdit) {
        self.edits.push(edit);
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.push(TextEdit::replace(span, text));
    }

    pub fn insert_before(&mut self, span: Span, text: impl Into<String>) {
        self.push(TextEdit::insert(span.file, span.start, text));
    }

    pub fn insert_after(&mut self, span: Span, text: impl Into<String>) {
        self.push(TextEdit::insert(span.file, span.end, text));
    }

    pub fn create(&mut self, path: PathBuf, text: String) {
        self.new_files.push((path, text));
    }

    /// Adds a top-level block to the file where the module keeps those of its kind.
    pub fn declare(&mut self, linked: &LinkedModule, kind: &str, block: String) -> Refusable {
        let Some(home) = edits::home_of(self.snapshot, &linked.module, kind, self.selection.file) else {
            let folder = linked.module.directory.file_name().unwrap_or_default().display();
            return refuse(format!("no file in the folder `{folder}` can take a new `{kind}` block"));
        };
        self.appended.entry(home.id()).or_default().push(block);
        Ok(())
    }

    pub fn add_argument(&mut self, block: &'a Block, name: &str, value: &str) {
        self.arguments.entry(block.span).or_insert((block, Vec::new())).1.push(format!("{name} = {value}"));
    }

    /// Notes that the draft declares `symbol`. Returns whether it had not done so before.
    pub fn reserve(&mut self, linked: &'a LinkedModule, symbol: Symbol) -> bool {
        self.reserved.insert((linked.module.directory.as_path(), symbol))
    }

    /// Reserves the first of the `wanted` names that is vacant, or else the last one with a number.
    pub fn vacant_name(
        &mut self,
        linked: &'a LinkedModule,
        symbol_of: fn(Name) -> Symbol,
        wanted: &[String],
    ) -> Refusable<Name> {
        let mut outcome = refuse("no name is free for the new declaration");
        for name in naming::alternatives(wanted).take(MAX_NAMES) {
            let symbol = symbol_of(name.clone());
            match self.check_vacant(linked, &symbol) {
                Ok(()) if self.reserve(linked, symbol) => return Ok(name),
                Ok(()) => {}
                Err(refusal) => outcome = Err(refusal),
            }
        }
        outcome
    }

    pub fn check_vacant(&self, linked: &LinkedModule, symbol: &Symbol) -> Refusable {
        self.inquiry("add").check_vacant(linked, symbol)
    }

    /// Every place that names a declaration. It is refused if there may be others, which cannot be followed.
    pub fn mentions(
        &self,
        verb: &'static str,
        linked: &LinkedModule,
        declaration: &Declaration,
    ) -> Refusable<Vec<Occurrence>> {
        if declaration.has_overrides {
            return refuse(format!("an override file changes `{}`", declaration.symbol));
        }
        self.inquiry(verb).mentions(linked, &declaration.symbol)
    }

    /// The reference that holds the name at `span`. One in JSON or in quotes is refused, since it cannot be rewritten.
    pub fn reader_at(&self, span: Span) -> Refusable<LocatedExpr<'a>> {
        match LocatedExpr::at(self.snapshot, span) {
            Some(found) if !found.place.file.is_json() && found.expr().as_reference().is_some() => Ok(found),
            _ => {
                let location = self.location(span);
                refuse(format!("the reference at {location} is in JSON or in quotes, and would have to change"))
            }
        }
    }

    pub fn inquiry(&self, verb: &'static str) -> Inquiry<'_> {
        Inquiry { snapshot: self.snapshot, surroundings: self.surroundings, verb, origin: self.selection.span }
    }

    pub fn location(&self, span: Span) -> String {
        self.selection.location(span)
    }

    fn shown(&self, path: &Path) -> String {
        shown(self.snapshot, self.selection.span.file, path)
    }

    pub fn finish(mut self) -> Refusable<Change> {
        let mut edits = std::mem::take(&mut self.edits);
        for (&file, blocks) in &self.appended {
            edits.push(appending(self.editable(file)?, blocks));
        }
        for (block, lines) in self.arguments.values() {
            edits.extend(adding_arguments(self.editable(block.span.file)?, block, lines));
        }
        edits.sort_by_key(|edit| edit.span);

        let mut change = Change { edits: Vec::new(), new_files: Vec::new() };
        for of_file in edits.chunk_by(|left, right| left.span.file == right.span.file) {
            let file = self.editable(of_file[0].span.file)?;
            match layout::edited(&file.tree, of_file) {
                Some(edits) => change.edits.extend(edits),
                None => return self.refuse_invalid(&file.path),
            }
        }
        for (path, text) in &self.new_files {
            match layout::new_file(&self.selection.file.tree, text) {
                Some(text) => change.new_files.push((path.clone(), text)),
                None => return self.refuse_invalid(path),
            }
        }
        if change.edits.is_empty() { refuse("there is nothing left to change") } else { Ok(change) }
    }

    fn refuse_invalid(&self, path: &Path) -> Refusable<Change> {
        refuse(format!("{} would not be valid after the edit", self.shown(path)))
    }

    fn editable(&self, id: FileId) -> Refusable<&'a SourceFile> {
        let (Some(file), Some(linked)) = (self.snapshot.file(id), self.snapshot.module_of(id)) else {
            return refuse("a file outside the workspace would have to change");
        };
        let is_twin = |other: &SourceFile| {
            other.id() != id && other.kind.is_configuration() && other.path.file_stem() == file.path.file_stem()
        };
        let obstacle = match self.surroundings.obstacle_to_editing(file) {
            Some(obstacle) => obstacle,
            None if linked.installed => "belongs to an installed module",
            None if file.is_json() => "is JSON",
            None if !file.tree.errors.is_empty() => "has a syntax error",
            None if !self.snapshot.copies_of(file).is_empty() => "is a part of other modules too",
            None if linked.module.files.iter().any(|other| is_twin(other)) => "has both a `.tf` and a `.tofu` version",
            None => return Ok(file),
        };
        refuse(format!("{} would have to change, and it {obstacle}", self.shown(&file.path)))
    }
}

fn appending(file: &SourceFile, blocks: &[String]) -> TextEdit {
    let (text, kept) = (&file.tree.text, file.tree.text.trim_end());
    let gap = if kept.trim_start_matches('\u{feff}').is_empty() { "" } else { "\n\n" };
    let end = Span::new(file.id(), kept.len() as u32, text.len() as u32);
    TextEdit::replace(end, format!("{gap}{}\n", blocks.join("\n\n")))
}

/// Adds lines to a block. The edits only insert, so that others can change the block's arguments too.
fn adding_arguments(file: &SourceFile, block: &Block, lines: &[String]) -> Vec<TextEdit> {
    let (body, lines) = (block.body.span, lines.join("\n"));
    let insert = |offset: u32, text: String| TextEdit::insert(file.id(), offset, text);
    if is_on_one_line(file, block) {
        let opening = block.body.items.first().map(|_| insert(body.start, "\n".into()));
        return opening.into_iter().chain([insert(body.end, format!("\n{lines}\n"))]).collect();
    }
    // A call's inputs stay together, apart from any `depends_on` at its end.
    let is_input = |item: &&Item| block.kind.name != "module" || !RESERVED_VARIABLES.contains(&&*item.name().name);
    let arguments = || block.body.items.iter().filter(|item| item.as_attribute().is_some());
    let last = arguments().rfind(is_input).or_else(|| arguments().next_back());
    vec![insert(end_of_line(file, last.map_or(body.start, |last| last.span().end)), format!("\n{lines}"))]
}
