//! Gives the new module a variable for each thing that the moved blocks read outside it.

use super::ephemeral::may_be_ephemeral;
use super::ports::{Carried, Ports};
use super::{Extraction, is_own_path};
use crate::ide::refactor::calls::variable_like;
use crate::ide::refactor::located::LocatedExpr;
use crate::ide::refactor::{Draft, Refusable, refuse, text};
use crate::ide::written::{elements, with_member};
use crate::module::{Declaration, Reference, Symbol};
use crate::schema::Usage;
use crate::syntax::TextEdit;
use crate::value::Type;

/// The variables, and the edits within the moved text that read them.
pub(super) fn rewire(draft: &Draft, extraction: &Extraction) -> Refusable<(Ports, Vec<TextEdit>)> {
    let module = extraction.module();
    for depends_on in extraction.declarations.iter().filter_map(|declaration| declaration.argument("depends_on")) {
        if let Some(quoted) = elements(&depends_on.value).iter().find(|element| element.as_str().is_some()) {
            return refuse(format!("the reference at {} is in quotes", draft.location(quoted.span)));
        }
    }
    let mut references = Vec::from_iter(extraction.stretches.iter().flat_map(|&span| module.references_in(span)));
    // Variables go first, so that they keep their names.
    references.sort_by_key(|reference| !matches!(reference.symbol(), Some(Symbol::Variable(_))));

    let (mut ports, mut edits) = (Ports::default(), Vec::new());
    for reference in references.into_iter().filter(|reference| reference.usage != Usage::Provider) {
        let declared = match reference.symbol().map(|symbol| (symbol, module.declaration(symbol))) {
            Some((symbol, None)) => return refuse(format!("`{symbol}` is not declared")),
            Some((_, Some(declared))) if !extraction.holds(declared.name_span) => Some(declared),
            None if is_own_path(reference) => None,
            _ => continue,
        };
        let reader = draft.reader_at(reference.span)?;
        let carried = match declared {
            Some(declared) => read_of(draft, &reader, reference, declared)?,
            None => own_path(draft, &reader, reference)?,
        };
        reader.check_sees(["var"])?;
        let name = ports.name_for(&carried, |name| match declared {
            Some(model) if matches!(model.symbol, Symbol::Variable(_)) => variable_like(module, model, name, None),
            Some(_) => Ok(variable_for(&reader, reference, &carried, name)),
            None => Ok(text::named_block("variable", name, &["type = string".into()])),
        })?;
        edits.extend(carried.edits(Symbol::Variable(name).to_string()));
    }
    Ok((ports, edits))
}

fn read_of(draft: &Draft, reader: &LocatedExpr, reference: &Reference, declared: &Declaration) -> Refusable<Carried> {
    let (argument, symbol) = (&reader.attribute().name.name, &declared.symbol);
    let carried = Carried::by(reader, reference, declared)?;
    let (whole, is_of_resource) =
        (reader.expr().span, matches!(reader.top.kind.name.as_str(), "resource" | "ephemeral"));
    let is_static = reader.module().references_in(whole).len() == 1;
    match reference.usage {
        Usage::Value => reader.check_waits_alike([reference]).map(|()| carried),
        // A resource can wait for a variable, which waits for what it is set to. A data source would not be held back.
        _ if argument == "depends_on" && is_of_resource && is_static => Ok(Carried { span: whole, ..carried }),
        _ => refuse(format!(
            "`{argument}` at {} could not name `{symbol}` from another module; select that too",
            draft.location(reference.span)
        )),
    }
}

/// The caller's `path.module` is passed in. A path that only leads to the same folder would be another string, and the
/// plan would update each argument that holds it.
fn own_path(draft: &Draft, reader: &LocatedExpr, reference: &Reference) -> Refusable<Carried> {
    let span = with_member(reference);
    if reader.runs_on_destroy() {
        let location = draft.location(span);
        return refuse(format!(
            "`path.module` at {location} would change, and a destroy-time provisioner reads no variable"
        ));
    }
    Ok(Carried { span, steps: None, value: "path.module".into(), name: "caller_path".into() })
}

/// The block of a new variable. Only a primitive type is written, since any other could convert the value.
fn variable_for(reader: &LocatedExpr, reference: &Reference, carried: &Carried, name: &str) -> String {
    let place = &reader.place;
    // With an instance key between the reference and its attribute, the variable holds all instances, not one value.
    let read = carried.steps.filter(|_| reference.key.is_none()).map_or(carried.span, |steps| carried.span.to(steps));
    let value = reader.value_of(read);
    let ty = value.map(|value| value.outline()).filter(|ty| ty.is_primitive() && reference.usage == Usage::Value);
    let mut lines = vec![format!("type = {}", ty.unwrap_or(Type::Any))];
    if may_be_ephemeral(place.snapshot, place.linked, reference) {
        lines.push("ephemeral = true".into());
    }
    text::named_block("variable", name, &lines)
}
