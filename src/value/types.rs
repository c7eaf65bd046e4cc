//! Types and type constraints.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Value;
use crate::syntax::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Type {
    /// As a constraint, anything goes; as the type of a value, the type is not known.
    #[default]
    Any,
    Bool,
    Number,
    String,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    Object(Arc<BTreeMap<Name, Field>>),
}

/// An attribute of an object type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    pub ty: Type,
    pub optional: bool,
    pub default: Option<Value>,
}

impl Type {
    pub fn list(element: Type) -> Self {
        Type::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Type::Set(Arc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Type::Map(Arc::new(element))
    }

    /// An object type whose attributes are all required.
    pub fn object(fields: impl IntoIterator<Item = (Name, Type)>) -> Self {
        Type::Object(Arc::new(fields.into_iter().map(|(name, ty)| (name, Field { ty, ..Field::default() })).collect()))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String)
    }

    /// Of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The types of the elements or attributes.
    pub fn children(&self) -> impl Iterator<Item = &Type> {
        let (elements, fields) = match self {
            Type::Tuple(elements) => (&elements[..], None),
            Type::Object(fields) => (&[][..], Some(fields.values().map(|field| &field.ty))),
            _ => (self.element().map(std::slice::from_ref).unwrap_or_default(), None),
        };
        elements.iter().chain(fields.into_iter().flatten())
    }

    /// At any depth.
    pub fn has_any(&self) -> bool {
        matches!(self, Type::Any) || self.children().any(Type::has_any)
    }

    /// Equality as the types of values, to which `optional` makes no difference.
    pub fn is_same(&self, other: &Type) -> bool {
        let has_same_outline = match (self, other) {
            (Type::Object(left), Type::Object(right)) if Arc::ptr_eq(left, right) => return true,
            (Type::Object(left), Type::Object(right)) => left.keys().eq(right.keys()),
            (Type::Tuple(left), Type::Tuple(right)) => left.len() == right.len(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        };
        has_same_outline && self.children().zip(other.children()).all(|(left, right)| left.is_same(right))
    }

    /// The type that all of `types` have, or `Any` if they differ.
    pub fn shared(types: impl IntoIterator<Item = Type>) -> Type {
        let mut types = types.into_iter();
        let first = types.next().unwrap_or_default();
        if types.all(|ty| ty.is_same(&first)) { first } else { Type::Any }
    }

    /// The outermost kind in words, such as "a list".
    pub fn noun(&self) -> &'static str {
        match self {
            Type::Any => "a value",
            Type::Bool => "a bool",
            Type::Number => "a number",
            Type::String => "a string",
            Type::List(_) => "a list",
            Type::Set(_) => "a set",
            Type::Map(_) => "a map",
            Type::Tuple(_) => "a tuple",
            Type::Object(_) => "an object",
        }
    }

    /// Reads the encoding that provider schemas use, such as `["list", "string"]`.
    pub fn from_json(json: &Json) -> Option<Type> {
        if let Some(name) = json.as_str() {
            return match name {
                "dynamic" => Some(Type::Any),
                "bool" => Some(Type::Bool),
                "number" => Some(Type::Number),
                "string" => Some(Type::String),
                _ => None,
            };
        }
        let inner = json.get(1)?;
        match json.get(0)?.as_str()? {
            "list" => Type::from_json(inner).map(Type::list),
            "set" => Type::from_json(inner).map(Type::set),
            "map" => Type::from_json(inner).map(Type::map),
            "tuple" => inner.as_array()?.iter().map(Type::from_json).collect::<Option<_>>().map(Type::Tuple),
            "object" => {
                let optional = json.get(2).and_then(Json::as_array).map(Vec::as_slice).unwrap_or_default();
                let fields = inner.as_object()?.iter().map(|(name, ty)| {
                    let optional = optional.iter().any(|listed| listed == name);
                    Some((Name::new(name), Field { ty: Type::from_json(ty)?, optional, default: None }))
                });
                Some(Type::Object(Arc::new(fields.collect::<Option<_>>()?)))
            }
            _ => None,
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Type::Any => json!("dynamic"),
            Type::Bool => json!("bool"),
            Type::Number => json!("number"),
            Type::String => json!("string"),
            Type::List(element) => Json::Array(vec![json!("list"), element.to_json()]),
            Type::Set(element) => Json::Array(vec![json!("set"), element.to_json()]),
            Type::Map(element) => Json::Array(vec![json!("map"), element.to_json()]),
            Type::Tuple(elements) => Json::Array(vec![json!("tuple"), elements.iter().map(Type::to_json).collect()]),
            Type::Object(fields) => {
                let types = fields.iter().map(|(name, field)| (name.as_str(), field.ty.to_json()));
                let optional = fields.iter().filter(|(_, field)| field.optional).map(|(name, _)| json!(name));
                let optional = Some(optional.collect::<Vec<_>>()).filter(|names| !names.is_empty());
                [json!("object"), types.collect()].into_iter().chain(optional.map(Json::Array)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_round_trips() {
        let json = json!(["object", {"a": ["set", "bool"], "b": ["tuple", ["dynamic", ["map", "number"]]]}, ["a"]]);
        let ty = Type::from_json(&json).unwrap();
        assert_eq!(ty.to_string(), "object({ a = optional(set(bool)), b = tuple([any, map(number)]) })");
        assert_eq!(ty.to_json(), json);
        assert_eq!(Type::from_json(&json!(["list", "text"])), None);
    }
}
