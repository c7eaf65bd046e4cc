//! What an edit will create, update, replace and delete, told from two versions of a root. No state is read, so the
//! earlier version is taken to be what was applied.

mod address;
mod arguments;
mod causes;
mod closed_calls;
mod comparison;
mod data_sources;
mod equivalence;
mod findings;
mod inventory;
mod lifecycle;
mod moves;
mod renames;
#[cfg(test)]
mod tests;
mod triggers;
mod unjudged;
mod unknowns;
mod values;
mod verdict;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use address::Address;
pub use arguments::{PathStep, shown_path};
pub use findings::findings;
use rustc_hash::FxHashSet;

use crate::eval::Evaluator;
use crate::rules::Fix;
use crate::syntax::Span;

/// The answer for one root in one environment.
#[derive(Default)]
pub struct Preview {
    /// In order of address. Instances to which nothing happens are left out.
    pub changes: Vec<Change>,
    pub unjudged: Vec<Unjudged>,
}

pub struct Change {
    pub address: Address,
    /// Where a `moved` block, or Terraform by itself, has moved it from.
    pub previous_address: Option<Address>,
    pub action: Action,
    /// The code settles that this is the action.
    pub is_certain: bool,
    pub reasons: Vec<Reason>,
    pub holds_data: bool,
    /// It has `prevent_destroy`.
    pub is_protected: bool,
    /// It has `create_before_destroy`.
    pub creates_first: bool,
    /// We know which arguments of its type force replacement.
    pub has_replacement_facts: bool,
    /// Where in today's code a deletion is best shown.
    pub place: Option<Span>,
    /// For a deletion that looks like a rename: the instance that takes its place.
    pub likely_rename: Option<LikelyRename>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Nothing happens to the object, though its address may change.
    Keep,
    /// It leaves the state, and the object stays.
    Forget,
    Import,
    Create,
    Update,
    Replace,
    Delete,
}

/// One argument or block that differs.
#[derive(Clone)]
pub struct Reason {
    /// It is `replace_triggered_by` for that meta-argument.
    pub path: Vec<PathStep>,
    pub differs: Certainty,
    pub replaces: Certainty,
    /// The two values, where they are plain and may be shown.
    pub values: Option<(String, String)>,
    /// The instance whose own change brings this one about.
    pub follows: Option<Address>,
    /// The argument in today's code, or else the block around it.
    pub span: Span,
    /// Where the new value comes from, if that is elsewhere: a value file's line, or a call's argument.
    pub sources: Vec<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    No,
    Maybe,
    Yes,
}

pub struct LikelyRename {
    pub address: Address,
    /// Writes the `moved` blocks for this instance and its siblings.
    pub fix: Option<Fix>,
}

/// Something that the edit bears on, and whose effect the code does not tell.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Unjudged {
    /// An address, or nothing for the whole root.
    pub subject: String,
    pub reason: &'static str,
}

/// Both evaluators must be traced. A root that is new has no `before`. `edited_files` are those that differ, which
/// tells whether the hash of one does.
pub fn preview<'a>(before: Option<&Evaluator<'a>>, after: &Evaluator<'a>, edited_files: &BTreeSet<PathBuf>) -> Preview {
    comparison::Comparison::new(before, after, edited_files).preview()
}

impl Change {
    pub fn destroys(&self) -> bool {
        matches!(self.action, Action::Replace | Action::Delete)
    }

    pub fn replacing_reasons(&self) -> impl Iterator<Item = &Reason> {
        self.reasons.iter().filter(|reason| reason.replaces > Certainty::No)
    }
}

impl Preview {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.unjudged.is_empty()
    }

    /// The changes that lead to this reason, the nearest first.
    pub fn chain<'p>(&'p self, reason: &'p Reason) -> Vec<&'p Change> {
        let (mut chain, mut seen, mut next) = (Vec::new(), FxHashSet::default(), reason.follows.as_ref());
        while let Some(change) = next.and_then(|address| self.change_at(address)) {
            if !seen.insert(&change.address) {
                break;
            }
            chain.push(change);
            let is_decisive = |reason: &&Reason| change.action != Action::Replace || reason.replaces > Certainty::No;
            next = change.reasons.iter().find(is_decisive).and_then(|reason| reason.follows.as_ref());
        }
        chain
    }

    fn change_at(&self, address: &Address) -> Option<&Change> {
        Some(&self.changes[self.changes.binary_search_by(|change| change.address.cmp(address)).ok()?])
    }
}
