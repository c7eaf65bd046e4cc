//! Decides which text of a file may spell out a secret. Whatever shows a user's text asks here first.
//!
//! A value that is worked out carries a mark instead, which [`Value::render`](crate::value::Value::render) obeys.

mod body;
mod broken;
mod data;
mod flow;
mod message;
mod names;
mod search;
#[cfg(test)]
mod tests;
mod values;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::module::{DataFile, Declaration, FileKind, Snapshot, SourceFile, starts_afresh};
use crate::syntax::{FileId, Span};
use crate::value::{Kind, Marks, Value};
use flow::FlowSearch;
pub use names::suggests_secret;
use search::Search;

/// The marks that a variable or output gives its value.
pub fn secrecy_of(declaration: &Declaration) -> Marks {
    Marks { sensitive: declaration.is_secret(), ..Marks::default() }
}

/// Finds secrets on demand. It searches only the parts of files that it is asked about, and each of them once.
///
/// A file may be another version of the snapshot's file with its id, as long as it is the only version asked about.
pub struct Secrets<'a> {
    snapshot: &'a Snapshot,
    sections: RefCell<FxHashMap<FileId, Rc<[Section]>>>,
    flows: FlowSearch,
}

/// A top-level block and all that follows it up to the next, since a syntax error can cut a block short.
struct Section {
    span: Span,
    /// The section's indexes among the file's top-level items.
    items: Range<usize>,
    found: OnceCell<Found>,
}

/// What a search of a section found. The spans of each list are in order and do not overlap.
struct Found {
    hidden: Vec<Span>,
    /// The references whose values go into a secret. Their text may be shown.
    references: Vec<Span>,
}

