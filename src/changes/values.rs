//! Whether two values differ. Two that are not known are equal if they are the same computation of the same inputs.

use std::path::Path;

use super::Action;
use super::Certainty::{self, Maybe, No, Yes};
use super::comparison::Comparison;
use crate::eval::{Argument, CONCATENATION};
use crate::module::{FileKind, IgnoredChanges, normalize, paths_under};
use crate::syntax::{Block, parse_expression};
use crate::value::{Computation, InstanceId, Kind, Provenance, Supplier, Traced, Type, Value, convert};

/// Matching the elements of two sets takes quadratic time, so larger ones are compared in order.
const MAX_MATCHED: usize = 100;
/// Bounds the pieces of a text, which can double at each step of its computation.
const MAX_PIECES: usize = 1 << 16;
/// Different inputs give these functions different results.
const ONE_TO_ONE: [&str; 9] =
    ["base64encode", "base64sha256", "jsonencode", "md5", "sha1", "sha256", "sha512", "tostring", "yamlencode"];

/// The parts of a collection, each with the history that it has as a part.
pub(super) fn parts_of(whole: &Value) -> impl Iterator<Item = Value> {
    let elements = whole.elements().unwrap_or_default().iter().enumerate();
    let elements = elements.map(|(index, it)| it.clone().noted_as_element_of(whole, &Value::number(index as i64)));
    elements.chain(whole.fields().into_iter().flatten().map(|(key, it)| it.clone().noted_as_attribute_of(whole, key)))
}

/// Where a value starts. An argument that is read back from an instance starts where that instance got it.
pub(super) fn start_of(value: &Value) -> Option<&Provenance> {
    value.provenance.as_ref()?.readings().last()
}

/// Whether the resource ignores changes to what is read from it by these steps: `.tags["Name"]`.
fn is_ignored(resource: &Block, steps: &str) -> bool {
    let ignored = IgnoredChanges::of(resource);
    let Some(path) = steps.strip_prefix('.').filter(|_| !ignored.is_empty()) else { return false };
    match parse_expression(resource.span.file, path) {
        Ok(path) => ignored.covers_written(&path),
        // A key that is not known may be one of those that are ignored.
        Err(_) => ignored.covers_some_keys(&Vec::from_iter(path.split(['.', '[']).take(1))),
    }
}

impl Comparison<'_, '_> {
    /// Whether the values are equal, and no other instance's change makes today's unknown.
    pub fn is_same(&self, before: &Value, after: &Value) -> bool {
        self.difference(before, after) == No && self.unknown_in(after).certainty == No
    }

    /// Their order does not count.
    pub fn are_same_arguments(&self, before: &[Argument], after: &[Argument]) -> bool {
        let is_kept = |argument: &Argument| {
            let namesake = before.iter().find(|other| other.name() == argument.name());
            namesake.is_some_and(|namesake| self.is_same(&namesake.value, &argument.value))
        };
        before.len() == after.len() && after.iter().all(is_kept)
    }

    /// This leaves aside what the plan no longer knows because another instance changes.
    pub fn difference(&self, before: &Value, after: &Value) -> Certainty {
        if self.is_held_by_ignore_changes(before, after) {
            return No;
        }
        match (&before.kind, &after.kind) {
            _ if before.pending_type().is_some() || after.pending_type().is_some() => self.of_pending(before, after),
            (Kind::Set(..), Kind::Set(..)) if !before.is_wholly_known() || !after.is_wholly_known() => {
                self.of_sets(before, after)
            }
            _ if before.children().next().is_none() || after.children().next().is_none() => {
                if before.has_same_content(after) { No } else { Yes }
            }
            _ if !have_same_keys(before, after) => Yes,
            _ => {
                parts_of(before).zip(parts_of(after)).map(|(old, new)| self.difference(&old, &new)).max().unwrap_or(No)
            }
        }
    }

    fn of_sets(&self, before: &Value, after: &Value) -> Certainty {
        let (mut unmatched, later) = (Vec::from_iter(parts_of(before)), Vec::from_iter(parts_of(after)));
        let mut added = Vec::new();
        for element in later {
            match unmatched.iter().take(MAX_MATCHED).position(|old| self.difference(old, &element) == No) {
                Some(position) => _ = unmatched.remove(position),
                None => added.push(element),
            }
        }
        let is_in_none = |element: &Value, others: &Value, is_new: bool| {
            let differs =
                |other: Value| if is_new { self.difference(&other, element) } else { self.difference(element, &other) };
            others.children().count() <= MAX_MATCHED && parts_of(others).all(|other| differs(other) == Yes)
        };
        if added.is_empty() && unmatched.is_empty() {
            return No;
        }
        let is_sure = added.iter().take(MAX_MATCHED).any(|element| is_in_none(element, before, true))
            || unmatched.iter().take(MAX_MATCHED).any(|element| is_in_none(element, after, false));
        if is_sure { Yes } else { Maybe }
    }

