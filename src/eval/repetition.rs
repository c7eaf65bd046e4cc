//! Expands `count` and `for_each` into the scopes of their instances.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::scope::Scope;
use super::{FaultKind, Inputs, Presence};
use crate::module::{RepeatedBy, repetition_of, switch_of};
use crate::syntax::{Attribute, Block, Name, quote};
use crate::value::{Cause, Computation, Kind, Marks, Type, Value};

/// Displays as an index: `[0]`, `["east"]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Index(usize),
    Name(Name),
}

/// A block's `count` or `for_each`.
pub struct Repetition {
    pub by: RepeatedBy,
    pub syntax: Arc<Attribute>,
    pub value: Value,
}

pub(super) struct Iteration<'s, 'a> {
    pub key: Option<Key>,
    pub presence: Presence,
    pub scope: Scope<'s, 'a>,
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Index(index) => write!(formatter, "[{index}]"),
            Key::Name(name) => write!(formatter, "[{}]", quote(name)),
        }
    }
}

impl Repetition {
    pub fn is_count(&self) -> bool {
        self.by == RepeatedBy::Count
    }

    /// Where the unknown starts that keeps the plan from knowing the instances.
    pub fn unknown_cause(&self) -> Option<&Cause> {
        let unknown = match &self.value.kind {
            Kind::Set(..) => self.value.first_unknown(),
            _ => self.value.as_unknown(),
        };
        unknown.map(|unknown| &unknown.cause)
    }
}

/// The value that a reference to a block has, from those of its instances.
/// `like` is the type of any one instance.
pub(super) fn assemble(
    repetition: Option<&Repetition>,
    instances: impl Iterator<Item = (Option<Key>, Presence, Value)>,
    like: Type,
) -> Value {
    let mut present: Vec<_> = instances.filter(|(_, presence, _)| *presence != Presence::Absent).collect();
    let is_possible = present.iter().any(|(_, presence, _)| *presence == Presence::Possible);
    match repetition.map(Repetition::is_count) {
        None if is_possible => Value::opaque(like),
        // `enabled` is false.
        None => present.pop().map_or_else(|| Value::null(like), |(.., value)| value),
        Some(true) if is_possible => Value::opaque(Type::list(like)),
        // A sensitive key gives an instance no name.
        Some(false) if is_possible || present.iter().any(|(key, ..)| key.is_none()) => Value::opaque(Type::map(like)),
        Some(true) => Value::tuple(present.into_iter().map(|(.., value)| value).collect()),
        Some(false) => Value::object(
            present
                .into_iter()
                .filter_map(|(key, _, value)| if let Some(Key::Name(name)) = key { Some((name, value)) } else { None })
                .collect(),
        ),
    }
}

impl<'s, 'a> Scope<'s, 'a> {
    /// The instances of a top-level block.
    pub fn expand(&self, block: &Block) -> (Option<Repetition>, Vec<Iteration<'s, 'a>>) {
        let Some((by, syntax)) = repetition_of(block) else {
            return (None, self.expand_single(block));
        };
        let (value, iterations) = if by == RepeatedBy::Count {
            let value = self.evaluate_as(&syntax.value, &Type::Number, "count");
            let iterations = self.expand_count(block, syntax, &value);
            (value, iterations)
        } else {
            let value = self.evaluate(&syntax.value);
            // An `import` block has no addresses to key, so any collection will do.
            let is_exempt = block.kind.name == "import" && (value.is_null() || !value.outline().is_primitive());
            let fits = is_exempt || self.check_for_each(syntax, &value);
            let value = if fits { value } else { Value::opaque(Type::Any) };
            let iterations = self.expand_collection(block, "each".into(), &value);
            (value, iterations)
        };
        (Some(Repetition { by, syntax: syntax.clone(), value }), iterations)
    }

    /// OpenTofu's `enabled` makes a single instance conditional.
    fn expand_single(&self, block: &Block) -> Vec<Iteration<'s, 'a>> {
        match switch_of(block).map(|enabled| self.evaluate_as(&enabled.value, &Type::Bool, "enabled").as_bool()) {
            None | Some(Some(true)) => vec![Iteration { key: None, presence: Presence::Certain, scope: self.clone() }],
            Some(Some(false)) => self.placeholder(block, Presence::Absent, None),
            Some(None) => self.placeholder(block, Presence::Possible, None),
        }
    }

    fn expand_count(&self, block: &Block, syntax: &Attribute, value: &Value) -> Vec<Iteration<'s, 'a>> {
        let binding = |index: Value| Some(("count".into(), Value::object(BTreeMap::from([("index".into(), index)]))));
        let number = value.as_number();
        if value.is_null() || number.is_some_and(|number| !number.is_integer() || number.to_f64() < 0.0) {
            let message = "`count` must be a whole number, zero or more".to_owned();
            self.refuse(FaultKind::InvalidValue, syntax.value.span, value, message);
        }
        match value.as_usize() {
            Some(0) => self.placeholder(block, Presence::Absent, binding(Value::opaque(Type::Number))),
            Some(count) if self.evaluator.reserve_instances(count, block.body.size()) => (0..count)
                .map(|index| Iteration {
                    key: Some(Key::Index(index)),
                    presence: Presence::Certain,
                    scope: self.within(Presence::Certain, binding(Value::number(index as i64))),
                })
                .collect(),
            _ => self.placeholder(block, Presence::Possible, binding(Value::opaque(Type::Number))),
        }
    }

