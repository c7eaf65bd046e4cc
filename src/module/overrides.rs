//! Merges the blocks of override files into the blocks they name.

use std::sync::Arc;

use crate::syntax::{Block, Item, Name};

/// Arguments replace those of the same name, and nested blocks all those of the same kind.
/// Only `lifecycle` is merged argument by argument.
pub(super) fn merge(base: &Block, overriding: &Block) -> Block {
    let mut merged = base.clone();
    let replaced: Vec<&Name> = overriding.body.items.iter().map(written_name).collect();
    merged.body.items.retain(|item| !replaced.contains(&written_name(item)));
    merged.body.items.extend(overriding.body.items.iter().map(|item| {
        match (item, base.body.blocks_of("lifecycle").next()) {
            (Item::Block(block), Some(lifecycle)) if block.kind.name == "lifecycle" => {
                Item::Block(Arc::new(merge(lifecycle, block)))
            }
            _ => item.clone(),
        }
    }));
    merged.body.damaged |= overriding.body.damaged;
    merged
}

fn written_name(item: &Item) -> &Name {
    match item {
        Item::Block(block) if block.kind.name == "dynamic" => block.label(0).unwrap_or(&block.kind.name),
        _ => &item.name().name,
    }
}
