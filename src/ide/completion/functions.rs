//! The built-in functions and those of the required providers.

use super::{Completion, CompletionKind, Rank, Word};
use crate::ide::place::{Place, Subexpr};
use crate::ide::signature_help;
use crate::schema::releases::{self, Feature};
use crate::value::{Signature, functions};

pub fn complete(place: &Place, subexpr: &Subexpr, word: &Word) -> Vec<Completion> {
    let item = |name: &str, signature: &Signature| {
        let rank = Rank::of_fit(&signature.result, subexpr.expected.as_ref()).max(Rank::Fitting);
        let mut item = described(name, signature).ranked(rank);
        if !word.rest.starts_with('(') {
            item.snippet += if signature.parameter(0).is_some() { "(${1})" } else { "()" };
        }
        item
    };
    let built_in = functions::all().filter(|function| word.matches(&[&function.name]));
    let built_in = built_in.filter(|function| place.may_use(releases::of_function(&function.name)));
    let mut items: Vec<_> = built_in.map(|function| item(&function.name, &function.signature)).collect();
    if !place.may_use(Some(Feature::NamespacedFunction.since())) {
        return items;
    }
    // Terraform finds a provider's functions only through `required_providers`.
    for local_name in place.linked.module.requirements.keys() {
        let Some(schema) = place.linked.providers.get(local_name).and_then(|it| it.schema.as_ref()) else { continue };
        for name in schema.function_names().filter(|name| word.matches(&["provider::", local_name, "::", name])) {
            let signature = schema.function(name);
            items.extend(signature.map(|signature| item(&format!("provider::{local_name}::{name}"), &signature)));
        }
    }
    items
}

/// An item with a function's signature and description, which writes only its name.
pub fn described(name: &str, signature: &Signature) -> Completion {
    let item = Completion::new(name, CompletionKind::Function).detailed(signature_help::label("", signature));
    item.documented(signature.description.as_deref())
}
