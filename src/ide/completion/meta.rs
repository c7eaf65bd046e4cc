//! What the language's own arguments take in place of values: types, keywords, providers and attribute names.

use super::{Completion, CompletionKind, Rank, Word};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::module::{LinkedModule, ProviderName, Requirement, Symbol};
use crate::rules::addressed_in;
use crate::schema::releases::Feature;
use crate::syntax::{Block, Expr, ExprKind, Name};

/// Each type's name, what follows it, and its meaning.
const TYPES: [(&str, &str, &str); 9] = [
    ("string", "", "Text."),
    ("number", "", "A whole or fractional number."),
    ("bool", "", "True or false."),
    ("list", "(${1:string})", "Elements of one type, in order."),
    ("map", "(${1:string})", "Elements of one type, each under a key."),
    ("set", "(${1:string})", "Elements of one type, with no order and no repeats."),
    ("object", "({\n\t${1:name} = ${2:string}\n})", "Named attributes, each with a type of its own."),
    ("tuple", "([${1:string}])", "A fixed number of elements, each with a type of its own."),
    ("any", "", "Whatever type the value has."),
];
const OPTIONAL: (&str, &str, &str) =
    ("optional", "(${1:string})", "An attribute that may be left out. A second argument is its default.");

pub fn types(place: &Place, subexpr: &Subexpr, word: &Word) -> Vec<Completion> {
    let is_in_default = subexpr.ancestors.iter().any(|outer| match &outer.kind {
        ExprKind::Call(call) if call.name.name == "optional" => {
            call.arguments.get(1).is_some_and(|default| default.span.contains(subexpr.expr.span))
        }
        _ => false,
    });
    if is_in_default {
        return ["true", "false", "null"].map(|name| Completion::new(name, CompletionKind::Keyword)).into();
    }
    let is_attribute = subexpr.parent().is_some_and(|parent| matches!(parent.kind, ExprKind::Object(_)));
    let may_be_optional = is_attribute && place.may_use(Some(Feature::OptionalAttribute.since()));
    let types = TYPES.into_iter().chain(may_be_optional.then_some(OPTIONAL)).map(|(name, arguments, meaning)| {
        let arguments = if word.rest.starts_with('(') { "" } else { arguments };
        Completion::new(name, CompletionKind::Type).writing(format!("{name}{arguments}")).documented(Some(meaning))
    });
    types.collect()
}

pub fn keywords(place: &Place, subexpr: &Subexpr) -> Vec<Completion> {
    let allowed = subexpr.argument.as_ref().and_then(|argument| argument.facts.as_ref()?.allowed.as_ref());
    let words = allowed.into_iter().flat_map(|allowed| &allowed.values);
    let words = words.filter(|word| place.may_use(Feature::of_keyword(word).map(Feature::since)));
    words.map(|word| Completion::new(word.clone(), CompletionKind::Keyword)).collect()
}

/// The methods or key providers that an argument in an `encryption` block can name.
pub fn encryption_addresses(place: &Place, subexpr: &Subexpr) -> Option<Vec<Completion>> {
    let encryption = place.blocks.get(1).filter(|block| block.kind.name == "encryption")?;
    let kind = if subexpr.attribute.name.name == "method" { "method" } else { "key_provider" };
    let is_wanted = |block: &Block| block.kind.name == kind && !block.span.contains(subexpr.expr.span);
    let wanted = addressed_in(encryption).filter(|(_, block)| is_wanted(block));
    Some(wanted.map(|(address, _)| Completion::new(address, CompletionKind::Reference)).collect())
}

/// The enclosing resource's attributes, for `ignore_changes`.
pub fn own_attributes(place: &Place, subexpr: &Subexpr) -> Vec<Completion> {
    let Some(siblings) = subexpr.siblings() else { return vec![Completion::new("all", CompletionKind::Keyword)] };
    let whole = siblings.iter().filter_map(Expr::as_reference).filter(|(_, steps)| steps.is_empty());
    let listed: Vec<Name> = whole.map(|(root, _)| root.name).collect();
    let fields = place.described_self().as_ref().map(part_schema::fields).unwrap_or_default();
    let writable = fields.iter().filter(|(name, field)| !field.is_read_only() && !listed.contains(name));
    writable.map(|(name, field)| Completion::described(name, CompletionKind::Field, field)).collect()
}

/// The provider configurations that can be named here; after `local_name` and a dot, only its aliases.
pub fn configurations(place: &Place, subexpr: &Subexpr, local_name: Option<&Name>) -> Vec<Completion> {
    let mut names = configurations_of(place.linked);
    if place.is_in_test() {
        let blocks = place.file.body().blocks().filter(|block| block.kind.name.ends_with("provider"));
        names = blocks.filter_map(|block| configuration_in_test(block)).collect();
    }
    let implied = place.resource_block().and_then(|block| block.label(0)).map(|name| ProviderName::implied_by(name));
    let is_before_dot = local_name.is_none() && !matches!(subexpr.expr.kind, ExprKind::Variable(_));
    let items = names.into_iter().filter_map(|name| {
        let fits = implied.as_ref().is_some_and(|implied| implied.local_name == name.local_name);
        let label = match local_name {
            Some(local_name) => name.alias.filter(|_| name.local_name == *local_name)?,
            None if is_before_dot && name.alias.is_some() => return None,
            None => label_of(name),
        };
        Some(Completion::new(label, CompletionKind::Module).ranked(if fits { Rank::Fitting } else { Rank::Plain }))
    });
    items.collect()
}

/// The keys of `providers`, which are the called module's names.
pub fn callee_providers(place: &Place, word: &Word) -> Vec<Completion> {
    let called = || Some(place.interface()?.linked);
    let callee = if place.is_in_test() { place.module_under_test() } else { called() };
    let items = configurations_of(callee.unwrap_or(place.linked)).into_iter().map(|name| {
        let mut item = Completion::new(label_of(name), CompletionKind::Module);
        item.snippet += if word.rest.starts_with('=') { "" } else { " = " };
        item
    });
    items.collect()
}

fn label_of(name: ProviderName) -> Name {
    Symbol::Provider { name: name.local_name, alias: name.alias }.to_string().into()
}

fn configuration_in_test(block: &Block) -> Option<ProviderName> {
    let alias = block.body.attribute("alias").and_then(|alias| alias.value.as_str()).cloned();
    Some(ProviderName { local_name: block.label(0)?.clone(), alias })
}

fn configurations_of(linked: &LinkedModule) -> Vec<ProviderName> {
    let module = &linked.module;
    let configured = module.declarations.iter().filter_map(|declaration| match &declaration.symbol {
        Symbol::Provider { name, alias } => Some((name.clone(), alias.clone())),
        _ => None,
    });
    let passed_in = module.requirements.values().flat_map(Requirement::aliases);
    let passed_in = passed_in.map(|(name, _)| (name.local_name, name.alias));
    let with_schema = linked.providers.iter().filter(|(_, provider)| provider.schema.is_some()).map(|(name, _)| name);
    let defaults = with_schema.chain(module.requirements.keys()).map(|name| (name.clone(), None));
    let mut names: Vec<_> = configured.chain(passed_in).chain(defaults).collect();
    names.sort();
    names.dedup();
    names.into_iter().map(|(local_name, alias)| ProviderName { local_name, alias }).collect()
}
