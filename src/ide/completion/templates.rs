//! Completion in a template file: the variables that its callers pass, their fields, and functions.

use rustc_hash::FxHashSet;

use super::functions::described;
use super::{Completion, CompletionKind, Completions, Rank, fields};
use crate::ide::place::part_schema;
use crate::ide::templates::{Template, TypedPath};
use crate::syntax::is_identifier;
use crate::value::functions;

pub fn in_template(template: &Template, offset: u32) -> Option<Completions> {
    let TypedPath { owner, span } = template.path_at(offset)?;
    let (mut items, mut seen) = (Vec::new(), FxHashSet::default());
    for (_, value) in template.values_of(&owner, offset) {
        for (name, ty) in fields::names_in(&value).unwrap_or_default() {
            if is_identifier(name) && seen.insert(name.clone()) {
                let item = Completion::new(name.clone(), CompletionKind::Reference);
                items.push(item.detailed(part_schema::brief(&ty)).ranked(Rank::Fitting));
            }
        }
    }
    if owner.is_empty() {
        for function in functions::all() {
            items.push(described(&function.name, &function.signature).writing(format!("{}(${{1}})", function.name)));
        }
    }
    Some(Completions { span, items, is_incomplete: false })
}
