//! Sends the probe's configurations. It keeps to a budget, and avoids known relations and blocks that crash the
//! provider.

use std::collections::BTreeSet;

use super::node_tree::{Draft, NodeId, NodeTree};
use crate::plugin::{Complaint, Error};
use crate::value::Value;

pub struct Examiner<'a> {
    pub tree: &'a NodeTree<'a>,
    pub calls_left: usize,
    /// For each node, those that must not be set with it.
    pub rivals: Vec<BTreeSet<NodeId>>,
    /// For each node, those that must be set with it.
    pub companions: Vec<BTreeSet<NodeId>>,
    validate: &'a mut dyn FnMut(&Value) -> Result<Vec<Complaint>, Error>,
    fatal: BTreeSet<NodeId>,
    /// The failure that has ended the probe, if any.
    failure: Option<Error>,
}

impl<'a> Examiner<'a> {
    pub fn new(tree: &'a NodeTree, validate: &'a mut dyn FnMut(&Value) -> Result<Vec<Complaint>, Error>) -> Self {
        let none = vec![BTreeSet::new(); tree.nodes.len()];
        Self {
            tree,
            calls_left: tree.call_budget,
            rivals: none.clone(),
            companions: none,
            validate,
            fatal: BTreeSet::new(),
            failure: None,
        }
    }

    /// Fails if the provider did, since another attempt may succeed.
    pub fn finish(self) -> Result<(), Error> {
        match self.failure {
            None | Some(Error::Muted) => Ok(()),
            Some(error) => Err(error),
        }
    }

    /// The errors in a configuration, if the provider answers.
    pub fn send(&mut self, draft: &Draft) -> Option<Vec<Complaint>> {
        if draft.keys().any(|node| self.fatal.contains(node)) {
            return None;
        }
        match self.call(draft) {
            Ok(mut complaints) => {
                complaints.retain(|complaint| !complaint.is_warning && !complaint.is_about_absence());
                Some(complaints)
            }
            Err(Error::Crashed(_)) => {
                self.find_fatal_nodes(draft);
                None
            }
            Err(_) => None,
        }
    }

    fn call(&mut self, draft: &Draft) -> Result<Vec<Complaint>, Error> {
        if self.calls_left == 0 || self.failure.is_some() {
            return Err(Error::Muted);
        }
        self.calls_left -= 1;
        let answer = (self.validate)(&self.tree.configuration(draft));
        match &answer {
            Ok(_) | Err(Error::Crashed(_)) => {}
            Err(error) => self.failure = Some(error.clone()),
        }
        answer
    }

    fn find_fatal_nodes(&mut self, draft: &Draft) {
        let tree = self.tree;
        let outermost: Vec<_> = draft.keys().copied().filter(|&node| tree.nodes[node].depth == 0).collect();
        for &outer in &outermost {
            let mut part = draft.clone();
            part.retain(|&node, _| tree.is_within(node, outer));
            if outermost.len() == 1 || matches!(self.call(&part), Err(Error::Crashed(_))) {
                self.fatal.insert(outer);
            }
        }
    }

    /// Adds a node with its ancestors and companions, unless that breaks a known relation.
    pub fn try_add(&self, chosen: &mut BTreeSet<NodeId>, node: NodeId) -> bool {
        let added = self.closure([node], |node| chosen.contains(&node));
        let is_taken = |rival: &NodeId| chosen.contains(rival) || added.contains(rival);
        let fits = added.iter().all(|node| !self.fatal.contains(node) && !self.rivals[*node].iter().any(is_taken));
        if fits {
            chosen.extend(added);
        }
        fits
    }

    /// The nodes with their ancestors and companions, leaving out those to skip.
    pub fn closure(&self, nodes: impl IntoIterator<Item = NodeId>, skip: impl Fn(NodeId) -> bool) -> BTreeSet<NodeId> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(nodes));
        while let Some(node) = pending.pop() {
            if !skip(node) && found.insert(node) {
                pending.extend(self.tree.nodes[node].parent);
                pending.extend(&self.companions[node]);
            }
        }
        found
    }
}
