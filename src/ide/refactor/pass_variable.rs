//! Passes a variable down through module calls, and declares it in each module on the way.

use super::calls::{Hop, address_of, calls_of, default_of, is_called, routes_below, variable_like};
use super::runs::with_callers;
use super::{Draft, Kind, Offer, Refusable, Selection, refuse, text};
use crate::module::{Declaration, LinkedModule, Module, Snapshot, Symbol, TestFile};

pub(super) fn offers(selection: Selection) -> Vec<Offer> {
    match selection.declaration_at_header() {
        Some(variable) if matches!(variable.symbol, Symbol::Variable(_)) => offers_to_children(selection, variable),
        _ => offer_from_callers(selection).into_iter().collect(),
    }
}

fn offers_to_children<'a>(selection: Selection<'a>, variable: &'a Declaration) -> Vec<Offer<'a>> {
    let lacks_it = |child: &LinkedModule| !child.installed && child.module.declaration(&variable.symbol).is_none();
    let offer = |route: Vec<Hop<'a>>| {
        let title = format!("Pass `{}` down to `{}`", variable.symbol, address_of(&route));
        let checked = route.iter().try_for_each(|hop| check_hop(hop, &variable.symbol));
        selection.offer(Kind::Rewrite, title, checked, move |draft| {
            route.iter().try_for_each(|hop| pass_over(draft, hop, selection.module(), variable))
        })
    };
    routes_below(selection.snapshot, selection.linked, lacks_it).into_iter().map(offer).collect()
}

/// Refuses a call whose module has another value under the variable's name.
fn check_hop(hop: &Hop, symbol: &Symbol) -> Refusable {
    let call = &hop.call.symbol;
    match (hop.call.argument(symbol.name()), hop.child.module.declaration(symbol)) {
        (Some(given), _) if !text::reads_alike(hop.caller.module.text(given.value.span), &symbol.to_string()) => {
            refuse(format!("`{call}` already sets `{}` to something else", symbol.name()))
        }
        (None, Some(own)) if !own.is_required() && hop.child.module.reads(symbol) => {
            refuse(format!("`{call}` uses its own default for `{}`, which passing it would replace", symbol.name()))
        }
        _ => Ok(()),
    }
}

fn pass_over<'a>(draft: &mut Draft<'a, '_>, hop: &Hop<'a>, owner: &Module, variable: &Declaration) -> Refusable {
    let (symbol, name) = (&variable.symbol, variable.symbol.name());
    if hop.child.module.declaration(symbol).is_none() {
        draft.check_vacant(hop.child, symbol)?;
        let default = has_other_users(draft.snapshot, hop.child).then_some("null");
        draft.declare(hop.child, "variable", variable_like(owner, variable, name, default)?)?;
    }
    if hop.call.argument(name).is_none() {
        draft.add_argument(hop.block, name, &symbol.to_string());
    }
    Ok(())
}

/// Whether anything but one call runs the module, and would lack a new required variable.
fn has_other_users(snapshot: &Snapshot, child: &LinkedModule) -> bool {
    let folder = &child.module.directory;
    let mut tests = snapshot.files().filter_map(|file| TestFile::of(snapshot, file));
    snapshot.callers_of(child).count() > 1
        || snapshot.is_root(folder)
        || snapshot.is_run_by_a_unit(folder)
        || tests.any(|test| test.modules.iter().any(|tested| tested.module.directory == *folder))
}

/// The offer on a reference to a variable that the module does not declare.
fn offer_from_callers(selection: Selection) -> Option<Offer> {
    let Selection { snapshot, linked, .. } = selection;
    let symbol = selection.reference()?.symbol()?;
    let is_missing = matches!(symbol, Symbol::Variable(_)) && linked.module.declaration(symbol).is_none();
    if !is_missing || !is_called(snapshot, linked) {
        return None;
    }
    Some(selection.offer(Kind::Rewrite, format!("Pass `{symbol}` down from the callers"), Ok(()), move |draft| {
        let mut above = with_callers(snapshot, linked).into_values();
        match above.find_map(|caller| Some((&caller.module, caller.module.declaration(symbol)?))) {
            Some((owner, model)) => supply(draft, linked, owner, model),
            None => refuse(format!("no module above this one declares `{symbol}`")),
        }
    }))
}

/// Declares a variable like `model`, which is one of `owner`'s, and has every caller pass its own. A caller that has
/// none gets one in the same way.
pub(super) fn supply<'a>(
    draft: &mut Draft<'a, '_>,
    linked: &'a LinkedModule,
    owner: &Module,
    model: &Declaration,
) -> Refusable {
    let (symbol, name) = (&model.symbol, model.symbol.name());
    let mut pending = vec![linked];
    while let Some(next) = pending.pop() {
        if next.module.declaration(symbol).is_some() || !draft.reserve(next, symbol.clone()) {
            continue;
        }
        let calls = calls_of(draft.snapshot, next);
        let default = default_of(owner, model).filter(|_| calls.is_empty());
        draft.declare(next, "variable", variable_like(owner, model, name, default)?)?;
        for hop in calls.into_iter().filter(|hop| hop.call.argument(name).is_none()) {
            draft.add_argument(hop.block, name, &symbol.to_string());
            pending.push(hop.caller);
        }
    }
    Ok(())
}
