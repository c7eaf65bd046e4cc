//! Completion and hover that know one provider. An assist answers from the evaluated resource around the cursor.

mod azurerm;
mod harness;
mod kafka;
mod phrases;
mod siblings;
mod snippets;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use siblings::{sibling_definitions, sibling_names};

use super::completion::Completion;
use super::place::{Place, Subexpr};
use crate::eval::{BlockValue, Evaluator, Resource};
use crate::module::{Snapshot, Symbol};
use crate::rules::view::{ResourceType, Text, View};
use crate::syntax::{ExprKind, Item, Name, Span};

static ASSISTS: &[&dyn Assist] = &[&harness::Harness, &kafka::Kafka, &azurerm::Azurerm];

pub trait Assist: Sync {
    /// The types of managed resource that the assist is asked about.
    fn types(&self) -> &[ResourceType];

    /// The strings to offer for `argument`, or for its part under `keys`, in place of those that the facts list.
    fn values(&self, _enclosing: &Enclosing, _argument: &str, _keys: &[Name]) -> Option<Vec<Suggestion>> {
        None
    }

    /// The keys to offer in the object that is `argument`, or its part under `keys`. Those already written are dropped.
    fn keys(&self, _enclosing: &Enclosing, _argument: &str, _keys: &[Name]) -> Vec<Suggestion> {
        Vec::new()
    }

    /// What the entry `key` of the map `argument` means, for a hover on its key or on its literal value.
    fn entry(&self, _enclosing: &Enclosing, _argument: &str, _key: &str) -> Option<String> {
        None
    }

    /// Whole blocks to offer in the innermost block, made with [`Completion::template`].
    fn snippets(&self, _enclosing: &Enclosing) -> Vec<Completion> {
        Vec::new()
    }

    /// Whole resources to offer at the top level of the evaluator's module.
    fn resources(&self, _evaluator: &Evaluator) -> Vec<Completion> {
        Vec::new()
    }

    /// What the innermost block does, for a hover on its header. It must leave out values that are marked sensitive.
    fn summary(&self, _enclosing: &Enclosing) -> Option<String> {
        None
    }

    /// What other resources mean for the value of `argument`, for a hover on that value. It must leave out
    /// sensitive values too.
    fn consequences(&self, _enclosing: &Enclosing, _argument: &str) -> Option<String> {
        None
    }

    /// Whether its hovers say more when the snapshot has the modules that call this one.
    fn reads_callers(&self) -> bool {
        false
    }
}

/// A string or a key to offer, best first. Completion quotes and escapes it.
pub struct Suggestion {
    pub text: Name,
    pub documentation: Option<String>,
}

impl Suggestion {
    fn new(text: &str, documentation: &str) -> Self {
        Self { text: text.into(), documentation: Some(documentation.to_owned()) }
    }

    /// Suggests a name that another resource declares, unless the name is sensitive.
    fn declared(name: Text) -> Option<Self> {
        Some(Self::new(name.public()?, &format!("From `{}`.", name.given.view.address())))
    }
}

impl From<Name> for Suggestion {
    fn from(text: Name) -> Self {
        Self { text, documentation: None }
    }
}

/// The evaluated resource and blocks around the cursor. In completion, the word being typed has
/// [`CURSOR`](crate::syntax::CURSOR) in it.
pub struct Enclosing<'f, 'a> {
    pub evaluator: &'f Evaluator<'a>,
    pub resource: &'f Resource,
    /// The blocks from the body of the first instance to the innermost one around the cursor. There is at least one.
    pub blocks: Vec<&'f BlockValue>,
}

impl<'f> Enclosing<'f, '_> {
    /// A view of the innermost block.
    pub fn view(&self) -> View<'f> {
        self.view_at(self.blocks.len() - 1)
    }

    fn view_at(&self, depth: usize) -> View<'f> {
        let root = View::new(self.evaluator, self.resource, &self.resource.instances[0]);
        self.blocks[1..=depth].iter().fold(root, |outer, block| outer.inside(block))
    }
}

/// What an argument holds in the module's resources of one type.
fn declared(evaluator: &Evaluator, kind: ResourceType, argument: &str) -> impl Iterator<Item = Suggestion> {
    kind.instances(evaluator).filter_map(move |resource| Suggestion::declared(resource.text(argument)?))
}

/// What an assist says of the key or the string at `subexpr`.
pub fn documentation(place: &Place, subexpr: &Subexpr) -> Option<String> {
    entry_documentation(place, subexpr).or_else(|| suggestion_documentation(place, subexpr))
}

