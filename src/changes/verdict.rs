//! Decides what happens to one instance of today.

use super::Certainty::{self, Maybe, No, Yes};
use super::address::{Segment, SegmentKey};
use super::arguments::{Difference, PathStep, Walk, lifecycle_list};
use super::comparison::Comparison;
use super::inventory::Entry;
use super::unknowns::Effect;
use super::{Action, Address, Reason};
use crate::eval::{Argument, Secrets, suggests_secret};
use crate::module::{Target, parse_target};
use crate::syntax::{Expr, ExprKind, Name, Step, StepKind};
use crate::value::{Type, Value};

const TRIGGERS: &str = "replace_triggered_by";
/// A longer value is cut.
const MAX_SHOWN: usize = 80;
/// How many verdicts may wait on one another. It bounds the stack.
const MAX_WAITING: usize = 500;

pub(super) struct Verdict {
    pub action: Action,
    pub certainty: Certainty,
    /// Those that replace come first.
    pub reasons: Vec<Reason>,
}

impl Reason {
    pub(super) fn starts_at(&self, argument: &str) -> bool {
        matches!(self.path.first(), Some(PathStep::Name(name)) if name == argument)
    }
}

impl<'e, 'a> Comparison<'e, 'a> {
    /// `None` within a cycle, which Terraform would refuse.
    pub fn verdict(&self, position: usize) -> Option<&Verdict> {
        let (memo, waiting) = (&self.memos.verdicts[position], &self.memos.waiting);
        if memo.get().is_some() || waiting.borrow().len() >= MAX_WAITING || !waiting.borrow_mut().insert(position) {
            return memo.get();
        }
        let verdict = self.decide(position);
        waiting.borrow_mut().remove(&position);
        Some(memo.get_or_init(|| verdict))
    }

    fn decide(&self, position: usize) -> Verdict {
        let entry = &self.after.instances[position];
        let Some(earlier) = self.predecessors[position].map(|earlier| &self.before.instances[earlier]) else {
            let action = match entry.evaluator.is_imported(&entry.view.resource.symbol) {
                _ if self.before.may_hide(&entry.address) => Action::Keep,
                true => Action::Import,
                false => Action::Create,
            };
            return Verdict { action, certainty: Yes, reasons: Vec::new() };
        };
        let differences = Walk::differences(self, earlier.view.block, entry.view.block);
        let mut reasons = Vec::from_iter(differences.into_iter().map(|it| self.reason_for(it, earlier, entry)));
        reasons.extend(self.trigger_of(entry));
        reasons.sort_by_key(|reason| std::cmp::Reverse((reason.replaces, reason.differs)));
        let reads_an_edit = || {
            entry.view.block.arguments.iter().any(|it| it.value.as_path().is_some() && self.leads_to_an_edit(&it.value))
        };
        let (action, certainty) = match reasons.first() {
            None if !entry.is_managed() && reads_an_edit() => (Action::Update, Maybe),
            None => (Action::Keep, Yes),
            Some(first) if first.replaces > No => (Action::Replace, first.replaces),
            Some(first) => (Action::Update, first.differs),
        };
        Verdict { action, certainty, reasons }
    }

    fn reason_for(&self, difference: Difference<'e>, earlier: &Entry<'e, 'a>, later: &Entry<'e, 'a>) -> Reason {
        let Difference { path, effect, replaces, arguments, span } = difference;
        let is_named_like_a_secret =
            path.iter().any(|step| matches!(step, PathStep::Name(name) if suggests_secret(name)));
        let values = arguments.filter(|_| !is_named_like_a_secret).and_then(|(old, new)| {
            let old = showable_value(old, self.secrets.0.as_ref()?)?;
            if effect.follows.is_some() && effect.certainty == Yes {
                return Some((old.render(MAX_SHOWN), "(known after apply)".to_owned()));
            }
            Some(side_by_side(&old, &showable_value(new, &self.secrets.1)?))
        });
        let sources = match arguments.and_then(|(_, new)| new).filter(|_| replaces > No && effect.follows.is_none()) {
            Some(argument) => self.sources_of(argument, earlier, later),
            None => Vec::new(),
        };
        Reason { path, differs: effect.certainty, replaces, values, follows: self.address_of(effect), span, sources }
    }

    fn address_of(&self, effect: Effect) -> Option<Address> {
        Some(self.after.instances[effect.follows?].address.clone())
    }

    fn trigger_of(&self, entry: &Entry<'e, 'a>) -> Option<Reason> {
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
        let instances = entry.evaluator.resource(declaration)?.instances.iter();
        let positions =
            instances.filter_map(|it| self.after.by_id.get(&entry.evaluator.instance_id(declaration, it.index)));
        let is_meant = |position: &&usize| {
            key == SegmentKey::Open
                || self.after.instances[**position].address.0.last().is_some_and(|last| last.key == key)
        };
        let most = if rest.len() > 1 { Maybe } else { Yes };
        Some(Effect::surest(positions.filter(is_meant).filter_map(|&it| self.firing(it, attribute))).at_most(most))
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

/// `None` for a collection, and for what is not known or has to stay hidden.
fn showable_value(argument: Option<&Argument>, secrets: &Secrets) -> Option<Value> {
    let Some(Argument { value, syntax }) = argument else { return Some(Value::null(Type::Any)) };
    let is_plain = value.pending_type().is_none() && value.outline().is_primitive();
    let is_hidden = || {
        secrets.with_outside_secrets_marked(value).marks.sensitive
            || value.origin.into_iter().chain([syntax.value.span]).any(|span| secrets.touch(span))
    };
    (is_plain && !is_hidden()).then(|| value.clone())
}

/// Long texts are shown from a little before their first difference.
fn side_by_side(old: &Value, new: &Value) -> (String, String) {
    let Some((old_text, new_text)) = old.as_str().zip(new.as_str()) else {
        return (old.render(MAX_SHOWN), new.render(MAX_SHOWN));
    };
    let shared = old_text.chars().zip(new_text.chars()).take_while(|(old, new)| old == new).count();
    let is_cut = old_text.len().max(new_text.len()) > MAX_SHOWN && shared > MAX_SHOWN / 2;
    let render = |text: &str| {
        match is_cut {
            true => {
                Value::string(String::from_iter(['…'].into_iter().chain(text.chars().skip(shared - MAX_SHOWN / 4))))
            }
            false => Value::string(text),
        }
        .render(MAX_SHOWN)
    };
    (render(old_text), render(new_text))
}
