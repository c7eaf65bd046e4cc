//! Turns a constant into a variable that has it as its default.

use super::located::{find_call, free_references};
use super::part::SelectedPart;
use super::{Draft, Kind, Offer, Refusable, Selection, refuse, text};
use crate::module::Symbol;
use crate::value::{Type, Value, convert};

pub(super) fn offer(selection: Selection) -> Option<Offer> {
    let part = SelectedPart::selected(selection).filter(|part| part.located.expr().as_reference().is_none())?;
    Some(selection.offer(Kind::Extract, "Extract a variable", check(&part), move |draft| extract(draft, &part)))
}

fn check(part: &SelectedPart) -> Refusable {
    part.check_replaceable("var")?;
    let module = part.located.module();
    if let Some(reference) = free_references(module, part.span).next() {
        return refuse(format!("it reads `{}`, which the default of a variable cannot", module.text(reference.span)));
    }
    match find_call(part.located.expr(), |_| true) {
        Some(function) => refuse(format!("it calls `{function}`, which the default of a variable cannot")),
        None => Ok(()),
    }
}

fn extract<'a>(draft: &mut Draft<'a, '_>, part: &SelectedPart<'a>) -> Refusable {
    let place = &part.located.place;
    let Some(value) = part.located.value_of(part.span).filter(Value::is_wholly_known) else {
        return refuse("its value cannot be worked out, so it may fail as a default");
    };
    let name = draft.vacant_name(place.linked, Symbol::Variable, &part.names())?;
    part.replace_with(draft, &Symbol::Variable(name.clone()));
    // Marking the variable as sensitive would mark the argument too, and the plan would show that as an update.
    let lines = [format!("type = {}", type_of(part, &value)), format!("default = {}", part.value())];
    draft.declare(place.linked, "variable", text::named_block("variable", &name, &lines))
}

/// A type that changes nothing. `list(string)` would turn a tuple into a list, which compares and is stored as another
/// value, so a collection gets a type only if its argument converts it to that one anyway.
fn type_of(part: &SelectedPart, value: &Value) -> Type {
    let argument = part.located.subexpr.argument.as_ref().filter(|_| part.is_whole_value());
    let is_fitting = |ty: &&Type| ty.element().is_some_and(Type::is_primitive) && convert(value, ty).is_ok();
    match value.ty() {
        ty if ty.is_primitive() => ty,
        _ => argument.map(|argument| &argument.ty).filter(is_fitting).cloned().unwrap_or_default(),
    }
}
