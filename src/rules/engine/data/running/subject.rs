//! The instance or block that a rule's `self`, `block` or `other` stands for.

use crate::rules::view::View;
use crate::value::Confidence;

/// An instance, or a block in it.
#[derive(Clone)]
pub(super) struct Subject<'w> {
    pub view: View<'w>,
    /// The kinds of the blocks from the instance down to this one.
    pub path: Vec<&'w str>,
    /// Whether it exists whenever its instance does.
    pub is_present: bool,
    /// As things are set, it does not exist though its instance does.
    pub is_switched_off: bool,
}

impl<'w> Subject<'w> {
    pub fn instance(view: View<'w>) -> Self {
        Self { view, path: Vec::new(), is_present: true, is_switched_off: false }
    }

    /// The nested blocks of one kind, placeholders included.
    pub fn blocks(&self, kind: &str) -> Vec<Subject<'w>> {
        let inside = |view: View<'w>| Subject {
            view,
            path: self.path.iter().copied().chain([view.block.kind.as_str()]).collect(),
            is_present: self.is_present && view.is_present(),
            is_switched_off: self.is_switched_off || !view.may_accompany(self.view),
        };
        self.view.blocks(kind).map(inside).collect()
    }

    /// The blocks that `self.KIND` lists.
    pub fn listed_blocks(&self, kind: &str) -> Vec<Subject<'w>> {
        let mut blocks = self.blocks(kind);
        blocks.retain(|block| block.view.may_accompany(self.view));
        blocks
    }

    pub fn ignores_changes_to(&self, name: &str) -> bool {
        let has_lifecycle = self.view.resource.syntax.body.blocks_of("lifecycle").next().is_some();
        has_lifecycle && self.view.ignores_changes(&[&self.path[..], &[name]].concat())
    }

    /// Whether an absent name is truly unset. It may be hidden, misspelt, or renamed in this version of the provider.
    pub fn surely_lacks(&self, name: &str, has_strays: bool) -> bool {
        match has_strays {
            true => self.view.resource.confidence() != Confidence::Mismatched && self.view.lacks(name),
            false => !self.view.block.damaged,
        }
    }
}
