//! Gives an expression a name in a `locals` block.

use super::calls::check_can_read_whole;
use super::located::{free_references, impure_call};
use super::part::SelectedPart;
use super::{Draft, Kind, Offer, Refusable, Selection, failure, refuse, text};
use crate::ide::lexemes::is_on_one_line;
use crate::module::{FileKind, Symbol, Target};

pub(super) fn offer(selection: Selection) -> Option<Offer> {
    let part = SelectedPart::selected(selection)?;
    if part.is_whole_value() && part.located.top.kind.name == "locals" {
        return None;
    }
    Some(selection.offer(Kind::Extract, "Extract a local value", check(&part), move |draft| extract(draft, &part)))
}

fn check(part: &SelectedPart) -> Refusable {
    part.check_replaceable("local")?;
    let (module, top) = (part.located.module(), part.located.top);
    for reference in free_references(module, part.span) {
        let name = module.text(reference.span);
        let is_in_own_block = |symbol: &Symbol| {
            matches!(symbol, Symbol::Resource { .. })
                && module.declaration(symbol).is_some_and(|declared| top.span.contains(declared.name_span))
        };
        match &reference.target {
            Target::Context(root) if matches!(root.as_str(), "path" | "terraform" | "tofu") => {}
            Target::Symbol(symbol) if !is_in_own_block(symbol) => {}
            Target::Symbol(_) => return refuse(format!("a local value that this block reads cannot read `{name}`")),
            _ => return refuse(format!("it reads `{name}`, which a local value cannot see")),
        }
    }
    part.located.check_waits_alike(module.references_in(part.span))
}

fn extract<'a>(draft: &mut Draft<'a, '_>, part: &SelectedPart<'a>) -> Refusable {
    check_evaluating_once(part)?;
    check_output_left_behind(part)?;
    let name = draft.vacant_name(part.located.place.linked, Symbol::Local, &part.names())?;
    part.replace_with(draft, &Symbol::Local(name.clone()));
    declare(draft, part, &name)
}

/// A local value is evaluated exactly once, even where the expression was evaluated often or never.
fn check_evaluating_once(part: &SelectedPart) -> Refusable {
    let guards = part.located.guards();
    if guards.is_empty() {
        return Ok(());
    }
    if let Some(function) = impure_call(part.located.expr()) {
        return refuse(format!("`{function}` would be called once, and not each time that this is evaluated"));
    }
    match failure::can_fail(part, &guards) {
        true if part.located.is_caught() => refuse("it can fail, and `try` or `can` would no longer catch that"),
        true => refuse("it can fail where it is now skipped, and a local value is always evaluated"),
        false => Ok(()),
    }
}

/// If only `module.a` of `module.a.id` is selected, the local value reads the whole call.
fn check_output_left_behind(part: &SelectedPart) -> Refusable {
    let module = part.located.module();
    if let Some(reference) = module.references_in(part.span).first()
        && reference.member.as_ref().is_some_and(|member| !part.span.contains(member.span))
        && let Some(read) = reference.symbol().and_then(|symbol| module.declaration(symbol))
    {
        return check_can_read_whole(module, read, part.span);
    }
    Ok(())
}

/// Puts the local value above the one that reads it, or in the file's nearest `locals` block, or in a new one.
fn declare<'a>(draft: &mut Draft<'a, '_>, part: &SelectedPart<'a>, name: &str) -> Refusable {
    let (file, top, value) = (part.located.place.file, part.located.top, part.value());
    let line = format!("{name} = {value}");
    if file.kind == FileKind::Override {
        return draft.declare(part.located.place.linked, "locals", text::block("locals", &[line]));
    }
    let blocks = || file.body().blocks_of("locals");
    let nearest = blocks().take_while(|block| block.span.start <= top.span.start).last().or_else(|| blocks().next());
    match nearest {
        Some(own) if own.span == top.span && !is_on_one_line(file, own) => {
            draft.insert_before(text::with_comments(file, part.located.attribute().span), format!("{line}\n"));
        }
        Some(block) => draft.add_argument(block, name, &value),
        None => draft.insert_before(text::with_comments(file, top.span), text::block("locals", &[line]) + "\n\n"),
    }
    Ok(())
}
