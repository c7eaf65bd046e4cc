//! Renames a `for` variable or a `dynamic` iterator without changing what any name means.

use super::{Refusable, RefusedEdit, Rename};
use crate::ide::bindings::{BoundName, binding_at, bindings_around};
use crate::ide::lexemes::is_on_one_line;
use crate::ide::navigation::Role;
use crate::ide::written;
use crate::module::Target;
use crate::rules::edits::{indentation_at, newlines_as_in};
use crate::syntax::{ExprKind, Span, TextEdit};

const KEYWORDS: [&str; 6] = ["true", "false", "null", "for", "in", "if"];

pub(super) fn edits(rename: &Rename, declared: Span) -> Refusable<Vec<TextEdit>> {
    let (snapshot, new_name) = (rename.snapshot, rename.new_name);
    let (Some(binding), Some(file)) = (binding_at(snapshot, declared), snapshot.file(declared.file)) else {
        return Ok(Vec::new());
    };
    if KEYWORDS.contains(&new_name) {
        return Err(RefusedEdit(format!("`{new_name}` is a keyword, so it cannot be a name here")));
    }
    if let Some(clash) = clash(rename, &binding) {
        return Err(rename.taken("it means something else", clash));
    }
    let Some(dynamic) = binding.dynamic.filter(|dynamic| dynamic.body.attribute("iterator").is_none()) else {
        return Ok(rename.replacements(|_| true));
    };
    // The label is also the kind of the generated blocks, so it stays and an `iterator` takes over.
    let for_each = dynamic.body.attribute("for_each");
    let Some(for_each) = for_each.filter(|for_each| !matches!(for_each.value.kind, ExprKind::Unparsed(_))) else {
        return Err(rename.subject.refused_at(declared, "the block at", " has no valid `for_each` yet"));
    };
    if is_on_one_line(file, dynamic) {
        return Err(rename.subject.refused_at(
            declared,
            "the block at",
            " is on one line, with no room for an `iterator`",
        ));
    }
    let (text, start) = (&file.tree.text, for_each.span.start);
    let argument = newlines_as_in(text, &format!("iterator = {new_name}\n{}", indentation_at(text, start)));
    let mut edits = rename.replacements(|occurrence| occurrence.role != Role::Declaration);
    edits.push(TextEdit::insert(file.id(), start, argument));
    Ok(edits)
}

/// A place where the new name would hide another, or be hidden by one.
fn clash(rename: &Rename, binding: &BoundName) -> Option<Span> {
    let file = rename.snapshot.file(binding.construct.file)?;
    for reference in file.references_in(binding.construct) {
        let root = written::first_name(file.tree.slice(reference.span));
        let is_bound_inside = matches!(reference.target, Target::Bound(declared) if binding.is_visible_at(declared));
        if root == rename.new_name && binding.is_visible_at(reference.span) && !is_bound_inside {
            return Some(reference.span);
        }
    }
    for inner in bindings_around(rename.snapshot, binding.name.span) {
        let is_rival = inner.name.name == rename.new_name && binding.is_visible_at(inner.name.span);
        if is_rival && (inner.construct == binding.construct || is_used_under(rename, &inner)) {
            return Some(inner.name.span);
        }
    }
    None
}

/// Whether the name that is being renamed is used where `inner` is in scope.
fn is_used_under(rename: &Rename, inner: &BoundName) -> bool {
    let first = rename.occurrences.partition_point(|occurrence| occurrence.span.start < inner.construct.start);
    let mut uses = rename.occurrences[first..].iter().take_while(|used| inner.construct.contains(used.span));
    uses.any(|occurrence| inner.is_visible_at(occurrence.span))
}
