//! Lists what an edit bears on, but whose effect the code does not tell.

use std::collections::BTreeSet;

use super::comparison::Comparison;
use super::inventory::{ClosedCall, Inventory};
use super::{Action, Address, Unjudged};

impl Comparison<'_, '_> {
    pub fn unjudged(&self) -> BTreeSet<Unjudged> {
        let mut unjudged = BTreeSet::new();
        let mut add =
            |subject: &Address, reason| _ = unjudged.insert(Unjudged { subject: subject.to_string(), reason });
        for (address, earlier, later) in self.paired(&self.before.closed_calls, &self.after.closed_calls) {
            self.doubt_about_call(earlier, later).into_iter().for_each(|reason| add(&address, reason));
        }
        for (address, earlier, later) in self.paired(&self.before.open_repetitions, &self.after.open_repetitions) {
            let is_same = earlier.zip(later).is_some_and(|(earlier, later)| self.is_same(earlier, later));
            let has_others = |side: &Inventory| side.instances.iter().any(|entry| entry.address.may_lie_in(&address));
            if !is_same && has_others(&self.before) && has_others(&self.after) {
                add(&address, "its `count` or `for_each` changes and is not known, so instances may come or go");
            }
        }
        for (position, entry) in self.after.instances.iter().enumerate() {
            let is_provider = entry.view.resource.kind().is_none();
            if is_provider && self.verdict(position).is_some_and(|verdict| verdict.action == Action::Update) {
                add(
                    &entry.address,
                    "this provider's settings change, and another region or account means other objects",
                );
            }
        }
        if self.before.modules.values().take(1).chain([&self.root]).any(|root| root.is_cut_short()) {
            add(&Address::default(), "a cycle or a limit has left some values unread");
        }
        unjudged
    }

    fn doubt_about_call(&self, earlier: Option<&ClosedCall>, later: Option<&ClosedCall>) -> Option<&'static str> {
        let (earlier, later) = match (earlier, later) {
            (Some(earlier), Some(later)) => (earlier, later),
            (Some(_), None) => {
                return Some("it called a module that is not at hand, and all that this made may be deleted");
            }
            _ => return Some("it now calls a module that is not at hand"),
        };
        if earlier.origin != later.origin {
            return Some("its `source` or `version` changes, and the module is not at hand");
        }
        let are_kept = self.are_same_arguments(earlier.arguments, later.arguments);
        (!are_kept).then_some("its arguments change, and the module is not at hand")
    }
}
