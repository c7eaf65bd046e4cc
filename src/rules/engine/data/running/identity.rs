//! Tells whether two values are one, also where neither is known.

use crate::rules::engine::call_tree::CallTree;
use crate::schema::TypeKind;
use crate::syntax::Name;
use crate::value::{InstanceId, Kind, Supplier, Value};

/// Values with equal identities are equal. Those with different ones may be equal all the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum ValueIdentity {
    Null,
    Bool(bool),
    Number(String),
    Text(Name),
    Elements(Vec<ValueIdentity>),
    Fields(Vec<(Name, ValueIdentity)>),
    Instance(InstanceId),
    /// Not known, but read from this supplier by this path.
    Reading(Supplier, Name),
}

impl ValueIdentity {
    /// `None` if there is no telling what the value is equal to.
    pub fn of(value: &Value) -> Option<Self> {
        let readings = value.provenance.iter().flat_map(|latest| latest.readings());
        let first_reading = readings.filter(|reading| !matches!(reading.supplier, Supplier::Template { .. })).last();
        if let Some(Supplier::Configured { id, is_exact }) = first_reading.map(|reading| &reading.supplier) {
            return is_exact.then_some(ValueIdentity::Instance(*id));
        }
        Some(match &value.kind {
            Kind::Null(_) => ValueIdentity::Null,
            Kind::Bool(truth) => ValueIdentity::Bool(*truth),
            Kind::Number(number) => ValueIdentity::Number(number.to_string()),
            Kind::String(text) => ValueIdentity::Text(text.clone()),
            Kind::List(..) | Kind::Set(..) | Kind::Tuple(_) => {
                ValueIdentity::Elements(value.children().map(Self::of).collect::<Option<_>>()?)
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                let identify = |(name, field): (&Name, &Value)| Some((name.clone(), Self::of(field)?));
                ValueIdentity::Fields(fields.iter().map(identify).collect::<Option<_>>()?)
            }
            Kind::Unknown(_) | Kind::Opaque(_) => {
                let reading = first_reading.filter(|reading| reading.is_exact())?;
                ValueIdentity::Reading(reading.supplier.clone(), reading.path.clone())
            }
        })
    }
}

/// `None` if it cannot be told.
pub(super) fn are_same(tree: CallTree, left: &Value, right: &Value) -> Option<bool> {
    let identities = (ValueIdentity::of(left)?, ValueIdentity::of(right)?);
    if identities.0 == identities.1 {
        return Some(true);
    }
    let are_different = match identities {
        (ValueIdentity::Instance(left), ValueIdentity::Instance(right)) => are_two_objects(tree, left, right),
        (
            ValueIdentity::Reading(Supplier::Instance(left), path),
            ValueIdentity::Reading(Supplier::Instance(right), other_path),
        ) => path == other_path && matches!(path.as_str(), ".id" | ".arn") && are_two_objects(tree, left, right),
        _ => left.is_wholly_known() && right.is_wholly_known(),
    };
    are_different.then_some(false)
}

/// Two data sources may read one object, and so may resources of different types, such as a bucket and its policy.
fn are_two_objects(tree: CallTree, left: InstanceId, right: InstanceId) -> bool {
    let [left, right] = [left, right].map(|id| tree.view(id).and_then(|view| view.type_name()));
    left == right && left.is_some_and(|type_name| type_name.kind == Some(TypeKind::Resource))
}
