//! Functions on sets.

use rustc_hash::FxHashSet;

use super::Behaviour::{self, Partial};
use super::arguments::{Arguments, refuse_type, sure, sure_that};
use super::{Outcome, element_type};
use crate::value::set::fingerprint;
use crate::value::{MAX_SIZE, Type, Value, convert, unify};

pub(super) fn behaviour(name: &str) -> Option<Behaviour> {
    Some(match name {
        "setintersection" => Partial(|arguments| filter(arguments, true)),
        "setproduct" => Partial(product),
        "setsubtract" => Partial(|arguments| filter(arguments, false)),
        "setunion" => Partial(union),
        _ => return None,
    })
}

/// The type of the elements, and the sets converted to it.
fn unified_sets(arguments: Arguments) -> Outcome<(Type, Vec<Value>)> {
    let Some(unified) = unify(arguments.values) else {
        return refuse_type(arguments.values.len() - 1, "the sets' elements have no type in common");
    };
    let sets = arguments.values.iter().map(|set| unified.apply(set).ok()).collect();
    Ok((sure(unified.ty.element())?.clone(), sure(sets)?))
}

fn union(arguments: Arguments) -> Outcome {
    let (element, sets) = unified_sets(arguments)?;
    if !arguments.are_known_at_top() {
        return Ok(arguments.pending_at_top(Type::set(element)));
    }
    Ok(Value::set(element, sets.iter().flat_map(Value::children).cloned().collect()))
}

/// The elements of the first set that are in all the others, or in none.
fn filter(arguments: Arguments, keeps_shared: bool) -> Outcome {
    let (element, sets) = unified_sets(arguments)?;
    if !arguments.are_wholly_known() {
        return Ok(Value::opaque(Type::set(element)));
    }
    let mut kept: Vec<_> = sets[0].children().cloned().collect();
    for set in &sets[1..] {
        let members: FxHashSet<_> = set.children().map(fingerprint).collect();
        kept.retain(|candidate| members.contains(&fingerprint(candidate)) == keeps_shared);
    }
    Ok(Value::set(element, kept))
}

fn product(arguments: Arguments) -> Outcome {
    let mut factors = Vec::new();
    for (position, argument) in arguments.values.iter().enumerate() {
        arguments.expect_sequence(position)?;
        sure_that(argument.outline() != Type::Any)?;
        factors
            .push(convert(argument, &Type::list(Type::Any)).or_else(|error| refuse_type(position, error.to_string()))?);
    }
    let row_type = Type::Tuple(factors.iter().map(element_type).collect());
    let is_set = arguments.values.iter().any(|argument| matches!(argument.outline(), Type::Set(_)));
    let Some(factors) = factors.iter().map(Value::elements).collect::<Option<Vec<_>>>() else {
        return Ok(Value::opaque(if is_set { Type::set(row_type) } else { Type::list(row_type) }));
    };
    let count = factors.iter().fold(1, |count: usize, factor| count.saturating_mul(factor.len()));
    sure_that(count.saturating_mul(factors.len()) < MAX_SIZE)?;
    let row = |mut number: usize| {
        let mut picks = Vec::with_capacity(factors.len());
        for factor in factors.iter().rev() {
            picks.push(factor[number % factor.len()].clone());
            number /= factor.len();
        }
        picks.reverse();
        Value::tuple(picks)
    };
    let rows = Value::list(row_type.clone(), (0..count).map(row).collect());
    sure(arguments.budget.size(&rows))?;
    Ok(if is_set { Value::set(row_type, rows.children().cloned().collect()) } else { rows })
}
