//! Merges the blocks of override files into the blocks they name.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::{Attribute, Block, Body, ExprKind, Item, Name, ObjectItem};

/// Arguments replace those of the same name, and nested blocks all those of the same kind.
/// Only `lifecycle` is merged argument by argument.
pub(super) fn merge(base: &Block, overriding: &Block) -> Block {
    let effective = Vec::from_iter(overriding.body.items.iter().filter(|item| takes_effect(overriding, item)));
    let replaced: FxHashSet<&Name> = effective.iter().flat_map(|item| names_set_by(overriding, item)).collect();
    let kept = base.body.items.iter().filter_map(|item| without(base, item, &replaced));
    let added = effective.iter().map(|item| match (item, base.body.blocks_of("lifecycle").next()) {
        (Item::Block(block), Some(lifecycle)) if block.kind.name == "lifecycle" => {
            Item::Block(Arc::new(merge(lifecycle, block)))
        }
        _ => Item::clone(item),
    });
    let damaged = base.body.damaged || overriding.body.damaged;
    Block { body: Body { items: kept.chain(added).collect(), span: base.body.span, damaged }, ..base.clone() }
}

/// Terraform takes these for unset when they are empty, so they clear nothing.
fn takes_effect(block: &Block, item: &Item) -> bool {
    let is_empty = |attribute: &Arc<Attribute>| match &attribute.value.kind {
        ExprKind::Tuple(elements) => elements.is_empty(),
        ExprKind::Object(items) => items.is_empty(),
        _ => false,
    };
    let may_be_unset = matches!(
        (block.kind.name.as_str(), item.name().name.as_str()),
        ("lifecycle", "ignore_changes")
            | ("module", "providers")
            | ("resource" | "data" | "module" | "output", "depends_on")
    );
    !may_be_unset || !item.as_attribute().is_some_and(is_empty)
}

fn names_set_by<'a>(block: &Block, item: &'a Item) -> Vec<&'a Name> {
    match generated_in_json(block, item) {
        Some(kinds) => kinds.iter().filter_map(|kind| kind.key.as_str()).collect(),
        None => vec![item.effective_name()],
    }
}

/// What is left of an item when the names are replaced.
fn without(block: &Block, item: &Item, replaced: &FxHashSet<&Name>) -> Option<Item> {
    let (Some(kinds), Item::Attribute(dynamic)) = (generated_in_json(block, item), item) else {
        return (!replaced.contains(item.effective_name())).then(|| item.clone());
    };
    let mut dynamic = Attribute::clone(dynamic);
    let kept = kinds.iter().filter(|kind| kind.key.as_str().is_none_or(|name| !replaced.contains(name)));
    dynamic.value.kind = ExprKind::Object(kept.cloned().collect());
    Some(Item::Attribute(Arc::new(dynamic)))
}

/// In JSON, one property holds the `dynamic` blocks of every kind.
fn generated_in_json<'a>(block: &Block, item: &'a Item) -> Option<&'a [ObjectItem]> {
    let dynamic = item.as_attribute().filter(|it| it.name.name == "dynamic" && block.kind.name != "module")?;
    if let ExprKind::Object(kinds) = &dynamic.value.kind { Some(kinds) } else { None }
}
