//! Literal values, and the keys of objects and maps.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::snippet::Stops;
use super::word::Quotes;
use super::{Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word, meta};
use crate::ide::packs::{self, Suggestion};
use crate::ide::place::{Place, Spot, slot};
use crate::module::{Symbol, Target};
use crate::schema::Usage;
use crate::syntax::{BinaryOperator, CURSOR, Expr, ExprKind, Name, Span, Step, StepKind};
use crate::value::{Type, Value};

pub fn literals(place: &Place, spot: &Spot, word: &Word) -> Completions {
    let expected = spot.slot.as_ref().map_or(&Type::Any, |slot| &slot.ty);
    let is_bare = word.quotes == Quotes::None;
    // Outside a list, one element is not a value for it.
    let (open, close) = match expected {
        Type::List(_) | Type::Set(_) if is_bare => ("[", "]"),
        _ => ("", ""),
    };
    let mut seen: FxHashSet<Name> = match spot.parent().map(|parent| &parent.kind) {
        Some(ExprKind::Tuple(elements)) => elements.iter().filter_map(Expr::as_str).cloned().collect(),
        _ => FxHashSet::default(),
    };
    let (suggestions, are_strings) =
        suggestions(place, spot).filter(|_| !matches!(expected, Type::Map(_))).unwrap_or_default();
    let is_short = suggestions.len() <= MAX_ITEMS;
    let wanted = suggestions.into_iter().filter(|Suggestion { text, .. }| {
        !text.is_empty() && !text.contains(CURSOR) && (is_short || word.matches(&[text])) && seen.insert(text.clone())
    });
    let mut found = Completions::new(word, []);
    let items = wanted.map(|Suggestion { text, documentation }| {
        let item = Completion::new(text, CompletionKind::Value).documented(documentation.as_deref());
        let literal = if are_strings || !is_bare { word.string(&item.label) } else { item.snippet.clone() };
        item.writing(format!("{open}{literal}{close}")).ranked(Rank::Expected)
    });
    found.add_some(MAX_ITEMS, items);
    found.is_incomplete |= !is_short;
    if is_bare && spot.usage == Usage::Value {
        let keyword = |name: &str, rank| Completion::new(name, CompletionKind::Keyword).ranked(rank);
        let rank = if *expected == Type::Bool { Rank::Expected } else { Rank::Plain };
        if matches!(expected, Type::Bool | Type::Any) {
            found.items.extend([keyword("true", rank), keyword("false", rank)]);
        }
        found.items.push(keyword("null", Rank::Plain));
    }
    found
}

/// The values to offer, and whether they are strings rather than numbers.
fn suggestions(place: &Place, spot: &Spot) -> Option<(Vec<Suggestion>, bool)> {
    let strings = |texts: Vec<Name>| Some((texts.into_iter().map(Suggestion::from).collect(), true));
    if let Some(collection) = indexed_collection(spot) {
        let value = place.value_at(spot.attribute, collection)?.value;
        return strings(names_in(&value));
    }
    if let Some(values) = validated(place, spot).filter(|values| !values.is_empty()) {
        let text = |value: &Value| value.as_str().cloned().unwrap_or_else(|| value.render(usize::MAX).into());
        return Some((values.iter().map(|value| text(value).into()).collect(), values[0].as_str().is_some()));
    }
    let (argument, keys) = (&spot.attribute.name.name, spot.keys.as_deref()?);
    if place.is_among_requirements() {
        return strings(meta::requirement_values(place, argument, keys.first()?));
    }
    if argument == "source" && (place.is_at(&["module"]) || place.is_at(&["run", "module"])) {
        return strings(local_sources(place));
    }
    let ask = |pack: &dyn packs::Pack| {
        packs::with_focus(place, place.evaluator_with_defaults(), |focus| pack.values(focus, argument, keys))
    };
    if let Some(suggestions) = packs::covering(place).and_then(ask) {
        return Some((suggestions, true));
    }
    let slot = spot.slot.as_ref().filter(|slot| slot.usage == Usage::Value)?;
    let facts = slot.facts.as_ref()?;
    if let Some(path) = &facts.names_sibling {
        let names = |focus: &packs::Focus| Some(packs::sibling_names(focus, path));
        return strings(packs::with_focus(place, place.evaluator_with_defaults(), names)?);
    }
    if let Some(values) = choices(place, spot) {
        return strings(values);
    }
    let values = facts.allowed.as_ref()?.values.iter().cloned().map(Suggestion::from).collect();
    Some((values, *slot.ty.element().unwrap_or(&slot.ty) != Type::Number))
}

/// The keys of a map, or the attributes of an object, unless they are secret.
fn names_in(value: &Value) -> Vec<Name> {
    match (value.fields(), value.pending_type()) {
        (Some(fields), _) if !value.marks.sensitive => fields.keys().cloned().collect(),
        (_, Some(Type::Object(fields))) => fields.keys().cloned().collect(),
        _ => Vec::new(),
    }
}

