//! Reads the relations that a provider's errors suggest.

use std::collections::BTreeSet;

use regex::{Regex, regex};

use super::node_tree::{NodeId, NodeTree};
use crate::plugin::Complaint;
use crate::schema::RelationKind::{self, AtLeastOneOf, ConflictsWith, ExactlyOneOf, RequiredWith};

/// A relation that is not confirmed yet. A conflict or a requirement has only one other node, so that each is confirmed
/// by itself.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub kind: RelationKind,
    pub subject: NodeId,
    pub others: Vec<NodeId>,
}

fn sdk_text() -> &'static Regex {
    regex!(r#"^"([^"]+)": (?:(conflicts with) (\S+)$|(only one of|one of|all of) `([^`]*)`)"#)
}

/// The node whose value, with all that it holds, SDKv2 has not looked at because of this error.
pub fn hidden_by(tree: &NodeTree, complaint: &Complaint) -> Option<NodeId> {
    let key = sdk_text().captures(&complaint.detail)?.get(1)?.as_str();
    tree.find(key.split('.').filter(|part| part.parse::<usize>().is_err()))
}

/// Reads an error's text as a kind of relation, its subject if it has one, and the list of its members' keys.
fn read_relation<'c>(tree: &NodeTree, complaint: &'c Complaint) -> Option<(RelationKind, Option<NodeId>, &'c str)> {
    let pair = regex!(r#"^Attribute "(.+)" (cannot|must) be specified when "(.+)" is specified$"#);
    let group =
        regex!(r"^(?:.* specified when one \(and only (one)\) of|At least one attribute out of) \[(.*)\] (?:is|must)");
    let whole_type = regex!(
        r"^(Exactly one|At least one|These attributes cannot|These attributes must)[a-z ]* configured(?: together)?: \[(.*)\]$"
    );
    let text = complaint.detail.as_str();
    let relation = if let Some(found) = sdk_text().captures(text) {
        let kind = match found.get(2).or(found.get(4))?.as_str() {
            "conflicts with" => ConflictsWith,
            "all of" => RequiredWith,
            _ if complaint.summary.starts_with("Missing") => AtLeastOneOf,
            "one of" if complaint.summary != "Invalid combination of arguments" => AtLeastOneOf,
            _ => ExactlyOneOf,
        };
        (kind, Some(resolve(tree, &found[1])?), found.get(3).or(found.get(5))?.as_str())
    } else if let Some(found) = pair.captures(text) {
        let kind = if &found[2] == "cannot" { ConflictsWith } else { RequiredWith };
        (kind, Some(resolve(tree, &found[3])?), found.get(1)?.as_str())
    } else if let Some(found) = group.captures(text).filter(|_| !complaint.is_path_cut) {
        let kind = if found.get(1).is_some() { ExactlyOneOf } else { AtLeastOneOf };
        (kind, Some(tree.find(complaint.path_names())?), found.get(2)?.as_str())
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

    Some(relation)
}

pub fn suggested_by(tree: &NodeTree, complaint: &Complaint) -> Option<Vec<Candidate>> {
    let (kind, subject, keys) = read_relation(tree, complaint)?;
    let members = keys.split(',').map(|key| resolve(tree, key));
    let is_group = matches!(kind, ExactlyOneOf | AtLeastOneOf);
    // A member that we cannot name could be the one that satisfies a group.
    let members: BTreeSet<_> = if is_group { members.collect::<Option<_>>()? } else { members.flatten().collect() };
    let mut candidates = Vec::new();
    for subject in subject.map_or_else(|| Vec::from_iter(members.clone()), |subject| vec![subject]) {
        let others: Vec<_> = members.iter().copied().filter(|&member| member != subject).collect();
        let is_related = |other: &NodeId| tree.is_within(subject, *other) || tree.is_within(*other, subject);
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
fn resolve(tree: &NodeTree, key: &str) -> Option<NodeId> {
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
    tree.find(steps.into_iter().filter(|&step| step != "0"))
}
