//! Hover inside a value: on a key, a function, a reference, or an operation.

use super::{declarations, references, schemas, values};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::ide::signature_help;
use crate::schema::{Usage, releases};
use crate::syntax::{ExprKind, Span};

/// Describes the expression at the cursor, and returns the span that the description is about.
pub fn describe<'a>(place: &Place<'a>, subexpr: &Subexpr<'a>, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let expr = subexpr.expr;
    match &expr.kind {
        ExprKind::String(key) if subexpr.is_key => {
            let owner = subexpr.expected.as_ref()?;
            if owner.ty.element().is_some() && part_schema::shape_of(owner).is_none() {
                return None;
            }
            schemas::argument(key, &part_schema::field(owner, key)?, contents);
            if let Some(((module, variable), keys)) =
                place.variable_set_by(&subexpr.attribute.name.name).zip(subexpr.keys.as_ref())
            {
                declarations::allowed_values(place, module, variable, &[keys, &[key.clone()][..]].concat(), contents);
            }
            schemas::link(place, place.linked, place.resource_block(), contents);
            Some(expr.span)
        }
        ExprKind::Variable(_) => references::describe(place, subexpr, expr, &[], cursor, contents),
        ExprKind::Traversal { base, steps } => references::describe(place, subexpr, base, steps, cursor, contents),
        _ if subexpr.usage != Usage::Value => None,
        ExprKind::Call(call) if call.name.span.contains(cursor) => {
            let signature = signature_help::signature_of(place.linked, &call.name.name)?;
            contents.code(signature_help::label(&call.name.name, &signature));
            contents.text(signature.description.unwrap_or_default());
            contents.since(releases::of_function(&call.name.name));
            add_value(place, subexpr, expr.span, contents);
            Some(call.name.span)
        }
        ExprKind::For(each) => {
            let mut variables = each.clause.key_variable.iter().chain([&each.clause.value_variable]);
            let Some(variable) = variables.find(|variable| variable.span.contains(cursor)) else {
                return add_value(place, subexpr, expr.span, contents).then_some(expr.span);
            };
            let found = place.shown_value_at(subexpr.attribute, variable.span);
            declarations::named_value(&variable.name, None, found, subexpr.hides_value(), contents);
            Some(variable.span)
        }
        ExprKind::Template(_) | ExprKind::Conditional(_) | ExprKind::Binary(..) => {
            add_value(place, subexpr, expr.span, contents).then_some(expr.span)
        }
        _ => None,
    }
}

fn add_value(place: &Place, subexpr: &Subexpr, span: Span, contents: &mut Markdown) -> bool {
    place
        .shown_value_at(subexpr.attribute, span)
        .is_some_and(|found| values::describe(&found, subexpr.hides_value(), contents))
}
