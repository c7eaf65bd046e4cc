//! One thing that a module declares, and what its own text says of it.

use std::slice;
use std::sync::{Arc, OnceLock};

use super::secrecy::has_secret_flag;
use super::{RepeatedBy, Symbol, repetition_of};
use crate::syntax::{Attribute, Block, ExprKind, Item, Span};
use crate::value::{Type, Value};

/// A declaration's index in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclarationId(pub usize);

#[derive(Debug)]
pub struct Declaration {
    pub id: DeclarationId,
    pub symbol: Symbol,
    /// The span of the name, without quotes.
    pub name_span: Span,
    /// The declaration with its overrides merged in. It is an attribute for a local value, and otherwise a block.
    pub item: Item,
    pub has_overrides: bool,
    /// It is in a query file, so a plan does not see it.
    pub is_for_query: bool,
    /// What its `type` says. The evaluator fills it in, since a type may hold defaults.
    pub declared_type: OnceLock<Type>,
    /// A variable's default, if it is a constant that fits the type. The evaluator fills it in too.
    pub plain_default: OnceLock<Option<Value>>,
    /// A mistake, such as a syntax error or a second declaration, may hide that it is sensitive.
    pub(super) may_be_secret: bool,
}

impl Declaration {
    pub fn block(&self) -> Option<&Arc<Block>> {
        self.item.as_block()
    }

    /// An argument of the declaring block.
    pub fn argument(&self, name: &str) -> Option<&Arc<Attribute>> {
        self.block()?.body.attribute(name)
    }

    pub fn repeated_by(&self) -> Option<RepeatedBy> {
        repetition_of(self.block()?).map(|(by, _)| by)
    }

    /// Whether a reference has to pick an instance before it can read an attribute.
    /// The instances of a module call with `for_each` are an object, whose keys read as attributes.
    pub fn needs_instance_key(&self) -> bool {
        match self.symbol {
            Symbol::Resource { .. } => self.repeated_by().is_some(),
            Symbol::Call(_) => self.repeated_by() == Some(RepeatedBy::Count),
            _ => false,
        }
    }

    /// Whether a variable's or output's value must not be shown.
    pub fn is_secret(&self) -> bool {
        self.may_be_secret || self.block().is_some_and(|block| has_secret_flag(block))
    }

    pub fn is_sensitive(&self) -> bool {
        self.flag("sensitive") == Some(true)
    }

    /// Whether a variable certainly needs a value in a plan.
    pub fn is_required(&self) -> bool {
        !self.is_for_query
            && self.argument("default").is_none()
            && self.block().is_some_and(|block| !block.body.damaged)
    }

    pub fn is_constant(&self) -> bool {
        self.flag("const") == Some(true)
    }

    pub fn is_nullable(&self) -> bool {
        self.flag("nullable") != Some(false)
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        flag_of(self.block()?, name)
    }

    /// The declaration's text. An override may have put its parts in several files.
    pub fn parts(&self) -> slice::Iter<'_, Item> {
        self.block().map_or(slice::from_ref(&self.item), |block| &block.body.items).iter()
    }
}

/// The value of a literal bool argument.
pub(super) fn flag_of(block: &Block, name: &str) -> Option<bool> {
    match &block.body.attribute(name)?.value.kind {
        ExprKind::Bool(value) => Some(*value),
        ExprKind::String(text) => text.parse().ok(),
        _ => None,
    }
}
