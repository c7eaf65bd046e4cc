//! Which values a provider takes for the same, although they differ as they are written.

use serde_json::Value as Json;

use super::Certainty::{self, Maybe, No, Yes};
use crate::schema::{Facts, catalogues};
use crate::syntax::Name;
use crate::value::{Kind, Value};

/// The most certain that a difference can be for a provider that compares values exactly.
pub(super) fn exact_difference(before: &Value, after: &Value) -> Certainty {
    let are_maps = [before, after].iter().all(|value| value.is_null() || matches!(value.kind, Kind::Map(..)));
    // In `keepers` and `triggers`, a key that is null counts for nothing.
    if are_maps && after.is_wholly_known() && entries_set(before).eq(entries_set(after)) { Maybe } else { Yes }
}

/// The same for any other provider. Most take an empty value for none, and respell many texts.
pub(super) fn loose_difference(before: &Value, after: &Value, facts: Option<&Facts>) -> Certainty {
    if is_zero(before) && is_zero(after) {
        return No;
    }
    let (Some(old), Some(new)) = (before.as_str(), after.as_str()) else { return Yes };
    let catalogue = facts.and_then(|facts| catalogues::get(facts.catalogue.as_ref()?));
    if catalogue.is_some_and(|it| it.are_alike(old, new)) || are_one_document(old, new) {
        return No;
    }
    let plain = |text: &str| text.trim().trim_end_matches(['.', '/']).to_lowercase();
    let ends_in = |path: &str, name: &str| path.ends_with(&format!("/{name}"));
    if plain(old) == plain(new) || ends_in(old, new) || ends_in(new, old) { Maybe } else { Yes }
}

fn entries_set(map: &Value) -> impl Iterator<Item = (&Name, &Kind)> {
    let entries = map.fields().into_iter().flatten();
    entries.filter(|(_, entry)| !entry.is_null()).map(|(key, entry)| (key, &entry.kind))
}

fn are_one_document(old: &str, new: &str) -> bool {
    let parse = |text: &str| serde_json::from_str::<Json>(text).ok().filter(|json| json.is_object() || json.is_array());
    parse(old).is_some_and(|old| Some(old) == parse(new))
}

pub(super) fn is_zero(value: &Value) -> bool {
    match &value.kind {
        Kind::Bool(truth) => !truth,
        Kind::Number(number) => number.to_i64() == Some(0),
        Kind::String(text) => text.is_empty(),
        Kind::Unknown(_) | Kind::Opaque(_) => false,
        _ => value.children().next().is_none(),
    }
}
