//! Removes an unused declaration, with its overrides and with every argument and key that sets it.

use super::subject::Subject;
use super::{Refusable, Surroundings, subject_at};
use crate::ide::navigation::{Occurrence, Role, Scanner};
use crate::module::{FileKind, Snapshot, SourceFile, written_inputs};
use crate::rules::edits::remove_item;
use crate::syntax::{Expr, Ident, Span, TextEdit, span_around};

/// Removes the declaration whose name is at `name`.
pub fn remove(snapshot: &Snapshot, surroundings: &dyn Surroundings, name: Span) -> Refusable<Vec<TextEdit>> {
    let subject = subject_at(snapshot, surroundings, &mut Scanner::new(snapshot), name, "remove")?;
    subject.check_each_place()?;
    for (owner, symbol) in subject.members() {
        subject.check_broken_files(owner, symbol)?;
        subject.check_unfollowed(owner, symbol)?;
    }
    let (givers, readers): (Vec<&Occurrence>, _) =
        subject.group.occurrences.iter().partition(|it| matches!(it.role, Role::Declaration | Role::Assignment));
    let mut edits = givers.into_iter().map(|giver| removal_of(&subject, giver.span)).collect::<Result<Vec<_>, _>>()?;
    merge_overlapping(&mut edits);
    // A read inside removed text, as in a variable's own validation, does no harm.
    let removed: Vec<Span> = edits.iter().map(|edit| edit.span).collect();
    match readers.iter().find(|reader| span_around(&removed, reader.span).is_none()) {
        Some(reader) => Err(subject.refused_at(reader.span, "it is read at", "")),
        None => subject.finish(edits),
    }
}

/// Sorts removals and joins those that overlap. Two neighbours may both take the blank line between them.
fn merge_overlapping(removals: &mut Vec<TextEdit>) {
    removals.sort_by_key(|removal| removal.span);
    removals.dedup_by(|later, earlier| {
        let overlaps = later.span.file == earlier.span.file && later.span.start < earlier.span.end;
        if overlaps {
            earlier.span.end = earlier.span.end.max(later.span.end);
        }
        overlaps
    });
}

fn removal_of(subject: &Subject, name: Span) -> Refusable<TextEdit> {
    let in_json = || subject.refused_at(name, "it is written in JSON at", "");
    let module = &subject.snapshot.module_of(name.file).ok_or_else(in_json)?.module;
    let file = module.file(name.file).filter(|file| !file.is_json()).ok_or_else(in_json)?;
    if let Some((_, value)) = inputs_in(file).into_iter().find(|(key, _)| key.span == name) {
        let lines = lines_of_input(file, name, value);
        let lines = lines.ok_or_else(|| subject.refused_at(name, "it shares its line with other inputs at", ""))?;
        return Ok(remove_item(module, lines));
    }
    let item = module.items_around(name).last().ok_or_else(in_json)?;
    Ok(remove_item(module, item.span()))
}

/// The keys of each `inputs` in a Terragrunt file or in a stack's.
fn inputs_in(file: &SourceFile) -> Vec<(Ident, &Expr)> {
    match file.kind {
        FileKind::Foreign => file.written_inputs(),
        kind if kind.is_of_stack() => file.body().blocks().flat_map(|block| written_inputs(block)).collect(),
        _ => Vec::new(),
    }
}

/// The input from its key to the end of its last line. Returns `None` unless it has those lines to itself.
fn lines_of_input(file: &SourceFile, name: Span, value: &Expr) -> Option<Span> {
    let text = &file.tree.text;
    let start = text[..name.start as usize].trim_end_matches('"').len();
    let end = file.tree.line_end(value.span.end);
    let rest = text[value.span.end as usize..end as usize].trim_start_matches([' ', '\t', ',']);
    let stands_alone =
        text[..start].trim_end_matches([' ', '\t']).ends_with('\n') && (rest.is_empty() || rest.starts_with('#'));
    stands_alone.then_some(Span::new(name.file, start as u32, end))
}