impl<'a> Secrets<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, sections: RefCell::default(), flows: FlowSearch::Followed(RefCell::default()) }
    }

    /// Finds the secrets for what an editor shows beside the text itself. It does not hide local values and variables
    /// that only go into a secret, which spares a search of the whole module.
    pub fn for_editor(snapshot: &'a Snapshot) -> Self {
        Self { flows: FlowSearch::Ignored, ..Self::new(snapshot) }
    }

    /// Hides all that [`Self::new`] does, and more, with no search of the whole module. What it shows is safe to show.
    pub fn at_worst(snapshot: &'a Snapshot) -> Self {
        Self { flows: FlowSearch::Assumed, ..Self::new(snapshot) }
    }

    /// The stretches of text to hide that overlap `span`, in order.
    pub fn overlapping(&self, file: &SourceFile, span: Span) -> Vec<Span> {
        self.select(file, span, |found| &found.hidden)
    }

    /// Whether the value of the expression at `span` has to stay hidden, even if nothing marks it.
    pub fn hides_value(&self, file: &SourceFile, span: Span) -> bool {
        !self.overlapping(file, span).is_empty() || !self.select(file, span, |found| &found.references).is_empty()
    }

    fn select(&self, file: &SourceFile, span: Span, list: fn(&Found) -> &[Span]) -> Vec<Span> {
        if file.kind == FileKind::Data {
            return data::secret_lines(file, span);
        }
        // Nothing is known to be safe in a file that belongs to no folder.
        let Some(linked) = self.snapshot.reader_of(file.id()) else { return vec![span] };
        let sections = self.sections.borrow_mut().entry(file.id()).or_insert_with(|| sections_of(file)).clone();
        let mut selected = Vec::new();
        for section in overlapping(&sections, span, |section| section.span) {
            let found = section.found.get_or_init(|| {
                let mut search = Search::new(self, linked, file);
                search.section(section.span, &file.body().items[section.items.clone()]);
                Found { hidden: merged(search.hidden), references: merged(search.references) }
            });
            selected.extend(overlapping(list(found), span, |span| *span));
        }
        selected
    }

    /// Whether any of the text at a span of the snapshot has to stay hidden.
    pub fn touch(&self, span: Span) -> bool {
        self.snapshot.file(span.file).is_none_or(|file| !self.overlapping(file, span).is_empty())
    }

    /// Marks the parts of a value whose text, in a value file or a table, has to stay hidden.
    pub fn with_outside_secrets_marked(&self, value: &Value) -> Value {
        let is_hidden = |span: Span| {
            self.snapshot.file(span.file).is_some_and(|file| !file.kind.is_configuration()) && self.touch(span)
        };
        let mut marked = value.clone();
        match &mut marked.kind {
            Kind::List(_, parts) | Kind::Set(_, parts) | Kind::Tuple(parts) => {
                *parts = parts.iter().map(|part| self.with_outside_secrets_marked(part)).collect();
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                for (name, field) in Arc::make_mut(fields).iter_mut() {
                    // A column of a CSV file has its name on another line.
                    field.marks.sensitive |= suggests_secret(name)
                        && field.origin.is_some_and(|it| self.snapshot.data_files.get(it.file).is_some());
                    *field = self.with_outside_secrets_marked(field);
                }
            }
            Kind::String(text) if value.as_file().is_some() => marked.marks.sensitive |= data::may_hold_secret(text),
            _ => marked.marks.sensitive |= value.origin.is_some_and(is_hidden),
        }
        marked
    }

    /// Like [`Self::masked`], for the line of a finding at `place`. Where the other values of a table go is not known,
    /// so none of them shows.
    pub fn excerpt(&self, file: &SourceFile, range: Range<usize>, place: Span) -> String {
        let masked = self.masked(file, range.clone());
        let is_template = self.snapshot.data_files.get(file.id()).is_some_and(DataFile::is_template);
        if file.kind != FileKind::Data || is_template {
            return masked;
        }
        data::narrowed(
            &masked,
            (place.start as usize).saturating_sub(range.start)..(place.end as usize).saturating_sub(range.start),
        )
    }

    /// The text in `range`, with a star for each hidden byte. Its offsets and line breaks stay as they are.
    pub fn masked(&self, file: &SourceFile, range: Range<usize>) -> String {
        let text = &file.tree.text;
        let (mut masked, mut done) = (String::with_capacity(range.len()), range.start);
        for hidden in self.overlapping(file, Span::new(file.id(), range.start as u32, range.end as u32)) {
            let start = text.floor_char_boundary(hidden.start as usize).max(done);
            let end = text.ceil_char_boundary(hidden.end as usize).clamp(start, range.end);
            masked += &text[done..start];
            masked.extend(text[start..end].bytes().map(|byte| if b"\r\n".contains(&byte) { byte.into() } else { '*' }));
            done = end;
        }
        masked + &text[done..range.end]
    }
}

fn sections_of(file: &SourceFile) -> Rc<[Section]> {
    let items = &file.body().items;
    // The items that JSON's properties stand for may overlap, so a JSON file is one section.
    let is_json = file.is_json();
    let later = (1..items.len()).filter(|&index| !is_json && starts_afresh(file, &items[index]));
    let mut cuts = vec![(0, 0)];
    cuts.extend(later.map(|index| (index, items[index].span().start)));
    cuts.push((items.len(), file.tree.text.len() as u32));
    let section = |pair: &[(usize, u32)]| Section {
        span: Span::new(file.id(), pair[0].1, pair[1].1),
        items: pair[0].0..pair[1].0,
        found: OnceCell::new(),
    };
    cuts.windows(2).map(section).collect()
}

/// The elements of `all` that overlap `span`. They must be in order and must not overlap one another.
fn overlapping<T>(all: &[T], span: Span, span_of: impl Fn(&T) -> Span) -> &[T] {
    let later = &all[all.partition_point(|other| span_of(other).end <= span.start)..];
    &later[..later.partition_point(|other| span_of(other).start < span.end)]
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| span.start < span.end);
    spans.sort();
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}
