//! The address that a reference starts with: the names that are in scope, and declarations.

use rustc_hash::FxHashSet;

use super::{Completion, CompletionKind, Completions, MAX_ITEMS, Rank, Word};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::ide::{context_names, written};
use crate::module::{Availability, Declaration, FileKind, RepeatedBy, Symbol, Target};
use crate::schema::releases::Feature;
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Expr, Name};
use crate::value::Type;

/// How many variables and local values are offered in full before their first word is typed.
const MAX_SHORTCUTS: usize = 40;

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
    found.items.extend(bound.filter(|name| seen.insert(name.name.clone())).map(|name| root(&name.name)));
    let contexts = context_names::ROOTS.iter().filter(|(name, _)| is_in_scope(place, subexpr, name));
    let contexts = contexts.filter(|(name, _)| place.may_use(Feature::of_context(name, None).map(Feature::since)));
    found.items.extend(contexts.map(|(name, meaning)| root(name).documented(Some(meaning))));
    if place.is_in_test() {
        found.items.push(root("run"));
    }
    if !word.rest.starts_with('.') {
        found.add_some(MAX_SHORTCUTS, taken_references(place, subexpr).filter(|item| word.matches(&[&item.label])));
        let is_named_value = |symbol: &Symbol| symbol.is_any_variable() || symbol.is_any_local();
        let values = visible(place, subexpr)
            .filter(|declared| is_named_value(&declared.symbol) && word.matches(&parts(&declared.symbol)));
        let items = values.map(|declared| declared_item(place, subexpr, declared, declared.symbol.to_string(), false));
        found.add_some(MAX_SHORTCUTS, items);
    }
    let mut seen = FxHashSet::default();
    let first_words = visible(place, subexpr).map(|declared| first_word(&declared.symbol));
    found.add_some(MAX_ITEMS, first_words.filter(|name| seen.insert(*name) && word.matches(&[name])).map(root));
}

/// A whole reference to each resource and data source that has what the argument takes.
fn taken_references<'v>(place: &'v Place, subexpr: &'v Subexpr) -> impl Iterator<Item = Completion> {
    let takes = taken_attributes(subexpr);
    let opens_list = subexpr.expected.as_ref().is_some_and(|it| matches!(it.ty, Type::List(_) | Type::Set(_)));
    visible(place, subexpr).take_while(|_| !takes.is_empty()).filter_map(move |declared| {
        let Symbol::Resource { type_name, .. } = &declared.symbol else { return None };
        let attribute = takes.iter().find_map(|taken| taken.strip_prefix(type_name.as_str())?.strip_prefix('.'))?;
        let is_in_scope = |name| is_in_scope(place, subexpr, name);
        let key = match declared.repeated_by() {
            None => "",
            Some(RepeatedBy::Count) if opens_list => "[*]",
            Some(RepeatedBy::Count) if is_in_scope("count") => "[count.index]",
            Some(RepeatedBy::Count) => "[0]",
            Some(RepeatedBy::ForEach) => is_in_scope("each").then_some("[each.key]")?,
        };
        place.scope().schema_of(declared.block()?)?.block.attributes.get(attribute)?;
        let item = Completion::new(format!("{}{key}.{attribute}", declared.symbol), CompletionKind::Reference);
        let snippet = if opens_list && key != "[*]" { format!("[{}]", item.snippet) } else { item.snippet.clone() };
        Some(item.writing(snippet).detailed(declared.symbol.noun()).ranked(Rank::Expected))
    })
}

/// Each as `TYPE.ATTRIBUTE`.
pub fn taken_attributes<'s>(subexpr: &'s Subexpr) -> &'s [Name] {
    subexpr.expected.as_ref().and_then(|expected| expected.facts.as_deref()).map_or(&[], |facts| &facts.takes)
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
    let mut found = Completions::new(word, []);
    found.add_some(MAX_ITEMS, items);
    found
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
    let mut seen = FxHashSet::default();
    let mut candidates = Vec::new();
    for declared in visible(place, subexpr) {
        if is_managed && !is_resource(declared, TypeKind::Resource) {
            continue;
        }
        let all = parts(&declared.symbol);
        let names = if all[0].is_empty() { &all[1..] } else { &all[..] };
        let Some([next, after @ ..]) = names.strip_prefix(before) else { continue };
        if word.matches(&[next]) && seen.insert(*next) {
            candidates.push((declared, *next, after.is_empty()));
        }
        if candidates.len() > MAX_ITEMS {
            break;
        }
    }
    let evaluates = candidates.len() <= MAX_SHORTCUTS;
    let items = candidates.into_iter().map(|(declared, name, is_last)| match is_last {
        true => declared_item(place, subexpr, declared, name, evaluates),
        false => Completion::new(name, CompletionKind::Type),
    });
    let mut found = Completions::new(word, []);
    found.add_some(MAX_ITEMS, items);
    found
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
    let is_described = declared.symbol.is_any_variable() || declared.symbol.is_any_output();
    let text = |name: &str| is_described.then(|| written::text(declared, name)).flatten();
    let rank = match text("deprecated") {
        Some(_) => Rank::Deprecated,
        None => Rank::of_fit(&ty, subexpr.expected.as_ref()),
    };
    let detail = if ty == Type::Any { declared.symbol.noun().to_owned() } else { part_schema::brief(&ty) };
    let item = Completion::new(label, CompletionKind::Reference).detailed(detail).ranked(rank);
    item.documented(text("description"))
}

/// The declarations that the argument can refer to, which never include its own.
fn visible<'v>(place: &'v Place, subexpr: &'v Subexpr) -> impl Iterator<Item = &'v Declaration> {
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

fn first_word(symbol: &Symbol) -> &str {
    let [first, second, _] = parts(symbol);
    if first.is_empty() { second } else { first }
}
