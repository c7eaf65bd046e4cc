//! The stored form of one schema, in which each distinct block and type appears once.
//!
//! A few recursive aws types have tens of thousands of attributes in some hundred shapes, which stay shared when
//! decoded.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AttributeSchema, BlockSchema, Facts, NestedBlock, Nesting, Relation, Usage};
use crate::syntax::Name;
use crate::value::{Field, Parameter, Signature, Type};

/// An entry of a table refers only to earlier ones, by position.
#[derive(Default, Serialize, Deserialize)]
struct Tables {
    types: Vec<StoredType>,
    blocks: Vec<StoredBlock>,
}

#[derive(Serialize, Deserialize)]
enum StoredType {
    Any,
    Bool,
    Number,
    String,
    List(usize),
    Set(usize),
    Map(usize),
    Tuple(Vec<usize>),
    /// Each field's name and type, and whether it is optional.
    Object(Vec<(Name, usize, bool)>),
}

#[derive(Serialize, Deserialize)]
struct StoredBlock {
    attributes: Vec<(Name, StoredAttribute)>,
    blocks: Vec<(Name, StoredNested)>,
    description: Option<String>,
    deprecation: Option<String>,
    relations: Vec<Relation>,
    open: bool,
    identity: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredAttribute {
    ty: usize,
    nested: Option<StoredNested>,
    /// Required, optional, computed, sensitive and write-only.
    flags: [bool; 5],
    description: Option<String>,
    deprecation: Option<String>,
    usage: Usage,
    facts: Option<Arc<Facts>>,
}

#[derive(Serialize, Deserialize)]
struct StoredNested {
    block: usize,
    nesting: Nesting,
    min_items: u32,
    max_items: Option<u32>,
    labels: Vec<Name>,
    facts: Option<Arc<Facts>>,
}

#[derive(Serialize, Deserialize)]
struct StoredSignature {
    parameters: Vec<StoredParameter>,
    variadic: Option<StoredParameter>,
    result: usize,
    description: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredParameter {
    name: Name,
    ty: usize,
    allows_null: bool,
}

pub(super) fn encode_block(block: &BlockSchema) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let root = encoder.block(block);
    to_bytes(&(encoder.tables, root))
}

pub(super) fn decode_block(bytes: &[u8]) -> Option<Arc<BlockSchema>> {
    let (decoder, root) = Decoder::read::<usize>(bytes)?;
    decoder.blocks.get(root).cloned()
}

pub(super) fn encode_functions(functions: &BTreeMap<Name, Signature>) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let root: Vec<_> = functions.iter().map(|(name, signature)| (name, encoder.signature(signature))).collect();
    to_bytes(&(encoder.tables, root))
}

pub(super) fn decode_functions(bytes: &[u8]) -> Option<BTreeMap<Name, Arc<Signature>>> {
    let (decoder, root) = Decoder::read::<Vec<(Name, StoredSignature)>>(bytes)?;
    root.into_iter().map(|(name, stored)| Some((name, Arc::new(decoder.signature(stored)?)))).collect()
}

pub(super) fn to_bytes(stored: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(stored, Vec::new()).expect("stored forms are plain data of known length")
}

#[derive(Default)]
struct Encoder {
    tables: Tables,
    type_positions: FxHashMap<Vec<u8>, usize>,
    block_positions: FxHashMap<Vec<u8>, usize>,
    /// The positions of shared blocks and objects, by their addresses. A recursive type reaches one by many paths.
    visited: FxHashMap<*const (), usize>,
}

fn intern<Stored: Serialize>(
    table: &mut Vec<Stored>,
    positions: &mut FxHashMap<Vec<u8>, usize>,
    stored: Stored,
) -> usize {
    *positions.entry(to_bytes(&stored)).or_insert_with(|| {
        table.push(stored);
        table.len() - 1
    })
}

impl Encoder {
    fn once<Shared>(&mut self, shared: &Arc<Shared>, encode: impl FnOnce(&mut Self) -> usize) -> usize {
        let address = Arc::as_ptr(shared).cast();
        if let Some(&position) = self.visited.get(&address) {
            return position;
        }
        let position = encode(self);
        self.visited.insert(address, position);
        position
    }

    fn ty(&mut self, ty: &Type) -> usize {
        match ty {
            Type::Object(fields) => self.once(fields, |encoder| encoder.unvisited_type(ty)),
            _ => self.unvisited_type(ty),
        }
    }

    fn unvisited_type(&mut self, ty: &Type) -> usize {
        let stored = match ty {
            Type::Any => StoredType::Any,
            Type::Bool => StoredType::Bool,
            Type::Number => StoredType::Number,
            Type::String => StoredType::String,
            Type::List(element) => StoredType::List(self.ty(element)),
            Type::Set(element) => StoredType::Set(self.ty(element)),
            Type::Map(element) => StoredType::Map(self.ty(element)),
            Type::Tuple(elements) => StoredType::Tuple(elements.iter().map(|element| self.ty(element)).collect()),
            Type::Object(fields) => StoredType::Object(
                fields.iter().map(|(name, field)| (name.clone(), self.ty(&field.ty), field.optional)).collect(),
            ),
        };
        intern(&mut self.tables.types, &mut self.type_positions, stored)
    }

    fn block(&mut self, block: &BlockSchema) -> usize {
        let stored = StoredBlock {
            attributes: block.attributes.iter().map(|(name, value)| (name.clone(), self.attribute(value))).collect(),
            blocks: block.blocks.iter().map(|(name, nested)| (name.clone(), self.nested(nested))).collect(),
            description: block.description.clone(),
            deprecation: block.deprecation.clone(),
            relations: block.relations.clone(),
            open: block.open,
            identity: block.identity.as_ref().map(|identity| self.block(identity)),
        };
        intern(&mut self.tables.blocks, &mut self.block_positions, stored)
    }

