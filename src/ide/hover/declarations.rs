//! Hover on what a module declares, at the declaration or at a reference.

use super::{schemas, values};
use crate::eval::declared_type;
use crate::ide::markdown::Markdown;
use crate::ide::place::{Evaluated, Place, VariablePart};
use crate::ide::written;
use crate::module::{Declaration, LinkedModule, RepeatedBy, StackKind, Symbol};
use crate::schema::Provider;
use crate::syntax::{Block, Name};

/// Describes a declaration. `is_secret` says that the reference goes into something sensitive.
pub fn describe(place: &Place, declaration: &Declaration, is_secret: bool, contents: &mut Markdown) {
    let (symbol, scope) = (&declaration.symbol, place.scope());
    let (name, is_secret) = (symbol.to_string(), is_secret || declaration.is_secret());
    let evaluate = || {
        let found = place.evaluate(|evaluator| (scope.id == place.linked.id).then(|| evaluator.value(declaration)))?;
        // A variable waits for nothing but itself.
        let span = if symbol.is_any_variable() { declaration.name_span } else { declaration.item.span() };
        Some(place.for_showing(found, span))
    };
    match symbol {
        Symbol::Variable(_) | Symbol::Stack { kind: StackKind::Variable, .. } => {
            let ty = declared_type(declaration).clone();
            contents.code(schemas::heading(&name, &ty, is_secret));
            prose(declaration, contents);
            allowed_values(place, scope, declaration, &[], contents);
            if !evaluate().is_some_and(|found| values::describe(&found, is_secret, contents)) {
                match (declaration.argument("default"), place.default_of(declaration).filter(|_| !is_secret)) {
                    (None, _) => contents.text("Required: it has no default."),
                    (_, Some(default)) => contents.text(format!("Default: `{default}`.")),
                    _ => {}
                }
            }
        }
        Symbol::Local(_)
        | Symbol::Output(_)
        | Symbol::Stack {
            kind: StackKind::Local | StackKind::DeploymentLocal | StackKind::Output | StackKind::Published,
            ..
        } => named_value(&name, Some(declaration), evaluate(), is_secret, contents),
        Symbol::Resource { .. } => {
            contents.code(name);
            resource_type(place, declaration, contents);
        }
        Symbol::Call(_)
        | Symbol::Stack { kind: StackKind::Component | StackKind::EmbeddedStack | StackKind::Deployment, .. } => {
            contents.code(name);
            inputs_and_outputs(place, declaration, contents);
        }
        Symbol::Provider { name: local_name, .. }
        | Symbol::Stack { kind: StackKind::Provider, type_name: Some(local_name), .. } => {
            provider(&name, scope.providers.get(local_name).map(|it| &**it), contents)
        }
        Symbol::Check(_) => contents.code(name),
        Symbol::Stack { .. } => {
            contents.code(name);
            let body = |block: &Block| Some(place.file.kind.schema()?.blocks.get(&block.kind.name)?.body_for(block));
            contents.text(declaration.block().and_then(|block| body(block)?.description.clone()).unwrap_or_default());
        }
    }
}

/// Describes a named value, with the description of its local value or output if it has one.
pub fn named_value(
    name: &str,
    declaration: Option<&Declaration>,
    found: Option<Evaluated>,
    is_secret: bool,
    contents: &mut Markdown,
) {
    contents
        .code(found.as_ref().map_or_else(|| name.to_owned(), |found| values::heading(name, &found.value, is_secret)));
    declaration.into_iter().for_each(|declaration| prose(declaration, contents));
    if let Some(found) = found {
        values::describe(&found, is_secret, contents);
    }
}

fn inputs_and_outputs(place: &Place, declaration: &Declaration, contents: &mut Markdown) {
    let (symbol, scope) = (&declaration.symbol, place.scope());
    let Some(interface) = place.snapshot.interface_of(scope, declaration) else {
        return contents.text("The module is not installed, so its inputs and outputs are not known.");
    };
    if let Some(release) = scope.listed_only(symbol.name()).and_then(|releases| releases.describe_selected()) {
        contents.text(format!("Not installed. This is what the registry lists for {release}."));
    }
    let names = |declared: &Declaration| declared.symbol.name().to_string();
    let required = interface.variables().into_iter().filter(|variable| variable.argument("default").is_none());
    schemas::list("Required inputs", required.map(names).collect(), contents);
    schemas::list("Outputs", interface.outputs().into_iter().map(names).collect(), contents);
}

fn resource_type(place: &Place, declaration: &Declaration, contents: &mut Markdown) {
    let scope = place.scope();
    let Some(block) = declaration.block() else { return };
    let instances = match declaration.repeated_by() {
        Some(RepeatedBy::Count) => ", with instances numbered by `count`",
        Some(RepeatedBy::ForEach) => ", with instances keyed by `for_each`",
        None => "",
    };
    let origin = scope.provider_of(block).map(|provider| format!(" of `{}`", provider.address)).unwrap_or_default();
    contents.text(format!("{}{origin}{instances}.", capitalized(declaration.symbol.noun())));
    if let Some(schema) = place.documented_schema(scope, block) {
        schemas::deprecation(schema.deprecation.as_deref(), contents);
        contents.text(schema.description.clone().unwrap_or_default());
    }
    schemas::link(place, scope, Some(block), contents);
}

pub fn provider(name: &str, provider: Option<&Provider>, contents: &mut Markdown) {
    contents.code(name);
    contents.text(provider.map(|provider| format!("{}.", provider.explain())).unwrap_or_default());
}

/// Lists the values that the variable's validations allow for its part under `keys`.
pub fn allowed_values<'a>(
    place: &Place<'a>,
    owner: &'a LinkedModule,
    variable: &Declaration,
    keys: &[Name],
    contents: &mut Markdown,
) {
    let values = place.validated_values(owner, variable, VariablePart { keys, is_key: false });
    schemas::list("Allowed values", values.iter().map(|value| value.render(60)).collect(), contents);
}

fn prose(declaration: &Declaration, contents: &mut Markdown) {
    schemas::deprecation(written::text(declaration, "deprecated"), contents);
    contents.text(written::text(declaration, "description").unwrap_or_default());
}

fn capitalized(noun: &str) -> String {
    noun[..1].to_uppercase() + &noun[1..]
}
