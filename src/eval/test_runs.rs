//! Evaluates the expressions of a test file: the values that it gives, and its assertions about a module.

use std::collections::BTreeMap;

use super::scope::Scope;
use super::{Evaluator, Presence};
use crate::module::{Reference, Symbol, Target};
use crate::schema::language;
use crate::syntax::{Block, Expr, Name, Span};
use crate::value::{Type, Value};

impl<'a> Evaluator<'a> {
    /// A value outside the assertions. Of the variables that it reads, those that are not `known` are opaque.
    pub fn value_in_test(&self, expr: &Expr, known: &BTreeMap<Name, Value>) -> Value {
        self.test_scope(expr.span, |symbol| known.get(symbol.name()).cloned()).evaluate(expr)
    }

    /// Evaluates an `assert` block about this module, and returns its condition.
    pub fn assertion(&self, assert: &Block) -> Option<Value> {
        let scope = self.test_scope(assert.span, |symbol| Some(self.value(self.module().declaration(symbol)?)));
        let schema = &language::test_file().blocks["run"].block.blocks["assert"].block;
        scope.check_language_body(&assert.body, schema, &["condition"]);
        Some(scope.evaluate_as(&assert.body.attribute("condition")?.value, &Type::Bool, "condition"))
    }

    /// `var` and `output` get just the names that the text at `span` reads, since other rules judge those names.
    fn test_scope(&self, span: Span, value_of: impl Fn(&Symbol) -> Option<Value>) -> Scope<'_, 'a> {
        let references = self.snapshot.file(span.file).map_or(&[][..], |file| file.references_in(span));
        let (mut variables, mut outputs) = (BTreeMap::new(), BTreeMap::new());
        for symbol in references.iter().filter_map(Reference::symbol) {
            let (values, name) = match symbol {
                Symbol::Variable(name) => (&mut variables, name),
                Symbol::Output(name) => (&mut outputs, name),
                _ => continue,
            };
            values.entry(name.clone()).or_insert_with(|| value_of(symbol).unwrap_or(Value::opaque(Type::Any)));
        }
        // With a computed name, as in `var["a"]`, any of them may be read.
        let is_open = references.iter().any(|reference| matches!(reference.target, Target::Incomplete(_)));
        let object = |fields| if is_open { Value::opaque(Type::Any) } else { Value::object(fields) };
        let bindings = [("var", object(variables)), ("output", object(outputs)), ("run", Value::opaque(Type::Any))];
        bindings
            .into_iter()
            .fold(Scope::new(self), |scope, (name, value)| scope.within(Presence::Certain, Some((name.into(), value))))
    }
}
