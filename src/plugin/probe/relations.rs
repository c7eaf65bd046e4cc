//! Finds which arguments conflict, need each other, or form a group of which one is set.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, suggested_by};
use super::examiner::Examiner;
use super::node_tree::{Filler, NodeId, NodeTree};
use crate::schema::Relation;
use crate::schema::RelationKind::{AtLeastOneOf, ConflictsWith, ExactlyOneOf, RequiredWith};

pub fn learn(examiner: &mut Examiner) -> Vec<Relation> {
    let reserved_for_values = examiner.calls_left / 2;
    examiner.calls_left -= reserved_for_values;
    let mut search = RelationSearch { examiner, candidates: BTreeSet::new(), answers: FxHashMap::default() };
    search.discover();
    let mut merged: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
    for Candidate { kind, subject, others } in search.confirmed() {
        let group = if matches!(kind, ConflictsWith | RequiredWith) { Vec::new() } else { others.clone() };
        merged.entry((subject, kind, group)).or_default().extend(others);
    }
    examiner.calls_left += reserved_for_values;
    let path = |node: NodeId| examiner.tree.nodes[node].path.as_str().into();
    let mut relations = Vec::new();
    for ((subject, kind, _), others) in merged {
        relations.push(Relation { kind, subject: path(subject), others: others.into_iter().map(path).collect() });
    }
    relations
}

/// Sets of nodes to try together, so that nearly every node is seen both with and without every other.
fn selections(tree: &NodeTree) -> Vec<Vec<NodeId>> {
    let nodes = tree.related_nodes();
    let select = |keep: &dyn Fn(NodeId) -> bool| (0..nodes.len()).filter(|&node| keep(node)).collect::<Vec<_>>();
    let mut selections = vec![Vec::new(), select(&|_| true)];
    for depth in 0..=nodes.last().map_or(0, |node| node.depth) {
        selections.push(select(&|node| nodes[node].depth == depth && !tree.is_attribute(node)));
        selections.push(select(&|node| nodes[node].depth == depth && tree.is_attribute(node)));
    }
    let last_position = nodes.iter().map(|node| node.position).max().unwrap_or(0);
    for bit in 0..usize::BITS - last_position.leading_zeros() {
        for half in [0, 1] {
            let is_in_half = |node: NodeId| nodes[node].position >> bit & 1 == half;
            selections.push(select(&is_in_half));
            selections.push(select(&|node| tree.lineage(node).all(is_in_half)));
        }
    }
    selections
}

struct RelationSearch<'s, 'a> {
    examiner: &'s mut Examiner<'a>,
    candidates: BTreeSet<Candidate>,
    answers: FxHashMap<(BTreeSet<NodeId>, Filler), Vec<Candidate>>,
}

impl RelationSearch<'_, '_> {
    fn discover(&mut self) {
        for wanted in selections(self.examiner.tree) {
            // A provider reports only an argument's first conflict. The next shows once that one is avoided.
            loop {
                let known = self.candidates.len();
                self.cover(&wanted);
                if self.candidates.len() == known {
                    break;
                }
            }
        }
    }

    fn confirmed(&mut self) -> Vec<Candidate> {
        let (mut confirmed, mut tried) = (Vec::new(), BTreeSet::new());
        // Confirming a conflict also shows whether the other side declares it, which makes new candidates.
        while tried.len() < self.candidates.len() {
            let untried = &self.candidates - &tried;
            tried.clone_from(&self.candidates);
            confirmed.extend(untried.into_iter().filter(|candidate| self.confirms(candidate)));
        }
        confirmed
    }

    /// Sends each wanted node at least once, with as many of the others as known relations allow.
    fn cover(&mut self, wanted: &[NodeId]) {
        let mut waiting = wanted.to_vec();
        loop {
            let (mut chosen, before) = (BTreeSet::new(), waiting.len());
            waiting.retain(|&node| !self.examiner.try_add(&mut chosen, node));
            wanted.iter().for_each(|&node| _ = self.examiner.try_add(&mut chosen, node));
            self.broken_by(chosen, Filler::Ordinary);
            if waiting.is_empty() || waiting.len() == before {
                return;
            }
        }
    }

    fn broken_by(&mut self, chosen: BTreeSet<NodeId>, filler: Filler) -> &[Candidate] {
        let Self { examiner, candidates, answers } = self;
        answers.entry((chosen, filler)).or_insert_with_key(|(chosen, _)| {
            let tree = examiner.tree;
            let complaints = examiner.send(&tree.fill(chosen.iter().copied(), filler)).unwrap_or_default();
            let found: Vec<_> =
                complaints.iter().filter_map(|complaint| suggested_by(tree, complaint)).flatten().collect();
            for candidate in found.iter().filter(|candidate| candidates.insert((*candidate).clone())) {
                avoid(examiner, candidate);
            }
            found
        })
    }

    /// Whether each smallest configuration that breaks the candidate draws its error, whatever the values.
    fn confirms(&mut self, candidate: &Candidate) -> bool {
        let (examiner, subject) = (&*self.examiner, candidate.subject);
        let is_other = |node: NodeId| candidate.others.contains(&node);
        let pairs = candidate.others.iter().map(|&other| examiner.closure([subject, other], |_| false));
        let none = || examiner.closure(examiner.tree.nodes[subject].parent, |_| false);
        let breaches: Vec<_> = match candidate.kind {
            ConflictsWith => pairs.collect(),
            RequiredWith => {
                let is_within_other = |node| examiner.tree.lineage(node).any(is_other);
                vec![examiner.closure([subject], is_within_other)]
            }
            ExactlyOneOf => pairs.chain([none()]).collect(),
            AtLeastOneOf => vec![none()],
        };
        breaches.into_iter().all(|breach| {
            let fillers = [Filler::Ordinary, Filler::Blank];
            fillers.into_iter().all(|filler| self.broken_by(breach.clone(), filler).contains(candidate))
        })
    }
}

fn avoid(examiner: &mut Examiner, candidate: &Candidate) {
    for &other in &candidate.others {
        match candidate.kind {
            ConflictsWith | ExactlyOneOf => {
                examiner.rivals[candidate.subject].insert(other);
                examiner.rivals[other].insert(candidate.subject);
            }
            RequiredWith => _ = examiner.companions[candidate.subject].insert(other),
            AtLeastOneOf => {}
        }
    }
}
