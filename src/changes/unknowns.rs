//! Whether the plan lacks a value because an instance that it is read from is created, replaced or read anew.
//! That is how one replacement brings about the next.

use super::Action;
use super::Certainty::{self, Maybe, No};
use super::comparison::Comparison;
use super::values::{parts_of, start_of};
use crate::value::{InstanceId, Supplier, Traced, Value};

#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub certainty: Certainty,
    /// The instance of today whose change is the cause.
    pub follows: Option<usize>,
}

impl Effect {
    pub fn at_most(self, certainty: Certainty) -> Self {
        Self { certainty: self.certainty.min(certainty), ..self }
    }

    /// The first of the most certain.
    pub fn surest(effects: impl IntoIterator<Item = Self>) -> Self {
        effects
            .into_iter()
            .fold(Self::default(), |best, next| if next.certainty > best.certainty { next } else { best })
    }
}

impl Comparison<'_, '_> {
    /// Whether a value of today's version has a part that another instance's change makes unknown.
    pub fn unknown_in(&self, value: &Value) -> Effect {
        if value.pending_type().is_none() {
            return Effect::surest(parts_of(value).map(|part| self.unknown_in(&part)));
        }
        let Some(start) = start_of(value) else { return Effect::default() };
        match &start.supplier {
            Supplier::Computed(step) if start.path.is_empty() => self.unknown_through(step),
            Supplier::Computed(step) => self.unknown_through(step).at_most(Maybe),
            Supplier::Instance(id) => self.unknown_attribute(*id, start.attribute()),
            Supplier::OneOf(id, _) | Supplier::Instances(id) => {
                self.unknown_attribute(*id, start.attribute()).at_most(Maybe)
            }
            _ => Effect::default(),
        }
    }

    fn unknown_through(&self, step: &Traced) -> Effect {
        if let Some(known) = self.memos.unknowns.borrow().get(step) {
            return *known;
        }
        let of_inputs = Effect::surest(step.0.inputs.iter().map(|input| self.unknown_in(input)));
        let effect = if step.0.is_strict { of_inputs } else { of_inputs.at_most(Maybe) };
        self.memos.unknowns.borrow_mut().insert(step.clone(), effect);
        effect
    }

    fn unknown_attribute(&self, id: InstanceId, attribute: Option<&str>) -> Effect {
        self.after.by_id.get(&id).map(|&position| self.unknown_at(position, attribute)).unwrap_or_default()
    }

    /// Without an `attribute`, the whole instance is read.
    pub fn unknown_at(&self, position: usize, attribute: Option<&str>) -> Effect {
        let Some(verdict) = self.verdict(position) else { return Effect::default() };
        let entry = &self.after.instances[position];
        let schema = entry.view.resource.schema.as_ref().and_then(|it| it.block.attributes.get(attribute?));
        let facts = schema.and_then(|schema| schema.facts.as_deref());
        let is_made_at_apply = schema.is_some_and(|it| it.is_read_only() || attribute == Some("id"))
            && !facts.is_some_and(|facts| facts.predicted);
        // The plan fills in a default, so it is known.
        let has_default = facts.is_some_and(|facts| facts.default.is_some());
        let may_be_made_at_apply = schema.is_none_or(|schema| schema.computed && !has_default);
        let is_changed = |name: &str| verdict.reasons.iter().any(|reason| reason.starts_at(name));
        let certainty = match verdict.action {
            Action::Keep | Action::Forget | Action::Delete => No,
            // A data source that is new is compared as a value. One that asks something else may get another answer.
            Action::Create if !entry.is_managed() => No,
            _ if !entry.is_managed() => Maybe,
            Action::Create | Action::Replace if is_made_at_apply => verdict.certainty,
            Action::Create | Action::Replace if may_be_made_at_apply => Maybe,
            // A cloud's plan hook makes such an attribute unknown only on some updates.
            Action::Update if facts.is_some_and(|facts| facts.follows_update) => {
                let is_exact = entry.view.block.schema.as_ref().is_some_and(|schema| schema.traits.compares_exactly);
                if is_exact { verdict.certainty } else { Maybe }
            }
            _ if attribute.is_none_or(is_changed) => Maybe,
            _ => No,
        };
        Effect { certainty, follows: (certainty > No).then_some(position) }
    }
}
