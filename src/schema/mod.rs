//! The language's own schema and the providers' schemas with their facts, as data.

mod block;
mod facts;

pub use block::*;
pub use facts::*;
