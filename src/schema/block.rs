//! The shape of a block: one description for completion, hover and validation.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Facts, Relation};
use crate::syntax::Name;
use crate::value::Type;

/// The kinds of thing that a provider describes by type name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TypeKind {
    Resource,
    Data,
    Ephemeral,
    Action,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockSchema {
    pub attributes: BTreeMap<Name, AttributeSchema>,
    pub blocks: BTreeMap<Name, NestedBlock>,
    pub description: Option<String>,
    /// Present when deprecated; the advice may be empty.
    pub deprecation: Option<String>,
    /// Relations among the arguments and blocks at any depth. Only a type's outermost block has any.
    pub relations: Vec<Relation>,
    /// Also takes arguments and blocks that are not listed.
    pub open: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttributeSchema {
    /// What a value is converted to. For a nested attribute, the optional fields are marked so.
    pub ty: Type,
    /// The fields of a nested attribute (protocol 6).
    pub nested: Option<NestedBlock>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub description: Option<String>,
    /// Present when deprecated; the advice may be empty.
    pub deprecation: Option<String>,
    pub usage: Usage,
    pub facts: Option<Arc<Facts>>,
}

/// How the language reads an attribute's expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Usage {
    /// Evaluated.
    #[default]
    Value,
    /// A type constraint.
    Type,
    /// A bare word, as in `when = destroy` and `iterator = rule`.
    Keyword,
    /// References to declared objects that are not evaluated, as in `depends_on`.
    References,
    /// The address of an object that may be declared no longer, or not yet, as in `moved`.
    Address,
    /// Provider configurations, as in `provider = aws.west`, `providers` and `configuration_aliases`.
    Provider,
    /// The resource's own attributes, as in `ignore_changes`.
    AttributePaths,
    /// Read by rules that we do not model, as in OpenTofu's `encryption`.
    Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NestedBlock {
    pub block: Arc<BlockSchema>,
    pub nesting: Nesting,
    pub min_items: u32,
    pub max_items: Option<u32>,
    /// What each label means. Among providers' blocks only those with map nesting have one.
    pub labels: Vec<Name>,
    /// Present where the first label selects the body, as in `backend "s3"`; `block` serves other labels.
    pub bodies_by_label: BTreeMap<Name, Arc<BlockSchema>>,
    pub facts: Option<Arc<Facts>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    #[default]
    List,
    Set,
    Map,
}

impl AttributeSchema {
    pub fn is_read_only(&self) -> bool {
        !self.required && !self.optional
    }
}