    fn attribute(&mut self, attribute: &AttributeSchema) -> StoredAttribute {
        let AttributeSchema { required, optional, computed, sensitive, write_only, .. } = *attribute;
        StoredAttribute {
            ty: self.ty(&attribute.ty),
            nested: attribute.nested.as_ref().map(|nested| self.nested(nested)),
            flags: [required, optional, computed, sensitive, write_only],
            description: attribute.description.clone(),
            deprecation: attribute.deprecation.clone(),
            usage: attribute.usage,
            facts: attribute.facts.clone(),
        }
    }

    fn nested(&mut self, nested: &NestedBlock) -> StoredNested {
        StoredNested {
            block: self.once(&nested.block, |encoder| encoder.block(&nested.block)),
            nesting: nested.nesting,
            min_items: nested.min_items,
            max_items: nested.max_items,
            labels: nested.labels.clone(),
            facts: nested.facts.clone(),
        }
    }

    fn signature(&mut self, signature: &Signature) -> StoredSignature {
        StoredSignature {
            parameters: signature.parameters.iter().map(|parameter| self.parameter(parameter)).collect(),
            variadic: signature.variadic.as_ref().map(|parameter| self.parameter(parameter)),
            result: self.ty(&signature.result),
            description: signature.description.clone(),
        }
    }

    fn parameter(&mut self, parameter: &Parameter) -> StoredParameter {
        StoredParameter { name: parameter.name.clone(), ty: self.ty(&parameter.ty), allows_null: parameter.allows_null }
    }
}

#[derive(Default)]
struct Decoder {
    types: Vec<Type>,
    blocks: Vec<Arc<BlockSchema>>,
}

impl Decoder {
    fn read<Root: DeserializeOwned>(bytes: &[u8]) -> Option<(Self, Root)> {
        let (tables, root): (Tables, Root) = postcard::from_bytes(bytes).ok()?;
        let mut decoder = Self::default();
        for stored in tables.types {
            decoder.types.push(decoder.build_type(stored)?);
        }
        for stored in tables.blocks {
            decoder.blocks.push(Arc::new(decoder.block(stored)?));
        }
        Some((decoder, root))
    }

    fn ty(&self, position: usize) -> Option<Type> {
        self.types.get(position).cloned()
    }

    fn build_type(&self, stored: StoredType) -> Option<Type> {
        let field = |(name, ty, optional)| Some((name, Field { ty: self.ty(ty)?, optional, default: None }));
        Some(match stored {
            StoredType::Any => Type::Any,
            StoredType::Bool => Type::Bool,
            StoredType::Number => Type::Number,
            StoredType::String => Type::String,
            StoredType::List(element) => Type::list(self.ty(element)?),
            StoredType::Set(element) => Type::set(self.ty(element)?),
            StoredType::Map(element) => Type::map(self.ty(element)?),
            StoredType::Tuple(elements) => {
                Type::Tuple(elements.into_iter().map(|ty| self.ty(ty)).collect::<Option<_>>()?)
            }
            StoredType::Object(fields) => Type::Object(Arc::new(fields.into_iter().map(field).collect::<Option<_>>()?)),
        })
    }

    fn block(&self, stored: StoredBlock) -> Option<BlockSchema> {
        let attributes = stored.attributes.into_iter().map(|(name, stored)| Some((name, self.attribute(stored)?)));
        let blocks = stored.blocks.into_iter().map(|(name, stored)| Some((name, self.nested(stored)?)));
        let identity = match stored.identity {
            Some(position) => Some(self.blocks.get(position)?.clone()),
            None => None,
        };
        Some(BlockSchema {
            attributes: attributes.collect::<Option<_>>()?,
            blocks: blocks.collect::<Option<_>>()?,
            description: stored.description,
            deprecation: stored.deprecation,
            relations: stored.relations,
            open: stored.open,
            identity,
            ..BlockSchema::default()
        })
    }

    fn attribute(&self, stored: StoredAttribute) -> Option<AttributeSchema> {
        let StoredAttribute { ty, nested, flags, description, deprecation, usage, facts } = stored;
        let [required, optional, computed, sensitive, write_only] = flags;
        let nested = match nested {
            Some(nested) => Some(self.nested(nested)?),
            None => None,
        };
        let ty = self.ty(ty)?;
        Some(AttributeSchema {
            ty,
            nested,
            required,
            optional,
            computed,
            sensitive,
            write_only,
            description,
            deprecation,
            usage,
            constant: false,
            facts,
        })
    }

    fn nested(&self, stored: StoredNested) -> Option<NestedBlock> {
        let StoredNested { block, nesting, min_items, max_items, labels, facts } = stored;
        let block = self.blocks.get(block)?.clone();
        Some(NestedBlock { block, nesting, min_items, max_items, labels, facts, ..NestedBlock::default() })
    }

    fn signature(&self, stored: StoredSignature) -> Option<Signature> {
        let variadic = match stored.variadic {
            Some(variadic) => Some(self.parameter(variadic)?),
            None => None,
        };
        Some(Signature {
            parameters: stored.parameters.into_iter().map(|stored| self.parameter(stored)).collect::<Option<_>>()?,
            variadic,
            result: self.ty(stored.result)?,
            description: stored.description,
        })
    }

    fn parameter(&self, stored: StoredParameter) -> Option<Parameter> {
        Some(Parameter { name: stored.name, ty: self.ty(stored.ty)?, allows_null: stored.allows_null })
    }
}
