//! Compares the bodies of two instances as their provider would, and tells which differences force a replacement.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Certainty::{self, Maybe, No, Yes};
use super::comparison::Comparison;
use super::equivalence::{exact_difference, is_zero, loose_difference};
use super::unknowns::Effect;
use crate::eval::{Argument, BlockValue, Presence};
use crate::module::IgnoredChanges;
use crate::schema::{AttributeSchema, Facts, Nesting};
use crate::syntax::{Name, Span};
use crate::value::functions::decode_outline;
use crate::value::{Kind, Type, Value, convert};

/// Matching the blocks of two sets takes quadratic time, so no block is held against more than this many.
const MAX_MATCHED: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Name(Name),
    Index(usize),
}

/// `network_interface[0].subnet_id`
pub fn shown_path(path: &[PathStep]) -> String {
    let step = |step: &PathStep| match step {
        PathStep::Name(name) => format!(".{name}"),
        PathStep::Index(index) => format!("[{index}]"),
    };
    path.iter().map(step).collect::<String>().trim_start_matches('.').to_owned()
}

/// An argument or a kind of block that differs.
pub(super) struct Difference<'e> {
    pub path: Vec<PathStep>,
    pub effect: Effect,
    pub replaces: Certainty,
    pub arguments: Option<(Option<&'e Argument>, Option<&'e Argument>)>,
    pub span: Span,
}

/// Walks two bodies side by side.
pub(super) struct Walk<'c, 'e, 'a> {
    comparison: &'c Comparison<'e, 'a>,
    ignored: IgnoredChanges,
    compares_exactly: bool,
    path: Vec<PathStep>,
}

