//! Merges the blocks of override files into the blocks they name.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::{Block, Body, Item, Name};

/// Arguments replace those of the same name, and nested blocks all those of the same kind.
/// Only `lifecycle` is merged argument by argument.
pub(super) fn merge(base: &Block, overriding: &Block) -> Block {
    let replaced: FxHashSet<&Name> = overriding.body.items.iter().map(Item::effective_name).collect();
    let kept = base.body.items.iter().filter(|item| !replaced.contains(item.effective_name())).cloned();
    let added = overriding.body.items.iter().map(|item| match (item, base.body.blocks_of("lifecycle").next()) {
        (Item::Block(block), Some(lifecycle)) if block.kind.name == "lifecycle" => {
            Item::Block(Arc::new(merge(lifecycle, block)))
        }
        _ => item.clone(),
    });
    let damaged = base.body.damaged || overriding.body.damaged;
    Block { body: Body { items: kept.chain(added).collect(), span: base.body.span, damaged }, ..base.clone() }
}
