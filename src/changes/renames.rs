//! Finds the new instance that a deleted one was probably renamed to, and writes the `moved` blocks that keep it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::arguments::Walk;
use super::comparison::Comparison;
use super::{Action, Address, Certainty, Change, LikelyRename};
use crate::rules::Fix;
use crate::rules::edits::{line_end, newlines_as_in};
use crate::syntax::{Name, Span, TextEdit};

/// Each deleted instance is held against each new one of its type, so a larger rename gets no fix.
const MAX_PAIRS: usize = 10_000;

/// A `moved` block, with its addresses as its module writes them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ProposedMove {
    from: Address,
    to: Address,
}

impl Comparison<'_, '_> {
    /// Each deletion comes with the position of its earlier instance.
    pub fn find_renames(&self, deleted: &mut [(usize, Change)]) {
        let mut created: FxHashMap<Option<&Name>, Vec<usize>> = FxHashMap::default();
        for (position, entry) in self.after.instances.iter().enumerate() {
            if entry.is_managed() && self.verdict(position).is_some_and(|verdict| verdict.action == Action::Create) {
                created.entry(entry.type_name()).or_default().push(position);
            }
        }
        // The `moved` blocks to write, by the name of the declaration that they follow.
        let mut moves: BTreeMap<Span, BTreeSet<ProposedMove>> = BTreeMap::new();
        let deleted_count = deleted.len();
        for (earlier, change) in deleted.iter_mut().filter(|(_, change)| change.action == Action::Delete) {
            let Some(candidates) = created.get_mut(&self.before.instances[*earlier].type_name()) else { continue };
            let is_within_reach = candidates.len() * deleted_count <= MAX_PAIRS;
            let Some(best) = is_within_reach.then(|| self.likeliest(*earlier, candidates)).flatten() else { continue };
            let address = self.after.instances[candidates.remove(best)].address.clone();
            if let Some((place, stated)) = self.move_between(&change.address, &address) {
                moves.entry(place).or_default().insert(stated);
                (change.place, change.likely_rename) = (Some(place), Some(LikelyRename { address, fix: None }));
            }
        }
        for (_, change) in deleted {
            if let Some((place, likely_rename)) = change.place.zip(change.likely_rename.as_mut()) {
                likely_rename.fix = self.fix_at(place, &moves[&place]);
            }
        }
    }

    /// The candidate that differs least, if it alone does, or if it is the one that has the same key or name.
    fn likeliest(&self, earlier: usize, candidates: &[usize]) -> Option<usize> {
        let old = &self.before.instances[earlier];
        let mut ranked = Vec::new();
        for (index, &candidate) in candidates.iter().enumerate() {
            let new = &self.after.instances[candidate];
            let mut differences = Walk::differences(self, old.view.block, new.view.block);
            // What it reads may have been renamed with it.
            differences.retain(|difference| difference.effect.follows.is_none());
            let kept = old.address.0.iter().rev().zip(new.address.0.iter().rev());
            let renamed_parts: usize =
                kept.map(|(old, new)| usize::from(old.name != new.name) + usize::from(old.key != new.key)).sum();
            if differences.iter().all(|difference| difference.replaces < Certainty::Yes) {
                ranked.push(((differences.len(), renamed_parts), index));
            }
        }
        ranked.sort_unstable();
        match ranked[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => Some(ranked.first()?.1),
        }
    }

    /// The widest move that takes one address to the other, and the name of the declaration that it leads to.
    fn move_between(&self, old: &Address, new: &Address) -> Option<(Span, ProposedMove)> {
        let (mut from, mut to) = (&old.0[..], &new.0[..]);
        let shared = from.iter().zip(to).take_while(|(old, new)| old == new).count();
        let module = self.after.modules.get(&Address(to.get(..shared)?.to_vec()))?;
        (from, to) = (&from[shared..], &to[shared..]);
        // A module that is still called keeps its other resources, so only this one moves.
        let is_whole_gone = self.after.declaration(module, from.first()?).is_none() || from[0].name == to.first()?.name;
        while is_whole_gone && from.len() > 1 && to.len() > 1 && from.last() == to.last() {
            (from, to) = (&from[..from.len() - 1], &to[..to.len() - 1]);
        }
        let (mut from, mut to) = (from.to_vec(), to.to_vec());
        if is_whole_gone && from.last()?.key == to.last()?.key {
            [from.last_mut()?, to.last_mut()?].into_iter().for_each(|last| *last = last.without_key());
        }
        let declaration = self.after.declaration(module, to.first()?)?;
        let stated = ProposedMove { from: Address(from), to: Address(to) };
        let can_be_written = !module.linked.installed && !stated.from.is_open() && !stated.to.is_open();
        can_be_written.then_some((declaration.name_span, stated))
    }

    fn fix_at(&self, name: Span, moves: &BTreeSet<ProposedMove>) -> Option<Fix> {
        let file = self.root.snapshot.file(name.file).filter(|file| !file.is_json() && !file.is_generated)?;
        let (block, text) = (file.body().blocks().find(|block| block.span.contains(name))?, &file.tree.text);
        let blocks =
            moves.iter().map(|ProposedMove { from, to }| format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}"));
        let end = line_end(text, block.span.end);
        // A comment after the block may run on.
        let offset = if text[block.span.end as usize..end as usize].contains("/*") { block.span.end } else { end };
        let title = if moves.len() == 1 {
            "Add a `moved` block".to_owned()
        } else {
            format!("Add {} `moved` blocks", moves.len())
        };
        Some(Fix::new(title, [TextEdit::insert(name.file, offset, newlines_as_in(text, &blocks.collect::<String>()))]))
    }
}
