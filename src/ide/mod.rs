//! Editor features: offsets in, plain structs out.

pub mod actions;
pub mod folding;
pub mod lenses;
mod lexemes;
pub mod links;
pub mod navigation;
pub mod rename;
#[cfg(test)]
mod robustness;
pub mod selection;
pub mod semantic_tokens;
pub mod symbols;
