//! What the rules about `required_providers` share.

use std::sync::Arc;

use crate::module::{Module, Requirement};
use crate::rules::{Source, edits};
use crate::schema::Provider;
use crate::syntax::{ExprKind, Name, TextEdit};

/// The module's providers by local name, without the built-in one.
pub(super) fn installed_providers<'a>(source: &Source<'a>) -> impl Iterator<Item = (&'a Name, &'a Arc<Provider>)> {
    source.linked.providers.iter().filter(|(_, provider)| !provider.address.is_built_in())
}

/// Whether the entry is whole, so that what it seems to lack is not there.
pub(super) fn is_readable(requirement: &Requirement) -> bool {
    matches!(requirement.entry.value.kind, ExprKind::Object(_) | ExprKind::String(_))
}

/// Adds `field`, such as `version = "1.0"`. An entry that is a bare constraint becomes an object.
pub(super) fn add_field(module: &Module, requirement: &Requirement, field: &str) -> Option<TextEdit> {
    let value = &requirement.entry.value;
    let (text, written) = (&module.file(value.span.file)?.tree.text, module.text(value.span));
    let ExprKind::Object(items) = &value.kind else {
        return Some(TextEdit::replace(value.span, format!("{{ {field}, version = {written} }}")));
    };
    let Some(last) = items.last() else { return Some(TextEdit::replace(value.span, format!("{{ {field} }}"))) };
    let (end, line_end) = (last.value.span.end, edits::line_end(text, last.value.span.end));
    if line_end >= value.span.end {
        return Some(TextEdit::insert(value.span.file, end, format!(", {field}")));
    }
    let line = format!("\n{}{field}", edits::indentation_at(text, last.key.span.start));
    Some(TextEdit::insert(value.span.file, line_end, edits::newlines_as_in(text, &line)))
}
