//! Removes an unused declaration, with its overrides and with every argument and key that sets it.

use super::subject::{Subject, Surroundings};
use super::{RefusedEdit, subject_at};
use crate::ide::navigation::{Occurrence, Role, Scanner};
use crate::module::{FileKind, Snapshot, SourceFile, span_around, written_inputs};
use crate::rules::edits::remove_item;
use crate::syntax::{Expr, Ident, Span, TextEdit};

/// Removes the declaration whose name is at `name`.
pub fn remove(snapshot: &Snapshot, surroundings: &dyn Surroundings, name: Span) -> Result<Vec<TextEdit>, RefusedEdit> {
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

fn removal_of(subject: &Subject, name: Span) -> Result<TextEdit, RefusedEdit> {
    if let Some(file) = subject.snapshot.file(name.file).filter(|file| !file.is_json())
        && let Some((_, value)) = inputs_in(file).into_iter().find(|(key, _)| key.span == name)
    {
        return input_removal(subject, file, name, value)
            .ok_or_else(|| subject.refused_at(name, "it shares its line with other inputs at", ""));
    }
    let is_native = subject.snapshot.file(name.file).is_some_and(|file| !file.is_json());
    if is_native
        && let Some(folder) = subject.snapshot.module_of(name.file)
        && let Some(item) = folder.module.items_around(name).last()
    {
        return Ok(remove_item(&folder.module, item.span()));
    }
    Err(subject.refused_at(name, "it is written in JSON at", ""))
}

/// The keys of each `inputs` in a Terragrunt file or in a stack's.
fn inputs_in(file: &SourceFile) -> Vec<(Ident, &Expr)> {
    match file.kind {
        FileKind::Foreign => file.written_inputs(),
        kind if kind.is_of_stack() => file.body().blocks().flat_map(|block| written_inputs(block)).collect(),
        _ => Vec::new(),
    }
}

/// `None` unless the input has its lines to itself.
fn input_removal(subject: &Subject, file: &SourceFile, name: Span, value: &Expr) -> Option<TextEdit> {
    let text = &file.tree.text;
    let start = text[..name.start as usize].trim_end_matches('"').len();
    let end = file.tree.line_end(value.span.end);
    let rest = text[value.span.end as usize..end as usize].trim_start_matches([' ', '\t', ',']);
    let stands_alone =
        text[..start].trim_end_matches([' ', '\t']).ends_with('\n') && (rest.is_empty() || rest.starts_with('#'));
    let module = &subject.snapshot.module_of(name.file)?.module;
    stands_alone.then(|| remove_item(module, Span::new(name.file, start as u32, end)))
}
