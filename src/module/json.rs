//! Reads a JSON file's properties as the language's blocks. JSON itself does not tell the two apart.

use std::sync::Arc;

use super::{Module, SourceFile};
use crate::schema::{BlockSchema, Usage};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, FileId, Item, json_blocks, json_expression};

pub(super) fn lift(body: &Body, schema: &BlockSchema) -> Body {
    let mut items = Vec::new();
    for attribute in body.attributes() {
        let name = &attribute.name.name;
        if let Some(nested) = schema.blocks.get(name) {
            for mut block in json_blocks(attribute, nested.labels.len()) {
                block.body = lift(&block.body, nested.body_for(&block));
                items.push(Item::Block(Arc::new(block)));
            }
        } else if schema.attributes.get(name).is_some_and(|attribute| attribute.usage != Usage::Value) {
            items.push(with_value(attribute, unquote(&attribute.value)));
        } else if schema.attributes.get(name).is_some_and(|attribute| attribute.constant) {
            items.push(with_value(attribute, without_templates(&attribute.value)));
        } else {
            items.push(Item::Attribute(attribute.clone()));
        }
    }
    Body { items: items.into(), span: body.span, damaged: body.damaged }
}

impl SourceFile {
    /// The language's blocks among some of this JSON file's root properties.
    pub fn lifted(&self, properties: &Body) -> Body {
        self.kind.schema().map_or_else(|| properties.clone(), |schema| lift(properties, schema))
    }
}

impl Module {
    /// A resource or `provider` block with the provider's blocks made out of its JSON properties. With an override
    /// merged in, it may hold both JSON and the native syntax.
    pub fn with_nested_blocks(&self, block: &Arc<Block>, schema: Option<&BlockSchema>) -> Arc<Block> {
        let is_json = |file: FileId| self.file(file).is_some_and(|file| file.is_json());
        // What an override adds comes last.
        let last = block.body.items.last().map(|last| last.span().file).filter(|&file| file != block.span.file);
        let has_json =
            is_json(block.span.file) || last.is_some() && block.body.items.iter().any(|it| is_json(it.span().file));
        if has_json { lift_nested(Block::clone(block), schema, &is_json) } else { block.clone() }
    }
}

fn lift_nested(mut block: Block, schema: Option<&BlockSchema>, is_json: &dyn Fn(FileId) -> bool) -> Arc<Block> {
    let nested = |kind: &str| schema.and_then(|schema| schema.blocks.get(kind));
    let is_dynamic = block.kind.name == "dynamic";
    let mut items = Vec::new();
    for item in &block.body.items {
        let Some(attribute) = item.as_attribute().filter(|attribute| is_json(attribute.span.file)) else {
            items.push(item.clone());
            continue;
        };
        let label_count = match (attribute.name.name.as_str(), is_dynamic) {
            ("iterator", true) => {
                items.push(with_value(attribute, unquote(&attribute.value)));
                continue;
            }
            ("content", true) => 0,
            ("dynamic", false) => 1,
            (kind, false) if let Some(nested) = nested(kind) => nested.labels.len(),
            _ => {
                items.push(item.clone());
                continue;
            }
        };
        for inner in json_blocks(attribute, label_count) {
            let kind = inner.label(0).filter(|_| inner.kind.name == "dynamic").unwrap_or(&inner.kind.name);
            let schema = if is_dynamic { schema } else { nested(kind).map(|nested| &*nested.block) };
            items.push(Item::Block(lift_nested(inner, schema, is_json)));
        }
    }
    block.body.items = items.into();
    Arc::new(block)
}

fn with_value(attribute: &Attribute, value: Expr) -> Item {
    Item::Attribute(Arc::new(Attribute { value, ..attribute.clone() }))
}

/// Where an expression is not evaluated, JSON holds its source text in strings.
fn unquote(expr: &Expr) -> Expr {
    let mut expr = expr.clone();
    match &mut expr.kind {
        ExprKind::Tuple(elements) => elements.iter_mut().for_each(|element| *element = unquote(element)),
        ExprKind::Object(items) => items.iter_mut().for_each(|item| item.value = unquote(&item.value)),
        _ => return json_expression(&expr).unwrap_or(expr),
    }
    expr
}

/// In a constant, `${` is plain text. The tree no longer has that text, so such a string is opaque.
fn without_templates(expr: &Expr) -> Expr {
    let mut expr = expr.clone();
    match &mut expr.kind {
        ExprKind::Tuple(elements) => elements.iter_mut().for_each(|element| *element = without_templates(element)),
        ExprKind::Object(items) => {
            for item in items {
                (item.key, item.value) = (without_templates(&item.key), without_templates(&item.value));
            }
        }
        ExprKind::Template(_) | ExprKind::Unparsed(_) => expr.kind = ExprKind::Unparsed(Vec::new()),
        _ => {}
    }
    expr
}
