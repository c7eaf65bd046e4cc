//! References in a stack's files.

use super::RULE;
use crate::module::{Availability, Reference, SourceFile, StackKind, Symbol, Target, for_each_site};
use crate::rules::language::{missing_instance_key, unknown_reference};
use crate::rules::{Diagnostic, Severity, Source, listed};
use crate::schema::Usage;
use crate::syntax::{Block, Name, Span};

pub(super) fn check(source: &Source, file: &SourceFile, found: &mut Vec<Diagnostic>) {
    for_each_site(file.body(), file.kind.schema(), &mut |site| {
        let Some(top) = site.blocks.first() else { return };
        let references = file.references_in(site.attribute.value.span).iter();
        for reference in references.filter(|it| matches!(it.usage, Usage::Value | Usage::References) && !it.salvaged) {
            found.extend(match site.is_constant {
                true => Some(unknown_reference::in_constant(&site.attribute.name.name, reference.span)),
                false => check_reference(source, file, top, reference),
            });
        }
    });
}

fn check_reference(source: &Source, file: &SourceFile, top: &Block, reference: &Reference) -> Option<Diagnostic> {
    match &reference.target {
        Target::Symbol(symbol) if source.module.declaration(symbol).is_none() => undeclared(source, reference, symbol),
        Target::Symbol(symbol) if reference.usage == Usage::References => {
            let message = "`depends_on` takes only components and stacks";
            let is_call = symbol.stack_kind().is_some_and(StackKind::is_call);
            (!is_call).then(|| Diagnostic::new(&RULE, reference.span, message))
        }
        Target::Symbol(symbol) => lacking_key(source, reference, symbol),
        Target::Context(name) if name == "terraform" => {
            reference.member.as_ref().filter(|member| member.name != "applying")?;
            Some(unknown(reference.span, "in a stack, `terraform` has only `applying`".to_owned()))
        }
        Target::Context(name) => {
            let Availability::Only(place) = source.module.availability(name, top, reference.span) else { return None };
            Some(unknown(reference.span, format!("`{name}` is only available {place}")))
        }
        Target::Incomplete(root) => Some(incomplete(source, file, reference, root)),
        Target::Bound(_) | Target::Run(_) => None,
    }
}

fn undeclared(source: &Source, reference: &Reference, symbol: &Symbol) -> Option<Diagnostic> {
    let Symbol::Stack { kind, type_name, name } = symbol else { return None };
    let shown = type_name.as_ref().map_or_else(|| name.to_string(), |type_name| format!("{type_name}.{name}"));
    let finding = unknown(reference.name_span, format!("{} `{shown}` is not declared", kind.noun()))
        .suggest(reference.name_span, unknown_reference::nearest_declared(source, source.module, symbol));
    (!source.module.may_hide(name)).then_some(finding)
}

/// The instances of a block are an object, so an output's name reads as a key until the keys are known.
fn lacking_key(source: &Source, reference: &Reference, symbol: &Symbol) -> Option<Diagnostic> {
    let call = source.module.declaration(symbol)?;
    let (by, member) = (call.repeated_by()?, reference.member.as_ref().filter(|_| reference.key.is_none())?);
    source.snapshot.interface_of(source.linked, call)?.output(&member.name)?;
    let finding = missing_instance_key::describe(symbol, by, &member.name, reference.span);
    Some(finding.at_most(Severity::Warning))
}

fn incomplete(source: &Source, file: &SourceFile, reference: &Reference, root: &Name) -> Diagnostic {
    if let Some(kind) = StackKind::read_as(root, file.kind) {
        let form = if kind.has_type() { "TYPE.NAME" } else { "NAME" };
        return unknown(reference.span, format!("`{root}` must be followed by a name, as in `{root}.{form}`"));
    }
    let readable = StackKind::all_in(file.kind).iter().filter(|kind| kind.is_readable_in(file.kind));
    let roots = Vec::from_iter(readable.map(|kind| kind.root()));
    let finding = unknown(reference.span, format!("nothing is named `{root}` here"));
    match source.nearest(root, roots.iter().copied()) {
        Some(meant) => finding.suggest(reference.span, Some(meant)),
        None => finding.help(format!("this file can refer to {}", listed(roots, "and"))),
    }
}

fn unknown(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(&unknown_reference::RULE, span, message)
}
