//! Evaluates a block's body against its schema, expanding `dynamic` blocks.

use std::sync::Arc;

use super::scope::Scope;
use super::variables::is_blank;
use super::{Argument, BlockValue, FaultKind, Inputs, Presence};
use crate::module::iterator_of;
use crate::schema::{BlockSchema, TypeSchema};
use crate::syntax::{Attribute, Block, Body, Item, Name};
use crate::value::{Confidence, Marks, Type, Value, convert};

/// The schema of the block being evaluated, and how far it can be trusted.
#[derive(Clone)]
pub(super) struct BodySchema {
    pub schema: Option<Arc<BlockSchema>>,
    pub confidence: Confidence,
}

impl BodySchema {
    pub fn of(type_schema: Option<&TypeSchema>) -> Self {
        let confidence = type_schema.map_or(Confidence::Mismatched, |known| known.confidence);
        Self { schema: type_schema.map(|known| known.block.clone()), confidence }
    }

    fn nested(&self, kind: &str) -> BodySchema {
        let nested = self.schema.as_ref().and_then(|schema| schema.block_named(kind));
        BodySchema { schema: nested.map(|nested| nested.block.clone()), ..*self }
    }
}

impl Scope<'_, '_> {
    /// `meta` lists the arguments and blocks that belong to the language, which are left out.
    pub fn block_value(
        &self,
        block: &Arc<Block>,
        presence: Presence,
        described: &BodySchema,
        meta: Option<&BlockSchema>,
    ) -> BlockValue {
        let mut value = BlockValue {
            kind: block.kind.name.clone(),
            syntax: block.clone(),
            presence,
            schema: described.schema.clone(),
            arguments: Vec::new(),
            blocks: Vec::new(),
            damaged: block.body.damaged,
            open_collection: None,
        };
        self.fill(&mut value, &block.body, described, meta);
        value
    }

    fn fill(&self, value: &mut BlockValue, body: &Body, described: &BodySchema, meta: Option<&BlockSchema>) {
        for item in &body.items {
            let name = &item.name().name;
            match item {
                Item::Attribute(_) if meta.is_some_and(|meta| meta.attributes.contains_key(name)) => {}
                Item::Attribute(attribute) => value.arguments.push(self.argument(attribute, described)),
                // The escaping block holds arguments whose names the language has taken.
                Item::Block(block) if meta.is_some() && name == "_" => self.fill(value, &block.body, described, None),
                Item::Block(_) if meta.is_some_and(|meta| meta.blocks.contains_key(name)) && name != "dynamic" => {}
                Item::Block(block) => self.nested_block(value, block, described),
            }
        }
    }

    fn argument(&self, attribute: &Arc<Attribute>, described: &BodySchema) -> Argument {
        let name = &attribute.name.name;
        let mut value = self.evaluate(&attribute.value);
        // Callers leave blank what only a block that they do not want would need.
        let takes_blanks = matches!(self.evaluator.inputs, Inputs::Opaque) || self.evaluator.shared.is_traced;
        if self.presence != Presence::Certain && !takes_blanks && is_blank(&value) {
            value = Value::opaque(Type::Any).with_marks(value.marks);
        }
        if let Some(expected) = described.schema.as_ref().and_then(|schema| schema.attributes.get(name)) {
            let secrecy = Marks { sensitive: expected.sensitive || expected.write_only, ..Marks::default() };
            value = value.with_marks(secrecy);
            value = convert(&value, &expected.ty).unwrap_or_else(|error| {
                let doubted = value.clone().with_marks(Marks { confidence: described.confidence, ..Marks::default() });
                let message = format!("wrong type for `{name}`: {error}");
                self.refuse(FaultKind::TypeMismatch, attribute.value.span, &doubted, message);
                Value::opaque(Type::Any)
            });
            value = value.with_marks(secrecy);
        }
        Argument { syntax: attribute.clone(), value }
    }

    fn nested_block(&self, parent: &mut BlockValue, block: &Arc<Block>, described: &BodySchema) {
        if block.kind.name != "dynamic" {
            let described = described.nested(&block.kind.name);
            return parent.blocks.push(self.block_value(block, Presence::Certain, &described, None));
        }
        let (Some(kind), Some(iterator)) = (block.label(0), iterator_of(block)) else { return };
        let described = described.nested(kind);
        let content = block.body.blocks_of("content").next();
        let collection = self.dynamic_collection(block);
        for iteration in self.expand_collection(block, iterator.name, &collection) {
            let mut value = match content {
                Some(content) => iteration.scope.block_value(content, iteration.presence, &described, None),
                None => BlockValue { damaged: true, ..empty_block(block, iteration.presence) },
            };
            (value.kind, value.syntax) = (kind.clone(), block.clone());
            value.open_collection = (iteration.presence == Presence::Possible).then(|| Box::new(collection.clone()));
            parent.blocks.push(value);
        }
    }

    pub fn dynamic_collection(&self, dynamic: &Block) -> Value {
        let Some(for_each) = dynamic.body.attribute("for_each") else { return Value::opaque(Type::Any) };
        let collection = self.evaluate(&for_each.value);
        let (kind, problem) = match collection.ty() {
            _ if collection.is_null() => (FaultKind::InvalidValue, "null"),
            Type::String | Type::Number | Type::Bool => (FaultKind::TypeMismatch, "a single value"),
            _ => return collection,
        };
        let message = format!("`for_each` of a `dynamic` block takes a collection, but this is {problem}");
        self.refuse(kind, for_each.value.span, &collection, message);
        Value::opaque(Type::Any)
    }
}

fn empty_block(syntax: &Arc<Block>, presence: Presence) -> BlockValue {
    let (kind, syntax) = (Name::default(), syntax.clone());
    let (arguments, blocks) = Default::default();
    BlockValue { kind, syntax, presence, schema: None, arguments, blocks, damaged: false, open_collection: None }
}
