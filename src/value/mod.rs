//! Terraform's types, three-state values, conversions and built-in functions.

mod model;
mod number;
mod types;

pub use model::*;
pub use number::Number;
pub use types::*;
