//! Makes a rough schema out of a page, for a provider that has no other. It serves hover and completion, never a check.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::{Entry, Standing};
use super::matching::text_of;
use super::page::{ManualPage, Section, TOP};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock};
use crate::value::Type;

/// A page may describe a block that holds itself.
const MAX_DEPTH: usize = 8;
/// Each entry about a block gets a copy of that block's members. Past this many, an entry becomes an attribute.
const MAX_COPIED_MEMBERS: usize = 200_000;

impl ManualPage {
    pub fn as_schema(&self) -> Arc<BlockSchema> {
        let mut block = Builder::new(&self.sections).block_of(TOP, 0);
        Arc::make_mut(&mut block).description = self.summary.clone();
        block
    }
}

#[derive(Default)]
struct Builder<'p> {
    sections: &'p [Section],
    /// The position of the first section with each anchor.
    by_anchor: FxHashMap<&'p str, usize>,
    /// The position of the first section with each name or title.
    by_name: FxHashMap<&'p str, usize>,
    /// The blocks that are made already, by the position of their section and their depth.
    made: FxHashMap<(usize, usize), Arc<BlockSchema>>,
    copied_members: usize,
}

impl<'p> Builder<'p> {
    fn new(sections: &'p [Section]) -> Self {
        let mut builder = Self { sections, ..Self::default() };
        for (position, section) in sections.iter().enumerate().filter(|(position, _)| *position != TOP) {
            for anchor in &section.anchors {
                builder.by_anchor.entry(anchor.as_str()).or_insert(position);
            }
            for name in section.names.iter().map(|name| name.as_str()).chain([section.title.as_str()]) {
                builder.by_name.entry(name).or_insert(position);
            }
        }
        builder
    }

    fn block_of(&mut self, section: usize, depth: usize) -> Arc<BlockSchema> {
        if let Some(block) = self.made.get(&(section, depth)) {
            return block.clone();
        }
        let mut block = BlockSchema { open: true, ..BlockSchema::default() };
        for entry in &self.sections[section].entries {
            if block.attributes.contains_key(&entry.name) || block.blocks.contains_key(&entry.name) {
                continue;
            }
            match self.section_of(entry).filter(|_| depth < MAX_DEPTH && self.copied_members < MAX_COPIED_MEMBERS) {
                Some(inner) => _ = block.blocks.insert(entry.name.clone(), self.nested(entry, inner, depth + 1)),
                None => _ = block.attributes.insert(entry.name.clone(), attribute(entry)),
            }
        }
        self.made.entry((section, depth)).or_insert(Arc::new(block)).clone()
    }

    fn nested(&mut self, entry: &Entry, section: usize, depth: usize) -> NestedBlock {
        let mut block = self.block_of(section, depth);
        self.copied_members += block.attributes.len() + block.blocks.len();
        Arc::make_mut(&mut block).description = text_of(Some(entry), true);
        NestedBlock { block, min_items: u32::from(entry.standing == Standing::Required), ..NestedBlock::default() }
    }

    /// The section about the entry's block. Returns `None` unless the entry is about a block that can be written.
    fn section_of(&self, entry: &Entry) -> Option<usize> {
        if entry.standing == Standing::ReadOnly || entry.label.contains("Attributes") || type_of(entry) != Type::Any {
            return None;
        }
        // Bullets below an entry are as often its values as its members.
        let below = entry.own_section.filter(|_| entry.label.contains("Block") || entry.text.contains("block"));
        let linked = || entry.links.iter().filter_map(|link| self.by_anchor.get(link.as_str())).min().copied();
        below.or_else(linked).or_else(|| self.by_name.get(entry.name.as_str()).copied())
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
