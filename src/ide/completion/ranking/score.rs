//! Weighs the evidence that a candidate is the reference that the user wants.
//!
//! A weight is what its evidence adds to the logarithm of the odds. The weights were fitted to the references of 30
//! public repositories. Finished code has few unread values and code in the making has many, so that weight was then
//! lowered, and that of the facts raised.

use super::Question;
use super::candidates::{Candidate, is_named_value};
use super::habits::{Habits, family};
use super::words::Words;
use crate::module::{Declaration, Symbol};
use crate::schema::TypeKind;

pub struct Scorer<'q, 'a> {
    question: &'q Question<'a>,
    habits: &'q Habits<'a>,
    argument: Words<'q>,
    own_name: Words<'q>,
    /// The words of the argument, and of the name and type of its block.
    surroundings: Words<'q>,
}

impl<'q, 'a> Scorer<'q, 'a> {
    pub fn new(question: &'q Question<'a>, habits: &'q Habits<'a>) -> Self {
        let (own_type, own_name) = question.own.map_or(("", ""), |own| (bare_type(own), own.symbol.name().as_str()));
        // An output's name says what its `value` should be.
        let is_output = question.own.is_some_and(|own| own.symbol.is_any_output()) && !question.is_for_key;
        let argument = if is_output { own_name } else { question.name.as_str() };
        let surroundings = Words::of(&[argument, own_name, own_type]);
        Self { question, habits, argument: Words::of(&[argument]), own_name: Words::of(&[own_name]), surroundings }
    }

    pub fn score(&self, candidate: &Candidate<'a>) -> f32 {
        self.fit(candidate) + self.wording(candidate) + self.examples(candidate) + self.place(candidate)
    }

    /// What kind of thing it is, and whether the argument takes that.
    fn fit(&self, candidate: &Candidate) -> f32 {
        let symbol = &candidate.declared.symbol;
        let is_resource = matches!(symbol, Symbol::Resource { .. });
        weight(2.8, is_named_value(symbol))
            + weight(1.7, !is_named_value(symbol) && !is_resource)
            + weight(2.5, candidate.is_taken)
            - weight(1.6, is_resource && !candidate.is_taken && !self.question.takes.is_empty())
            - weight(2.2, self.question.is_misfit(candidate))
    }

    /// The words that it shares with the argument and its block.
    fn wording(&self, candidate: &Candidate) -> f32 {
        let (name, type_name) = (candidate.declared.symbol.name().as_str(), bare_type(candidate.declared));
        let member = candidate.member.as_deref().unwrap_or_default();
        // The user chose the names of outputs and fields, but not those of a resource's attributes.
        let chosen = Words::of(&[name, if type_name.is_empty() { member } else { "" }]);
        3.3 * self.argument.share_in(&Words::of(&[type_name, name, member]))
            + 1.6 * self.argument.likeness(&Words::of(&[type_name]))
            + 1.4 * self.own_name.likeness(&chosen)
            + 2.8 * chosen.share_in(&self.surroundings)
    }

    /// What arguments of the same name are given elsewhere.
    fn examples(&self, Candidate { declared, member, .. }: &Candidate<'a>) -> f32 {
        let Habits { anywhere, in_family, similarity, .. } = self.habits;
        let (address, has_family) = ((declared.id, member.clone()), !is_named_value(&declared.symbol));
        2.0 * anywhere.share(&address)
            + 2.4 * in_family.share(&address)
            + 3.1 * similarity.get(&address).unwrap_or(&0.0)
            + weight(1.8, has_family && anywhere.has_like(family(declared), member))
            + weight(2.7, has_family && in_family.has_like(family(declared), member))
            - weight(4.0, in_family.has_used_up(&address))
    }

    /// Where it is declared and read.
    fn place(&self, Candidate { declared, member, .. }: &Candidate) -> f32 {
        let nearest_reader = self.habits.nearest_reader.get(&declared.id);
        let reads = self.habits.reads.get(&(declared.id, member.clone())).copied().unwrap_or(0);
        let is_only_for_reading = is_named_value(&declared.symbol)
            || matches!(declared.symbol, Symbol::Resource { kind: TypeKind::Data, .. });
        let is_above = self.question.own.is_some_and(|own| declared.id < own.id);
        weight(3.0, is_only_for_reading && nearest_reader.is_none())
            + 0.4 * (reads as f32).ln_1p()
            + nearest_reader.unwrap_or(&0.0)
            + weight(1.9, is_above) * self.question.nearness(declared)
            - weight(4.0, self.habits.dependents.contains(&declared.id))
    }
}

fn weight(weight: f32, holds: bool) -> f32 {
    if holds { weight } else { 0.0 }
}

/// A resource's type without its provider's name. It is empty for anything else.
fn bare_type(declared: &Declaration) -> &str {
    match &declared.symbol {
        Symbol::Resource { type_name, .. } => type_name.split_once('_').map_or(type_name.as_str(), |(_, rest)| rest),
        _ => "",
    }
}
