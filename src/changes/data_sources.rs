//! Recognises a data source that is renamed or put into a module.
//!
//! It needs no `moved` block, so it is matched by its question: its type, its provider configuration and its body.

use super::address::Address;
use super::comparison::Comparison;
use super::inventory::{Entry, Inventory};
use super::verdict::MAX_WAITING;
use crate::eval::BlockValue;
use crate::module::ProviderName;
use crate::schema::TypeKind;
use crate::value::Value;

impl Comparison<'_, '_> {
    /// Whether today's instance at position `new` is the earlier one at `old`, under another address.
    pub fn is_moved_data_source(&self, old: usize, new: usize) -> bool {
        let is_gone = self.after.positions_at(&self.destinations[old]).is_empty();
        is_gone && self.predecessors[new].is_none() && self.ask_the_same(old, new)
    }

    fn ask_the_same(&self, old: usize, new: usize) -> bool {
        let (answers, depth) = (&self.memos.same_questions, &self.memos.question_depth);
        if let Some(&known) = answers.borrow().get(&(old, new)) {
            return known;
        }
        if depth.get() >= MAX_WAITING {
            return false;
        }
        // Data sources in a cycle find this entry, and so count as different.
        answers.borrow_mut().insert((old, new), false);
        depth.update(|depth| depth + 1);
        let is_same = self.is_same_question(&self.before.instances[old], &self.after.instances[new]);
        depth.update(|depth| depth - 1);
        answers.borrow_mut().insert((old, new), is_same);
        is_same
    }

    fn is_same_question(&self, earlier: &Entry, later: &Entry) -> bool {
        let is_data = |entry: &Entry| entry.view.resource.kind() == Some(TypeKind::Data);
        if !is_data(earlier) || !is_data(later) || earlier.type_name() != later.type_name() {
            return false;
        }
        let has_same_provider = configuration_of(earlier).is_some_and(|old| Some(old) == configuration_of(later));
        let old_repetitions = open_repetitions(&self.before, &earlier.address);
        let new_repetitions = open_repetitions(&self.after, &later.address);
        has_same_provider
            && self.are_same_values(&old_repetitions, &new_repetitions)
            && self.is_same_body(earlier.view.block, later.view.block)
            && !self.reads_an_edit(later)
    }

    /// This is stricter than for a resource, as an argument that is left out changes the question.
    fn is_same_body(&self, before: &BlockValue, after: &BlockValue) -> bool {
        let is_same_block = |(old, new): (&BlockValue, &BlockValue)| {
            let [old_collection, new_collection] = [old, new].map(|it| Vec::from_iter(it.open_collection.as_deref()));
            (&old.kind, old.presence) == (&new.kind, new.presence)
                && self.are_same_values(&old_collection, &new_collection)
                && self.is_same_body(old, new)
        };
        self.are_same_arguments(&before.arguments, &after.arguments)
            && before.blocks.len() == after.blocks.len()
            && before.blocks.iter().zip(&after.blocks).all(is_same_block)
    }

    fn are_same_values(&self, before: &[&Value], after: &[&Value]) -> bool {
        before.len() == after.len() && before.iter().zip(after).all(|(old, new)| self.is_same(old, new))
    }
}

/// The address of the module that configures the instance's provider, and the configuration's name there.
fn configuration_of(entry: &Entry) -> Option<(String, ProviderName)> {
    entry.view.configurer().map(|(module, name)| (module.prefix(), name))
}

/// The `count` and `for_each` values that are not known, of the calls that lead to an instance and of its own block.
fn open_repetitions<'e>(side: &Inventory<'e, '_>, address: &Address) -> Vec<&'e Value> {
    let starts = (1..=address.0.len()).map(|length| Address(address.0[..length].to_vec()));
    starts.filter_map(|start| side.open_repetitions.get(&start).copied()).collect()
}