    fn of_pending(&self, before: &Value, after: &Value) -> Certainty {
        let (earlier, later) = (pieces_of(before), pieces_of(after));
        if earlier.len() > 1 && concatenated(before).is_some() || later.len() > 1 && concatenated(after).is_some() {
            return self.of_pieces(&earlier, &later);
        }
        let (old, new) = match (start_of(before), start_of(after)) {
            _ if before.pending_type().is_none() || after.pending_type().is_none() => {
                let is_new_identifier = before.is_null() && start_of(after).is_some_and(is_id_or_arn);
                let was_identifier = after.is_null() && start_of(before).is_some_and(is_id_or_arn);
                return if is_new_identifier || was_identifier { Yes } else { Maybe };
            }
            (Some(old), Some(new)) if old.path == new.path => (old, new),
            // Neither has a history, so nothing tells them apart.
            (None, None) => return No,
            _ => return Maybe,
        };
        match (&old.supplier, &new.supplier) {
            (Supplier::Computed(old_step), Supplier::Computed(new_step)) => {
                let whole = self.of_computations(old_step, new_step);
                if new.path.is_empty() { whole } else { whole.min(Maybe) }
            }
            (Supplier::Instance(old_id), Supplier::Instance(new_id)) => self.of_instances(*old_id, *new_id, new),
            (Supplier::Instances(old_id), Supplier::Instances(new_id)) => {
                self.of_instances(*old_id, *new_id, new).min(Maybe)
            }
            (Supplier::OneOf(old_id, old_key), Supplier::OneOf(new_id, new_key)) if old_key == new_key => {
                self.of_instances(*old_id, *new_id, new).min(Maybe)
            }
            (Supplier::ClosedCall(old_id), Supplier::ClosedCall(new_id))
                if self.is_same_closed_call(*old_id, *new_id) =>
            {
                No
            }
            (Supplier::Variable(_) | Supplier::Path(_), _) if old.supplier == new.supplier => No,
            (Supplier::Path(_), Supplier::Path(_)) => Yes,
            _ => Maybe,
        }
    }

    /// Compares one attribute that is read from an earlier instance and from one of today.
    fn of_instances(&self, old: InstanceId, new: InstanceId, reading: &Provenance) -> Certainty {
        let (Some(&old), Some(&new)) = (self.before.by_id.get(&old), self.after.by_id.get(&new)) else { return Maybe };
        if self.predecessors[new] == Some(old) || self.is_moved_data_source(old, new) {
            return No;
        }
        let (earlier, later) = (&self.before.instances[old], &self.after.instances[new]);
        let are_two_objects = earlier.is_managed() && later.is_managed() && earlier.type_name() == later.type_name();
        if are_two_objects && self.predecessors[new].is_some() && is_id_or_arn(reading) { Yes } else { Maybe }
    }

    fn of_computations(&self, old: &Traced, new: &Traced) -> Certainty {
        let key = (old.clone(), new.clone());
        if let Some(known) = self.memos.differences.borrow().get(&key) {
            return *known;
        }
        let (Computation { operation, inputs, .. }, later) = (&*old.0, &*new.0);
        let difference = if *operation != later.operation || inputs.len() != later.inputs.len() {
            Maybe
        } else {
            let of_inputs =
                inputs.iter().zip(&later.inputs).map(|(old, new)| self.difference(old, new)).max().unwrap_or(No);
            let of_inputs = if ONE_TO_ONE.contains(&operation.as_str()) { of_inputs } else { of_inputs.min(Maybe) };
            of_inputs.max(self.of_file_read_by(later))
        };
        self.memos.differences.borrow_mut().insert(key, difference);
        difference
    }

    /// A hash of a file is never worked out, but it differs if the file does.
    fn of_file_read_by(&self, step: &Computation) -> Certainty {
        let reads_a_file = step.operation.starts_with("file") || step.operation == "templatefile";
        match step.inputs.first().filter(|path| reads_a_file && self.leads_to_an_edit(path)) {
            Some(_) if step.operation.contains("sha") || step.operation.contains("md5") => Yes,
            Some(_) => Maybe,
            None => No,
        }
    }

