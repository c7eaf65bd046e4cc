//! The rest of an address that leads into a called module, as in `module.net.aws_vpc.main`.

use rustc_hash::FxHashSet;

use super::references::parts;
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
    let objects = owner.module.declarations.iter().map(|declared| &declared.symbol);
    let items =
        objects.filter(|symbol| matches!(symbol, Symbol::Resource { .. } | Symbol::Call(_))).filter_map(|symbol| {
            let all = Vec::from_iter(parts(symbol).into_iter().filter(|part| !part.is_empty()));
            let rest = all.strip_prefix(typed).filter(|rest| !rest.is_empty() && word.matches(rest))?.join(".");
            seen.insert(rest.clone()).then(|| Completion::new(rest, CompletionKind::Reference).detailed(symbol.noun()))
        });
    Some(Completions::limited(word, items))
}
