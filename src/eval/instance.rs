//! What a block evaluates to: arguments with values, and `dynamic` blocks expanded.

use std::sync::Arc;

use super::Key;
use crate::schema::{AttributeSchema, BlockSchema};
use crate::syntax::{Attribute, Block, Name, Span};
use crate::value::Value;

/// Whether a block will exist, from most to least likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Certain,
    /// A placeholder for a `count` or `for_each` that is not known.
    Possible,
    /// A placeholder for a `count` or `for_each` that is zero.
    Absent,
}

pub struct Instance {
    /// Among the instances of its block.
    pub index: usize,
    pub key: Option<Key>,
    pub body: BlockValue,
}

pub struct BlockValue {
    /// For a `dynamic` block, its label.
    pub kind: Name,
    /// For a `dynamic` block, the whole of it.
    pub syntax: Arc<Block>,
    /// Given that the enclosing block exists.
    pub presence: Presence,
    pub schema: Option<Arc<BlockSchema>>,
    /// Without the meta-arguments.
    pub arguments: Vec<Argument>,
    pub blocks: Vec<BlockValue>,
    /// A syntax error may hide something in it.
    pub damaged: bool,
    /// For the placeholder of a `dynamic` block, its `for_each`.
    pub open_collection: Option<Box<Value>>,
}

pub struct Argument {
    pub syntax: Arc<Attribute>,
    /// Converted to the schema's type; opaque if it does not fit.
    pub value: Value,
}

/// Whether an argument or block is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Known or unknown until apply, and not null.
    Set,
    /// Absent or null.
    Unset,
    CannotTell,
}

impl Presence {
    pub fn setting(self) -> Setting {
        match self {
            Presence::Certain => Setting::Set,
            Presence::Possible => Setting::CannotTell,
            Presence::Absent => Setting::Unset,
        }
    }
}

impl Instance {
    pub fn is_placeholder(&self) -> bool {
        self.body.is_placeholder()
    }
}

impl Argument {
    pub fn name(&self) -> &Name {
        &self.syntax.name.name
    }

    pub fn setting(&self) -> Setting {
        match &self.value {
            value if value.is_null() => Setting::Unset,
            value if value.may_be_null() => Setting::CannotTell,
            _ => Setting::Set,
        }
    }

    pub fn name_span(&self) -> Span {
        self.syntax.name.span
    }

    pub fn value_span(&self) -> Span {
        self.syntax.value.span
    }
}

impl BlockValue {
    pub fn header(&self) -> Span {
        self.syntax.header()
    }

    pub fn is_placeholder(&self) -> bool {
        self.presence != Presence::Certain
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name() == name)
    }

    pub fn attribute_schema(&self, argument: &Argument) -> Option<&AttributeSchema> {
        self.schema.as_ref()?.attributes.get(argument.name())
    }

    /// The argument's value, if it is a known string.
    pub fn text(&self, name: &str) -> Option<&Name> {
        self.argument(name)?.value.as_str()
    }

    /// Placeholders included.
    pub fn blocks_of<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a BlockValue> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// Of the argument or the blocks with this name.
    pub fn setting(&self, name: &str) -> Setting {
        if let Some(argument) = self.argument(name) {
            return argument.setting();
        }
        match self.blocks_of(name).map(|block| block.presence).min() {
            Some(Presence::Absent) | None if self.damaged => Setting::CannotTell,
            presence => presence.map_or(Setting::Unset, Presence::setting),
        }
    }

    /// Calls `visit` on this block and on all those inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a BlockValue)) {
        visit(self);
        self.blocks.iter().for_each(|block| block.walk(visit));
    }
}
