//! The literal values that can stand at the cursor.

use rustc_hash::FxHashSet;

use super::word::Quotes;
use super::{
    Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word, destinations, fields, registry, sources, versions,
};
use crate::ide::assists::{self, Suggestion};
use crate::ide::place::{Place, Subexpr, VariablePart};
use crate::ide::written;
use crate::module::{Symbol, Target};
use crate::schema::{AttributeSchema, Usage, catalogues};
use crate::syntax::{BinaryOperator, CURSOR, Expr, ExprKind, Name, Span, Step, StepKind};
use crate::value::{Type, Value};

#[derive(Default)]
struct Literals {
    suggestions: Vec<Suggestion>,
    /// They are written in quotes, which numbers are not.
    are_strings: bool,
}

impl Literals {
    fn of(texts: impl IntoIterator<Item = Name>, are_strings: bool) -> Self {
        Self { suggestions: texts.into_iter().map(Suggestion::from).collect(), are_strings }
    }
}

pub fn literals(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let expected = subexpr.expected.as_ref().map_or(&Type::Any, |schema| &schema.ty);
    let is_bare = word.quotes == Quotes::None;
    // Where a list is expected and none is open yet, the item writes the brackets too.
    let (open, close) = match expected {
        Type::List(_) | Type::Set(_) if is_bare => ("[", "]"),
        _ => ("", ""),
    };
    let mut seen: FxHashSet<Name> =
        subexpr.siblings().unwrap_or_default().iter().filter_map(Expr::as_str).cloned().collect();
    let Literals { suggestions, are_strings } = match expected {
        Type::Map(_) => Literals::default(),
        _ => known_literals(place, subexpr, word).unwrap_or_default(),
    };
    let is_short = suggestions.len() <= MAX_ITEMS;
    let wanted = suggestions.into_iter().filter(|Suggestion { text, .. }| {
        !text.is_empty() && !text.contains(CURSOR) && (is_short || word.matches(&[text])) && seen.insert(text.clone())
    });
    let items = wanted.map(|Suggestion { text, documentation }| {
        let item = Completion::new(text, CompletionKind::Value).documented(documentation.as_deref());
        let literal = if are_strings || !is_bare { word.string(&item.label) } else { item.snippet.clone() };
        item.writing(format!("{open}{literal}{close}")).ranked(Rank::Expected)
    });
    let mut found = Completions::limited(word, items);
    if !is_bare {
        registry::add(place, subexpr, word, &mut found);
    }
    // A catalogue is narrowed to what is typed, and a variable may end in an argument that has one.
    let has_catalogue = subexpr.expected.iter().flat_map(|it| &it.facts).any(|it| it.catalogue.is_some());
    let may_inherit_one = !found.items.is_empty() && place.variable_set_by(&subexpr.attribute.name.name).is_some();
    found.is_incomplete |= !is_short || has_catalogue || may_inherit_one;
    if is_bare && subexpr.usage == Usage::Value {
        found.items.extend(keywords(expected));
    }
    found
}

fn keywords(expected: &Type) -> Vec<Completion> {
    let keyword = |name: &str, rank| Completion::new(name, CompletionKind::Keyword).ranked(rank);
    let mut items = match expected {
        Type::Bool => vec![keyword("true", Rank::Expected), keyword("false", Rank::Expected)],
        Type::Any => vec![keyword("true", Rank::Plain), keyword("false", Rank::Plain)],
        _ => Vec::new(),
    };
    items.push(keyword("null", Rank::Plain));
    items
}

/// Asks each source of values in turn, the most specific first.
fn known_literals(place: &Place, subexpr: &Subexpr, word: &Word) -> Option<Literals> {
    let strings = |texts: Vec<Name>| Some(Literals::of(texts, true));
    if let Some(collection) = indexed_collection(subexpr) {
        let value = place.value_at(subexpr.attribute, collection)?.value;
        return strings(fields::names_in(&value).into_iter().flatten().map(|(name, _)| name.clone()).collect());
    }
    if let Some(values) = validated(place, subexpr).filter(|values| !values.is_empty()) {
        let text = |value: &Value| value.as_str().cloned().unwrap_or_else(|| value.render(usize::MAX).into());
        return Some(Literals::of(values.iter().map(text), values[0].as_str().is_some()));
    }
    let (argument, keys) = (&subexpr.attribute.name.name, subexpr.keys.as_deref()?);
    if place.is_among_requirements() {
        return strings(sources::requirement_values(place, argument, keys.first()?));
    }
    if argument == "source" && [&["module"][..], &["component"], &["run", "module"]].iter().any(|at| place.is_at(at)) {
        return strings(sources::local_modules(place));
    }
    if let Some(suggestions) = assists::ask(place, |assist, enclosing| assist.values(enclosing, argument, keys)) {
        let are_strings = subexpr.expected.as_ref().is_none_or(|schema| schema.ty != Type::Number);
        return Some(Literals { suggestions, are_strings });
    }
    if let Some((name, schema)) = destinations::of_variable(place, argument, keys) {
        return listed(&name, &schema, word);
    }
    let schema = subexpr.expected.as_ref().filter(|schema| schema.usage == Usage::Value)?;
    let facts = schema.facts.as_ref()?;
    if let Some(path) = &facts.names_sibling {
        return strings(assists::with_enclosing(place, |enclosing| Some(assists::sibling_names(enclosing, path)))?);
    }
    if let Some(values) = choices(place, subexpr) {
        return strings(values);
    }
    listed(keys.last().unwrap_or(argument), schema, word)
}

