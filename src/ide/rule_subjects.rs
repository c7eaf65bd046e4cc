//! What the names in a rule stand for, as far as the bundled schemas tell.

use super::place::{Place, part_schema};
use crate::rules::data::{TypeName, texts_in};
use crate::schema::AttributeSchema;
use crate::syntax::{Block, Expr, ExprKind, Name, Step};
use crate::value::Type;

/// How many local values are followed, one through the other. They may form a cycle.
const MAX_LOCAL_DEPTH: usize = 8;

/// The rule around a place.
#[derive(Clone, Copy)]
pub struct RuleSubjects<'p, 'a> {
    place: &'p Place<'a>,
    pub rule: &'a Block,
}

impl<'p, 'a> RuleSubjects<'p, 'a> {
    pub fn at(place: &'p Place<'a>) -> Option<Self> {
        Some(Self { place, rule: place.blocks.first().filter(|block| block.kind.name == "rule")? })
    }

    /// What the rule judges, for each of its types.
    pub fn instances(self) -> Vec<AttributeSchema> {
        self.texts("on").into_iter().filter_map(|text| instance_of(text)).collect()
    }

    /// What the expression may be, one schema for each type that it can come from.
    pub fn described(self, base: &Expr, steps: &[Step]) -> Vec<AttributeSchema> {
        self.described_within(base, steps, MAX_LOCAL_DEPTH)
    }

    /// The rule's own local values, and then those of its file.
    pub fn locals(self) -> impl Iterator<Item = (&'a Name, &'a Expr)> {
        let blocks = self.rule.body.blocks_of("locals").chain(self.place.file.body().blocks_of("locals"));
        blocks.flat_map(|locals| locals.body.attributes()).map(|local| (&local.name.name, &local.value))
    }

    fn described_within(self, base: &Expr, steps: &[Step], depth: usize) -> Vec<AttributeSchema> {
        let (starts, rest) = match (&base.kind, steps.split_first()) {
            (ExprKind::Variable(root), Some((name, rest))) if root == "local" && depth > 0 => {
                let is_named = |local: &Name| name.as_attribute().is_some_and(|name| name.name == *local);
                let value = self.locals().find(|(local, _)| is_named(local)).map(|(_, value)| value);
                (value.map(|value| self.described_within(value, &[], depth - 1)).unwrap_or_default(), rest)
            }
            (ExprKind::Variable(root), _) => (self.subject(root), steps),
            (ExprKind::Traversal { base, steps: own }, _) => (self.described_within(base, own, depth), steps),
            (ExprKind::Call(call), _) if call.function() == "target" => {
                let types = call.arguments.iter().skip(1).filter_map(Expr::as_str);
                (types.filter_map(|text| instance_of(text)).collect(), steps)
            }
            _ => return Vec::new(),
        };
        starts.into_iter().filter_map(|start| part_schema::after(start, rest)).collect()
    }

    fn subject(self, name: &str) -> Vec<AttributeSchema> {
        let paths = self.texts("block");
        match name {
            "self" => self.instances(),
            "other" if paths.is_empty() => self.instances(),
            "block" | "other" => {
                let instances = self.instances();
                paths.iter().flat_map(|path| instances.iter().filter_map(|outer| block_in(outer, path))).collect()
            }
            "each" => vec![part_schema::of_type(Type::object(["key", "value"].map(|name| (name.into(), Type::Any))))],
            _ => Vec::new(),
        }
    }

    fn texts(self, argument: &str) -> Vec<&'a Name> {
        let texts = self.rule.body.attribute(argument).and_then(|argument| texts_in(&argument.value));
        texts.into_iter().flatten().map(|(text, _)| text).collect()
    }
}

fn instance_of(type_name: &str) -> Option<AttributeSchema> {
    TypeName::parse(type_name).bundled_schema(&[]).map(part_schema::of_body)
}

fn block_in(outer: &AttributeSchema, dotted_path: &str) -> Option<AttributeSchema> {
    let outermost = outer.nested.as_ref()?.block.clone();
    dotted_path
        .split('.')
        .try_fold(outermost, |schema, kind| Some(schema.block_named(kind)?.block))
        .map(part_schema::of_body)
}
