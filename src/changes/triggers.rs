//! Whether an instance's `replace_triggered_by` fires.

use super::Certainty::{Maybe, No, Yes};
use super::address::{Segment, SegmentKey};
use super::comparison::Comparison;
use super::inventory::Entry;
use super::lifecycle::lifecycle_list;
use super::unknowns::Effect;
use super::{Action, Address, PathStep, Reason};
use crate::eval::Evaluator;
use crate::module::{Declaration, Target, parse_target};
use crate::syntax::{Expr, ExprKind, Name, Step, StepKind};

const TRIGGERS: &str = "replace_triggered_by";

impl<'e, 'a> Comparison<'e, 'a> {
    pub fn trigger_of(&self, entry: &Entry<'e, 'a>) -> Option<Reason> {
        let triggers = lifecycle_list(&entry.view.resource.syntax, TRIGGERS);
        let fired = triggers.iter().filter_map(|trigger| Some((trigger.span, self.effect_of_trigger(trigger, entry)?)));
        let (span, effect) =
            fired.filter(|(_, effect)| effect.certainty > No).max_by_key(|(_, effect)| effect.certainty)?;
        let (path, follows) = (vec![PathStep::Name(TRIGGERS.into())], self.address_of(effect));
        Some(Reason {
            path,
            differs: effect.certainty,
            replaces: effect.certainty,
            values: None,
            follows,
            span,
            sources: Vec::new(),
        })
    }

    /// A trigger fires when its instance is updated or replaced. One that names an attribute also needs that to change.
    fn effect_of_trigger(&self, trigger: &Expr, entry: &Entry<'e, 'a>) -> Option<Effect> {
        let (root, steps) = trigger.as_reference()?;
        let (Target::Symbol(symbol), used) = parse_target(&root.name, steps) else { return None };
        let (key, rest) = match steps[used..].split_first() {
            Some((Step { kind: StepKind::Index(index), .. }, rest)) => {
                (key_of_trigger(index, entry.address.0.last()?), rest)
            }
            _ => (SegmentKey::Open, &steps[used..]),
        };
        let attribute = rest.first().and_then(Step::as_attribute).map(|attribute| &attribute.name);
        let declaration = entry.evaluator.module().declaration(&symbol)?;
        let effect = match key {
            SegmentKey::Open => self.firing_of_any(entry.evaluator, declaration, attribute)?,
            key => {
                let (_, module) = entry.address.0.split_last()?;
                let address = Address(module.to_vec()).joined(Segment { name: symbol.to_string().into(), key });
                let is_sibling =
                    |position: &&usize| std::ptr::eq(self.after.instances[**position].evaluator, entry.evaluator);
                let positions = self.after.positions_at(&address).iter().filter(is_sibling);
                Effect::surest(positions.filter_map(|&position| self.firing(position, attribute)))
            }
        };
        // The part of an attribute that the trigger names may have stayed the same.
        Some(effect.at_most(if rest.len() > 1 { Maybe } else { Yes }))
    }

    fn firing_of_any(
        &self,
        module: &Evaluator<'a>,
        declaration: &Declaration,
        attribute: Option<&Name>,
    ) -> Option<Effect> {
        let memo_key = (module.instance_id(declaration, 0), attribute.cloned());
        if let Some(known) = self.memos.triggers.borrow().get(&memo_key) {
            return Some(*known);
        }
        let ids = module.resource(declaration)?.instances.iter().map(|it| module.instance_id(declaration, it.index));
        let effect = Effect::surest(ids.filter_map(|id| self.firing(*self.after.by_id.get(&id)?, attribute)));
        self.memos.triggers.borrow_mut().insert(memo_key, effect);
        Some(effect)
    }

    fn firing(&self, position: usize, attribute: Option<&Name>) -> Option<Effect> {
        let verdict = self.verdict(position).filter(|it| matches!(it.action, Action::Update | Action::Replace))?;
        let reasons = verdict.reasons.iter().filter(|reason| attribute.is_none_or(|name| reason.starts_at(name)));
        let of_arguments = reasons.map(|reason| reason.differs).max().unwrap_or(No);
        let of_result = attribute.map_or(No, |name| self.unknown_at(position, Some(name)).certainty);
        Some(Effect { certainty: of_arguments.max(of_result), follows: Some(position) })
    }
}

/// The key in a trigger is a literal, or else the instance's own.
fn key_of_trigger(key: &Expr, own: &Segment) -> SegmentKey {
    match (&key.kind, key.as_reference()) {
        (ExprKind::Number(digits), _) => digits.parse().map_or(SegmentKey::Open, SegmentKey::Index),
        (ExprKind::String(name), _) => SegmentKey::Name(name.clone()),
        (_, Some(_)) => own.key.clone(),
        _ => SegmentKey::Open,
    }
}
