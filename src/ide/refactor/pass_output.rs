//! Passes an output up through module calls, with a new output in each module on the way.

use rustc_hash::FxHashSet;

use super::calls::{Hop, address_of, calls_of, is_called, of_each_instance, routes_below};
use super::located::LocatedExpr;
use super::runs::{for_each_run, with_callers};
use super::{Draft, Kind, Offer, Refusable, Selection, refuse, text};
use crate::eval::{Evaluator, Inputs};
use crate::ide::navigation::Scanner;
use crate::ide::written;
use crate::module::{Declaration, LinkedModule, Reference, Snapshot, Symbol};
use crate::syntax::{Name, quote};
use crate::value::Type;

/// The output that is passed up.
struct PassedOutput<'a> {
    output: &'a Declaration,
    /// Its value is sensitive in some run. Only a root's output has to say so, so this one may not.
    is_sensitive: bool,
}

pub(super) fn offers(selection: Selection) -> Vec<Offer> {
    match selection.declaration_at_header() {
        Some(output) if matches!(output.symbol, Symbol::Output(_)) => {
            offer_to_roots(selection, output).into_iter().collect()
        }
        _ => offers_from_below(selection).unwrap_or_default(),
    }
}

fn offer_to_roots<'a>(selection: Selection<'a>, output: &'a Declaration) -> Option<Offer<'a>> {
    let title = format!("Pass the output `{}` up to the root modules", output.symbol.name());
    is_called(selection.snapshot, selection.linked).then(|| {
        selection.offer(Kind::Rewrite, title, Ok(()), move |draft| pass_to_roots(draft, selection.linked, output))
    })
}

fn pass_to_roots<'a>(draft: &mut Draft<'a, '_>, linked: &'a LinkedModule, output: &'a Declaration) -> Refusable {
    let passed = PassedOutput::of(draft.snapshot, linked, output);
    let (mut pending, mut seen) = (vec![(linked, output.symbol.name().clone())], FxHashSet::default());
    while let Some((child, name)) = pending.pop() {
        if seen.insert((&child.module.directory, name.clone())) {
            for hop in calls_of(draft.snapshot, child) {
                pending.push((hop.caller, passed.forward(draft, &hop, &name)?));
            }
        }
    }
    Ok(())
}

/// The offers on a reference to an output that the called module lacks, and that a module below that one has.
fn offers_from_below<'a>(selection: Selection<'a>) -> Option<Vec<Offer<'a>>> {
    let Selection { snapshot, linked, span, .. } = selection;
    let is_selected = |it: &&Reference| it.member.is_some() && written::with_member(it).contains(span);
    let reference = selection.references_nearby().iter().find(is_selected)?;
    let call = linked.module.declaration(reference.symbol()?)?;
    let (top, name) = (Hop::of(snapshot, linked, call)?, &reference.member.as_ref()?.name);
    let symbol = Symbol::Output(name.clone());
    let reads_an_output = call.repeated_by().is_some() == reference.key.is_some();
    if !reads_an_output || top.child.installed || top.child.module.declaration(&symbol).is_some() {
        return None;
    }
    let checked = || match LocatedExpr::at(snapshot, reference.span).is_some_and(|located| located.is_caught()) {
        true => refuse("`try` or `can` now catches the lack of this output, so adding it would change the result"),
        false => Ok(()),
    };
    let offer = |route: Vec<Hop<'a>>| {
        let output = route.last()?.child.module.declaration(&symbol)?;
        let title = format!("Pass the output `{name}` up from `{}.{}`", call.symbol, address_of(&route));
        Some(selection.offer(Kind::Rewrite, title, checked(), move |draft| pass_along(draft, &route, output)))
    };
    let routes = routes_below(snapshot, top.child, |child| child.module.declaration(&symbol).is_some());
    Some(routes.into_iter().filter_map(offer).collect())
}

