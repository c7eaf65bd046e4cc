//! Reports what only a stack can have wrong. A mistake that a module can make too gets the same code here as there.

mod calls;
mod providers;
mod references;
#[cfg(test)]
mod tests;

use super::common;
use crate::eval::type_constraint;
use crate::module::{Declaration, Module, SourceFile, StackKind, Target};
use crate::rules::{Diagnostic, Source};
use crate::syntax::{Block, ExprKind};

rule!("invalid-stack", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    if !module.has_stack() {
        return;
    }
    for file in module.stack_files() {
        references::check(source, file, found);
        for removed in file.body().blocks_of("removed") {
            found.extend(calls::check_source(removed).into_iter().chain(check_removed(module, file, removed)));
        }
    }
    for declaration in module.stack_declarations() {
        found.extend(check_type(module, declaration));
        calls::check(source, declaration, found);
    }
    found.extend(module.of_stack(StackKind::Store).filter_map(check_variable_set));
    providers::check(source, found);
}

fn check_type(module: &Module, declaration: &Declaration) -> Option<Diagnostic> {
    let is_typed = declaration.symbol.is_any_variable() || declaration.symbol.is_any_output();
    let ty = &declaration.argument("type").filter(|_| is_typed)?.value;
    // Only stacks have this type, with which a provider configuration is passed to an embedded stack.
    let fault = type_constraint(ty).err().filter(|_| !module.text(ty.span).contains("providerconfig"))?;
    Some(Diagnostic::new(&RULE, fault.span, fault.message))
}

fn check_removed(module: &Module, file: &SourceFile, removed: &Block) -> Option<Diagnostic> {
    let from = &removed.body.attribute("from")?.value;
    let references = file.references_in(from.span);
    let first = references.first().filter(|first| first.span.start == from.span.start);
    let symbol = first.and_then(|first| first.symbol()).filter(|it| it.stack_kind().is_some_and(StackKind::is_call));
    let (Some(symbol), Some((_, steps))) = (symbol, from.as_reference()) else {
        let message = "`from` takes the address of a component or a stack, such as `component.web`";
        return (!matches!(from.kind, ExprKind::Unparsed(_))).then(|| Diagnostic::new(&RULE, from.span, message));
    };
    if let Some(declared) = module.declaration(symbol).filter(|_| steps.len() == 1) {
        return Some(common::still_declared(&RULE, symbol, from.span, declared, "removed"));
    }
    let reads_each = references.iter().any(|it| matches!(&it.target, Target::Context(name) if name == "each"));
    if let Some(for_each) = removed.body.attribute("for_each").filter(|_| !reads_each) {
        return Some(Diagnostic::new(
            &RULE,
            for_each.name.span,
            "with `for_each`, `from` must pick an instance by `each`",
        ));
    }
    // In `stack.a.component.b`, the last kind is that of what is removed.
    let names = steps.iter().filter_map(|step| step.as_attribute());
    let is_component =
        symbol.stack_kind() == Some(StackKind::Component) || names.skip(1).step_by(2).any(|it| it.name == "component");
    let (stray, noun) = if is_component { ("inputs", "component") } else { ("providers", "stack") };
    let span = removed.body.attribute(stray)?.name.span;
    Some(Diagnostic::new(&RULE, span, format!("the removal of a {noun} takes no `{stray}`")))
}

fn check_variable_set(store: &Declaration) -> Option<Diagnostic> {
    let block = store.block().filter(|block| block.label(0).is_some_and(|kind| kind == "varset"))?;
    let given = ["id", "name"].into_iter().filter(|name| block.body.attribute(name).is_some()).count();
    (given != 1 && !block.body.damaged)
        .then(|| Diagnostic::new(&RULE, block.header(), "a variable set is chosen by either `id` or `name`"))
}
