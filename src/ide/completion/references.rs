//! The address that a reference starts with: the names that are in scope, and declarations.

use rustc_hash::FxHashSet;

use super::ranking::Candidate;
use super::scope::{is_in_scope, is_resource, visible};
use super::{Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word, ranking, whole_references};
use crate::eval::declared_type;
use crate::ide::context_names;
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::module::{Declaration, Symbol, Target};
use crate::schema::releases::Feature;
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Expr, Name};
use crate::value::Type;

/// In a list of at most this many, local values are evaluated for their types.
const MAX_EVALUATED: usize = 40;

/// Adds all that a reference can start with, and the likeliest whole references.
pub fn add_roots(place: &Place, subexpr: &Subexpr, word: &Word, found: &mut Completions) {
    found.items.extend(bound_names(place, subexpr));
    if !word.rest.starts_with('.') {
        let whole = whole_references::complete(place, subexpr, word);
        found.is_incomplete |= !whole.is_empty();
        found.items.extend(whole);
    }
    let mut seen = FxHashSet::default();
    let first_words = visible(place, subexpr).map(|declared| first_word(&declared.symbol));
    found.add_limited(first_words.filter(|name| seen.insert(*name) && word.matches(&[name])).map(root));
    for (name, meaning) in context_names::ROOTS {
        let since = Feature::of_context(name, None).map(Feature::since);
        if word.matches(&[name]) && is_in_scope(place, subexpr, name) && place.may_use(since) {
            // A block is repeated so that its arguments can read the element.
            let rank = if matches!(name, "each" | "count") { Rank::Expected } else { Rank::Fitting };
            found.items.push(root(name).documented(Some(meaning)).ranked(rank));
        }
    }
    if place.is_in_test() {
        found.items.push(root("run"));
    }
}

/// The `for` variables and iterators in scope, innermost first.
fn bound_names(place: &Place, subexpr: &Subexpr) -> Vec<Completion> {
    let iterators = place.iterators(subexpr.attribute);
    let mut seen = FxHashSet::default();
    let bound = iterators.iter().chain(&subexpr.bound).rev().filter(|bound| seen.insert(&bound.name));
    bound.map(|bound| root(&bound.name).ranked(Rank::Expected)).collect()
}

fn root(name: &str) -> Completion {
    Completion::new(name, CompletionKind::Reference).ranked(Rank::Fitting)
}

/// Offers whole addresses, for arguments such as `depends_on`.
pub fn addresses(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let listed = already_listed(place, subexpr);
    let lacks_list = subexpr.usage == Usage::References && subexpr.parent().is_none();
    let is_before_dot = word.rest.starts_with('.');
    let mut seen = FxHashSet::default();
    let wanted =
        visible(place, subexpr).filter(|it| !listed.contains(&it.symbol) && word.matches(&address_names(&it.symbol)));
    let items = wanted.filter_map(|declared| {
        if is_before_dot {
            let name = first_word(&declared.symbol);
            return seen.insert(name).then(|| Completion::new(name, CompletionKind::Reference));
        }
        let item = Completion::new(declared.symbol.to_string(), CompletionKind::Reference);
        let snippet = if lacks_list { format!("[{}]", item.snippet) } else { item.snippet.clone() };
        Some(item.detailed(declared.symbol.noun()).writing(snippet))
    });
    Completions::limited(word, items)
}

/// The declarations that the other elements of the list refer to.
fn already_listed(place: &Place, subexpr: &Subexpr) -> FxHashSet<Symbol> {
    let mut listed = FxHashSet::default();
    for (root, steps) in subexpr.siblings().unwrap_or_default().iter().filter_map(Expr::as_reference) {
        if let (Target::Symbol(symbol), _) = place.target(subexpr, &root.name, steps) {
            listed.insert(symbol);
        }
    }
    listed
}

