//! Checks that a pack's blocks have the arguments of `schemas/language/pack.toml`, and that these go together.

use super::{Reader, problem};
use crate::schema::{BlockSchema, language, nearest};
use crate::syntax::{Block, Body, Item};

impl Reader<'_> {
    /// `owner` names the body in a message.
    pub(super) fn check_shape(&mut self, body: &Body, schema: &BlockSchema, owner: &str) {
        for item in body.items.iter() {
            let name = item.name();
            let (noun, known) = match item {
                Item::Attribute(_) => ("argument", Vec::from_iter(schema.attributes.keys())),
                Item::Block(_) => ("block", Vec::from_iter(schema.blocks.keys())),
            };
            if !known.contains(&&name.name) {
                let unknown = problem(name.span, format!("{owner} has no {noun} `{}`", name.name));
                self.problems.push(unknown.suggest(name.span, nearest(&name.name, known)));
            }
        }
        for stray in body.blocks_of("locals").flat_map(|locals| locals.body.blocks()) {
            self.complain(stray.kind.span, "`locals` holds only `NAME = VALUE`");
        }
    }

    pub(super) fn check_rule_shape(&mut self, rule: &Block) {
        let (body, schema) = (&rule.body, &language::pack_file().blocks["rule"].block);
        let earlier_problems = self.problems.len();
        self.check_shape(body, schema, "a rule");
        // After an unknown name, a missing argument is probably that same mistake.
        if self.problems.len() == earlier_problems {
            let required = schema.attributes.iter().filter(|(_, attribute)| attribute.required);
            let condition = body.attribute("same").is_none().then_some("fails");
            for name in required.map(|(name, _)| name.as_str()).chain(condition) {
                if body.attribute(name).is_none() {
                    self.complain(rule.header(), format!("this rule needs `{name}`"));
                }
            }
        }
        if let Some(overlaps) = body.attribute("overlaps").filter(|_| body.attribute("same").is_none()) {
            self.complain(overlaps.name.span, "`overlaps` needs `same`, which may be `[]`");
        }
        for (position, fix) in body.blocks_of("fix").enumerate() {
            self.check_shape(&fix.body, &schema.blocks["fix"].block, "a fix");
            let has = |name: &str| fix.body.attribute(name).is_some();
            if position > 0 {
                self.complain(fix.header(), "a rule has at most one fix");
            } else if has("to") == has("remove") || has("set") && has("remove") {
                self.complain(fix.header(), "a fix has either `to` or `remove`");
            } else if has("to") && !has("set") && body.attribute("at").is_none() {
                self.complain(fix.header(), "this fix needs `set`, since the rule has no `at`");
            }
        }
    }
}
