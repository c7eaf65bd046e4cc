//! The rest of an address that leads into a called module, as in `module.net.aws_vpc.main`.

use rustc_hash::FxHashSet;

use super::references::address_names;
use super::word::Word;
use super::{Completion, CompletionKind, Completions};
use crate::ide::place::Place;
use crate::ide::written;
use crate::module::Symbol;
use crate::syntax::{Name, Step};

/// `steps` stand between the first `module` and the dot.
pub fn complete(place: &Place, steps: &[Step], word: &Word) -> Option<Completions> {
    let names = Vec::from_iter(["module"].into_iter().chain(written::attributes(steps).map(Name::as_str)));
    let (mut owner, mut typed) = (place.scope(), &names[..]);
    while let ["module", call, rest @ ..] = typed {
        (owner, typed) = (place.snapshot.child(owner, call)?, rest);
    }
    let mut seen = FxHashSet::default();
    let items = owner.module.declarations.iter().filter_map(|declared| {
        let rest = rest_of_address(&declared.symbol, typed, word).filter(|rest| seen.insert(rest.clone()))?;
        Some(Completion::new(rest, CompletionKind::Reference).detailed(declared.symbol.noun()))
    });
    Some(Completions::limited(word, items))
}

/// What follows the names `typed` in the address of a resource or a call, if the word matches that.
fn rest_of_address(symbol: &Symbol, typed: &[&str], word: &Word) -> Option<String> {
    if !matches!(symbol, Symbol::Resource { .. } | Symbol::Call(_)) {
        return None;
    }
    let names = Vec::from_iter(address_names(symbol).into_iter().filter(|name| !name.is_empty()));
    let rest = names.strip_prefix(typed)?;
    (!rest.is_empty() && word.matches(rest)).then(|| rest.join("."))
}
