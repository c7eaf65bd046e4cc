//! The providers that a stack requires and configures, and those that its components are given.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::RULE;
use crate::module::{Declaration, LinkedModule, ProviderName, Requirement, Snapshot, StackKind, Symbol};
use crate::rules::language::common;
use crate::rules::written::{intact_block, stated_address};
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
    let needed: &[&str] = match stated_address(requirement) {
        _ if matches!(entry.value.kind, ExprKind::Unparsed(_)) => &[],
        Some(address) if address.namespace == "builtin" => &[],
        _ => &["source", "version"],
    };
    let missing = Vec::from_iter(needed.iter().filter(|name| requirement.field(name).is_none()));
    let message = format!("in a stack, the entry of provider `{}` needs {}", entry.name.name, listed(&missing, "and"));
    (!missing.is_empty()).then(|| Diagnostic::new(&RULE, entry.name.span, message))
}

/// A component inherits no provider, so each one that its module uses has to be passed.
fn check_component(source: &Source, component: &Declaration, required: &[Requirement], found: &mut Vec<Diagnostic>) {
    let block = intact_block(component);
    let Some((block, interface)) = block.zip(source.snapshot.interface_of(source.linked, component)) else { return };
    let passed: &[ObjectItem] = match component.argument("providers").map(|providers| &providers.value.kind) {
        None => &[],
        Some(ExprKind::Object(items)) => items,
        Some(_) => return,
    };
    let mut missing = BTreeMap::new();
    for Used { name, address: wanted, at } in configurations_used_by(source.snapshot, interface.linked) {
        match passed.iter().find(|item| ProviderName::written_as(&item.key).as_ref() == Some(&name)) {
            Some(item) => found.extend(check_passed(source, item, wanted, required)),
            None => _ = missing.entry(name.symbol()).or_insert(at),
        }
    }
    if let Some(&used_at) = missing.values().next() {
        let message = format!("`{}` needs {} in its `providers`", component.symbol, listed(missing.keys(), "and"));
        found.push(Diagnostic::new(&RULE, block.header(), message).related(used_at, "the module uses it here"));
    }
}

/// A provider configuration that a module needs from outside.
struct Used<'a> {
    name: ProviderName,
    address: &'a Address,
    at: Span,
}

/// The configurations that the module names, and the default ones that its calls inherit at any depth.
fn configurations_used_by<'a>(snapshot: &'a Snapshot, root: &'a LinkedModule) -> Vec<Used<'a>> {
    let (mut used, mut pending, mut seen) = (Vec::from_iter(named_in(root)), vec![root], FxHashSet::default());
    while let Some(caller) = pending.pop() {
        let heirs = caller.module.calls().filter(|call| call.argument("providers").is_none());
        for child in heirs.filter_map(|call| snapshot.child(caller, call.symbol.name())).filter(|it| seen.insert(it.id))
        {
            pending.push(child);
            for inherited in named_in(child).filter(|it| it.name.alias.is_none()) {
                let known = root.providers.iter().find(|(_, provider)| provider.address == *inherited.address);
                let local_name = known.map_or(&inherited.address.name, |(local_name, _)| local_name).clone();
                used.push(Used { name: ProviderName { local_name, alias: None }, ..inherited });
            }
        }
    }
    used
}

/// The configurations that the module's own text names, and that it has no `provider` block for.
fn named_in(linked: &LinkedModule) -> impl Iterator<Item = Used<'_>> {
    let module = &linked.module;
    let resources = module.declarations.iter().filter(|it| it.symbol.has_attributes_of_its_type());
    let of_resources = resources.filter_map(|resource| Some((resource.provider()?, resource.name_span)));
    module.requirements.values().flat_map(Requirement::aliases).chain(of_resources).filter_map(|(name, at)| {
        let address = &linked.providers.get(&name.local_name)?.address;
        module.declaration(&name.symbol()).is_none().then_some(Used { name, address, at })
    })
}

fn check_passed(source: &Source, item: &ObjectItem, wanted: &Address, required: &[Requirement]) -> Option<Diagnostic> {
    item.value.as_reference()?;
    let Symbol::Stack { kind: StackKind::Provider, type_name: Some(local_name), .. } =
        source.module.references_in(item.value.span).first()?.symbol()?
    else {
        return None;
    };
    let given = stated_address(required.iter().find(|requirement| requirement.entry.name.name == *local_name)?)?;
    common::check_passed_provider(&RULE, item.value.span, wanted, &given)
}
