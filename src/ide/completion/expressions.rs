//! Tells which part of an expression is being typed, and gathers what can stand there.

use super::word::Quotes;
use super::{Completions, Word, fields, functions, keys, meta, references, values};
use crate::ide::place::{Place, Subexpr};
use crate::schema::Usage;
use crate::syntax::{ExprKind, Span, StepKind};

pub fn complete(place: &Place, subexpr: &Subexpr, marker: Span) -> Option<Completions> {
    let word = |marked: Span| Word::new(place, marker, marked).filter(|_| marked.contains(marker));
    match &subexpr.expr.kind {
        ExprKind::Variable(_) | ExprKind::Traversal { .. }
            if subexpr.usage == Usage::Unchecked
                && let Some(addresses) = meta::encryption_addresses(place, subexpr) =>
        {
            Some(Completions::new(&word(subexpr.expr.span)?, addresses))
        }
        ExprKind::String(_) if subexpr.is_key => Some(keys::complete(place, subexpr, &word(subexpr.expr.span)?)),
        ExprKind::String(_) => {
            let word = word(subexpr.expr.span).filter(|word| word.quotes != Quotes::None)?;
            Some(values::literals(place, subexpr, &word))
        }
        ExprKind::Variable(_) => Some(start(place, subexpr, &word(subexpr.expr.span)?)),
        ExprKind::Call(call) => Some(start(place, subexpr, &word(call.name.span)?)),
        ExprKind::Traversal { base, .. } if base.span.contains(marker) => {
            Some(start(place, subexpr, &word(base.span)?))
        }
        ExprKind::Traversal { base, steps } => {
            let index = steps.iter().position(|step| step.span.contains(marker))?;
            let StepKind::Attribute(name) = &steps[index].kind else { return None };
            fields::complete(place, subexpr, base, &steps[..index], &word(name.span)?)
        }
        _ => None,
    }
}

/// Completes the first word of an expression.
fn start(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    match subexpr.usage {
        Usage::Type => Completions::new(word, meta::types(place, subexpr, word)),
        Usage::Keyword => Completions::new(word, meta::keywords(place, subexpr)),
        Usage::Provider => Completions::new(word, meta::configurations(place, subexpr, None)),
        Usage::AttributePaths => Completions::new(word, meta::own_attributes(place, subexpr)),
        Usage::References | Usage::Address => references::addresses(place, subexpr, word),
        Usage::Unchecked => values::literals(place, subexpr, word),
        Usage::Value => {
            let is_whole = matches!(subexpr.expr.kind, ExprKind::Variable(_));
            let mut found = if is_whole { values::literals(place, subexpr, word) } else { Completions::new(word, []) };
            if references::are_allowed(place, subexpr) {
                if !matches!(subexpr.expr.kind, ExprKind::Call(_)) {
                    references::add_roots(place, subexpr, word, &mut found);
                }
                if !word.rest.starts_with('.') {
                    found.items.extend(functions::complete(place, subexpr, word));
                }
            }
            found
        }
    }
}
