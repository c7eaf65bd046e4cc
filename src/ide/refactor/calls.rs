//! The calls between the user's own modules, and the declarations that carry a value across one.

use std::collections::{BTreeMap, VecDeque};

use super::{Refusable, refuse, text};
use crate::module::{Declaration, LinkedModule, Module, Snapshot, Symbol, switch_of, waited_for};
use crate::syntax::{Block, Item, Span};

/// How many calls one search for routes may look at.
const MAX_SEARCHED: usize = 200;
/// How many routes are offered for one value.
const MAX_ROUTES: usize = 8;
/// What a variable passes on to one that carries its value further.
const CARRIED: [&str; 4] = ["description", "type", "sensitive", "ephemeral"];

/// One call, with the modules on both sides of it.
#[derive(Clone, Copy)]
pub(super) struct Hop<'a> {
    pub caller: &'a LinkedModule,
    pub call: &'a Declaration,
    /// The call as it is written, without any overrides.
    pub block: &'a Block,
    pub child: &'a LinkedModule,
}

impl<'a> Hop<'a> {
    pub fn of(snapshot: &'a Snapshot, caller: &'a LinkedModule, call: &'a Declaration) -> Option<Self> {
        let Symbol::Call(name) = &call.symbol else { return None };
        // In JSON, a block's labels may lie outside it.
        let block = caller.module.items_around(call.name_span).next().and_then(Item::as_block).or(call.block())?;
        Some(Self { caller, call, block, child: snapshot.child(caller, name)? })
    }
}

/// The calls of a module in the user's own code, each once.
pub(super) fn calls_of<'a>(snapshot: &'a Snapshot, child: &'a LinkedModule) -> Vec<Hop<'a>> {
    let mut hops = BTreeMap::new();
    for (caller, name) in snapshot.callers_of(child) {
        let folder = &caller.module.directory;
        if !caller.installed
            && !snapshot.is_store(folder)
            && let Some(call) = caller.module.declaration(&Symbol::Call(name.clone()))
        {
            hops.extend(Hop::of(snapshot, caller, call).map(|hop| ((folder, name), hop)));
        }
    }
    hops.into_values().collect()
}

/// Whether a module may have callers, which a snapshot need not hold.
pub(super) fn is_called(snapshot: &Snapshot, linked: &LinkedModule) -> bool {
    !snapshot.is_root(&linked.module.directory) || snapshot.callers_of(linked).next().is_some()
}

/// The chains of calls from `top` down to a module that `is_wanted`, the shortest first. None goes through an
/// installed module.
pub(super) fn routes_below<'a>(
    snapshot: &'a Snapshot,
    top: &'a LinkedModule,
    is_wanted: impl Fn(&LinkedModule) -> bool,
) -> Vec<Vec<Hop<'a>>> {
    let (mut routes, mut pending, mut searched) = (Vec::new(), VecDeque::from([(top, Vec::<Hop>::new())]), 0);
    while let Some((caller, start)) = pending.pop_front() {
        for hop in caller.module.calls().filter_map(|call| Hop::of(snapshot, caller, call)) {
            if searched == MAX_SEARCHED || routes.len() == MAX_ROUTES {
                return routes;
            }
            searched += 1;
            let route: Vec<Hop> = start.iter().copied().chain([hop]).collect();
            if is_wanted(hop.child) {
                routes.push(route.clone());
            }
            if !hop.child.installed {
                pending.push_back((hop.child, route));
            }
        }
    }
    routes
}

/// The address that a route leads to, such as `module.a.module.b`.
pub(super) fn address_of(route: &[Hop]) -> String {
    Vec::from_iter(route.iter().map(|hop| hop.call.symbol.to_string())).join(".")
}

/// Refuses to have the text at `reader` read a whole call in place of one output, if that would make a cycle. A whole
/// call waits for all of its inputs, where one output waits only for those that it reads.
pub(super) fn check_can_read_whole(module: &Module, read: &Declaration, reader: Span) -> Refusable {
    if matches!(read.symbol, Symbol::Call(_))
        && let Some(own) = module.declaration_around(reader)
        && waited_for(module, &[read.id]).contains(&own.id)
    {
        return refuse(format!("`{}` and `{}` read each other, and would make a cycle", own.symbol, read.symbol));
    }
    Ok(())
}

/// The name of the argument that decides how many instances there are: `count`, `for_each` or `enabled`.
pub(super) fn switch_name(declaration: &Declaration) -> Option<&str> {
    Some(switch_of(declaration.block()?)?.name.name.as_str())
}

/// The expression for one attribute of all instances of a call or a resource, under their indexes or keys.
pub(super) fn of_each_instance(declaration: &Declaration, attribute: &str) -> String {
    let symbol = &declaration.symbol;
    match switch_name(declaration) {
        None => format!("{symbol}.{attribute}"),
        Some("count") => format!("{symbol}[*].{attribute}"),
        Some("for_each") => format!("{{ for key, instance in {symbol} : key => instance.{attribute} }}"),
        Some(_) => format!("one({symbol}[*].{attribute})"),
    }
}

/// A variable that takes the value of `model`. Converting a value to the same type again leaves it as it is.
pub(super) fn variable_like(
    module: &Module,
    model: &Declaration,
    name: &str,
    default: Option<&str>,
) -> Refusable<String> {
    let mut lines = Vec::new();
    for attribute in model.parts().filter_map(Item::as_attribute).filter(|it| CARRIED.contains(&&*it.name.name)) {
        if module.file(attribute.span.file).is_some_and(|file| file.is_json()) {
            return refuse(format!("`{}` is declared in JSON, so it cannot be copied", model.symbol));
        }
        lines.push(module.text(attribute.span).to_owned());
    }
    lines.extend(default.map(|default| format!("default = {default}")));
    Ok(text::named_block("variable", name, &lines))
}

/// The text of a variable's default, unless it is a secret or is written in JSON.
pub(super) fn default_of<'m>(module: &'m Module, variable: &Declaration) -> Option<&'m str> {
    let span = variable.argument("default").filter(|_| !variable.is_secret())?.value.span;
    module.file(span.file).filter(|file| !file.is_json()).map(|file| file.tree.slice(span))
}