impl<'c, 'e, 'a> Walk<'c, 'e, 'a> {
    pub fn differences(
        comparison: &'c Comparison<'e, 'a>,
        before: &'e BlockValue,
        after: &'e BlockValue,
    ) -> Vec<Difference<'e>> {
        let compares_exactly = after.schema.as_ref().is_some_and(|schema| schema.traits.compares_exactly);
        Self { comparison, ignored: IgnoredChanges::of(&after.syntax), compares_exactly, path: Vec::new() }
            .bodies(before, after)
    }

    fn bodies(&mut self, before: &'e BlockValue, after: &'e BlockValue) -> Vec<Difference<'e>> {
        let arguments: BTreeSet<&Name> = before.arguments.iter().chain(&after.arguments).map(Argument::name).collect();
        let kinds: BTreeSet<&Name> = before.blocks.iter().chain(&after.blocks).map(|block| &block.kind).collect();
        let mut found = Vec::new();
        for name in arguments.union(&kinds) {
            self.path.push(PathStep::Name(Name::clone(name)));
            match kinds.contains(name) {
                _ if self.ignores(None) => {}
                true => found.extend(self.blocks(name, before, after)),
                false => found.extend(self.argument(name, before, after)),
            }
            self.path.pop();
        }
        found
    }

    /// Whether `ignore_changes` covers the path at hand, or one key below it.
    fn ignores(&self, key: Option<&Name>) -> bool {
        let names = self.path.iter().filter_map(|step| if let PathStep::Name(name) = step { Some(name) } else { None });
        self.ignored.covers(&Vec::from_iter(names.chain(key).map(Name::as_str)))
    }

    fn argument(&self, name: &Name, before: &'e BlockValue, after: &'e BlockValue) -> Option<Difference<'e>> {
        let given = |block: &'e BlockValue| block.argument(name).filter(|argument| !argument.value.is_null());
        let (old, new) = (given(before), given(after));
        let schema = after.schema.as_ref().and_then(|schema| schema.attributes.get(name));
        let facts = schema.and_then(|schema| schema.facts.as_deref());
        let default = schema.and_then(default_of);
        let is_left_to_provider = default.is_none() && schema.is_some_and(|schema| schema.computed);
        if schema.is_some_and(|schema| schema.write_only) || new.is_none() && is_left_to_provider {
            return None;
        }
        let value_of = |argument: Option<&Argument>| {
            let value = argument.map(|argument| argument.value.clone()).or(default.clone());
            self.without_ignored_keys(value.unwrap_or(Value::null(Type::Any)))
        };
        let (earlier, later) = (value_of(old), value_of(new));
        let mut differs = self.as_provider_sees(&earlier, &later, facts);
        let may_have_default = default.is_none() && facts.is_some_and(|facts| facts.has_default_elsewhere);
        if old.is_none() && is_left_to_provider || (old.is_none() || new.is_none()) && may_have_default {
            // The provider may have chosen this very value.
            differs = differs.min(Maybe);
        }
        let effect = Effect::surest([Effect { certainty: differs, follows: None }, self.comparison.unknown_in(&later)]);
        let replaces = effect.certainty.min(replacement_by(facts).max(schema.map_or(No, replacement_within)));
        let span = after.argument(name).map_or(after.header(), Argument::name_span);
        (effect.certainty > No).then(|| Difference {
            path: self.path.clone(),
            effect,
            replaces,
            arguments: Some((old, new)),
            span,
        })
    }

    fn without_ignored_keys(&self, mut value: Value) -> Value {
        if let Kind::Map(_, fields) | Kind::Object(fields) = &mut value.kind
            && !self.ignored.is_empty()
        {
            Arc::make_mut(fields).retain(|key, _| !self.ignores(Some(key)));
        }
        value
    }

    fn as_provider_sees(&self, before: &Value, after: &Value, facts: Option<&Facts>) -> Certainty {
        match self.comparison.difference(before, after) {
            No => No,
            difference if self.compares_exactly => difference.min(exact_difference(before, after)),
            difference => difference.min(loose_difference(before, after, facts)),
        }
    }

    fn blocks(&mut self, kind: &Name, before: &'e BlockValue, after: &'e BlockValue) -> Vec<Difference<'e>> {
        let of = |parent: &'e BlockValue| {
            Vec::from_iter(parent.blocks_of(kind).filter(|it| it.presence != Presence::Absent))
        };
        let (mut earlier, mut later) = (of(before), of(after));
        let nested = after.schema.as_ref().and_then(|schema| schema.block_named(kind));
        let is_set = nested.as_ref().is_some_and(|nested| nested.nesting == Nesting::Set);
        let of_kind = replacement_by(nested.as_ref().and_then(|nested| nested.facts.as_deref()));
        let are_both_written = !earlier.is_empty() && !later.is_empty();
        if is_set {
            self.drop_equal_pairs(&mut earlier, &mut later);
        }
        let mut found = Vec::new();
        for (index, (old, new)) in earlier.iter().zip(&later).enumerate() {
            self.path.extend((!is_set).then_some(PathStep::Index(index)));
            let mut inner = self.pair(old, new, of_kind);
            self.path.truncate(self.path.len() - usize::from(!is_set));
            // Any change makes an element of a set another element, and we have only guessed which two go together.
            for difference in inner.iter_mut().filter(|_| is_set) {
                difference.replaces = difference.replaces.min(Maybe).max(of_kind.min(difference.effect.certainty));
            }
            found.append(&mut inner);
        }
        let extra = Vec::from_iter(earlier.iter().skip(later.len()).chain(later.iter().skip(earlier.len())));
        if !extra.is_empty() {
            // A provider may fill in blocks of a kind that is not written at all.
            let is_sure = extra.iter().any(|block| block.presence == Presence::Certain);
            let certainty = if is_sure { Yes } else { Maybe };
            let replaces = of_kind.min(if are_both_written { certainty } else { Maybe });
            let replaces =
                replaces.max(if extra.iter().any(|block| sets_a_replacing_argument(block)) { Maybe } else { No });
            let span = later.last().map_or(after.header(), |block| block.header());
            let effect = Effect { certainty, follows: None };
            found.push(Difference { path: self.path.clone(), effect, replaces, arguments: None, span });
        }
        found
    }

    fn pair(&mut self, old: &'e BlockValue, new: &'e BlockValue, of_kind: Certainty) -> Vec<Difference<'e>> {
        let mut found = self.bodies(old, new);
        let count_differs = match (&old.open_collection, &new.open_collection) {
            (None, None) => return found,
            (Some(old), Some(new)) => self.comparison.difference(old, new) > No,
            _ => true,
        };
        // The placeholder of a `dynamic` block may stand for none.
        for difference in &mut found {
            (difference.effect, difference.replaces) =
                (difference.effect.at_most(Maybe), difference.replaces.min(Maybe));
        }
        if count_differs {
            let (effect, replaces) = (Effect { certainty: Maybe, follows: None }, of_kind.min(Maybe));
            found.push(Difference { path: self.path.clone(), effect, replaces, arguments: None, span: new.header() });
        }
        found
    }

    fn drop_equal_pairs(&mut self, earlier: &mut Vec<&'e BlockValue>, later: &mut Vec<&'e BlockValue>) {
        later.retain(|new| {
            let equal = earlier.iter().take(MAX_MATCHED).position(|old| self.pair(old, new, No).is_empty());
            equal.inspect(|&position| _ = earlier.remove(position)).is_none()
        });
    }
}

fn replacement_by(facts: Option<&Facts>) -> Certainty {
    match facts {
        Some(facts) if facts.may_replace => Maybe,
        Some(facts) if facts.forces_replacement == Some(true) => Yes,
        _ => No,
    }
}

/// The fields of a nested attribute are not compared one by one, so a field that replaces only may do so.
fn replacement_within(schema: &AttributeSchema) -> Certainty {
    let fields = schema.nested.iter().flat_map(|nested| nested.block.attributes.values());
    fields
        .map(|field| replacement_by(field.facts.as_deref()).max(replacement_within(field)).min(Maybe))
        .max()
        .unwrap_or(No)
}

fn sets_a_replacing_argument(block: &BlockValue) -> bool {
    let replaces = |argument: &Argument| {
        !is_zero(&argument.value)
            && replacement_by(block.attribute_schema(argument).and_then(|it| it.facts.as_deref())) > No
    };
    block.arguments.iter().any(replaces) || block.blocks.iter().any(sets_a_replacing_argument)
}

fn default_of(schema: &AttributeSchema) -> Option<Value> {
    convert(&decode_outline(schema.facts.as_ref()?.default.as_ref()?, None).ok()?, &schema.ty).ok()
}
