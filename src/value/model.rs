//! Values whose every part is known, unknown until apply, or opaque.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Number, Provenance, Type, set};
use crate::syntax::{Name, Span};

/// Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub kind: Kind,
    /// A collection's marks hold for its elements too.
    pub marks: Marks,
    /// The literal that spells out exactly this value, if one does.
    pub origin: Option<Span>,
    /// Kept while the value is only passed on, and lost when something is computed from it.
    pub provenance: Option<Arc<Provenance>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// A list type here may stand for a tuple and a map type for an object, as when a `for` made the value.
    Opaque(Type),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub ty: Type,
    pub cause: Cause,
    pub refinement: Refinement,
}

/// Where an unknown value starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// A resource such as `aws_vpc.main`, or a call such as `timestamp()`.
    pub subject: Name,
    pub attribute: Option<Name>,
    pub span: Option<Span>,
}

/// What the plan knows about a value that it lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refinement {
    pub not_null: bool,
    /// It is a choice of which one side is null, or may be.
    pub is_optional: bool,
    /// How a string starts.
    pub prefix: Name,
    /// The least and the greatest that a number, or the length of a collection, can be.
    pub bounds: Option<(i64, i64)>,
    /// The plan may know more than this says, so a comparison may be decided after all.
    pub is_incomplete: bool,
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

impl Marks {
    /// Those of the values themselves.
    pub fn on(values: &[Value]) -> Marks {
        values.iter().map(|value| value.marks).fold(Marks::default(), Marks::union)
    }

    /// Those of the values and of all their parts.
    pub fn within(values: &[Value]) -> Marks {
        values.iter().map(Value::deep_marks).fold(Marks::default(), Marks::union)
    }

    pub fn union(self, other: Marks) -> Marks {
        Marks { sensitive: self.sensitive || other.sensitive, confidence: self.confidence.max(other.confidence) }
    }
}

impl Unknown {
    /// Whether the plan may know something of its length.
    pub fn hints_at_length(&self) -> bool {
        let Refinement { bounds, is_incomplete, .. } = self.refinement;
        bounds.is_some() || is_incomplete || matches!(self.ty, Type::Tuple(_) | Type::Object(_))
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Value { kind, marks: Marks::default(), origin: None, provenance: None }
    }
}

impl Value {
    pub fn null(ty: Type) -> Self {
        Kind::Null(ty).into()
    }

    pub fn bool(value: bool) -> Self {
        Kind::Bool(value).into()
    }

    pub fn number(number: impl Into<Number>) -> Self {
        Kind::Number(number.into()).into()
    }

