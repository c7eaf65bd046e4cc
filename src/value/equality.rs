//! Terraform's `==`, which converts nothing.

use super::{Number, Type, Unknown, Value};

/// A bool without marks: known, unknown or opaque.
pub fn equals(left: &Value, right: &Value) -> Value {
    if left.is_null() || right.is_null() {
        return equals_null(if left.is_null() { right } else { left });
    }
    if left.is_wholly_known() && right.is_wholly_known() {
        return Value::bool(left.has_same_content(right) && left.ty().is_same(&right.ty()));
    }
    let undecided = match (left.as_unknown(), right.as_unknown()) {
        (Some(_), Some(_)) => left,
        (Some(unknown), None) if leaves_open(unknown, right) => left,
        (None, Some(unknown)) if leaves_open(unknown, left) => right,
        _ => return Value::opaque(Type::Bool),
    };
    undecided.derived(Type::Bool).not_null()
}

fn equals_null(value: &Value) -> Value {
    match value.as_unknown() {
        Some(unknown) if unknown.refinement.not_null => Value::bool(false),
        Some(unknown) if unknown.refinement.is_incomplete => Value::opaque(Type::Bool),
        _ if value.pending_type().is_some() => value.derived(Type::Bool).not_null(),
        _ => Value::bool(value.is_null()),
    }
}

/// Whether the plan is sure not to know if the unknown value equals the other.
fn leaves_open(unknown: &Unknown, other: &Value) -> bool {
    let Unknown { ty, refinement, .. } = unknown;
    let measure = other.as_number().map_or(Some(other.children().count() as i64), Number::to_i64);
    !refinement.is_incomplete
        && !other.is_opaque()
        && (*ty == Type::Any || ty.is_same(&other.ty()))
        && other.as_str().is_none_or(|text| text.starts_with(refinement.prefix.as_str()))
        && refinement
            .bounds
            .is_none_or(|(least, most)| measure.is_some_and(|measure| (least..=most).contains(&measure)))
}
