//! Hover: what the word under the cursor is, what it takes, and what it evaluates to.

mod blocks;
mod declarations;
mod expressions;
mod other_languages;
mod references;
mod rules;
mod schemas;
mod terragrunt;
#[cfg(test)]
mod tests;
mod values;

use super::assists;
pub use super::assists::reads_callers;
use super::markdown::Markdown;
use super::place::{Evaluated, Place, Subexpr};
use crate::module::Snapshot;
use crate::syntax::{Item, Span};

pub struct Hover {
    pub span: Span,
    pub contents: Markdown,
}

pub fn hover(snapshot: &Snapshot, cursor: Span) -> Option<Hover> {
    if let Some(top) = Place::of_rule_file(snapshot, cursor.file) {
        return other_languages::hover(top, cursor, rules::describe);
    }
    if let Some(top) = Place::of_terragrunt_file(snapshot, cursor.file) {
        return other_languages::hover(top, cursor, terragrunt::describe);
    }
    let (mut place, item) = Place::of_file(snapshot, cursor.file)?.with_manuals().descend_to(cursor)?;
    place.compares_environments = true;
    let mut contents = Markdown::default();
    let span = match item {
        Item::Block(block) => blocks::header(&place, block, cursor, &mut contents)?,
        Item::Attribute(attribute) if attribute.name.span.contains(cursor) => {
            blocks::argument(&place, attribute, &mut contents)?;
            attribute.name.span
        }
        Item::Attribute(attribute) => in_value(&place, &place.subexpr(attribute, cursor)?, cursor, &mut contents)?,
    };
    Some(Hover { span, contents }).filter(|hover| !hover.contents.is_empty())
}

/// Describes the expression at the cursor, in an assist's words if it has any. Adds what other resources mean for it.
fn in_value<'a>(place: &Place<'a>, subexpr: &Subexpr<'a>, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let (argument, whole) = (&subexpr.attribute.name.name, subexpr.expr.span);
    let consequences = assists::ask(place, |assist, enclosing| assist.consequences(enclosing, argument));
    let span = match assists::documentation(place, subexpr) {
        Some(documentation) => {
            contents.code(place.file.tree.slice(whole));
            contents.text(documentation);
            Some(whole)
        }
        None => expressions::describe(place, subexpr, cursor, contents),
    };
    let Some(consequences) = consequences else { return span };
    contents.text(consequences);
    span.or(Some(whole))
}

/// Describes a value that has a name but no declaration.
pub(super) fn of_value(name: &str, found: Evaluated, span: Span) -> Hover {
    let mut contents = Markdown::default();
    declarations::named_value(name, None, Some(found), false, &mut contents);
    Hover { span, contents }
}