    /// Reports a value that cannot key instances.
    fn check_for_each(&self, syntax: &Attribute, value: &Value) -> bool {
        let elements = value.elements().unwrap_or_default();
        let (kind, problem) = match value.ty() {
            _ if value.is_null() => (FaultKind::InvalidValue, "but this is null"),
            Type::List(_) | Type::Tuple(_) => (FaultKind::TypeMismatch, "but this is a list; wrap it in `toset(...)`"),
            Type::String | Type::Number | Type::Bool => (FaultKind::TypeMismatch, "but this is a single value"),
            // An empty set is accepted whatever its type.
            Type::Set(element) if !matches!(*element, Type::String | Type::Any) && !elements.is_empty() => {
                (FaultKind::TypeMismatch, "but this set's elements are not strings")
            }
            _ if elements.iter().any(Value::is_null) => (FaultKind::InvalidValue, "but this set holds a null"),
            _ => return true,
        };
        // No schema makes a tuple, whatever its elements rest on.
        let is_tuple = matches!(value.kind, Kind::Tuple(_));
        let refused = if is_tuple { &Value::tuple(Vec::new()) } else { value };
        self.refuse(kind, syntax.value.span, refused, format!("`for_each` takes a map or a set of strings, {problem}"));
        false
    }

    /// One iteration for each element, with `iterator` bound to its key and value.
    pub fn expand_collection(&self, block: &Block, iterator: Name, collection: &Value) -> Vec<Iteration<'s, 'a>> {
        let marks = collection.marks;
        let entries: Option<Vec<(Value, &Value)>> = match &collection.kind {
            // Elements that are not known may turn out to be equal.
            Kind::Set(_, elements) if collection.is_wholly_known() => {
                Some(elements.iter().map(|element| (element.clone(), element)).collect())
            }
            Kind::List(_, elements) | Kind::Tuple(elements) => {
                Some((0..).map(|index: i64| Value::number(index)).zip(elements.iter()).collect())
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                Some(fields.iter().map(|(name, value)| (Value::string(name.clone()), value)).collect())
            }
            _ => None,
        };
        match entries {
            Some(entries)
                if !entries.is_empty() && self.evaluator.reserve_instances(entries.len(), block.body.size()) =>
            {
                entries
                    .into_iter()
                    .map(|(key, value)| {
                        let name = key.as_str().filter(|_| !marks.union(key.marks).sensitive).cloned();
                        let binding = (iterator.clone(), pair(key, value.clone(), marks));
                        let scope = self.within(Presence::Certain, Some(binding));
                        Iteration { key: name.map(Key::Name), presence: Presence::Certain, scope }
                    })
                    .collect()
            }
            entries => {
                let is_empty = entries.is_some_and(|entries| entries.is_empty());
                let presence = if is_empty { Presence::Absent } else { Presence::Possible };
                let mut element = any_element(collection);
                if self.evaluator.shared.is_traced {
                    let inputs = vec![collection.clone()];
                    element = element.computed_by(Computation { operation: "each".into(), inputs, is_strict: false });
                }
                self.placeholder(block, presence, Some((iterator, element)))
            }
        }
    }

    /// A call's or an environment's values may be nonsense for a block that they switch off, so it gets no placeholder.
    fn placeholder(&self, block: &Block, presence: Presence, binding: Option<(Name, Value)>) -> Vec<Iteration<'s, 'a>> {
        if matches!(self.evaluator.inputs, Inputs::Call(_) | Inputs::Environment(_)) {
            if presence == Presence::Absent {
                return Vec::new();
            }
            self.evaluator.record_uncertain(block.span);
        }
        let off =
            switch_of(block).filter(|_| presence == Presence::Absent).map(|switch| self.switched_off_by(&switch.value));
        vec![Iteration { key: None, presence, scope: off.as_ref().unwrap_or(self).within(presence, binding) }]
    }
}

fn pair(key: Value, value: Value, marks: Marks) -> Value {
    Value::object(BTreeMap::from([("key".into(), key.with_marks(marks)), ("value".into(), value.with_marks(marks))]))
}

/// An opaque key and value that stand for any element of the collection.
pub(super) fn any_element(collection: &Value) -> Value {
    let common = |mut types: Vec<Type>| {
        types.dedup();
        if types.len() == 1 { types.remove(0) } else { Type::Any }
    };
    let (key, value) = match collection.outline() {
        Type::List(element) => (Type::Number, Type::clone(&element)),
        Type::Map(element) => (Type::String, Type::clone(&element)),
        Type::Set(element) => (Type::clone(&element), Type::clone(&element)),
        Type::Tuple(elements) => (Type::Number, common(elements.to_vec())),
        Type::Object(fields) => (Type::String, common(fields.values().map(|field| field.ty.clone()).collect())),
        _ => (Type::Any, Type::Any),
    };
    pair(Value::opaque(key), Value::opaque(value), collection.deep_marks())
}