/// The collection whose key this is, in an index or a `lookup`.
fn indexed_collection(spot: &Spot) -> Option<Span> {
    match &spot.parent()?.kind {
        ExprKind::Traversal { base, steps } => {
            let is_here = |step: &Step| matches!(&step.kind, StepKind::Index(key) if key.span == spot.expr.span);
            Some(steps[..steps.iter().position(is_here)?].last().map_or(base.span, |last| base.span.to(last.span)))
        }
        ExprKind::Call(call) if call.name.name == "lookup" && call.arguments.get(1)?.span == spot.expr.span => {
            Some(call.arguments[0].span)
        }
        _ => None,
    }
}

/// What a validation lists for the variable that this sets, or is compared with.
fn validated(place: &Place, spot: &Spot) -> Option<Vec<Value>> {
    if let Some(ExprKind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, left, _)) =
        spot.parent().map(|parent| &parent.kind)
    {
        let (root, steps) = left.as_reference()?;
        let (Target::Symbol(symbol @ Symbol::Variable(_)), used) = place.target(spot, &root.name, steps) else {
            return None;
        };
        let keys: Vec<Name> = steps[used..].iter().filter_map(Step::as_attribute).map(|key| key.name.clone()).collect();
        return Some(place.validated_values(place.scope(), place.scope().module.declaration(&symbol)?, &keys));
    }
    let (owner, variable) = place.variable_set_by(&spot.attribute.name.name)?;
    Some(place.validated_values(owner, variable, spot.keys.as_ref()?))
}

/// The values or keys that go with another argument's value; while that is not known, those that go with any.
fn choices(place: &Place, spot: &Spot) -> Option<Vec<Name>> {
    let is_whole = spot.keys.as_ref().is_some_and(Vec::is_empty);
    let choices = spot.slot.as_ref().filter(|_| is_whole)?.facts.as_ref()?.choices.as_ref()?;
    let fitting = |focus: &packs::Focus| Some(focus.view().choices(&spot.attribute.name.name)?.to_vec());
    packs::with_focus(place, place.evaluator_with_defaults(), fitting).or_else(|| {
        let mut seen = FxHashSet::default();
        spot.is_key.then(|| choices.when.values().flatten().filter(|key| seen.insert(*key)).cloned().collect())
    })
}

/// The other modules of the snapshot, as paths from this one, nearest first.
fn local_sources(place: &Place) -> Vec<Name> {
    let own = &place.linked.module.directory;
    let others = place.snapshot.all().iter().filter(|other| !other.installed && other.module.has_configuration());
    let mut sources: Vec<(usize, Name)> = others.filter_map(|other| relative(own, &other.module.directory)).collect();
    sources.sort();
    sources.into_iter().map(|(_, source)| source).collect()
}

/// With the number of folders that it goes up. `None` for the folder itself.
fn relative(from: &Path, to: &Path) -> Option<(usize, Name)> {
    let (ups, rest) = from.ancestors().enumerate().find_map(|(ups, base)| Some((ups, to.strip_prefix(base).ok()?)))?;
    let downs = rest.iter().map(|name| name.to_str()).collect::<Option<Vec<_>>>()?.join("/");
    let start = if ups == 0 { "./".to_owned() } else { "../".repeat(ups) };
    (from != to).then(|| (ups, (start + &downs).into()))
}

pub fn keys(place: &Place, spot: &Spot, word: &Word) -> Completions {
    if spot.usage == Usage::Provider {
        return Completions::new(word, meta::callee_providers(place, word));
    }
    let written: FxHashSet<&Name> = match spot.parent().map(|parent| &parent.kind) {
        Some(ExprKind::Object(items)) => items.iter().filter_map(|item| item.key.as_str()).collect(),
        _ => FxHashSet::default(),
    };
    let needs_value = word.quotes != Quotes::Both && !word.rest.starts_with(['=', ':']);
    let write = |item: Completion, assignment: &str| {
        let snippet = word.key(&item.label) + if needs_value { assignment } else { "" };
        item.writing(snippet)
    };
    let fields = spot.slot.as_ref().map(slot::fields).unwrap_or_default();
    let described = fields.iter().filter(|(_, field)| !field.is_read_only()).map(|(name, field)| {
        let item = Completion::described(name, CompletionKind::Argument, field).required_if(field.required);
        write(item, &Stops::assignment(field))
    });
    let ask = |pack: &dyn packs::Pack| {
        let (argument, keys) = (&spot.attribute.name.name, spot.keys.as_deref()?);
        packs::with_focus(place, place.evaluator_with_defaults(), |focus| Some(pack.keys(focus, argument, keys)))
    };
    let chosen = choices(place, spot).into_iter().flatten().map(Suggestion::from);
    let suggested = packs::covering(place).and_then(ask).into_iter().flatten().chain(chosen).map(|key| {
        write(Completion::new(key.text, CompletionKind::Argument).documented(key.documentation.as_deref()), " = ")
    });
    Completions::new(word, described.chain(suggested).filter(|item| !written.contains(&item.label)))
}
