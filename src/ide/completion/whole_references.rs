//! Whole references, offered before their first word is typed and found by any part.

use super::ranking::{self, Candidate};
use super::{Completion, CompletionKind, Rank, Word, scope};
use crate::ide::place::{Place, Subexpr, part_schema};
use crate::module::RepeatedBy;
use crate::value::Type;

/// The most references in one list. Typing more narrows it down to the others.
const MAX_OFFERED: usize = 50;
/// This many stand before the first words of addresses, and before functions.
const MAX_LEADING: usize = 10;
const MAX_FAVOURITES: usize = 3;
/// From this score on, the best reference is the right one more often than not.
const FAVOURITE_SCORE: f32 = 10.0;
/// Stands for a key that the user has to fill in.
const EMPTY_KEY: &str = "[\"\"]";

/// The items, best first.
pub fn complete(place: &Place, subexpr: &Subexpr, word: &Word) -> Vec<Completion> {
    // References that have a word that starts with the typed text come before those that only have its letters.
    let (mut found, mut scattered) = (Vec::new(), Vec::new());
    for (score, candidate) in ranking::rank(place, subexpr, word, scope::visible(place, subexpr)) {
        let address = address(place, subexpr, &candidate);
        if word.start_in(&address).is_some() {
            let rank = match found.len() {
                // In a `for`, its own names are likelier.
                ..MAX_FAVOURITES if score >= FAVOURITE_SCORE && subexpr.bound.is_empty() => Rank::Favourite,
                ..MAX_LEADING => Rank::Fitting,
                _ => Rank::Plain,
            };
            found.push(item(subexpr, word, &candidate, address).ranked(rank));
        } else if scattered.len() < MAX_OFFERED && word.matches(&[&address]) {
            scattered.push(item(subexpr, word, &candidate, address).ranked(Rank::Plain));
        }
        if found.len() == MAX_OFFERED {
            break;
        }
    }
    found.into_iter().chain(scattered).take(MAX_OFFERED).collect()
}

fn address(place: &Place, subexpr: &Subexpr, candidate: &Candidate) -> String {
    let symbol = &candidate.declared.symbol;
    let Some(member) = &candidate.member else { return symbol.to_string() };
    let is_in_scope = |name| scope::is_in_scope(place, subexpr, name);
    let key = match candidate.declared.repeated_by() {
        None => "",
        Some(RepeatedBy::Count) if ranking::is_one_element(candidate, subexpr.expected.as_ref()) => "[*]",
        Some(RepeatedBy::Count) if is_in_scope("count") => "[count.index]",
        Some(RepeatedBy::Count) => "[0]",
        Some(RepeatedBy::ForEach) if is_in_scope("each") => "[each.key]",
        Some(RepeatedBy::ForEach) => EMPTY_KEY,
    };
    format!("{symbol}{key}.{member}")
}

fn item(subexpr: &Subexpr, word: &Word, candidate: &Candidate, address: String) -> Completion {
    let mut item = Completion::new(address, CompletionKind::Reference);
    item.snippet = item.snippet.replace(EMPTY_KEY, "[\"${1}\"]");
    if ranking::is_one_element(candidate, subexpr.expected.as_ref()) && !item.label.contains("[*]") {
        item.snippet = format!("[{}]", item.snippet);
    }
    item.matched_from = word.start_in(&item.label).unwrap_or(0);
    let item = match &candidate.ty {
        Type::Any => item.detailed(candidate.described_by.symbol.noun()),
        ty => item.detailed(part_schema::brief(ty)),
    };
    item.described_by(candidate.described_by)
}
