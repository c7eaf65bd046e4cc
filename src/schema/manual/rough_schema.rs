//! Makes a rough schema out of a page, for a provider that has no other. It serves hover and completion, never a check.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::{Entry, Standing};
use super::matching::{Evidence, text_of};
use super::page::{ManualPage, TOP};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock};
use crate::value::Type;

/// A page may describe a block that holds itself.
const MAX_DEPTH: usize = 8;

/// The blocks that are made already, by the position of their section and their depth.
type Made = FxHashMap<(usize, usize), Arc<BlockSchema>>;

impl ManualPage {
    pub fn as_schema(&self) -> Arc<BlockSchema> {
        let mut block = self.block_of(TOP, 0, &mut Made::default());
        Arc::make_mut(&mut block).description = self.summary.clone();
        block
    }

    fn block_of(&self, section: usize, depth: usize, made: &mut Made) -> Arc<BlockSchema> {
        if let Some(block) = made.get(&(section, depth)) {
            return block.clone();
        }
        let mut block = BlockSchema { open: true, ..BlockSchema::default() };
        for entry in &self.sections[section].entries {
            if block.attributes.contains_key(&entry.name) || block.blocks.contains_key(&entry.name) {
                continue;
            }
            match self.section_of(entry).filter(|_| depth < MAX_DEPTH) {
                Some(inner) => {
                    let mut body = self.block_of(inner, depth + 1, made);
                    Arc::make_mut(&mut body).description = text_of(Some(entry), true);
                    let min_items = u32::from(entry.standing == Standing::Required);
                    block
                        .blocks
                        .insert(entry.name.clone(), NestedBlock { block: body, min_items, ..Default::default() });
                }
                None => _ = block.attributes.insert(entry.name.clone(), attribute(entry)),
            }
        }
        made.entry((section, depth)).or_insert(Arc::new(block)).clone()
    }

    /// The section about the entry's block. Returns `None` unless the entry is about a block that can be written.
    fn section_of(&self, entry: &Entry) -> Option<usize> {
        if entry.standing == Standing::ReadOnly || entry.label.contains("Attributes") || type_of(entry) != Type::Any {
            return None;
        }
        let says_block = entry.label.contains("Block") || entry.text.contains("block");
        let (mut best, mut best_evidence) = (None, Evidence::None);
        for (position, section) in self.sections.iter().enumerate().filter(|(position, _)| *position != TOP) {
            let evidence = section.evidence_for(position, &entry.name, Some(entry));
            // Bullets below an entry are as often its values as its members.
            let is_sure = evidence >= Evidence::Named && (evidence != Evidence::Nested || says_block);
            if is_sure && evidence > best_evidence {
                (best, best_evidence) = (Some(position), evidence);
            }
        }
        best
    }
}

fn attribute(entry: &Entry) -> AttributeSchema {
    AttributeSchema {
        ty: type_of(entry),
        required: entry.standing == Standing::Required,
        optional: entry.standing == Standing::Optional,
        computed: entry.standing == Standing::ReadOnly,
        sensitive: entry.label.contains("Sensitive"),
        description: text_of(Some(entry), false),
        ..AttributeSchema::default()
    }
}

fn type_of(entry: &Entry) -> Type {
    match entry.label.split([' ', ',']).next() {
        Some("String") => Type::String,
        Some("Number") => Type::Number,
        Some("Boolean") => Type::Bool,
        Some("List") => Type::list(Type::Any),
        Some("Set") => Type::set(Type::Any),
        Some("Map") => Type::map(Type::Any),
        _ => Type::Any,
    }
}
