//! Whether a `variable` or `output` block says that its value is secret, or was meant to.

use super::declaration::flag_of;
use super::{Declaration, Reference, SourceFile, Symbol, Target};
use crate::schema::{TypeKind, nearest};
use crate::syntax::{Block, Item, Span};

const FLAGS: [&str; 2] = ["sensitive", "ephemeral"];

impl Declaration {
    pub fn is_ephemeral(&self) -> bool {
        match self.symbol {
            Symbol::Resource { kind, .. } => kind == TypeKind::Ephemeral,
            Symbol::Variable(_) | Symbol::Output(_) => self.flag("ephemeral") == Some(true),
            _ => false,
        }
    }
}

impl Reference {
    /// Whether it is `terraform.applying`, the one ephemeral value that nothing declares.
    pub fn reads_applying(&self) -> bool {
        matches!(&self.target, Target::Context(name) if name == "terraform" || name == "tofu")
            && self.member.as_ref().is_some_and(|member| member.name == "applying")
    }
}

/// Whether a block of `file` is marked as secret, or may have been meant to be.
pub fn declares_secret(file: &SourceFile, block: &Block) -> bool {
    has_secret_flag(block) || may_hide_flag(file, block)
}

/// A flag whose value cannot be read counts as set.
pub(super) fn has_secret_flag(block: &Block) -> bool {
    FLAGS.iter().any(|name| block.body.attribute(name).is_some() && flag_of(block, name) != Some(false))
}

/// Whether a flag is misspelt, or a syntax error may have cut it off.
pub(super) fn may_hide_flag(file: &SourceFile, block: &Block) -> bool {
    let is_misspelt = |item: &Item| {
        let name = &item.name().name;
        name.starts_with(['s', 'S', 'e', 'E']) && nearest(name, FLAGS).is_some()
    };
    block.body.items.iter().any(is_misspelt) || (!file.tree.errors.is_empty() && is_flag_near_error(file, block))
}

/// An error can end a block too soon, so all text up to the next block is searched.
fn is_flag_near_error(file: &SourceFile, block: &Block) -> bool {
    let items = &file.body().items;
    let later = &items[items.partition_point(|item| item.span().start <= block.span.start)..];
    let next = later.iter().find(|next| starts_afresh(file, next));
    let end = next.map_or(file.tree.text.len() as u32, |next| next.span().start).max(block.span.end);
    let stretch = Span { end, ..block.span };
    file.tree.has_error_in(stretch) && FLAGS.iter().any(|flag| file.tree.slice(stretch).contains(flag))
}

/// Whether a top-level item is a block that its file may have, and so not a piece of a broken block before it.
pub fn starts_afresh(file: &SourceFile, item: &Item) -> bool {
    let schema = file.kind.schema();
    item.as_block().zip(schema).is_some_and(|(block, schema)| schema.blocks.contains_key(&block.kind.name))
}
