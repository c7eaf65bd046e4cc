//! What the evaluators of one tree of calls share: their limits, and what the root's inputs say.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::expression::Budget;
use super::{Evaluator, Inputs, ModuleInstance};
use crate::syntax::Name;

/// How many declarations may wait on one another. It bounds the stack; past it a value is opaque.
const MAX_DEPTH: usize = 128;

/// In one evaluation, child modules and `dynamic` blocks included. Unit tests reach it sooner.
const MAX_INSTANCES: usize = if cfg!(test) { 20_000 } else { 200_000 };

/// An instance counts once more for each time that it holds this many arguments and blocks.
pub(super) const ITEMS_PER_INSTANCE: usize = 16;

/// What a module's evaluator shares with those of its children.
pub(super) struct Shared<'a> {
    pub budget: Budget,
    /// The outermost module has its defaults, which may be mere examples.
    pub rests_on_defaults: bool,
    pub may_be_unused: bool,
    pub is_traced: bool,
    pub workspace: Option<Name>,
    /// By their ids.
    pub module_instances: RefCell<Vec<Rc<ModuleInstance>>>,
    instances_left: Cell<usize>,
    depth: Cell<usize>,
    /// A declaration was asked for within its own evaluation, or at the end of too long a chain.
    met_cycle: Cell<bool>,
    lacked_room: Cell<bool>,
    cancelled: Option<&'a AtomicBool>,
}

pub(super) struct Lazy<T> {
    pub result: OnceCell<T>,
    started: Cell<bool>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { result: OnceCell::new(), started: Cell::new(false) }
    }
}

impl<'a> Shared<'a> {
    pub fn new(inputs: &Inputs, cancelled: Option<&'a AtomicBool>) -> Self {
        let givens = if let Inputs::Environment(givens) = inputs { Some(givens) } else { None };
        Self {
            budget: Budget::default(),
            rests_on_defaults: matches!(inputs, Inputs::Defaults),
            may_be_unused: givens.is_some_and(|givens| givens.may_be_unused),
            is_traced: givens.is_some_and(|givens| givens.is_traced),
            workspace: givens.and_then(|givens| givens.workspace.clone()),
            module_instances: RefCell::default(),
            instances_left: Cell::new(MAX_INSTANCES),
            depth: Cell::new(0),
            met_cycle: Cell::new(false),
            lacked_room: Cell::new(false),
            cancelled,
        }
    }
}

impl Evaluator<'_> {
    /// `None` within a cycle, past the limit on depth, and once cancelled.
    pub(super) fn remember<'s, T>(&self, lazy: &'s Lazy<T>, compute: impl FnOnce() -> T) -> Option<&'s T> {
        let depth = &self.shared.depth;
        if lazy.started.get() || depth.get() >= MAX_DEPTH || self.is_cancelled() {
            self.shared.met_cycle.update(|was| was || lazy.result.get().is_none());
            return lazy.result.get();
        }
        lazy.started.set(true);
        depth.set(depth.get() + 1);
        let result = compute();
        depth.set(depth.get() - 1);
        Some(lazy.result.get_or_init(|| result))
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.is_some_and(|cancelled| cancelled.load(Ordering::Relaxed))
    }

    /// Takes `count` instances with this many items each from those that may still be made, if enough are left.
    pub(super) fn reserve_instances(&self, count: usize, items: usize) -> bool {
        let cost = count.saturating_mul(1 + items / ITEMS_PER_INSTANCE);
        let left = &self.shared.instances_left;
        let has_room = left.get().checked_sub(cost).inspect(|&rest| left.set(rest)).is_some();
        self.shared.lacked_room.update(|was| was || !has_room);
        has_room
    }

    /// Whether a cycle or a limit has made a value opaque. Which value that is depends on the order of evaluation.
    pub fn is_cut_short(&self) -> bool {
        self.met_cycle() || self.met_limit()
    }

    pub fn met_cycle(&self) -> bool {
        self.shared.met_cycle.get()
    }

    /// Whether it has run out of instances or of steps.
    pub fn met_limit(&self) -> bool {
        self.shared.lacked_room.get() || self.shared.budget.is_spent()
    }
}
