//! Completion and hover that know one domain. A pack answers from the evaluated resource around the cursor.

use std::sync::Arc;

use super::completion::Completion;
use super::place::Place;
use crate::eval::{BlockValue, Evaluator, Resource};
use crate::module::Symbol;
use crate::syntax::Name;

static PACKS: &[&dyn Pack] = &[
    // One line for each pack.
];

pub trait Pack: Sync {
    /// Only a managed resource of such a type is evaluated for the pack.
    fn covers(&self, type_name: &str) -> bool;

    /// The strings to offer for `argument`, or for its part under `keys`, in place of those that the facts list.
    fn values(&self, _focus: &Focus, _argument: &str, _keys: &[Name]) -> Option<Vec<Suggestion>> {
        None
    }

    /// The keys to offer in the object that is `argument`, or its part under `keys`. Those already written are dropped.
    fn keys(&self, _focus: &Focus, _argument: &str, _keys: &[Name]) -> Vec<Suggestion> {
        Vec::new()
    }

    /// Whole blocks to offer in the innermost block, made with [`Completion::template`].
    fn snippets(&self, _focus: &Focus) -> Vec<Completion> {
        Vec::new()
    }

    /// What the innermost block does, for a hover on its header. It is asked with opaque inputs first, and with the
    /// default ones if it has no answer. It must leave out values that are marked sensitive.
    fn summary(&self, _focus: &Focus) -> Option<String> {
        None
    }
}

/// A string or a key to offer, best first. Completion quotes and escapes it.
pub struct Suggestion {
    pub text: Name,
    pub documentation: Option<String>,
}

impl From<Name> for Suggestion {
    fn from(text: Name) -> Self {
        Self { text, documentation: None }
    }
}

/// In completion, the word being typed has [`CURSOR`](crate::syntax::CURSOR) in it.
pub struct Focus<'f, 'a> {
    pub evaluator: &'f Evaluator<'a>,
    pub resource: &'f Resource,
    /// From the body of the first instance to the innermost block around the cursor. Never empty.
    pub blocks: Vec<&'f BlockValue>,
}

/// The pack for the resource that `place` lies in.
pub fn covering(place: &Place) -> Option<&'static dyn Pack> {
    let block = place.resource_block().filter(|block| block.kind.name == "resource")?;
    let type_name = block.label(0)?;
    PACKS.iter().copied().find(|pack| pack.covers(type_name))
}

/// Evaluates the resource that `place` lies in. `None` in a block that is no part of its value, such as `lifecycle`.
pub fn with_focus<T>(place: &Place, evaluator: &Evaluator, ask: impl FnOnce(&Focus) -> Option<T>) -> Option<T> {
    let block = place.resource_block()?;
    let resource = evaluator.instantiate(Symbol::declared_by(block)?, block);
    let mut blocks = vec![&resource.instances.first()?.body];
    let mut written = place.blocks.iter().skip_while(|outer| !Arc::ptr_eq(outer, block)).skip(1);
    while let Some(nested) = written.next() {
        blocks.push(blocks.last()?.blocks.iter().find(|value| value.syntax.span == nested.span)?);
        if nested.kind.name == "dynamic" {
            // Its `content`.
            written.next()?;
        }
    }
    ask(&Focus { evaluator, resource: &resource, blocks })
}