    /// Composes the characters, as Terraform does with every string.
    pub fn string(text: impl Into<Name>) -> Self {
        let text = text.into();
        Kind::String(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }).into()
    }

    pub fn list(element: Type, elements: Vec<Value>) -> Self {
        Kind::List(element, elements.into()).into()
    }

    /// Sorts the elements and drops repeats. Those not wholly known all stay, so the set may be shorter than it looks.
    pub fn set(element: Type, elements: Vec<Value>) -> Self {
        let marks = elements.iter().fold(Marks::default(), |marks, element| marks.union(element.deep_marks()));
        Value::from(Kind::Set(element, set::arrange(elements).into())).with_marks(marks)
    }

    pub fn tuple(elements: Vec<Value>) -> Self {
        Kind::Tuple(elements.into()).into()
    }

    pub fn map(element: Type, fields: BTreeMap<Name, Value>) -> Self {
        Kind::Map(element, Arc::new(fields)).into()
    }

    pub fn object(fields: BTreeMap<Name, Value>) -> Self {
        Kind::Object(Arc::new(fields)).into()
    }

    pub fn opaque(ty: Type) -> Self {
        Kind::Opaque(ty).into()
    }

    pub fn unknown(ty: Type, cause: Cause) -> Self {
        Kind::Unknown(Arc::new(Unknown { ty, cause, refinement: Refinement::default() })).into()
    }

    /// Adds to what the plan knows about an unknown value; leaves any other alone.
    pub fn refined(mut self, refine: impl FnOnce(&mut Refinement)) -> Self {
        if let Kind::Unknown(unknown) = &mut self.kind {
            refine(&mut Arc::make_mut(unknown).refinement);
        }
        self
    }

    pub fn not_null(self) -> Self {
        self.refined(|refinement| refinement.not_null = true)
    }

    pub fn with_marks(mut self, marks: Marks) -> Self {
        self.marks = self.marks.union(marks);
        self
    }

    pub fn with_origin(mut self, origin: Span) -> Self {
        self.origin = Some(origin);
        self
    }

    pub fn ty(&self) -> Type {
        match &self.kind {
            Kind::Null(ty) | Kind::Opaque(ty) => ty.clone(),
            Kind::Unknown(unknown) => unknown.ty.clone(),
            Kind::Bool(_) => Type::Bool,
            Kind::Number(_) => Type::Number,
            Kind::String(_) => Type::String,
            Kind::List(element, _) => Type::list(element.clone()),
            Kind::Set(element, _) => Type::set(element.clone()),
            Kind::Map(element, _) => Type::map(element.clone()),
            Kind::Tuple(elements) => Type::Tuple(elements.iter().map(Value::ty).collect()),
            Kind::Object(fields) => Type::object(fields.iter().map(|(name, value)| (name.clone(), value.ty()))),
        }
    }

    /// The type of an unknown or opaque value.
    pub fn pending_type(&self) -> Option<&Type> {
        match &self.kind {
            Kind::Opaque(ty) => Some(ty),
            Kind::Unknown(unknown) => Some(&unknown.ty),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&Name> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind {
            Kind::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        match &self.kind {
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    /// A known whole number that is zero or more, such as an index or a count.
    pub fn as_usize(&self) -> Option<usize> {
        usize::try_from(self.as_number()?.to_i64()?).ok()
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        match &self.kind {
            Kind::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// Of a list, set or tuple. They lack the marks of the whole.
    pub fn elements(&self) -> Option<&[Value]> {
        match &self.kind {
            Kind::List(_, elements) | Kind::Set(_, elements) | Kind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// Of a map or object. They lack the marks of the whole.
    pub fn fields(&self) -> Option<&BTreeMap<Name, Value>> {
        match &self.kind {
            Kind::Map(_, fields) | Kind::Object(fields) => Some(fields),
            _ => None,
        }
    }

    /// The elements or the fields.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.elements().unwrap_or_default().iter().chain(self.fields().into_iter().flat_map(BTreeMap::values))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null(_))
    }

    /// Whether it is null, or not known and with a way to be null that the configuration shows.
    pub fn may_be_null(&self) -> bool {
        self.is_null() || self.is_opaque() || self.as_unknown().is_some_and(|unknown| unknown.refinement.is_optional)
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Opaque(_))
    }

    pub fn is_wholly_known(&self) -> bool {
        self.pending_type().is_none() && self.children().all(Value::is_wholly_known)
    }

    /// At any depth.
    pub fn has_opaque(&self) -> bool {
        self.is_opaque() || self.children().any(Value::has_opaque)
    }

    /// At any depth.
    pub fn first_unknown(&self) -> Option<&Unknown> {
        self.as_unknown().or_else(|| self.children().find_map(Value::first_unknown))
    }

    /// Like [`Value::ty`], but quick: a known tuple or object has no parts in it.
    pub fn outline(&self) -> Type {
        match &self.kind {
            Kind::Tuple(_) => Type::Tuple(Arc::default()),
            Kind::Object(_) => Type::Object(Arc::default()),
            _ => self.ty(),
        }
    }

    /// A set with elements that may yet turn out to be equal.
    pub fn is_unsettled_set(&self) -> bool {
        matches!(&self.kind, Kind::Set(_, elements) if elements.len() > 1 && !self.is_wholly_known())
    }

    pub fn deep_marks(&self) -> Marks {
        self.children().fold(self.marks, |marks, child| marks.union(child.deep_marks()))
    }

    /// Something of type `ty` that is unknown if this value is, and opaque otherwise.
    pub fn derived(&self, ty: Type) -> Value {
        match self.as_unknown() {
            Some(unknown) => Value::unknown(ty, unknown.cause.clone()),
            None => Value::opaque(ty),
        }
    }

    /// Stands for something of type `ty` that needs all of this value: unknown if a part is, else opaque.
    pub fn pending(&self, ty: Type) -> Value {
        match self.first_unknown() {
            Some(unknown) => Value::unknown(ty, unknown.cause.clone()),
            None => Value::opaque(ty),
        }
        .with_marks(self.deep_marks())
    }

    /// Whether two known values hold the same, whatever their marks, origins and kinds of collection.
    pub fn has_same_content(&self, other: &Value) -> bool {
        if let (Some(left), Some(right)) = (self.elements(), other.elements()) {
            return left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| left.has_same_content(right));
        }
        if let (Some(left), Some(right)) = (self.fields(), other.fields()) {
            return left.keys().eq(right.keys())
                && left.values().zip(right.values()).all(|(left, right)| left.has_same_content(right));
        }
        (self.is_null() && other.is_null()) || (self.pending_type().is_none() && self.kind == other.kind)
    }
}
