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
use super::place::{Evaluated, Place};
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
        Item::Attribute(attribute) => {
            let subexpr = place.subexpr(attribute, cursor)?;
            let consequences =
                assists::ask(&place, |assist, enclosing| assist.consequences(enclosing, &attribute.name.name));
            let span = match assists::documentation(&place, &subexpr) {
                Some(documentation) => {
                    contents.code(place.file.tree.slice(subexpr.expr.span));
                    contents.text(documentation);
                    Some(subexpr.expr.span)
                }
                None => expressions::describe(&place, &subexpr, cursor, &mut contents),
            };
            let span = span.or(consequences.as_ref().map(|_| subexpr.expr.span))?;
            consequences.into_iter().for_each(|consequences| contents.text(consequences));
            span
        }
    };
    Some(Hover { span, contents }).filter(|hover| !hover.contents.is_empty())
}

/// Describes a value that has no declaration to speak for it.
pub(super) fn of_value(name: &str, found: Evaluated, span: Span) -> Hover {
    let mut contents = Markdown::default();
    declarations::named_value(name, None, Some(found), false, &mut contents);
    Hover { span, contents }
}
