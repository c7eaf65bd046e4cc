//! Hover inside a value: on a key, a function, a part of a reference, or an operation.

use super::{declarations, schemas, values};
use crate::ide::markdown::Markdown;
use crate::ide::place::{Place, Spot, slot};
use crate::ide::{context_names, signature_help};
use crate::module::{Symbol, Target};
use crate::schema::Usage;
use crate::syntax::{Expr, ExprKind, Span, Step};

/// A longer reference is named by its end.
const NAME_LENGTH: usize = 80;

/// Returns the part that it describes.
pub fn describe<'a>(place: &Place<'a>, spot: &Spot<'a>, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let expr = spot.expr;
    match &expr.kind {
        ExprKind::String(key) if spot.is_key => {
            let owner = spot.slot.as_ref().filter(|owner| owner.ty.element().is_none())?;
            schemas::argument(key, &slot::field(owner, key)?, contents);
            if let Some(((module, variable), keys)) =
                place.variable_set_by(&spot.attribute.name.name).zip(spot.keys.as_ref())
            {
                declarations::allowed_values(place, module, variable, &[keys, &[key.clone()][..]].concat(), contents);
            }
            schemas::link(place.linked, place.resource_block().map(|block| &**block), contents);
            Some(expr.span)
        }
        ExprKind::Variable(_) => reference(place, spot, expr, &[], cursor, contents),
        ExprKind::Traversal { base, steps } => reference(place, spot, base, steps, cursor, contents),
        _ if spot.usage != Usage::Value => None,
        ExprKind::Call(call) if call.name.span.contains(cursor) => {
            let signature = signature_help::signature_of(place.linked, &call.name.name)?;
            contents.code(signature_help::label(&call.name.name, &signature));
            contents.text(signature.description.unwrap_or_default());
            add_value(place, spot, expr.span, contents);
            Some(call.name.span)
        }
        ExprKind::For(each) => {
            let mut variables = each.clause.key_variable.iter().chain([&each.clause.value_variable]);
            let Some(variable) = variables.find(|variable| variable.span.contains(cursor)) else {
                return add_value(place, spot, expr.span, contents).then_some(expr.span);
            };
            let found = place.value_at(spot.attribute, variable.span);
            declarations::named_value(&variable.name, None, found, spot.hides_value(), contents);
            Some(variable.span)
        }
        ExprKind::Template(_) | ExprKind::Conditional(_) | ExprKind::Binary(..) => {
            add_value(place, spot, expr.span, contents).then_some(expr.span)
        }
        _ => None,
    }
}

fn add_value(place: &Place, spot: &Spot, span: Span, contents: &mut Markdown) -> bool {
    place.value_at(spot.attribute, span).is_some_and(|found| values::describe(&found, spot.hides_value(), contents))
}

/// Describes a reference up to the step under the cursor.
fn reference<'a>(
    place: &Place<'a>,
    spot: &Spot<'a>,
    base: &Expr,
    steps: &[Step],
    cursor: Span,
    contents: &mut Markdown,
) -> Option<Span> {
    let reached = steps.iter().take_while(|step| step.span.start <= cursor.start).count();
    let up_to = |count: usize| steps[..count].last().map_or(base.span, |last| base.span.to(last.span));
    let root = base.as_reference().map(|(root, _)| root.name);
    match (spot.usage, &root) {
        (Usage::Provider, Some(root)) => {
            let provider = place.linked.providers.get(root)?;
            declarations::provider(place.file.tree.slice(spot.expr.span), Some(provider), contents);
            return Some(spot.expr.span);
        }
        (Usage::AttributePaths, Some(root)) => {
            let first = slot::field(&place.described(&Target::Context("self".into()), &[])?, root)?;
            let schema = steps[..reached].iter().try_fold(first, |outer, step| slot::after(&outer, step))?;
            schemas::argument(place.file.tree.slice(up_to(reached)), &schema, contents);
            return Some(up_to(reached));
        }
        (Usage::Value | Usage::References | Usage::Address, _) => {}
        _ => return None,
    }
    let named = root.as_ref().map(|root| place.target(spot, root, steps));
    let used = named.as_ref().map_or(0, |(_, used)| *used);
    let (span, rest) = (up_to(reached.max(used)), &steps[used..reached.max(used)]);
    let text = place.file.tree.slice(span);
    let last_name = rest.last().and_then(Step::as_attribute).map(|name| name.name.as_str());
    // A key in the text may be a secret.
    let name =
        if text.len() > NAME_LENGTH || text.contains(['"', '\n']) { last_name.unwrap_or("element") } else { text };
    let evaluate = || place.value_at(spot.attribute, span).filter(|_| spot.usage == Usage::Value);
    let (scope, is_secret) = (place.scope(), spot.hides_value());
    let (mut output, mut meaning) = (None, None);
    if let Some((target, _)) = &named {
        let declaration =
            if let Target::Symbol(symbol) = target { Some(scope.module.declaration(symbol)?) } else { None };
        if let Some(declaration) = declaration.filter(|_| rest.is_empty()) {
            declarations::describe(place, declaration, is_secret, contents);
            return Some(span);
        }
        if let Some(schema) = place.described(target, rest).filter(|_| last_name.is_some()) {
            schemas::argument(name, &schema, contents);
            if let Some(found) = evaluate() {
                values::describe(&found, is_secret || schema.sensitive, contents);
            }
            let block = declaration.and_then(|declaration| declaration.block()).or(place.resource_block());
            schemas::link(scope, block.map(|block| &**block), contents);
            return Some(span);
        }
        let is_first_name = rest.iter().filter_map(Step::as_attribute).count() == 1;
        match (target, last_name) {
            (Target::Symbol(Symbol::Call(call)), Some(last)) if is_first_name => {
                let child = place.snapshot.child(scope, call);
                output = child.and_then(|child| child.module.declaration(&Symbol::Output(last.into())));
            }
            (Target::Context(root), _) if rest.len() <= 1 => meaning = context_names::meaning(root, last_name),
            (Target::Incomplete(_) | Target::Run(_), _) => return None,
            _ => {}
        }
    }
    declarations::named_value(name, output, evaluate(), is_secret, contents);
    contents.lead_with(meaning.map(str::to_owned));
    Some(span)
}
