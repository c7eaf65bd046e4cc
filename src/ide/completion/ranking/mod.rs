//! Orders references by how likely each is to be the one that the user wants.

mod candidates;
mod habits;
mod score;
#[cfg(test)]
mod tests;
mod words;

pub use candidates::{Candidate, is_of_kind};
use habits::Habits;
use score::Scorer;

use super::{Rank, Word};
use crate::ide::place::{Place, Subexpr};
use crate::module::{Declaration, Module};
use crate::schema::AttributeSchema;
use crate::syntax::{Name, Span};
use crate::value::Type;

/// The candidates of these declarations with their scores, best first. Equals keep their order.
pub fn rank<'a>(
    place: &Place<'a>,
    subexpr: &Subexpr,
    word: &Word,
    declarations: impl IntoIterator<Item = &'a Declaration>,
) -> Vec<(f32, Candidate<'a>)> {
    let question = Question::new(place, subexpr, word);
    let habits = Habits::of(&question);
    let scorer = Scorer::new(&question, &habits);
    let all = declarations.into_iter().flat_map(|declared| candidates::of(place, &question, &habits, declared));
    let mut scored: Vec<_> = all.map(|candidate| (scorer.score(&candidate), candidate)).collect();
    scored.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    scored
}

/// What the argument takes, each as `TYPE.ATTRIBUTE`.
pub fn taken_attributes<'s>(subexpr: &'s Subexpr) -> &'s [Name] {
    subexpr.expected.as_ref().and_then(|expected| expected.facts.as_deref()).map_or(&[], |facts| &facts.takes)
}

/// Whether the argument takes a list of things of which the candidate is one.
pub fn is_one_element(candidate: &Candidate, expected: Option<&AttributeSchema>) -> bool {
    let wants_list = expected.is_some_and(|expected| matches!(expected.ty, Type::List(_) | Type::Set(_)));
    wants_list && candidate.is_taken && candidate.ty.is_primitive()
}

/// The place that a reference is wanted for.
struct Question<'a> {
    module: &'a Module,
    /// The declaration that is being edited.
    own: Option<&'a Declaration>,
    cursor: Span,
    /// The name of the argument, or of the innermost key in it.
    name: Name,
    is_for_key: bool,
    /// The reference will be the value itself or an element of it, and does not only go into computing it.
    is_whole: bool,
    expected: Option<AttributeSchema>,
    takes: Vec<Name>,
}

impl<'a> Question<'a> {
    fn new(place: &Place<'a>, subexpr: &Subexpr, word: &Word) -> Self {
        let module: &Module = &place.scope().module;
        let key = subexpr.keys.as_ref().and_then(|keys| keys.last());
        Self {
            module,
            own: place.declaration().or_else(|| module.declaration_around(word.span)),
            cursor: word.span,
            name: key.unwrap_or(&subexpr.attribute.name.name).clone(),
            is_for_key: key.is_some(),
            is_whole: subexpr.keys.is_some(),
            expected: subexpr.expected.clone(),
            takes: taken_attributes(subexpr).to_vec(),
        }
    }

    /// Returns 1 for the declarations beside the one being edited, less for those further off, and 0 in other files.
    fn nearness(&self, other: &Declaration) -> f32 {
        match self.own.filter(|own| own.id != other.id && own.name_span.file == other.name_span.file) {
            Some(own) => 1.0 / own.id.0.abs_diff(other.id.0) as f32,
            None => 0.0,
        }
    }

    fn is_misfit(&self, candidate: &Candidate) -> bool {
        let expected = self.expected.as_ref();
        Rank::of_fit(&candidate.ty, expected) == Rank::Unlikely && !is_one_element(candidate, expected)
    }
}
