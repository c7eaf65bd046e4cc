//! The keys that an object or a map can still take.

use rustc_hash::FxHashSet;

use super::snippet::Stops;
use super::word::Quotes;
use super::{Completion, CompletionKind, Completions, Word, meta, values};
use crate::ide::assists::{self, Suggestion};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::schema::Usage;
use crate::syntax::{ExprKind, Name};

pub fn complete(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    if subexpr.usage == Usage::Provider {
        return Completions::new(word, meta::callee_providers(place, word));
    }
    let written: FxHashSet<&Name> = match subexpr.parent().map(|parent| &parent.kind) {
        Some(ExprKind::Object(items)) => items.iter().filter_map(|item| item.key.as_str()).collect(),
        _ => FxHashSet::default(),
    };
    let needs_value = word.quotes != Quotes::Both && !word.rest.starts_with(['=', ':']);
    let write = |item: Completion, assignment: &str| {
        let snippet = word.key(&item.label) + if needs_value { assignment } else { "" };
        item.writing(snippet)
    };
    let mut items = Vec::new();
    for (name, field) in subexpr.expected.as_ref().map(part_schema::fields).unwrap_or_default() {
        if !field.is_read_only() {
            let item = Completion::described(&name, CompletionKind::Argument, &field).required_if(field.required);
            items.push(write(item, &Stops::assignment(&field)));
        }
    }
    for key in suggested_keys(place, subexpr) {
        let item = Completion::new(key.text, CompletionKind::Argument).documented(key.documentation.as_deref());
        items.push(write(item, " = "));
    }
    items.retain(|item| !written.contains(&item.label));
    let mut found = Completions::new(word, items);
    let shape = subexpr.expected.as_ref().and_then(part_schema::shape_of);
    if let Some(catalogue) = shape.and_then(|shape| shape.key_catalogue.as_ref()) {
        let keys = values::from_catalogue(catalogue, word).into_iter().filter(|key| word.matches(&[key]));
        found.add_limited(keys.map(|key| write(Completion::new(key, CompletionKind::Argument), " = ")));
        found.is_incomplete = true;
    }
    found
}

/// The keys that an assist or the facts know, beyond those of the type.
fn suggested_keys(place: &Place, subexpr: &Subexpr) -> Vec<Suggestion> {
    let argument = &subexpr.attribute.name.name;
    let of_assist =
        assists::ask(place, |assist, enclosing| Some(assist.keys(enclosing, argument, subexpr.keys.as_deref()?)));
    let mut keys = of_assist.unwrap_or_default();
    keys.extend(values::choices(place, subexpr).into_iter().flatten().map(Suggestion::from));
    keys.extend(
        values::validated(place, subexpr).iter().flatten().filter_map(|key| Some(key.as_str()?.clone().into())),
    );
    keys
}
