//! Makes up names for what a refactoring declares.

use crate::module::Symbol;
use crate::syntax::Name;

/// These names say nothing, so the type of the resource is used instead.
const BLAND: [&str; 3] = ["this", "main", "default"];
/// This type says nothing about a resource.
const BUILT_IN: &str = "terraform_data";

/// The `wanted` names, and then the last of them with ever higher numbers.
pub(super) fn alternatives(wanted: &[String]) -> impl Iterator<Item = Name> {
    let numbered = wanted.last().into_iter().flat_map(|last| (2..).map(move |number| format!("{last}_{number}")));
    wanted.iter().cloned().chain(numbered).map(Name::from)
}

/// `private` for `aws_subnet.private`, and `vpc` for `aws_vpc.this`.
pub(super) fn short(symbol: &Symbol) -> String {
    match symbol {
        Symbol::Resource { type_name, name, .. } if BLAND.contains(&name.as_str()) => noun(type_name).to_owned(),
        _ => symbol.name().to_string(),
    }
}

/// `private_subnet` for `aws_subnet.private`, and `vpc` for `aws_vpc.this`.
pub(super) fn full(symbol: &Symbol) -> String {
    let short = short(symbol);
    match symbol {
        Symbol::Resource { type_name, .. } if !short.ends_with(noun(type_name)) && !symbol.is_managed(BUILT_IN) => {
            format!("{short}_{}", noun(type_name))
        }
        _ => short,
    }
}

/// A type without its provider, unless the rest cannot start a name.
fn noun(type_name: &str) -> &str {
    let rest = type_name.split_once('_').map(|(_, rest)| rest);
    rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(type_name)
}
