//! Editor features: offsets in, plain structs out.

pub mod actions;
mod assists;
mod bindings;
pub mod completion;
mod context_names;
mod data_files;
pub mod folding;
pub mod hover;
pub mod inlay_hints;
pub mod lenses;
mod lexemes;
pub mod links;
pub mod markdown;
pub mod navigation;
mod origins;
mod place;
#[cfg(test)]
mod query_tests;
pub mod refactor;
pub mod rename;
#[cfg(test)]
mod robustness;
mod rule_subjects;
pub mod selection;
pub mod semantic_tokens;
pub mod signature_help;
#[cfg(test)]
mod stack_tests;
pub mod symbols;
pub mod templates;
mod terragrunt;
mod written;
