//! Follows the text of an expression back to what it draws on.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{DeclarationId, Module, Reference, Symbol, Target};
use crate::syntax::{Item, Name, Span};

/// The variables that the text in `span` draws on, nearest first. Of a resource, that is what decides its
/// instances and the attribute that is read; with `any_argument`, all of it, since any unknown defers a read.
pub fn variables_behind(module: &Module, span: Span, any_argument: bool) -> Vec<Name> {
    let mut variables = Vec::new();
    let mut queue = VecDeque::from([span]);
    let mut seen = FxHashSet::default();
    while let Some(span) = queue.pop_front() {
        if !seen.insert(span) {
            continue;
        }
        for reference in module.references_in(span) {
            match &reference.target {
                Target::Symbol(Symbol::Variable(name)) => variables.push(name.clone()),
                Target::Symbol(symbol) => queue.extend(parts_read(module, reference, symbol, any_argument)),
                Target::Context(_) => {
                    let around = module.declaration_around(reference.span);
                    let for_each = around.and_then(|declared| declared.argument("for_each"));
                    queue.extend(for_each.map(|for_each| for_each.span));
                }
                // An iterator is declared in its `dynamic` block, beside the collection.
                Target::Bound(declared) if !span.contains(*declared) => queue.extend(collection_of(module, *declared)),
                _ => {}
            }
        }
    }
    variables
}

/// The parts of `symbol`'s declaration that the reference depends on.
fn parts_read(module: &Module, reference: &Reference, symbol: &Symbol, any_argument: bool) -> Vec<Span> {
    let Some(declaration) = module.declaration(symbol) else { return Vec::new() };
    let parts = declaration.parts();
    match &reference.member {
        Some(member) if matches!(symbol, Symbol::Resource { .. }) && !any_argument => {
            let deciding = ["count", "for_each", &member.name];
            parts.filter(|part| deciding.contains(&part.name().name.as_str())).map(Item::span).collect()
        }
        _ => parts.map(Item::span).collect(),
    }
}

fn collection_of(module: &Module, iterator: Span) -> Option<Span> {
    Some(module.items_around(iterator).filter_map(Item::as_block).last()?.body.attribute("for_each")?.span)
}

/// The declarations that Terraform applies before any of `later`, with those themselves.
pub fn waited_for(module: &Module, later: &[DeclarationId]) -> FxHashSet<DeclarationId> {
    let mut reached = FxHashSet::from_iter(later.iter().copied());
    let mut pending = later.to_vec();
    while let Some(id) = pending.pop() {
        let earlier = module.read_by(&module.declarations[id.0]).map(|declaration| declaration.id);
        pending.extend(earlier.filter(|id| reached.insert(*id)));
    }
    reached
}

/// For each declaration, whether a variable's value can reach it. One that reaches a provider reaches them all.
pub fn reached_by_variables(module: &Module) -> Vec<bool> {
    let mut readings = Vec::new();
    for reader in &module.declarations {
        readings.extend(module.read_by(reader).map(|read| (read.id.0, reader.id.0)));
    }
    let mut is_reached = Vec::from_iter(module.declarations.iter().map(|it| matches!(it.symbol, Symbol::Variable(_))));
    spread_to_readers(&mut is_reached, readings);
    if has_marked_provider(module, &is_reached) {
        is_reached.fill(true);
    }
    is_reached
}

/// Every resource depends on its provider's configuration, without a reference to it.
pub(super) fn has_marked_provider(module: &Module, is_marked: &[bool]) -> bool {
    module.declarations.iter().any(|it| is_marked[it.id.0] && matches!(it.symbol, Symbol::Provider { .. }))
}

/// Marks the readers of the marked declarations, at any distance. `readings` pairs what is read with its reader.
pub(super) fn spread_to_readers(is_marked: &mut [bool], mut readings: Vec<(usize, usize)>) {
    readings.sort_unstable();
    let mut pending: Vec<usize> = (0..is_marked.len()).filter(|&id| is_marked[id]).collect();
    while let Some(changed) = pending.pop() {
        let first = readings.partition_point(|&(read, _)| read < changed);
        for &(_, reader) in readings[first..].iter().take_while(|&&(read, _)| read == changed) {
            if !std::mem::replace(&mut is_marked[reader], true) {
                pending.push(reader);
            }
        }
    }
}
