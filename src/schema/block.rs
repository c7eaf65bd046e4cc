//! The shape of a block: one description for completion, hover and validation.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Facts, Relation};
use crate::syntax::{Block, Name};
use crate::value::{Field, Type};

/// The kinds of thing that a provider describes by type name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TypeKind {
    Resource,
    Data,
    Ephemeral,
    Action,
    /// What a `list` block of a query file searches by: the body of its `config`.
    List,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockSchema {
    pub attributes: BTreeMap<Name, AttributeSchema>,
    pub blocks: BTreeMap<Name, NestedBlock>,
    pub description: Option<String>,
    /// The advice for a deprecated block, which may be empty.
    pub deprecation: Option<String>,
    /// Relations among the arguments and blocks at any depth. Only a type's outermost block has any.
    pub relations: Vec<Relation>,
    /// The block also takes arguments and blocks that are not listed.
    pub open: bool,
    /// The attributes by which an `import` block may name an object. Only a resource type's outermost block has them.
    pub identity: Option<Arc<BlockSchema>>,
    /// Only a type's outermost block has any, and only from fact files.
    pub traits: Traits,
    pub object_type: TypeCache,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// Deleting an instance loses data or secrets.
    pub holds_data: bool,
    /// To its provider, null differs from an empty string, a zero and `false`.
    pub compares_exactly: bool,
}

/// Holds [`BlockSchema::object_type`]. It is no part of the block's value, and a copy starts empty.
#[derive(Debug, Default)]
pub struct TypeCache(OnceLock<Type>);

impl Clone for TypeCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for TypeCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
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
    /// The advice for a deprecated attribute, which may be empty.
    pub deprecation: Option<String>,
    pub usage: Usage,
    /// The value is read before anything is evaluated, so it can hold no reference and no call.
    pub constant: bool,
    pub facts: Option<Arc<Facts>>,
}

/// How the language reads an attribute's expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    /// An ordinary expression, which is evaluated.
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
    /// An expression that is read by rules that we do not model, as in OpenTofu's `encryption`.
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
    /// The bodies that the first label selects, as in `backend "s3"`. `block` serves all other labels.
    pub bodies_by_label: BTreeMap<Name, Arc<BlockSchema>>,
    pub facts: Option<Arc<Facts>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    #[default]
    List,
    Set,
    Map,
}

impl BlockSchema {
    /// A provider's block of this kind, or its list of objects that may be written as blocks.
    pub fn block_named(&self, kind: &str) -> Option<NestedBlock> {
        self.blocks.get(kind).cloned().or_else(|| self.attributes.get(kind)?.as_block())
    }

    /// This block and all below it, those of nested attributes included. A shared one comes once.
    pub fn distinct_blocks(&self) -> Vec<&BlockSchema> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![self], FxHashSet::default());
        while let Some(block) = pending.pop() {
            let attributes = block.attributes.values().filter_map(|attribute| attribute.nested.as_ref());
            let children = attributes.chain(block.blocks.values()).map(|nested| &nested.block);
            pending.extend(children.filter(|child| seen.insert(Arc::as_ptr(child))).map(|child| &**child));
            found.push(block);
        }
        found
    }

    /// The type of an instance of this block, as a reference sees it.
    pub fn object_type(&self) -> Type {
        let build = || {
            let attributes = self.attributes.iter().map(|(name, attribute)| {
                let nested = attribute.nested.as_ref();
                let ty = nested.map(|nested| nested.nesting.collect(nested.block.object_type()));
                (name.clone(), ty.unwrap_or_else(|| attribute.ty.clone()))
            });
            Type::object(attributes.chain(self.blocks.iter().map(|(name, nested)| (name.clone(), nested.value_type()))))
        };
        self.object_type.0.get_or_init(build).clone()
    }
}

impl AttributeSchema {
    /// Whether the attribute is secret, or has a secret field at any depth.
    pub fn holds_secret(&self) -> bool {
        self.sensitive
            || self.write_only
            || self.nested.as_ref().is_some_and(|nested| nested.block.attributes.values().any(Self::holds_secret))
    }

    pub fn is_read_only(&self) -> bool {
        !self.required && !self.optional
    }

    /// The block that may be written in place of a list or set of objects. Its own such fields may be blocks in turn.
    pub fn as_block(&self) -> Option<NestedBlock> {
        let (element, nesting) = match &self.ty {
            Type::List(element) => (element, Nesting::List),
            Type::Set(element) => (element, Nesting::Set),
            _ => return None,
        };
        let (Type::Object(fields), None) = (&**element, &self.nested) else { return None };
        let attribute = |name: &Name, field: &Field| {
            let facts = self.facts.as_ref().and_then(|facts| facts.fields.get(name)).cloned();
            AttributeSchema { ty: field.ty.clone(), optional: true, facts, ..Default::default() }
        };
        let block = BlockSchema {
            attributes: fields.iter().map(|(name, field)| (name.clone(), attribute(name, field))).collect(),
            description: self.description.clone(),
            deprecation: self.deprecation.clone(),
            ..BlockSchema::default()
        };
        Some(NestedBlock { block: Arc::new(block), nesting, facts: self.facts.clone(), ..NestedBlock::default() })
    }
}

impl NestedBlock {
    pub fn body_for(&self, block: &Block) -> &BlockSchema {
        block.label(0).and_then(|label| self.bodies_by_label.get(label)).unwrap_or(&self.block)
    }

    /// The type of all the blocks of this kind together.
    pub fn value_type(&self) -> Type {
        self.nesting.collect(self.block.object_type())
    }

    /// What a nested attribute with these fields converts its value to.
    pub fn constraint(&self) -> Type {
        let fields = self.block.attributes.iter().map(|(name, attribute)| {
            (name.clone(), Field { ty: attribute.ty.clone(), optional: !attribute.required, default: None })
        });
        self.nesting.collect(Type::Object(Arc::new(fields.collect())))
    }
}

impl Nesting {
    fn collect(self, object: Type) -> Type {
        match self {
            Nesting::Single | Nesting::Group => object,
            Nesting::List => Type::list(object),
            Nesting::Set => Type::set(object),
            Nesting::Map => Type::map(object),
        }
    }
}
