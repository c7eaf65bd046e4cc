//! Lets each attribute be studied as if it were alone, while one call carries a sample for all of them.
//!
//! A study is an `async fn` that awaits verdicts. No runtime is involved: each round polls every study once.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::task::{Context, Poll, Waker};

use regex::regex;

use super::examiner::Examiner;
use super::node_tree::{Draft, Filler, NodeId, NodeKind, NodeTree};
use super::{candidates, values};
use crate::plugin::{Complaint, ComplaintStep};
use crate::schema::{Facts, Nesting};
use crate::syntax::Name;
use crate::value::Value;

/// The framework's time grows with the square of a configuration's size.
const MOST_VALUES_PER_CALL: usize = 60;

/// The errors that a sample draws: none if it is accepted.
pub type Verdict = Vec<Complaint>;

/// Where a study leaves its next sample and its findings, and finds the verdict.
#[derive(Default)]
pub struct Mailbox {
    trial: Cell<Option<Trial>>,
    verdict: RefCell<Option<Verdict>>,
    findings: RefCell<Facts>,
}

struct Trial {
    sample: Value,
    alone: bool,
}

impl Mailbox {
    /// Has the provider judge a sample. This never returns if there is no clear verdict, so a study cannot conclude
    /// anything from a lack of errors.
    pub async fn ask(&self, sample: Value, alone: bool) -> Verdict {
        self.trial.set(Some(Trial { sample, alone }));
        std::future::poll_fn(|_| self.verdict.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    pub fn keep(&self, findings: Facts) {
        self.findings.replace(findings);
    }

    pub fn kept(&self) -> Facts {
        self.findings.borrow().clone()
    }
}

pub fn learn_values(examiner: &mut Examiner) -> Vec<(Name, Facts)> {
    let tree = examiner.tree;
    let mailboxes: Vec<_> = tree.nodes.iter().map(|_| Mailbox::default()).collect();
    let mut studies = Vec::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        if let NodeKind::Attribute(ty) = node.kind {
            studies.push((id, Box::pin(values::study(&mailboxes[id], node.name, ty))));
        }
    }
    while !studies.is_empty() {
        let (mut together, mut apart) = (Vec::new(), Vec::new());
        studies.retain_mut(|(node, study)| {
            _ = study.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            let Some(Trial { sample, alone }) = mailboxes[*node].trial.take() else { return false };
            if alone { &mut apart } else { &mut together }.push((*node, sample));
            true
        });
        for samples in together.chunks(MOST_VALUES_PER_CALL).chain(apart.chunks(1)) {
            judge(examiner, samples, &mailboxes);
        }
    }
    let findings = tree.nodes.iter().zip(&mailboxes).map(|(node, mailbox)| (node.path.as_str(), mailbox.kept()));
    findings.filter(|(_, facts)| *facts != Facts::default()).map(|(path, facts)| (path.into(), facts)).collect()
}

/// Delivers a verdict for each sample, splitting the batch wherever one is unclear.
fn judge(examiner: &mut Examiner, samples: &[(NodeId, Value)], mailboxes: &[Mailbox]) {
    let tree = examiner.tree;
    let mut chosen = BTreeSet::new();
    let (sent, left_out): (Vec<_>, Vec<_>) =
        samples.iter().cloned().partition(|(node, _)| examiner.try_add(&mut chosen, *node));
    if sent.is_empty() {
        return;
    }
    let mut draft = tree.fill(chosen, Filler::Ordinary);
    draft.extend(sent.iter().map(|(node, sample)| (*node, Some(sample.clone()))));

    let mut unclear = Vec::new();
    let answer = examiner.send(&draft).map(|complaints| clear_verdicts(tree, &draft, complaints));
    let was_alone = sent.len() == 1;
    let mut verdicts = answer.unwrap_or_default();
    for (node, sample) in sent {
        match verdicts.remove(&node) {
            Some(verdict) => *mailboxes[node].verdict.borrow_mut() = Some(verdict),
            None => unclear.push((node, sample)),
        }
    }
    if !was_alone {
        // Neighbours are the likeliest to be confused, so they go into different halves.
        for half in [0, 1] {
            judge(examiner, &unclear.iter().skip(half).step_by(2).cloned().collect::<Vec<_>>(), mailboxes);
        }
    }
    judge(examiner, &left_out, mailboxes);
}

/// The verdict of each attribute for which it is clear.
fn clear_verdicts(tree: &NodeTree, draft: &Draft, complaints: Vec<Complaint>) -> BTreeMap<NodeId, Verdict> {
    let attributes: Vec<_> = draft.keys().copied().filter(|&node| tree.is_attribute(node)).collect();
    let mut verdicts: BTreeMap<_, _> = attributes.iter().map(|&node| (node, Verdict::new())).collect();
    let (undecoded, complaints): (Vec<_>, Vec<_>) = complaints.into_iter().partition(Complaint::is_about_decoding);
    for complaint in complaints {
        if let Some(hidden) = candidates::hidden_by(tree, &complaint).or_else(|| miscounted_block(tree, &complaint)) {
            verdicts.retain(|&node, _| !tree.is_within(node, hidden));
            continue;
        }
        if complaint.is_about_relation() {
            continue;
        }
        let suspects = suspects(tree, &attributes, &complaint);
        let [only] = suspects[..] else {
            verdicts.retain(|node, _| !suspects.contains(node));
            continue;
        };
        if let Some(verdict) = verdicts.get_mut(&only)
            && !verdict.contains(&complaint)
        {
            verdict.push(complaint);
        }
    }
    for complaint in &undecoded {
        note_decoding_error(tree, &attributes, complaint, &mut verdicts);
    }
    verdicts
}

/// The framework refuses a fraction for an integer with a decoding error, and then skips the rest of the outermost
/// block, or all of the type. So a sample that seems to pass there has the error if it is alone, and else no verdict.
fn note_decoding_error(
    tree: &NodeTree,
    attributes: &[NodeId],
    complaint: &Complaint,
    verdicts: &mut BTreeMap<NodeId, Verdict>,
) {
    let outer = tree.find(complaint.path_names());
    if outer.is_none() && !complaint.detail.contains("integer") {
        return;
    }
    let is_within = |node: NodeId| outer.is_none_or(|outer| tree.is_within(node, outer));
    let within: Vec<_> = attributes.iter().copied().filter(|&node| is_within(node)).collect();
    for node in &within {
        if !verdicts.get(node).is_some_and(Vec::is_empty) {
            continue;
        }
        if within.len() == 1 {
            verdicts.insert(*node, vec![complaint.clone()]);
        } else {
            verdicts.remove(node);
        }
    }
}

/// The block of which there are too few or too many. The provider has not looked inside it.
fn miscounted_block(tree: &NodeTree, complaint: &Complaint) -> Option<NodeId> {
    if !complaint.summary.ends_with("list items") {
        return None;
    }
    named_node(tree, complaint).filter(|&node| !tree.is_attribute(node))
}

fn named_node(tree: &NodeTree, complaint: &Complaint) -> Option<NodeId> {
    let key = complaint.dotted_key().unwrap_or_default();
    tree.find(key.iter().filter_map(ComplaintStep::name)).or_else(|| tree.find(complaint.path_names()))
}

/// The attributes that an error may be about. An error about a whole block or type has none.
fn suspects(tree: &NodeTree, attributes: &[NodeId], complaint: &Complaint) -> Vec<NodeId> {
    let Some(named) = named_node(tree, complaint) else { return Vec::new() };
    let NodeKind::Block(nested) = tree.nodes[named].kind else { return vec![named] };
    if nested.nesting != Nesting::Set && !complaint.is_path_cut {
        return Vec::new();
    }
    let within: Vec<_> = attributes.iter().copied().filter(|&node| tree.is_within(node, named)).collect();
    let name = last_name(complaint).or_else(|| complaint.bare_name());
    let namesakes: Vec<_> = within.iter().copied().filter(|&node| Some(&**tree.nodes[node].name) == name).collect();
    if namesakes.is_empty() { within } else { namesakes }
}

/// The last name of a path through a set, which the framework prints in full only in the text.
fn last_name(complaint: &Complaint) -> Option<&str> {
    let path = regex!(r"(?s)(?:Attribute|Path:) .*\)\][a-z0-9_.\[\]]*\.([a-z0-9_]+)(?:\[[0-9]+\])?(?:\s|\[Value)");
    Some(path.captures(&complaint.detail)?.get(1)?.as_str())
}
