//! Matches the instances of two versions of a root, and gathers their verdicts.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{Entry, Inventory};
use super::lifecycle::lifecycle_flag;
use super::moves::Moves;
use super::unknowns::Effect;
use super::verdict::Verdict;
use super::{Action, Address, Certainty, Change, Preview};
use crate::eval::{Evaluator, Secrets};
use crate::syntax::{Name, Span};
use crate::value::{InstanceId, Traced};

pub(super) struct Comparison<'e, 'a> {
    pub before: Inventory<'e, 'a>,
    pub after: Inventory<'e, 'a>,
    pub root: &'e Evaluator<'a>,
    pub edited_files: &'e BTreeSet<PathBuf>,
    /// Of the earlier version, and of today's.
    pub secrets: (Option<Secrets<'a>>, Secrets<'a>),
    pub moves: Moves,
    /// For each earlier instance, its address after the moves.
    pub destinations: Vec<Address>,
    /// For each instance of today, the earlier one that it continues.
    pub predecessors: Vec<Option<usize>>,
    pub memos: Memos,
}

#[derive(Default)]
pub(super) struct Memos {
    pub verdicts: Vec<OnceCell<Verdict>>,
    /// The instances whose verdicts wait on others.
    pub waiting: RefCell<FxHashSet<usize>>,
    pub differences: RefCell<FxHashMap<(Traced, Traced), Certainty>>,
    pub unknowns: RefCell<FxHashMap<Traced, Effect>>,
    /// For a trigger that names all instances of a resource, by the first of them and the attribute.
    pub triggers: RefCell<FxHashMap<(InstanceId, Option<Name>), Effect>>,
    /// Whether an earlier data source and one of today ask the same question, by their positions.
    pub same_questions: RefCell<FxHashMap<(usize, usize), bool>>,
    /// How many of those comparisons wait on one another.
    pub question_depth: Cell<usize>,
    /// Each earlier call of a module that is not at hand, with the one of today that continues it.
    pub continued_calls: OnceCell<FxHashSet<(InstanceId, InstanceId)>>,
}

impl<'e, 'a> Comparison<'e, 'a> {
    pub fn new(
        before: Option<&'e Evaluator<'a>>,
        root: &'e Evaluator<'a>,
        edited_files: &'e BTreeSet<PathBuf>,
    ) -> Self {
        let secrets = (before.map(|before| Secrets::new(before.snapshot)), Secrets::new(root.snapshot));
        let (before, after) = (before.map(Inventory::of).unwrap_or_default(), Inventory::of(root));
        let moves = Moves::of(&after);
        let taken = before.instances.iter().map(|entry| &entry.address).collect();
        let destinations = Vec::from_iter(before.instances.iter().map(|it| moves.destination(&it.address, &taken)));
        let mut arrivals: FxHashMap<&Address, Vec<usize>> = FxHashMap::default();
        for (position, address) in destinations.iter().enumerate().rev() {
            arrivals.entry(address).or_default().push(position);
        }
        // Instances with sensitive keys share one address, and are matched in order.
        let predecessors = after.instances.iter().map(|entry| arrivals.get_mut(&entry.address)?.pop()).collect();
        let memos = Memos { verdicts: after.instances.iter().map(|_| OnceCell::new()).collect(), ..Memos::default() };
        Self { before, after, root, edited_files, secrets, moves, destinations, predecessors, memos }
    }

    pub fn preview(&self) -> Preview {
        let mut preview = Preview::default();
        let continued: FxHashSet<usize> = self.predecessors.iter().flatten().copied().collect();
        let mut deleted = Vec::new();
        for (position, entry) in self.before.instances.iter().enumerate() {
            if entry.is_managed() && !continued.contains(&position) {
                deleted.extend(self.departure(position).map(|change| (position, change)));
            }
        }
        self.find_renames(&mut deleted);
        preview.changes.extend(deleted.into_iter().map(|(_, change)| change));
        preview.changes.extend((0..self.after.instances.len()).filter_map(|position| self.change_of(position)));
        preview.changes.sort_by(|left, right| left.address.cmp(&right.address));
        preview.unjudged = self.unjudged().into_iter().collect();
        preview
    }

