//! Hover inside a value: on a key, a function, a reference, or an operation.

use super::{declarations, references, schemas, values};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::ide::signature_help;
use crate::schema::{Usage, releases};
use crate::syntax::{ExprKind, Name, Span};

/// Describes the expression at the cursor, and returns the span that the description is about.
pub fn describe<'a>(place: &Place<'a>, subexpr: &Subexpr<'a>, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let expr = subexpr.expr;
    match &expr.kind {
        ExprKind::String(name) if subexpr.is_key => key(place, subexpr, name, contents).map(|()| expr.span),
        ExprKind::Variable(_) => references::describe(place, subexpr, expr, &[], cursor, contents),
        ExprKind::Traversal { base, steps } => references::describe(place, subexpr, base, steps, cursor, contents),
        _ if subexpr.usage != Usage::Value => None,
        ExprKind::Call(call) if call.name.span.contains(cursor) => {
            function(place, &call.name.name, contents)?;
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

fn key(place: &Place, subexpr: &Subexpr, name: &Name, contents: &mut Markdown) -> Option<()> {
    let owner = subexpr.expected.as_ref()?;
    // The user chooses the keys of a map, so no schema describes them.
    if owner.ty.element().is_some() && part_schema::shape_of(owner).is_none() {
        return None;
    }
    schemas::argument(name, &part_schema::field(owner, name)?, contents);
    if let Some((module, variable)) = place.variable_set_by(&subexpr.attribute.name.name)
        && let Some(mut keys) = subexpr.keys.clone()
    {
        keys.push(name.clone());
        declarations::allowed_values(place, module, variable, &keys, contents);
    }
    schemas::link(place, place.linked, place.resource_block(), contents);
    Some(())
}

/// Adds the signature and the description of a built-in function or of a provider's.
pub fn function(place: &Place, name: &str, contents: &mut Markdown) -> Option<()> {
    let signature = signature_help::signature_of(place.linked, name)?;
    contents.code(signature_help::label(name, &signature));
    contents.text(signature.description.unwrap_or_default());
    Some(())
}

/// Returns whether there was anything to say.
fn add_value(place: &Place, subexpr: &Subexpr, span: Span, contents: &mut Markdown) -> bool {
    place
        .shown_value_at(subexpr.attribute, span)
        .is_some_and(|found| values::describe(&found, subexpr.hides_value(), contents))
}
