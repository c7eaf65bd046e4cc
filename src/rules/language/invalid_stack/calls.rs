//! The sources and the inputs of components, embedded stacks and deployments.

use super::RULE;
use crate::module::{Declaration, Interface, RemoteSource, StackKind, Symbol, local_source, written_inputs};
use crate::rules::language::invalid_declaration::{check_constraints, missing_folder};
use crate::rules::schema::{ignored_key, unknown_argument};
use crate::rules::{Diagnostic, Severity, Source};
use crate::syntax::Block;

pub(super) fn check(source: &Source, call: &Declaration, found: &mut Vec<Diagnostic>) {
    let Some(block) = call.block() else { return };
    if call.symbol.stack_kind().is_some_and(StackKind::is_call) {
        found.extend(check_source(block).into_iter().chain(check_folder(source, call)));
    }
    let Some(interface) = source.snapshot.interface_of(source.linked, call) else { return };
    check_keys(source, block, interface, found);
    if !interface.is_of_stack {
        found.extend(check_module(call, interface));
    }
}

pub(super) fn check_source(block: &Block) -> Option<Diagnostic> {
    let written = &block.body.attribute("source")?.value;
    let (text, version) = (written.as_str()?, block.body.attribute("version"));
    let is_local = local_source("".as_ref(), text).is_some();
    match version {
        Some(version) if is_local || text.contains("::") || text.contains("://") => {
            Some(Diagnostic::new(&RULE, version.name.span, "only a source in a registry can have a `version`"))
        }
        Some(version) => check_constraints(&version.value),
        None if RemoteSource::parse(text).is_some_and(|it| it.package().is_some()) && !block.body.damaged => {
            Some(Diagnostic::new(&RULE, written.span, "in a stack, a source in a registry needs a `version`"))
        }
        None => None,
    }
}

fn check_folder(source: &Source, call: &Declaration) -> Option<Diagnostic> {
    let written = &call.argument("source")?.value;
    missing_folder(written, written.as_str()?, source.linked.unlinked.get(&call.symbol.call_key())?)
}

/// Terraform drops a key that names no variable, without a word.
fn check_keys(source: &Source, block: &Block, interface: Interface, found: &mut Vec<Diagnostic>) {
    let inputs = written_inputs(block);
    for (key, value) in &inputs {
        if let Some(variable) = interface.variable(&key.name) {
            ignored_key::check_value(source, [variable].into_iter(), value, found);
        } else if !interface.linked.module.may_hide(&key.name) {
            let names = interface.variables().into_iter().map(|variable| variable.symbol.name().as_str());
            let unset = names.filter(|name| inputs.iter().all(|(other, _)| other.name != *name));
            let message = format!("the {} has no variable `{}`", interface.noun(), key.name);
            let finding = Diagnostic::new(&unknown_argument::RULE, key.span, message).at_most(Severity::Warning);
            found.push(finding.suggest(key.span, source.nearest(&key.name, unset)));
        }
    }
}

fn check_module(component: &Declaration, interface: Interface) -> Option<Diagnostic> {
    let module = &interface.linked.module;
    let configured = module.declarations.iter().find(|declared| {
        matches!(declared.symbol, Symbol::Provider { .. })
            && module.file(declared.name_span.file).is_some_and(|file| file.kind.is_configuration())
    })?;
    let message = format!("the module of `{}` has a `provider` block, which a component cannot have", component.symbol);
    let finding = Diagnostic::new(&RULE, component.argument("source")?.value.span, message)
        .help("configure the provider in the stack, and pass it in `providers`");
    Some(finding.related(configured.name_span, "the block"))
}
