//! Gives the new module an output for each thing in it that is read outside, and rewrites the addresses that lead in.

use super::Extraction;
use super::ephemeral::may_be_ephemeral;
use super::ports::{Carried, Ports};
use crate::ide::navigation::Role;
use crate::ide::refactor::located::LocatedExpr;
use crate::ide::refactor::{Draft, Refusable, refuse, text};
use crate::module::{Declaration, Symbol, waited_for};
use crate::schema::Usage;
use crate::syntax::{Name, Span, Step};

/// `call` is the call of the new module.
pub(super) fn rewire<'a>(draft: &mut Draft<'a, '_>, extraction: &Extraction<'a>, call: &Symbol) -> Refusable<Ports> {
    let (mut ports, mut waiters) = (Ports::default(), Vec::new());
    let module = extraction.module();
    let awaited = waited_for(module, &Vec::from_iter(extraction.declarations.iter().map(|moved| moved.id)));
    // A block cannot wait for the whole new module if a part of that waits for the block.
    let can_wait = |waiter: Span| module.declaration_around(waiter).is_none_or(|own| !awaited.contains(&own.id));
    for declared in &extraction.declarations {
        let symbol = &declared.symbol;
        for mention in draft.mentions("move", extraction.selection.linked, declared)? {
            // An earlier move to the old address carries on with the new move from it.
            if extraction.holds(mention.span) || matches!(mention.role, Role::Former | Role::Destination { .. }) {
                continue;
            }
            let location = draft.location(mention.span);
            if mention.role == Role::Declaration {
                return refuse(format!("`{symbol}` is also declared at {location}"));
            }
            let reader = draft.reader_at(mention.span)?;
            match (reader.subexpr.usage, reader.attribute().name.name.as_str()) {
                (Usage::Value, _) => {
                    let (carried, output) = read_through_output(&mut ports, &reader, mention.span, declared)?;
                    carried.edits(format!("{call}.{output}")).for_each(|edit| draft.push(edit));
                }
                (_, "depends_on") if can_wait(reader.expr().span) => waiters.push(reader),
                (_, "depends_on") => {
                    return refuse(format!("`depends_on` at {location} would make a cycle with the new module"));
                }
                (_, "to") if reader.top.body.attribute("provider").is_some() => {
                    return refuse(format!(
                        "the import at {location} has a `provider`, which one into a module cannot"
                    ));
                }
                (_, "to" | "target") => {
                    draft.insert_before(start_of(&reader, mention.span, symbol), format!("{call}."))
                }
                (_, argument) => {
                    return refuse(format!("`{argument}` at {location} could not name `{symbol}` in another module"));
                }
            }
        }
    }
    wait_for_call(draft, waiters, call);
    Ok(ports)
}

/// What the reference whose last name is at `name` reads, and the output that carries it.
fn read_through_output(
    ports: &mut Ports,
    reader: &LocatedExpr,
    name: Span,
    declared: &Declaration,
) -> Refusable<(Carried, Name)> {
    let references = reader.place.file.references_in(reader.expr().span);
    let Some(reference) = references.iter().find(|reference| reference.name_span == name) else {
        return refuse(format!("a reference to `{}` cannot be followed", declared.symbol));
    };
    reader.check_takes_references()?;
    reader.check_sees(["module"])?;
    reader.check_waits_alike([reference])?;
    let carried = Carried::by(reader, reference, declared)?;
    // An output of a called module passes on what is sensitive in its value, and saying so would mark the rest too.
    let output = ports.name_for(&carried, |name| {
        let mut lines = vec![format!("value = {}", carried.value)];
        if may_be_ephemeral(reader.place.snapshot, reader.place.scope(), reference) {
            lines.push("ephemeral = true".into());
        }
        Ok(text::named_block("output", name, &lines))
    })?;
    Ok((carried, output))
}

/// Names the call once in each `depends_on`, in the place of all that has moved.
fn wait_for_call(draft: &mut Draft, mut waiters: Vec<LocatedExpr>, call: &Symbol) {
    waiters.sort_by_key(|waiter| waiter.expr().span);
    for of_one_list in waiters.chunk_by(|left, right| left.attribute().span == right.attribute().span) {
        for (position, waiter) in of_one_list.iter().enumerate() {
            let span = waiter.expr().span;
            let previous = waiter.subexpr.siblings().unwrap_or_default().iter().rfind(|it| it.span.end < span.start);
            let with_comma = previous.map(|previous| Span { start: previous.span.end, ..span });
            match with_comma.filter(|&it| position > 0 && text::comments_in(waiter.place.file, it).next().is_none()) {
                Some(repeat) => draft.replace(repeat, ""),
                None => draft.replace(span, call.to_string()),
            }
        }
    }
}

/// Where `symbol`, whose last name is at `name`, starts in an address that may lead through calls.
fn start_of(address: &LocatedExpr, name: Span, symbol: &Symbol) -> Span {
    let Some((root, steps)) = address.expr().as_reference() else { return name };
    let names = [root.span].into_iter().chain(steps.iter().filter_map(Step::as_attribute).map(|it| it.span));
    let up_to_name = names.rev().skip_while(|span| *span != name);
    up_to_name.take(symbol.to_string().split('.').count()).last().unwrap_or(name)
}
