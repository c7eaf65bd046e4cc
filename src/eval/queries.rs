//! Evaluates the `list` blocks of query files.

use super::Evaluator;
use super::repetition::assemble;
use super::scope::Scope;
use crate::module::Declaration;
use crate::schema::language;
use crate::value::{Type, Value};

impl Evaluator<'_> {
    /// Evaluates the block for its faults. Only the provider can tell what each instance finds.
    pub(super) fn list_value(&self, declaration: &Declaration) -> Value {
        let Some(block) = declaration.block().filter(|_| self.module_instance.call.is_none()) else {
            return Value::opaque(Type::Any);
        };
        let (repetition, iterations) = Scope::new(self).expand(block);
        let schema = &language::query_file().blocks["list"].block;
        let instances = iterations.into_iter().map(|iteration| {
            iteration.scope.check_language_body(&block.body, schema, &["count", "for_each", "config"]);
            iteration.scope.check_config(block);
            (iteration.key, iteration.presence, Value::opaque(Type::Any))
        });
        assemble(repetition.as_ref(), instances, Type::Any)
    }
}
