//! The providers that a stack requires and configures, and those that its components are given.

use std::collections::BTreeMap;

use super::RULE;
use crate::module::{Declaration, LinkedModule, ProviderName, Requirement, StackKind, Symbol};
use crate::rules::{Diagnostic, Source, listed};
use crate::schema::Address;
use crate::syntax::{ExprKind, ObjectItem, Span};

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    let lists =
        Vec::from_iter(module.stack_files().iter().flat_map(|file| file.body().blocks_of("required_providers")));
    if let [first, second, ..] = lists[..] {
        let finding = Diagnostic::new(&RULE, second.header(), "a stack can have only one `required_providers` block");
        found.push(finding.related(first.header(), "the first is here"));
    }
    let entries = lists.iter().flat_map(|list| list.body.attributes());
    let required = Vec::from_iter(entries.map(|entry| Requirement { entry: entry.clone() }));
    found.extend(required.iter().filter_map(check_requirement));
    for label in module.of_stack(StackKind::Provider).filter_map(|provider| provider.block()?.labels.first()) {
        let is_required = required.iter().any(|requirement| requirement.entry.name.name == label.name);
        let may_be_hidden = module.may_hide_declarations() || lists.iter().any(|list| list.body.damaged);
        if !is_required && !may_be_hidden && !Address::implied(&label.name).is_built_in() {
            let message = format!("provider `{}` is not in the stack's `required_providers`", label.name);
            found.push(Diagnostic::new(&RULE, label.name_span, message));
        }
    }
    for component in module.of_stack(StackKind::Component) {
        check_component(source, component, &required, found);
    }
}

fn check_requirement(requirement: &Requirement) -> Option<Diagnostic> {
    let entry = &requirement.entry;
    let needed: &[&str] = match address_of(requirement) {
        _ if matches!(entry.value.kind, ExprKind::Unparsed(_)) => &[],
        Some(address) if address.is_built_in() => &[],
        _ => &["source", "version"],
    };
    let missing = Vec::from_iter(needed.iter().filter(|name| requirement.field(name).is_none()));
    let message = format!("in a stack, the entry of provider `{}` needs {}", entry.name.name, listed(&missing, "and"));
    (!missing.is_empty()).then(|| Diagnostic::new(&RULE, entry.name.span, message))
}

fn address_of(requirement: &Requirement) -> Option<Address> {
    Address::parse(requirement.source()?.as_str()?).ok()
}

/// A component inherits no provider, so each one that its module uses has to be passed.
fn check_component(source: &Source, component: &Declaration, required: &[Requirement], found: &mut Vec<Diagnostic>) {
    let block = component.block().filter(|block| !block.body.damaged);
    let Some((block, interface)) = block.zip(source.snapshot.interface_of(source.linked, component)) else { return };
    let passed: &[ObjectItem] = match component.argument("providers").map(|providers| &providers.value.kind) {
        None => &[],
        Some(ExprKind::Object(items)) => items,
        Some(_) => return,
    };
    let mut missing = BTreeMap::new();
    for (name, used_at) in configurations_used_by(interface.linked) {
        let Some(wanted) = interface.linked.providers.get(&name.local_name).map(|it| &it.address) else { continue };
        match passed.iter().find(|item| ProviderName::written_as(&item.key).as_ref() == Some(&name)) {
            Some(item) => found.extend(check_passed(source, item, wanted, required)),
            None => _ = missing.entry(Symbol::Provider { name: name.local_name, alias: name.alias }).or_insert(used_at),
        }
    }
    if let Some(&used_at) = missing.values().next() {
        let message = format!("`{}` needs {} in its `providers`", component.symbol, listed(missing.keys(), "and"));
        found.push(Diagnostic::new(&RULE, block.header(), message).related(used_at, "the module uses it here"));
    }
}

/// Those that the module names itself, and does not configure.
fn configurations_used_by(linked: &LinkedModule) -> Vec<(ProviderName, Span)> {
    let module = &linked.module;
    let is_in_module = |span: &Span| module.file(span.file).is_some_and(|file| file.kind.is_configuration());
    let resources = module.declarations.iter().filter(|declared| matches!(declared.symbol, Symbol::Resource { .. }));
    let of_resources = resources.filter_map(|resource| Some((resource.provider()?, resource.name_span)));
    let mut used = Vec::from_iter(module.requirements.values().flat_map(Requirement::aliases).chain(of_resources));
    used.retain(|(name, span)| {
        let own = Symbol::Provider { name: name.local_name.clone(), alias: name.alias.clone() };
        is_in_module(span) && module.declaration(&own).is_none()
    });
    used
}

fn check_passed(source: &Source, item: &ObjectItem, wanted: &Address, required: &[Requirement]) -> Option<Diagnostic> {
    item.value.as_reference()?;
    let Symbol::Stack { kind: StackKind::Provider, type_name: Some(local_name), .. } =
        source.module.references_in(item.value.span).first()?.symbol()?
    else {
        return None;
    };
    let given = address_of(required.iter().find(|requirement| requirement.entry.name.name == *local_name)?)?;
    let message = format!("the module needs a configuration of `{wanted}` here, but this is one of `{given}`");
    (given != *wanted).then(|| Diagnostic::new(&RULE, item.value.span, message))
}
