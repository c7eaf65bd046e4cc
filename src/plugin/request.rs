//! A request to validate a configuration, in the msgpack that providers read.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use prost::Message;
use rmp::encode::{self as pack, ByteBuf};

use super::messages::{ClientCapabilities, DynamicValue, ValidateRequest};
use crate::schema::{BlockSchema, NestedBlock, Nesting, TypeKind};
use crate::syntax::Name;
use crate::value::{Kind, Number, Type, Value, convert};

const NULL: &[u8] = &[0xc0];
const UNKNOWN: &[u8] = &[0xd4, 0, 0];

#[derive(Hash)]
pub struct Request {
    pub(super) kind: TypeKind,
    pub(super) type_name: Name,
    pub(super) message: Vec<u8>,
}

impl Request {
    /// `body` is an object of the arguments and blocks that are set. What is opaque is sent as unknown.
    pub fn new(kind: TypeKind, type_name: &str, schema: &BlockSchema, body: &Value) -> Self {
        let message = ValidateRequest {
            type_name: type_name.into(),
            configuration: Some(DynamicValue { msgpack: configuration(schema, body) }),
            capabilities: (kind == TypeKind::Resource).then_some(ClientCapabilities { write_only_allowed: true }),
        };
        Self { kind, type_name: type_name.into(), message: message.encode_to_vec() }
    }

    /// Equal for requests that a provider answers alike.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// Anything that does not fit the schema is sent as unknown: one misfit would void the whole validation.
fn configuration(schema: &BlockSchema, body: &Value) -> Vec<u8> {
    let mut encoder = Encoder(ByteBuf::new());
    // An unknown root makes SDKv2 panic.
    encoder.block(schema, body.fields().unwrap_or(&BTreeMap::new()));
    encoder.0.into_vec()
}

struct Encoder(ByteBuf);

impl Encoder {
    fn block(&mut self, schema: &BlockSchema, fields: &BTreeMap<Name, Value>) {
        self.map_header(schema.attributes.len() + schema.blocks.len());
        for (name, attribute) in &schema.attributes {
            self.string(name);
            match (fields.get(name).filter(|value| !value.is_null()), &attribute.nested) {
                (None, _) => self.raw(NULL),
                (Some(value), Some(nested)) => self.nested(nested, value),
                (Some(value), None) => match convert(value, &attribute.ty) {
                    Ok(converted) => self.value(&converted, &attribute.ty),
                    Err(_) => self.raw(UNKNOWN),
                },
            }
        }
        for (name, nested) in &schema.blocks {
            self.string(name);
            let is_dynamic = || matches!(nested.nesting, Nesting::List | Nesting::Map) && has_dynamic(&nested.block);
            match (fields.get(name).filter(|value| !value.is_null()), nested.nesting) {
                (Some(_), _) if is_dynamic() => self.raw(UNKNOWN),
                (Some(value), _) => self.nested(nested, value),
                (None, Nesting::Single) => self.raw(NULL),
                (None, Nesting::Group) => self.block(&nested.block, &BTreeMap::new()),
                (None, _) if is_dynamic() => self.raw(NULL),
                (None, Nesting::List | Nesting::Set) => self.array_header(0),
                (None, Nesting::Map) => self.map_header(0),
            }
        }
    }

    fn nested(&mut self, nested: &NestedBlock, value: &Value) {
        let one = |encoder: &mut Self, value: &Value| match value.fields() {
            Some(fields) => encoder.block(&nested.block, fields),
            None => encoder.raw(UNKNOWN),
        };
        match (nested.nesting, value.elements(), value.fields()) {
            (Nesting::Single | Nesting::Group, ..) => one(self, value),
            (Nesting::List | Nesting::Set, Some(elements), _) => {
                self.array_header(elements.len());
                elements.iter().for_each(|element| one(self, element));
            }
            (Nesting::Map, _, Some(fields)) => {
                self.map_header(fields.len());
                for (key, element) in fields {
                    self.string(key);
                    one(self, element);
                }
            }
            _ => self.raw(UNKNOWN),
        }
    }

    fn value(&mut self, value: &Value, ty: &Type) {
        match (&value.kind, ty) {
            (Kind::Null(_), _) => self.raw(NULL),
            (_, Type::Any) if value.is_wholly_known() => {
                let actual = value.ty();
                self.array_header(2);
                _ = pack::write_bin(&mut self.0, actual.to_json().to_string().as_bytes());
                self.value(value, &actual);
            }
            (Kind::Bool(truth), Type::Bool) => _ = pack::write_bool(&mut self.0, *truth),
            (Kind::Number(number), Type::Number) => self.number(number),
            (Kind::String(text), Type::String) => self.string(text),
            (Kind::List(_, elements) | Kind::Set(_, elements), Type::List(element) | Type::Set(element)) => {
                self.array_header(elements.len());
                elements.iter().for_each(|value| self.value(value, element));
            }
            (Kind::Tuple(elements), Type::Tuple(types)) if elements.len() == types.len() => {
                self.array_header(elements.len());
                elements.iter().zip(types.iter()).for_each(|(value, ty)| self.value(value, ty));
            }
            (Kind::Map(_, entries), Type::Map(element)) => {
                self.map_header(entries.len());
                for (key, value) in entries.iter() {
                    self.string(key);
                    self.value(value, element);
                }
            }
            (Kind::Object(values), Type::Object(fields)) => {
                self.map_header(fields.len());
                for (name, field) in fields.iter() {
                    self.string(name);
                    match values.get(name) {
                        Some(value) => self.value(value, &field.ty),
                        None => self.raw(NULL),
                    }
                }
            }
            _ => self.raw(UNKNOWN),
        }
    }

    fn number(&mut self, number: &Number) {
        match number.to_i64() {
            Some(whole) => _ = pack::write_sint(&mut self.0, whole),
            None => self.string(&number.to_string()),
        }
    }

    fn string(&mut self, text: &str) {
        _ = pack::write_str(&mut self.0, text);
    }

    fn array_header(&mut self, length: usize) {
        _ = pack::write_array_len(&mut self.0, length as u32);
    }

    fn map_header(&mut self, length: usize) {
        _ = pack::write_map_len(&mut self.0, length as u32);
    }

    fn raw(&mut self, bytes: &[u8]) {
        self.0.as_mut_vec().extend_from_slice(bytes);
    }
}

/// A list or map of such blocks has no one type. Looking only at the block's own attributes keeps recursive schemas cheap.
fn has_dynamic(block: &BlockSchema) -> bool {
    block.attributes.values().any(|attribute| attribute.ty.has_any())
}
