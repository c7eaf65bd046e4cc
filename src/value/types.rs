//! Types and type constraints.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Value;
use crate::syntax::Name;

#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, Default, PartialEq)]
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
}
