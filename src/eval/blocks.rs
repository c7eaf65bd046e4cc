//! Evaluates a block's body against its schema, expanding `dynamic` blocks.

use std::sync::Arc;

use super::scope::Scope;
use super::variables::is_blank;
use super::{Argument, BlockValue, FaultKind, Inputs, Presence};
use crate::module::{iterator_of, variables_behind};
use crate::schema::{BlockSchema, Usage};
use crate::syntax::{Attribute, Block, Body, Expr, Item, Name, on_one_line};
use crate::value::{Confidence, Marks, Type, Value, convert};

/// What is known of the block being evaluated.
#[derive(Clone)]
pub(super) struct Shape {
    pub schema: Option<Arc<BlockSchema>>,
    pub confidence: Confidence,
}

impl Shape {
    fn nested(&self, kind: &str) -> Shape {
        let nested = self.schema.as_ref().and_then(|schema| schema.block_named(kind));
        Shape { schema: nested.map(|nested| nested.block.clone()), ..*self }
    }
}

impl Scope<'_, '_> {
    /// `meta` lists the arguments and blocks that belong to the language, which are left out.
    pub fn block_value(
        &self,
        block: &Arc<Block>,
        presence: Presence,
        shape: &Shape,
        meta: Option<&BlockSchema>,
    ) -> BlockValue {
        let mut value = BlockValue {
            kind: block.kind.name.clone(),
            syntax: block.clone(),
            presence,
            schema: shape.schema.clone(),
            arguments: Vec::new(),
            blocks: Vec::new(),
            damaged: block.body.damaged,
            open_collection: None,
        };
        self.fill(&mut value, &block.body, shape, meta);
        value
    }

    fn fill(&self, value: &mut BlockValue, body: &Body, shape: &Shape, meta: Option<&BlockSchema>) {
        for item in &body.items {
            let name = &item.name().name;
            match item {
                Item::Attribute(_) if meta.is_some_and(|meta| meta.attributes.contains_key(name)) => {}
                Item::Attribute(attribute) => value.arguments.push(self.argument(attribute, shape)),
                // The escaping block holds arguments whose names the language has taken.
                Item::Block(block) if meta.is_some() && name == "_" => self.fill(value, &block.body, shape, None),
                Item::Block(_) if meta.is_some_and(|meta| meta.blocks.contains_key(name)) && name != "dynamic" => {}
                Item::Block(block) => self.nested_block(value, block, shape),
            }
        }
    }

    fn argument(&self, attribute: &Arc<Attribute>, shape: &Shape) -> Argument {
        let name = &attribute.name.name;
        let mut value = self.evaluate(&attribute.value);
        // Callers leave blank what only a block that they do not want would need.
        let takes_blanks = matches!(self.evaluator.inputs, Inputs::Opaque) || self.evaluator.shared.is_traced;
        if self.presence != Presence::Certain && !takes_blanks && is_blank(&value) {
            value = Value::opaque(Type::Any).with_marks(value.marks);
        }
        if let Some(described) = shape.schema.as_ref().and_then(|schema| schema.attributes.get(name)) {
            let secrecy = Marks { sensitive: described.sensitive || described.write_only, ..Marks::default() };
            value = value.with_marks(secrecy);
            value = convert(&value, &described.ty).unwrap_or_else(|error| {
                let doubted = value.clone().with_marks(Marks { confidence: shape.confidence, ..Marks::default() });
                let message = format!("wrong type for `{name}`: {error}");
                self.refuse(FaultKind::TypeMismatch, attribute.value.span, &doubted, message);
                Value::opaque(Type::Any)
            });
            value = value.with_marks(secrecy);
        }
        Argument { syntax: attribute.clone(), value }
    }

    fn nested_block(&self, parent: &mut BlockValue, block: &Arc<Block>, shape: &Shape) {
        if block.kind.name != "dynamic" {
            let shape = shape.nested(&block.kind.name);
            return parent.blocks.push(self.block_value(block, Presence::Certain, &shape, None));
        }
        let (Some(kind), Some(iterator)) = (block.label(0), iterator_of(block)) else { return };
        let shape = shape.nested(kind);
        let content = block.body.blocks_of("content").next();
        let collection = self.dynamic_collection(block);
        for iteration in self.expand_collection(block, iterator.name, &collection) {
            let mut value = match content {
                Some(content) => iteration.scope.block_value(content, iteration.presence, &shape, None),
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

    /// Evaluates the language's own arguments in `body`, for their faults alone.
    /// Those in `evaluated` have been seen to already.
    pub fn check_language_body(&self, body: &Body, schema: &BlockSchema, evaluated: &[&str]) {
        for item in body.items.iter().filter(|item| !evaluated.contains(&item.name().name.as_str())) {
            match item {
                Item::Attribute(attribute) => {
                    let name = &attribute.name.name;
                    if let Some(described) = schema.attributes.get(name).filter(|found| found.usage == Usage::Value) {
                        let value = self.evaluate_as(&attribute.value, &described.ty, name);
                        if name == "condition" && described.required && value.is_null() {
                            let message = "a condition must be true or false, but this is null".to_owned();
                            self.refuse(FaultKind::InvalidValue, attribute.value.span, &value, message);
                        }
                    }
                }
                Item::Block(block) => {
                    if let Some(nested) = schema.blocks.get(&block.kind.name) {
                        self.check_language_body(&block.body, nested.body_for(block), &[]);
                        if matches!(block.kind.name.as_str(), "precondition" | "postcondition") {
                            self.check_condition(block);
                        }
                    }
                }
            }
        }
    }

    /// One that fails for the defaults alone, or in a block that may not exist, is there to catch just that case.
    fn check_condition(&self, Block { kind, body, .. }: &Block) {
        let Some(condition) = body.attribute("condition").map(|condition| &condition.value) else { return };
        let module = self.evaluator.module();
        let reads_value_file = || {
            !module.automatic_values.is_empty()
                && variables_behind(module, condition.span, false)
                    .iter()
                    .any(|it| module.automatic_values.contains_key(it))
        };
        if self.presence != Presence::Certain
            || matches!(self.evaluator.inputs, Inputs::Defaults) && !reads_value_file()
        {
            return;
        }
        let holds = self.evaluate(condition);
        if holds.as_bool() == Some(false) && !module.references_in(condition.span).is_empty() {
            let reason = body.attribute("error_message").and_then(|message| self.error_message(&message.value));
            let message =
                format!("the {} fails{}", kind.name, reason.map(|reason| format!(": {reason}")).unwrap_or_default());
            self.refuse(FaultKind::InvalidValue, condition.span, &holds, message);
        }
    }

    /// A condition's `error_message` on one line. `None` if it is not known or is sensitive.
    pub fn error_message(&self, expr: &Expr) -> Option<String> {
        let message = self.evaluate(expr);
        let text = message.as_str().filter(|_| !message.marks.sensitive)?;
        Some(on_one_line(text))
    }
}

fn empty_block(syntax: &Arc<Block>, presence: Presence) -> BlockValue {
    let (kind, syntax) = (Name::default(), syntax.clone());
    let (arguments, blocks) = Default::default();
    BlockValue { kind, syntax, presence, schema: None, arguments, blocks, damaged: false, open_collection: None }
}
