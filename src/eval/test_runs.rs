//! Evaluates the expressions of a test file: the values that it gives, and its assertions about a module.

use std::collections::BTreeMap;

use super::scope::Scope;
use super::{Evaluator, Presence};
use crate::module::{Symbol, Target};
use crate::schema::language;
use crate::syntax::{Block, Expr, Name, Span};
use crate::value::{Type, Value};

/// What a test knows at some point, beside its module. All else is opaque.
#[derive(Clone, Default)]
pub struct TestValues {
    pub variables: BTreeMap<Name, Value>,
    /// The outputs of each earlier run, as one object.
    pub runs: BTreeMap<Name, Value>,
}

impl<'a> Evaluator<'a> {
    /// A value outside the assertions.
    pub fn value_in_test(&self, expr: &Expr, known: &TestValues) -> Value {
        self.test_scope(expr.span, known, |symbol| known.variables.get(symbol.name()).cloned()).evaluate(expr)
    }

    /// Evaluates an `assert` block about this module, and returns its condition.
    pub fn assertion(&self, assert: &Block, known: &TestValues) -> Option<Value> {
        let scope = self.test_scope(assert.span, known, |symbol| Some(self.value(self.module().declaration(symbol)?)));
        let schema = &language::test_file().blocks["run"].block.blocks["assert"].block;
        scope.check_language_body(&assert.body, schema, &["condition"]);
        Some(scope.evaluate_as(&assert.body.attribute("condition")?.value, &Type::Bool, "condition"))
    }

    /// `var`, `output` and `run` get just the names that the text at `span` reads, since other rules judge those names.
    fn test_scope(&self, span: Span, known: &TestValues, value_of: impl Fn(&Symbol) -> Option<Value>) -> Scope<'_, 'a> {
        let references = self.snapshot.file(span.file).map_or(&[][..], |file| file.references_in(span));
        let [mut variables, mut outputs, mut runs] = [const { BTreeMap::new() }; 3];
        let mut is_open = false;
        for reference in references {
            let (values, name, value) = match &reference.target {
                Target::Symbol(symbol @ Symbol::Variable(name)) => (&mut variables, name, value_of(symbol)),
                Target::Symbol(symbol @ Symbol::Output(name)) => (&mut outputs, name, value_of(symbol)),
                Target::Run(name) => (&mut runs, name, known.runs.get(name).cloned()),
                target => {
                    // With a computed name, as in `var["a"]`, any of them may be read.
                    is_open |= matches!(target, Target::Incomplete(_));
                    continue;
                }
            };
            values.insert(name.clone(), value.unwrap_or(Value::opaque(Type::Any)));
        }
        let mut scope = Scope::new(self);
        for (root, fields) in [("var", variables), ("output", outputs), ("run", runs)] {
            let value = if is_open { Value::opaque(Type::Any) } else { Value::object(fields) };
            scope = scope.within(Presence::Certain, Some((root.into(), value)));
        }
        scope
    }
}
