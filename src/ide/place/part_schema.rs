//! Gives each part of a value an [`AttributeSchema`], so that keys, elements and fields are treated like arguments.

use std::sync::Arc;

use crate::schema::documents::{self, Part, Shape};
use crate::schema::{AttributeSchema, BlockSchema, Facts, NestedBlock, Nesting};
use crate::syntax::{Block, Name, Step, StepKind};
use crate::value::{Field, Type};

/// The longest default value to show, in characters.
pub const DEFAULT_LENGTH: usize = 120;

pub fn of_type(ty: Type) -> AttributeSchema {
    AttributeSchema { ty, optional: true, ..AttributeSchema::default() }
}

pub fn of_block(nested: &NestedBlock) -> AttributeSchema {
    AttributeSchema {
        nested: Some(nested.clone()),
        required: nested.min_items > 0,
        optional: nested.min_items == 0,
        description: nested.block.description.clone(),
        deprecation: nested.block.deprecation.clone(),
        facts: nested.facts.clone(),
        ..of_type(nested.value_type())
    }
}

/// One object whose fields are the arguments and blocks of a body.
pub fn of_body(block: Arc<BlockSchema>) -> AttributeSchema {
    of_block(&NestedBlock { block, nesting: Nesting::Single, ..NestedBlock::default() })
}

/// The schema for the argument of `jsonencode`, where the string `text` holds a document.
pub fn document(text: &AttributeSchema) -> Option<AttributeSchema> {
    let whole = Part::document(text.facts.as_ref()?.document.as_ref()?)?;
    Some(AttributeSchema { sensitive: is_secret(text), ..whole.schema() })
}

/// The keys that an object in a document has.
pub fn shape_of(schema: &AttributeSchema) -> Option<&'static Shape> {
    documents::shape(schema.facts.as_ref()?.shape.as_ref()?)
}

/// The fields of an object. A map has none.
pub fn fields(schema: &AttributeSchema) -> Vec<(Name, AttributeSchema)> {
    if let Some(shape) = shape_of(schema) {
        let offered = shape.keys.iter().filter(|(_, part)| !part.hidden);
        return offered.map(|(key, part)| (key.clone(), part.schema())).collect();
    }
    let Type::Object(fields) = &schema.ty else { return Vec::new() };
    fields.keys().filter_map(|name| Some((name.clone(), field(schema, name)?))).collect()
}

/// One field of an object or a map.
pub fn field(schema: &AttributeSchema, name: &str) -> Option<AttributeSchema> {
    let mut field = match (&schema.ty, &schema.nested) {
        _ if let Some(shape) = shape_of(schema) => shape.part(name)?.schema(),
        (Type::Object(_), Some(nested)) => member(&nested.block, name)?,
        (Type::Object(fields), None) => {
            let field = of_field(fields.get(name)?, schema);
            let stated = schema.facts.as_ref().and_then(|facts| facts.fields.get(name)).cloned();
            AttributeSchema { facts: stated.or(field.facts), ..field }
        }
        (Type::Map(_), _) => element(schema)?,
        _ => return None,
    };
    field.sensitive |= is_secret(schema);
    Some(field)
}

/// An element of a list, set or map. It keeps the collection's facts, which are about its elements.
pub fn element(schema: &AttributeSchema) -> Option<AttributeSchema> {
    let nested = schema.nested.clone().map(|nested| NestedBlock { nesting: Nesting::Single, ..nested });
    Some(AttributeSchema { ty: schema.ty.element()?.clone(), nested, ..schema.clone() })
}

/// What the steps of a reference lead to. After a splat, that is any one element.
pub fn after(start: AttributeSchema, steps: &[Step]) -> Option<AttributeSchema> {
    steps.iter().try_fold(start, |schema, step| match &step.kind {
        StepKind::Attribute(name) => field(&schema, &name.name),
        StepKind::Index(key) => element(&schema).or_else(|| field(&schema, key.as_str()?)),
        StepKind::LegacyIndex(_) => element(&schema),
        StepKind::AttributeSplat | StepKind::FullSplat => element(&schema).or(Some(schema)),
    })
}

/// Whether the whole value is secret, and not only a part.
pub fn is_secret(schema: &AttributeSchema) -> bool {
    schema.sensitive || schema.write_only
}

/// Older providers list a resource's `id` as optional, yet refuse a value for it.
pub fn is_own_id(block: &Block, name: &str, schema: &AttributeSchema) -> bool {
    block.kind.name == "resource" && name == "id" && schema.computed
}

/// Keeps the documentation, and drops the facts about what may be written.
pub fn without_limits(schema: AttributeSchema) -> AttributeSchema {
    AttributeSchema { description: documentation(&schema).map(str::to_owned), facts: None, ..schema }
}

/// Our own words if there are any, else the provider's or the user's.
pub fn documentation(schema: &AttributeSchema) -> Option<&str> {
    schema.facts.as_ref().and_then(|facts| facts.documentation.as_deref()).or(schema.description.as_deref())
}

/// The type without the defaults of its optional attributes, which may be secrets.
pub fn without_defaults(ty: &Type) -> Type {
    let plain = |field: &Field| Field { ty: without_defaults(&field.ty), optional: field.optional, default: None };
    match ty {
        Type::List(element) => Type::list(without_defaults(element)),
        Type::Set(element) => Type::set(without_defaults(element)),
        Type::Map(element) => Type::map(without_defaults(element)),
        Type::Tuple(elements) => Type::Tuple(elements.iter().map(without_defaults).collect()),
        Type::Object(fields) => {
            Type::Object(Arc::new(fields.iter().map(|(name, field)| (name.clone(), plain(field))).collect()))
        }
        _ => ty.clone(),
    }
}

/// The type in a few words, without the parts of objects and tuples.
pub fn brief(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list({})", brief(element)),
        Type::Set(element) => format!("set({})", brief(element)),
        Type::Map(element) => format!("map({})", brief(element)),
        Type::Tuple(_) => "tuple".to_owned(),
        Type::Object(_) => "object".to_owned(),
        _ => ty.to_string(),
    }
}

fn member(block: &BlockSchema, name: &str) -> Option<AttributeSchema> {
    block.attributes.get(name).cloned().or_else(|| block.blocks.get(name).map(of_block))
}

fn of_field(field: &Field, owner: &AttributeSchema) -> AttributeSchema {
    let default = field.default.as_ref().map(|default| default.render(DEFAULT_LENGTH));
    let is_writable = !owner.is_read_only();
    AttributeSchema {
        required: is_writable && !field.optional,
        optional: is_writable && field.optional,
        facts: default.is_some().then(|| Arc::new(Facts { default, ..Facts::default() })),
        ..of_type(field.ty.clone())
    }
}

/// How many blocks of a kind one body may hold.
pub fn most_blocks(nested: &NestedBlock) -> Option<u32> {
    nested.max_items.or(matches!(nested.nesting, Nesting::Single | Nesting::Group).then_some(1))
}
