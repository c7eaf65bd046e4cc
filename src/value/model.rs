//! Values whose every part is known, unknown until apply, or opaque.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Number, Type};
use crate::syntax::{Name, Span};

/// Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub kind: Kind,
    /// A collection's marks hold for its elements too.
    pub marks: Marks,
    /// The literal that spells out exactly this value, if one does.
    pub origin: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Name),
    /// Like `Set` and `Map`, with the type of its elements.
    List(Type, Arc<[Value]>),
    Set(Type, Arc<[Value]>),
    Tuple(Arc<[Value]>),
    Map(Type, Arc<BTreeMap<Name, Value>>),
    Object(Arc<BTreeMap<Name, Value>>),
    /// The first plan certainly lacks it.
    Unknown(Arc<Unknown>),
    /// We cannot tell what it is, nor whether the plan has it. It may be null.
    Opaque(Type),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub ty: Type,
    pub cause: Cause,
    pub refinement: Refinement,
}

/// Where an unknown value starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// A resource such as `aws_vpc.main`, or a call such as `timestamp()`.
    pub subject: Name,
    pub attribute: Option<Name>,
    pub span: Option<Span>,
}

/// What the plan knows about a value that it lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refinement {
    pub not_null: bool,
}

/// Properties that pass from a value to everything computed from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub sensitive: bool,
    /// How far the provider schemas that gave the value its type can be trusted.
    pub confidence: Confidence,
}

/// How well a schema fits the provider version in use, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    #[default]
    Exact,
    Assumed,
    Mismatched,
}
