//! Runs a rule on instances.

mod compare;
mod configured;
mod finding;
mod functions;
mod identity;
mod judge;
mod location;
mod order;
mod policies;
mod referrers;
mod scope;
mod subject;
mod wording;

use std::cell::RefCell;
use std::collections::BTreeMap;

pub(super) use configured::as_rules_see;
pub use functions::FUNCTIONS;
pub(super) use functions::pattern_refusal;
pub(super) use referrers::ReferringArgument;
pub(super) use scope::{RuleScope, Subjects};

use crate::eval::Secrets;
use crate::rules::Diagnostic;
use crate::rules::engine::call_tree::CallTree;
use crate::rules::view::Realms;
use crate::syntax::Name;

/// The most evaluation steps that a rule has in hand.
pub(super) const STEPS_PER_RULE: u64 = 300_000;
/// Each instance gives it this many more, so that its work is at most linear in their number.
const STEPS_PER_INSTANCE: u64 = 20_000;

/// All that the rules of one pass can see, with what has been worked out for them so far.
pub(in crate::rules::engine) struct World<'w, 'a> {
    pub tree: CallTree<'w, 'a>,
    configured: configured::Cache,
    referrers: referrers::Cache,
    realms: Realms,
    secrets: Secrets<'a>,
    /// By code, the rules that have used up their steps. A user's rule has a finding that says so.
    stopped: RefCell<BTreeMap<Name, Option<Diagnostic>>>,
}

impl<'w, 'a> World<'w, 'a> {
    pub fn new(tree: CallTree<'w, 'a>) -> Self {
        let (configured, referrers, realms, stopped) = Default::default();
        Self { tree, configured, referrers, realms, secrets: Secrets::new(tree.root.snapshot), stopped }
    }

    pub fn has_stopped_a_rule(&self) -> bool {
        !self.stopped.borrow().is_empty()
    }

    pub fn stopped_rules(&self) -> Vec<Diagnostic> {
        self.stopped.borrow().values().flatten().cloned().collect()
    }
}