/// The output keeps its name in the module at the top of the route, since that name is read already.
fn pass_along<'a>(draft: &mut Draft<'a, '_>, route: &[Hop<'a>], output: &'a Declaration) -> Refusable {
    let (Some((top, below)), Some(last)) = (route.split_first(), route.last()) else { return Ok(()) };
    let passed = PassedOutput::of(draft.snapshot, last.child, output);
    let mut name = output.symbol.name().clone();
    for hop in below.iter().rev() {
        name = passed.forward(draft, hop, &name)?;
    }
    passed.declare(draft, top.caller, output.symbol.name(), &of_each_instance(top.call, &name))
}

impl<'a> PassedOutput<'a> {
    fn of(snapshot: &Snapshot, linked: &LinkedModule, output: &'a Declaration) -> Self {
        let is_marked = |evaluator: &Evaluator| evaluator.value(output).deep_marks().sensitive;
        let mut is_sensitive = is_marked(&Evaluator::new(snapshot, linked, Inputs::Opaque));
        for_each_run(snapshot, linked, &mut |evaluator| is_sensitive |= is_marked(evaluator));
        Self { output, is_sensitive }
    }

    /// Has the caller pass on the child's output `name`, unless it does so already. Returns the caller's name for it.
    fn forward(&self, draft: &mut Draft<'a, '_>, hop: &Hop<'a>, name: &Name) -> Refusable<Name> {
        let (module, value) = (&hop.caller.module, of_each_instance(hop.call, name));
        let passes_it = |output: &&Declaration| {
            output.argument("value").is_some_and(|own| text::reads_alike(module.text(own.value.span), &value))
        };
        if let Some(existing) = module.outputs().find(passes_it) {
            return Ok(existing.symbol.name().clone());
        }
        let wanted = [name.to_string(), format!("{}_{name}", hop.call.symbol.name())];
        let own_name = draft.vacant_name(hop.caller, Symbol::Output, &wanted)?;
        self.declare(draft, hop.caller, &own_name, &value)?;
        Ok(own_name)
    }

    fn declare(&self, draft: &mut Draft, linked: &LinkedModule, name: &str, value: &str) -> Refusable {
        let is_ephemeral = self.output.is_ephemeral();
        if is_ephemeral && draft.snapshot.is_root(&linked.module.directory) {
            return refuse("the output is ephemeral, which that of a root module cannot be");
        }
        check_not_taken_whole(draft, linked)?;
        let mut lines = Vec::new();
        lines.extend(written::text(self.output, "description").map(|text| format!("description = {}", quote(text))));
        lines.push(format!("value = {value}"));
        if is_ephemeral {
            lines.push("ephemeral = true".into());
        }
        if self.output.is_sensitive() || self.is_sensitive && !is_ephemeral {
            lines.push("sensitive = true".into());
        }
        draft.declare(linked, "output", text::named_block("output", name, &lines))
    }
}

/// Refuses if a value holds all of the module's outputs, since a new output would change it.
fn check_not_taken_whole(draft: &Draft, linked: &LinkedModule) -> Refusable {
    let snapshot = draft.snapshot;
    let names = Vec::from_iter(linked.module.outputs().map(|output| output.symbol.name()));
    let in_output_of_root = || {
        let mut above = with_callers(snapshot, linked);
        above.retain(|folder, _| *folder != linked.module.directory && snapshot.is_root(folder));
        above.into_values().find_map(|root| {
            let evaluator = Evaluator::new(snapshot, root, Inputs::Opaque);
            let output = root.module.outputs().find(|output| has_object(&evaluator.value(output).ty(), &names))?;
            Some(output.name_span)
        })
    };
    match Scanner::new(snapshot).lost_track_of(linked.id).or_else(in_output_of_root) {
        Some(span) => refuse(format!("a new output would change the whole module that {} uses", draft.location(span))),
        None => Ok(()),
    }
}

/// Whether the type holds an object with exactly these attributes.
fn has_object(ty: &Type, names: &[&Name]) -> bool {
    let is_alike = matches!(ty, Type::Object(fields)
        if !names.is_empty() && fields.len() == names.len() && names.iter().all(|name| fields.contains_key(*name)));
    is_alike || ty.children().any(|child| has_object(child, names))
}
