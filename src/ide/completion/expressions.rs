//! Gathers what can stand in an expression of a Terraform file.

use super::typing::Typing;
use super::{Completions, Word, fields, functions, keys, meta, references, scope, values};
use crate::ide::place::{Place, Subexpr};
use crate::schema::Usage;
use crate::syntax::{ExprKind, Span};

pub fn complete(place: &Place, subexpr: &Subexpr, marker: Span) -> Option<Completions> {
    if subexpr.usage == Usage::Unchecked
        && matches!(subexpr.expr.kind, ExprKind::Variable(_) | ExprKind::Traversal { .. })
        && let Some(addresses) = meta::encryption_addresses(place, subexpr)
    {
        return Some(Completions::new(&Word::new(place, marker, subexpr.expr.span)?, addresses));
    }
    let (typing, word) = Typing::at(place, subexpr, marker)?;
    match typing {
        Typing::Key => Some(keys::complete(place, subexpr, &word)),
        Typing::Text => Some(values::literals(place, subexpr, &word)),
        Typing::Start | Typing::BeforeDot => Some(start(place, subexpr, &word)),
        Typing::AfterDot { base, steps } => fields::complete(place, subexpr, base, steps, &word),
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
        Usage::Value => start_of_value(place, subexpr, word),
    }
}

fn start_of_value(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let is_whole = matches!(subexpr.expr.kind, ExprKind::Variable(_));
    let mut found = if is_whole { values::literals(place, subexpr, word) } else { Completions::new(word, []) };
    if !scope::takes_references(place, subexpr) {
        return found;
    }
    if !matches!(subexpr.expr.kind, ExprKind::Call(_)) {
        references::add_roots(place, subexpr, word, &mut found);
    }
    if !word.rest.starts_with('.') {
        found.items.extend(functions::complete(place, subexpr, word));
    }
    found
}
