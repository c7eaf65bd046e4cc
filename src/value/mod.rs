//! Terraform's types, three-state values, conversions and built-in functions.

mod convert;
mod model;
mod number;
mod render;
mod set;
mod signature;
mod types;
mod unify;

pub use convert::{ConversionError, PathStep, convert};
pub use model::*;
pub use number::Number;
pub use signature::{Parameter, Signature};
pub use types::*;
pub use unify::{Unified, unify};
