//! A provider's answer to the schema call, as our description.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::messages::{self, Protocol, decode};
use super::{Complaint, Error};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, Nesting, ProviderDescription, TypeKind};
use crate::syntax::Name;
use crate::value::{Parameter, Signature, Type};

/// This is far deeper than any real schema, and far short of the stack's end.
const DEEPEST_NESTING: usize = 64;

pub fn fill(
    description: &mut ProviderDescription,
    response: messages::SchemaResponse,
    protocol: Protocol,
) -> Result<(), Error> {
    if let Some(error) = response.diagnostics.into_iter().map(Complaint::from).find(|complaint| !complaint.is_warning) {
        return Err(Error::Protocol(error.summary.escape_debug().to_string()));
    }
    let mut reader = SchemaReader { protocol, blocks: FxHashMap::default(), depth: 0 };
    description.configuration = reader.block(response.provider.unwrap_or_default().block)?;
    for (kind, entries) in [
        (TypeKind::Resource, response.resources),
        (TypeKind::Data, response.data_sources),
        (TypeKind::Ephemeral, response.ephemeral_resources),
        (TypeKind::Action, response.actions),
        (TypeKind::List, response.list_resources),
    ] {
        for entry in entries {
            let schema = match kind {
                TypeKind::Action => decode::<messages::ActionSchema>(entry.value)?.schema.unwrap_or_default(),
                _ => decode::<messages::Schema>(entry.value)?,
            };
            description.types.insert((kind, entry.name.into()), reader.block(schema.block)?);
        }
    }
    for entry in response.functions {
        description.functions.insert(entry.name.into(), signature(decode(entry.value)?)?);
    }
    Ok(())
}

/// Gives the resource types the identities that a separate call tells.
pub fn add_identities(description: &mut ProviderDescription, answer: Bytes) -> Result<(), Error> {
    for entry in decode::<messages::IdentitiesResponse>(answer)?.identities {
        let mut attributes = BTreeMap::new();
        for attribute in decode::<messages::Identity>(entry.value)?.attributes {
            let schema = AttributeSchema {
                ty: read_type(&attribute.type_json)?,
                required: attribute.required,
                optional: attribute.optional,
                description: prose(attribute.description),
                ..AttributeSchema::default()
            };
            attributes.insert(attribute.name.into(), schema);
        }
        description.set_identity(entry.name.into(), attributes);
    }
    Ok(())
}

struct SchemaReader {
    protocol: Protocol,
    blocks: FxHashMap<Bytes, Arc<BlockSchema>>,
    depth: usize,
}

impl SchemaReader {
    fn block(&mut self, encoded: Bytes) -> Result<BlockSchema, Error> {
        let block: messages::Block = decode(encoded)?;
        let mut blocks = BTreeMap::new();
        for nested in block.blocks {
            let body = match self.blocks.get(&nested.block) {
                Some(body) => body.clone(),
                None => Arc::new(self.deeper(|reader| reader.block(nested.block.clone()))?),
            };
            self.blocks.insert(nested.block, body.clone());
            let min_items = nested.min_items.try_into().unwrap_or(0);
            let max_items = nested.max_items.try_into().ok().filter(|&max| max > 0);
            blocks.insert(nested.name.into(), NestedBlock { min_items, max_items, ..nest(body, nested.nesting) });
        }
        Ok(BlockSchema {
            attributes: self.attributes(block.attributes)?,
            blocks,
            description: prose(block.description),
            deprecation: block.deprecated.then_some(block.deprecation_message),
            ..BlockSchema::default()
        })
    }

    fn attributes(&mut self, encoded: Vec<Bytes>) -> Result<BTreeMap<Name, AttributeSchema>, Error> {
        encoded.into_iter().map(|attribute| self.attribute(attribute)).collect()
    }

    fn attribute(&mut self, encoded: Bytes) -> Result<(Name, AttributeSchema), Error> {
        let attribute: messages::Attribute = decode(encoded.clone())?;
        let (object, write_only, deprecation_message) = match self.protocol {
            Protocol::Five => {
                let extras: messages::AttributeExtrasFive = decode(encoded)?;
                (None, extras.write_only, extras.deprecation_message)
            }
            Protocol::Six => {
                let extras: messages::AttributeExtrasSix = decode(encoded)?;
                (extras.nested, extras.write_only, extras.deprecation_message)
            }
        };
        let mut nested = None;
        if let Some(object) = object {
            let attributes = self.deeper(|reader| reader.attributes(object.attributes))?;
            nested = Some(nest(Arc::new(BlockSchema { attributes, ..BlockSchema::default() }), object.nesting));
        }
        let ty = match &nested {
            Some(nested) => nested.constraint(),
            None => read_type(&attribute.type_json)?,
        };
        let schema = AttributeSchema {
            ty,
            nested,
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only,
            description: prose(attribute.description),
            deprecation: attribute.deprecated.then_some(deprecation_message),
            ..AttributeSchema::default()
        };
        Ok((attribute.name.into(), schema))
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == DEEPEST_NESTING {
            return Err(Error::Protocol(format!("its blocks are nested more than {DEEPEST_NESTING} deep")));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }
}

fn nest(block: Arc<BlockSchema>, nesting: i32) -> NestedBlock {
    let nesting = match nesting {
        1 => Nesting::Single,
        3 => Nesting::Set,
        4 => Nesting::Map,
        5 => Nesting::Group,
        _ => Nesting::List,
    };
    let labels = if nesting == Nesting::Map { vec!["key".into()] } else { Vec::new() };
    NestedBlock { block, nesting, labels, ..NestedBlock::default() }
}

fn signature(function: messages::Function) -> Result<Signature, Error> {
    let parameter = |parameter: messages::Parameter| {
        let ty = read_type(&parameter.type_json)?;
        Ok(Parameter { name: parameter.name.into(), ty, allows_null: parameter.allow_null })
    };
    Ok(Signature {
        parameters: function.parameters.into_iter().map(parameter).collect::<Result<_, _>>()?,
        variadic: function.variadic.map(parameter).transpose()?,
        result: read_type(&function.result.unwrap_or_default().type_json)?,
        description: prose(function.description).or(prose(function.summary)),
    })
}

fn read_type(json: &[u8]) -> Result<Type, Error> {
    let ty = serde_json::from_slice(json).ok().and_then(|json| Type::from_json(&json));
    ty.ok_or_else(|| Error::Protocol("it has a type that Terraform does not know".into()))
}

fn prose(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}
