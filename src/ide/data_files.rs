//! Leads from the configuration to the tables and templates that it reads.

use std::sync::Arc;

use super::origins::key_of;
use super::place::Place;
use super::written;
use crate::eval::FileAccess;
use crate::module::{Answer, DataFile, FileKind, Question, RepeatedBy};
use crate::syntax::{Attribute, Call, Expr, ExprKind, Span, Step};
use crate::value::Value;

/// The most lines to lead to. A field of `each.value` has one in every row of its table.
const MAX_LINES: usize = 100;

/// The calls whose first argument is the path of a file, outermost first.
pub fn calls_in(value: &Expr) -> Vec<&Call> {
    let mut calls = Vec::new();
    value.walk(&mut |expr, _| {
        if let ExprKind::Call(call) = &expr.kind
            && (call.function().starts_with("file") || call.function() == "templatefile")
            && !call.arguments.is_empty()
        {
            calls.push(&**call);
        }
        true
    });
    calls
}

/// The file that such a call reads, if its path can be worked out.
pub fn read_by(place: &Place, attribute: &Arc<Attribute>, call: &Call) -> Option<Arc<DataFile>> {
    let written = call.arguments.first()?.span;
    let mut evaluators = [place.evaluator(), place.evaluator_with_values()].into_iter();
    let path = evaluators
        .find_map(|evaluator| evaluator.locate(&evaluator.value_within(&place.top_item(attribute), written)?))?;
    if let Answer::Text(file) = place.snapshot.data_files.ask(&path, Question::Text) { Some(file) } else { None }
}

/// Where the value that the steps lead to is written, if that is in a table.
pub fn lines_of(place: &Place, attribute: &Arc<Attribute>, base: &Expr, steps: &[Step]) -> Vec<Span> {
    let values = in_each_instance(place, base, steps)
        .or_else(|| Some(vec![place.value_at(attribute, written::up_to(base, steps))?.value]));
    let is_in_table = |origin: &Span| place.snapshot.file(origin.file).is_some_and(|file| file.kind == FileKind::Data);
    values.into_iter().flatten().filter_map(|value| value.origin).filter(is_in_table).collect()
}

/// What a field of `each.value` is, instance by instance.
fn in_each_instance(place: &Place, base: &Expr, steps: &[Step]) -> Option<Vec<Value>> {
    let (first, rest) = steps.split_first()?;
    if base.as_reference()?.0.name != "each" || key_of(first)? != "value" {
        return None;
    }
    let for_each = RepeatedBy::ForEach.argument_of(place.blocks.first()?)?;
    let collection = place.value_at(for_each, for_each.value.span)?.value;
    let field =
        |element: &Value| rest.iter().try_fold(element, |owner, step| owner.fields()?.get(key_of(step)?)).cloned();
    Some(collection.children().filter_map(field).take(MAX_LINES).collect())
}
