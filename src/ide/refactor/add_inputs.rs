//! Adds the inputs that a module call does not set.

use super::calls::{Hop, default_of};
use super::pass_variable::supply;
use super::{Draft, Kind, Offer, Refusable, Selection};
use crate::module::{Declaration, Symbol, waited_for};
use crate::rules::RESERVED_VARIABLES;

pub(super) fn offers(selection: Selection) -> Vec<Offer> {
    let call = selection.declaration_at_header();
    let Some(hop) = call.and_then(|call| Hop::of(selection.snapshot, selection.linked, call)) else {
        return Vec::new();
    };
    let mut offers = Vec::new();
    if unset_variables(hop).any(Declaration::is_required) {
        let title = "Pass the missing required inputs";
        offers.push(selection.offer(Kind::Rewrite, title, Ok(()), move |draft| add_required(draft, hop)));
    }
    if unset_defaults(hop).next().is_some() {
        let title = "Add the optional inputs with their defaults";
        offers.push(selection.offer(Kind::Rewrite, title, Ok(()), move |draft| add_optional(draft, hop)));
    }
    offers
}

fn unset_variables(hop: Hop<'_>) -> impl Iterator<Item = &Declaration> {
    let is_set = move |name: &str| {
        let mut escaped = hop.call.block().into_iter().flat_map(|block| block.body.blocks_of("_"));
        hop.call.argument(name).is_some() || escaped.any(|block| block.body.attribute(name).is_some())
    };
    hop.child.module.variables().filter(move |variable| {
        let name = variable.symbol.name().as_str();
        !is_set(name) && !variable.is_for_query && !RESERVED_VARIABLES.contains(&name)
    })
}

/// Each name with the text of its default. Setting a deprecated variable would bring a warning.
fn unset_defaults(hop: Hop<'_>) -> impl Iterator<Item = (&str, &str)> {
    let current = unset_variables(hop).filter(|variable| variable.argument("deprecated").is_none());
    current.filter_map(move |it| Some((it.symbol.name().as_str(), default_of(&hop.child.module, it)?)))
}

/// Each input reads the caller's variable or local value of the same name. If there is none, a variable is added.
fn add_required<'a>(draft: &mut Draft<'a, '_>, hop: Hop<'a>) -> Refusable {
    let module = &hop.caller.module;
    for variable in unset_variables(hop).filter(|variable| variable.is_required()) {
        let name = variable.symbol.name();
        let local = module.declaration(&Symbol::Local(name.clone())).filter(|local| {
            module.declaration(&variable.symbol).is_none() && !waited_for(module, &[local.id]).contains(&hop.call.id)
        });
        if local.is_none() {
            supply(draft, hop.caller, &hop.child.module, variable)?;
        }
        draft.add_argument(hop.block, name, &local.unwrap_or(variable).symbol.to_string());
    }
    Ok(())
}

fn add_optional<'a>(draft: &mut Draft<'a, '_>, hop: Hop<'a>) -> Refusable {
    for (name, default) in unset_defaults(hop) {
        draft.add_argument(hop.block, name, default);
    }
    Ok(())
}
