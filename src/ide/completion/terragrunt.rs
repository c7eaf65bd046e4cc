//! Expressions in a Terragrunt file: the module's inputs, local values, dependencies and functions.

use super::typing::Typing;
use super::{Completion, CompletionKind, Completions, Rank, Word, fields, functions, keys, values};
use crate::ide::place::{Place, Subexpr};
use crate::ide::terragrunt::{labels, locals};
use crate::schema::language;
use crate::syntax::{Name, Span, Step};

/// The kinds of block that an expression can read, each with what may follow the label.
const READABLE: [(&str, &[&str]); 3] =
    [("dependency", &["outputs"]), ("include", &["locals", "inputs"]), ("feature", &["value"])];

pub fn complete(place: &Place, subexpr: &Subexpr, marker: Span) -> Option<Completions> {
    let (typing, word) = Typing::at(place, subexpr, marker)?;
    match typing {
        Typing::Key => Some(keys::complete(place, subexpr, &word)),
        Typing::Text => Some(values::literals(place, subexpr, &word)),
        Typing::Start => Some(start(place, subexpr, &word)),
        Typing::AfterDot { base, steps } => after_dot(place, &base.as_reference()?.0.name, steps, &word),
        Typing::BeforeDot => None,
    }
}

fn start(place: &Place, subexpr: &Subexpr, word: &Word) -> Completions {
    let mut found = values::literals(place, subexpr, word);
    let declared = READABLE.into_iter().map(|(kind, _)| kind).filter(|kind| !labels(place, kind).is_empty());
    let roots = declared.chain(["local"]).chain(subexpr.bound.iter().map(|bound| bound.name.as_str()));
    found.items.extend(roots.map(|name| Completion::new(name, CompletionKind::Reference).ranked(Rank::Fitting)));
    for (name, function) in &language::terragrunt_functions().attributes {
        found.items.push(Completion::described(name, CompletionKind::Function, function).called(word));
    }
    found.items.extend(functions::complete(place, subexpr, word).into_iter().map(|item| item.ranked(Rank::Plain)));
    found
}

fn after_dot(place: &Place, root: &Name, steps: &[Step], word: &Word) -> Option<Completions> {
    let names: Vec<Name> = match (READABLE.into_iter().find(|(kind, _)| kind == root), steps) {
        (None, []) if root == "local" => locals(place.file).map(|local| local.name.name.clone()).collect(),
        (Some((kind, _)), []) => labels(place, kind).into_iter().map(|label| label.name).collect(),
        (Some((_, members)), [_]) => members.iter().map(|member| Name::new_static(member)).collect(),
        _ => return fields::foreign_outputs(place, root, steps, word),
    };
    Some(Completions::new(word, names.into_iter().map(|name| Completion::new(name, CompletionKind::Reference))))
}
