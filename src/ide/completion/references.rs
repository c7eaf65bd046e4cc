//! The address that a reference starts with: the names that are in scope, and declarations.

use rustc_hash::FxHashSet;

use super::ranking::Candidate;
use super::{Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word, ranking, whole_references};
use crate::ide::context_names;
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::module::{Availability, Declaration, FileKind, Symbol, Target};
use crate::schema::releases::Feature;
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Expr, Name};
use crate::value::Type;

/// In a list of at most this many, local values are evaluated for their types.
const MAX_EVALUATED: usize = 40;

/// Whether references may stand here. They may not where Terraform needs a constant.
pub fn are_allowed(place: &Place, subexpr: &Subexpr) -> bool {
    let is_in_settings = place.blocks.first().is_some_and(|block| block.kind.name == "terraform");
    let is_constant = subexpr.argument.as_ref().is_some_and(|argument| argument.constant);
    !(place.file.kind == FileKind::Values || place.is_at(&["variable"]) || is_in_settings || is_constant)
}

pub fn add_roots(place: &Place, subexpr: &Subexpr, word: &Word, found: &mut Completions) {
    let bound = subexpr.bound.iter().rev().cloned().chain(place.iterators(subexpr.attribute).into_iter().rev());
    let mut seen = FxHashSet::default();
    let root = |name: &str| Completion::new(name, CompletionKind::Reference).ranked(Rank::Fitting);
    let bound = bound.filter(|name| seen.insert(name.name.clone()));
    found.items.extend(bound.map(|name| root(&name.name).ranked(Rank::Expected)));
    if !word.rest.starts_with('.') {
        let whole = whole_references::complete(place, subexpr, word);
        found.is_incomplete |= !whole.is_empty();
        found.items.extend(whole);
    }
    let mut seen = FxHashSet::default();
    let first_words = visible(place, subexpr).map(|declared| first_word(&declared.symbol));
    found.add_limited(first_words.filter(|name| seen.insert(*name) && word.matches(&[name])).map(root));
    let contexts =
        context_names::ROOTS.iter().filter(|(name, _)| word.matches(&[name]) && is_in_scope(place, subexpr, name));
    let contexts = contexts.filter(|(name, _)| place.may_use(Feature::of_context(name, None).map(Feature::since)));
    for (name, meaning) in contexts {
        // A block is repeated so that its arguments can read the element.
        let rank = if matches!(*name, "each" | "count") { Rank::Expected } else { Rank::Fitting };
        found.items.push(root(name).documented(Some(meaning)).ranked(rank));
    }
    if place.is_in_test() {
        found.items.push(root("run"));
    }
}

/// Whether `each`, `count`, `self`, `path` or `terraform` can be used here.
pub fn is_in_scope(place: &Place, subexpr: &Subexpr, name: &str) -> bool {
    let Some(top) = place.blocks.first() else { return false };
    if place.is_in_test() && !place.is_at(&["run", "assert"]) && name != "each" {
        return false;
    }
    place.linked.module.availability(name, top, subexpr.attribute.name.span) == Availability::Available
}

/// Offers whole addresses, for arguments such as `depends_on`.
pub fn addresses(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let listed = already_listed(place, subexpr);
    let lacks_list = subexpr.usage == Usage::References && subexpr.parent().is_none();
    let is_before_dot = word.rest.starts_with('.');
    let mut seen = FxHashSet::default();
    let wanted = visible(place, subexpr).filter(|it| !listed.contains(&it.symbol) && word.matches(&parts(&it.symbol)));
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
        _ if declared.symbol.is_any_variable() => place.evaluator().variable_type(place.scope(), declared),
        _ if declared.symbol.is_any_local() && evaluates && !place.is_in_test() => {
            place.evaluator().value(declared).outline()
        }
        _ => Type::Any,
    };
    let detail = if ty == Type::Any { declared.symbol.noun().to_owned() } else { part_schema::brief(&ty) };
    let item = Completion::new(label, CompletionKind::Reference).detailed(detail);
    item.ranked(Rank::of_fit(&ty, subexpr.expected.as_ref())).described_by(declared)
}

/// The declarations that the argument can refer to, which never include its own.
pub fn visible<'a>(place: &Place<'a>, subexpr: &Subexpr) -> impl Iterator<Item = &'a Declaration> {
    let file = place.file.kind;
    let own = match place.resource_block().or(place.blocks.first().copied()) {
        Some(block) if block.kind.name == "locals" => Some(Symbol::local_in(file, subexpr.attribute.name.name.clone())),
        // A variable's validation refers to that variable, so it stays visible.
        Some(block) if block.kind.name != "variable" && !place.is_in_test() => Symbol::declared_in(file, block),
        _ => None,
    };
    let (usage, argument, is_in_test) = (subexpr.usage, subexpr.attribute.name.name.as_str(), place.is_in_test());
    let enclosing = place.blocks.first().map_or("", |block| block.kind.name.as_str());
    let innermost = place.blocks.last().map_or("", |block| block.kind.name.as_str());
    let is_visible = move |declared: &&Declaration| match (&declared.symbol, argument) {
        (Symbol::Provider { .. }, _) => false,
        (symbol, _) if own.as_ref() == Some(symbol) => false,
        (Symbol::Stack { kind, .. }, _) => kind.is_readable_in(file) && (usage == Usage::Value || kind.is_call()),
        _ if file.is_of_stack() || declared.is_for_query && file != FileKind::Query => false,
        (symbol, "target") if let Some(overridden) = innermost.strip_prefix("override_") => match symbol {
            Symbol::Resource { kind, .. } => Symbol::type_kind(overridden) == Some(*kind),
            _ => matches!(symbol, Symbol::Call(_)),
        },
        (Symbol::Call(_), "expect_failures") => false,
        (symbol, _) if is_in_test && usage == Usage::Value && innermost != "assert" => symbol.is_any_variable(),
        (Symbol::Resource { kind: TypeKind::Action, .. }, _) => usage == Usage::References && argument == "actions",
        (Symbol::Check(_), _) => argument == "expect_failures",
        (Symbol::Output(_), _) if usage == Usage::Value => is_in_test,
        _ if usage == Usage::Value => true,
        (_, "actions") => false,
        (Symbol::Variable(_) | Symbol::Output(_), _) => argument == "expect_failures",
        (Symbol::Local(_), _) => false,
        (_, "replace_triggered_by") => is_resource(declared, TypeKind::Resource),
        (Symbol::Resource { kind, .. }, _) if matches!(enclosing, "moved" | "import" | "removed") => {
            *kind == TypeKind::Resource
        }
        _ => true,
    };
    place.scope().module.declarations.iter().filter(is_visible)
}

fn is_resource(declared: &Declaration, wanted: TypeKind) -> bool {
    matches!(declared.symbol, Symbol::Resource { kind, .. } if kind == wanted)
}

/// The names of an address. The first is empty if there are only two.
pub fn parts(symbol: &Symbol) -> [&str; 3] {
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
    let all = parts(symbol);
    let names = if all[0].is_empty() { &all[1..] } else { &all[..] };
    let next = names.get(before.len()).filter(|_| names[..before.len()] == *before)?;
    Some((next, names.len() == before.len() + 1))
}

fn first_word(symbol: &Symbol) -> &str {
    let [first, second, _] = parts(symbol);
    if first.is_empty() { second } else { first }
}