/// What [`Assist::entry`] says, if `subexpr` is the key of a map's entry or all of its literal value.
fn entry_documentation(place: &Place, subexpr: &Subexpr) -> Option<String> {
    let key = match subexpr.keys.as_deref()? {
        [] if subexpr.is_key => subexpr.expr.as_str()?,
        [key] if !subexpr.is_key && is_whole_literal(subexpr) => key,
        _ => return None,
    };
    let (assist, argument) = (assist_for(place)?, &subexpr.attribute.name.name);
    with_enclosing_of(place.evaluator(), place, |enclosing| assist.entry(enclosing, argument, key))
}

/// The documentation with which completion would offer the same text.
fn suggestion_documentation(place: &Place, subexpr: &Subexpr) -> Option<String> {
    let (argument, keys, text) = (&subexpr.attribute.name.name, subexpr.keys.as_deref()?, subexpr.expr.as_str()?);
    ask(place, |assist, enclosing| {
        let offered = match subexpr.is_key {
            true => assist.keys(enclosing, argument, keys),
            false => assist.values(enclosing, argument, keys)?,
        };
        offered.into_iter().find(|suggestion| suggestion.text == *text)?.documentation
    })
}

/// Whether it is a literal that is all of an entry's value, and not one side of a choice.
fn is_whole_literal(subexpr: &Subexpr) -> bool {
    subexpr.is_literal() && subexpr.parent().is_some_and(|parent| matches!(parent.kind, ExprKind::Object(_)))
}

/// The snippets for the body that `place` is: whole resources at the top level, or those of the enclosing one.
pub fn snippets(place: &Place) -> Vec<Completion> {
    if place.blocks.is_empty() && place.file.kind.is_configuration() {
        return ASSISTS.iter().flat_map(|assist| assist.resources(place.evaluator_with_values())).collect();
    }
    ask(place, |assist, enclosing| Some(assist.snippets(enclosing))).unwrap_or_default()
}

/// Whether a hover at the cursor may say more with the module's callers at hand.
pub fn reads_callers(snapshot: &Snapshot, cursor: Span) -> bool {
    let Some((place, item)) = Place::at(snapshot, cursor) else { return false };
    let inside = if let Item::Block(block) = item { place.inside(block) } else { place };
    assist_for(&inside).is_some_and(|assist| assist.reads_callers())
}

/// What an assist says of the innermost block: for any inputs, and for the default ones.
pub fn summaries(place: &Place) -> [Option<String>; 2] {
    let Some(assist) = assist_for(place) else { return [None, None] };
    [place.evaluator(), place.evaluator_with_values()]
        .map(|evaluator| with_enclosing_of(evaluator, place, |enclosing| assist.summary(enclosing)))
}

/// Puts a question to the assist for the resource that `place` lies in, if it has one.
pub fn ask<T>(place: &Place, question: impl FnOnce(&dyn Assist, &Enclosing) -> Option<T>) -> Option<T> {
    let assist = assist_for(place)?;
    with_enclosing(place, |enclosing| question(assist, enclosing))
}

fn assist_for(place: &Place) -> Option<&'static dyn Assist> {
    let block = place.resource_block().filter(|block| block.kind.name == "resource")?;
    let type_name = block.label(0)?;
    let is_this = |kind: &ResourceType| {
        kind.name == type_name && place.linked.provider_of(block).is_some_and(|provider| kind.belongs_to(provider))
    };
    ASSISTS.iter().copied().find(|assist| assist.types().iter().any(is_this))
}

/// Evaluates the resource that `place` lies in, with the chosen environment or the defaults. Returns `None` in a block
/// that is no part of the resource's value, such as `lifecycle`.
pub fn with_enclosing<T>(place: &Place, ask: impl FnOnce(&Enclosing) -> Option<T>) -> Option<T> {
    with_enclosing_of(place.evaluator_with_values(), place, ask)
}

fn with_enclosing_of<T>(evaluator: &Evaluator, place: &Place, ask: impl FnOnce(&Enclosing) -> Option<T>) -> Option<T> {
    let block = place.resource_block()?;
    let resource = evaluator.instantiate(Symbol::declared_by(block)?, block);
    let mut blocks = vec![&resource.instances.first()?.body];
    let mut written = place.blocks.iter().skip_while(|outer| !Arc::ptr_eq(outer, block)).skip(1);
    while let Some(nested) = written.next() {
        blocks.push(blocks.last()?.blocks.iter().find(|value| value.syntax.span == nested.span)?);
        if nested.kind.name == "dynamic" {
            // Its `content` block has no value of its own.
            written.next()?;
        }
    }
    ask(&Enclosing { evaluator, resource: &resource, blocks })
}
