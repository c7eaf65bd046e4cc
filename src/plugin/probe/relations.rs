//! Finds which arguments conflict, need each other, or form a group of which one is set.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Regex, regex};
use rustc_hash::FxHashMap;

use super::examiner::Examiner;
use super::outline::{Filler, NodeId, Outline};
use crate::plugin::Complaint;
use crate::schema::RelationKind::{AtLeastOneOf, ConflictsWith, ExactlyOneOf, RequiredWith};
use crate::schema::{Relation, RelationKind};

/// A conflict or a requirement has one other node, so that each is confirmed by itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    kind: RelationKind,
    subject: NodeId,
    others: Vec<NodeId>,
}

fn sdk_text() -> &'static Regex {
    regex!(r#"^"([^"]+)": (?:(conflicts with) (\S+)$|(only one of|one of|all of) `([^`]*)`)"#)
}

pub fn learn(examiner: &mut Examiner) -> Vec<Relation> {
    let reserved_for_values = examiner.calls_left / 2;
    examiner.calls_left -= reserved_for_values;
    let mut search = Search { examiner, candidates: BTreeSet::new(), answers: FxHashMap::default() };
    for wanted in selections(search.examiner.outline) {
        // Only an argument's first conflict is reported. The next shows once that one is avoided.
        loop {
            let known = search.candidates.len();
            search.cover(&wanted);
            if search.candidates.len() == known {
                break;
            }
        }
    }
    let mut merged: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
    let mut unconfirmed = search.candidates.clone();
    let mut seen = unconfirmed.clone();
    while let Some(candidate) = unconfirmed.pop_first() {
        if search.confirms(&candidate) {
            let Candidate { kind, subject, others } = candidate;
            let group = if matches!(kind, ConflictsWith | RequiredWith) { Vec::new() } else { others.clone() };
            merged.entry((subject, kind, group)).or_default().extend(others);
        }
        // Confirming a conflict also shows whether the other side declares it.
        if unconfirmed.is_empty() {
            unconfirmed = &search.candidates - &seen;
            seen.clone_from(&search.candidates);
        }
    }
    examiner.calls_left += reserved_for_values;
    let path = |node: NodeId| examiner.outline.nodes[node].path.as_str().into();
    let relation = |((subject, kind, _), others): ((_, _, _), Vec<_>)| Relation {
        kind,
        subject: path(subject),
        others: others.into_iter().map(path).collect(),
    };
    merged.into_iter().map(relation).collect()
}

/// Sets of nodes to try together, so that nearly every node is seen both with and without every other.
fn selections(outline: &Outline) -> Vec<Vec<NodeId>> {
    let nodes = &outline.nodes;
    let select = |keep: &dyn Fn(NodeId) -> bool| (0..nodes.len()).filter(|&node| keep(node)).collect::<Vec<_>>();
    let mut selections = vec![Vec::new(), select(&|_| true)];
    for depth in 0..=nodes.last().map_or(0, |node| node.depth) {
        selections.push(select(&|node| nodes[node].depth == depth && !outline.is_attribute(node)));
        selections.push(select(&|node| nodes[node].depth == depth && outline.is_attribute(node)));
    }
    let last_position = nodes.iter().map(|node| node.position).max().unwrap_or(0);
    for bit in 0..usize::BITS - last_position.leading_zeros() {
        for half in [0, 1] {
            let is_in_half = |node: NodeId| nodes[node].position >> bit & 1 == half;
            selections.push(select(&is_in_half));
            selections.push(select(&|node| outline.lineage(node).all(is_in_half)));
        }
    }
    selections
}

struct Search<'s, 'a> {
    examiner: &'s mut Examiner<'a>,
    candidates: BTreeSet<Candidate>,
    answers: FxHashMap<(BTreeSet<NodeId>, Filler), Vec<Candidate>>,
}