/// The next name of an address that starts with the names `before`.
pub fn names_after(place: &Place, subexpr: &Subexpr, before: &[&str], word: &Word) -> Completions {
    // `resource.` may stand before a managed resource's type.
    let (before, is_managed) = before.strip_prefix(&["resource"]).map_or((before, false), |rest| (rest, true));
    let matching = visible(place, subexpr).filter(|declared| {
        (!is_managed || is_resource(declared, TypeKind::Resource))
            && next_name(&declared.symbol, before).is_some_and(|(next, _)| word.matches(&[next]))
    });
    let mut seen = FxHashSet::default();
    let mut candidates = Vec::new();
    for (_, Candidate { declared, .. }) in ranking::rank(place, subexpr, word, matching) {
        let next = next_name(&declared.symbol, before).filter(|(next, _)| seen.insert(*next));
        candidates.extend(next.map(|(next, is_last)| (declared, next, is_last)));
        if candidates.len() > MAX_ITEMS {
            break;
        }
    }
    let evaluates = candidates.len() <= MAX_EVALUATED;
    let items = candidates.into_iter().map(|(declared, name, is_last)| match is_last {
        true => declared_item(place, subexpr, declared, name, evaluates),
        false => Completion::new(name, CompletionKind::Type),
    });
    Completions::limited(word, items)
}

/// The item for a declaration. A local value is evaluated for its type only if `evaluates` is set.
pub fn declared_item(
    place: &Place,
    subexpr: &Subexpr,
    declared: &Declaration,
    label: impl Into<Name>,
    evaluates: bool,
) -> Completion {
    let ty = match declared.symbol {
        _ if declared.symbol.is_any_variable() => declared_type(declared).clone(),
        _ if declared.symbol.is_any_local() && evaluates && !place.is_in_test() => {
            place.evaluator().value(declared).outline()
        }
        _ => Type::Any,
    };
    let detail = if ty == Type::Any { declared.symbol.noun().to_owned() } else { part_schema::brief(&ty) };
    let item = Completion::new(label, CompletionKind::Reference).detailed(detail);
    item.ranked(Rank::of_fit(&ty, subexpr.expected.as_ref())).described_by(declared)
}

/// The names of an address. The first is empty if there are only two.
pub fn address_names(symbol: &Symbol) -> [&str; 3] {
    let (first, second) = match symbol {
        Symbol::Variable(_) => ("", "var"),
        Symbol::Local(_) => ("", "local"),
        Symbol::Output(_) => ("", "output"),
        Symbol::Call(_) => ("", "module"),
        Symbol::Check(_) => ("", "check"),
        Symbol::Provider { name, .. } => ("", name.as_str()),
        Symbol::Stack { kind, type_name: None, .. } => ("", kind.root()),
        Symbol::Stack { kind, type_name: Some(type_name), .. } => (kind.root(), type_name.as_str()),
        Symbol::Resource { kind: TypeKind::Resource, type_name, .. } => ("", type_name.as_str()),
        Symbol::Resource { kind: TypeKind::Data, type_name, .. } => ("data", type_name.as_str()),
        Symbol::Resource { kind: TypeKind::Ephemeral, type_name, .. } => ("ephemeral", type_name.as_str()),
        Symbol::Resource { kind: TypeKind::Action, type_name, .. } => ("action", type_name.as_str()),
        Symbol::Resource { kind: TypeKind::List, type_name, .. } => ("list", type_name.as_str()),
    };
    [first, second, symbol.name()]
}

/// The name of the address that follows the names `before`, and whether it is the last.
fn next_name<'s>(symbol: &'s Symbol, before: &[&str]) -> Option<(&'s str, bool)> {
    let all = address_names(symbol);
    let names = if all[0].is_empty() { &all[1..] } else { &all[..] };
    let next = names.get(before.len()).filter(|_| names[..before.len()] == *before)?;
    Some((next, names.len() == before.len() + 1))
}

fn first_word(symbol: &Symbol) -> &str {
    let [first, second, _] = address_names(symbol);
    if first.is_empty() { second } else { first }
}
