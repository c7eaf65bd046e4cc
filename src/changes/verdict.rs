//! Decides what happens to one instance of today.

use super::Certainty::{self, Maybe, No, Yes};
use super::arguments::{Difference, PathStep, Walk};
use super::comparison::Comparison;
use super::inventory::Entry;
use super::unknowns::Effect;
use super::{Action, Address, Reason};
use crate::eval::{Argument, Secrets, suggests_secret};
use crate::value::{Type, Value};

/// A longer value is cut.
const MAX_SHOWN: usize = 80;
/// How many verdicts, or comparisons of data sources, may wait on one another. It bounds the stack.
pub(super) const MAX_WAITING: usize = 500;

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
        let (action, certainty) = match reasons.first() {
            None if !entry.is_managed() && self.reads_an_edit(entry) => (Action::Update, Maybe),
            None => (Action::Keep, Yes),
            Some(first) if first.replaces > No => (Action::Replace, first.replaces),
            Some(first) => (Action::Update, first.differs),
        };
        Verdict { action, certainty, reasons }
    }

    /// Whether an argument is the path of an edited file, or of a folder with one.
    pub fn reads_an_edit(&self, entry: &Entry) -> bool {
        entry.view.block.arguments.iter().any(|it| it.value.as_path().is_some() && self.leads_to_an_edit(&it.value))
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

    pub fn address_of(&self, effect: Effect) -> Option<Address> {
        Some(self.after.instances[effect.follows?].address.clone())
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
        let rest = || String::from_iter(['…'].into_iter().chain(text.chars().skip(shared - MAX_SHOWN / 4)));
        Value::string(if is_cut { rest() } else { text.to_owned() }).render(MAX_SHOWN)
    };
    (render(old_text), render(new_text))
}