    /// What the two versions have at each address, after the moves.
    pub fn paired<'m, T>(
        &self,
        before: &'m BTreeMap<Address, T>,
        after: &'m BTreeMap<Address, T>,
    ) -> impl Iterator<Item = (Address, Option<&'m T>, Option<&'m T>)> {
        let taken = before.keys().collect();
        let mut pairs: BTreeMap<Address, (Option<&T>, Option<&T>)> = BTreeMap::new();
        before.iter().for_each(|(at, it)| pairs.entry(self.moves.destination(at, &taken)).or_default().0 = Some(it));
        after.iter().for_each(|(at, it)| pairs.entry(at.clone()).or_default().1 = Some(it));
        pairs.into_iter().map(|(address, (earlier, later))| (address, earlier, later))
    }

    /// `None` if it may live on where we cannot look.
    fn departure(&self, position: usize) -> Option<Change> {
        let (entry, address) = (&self.before.instances[position], &self.destinations[position]);
        if self.after.may_hide(address) {
            return None;
        }
        let action = if self.moves.forgets(address) { Action::Forget } else { Action::Delete };
        let previous_address = (*address != entry.address).then(|| entry.address.clone());
        // `prevent_destroy` goes with its block, so it protects only an instance whose block stays.
        let place = self.place_of_deletion(address);
        let plain = self.change_for(entry, address.clone(), action);
        Some(Change { previous_address, is_protected: plain.is_protected && place.is_some(), place, ..plain })
    }

    /// The `count` or `for_each` that no longer gives the instance.
    fn place_of_deletion(&self, address: &Address) -> Option<Span> {
        let (depth, evaluator) = (0..address.0.len())
            .rev()
            .find_map(|depth| Some((depth, self.after.modules.get(&Address(address.0[..depth].to_vec()))?)))?;
        let declaration = self.after.declaration(evaluator, &address.0[depth])?;
        let repetition = declaration.argument("for_each").or(declaration.argument("count"));
        Some(repetition.map_or(declaration.name_span, |argument| argument.name.span))
    }

    fn change_of(&self, position: usize) -> Option<Change> {
        let entry = Some(&self.after.instances[position]).filter(|entry| entry.is_managed())?;
        let predecessor = self.predecessors[position].map(|earlier| &self.before.instances[earlier]);
        let previous_address = predecessor.map(|it| it.address.clone()).filter(|address| *address != entry.address);
        let verdict = self.verdict(position)?;
        if verdict.action == Action::Keep && previous_address.is_none() {
            return None;
        }
        let plain = self.change_for(entry, entry.address.clone(), verdict.action);
        let (is_certain, reasons) = (plain.is_certain && verdict.certainty == Certainty::Yes, verdict.reasons.clone());
        Some(Change { previous_address, is_certain, reasons, ..plain })
    }

    fn change_for(&self, entry: &Entry, address: Address, action: Action) -> Change {
        let resource = entry.view.resource;
        let is_on = |name: &str| lifecycle_flag(entry.evaluator, &resource.syntax, name) == Some(true);
        let schema = resource.schema.as_ref().map(|schema| &schema.block);
        let facts = schema.iter().flat_map(|schema| schema.attributes.values()).filter_map(|it| it.facts.as_ref());
        Change {
            is_certain: !address.is_open(),
            address,
            previous_address: None,
            action,
            reasons: Vec::new(),
            holds_data: schema.is_some_and(|schema| schema.traits.holds_data),
            is_protected: is_on("prevent_destroy"),
            creates_first: is_on("create_before_destroy"),
            has_replacement_facts: facts
                .into_iter()
                .any(|facts| facts.forces_replacement.is_some() || facts.may_replace),
            place: None,
            likely_rename: None,
        }
    }
}
