//! Evaluates the arguments and conditions that the language itself defines, for their faults alone.

use super::scope::Scope;
use super::{FaultKind, Inputs, Presence};
use crate::module::variables_behind;
use crate::schema::{BlockSchema, Usage};
use crate::syntax::{Block, Body, Expr, Item, on_one_line};

impl Scope<'_, '_> {
    /// The names in `evaluated` have been seen to already.
    pub fn check_language_body(&self, body: &Body, schema: &BlockSchema, evaluated: &[&str]) {
        for item in body.items.iter().filter(|item| !evaluated.contains(&item.name().name.as_str())) {
            match item {
                Item::Attribute(attribute) => {
                    let name = &attribute.name.name;
                    if let Some(described) = schema.attributes.get(name).filter(|found| found.usage == Usage::Value) {
                        let value = self.evaluate_as(&attribute.value, &described.ty, name);
                        if name == "condition" && described.required && value.is_null() {
                            let message = "a condition must be true or false, but this is null".to_owned();
                            self.refuse(FaultKind::InvalidValue, attribute.value.span, &value, message);
                        }
                    }
                }
                Item::Block(block) => {
                    if let Some(nested) = schema.blocks.get(&block.kind.name) {
                        self.check_language_body(&block.body, nested.body_for(block), &[]);
                        if matches!(block.kind.name.as_str(), "precondition" | "postcondition") {
                            self.check_condition(block);
                        }
                    }
                }
            }
        }
    }

    /// One that fails for the defaults alone, or in a block that may not exist, is there to catch just that case.
    fn check_condition(&self, Block { kind, body, .. }: &Block) {
        let Some(condition) = body.attribute("condition").map(|condition| &condition.value) else { return };
        let module = self.evaluator.module();
        let reads_value_file = || {
            !module.automatic_values.is_empty()
                && variables_behind(module, condition.span, false)
                    .iter()
                    .any(|it| module.automatic_values.contains_key(it))
        };
        if self.presence != Presence::Certain
            || matches!(self.evaluator.inputs, Inputs::Defaults) && !reads_value_file()
        {
            return;
        }
        let holds = self.evaluate(condition);
        if holds.as_bool() == Some(false) && !module.references_in(condition.span).is_empty() {
            let reason = body.attribute("error_message").and_then(|message| self.error_message(&message.value));
            let message =
                format!("the {} fails{}", kind.name, reason.map(|reason| format!(": {reason}")).unwrap_or_default());
            self.refuse(FaultKind::InvalidValue, condition.span, &holds, message);
        }
    }

    /// A condition's `error_message` on one line. `None` if it is not known or is sensitive.
    pub fn error_message(&self, expr: &Expr) -> Option<String> {
        let message = self.evaluate(expr);
        let text = message.as_str().filter(|_| !message.marks.sensitive)?;
        Some(on_one_line(text))
    }
}
