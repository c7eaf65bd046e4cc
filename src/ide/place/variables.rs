//! What a variable's declaration tells whoever sets it.

use std::cell::LazyCell;
use std::sync::Arc;

use super::allowed::{self, Listing};
use super::{Place, VariablePart, part_schema};
use crate::eval::{Evaluator, Inputs};
use crate::module::{Declaration, LinkedModule, Symbol};
use crate::syntax::{Item, Name, Span};
use crate::value::Value;

impl<'a> Place<'a> {
    /// The variable that an argument written here sets or is the default of, and its module.
    pub fn variable_set_by(&self, name: &Name) -> Option<(&'a LinkedModule, &'a Declaration)> {
        if self.is_at(&["variable"]) && name == "default" {
            return Some((self.linked, self.declaration()?));
        }
        let callee = self.snapshot.get(self.shape.callee.filter(|_| self.shape.provided.is_some())?);
        Some((callee, callee.module.declaration(&Symbol::Variable(name.clone()))?))
    }

    /// A variable's default, as text. Returns `None` for a sensitive variable.
    pub fn default_of(&self, variable: &Declaration) -> Option<String> {
        let default = variable.argument("default").filter(|_| !variable.is_secret())?;
        Some(self.evaluator().constant(default))
            .filter(Value::is_wholly_known)
            .map(|it| it.render(part_schema::DEFAULT_LENGTH))
    }

    /// The values that the first validation with a list of them allows for a part of the variable.
    pub fn validated_values(&self, owner: &'a LinkedModule, variable: &Declaration, part: VariablePart) -> Vec<Value> {
        let Some(block) = variable.block().filter(|_| !variable.is_secret()) else { return Vec::new() };
        let foreign = LazyCell::new(|| Evaluator::new(self.snapshot, owner, Inputs::Opaque));
        for condition in block.body.blocks_of("validation").filter_map(|it| it.body.attribute("condition")) {
            let value_at = |span: Span| {
                let evaluator = if owner.id == self.linked.id { self.evaluator() } else { &*foreign };
                let value = evaluator.value_within(&Item::Attribute(Arc::clone(condition)), span);
                value.filter(|value| !value.deep_marks().sensitive)
            };
            let listings = allowed::listings(&condition.value, variable.symbol.name(), part);
            let mut values = Vec::from_iter(listings.iter().filter_map(|it| values_of(it, value_at)).flatten());
            values.retain(|value| value.is_wholly_known() && !value.is_null() && value.ty().is_primitive());
            if !values.is_empty() {
                return values;
            }
        }
        Vec::new()
    }
}

fn values_of(listing: &Listing, value_at: impl Fn(Span) -> Option<Value>) -> Option<Vec<Value>> {
    Some(match *listing {
        Listing::One(span) => vec![value_at(span)?],
        Listing::Elements(span) => value_at(span)?.elements()?.to_vec(),
        Listing::Keys(span) => value_at(span)?.fields()?.keys().cloned().map(Value::string).collect(),
        Listing::Text(text) => vec![Value::string(text)],
    })
}