/// The values that the facts of an argument list.
fn listed(argument: &str, schema: &AttributeSchema, word: &Word) -> Option<Literals> {
    let facts = schema.facts.as_ref()?;
    // Outside quotes a reference is as likely, and a long list would bury it.
    if let Some(name) = facts.catalogue.as_ref().filter(|_| word.quotes != Quotes::None) {
        return Some(Literals::of(from_catalogue(name, word), true));
    }
    let values = versions::newest_first(argument, &facts.allowed.as_ref()?.values);
    Some(Literals::of(values, *schema.ty.element().unwrap_or(&schema.ty) != Type::Number))
}

/// The names that start as the word does. If there are none, all of them, since the word may be a later part of one.
pub fn from_catalogue(name: &str, word: &Word) -> Vec<Name> {
    let Some(catalogue) = catalogues::get(name) else { return Vec::new() };
    let starting = catalogue.starting_with(word.typed);
    let names = if starting.is_empty() { catalogue.names() } else { starting };
    names.iter().map(|name| Name::new_static(name)).collect()
}

/// The collection whose key this is, in an index or a `lookup`.
fn indexed_collection(subexpr: &Subexpr) -> Option<Span> {
    match &subexpr.parent()?.kind {
        ExprKind::Traversal { base, steps } => {
            let is_here = |step: &Step| matches!(&step.kind, StepKind::Index(key) if key.span == subexpr.expr.span);
            Some(written::up_to(base, &steps[..steps.iter().position(is_here)?]))
        }
        ExprKind::Call(call) if call.function() == "lookup" && call.arguments.get(1)?.span == subexpr.expr.span => {
            Some(call.arguments[0].span)
        }
        _ => None,
    }
}

/// What a validation lists for the variable that this sets, or is compared with.
pub fn validated(place: &Place, subexpr: &Subexpr) -> Option<Vec<Value>> {
    if let Some(ExprKind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, left, _)) =
        subexpr.parent().map(|parent| &parent.kind)
    {
        let (root, steps) = left.as_reference()?;
        let (Target::Symbol(symbol @ Symbol::Variable(_)), used) = place.target(subexpr, &root.name, steps) else {
            return None;
        };
        let keys: Vec<Name> = written::attributes(&steps[used..]).cloned().collect();
        let variable = place.scope().module.declaration(&symbol)?;
        return Some(place.validated_values(place.scope(), variable, VariablePart { keys: &keys, is_key: false }));
    }
    if subexpr.attribute.name.name == "inputs" && place.file.kind.is_of_stack() {
        let (interface, (name, keys)) = (place.interface()?, subexpr.keys.as_ref()?.split_first()?);
        let part = VariablePart { keys, is_key: subexpr.is_key };
        return Some(place.validated_values(interface.linked, interface.variable(name)?, part));
    }
    let (owner, variable) = place.variable_set_by(&subexpr.attribute.name.name)?;
    Some(place.validated_values(owner, variable, VariablePart { keys: subexpr.keys.as_ref()?, is_key: subexpr.is_key }))
}

/// The values or keys that go with another argument's value. While that value is not known, all keys are offered.
pub fn choices(place: &Place, subexpr: &Subexpr) -> Option<Vec<Name>> {
    let is_whole = subexpr.keys.as_ref().is_some_and(Vec::is_empty);
    let choices = subexpr.expected.as_ref().filter(|_| is_whole)?.facts.as_ref()?.choices.as_ref()?;
    let fitting =
        |enclosing: &assists::Enclosing| Some(enclosing.view().choices(&subexpr.attribute.name.name)?.to_vec());
    assists::with_enclosing(place, fitting).or_else(|| {
        let mut seen = FxHashSet::default();
        subexpr.is_key.then(|| choices.when.values().flatten().filter(|key| seen.insert(*key)).cloned().collect())
    })
}
