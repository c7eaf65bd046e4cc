//! Rewrites the references to a block whose instances get keys in place of indexes.

use super::Counted;
use super::keys::Keys;
use crate::ide::navigation::{Occurrence, Role};
use crate::ide::refactor::located::LocatedExpr;
use crate::ide::refactor::{Draft, Refusable, refuse, text};
use crate::schema::Usage;
use crate::syntax::{Expr, ExprKind, Name, Span, Step, StepKind, parse_expression, quote};

pub(super) fn rewrite(draft: &mut Draft, counted: &Counted, keys: &Keys, mention: &Occurrence) -> Refusable {
    let (symbol, location) = (&counted.declaration.symbol, draft.location(mention.span));
    if mention.role == Role::Declaration {
        let is_own = mention.span == counted.declaration.name_span;
        return if is_own { Ok(()) } else { refuse(format!("`{symbol}` is also declared at {location}")) };
    }
    let reader = draft.reader_at(mention.span)?;
    let steps = reader.steps_after(mention.span);
    let index = steps.first().filter(|step| matches!(step.kind, StepKind::Index(_) | StepKind::LegacyIndex(_)));
    let is_value = reader.subexpr.usage == Usage::Value;
    match (mention.role, index) {
        // An earlier move to an index carries on with the new move from it.
        (Role::Destination { .. }, Some(index)) if literal_index(index).is_some() => Ok(()),
        (Role::Former | Role::Destination { .. }, Some(_)) => {
            refuse(format!("the block at {location} already names an instance of `{symbol}`"))
        }
        (_, Some(index)) => match known_key(&reader, keys, index) {
            Some(key) => {
                draft.replace(index.span, format!("[{}]", quote(key)));
                Ok(())
            }
            None if is_value || is_own_import(&reader, counted) => look_key_up(draft, counted, keys, &reader, index),
            None => refuse(format!("the index at {location} cannot be turned into a key")),
        },
        (_, None) if is_value => restore_order(draft, counted, keys, &reader, mention.span),
        (_, None) => Ok(()),
    }
}

fn literal_index(step: &Step) -> Option<usize> {
    match &step.kind {
        StepKind::Index(Expr { kind: ExprKind::Number(digits), .. }) => digits.parse().ok(),
        StepKind::LegacyIndex(index) => usize::try_from(*index).ok(),
        _ => None,
    }
}

/// A key that comes from a variable is written out only in an address. A value has to stay right when the variable
/// changes, and a test sets the variables itself.
fn known_key<'k>(reader: &LocatedExpr, keys: &'k Keys, index: &Step) -> Option<&'k Name> {
    let is_address = reader.subexpr.usage != Usage::Value && !reader.place.is_in_test();
    keys.names.get(literal_index(index)?).filter(|_| keys.variables.is_empty() || is_address)
}

fn is_own_import(reader: &LocatedExpr, counted: &Counted) -> bool {
    reader.top.kind.name == "import" && reader.module().directory == counted.module().directory
}

/// `a.b[i]` becomes `a.b[list[i]]`. The index is left in its place, since it may be rewritten too.
fn look_key_up(draft: &mut Draft, counted: &Counted, keys: &Keys, reader: &LocatedExpr, index: &Step) -> Refusable {
    // A number is converted when it is used as a key.
    let Some(list) = keys.list else { return Ok(()) };
    reader.check_sees(counted.names_read(keys))?;
    let written = counted.module().text(list);
    let takes_index = parse_expression(list.file, written).is_ok_and(|list| text::takes_steps(&list));
    let list = if takes_index { written.to_owned() } else { text::parenthesized(written) };
    let (before, after) = keys.key_of.affixes();
    match &index.kind {
        StepKind::Index(key) => {
            draft.insert_before(key.span, format!("{before}{list}["));
            draft.insert_after(key.span, format!("]{after}"));
        }
        _ => {
            let digits = reader.place.file.tree.slice(index.span).trim_start_matches('.');
            draft.replace(index.span, format!("[{before}{list}[{digits}]{after}]"));
        }
    }
    Ok(())
}

/// The instances were a tuple in the order of the list, and become an object in the order of the keys.
fn restore_order(draft: &mut Draft, counted: &Counted, keys: &Keys, reader: &LocatedExpr, name: Span) -> Refusable {
    let steps = reader.steps_after(name);
    let parent = reader.subexpr.parent().map(|parent| &parent.kind);
    if steps.is_empty() && matches!(parent, Some(ExprKind::Call(call)) if call.function() == "length") {
        return Ok(());
    }
    reader.check_sees(counted.names_read(keys))?;
    let mut span = reader.expr().span.to(name);
    let mut instance = format!("{}[{}]", counted.declaration.symbol, keys.key_of.around("item"));
    if let [Step { kind: StepKind::FullSplat | StepKind::AttributeSplat, .. }, rest @ ..] = steps
        && let Some(attributes) = rest.iter().map(Step::as_attribute).collect::<Option<Vec<_>>>()
    {
        attributes.iter().for_each(|attribute| instance += &format!(".{}", attribute.name));
        span = reader.expr().span;
    }
    draft.replace(span, format!("[for item in {} : {instance}]", counted.elements(keys)));
    Ok(())
}