impl Search<'_, '_> {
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
            let outline = examiner.outline;
            let complaints = examiner.send(&outline.fill(chosen.iter().copied(), filler)).unwrap_or_default();
            let found: Vec<_> = complaints.iter().filter_map(|complaint| read(outline, complaint)).flatten().collect();
            for candidate in found.iter().filter(|candidate| candidates.insert((*candidate).clone())) {
                avoid(examiner, candidate);
            }
            found
        })
    }

    /// Each smallest configuration that breaks the candidate draws its error, whatever the values.
    fn confirms(&mut self, candidate: &Candidate) -> bool {
        let (examiner, subject) = (&*self.examiner, candidate.subject);
        let is_other = |node: NodeId| candidate.others.contains(&node);
        let pairs = candidate.others.iter().map(|&other| examiner.closure([subject, other], |_| false));
        let none = || examiner.closure(examiner.outline.nodes[subject].parent, |_| false);
        let breaches: Vec<_> = match candidate.kind {
            ConflictsWith => pairs.collect(),
            RequiredWith => {
                let is_within_other = |node| examiner.outline.lineage(node).any(is_other);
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

/// The node whose value, with all that it holds, SDKv2 has not looked at because of this error.
pub fn hidden_by(outline: &Outline, complaint: &Complaint) -> Option<NodeId> {
    let key = sdk_text().captures(&complaint.detail)?.get(1)?.as_str();
    outline.find(key.split('.').filter(|part| part.parse::<usize>().is_err()))
}

fn read(outline: &Outline, complaint: &Complaint) -> Option<Vec<Candidate>> {
    let pair = regex!(r#"^Attribute "(.+)" (cannot|must) be specified when "(.+)" is specified$"#);
    let group =
        regex!(r"^(?:.* specified when one \(and only (one)\) of|At least one attribute out of) \[(.*)\] (?:is|must)");
    let whole_type = regex!(
        r"^(Exactly one|At least one|These attributes cannot|These attributes must)[a-z ]* configured(?: together)?: \[(.*)\]$"
    );
    let text = complaint.detail.as_str();
    let (kind, subject, keys) = if let Some(found) = sdk_text().captures(text) {
        let kind = match found.get(2).or(found.get(4))?.as_str() {
            "conflicts with" => ConflictsWith,
            "all of" => RequiredWith,
            _ if complaint.summary.starts_with("Missing") => AtLeastOneOf,
            "one of" if complaint.summary != "Invalid combination of arguments" => AtLeastOneOf,
            _ => ExactlyOneOf,
        };
        (kind, Some(resolve(outline, &found[1])?), found.get(3).or(found.get(5))?.as_str())
    } else if let Some(found) = pair.captures(text) {
        let kind = if &found[2] == "cannot" { ConflictsWith } else { RequiredWith };
        (kind, Some(resolve(outline, &found[3])?), found.get(1)?.as_str())
    } else if let Some(found) = group.captures(text).filter(|_| !complaint.is_path_cut) {
        let kind = if found.get(1).is_some() { ExactlyOneOf } else { AtLeastOneOf };
        (kind, Some(outline.find(complaint.path_names())?), found.get(2)?.as_str())
    } else {
        let found = whole_type.captures(text)?;
        let kind = match &found[1] {
            "Exactly one" => ExactlyOneOf,
            "At least one" => AtLeastOneOf,
            "These attributes cannot" => ConflictsWith,
            _ => RequiredWith,
        };
        (kind, None, found.get(2)?.as_str())
    };

    let members = keys.split(',').map(|key| resolve(outline, key));
    let is_group = matches!(kind, ExactlyOneOf | AtLeastOneOf);
    // A member that we cannot name could be the one that satisfies a group.
    let members: BTreeSet<_> = if is_group { members.collect::<Option<_>>()? } else { members.flatten().collect() };
    let mut candidates = Vec::new();
    for subject in subject.map_or_else(|| Vec::from_iter(members.clone()), |subject| vec![subject]) {
        let others: Vec<_> = members.iter().copied().filter(|&member| member != subject).collect();
        let is_related = |other: &NodeId| outline.is_within(subject, *other) || outline.is_within(*other, subject);
        if !is_group {
            let apart = others.into_iter().filter(|other| !is_related(other));
            candidates.extend(apart.map(|other| Candidate { kind, subject, others: vec![other] }));
        } else if !others.is_empty() && !others.iter().any(is_related) {
            candidates.push(Candidate { kind, subject, others });
        }
    }
    Some(candidates)
}

/// Reads `a.0.b` and the framework's `a[0].b.<.c`, provided that they go through first blocks only.
fn resolve(outline: &Outline, key: &str) -> Option<NodeId> {
    let mut steps = Vec::new();
    for step in key.trim().split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        match step {
            "<" => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    if steps.last() == Some(&"0") {
        return None;
    }
    outline.find(steps.into_iter().filter(|&step| step != "0"))
}
