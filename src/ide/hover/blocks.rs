//! Hover on a block's header and on an argument's name.

use std::sync::Arc;

use super::{declarations, schemas, values};
use crate::ide::assists;
use crate::ide::markdown::Markdown;
use crate::ide::place::Place;
use crate::module::Symbol;
use crate::schema::{Usage, language};
use crate::syntax::{Attribute, Block, Span};

/// Describes the word of a block's header that the cursor is on, and returns its span.
pub fn header<'a>(place: &Place<'a>, block: &'a Arc<Block>, cursor: Span, contents: &mut Markdown) -> Option<Span> {
    let label = block.labels.iter().find(|label| label.span.contains(cursor));
    let span = label.map(|label| label.span).or(Some(block.kind.span).filter(|kind| kind.contains(cursor)))?;
    let (kind, inside) = (&block.kind.name, place.inside(block));
    let may_declare = !place.is_in_test() && (place.blocks.is_empty() || place.is_at(&["check"]));
    let declared = Symbol::declared_in(place.file.kind, block).filter(|_| may_declare);
    let is_language = place.shape.language.is_some_and(|language| language.blocks.contains_key(kind));
    match (label, declared.and_then(|symbol| place.linked.module.declaration(&symbol))) {
        (Some(_), Some(declaration)) => declarations::describe(place, declaration, false, contents),
        (None, _) if kind == "dynamic" => {
            contents.code("dynamic");
            contents.text(language::dynamic().description.clone()?);
        }
        _ if is_language => {
            let nested = place.shape.block(kind)?;
            let body = if label.is_some() { nested.body_for(block) } else { &nested.block };
            contents.code(place.file.tree.slice(block.kind.span.to(span)));
            contents.text(body.description.clone()?);
        }
        _ => {
            let kind = if kind == "dynamic" { block.label(0)? } else { kind };
            schemas::block(kind, &place.shape.block(kind)?, contents);
            schemas::link(place, place.linked, place.resource_block(), contents);
        }
    }
    contents.since(match label {
        Some(label) => place.since_of_label(kind, &label.name),
        None => place.since_of(kind),
    });
    summary(&inside, contents);
    Some(span)
}

/// Leads with what an assist says the block does. If the inputs' values change that, it says what they rest on.
fn summary(place: &Place, contents: &mut Markdown) {
    let [for_any_inputs, with_values] = assists::summaries(place);
    contents.lead_with(match with_values {
        Some(summary) if Some(&summary) != for_any_inputs.as_ref() => {
            Some(format!("{}\n{summary}", values::introduction(&place.premise())))
        }
        _ => for_any_inputs,
    });
}

pub fn argument<'a>(place: &Place<'a>, attribute: &'a Arc<Attribute>, contents: &mut Markdown) -> Option<()> {
    let name = &attribute.name.name;
    if place.is_at(&["locals"]) {
        let local = place.linked.module.declaration(&Symbol::local_in(place.file.kind, name.clone()))?;
        declarations::describe(place, local, false, contents);
        return Some(());
    }
    if place.is_among_requirements() {
        declarations::provider(name, place.linked.providers.get(name).map(|provider| &**provider), contents);
        return Some(());
    }
    let subexpr = place.whole(attribute);
    schemas::argument(name, subexpr.expected.as_ref()?, contents);
    contents.since(place.since_of(name));
    if let Some((owner, variable)) = place.variable_set_by(name).filter(|_| !place.is_at(&["variable"])) {
        declarations::allowed_values(place, owner, variable, &[], contents);
        contents.text(place.default_of(variable).map(|default| format!("Default: `{default}`.")).unwrap_or_default());
    }
    if subexpr.usage == Usage::Value
        && !subexpr.is_literal()
        && let Some(found) = place.shown_value_at(attribute, attribute.value.span)
    {
        values::describe(&found, subexpr.hides_value(), contents);
    }
    if place.shape.provided.as_ref().is_some_and(|provided| provided.attributes.contains_key(name)) {
        schemas::link(place, place.linked, place.resource_block(), contents);
    }
    Some(())
}
