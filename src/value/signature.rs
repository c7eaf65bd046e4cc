//! What a function takes and returns.

use super::Type;
use crate::syntax::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    pub result: Type,
    pub description: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub allows_null: bool,
}

impl Signature {
    /// The parameter that receives the argument at `position`.
    pub fn parameter(&self, position: usize) -> Option<&Parameter> {
        self.parameters.get(position).or(self.variadic.as_ref())
    }
}
