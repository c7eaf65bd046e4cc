//! The part of a module that a check looks at.

use std::borrow::Cow;

use super::{Declaration, LinkedModule, Module, Snapshot, SourceFile, Symbol};
use crate::syntax::{Block, Body, Item, Span};

pub struct Focus<'a> {
    /// In source order.
    pub declarations: Vec<&'a Declaration>,
    /// The configuration and query files, each without the blocks that hold only other declarations.
    pub files: Vec<(&'a SourceFile, Cow<'a, Body>)>,
    /// The rules that compare instances all run, and not only those about the types of these declarations.
    pub compares_all: bool,
}

impl<'a> Focus<'a> {
    pub fn whole(module: &'a Module) -> Self {
        let files = module.files_in_scope().map(|file| (&**file, Cow::Borrowed(file.body()))).collect();
        Self { declarations: module.declarations.iter().collect(), files, compares_all: true }
    }

    pub fn is_whole(&self, module: &Module) -> bool {
        self.compares_all && self.declarations.len() == module.declarations.len()
    }

    /// About how many arguments and blocks a check evaluates: those in focus, and once those of each module below.
    pub fn weight(&self, snapshot: &Snapshot, linked: &LinkedModule) -> usize {
        let below = snapshot.with_descendants(linked).skip(1);
        self.files.iter().map(|(_, body)| body.size()).chain(below.map(|below| below.module.size())).sum()
    }

    /// `is_wanted` has an entry for each declaration.
    pub fn on(module: &'a Module, is_wanted: &[bool], compares_all: bool) -> Self {
        let mut unwanted: Vec<Span> =
            module.declarations.iter().filter(|it| !is_wanted[it.id.0]).map(|it| it.name_span).collect();
        unwanted.sort_unstable();
        let excerpt = |body: &Body| {
            let is_kept = |item: &&Item| match item {
                Item::Block(block) => !declares_only(block, |name| unwanted.binary_search(&name).is_ok()),
                Item::Attribute(_) => true,
            };
            Body { items: body.items.iter().filter(is_kept).cloned().collect(), span: body.span, damaged: body.damaged }
        };
        Self {
            declarations: module.declarations.iter().filter(|declaration| is_wanted[declaration.id.0]).collect(),
            files: module.files_in_scope().map(|file| (&**file, Cow::Owned(excerpt(file.body())))).collect(),
            compares_all,
        }
    }
}

/// Whether the block is nothing but declarations whose names pass the test.
fn declares_only(block: &Block, test: impl Fn(Span) -> bool) -> bool {
    if block.kind.name != "locals" {
        let label = usize::from(Symbol::type_kind(&block.kind.name).is_some());
        return block.labels.get(label).is_some_and(|name| test(name.name_span));
    }
    block.labels.is_empty() && block.body.items.iter().all(|local| test(local.name().span))
}