    /// Whether the value is the path of an edited file that is no part of the configuration, or of a folder with one.
    pub fn leads_to_an_edit(&self, path: &Value) -> bool {
        let Some(written) = path.as_path().or(path.as_str()).filter(|text| !text.is_empty()) else { return false };
        let path = normalize(&self.root.module().directory.join(Path::new(written.as_str())));
        paths_under(self.edited_files, &path).any(|file| FileKind::of(file).is_none())
    }

    /// Drops what two texts share at their starts and ends, and compares the rest.
    fn of_pieces(&self, mut before: &[Piece], mut after: &[Piece]) -> Certainty {
        let is_same = |old: &Piece, new: &Piece| match (old, new) {
            (Piece::Known(old), Piece::Known(new)) => old == new,
            (Piece::Pending(old), Piece::Pending(new)) => self.difference(old, new) == No,
            _ => false,
        };
        while let ([old, earlier @ ..], [new, later @ ..]) = (before, after)
            && is_same(old, new)
        {
            (before, after) = (earlier, later);
        }
        while let ([earlier @ .., old], [later @ .., new]) = (before, after)
            && is_same(old, new)
        {
            (before, after) = (earlier, later);
        }
        let is_known = |piece: Option<&Piece>| matches!(piece, Some(Piece::Known(_)));
        let has_known = |pieces: &[Piece]| pieces.iter().any(|piece| is_known(Some(piece)));
        match (before, after) {
            ([], []) => No,
            ([], rest) | (rest, []) if has_known(rest) => Yes,
            ([Piece::Pending(old)], [Piece::Pending(new)]) if concatenated(new).is_none() => self.difference(old, new),
            _ if is_known(before.first()) && is_known(after.first())
                || is_known(before.last()) && is_known(after.last()) =>
            {
                Yes
            }
            _ => Maybe,
        }
    }

    /// An argument under `ignore_changes` keeps its earlier value for those who read it back.
    fn is_held_by_ignore_changes(&self, before: &Value, after: &Value) -> bool {
        let read_from = |value: &Value| {
            let reading = value.provenance.as_ref()?;
            Some((reading.instance()?, reading.path.clone()))
        };
        let Some((new, path)) = read_from(after) else { return false };
        let Some(&later) = self.after.by_id.get(&new) else { return false };
        let continues = |(old, old_path): (InstanceId, _)| {
            old_path == path && self.before.by_id.get(&old).is_some_and(|&old| self.predecessors[later] == Some(old))
        };
        is_ignored(&self.after.instances[later].view.resource.syntax, &path)
            && read_from(before).is_some_and(continues)
            && self.verdict(later).is_some_and(|verdict| verdict.action < Action::Replace)
    }
}

/// A character of a text, or a part of it that is not known.
enum Piece {
    Known(char),
    Pending(Value),
}

fn pieces_of(text: &Value) -> Vec<Piece> {
    let mut pieces = Vec::new();
    add_pieces(text, &mut pieces);
    pieces
}

fn add_pieces(part: &Value, pieces: &mut Vec<Piece>) {
    match (convert(part, &Type::String).ok().and_then(|text| text.as_str().cloned()), concatenated(part)) {
        (Some(text), _) => pieces.extend(text.chars().map(Piece::Known)),
        (_, Some(inputs)) if pieces.len() < MAX_PIECES => inputs.iter().for_each(|input| add_pieces(input, pieces)),
        _ => pieces.push(Piece::Pending(part.clone())),
    }
}

fn concatenated(value: &Value) -> Option<&[Value]> {
    let start = start_of(value).filter(|start| start.path.is_empty() && value.pending_type().is_some())?;
    match &start.supplier {
        Supplier::Computed(step) if step.0.operation == CONCATENATION => Some(&step.0.inputs),
        _ => None,
    }
}

fn is_id_or_arn(reading: &Provenance) -> bool {
    reading.instance().is_some() && matches!(reading.path.as_str(), ".id" | ".arn")
}

fn have_same_keys(before: &Value, after: &Value) -> bool {
    match (before.fields(), after.fields()) {
        (Some(earlier), Some(later)) => earlier.keys().eq(later.keys()),
        _ => before.elements().map(<[_]>::len) == after.elements().map(<[_]>::len),
    }
}
