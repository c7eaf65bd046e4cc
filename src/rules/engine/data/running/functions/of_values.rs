//! The rule functions that look only at the values that they are given.

use jiff::{SpanRelativeTo, Unit};

use super::super::STEPS_PER_RULE;
use super::super::compare::Interval;
use super::super::configured::{has_some_text, is_id_or_arn};
use super::super::scope::RuleScope;
use super::{Outcome, refuse, text_at, world_of};
use crate::eval::Resolver;
use crate::rules::view::likeliest;
use crate::syntax::Span;
use crate::value::functions::{self, Refusal};
use crate::value::{Budget, GAP, Kind, Marks, Number, Supplier, Type, Value};

pub(super) fn blank(_: &RuleScope, arguments: &[Value]) -> Outcome {
    let value = &arguments[0];
    let is_blank = match &value.kind {
        Kind::Null(_) => true,
        Kind::Bool(_) | Kind::Number(_) => false,
        Kind::String(text) => text.is_empty(),
        Kind::Unknown(unknown) if !unknown.refinement.prefix.is_empty() => false,
        Kind::Unknown(_) | Kind::Opaque(_) if is_id_or_arn(value) || has_some_text(value) => false,
        Kind::Unknown(_) | Kind::Opaque(_) => return Ok(None),
        _ => value.children().next().is_none(),
    };
    Ok(Some(Value::bool(is_blank)))
}

pub(super) fn bytes(_: &RuleScope, arguments: &[Value]) -> Outcome {
    Ok(text_at(arguments, 0)?.map(|text| Value::number(text.len() as i64).with_marks(Marks::within(arguments))))
}

pub(super) fn cidr_overlaps(_: &RuleScope, arguments: &[Value]) -> Outcome {
    let (Some(left), Some(right)) = (text_at(arguments, 0)?, text_at(arguments, 1)?) else { return Ok(None) };
    match (Interval::of_cidr(&left), Interval::of_cidr(&right)) {
        (Some(left), Some(right)) => Ok(Some(Value::bool(left.meets(right)).with_marks(Marks::within(arguments)))),
        (left, _) => refuse(usize::from(left.is_some()), "it is no range in CIDR notation"),
    }
}

pub(super) fn kind(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let kind = match &arguments[0].kind {
        Kind::Null(_) => "null",
        Kind::Bool(_) => "bool",
        Kind::Number(_) => "number",
        Kind::String(_) => "string",
        Kind::List(..) | Kind::Set(..) | Kind::Tuple(_) => "list",
        Kind::Map(..) | Kind::Object(_) => "object",
        // `configured::given` makes an unknown with no place out of an opaque value that cannot be null.
        Kind::Unknown(unknown) if unknown.cause.span.is_some() => "after_apply",
        Kind::Unknown(_) | Kind::Opaque(_) => "open",
    };
    Ok(world_of(scope).map(|_| Value::string(kind)))
}

pub(super) fn matches(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let (Some(text), Some(pattern)) = (text_at(arguments, 0)?, text_at(arguments, 1)?) else { return Ok(None) };
    let found = all_matches(&pattern, &text, scope.budget()).map_err(|refusal| Refusal { argument: 1, ..refusal })?;
    Ok(found.and_then(|found| Some(Value::bool(!found.elements()?.is_empty()).with_marks(Marks::within(arguments)))))
}

fn all_matches(pattern: &str, text: &str, budget: &Budget) -> Outcome {
    let arguments = [Value::string(pattern), Value::string(text)];
    functions::lookup("regexall").map(|regexall| regexall.call(&arguments, Span::default(), budget)).transpose()
}

/// Why a regular expression could never be matched against.
pub(in crate::rules::engine::data) fn pattern_refusal(pattern: &str) -> Option<String> {
    match all_matches(pattern, "", &Budget::of(STEPS_PER_RULE)) {
        Ok(found) if found.as_ref().is_some_and(Value::is_wholly_known) => None,
        Ok(_) => Some("it is malformed, too large, or uses rare syntax".to_owned()),
        Err(refusal) => Some(refusal.message),
    }
}

pub(super) fn nearest(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let (Some(word), Some(list)) = (text_at(arguments, 0)?, arguments[1].elements()) else { return Ok(None) };
    let candidates: Option<Vec<&str>> = list.iter().map(|element| Some(element.as_str()?.as_str())).collect();
    let Some(candidates) = candidates.filter(|all| scope.budget().spend(all.len() as u64)) else { return Ok(None) };
    let meant = if candidates.contains(&word.as_str()) { None } else { likeliest(&word, candidates) };
    let meant = meant.map_or(Value::null(Type::String), Value::string);
    Ok(Some(meant.with_marks(Marks::within(arguments))))
}

pub(super) fn outline(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    let known = text_at(arguments, 0)?;
    let outline = arguments[0].as_template().map_or("…".to_owned(), |(outline, _)| outline.replace(GAP, "…"));
    Ok(world_of(scope).map(|_| Value::string(known.unwrap_or(outline.into())).with_marks(Marks::within(arguments))))
}

/// A day counts as 24 hours.
pub(super) fn seconds(_: &RuleScope, arguments: &[Value]) -> Outcome {
    let Some(text) = text_at(arguments, 0)? else { return Ok(None) };
    let total =
        text.parse::<jiff::Span>().and_then(|span| span.total((Unit::Second, SpanRelativeTo::days_are_24_hours())));
    let Ok(total) = total else { return refuse(0, "it is no duration such as \"PT5M\" or \"1h30m\"") };
    Ok(Number::parse(&total.to_string()).map(|total| Value::number(total).with_marks(Marks::within(arguments))))
}

pub(super) fn show(scope: &RuleScope, arguments: &[Value]) -> Outcome {
    Ok(world_of(scope).map(|world| Value::string(world.shown(&arguments[0]))))
}

pub(super) fn written(_: &RuleScope, arguments: &[Value]) -> Outcome {
    let value = &arguments[0];
    let is_absent = value.provenance.as_ref().is_some_and(|provenance| provenance.supplier == Supplier::Absence);
    Ok(match is_absent || value.is_null() {
        true => Some(Value::bool(false)),
        false => (!value.may_be_null()).then(|| Value::bool(true)),
    })
}
