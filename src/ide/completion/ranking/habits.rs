//! What the rest of the module reads, and what it gives to arguments of the same name as the one being typed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Question;
use super::words::ratio;
use crate::ide::written;
use crate::module::{Declaration, DeclarationId, Reference, Symbol};
use crate::syntax::{Expr, Item, Name, Span};

/// A declaration, and the attribute, output or field that is read of it.
pub type ReadAddress = (DeclarationId, Option<Name>);

/// Declarations of one family have the same members: the resources of a type, or the calls of a source.
pub type Family<'a> = (&'static str, &'a str);

#[derive(Default)]
pub struct Habits<'a> {
    /// For each declaration that is read, how near its nearest reader is.
    pub nearest_reader: FxHashMap<DeclarationId, f32>,
    pub reads: FxHashMap<ReadAddress, usize>,
    /// The members that are read of each family.
    pub members: FxHashMap<Family<'a>, FxHashSet<Name>>,
    /// The declarations that read the one being edited, which it cannot read in turn.
    pub dependents: FxHashSet<DeclarationId>,
    /// What the argument is given in any block.
    pub anywhere: Examples<'a>,
    /// What it is given in the family of the block being edited.
    pub in_family: Examples<'a>,
    /// For each address, how close the edited block comes to any block that gives the argument that address.
    pub similarity: FxHashMap<ReadAddress, f32>,
}

/// The references that arguments of the same name are given.
#[derive(Default)]
pub struct Examples<'a> {
    counts: FxHashMap<ReadAddress, usize>,
    total: usize,
    members: FxHashSet<(Family<'a>, Option<Name>)>,
}

impl<'a> Habits<'a> {
    pub fn of(question: &Question<'a>) -> Self {
        let mut habits = Self::default();
        let own_circle = question.own.map(|own| circle(question, own)).unwrap_or_default();
        for reader in &question.module.declarations {
            habits.note_reads(question, reader);
            habits.note_examples(question, reader, &own_circle);
        }
        habits
    }

    fn note_reads(&mut self, question: &Question<'a>, reader: &'a Declaration) {
        let nearness = question.nearness(reader);
        for (declared, member) in reads_of(question, reader) {
            let nearest = self.nearest_reader.entry(declared.id).or_default();
            *nearest = nearest.max(nearness);
            self.members.entry(family(declared)).or_default().extend(member.clone());
            *self.reads.entry((declared.id, member)).or_default() += 1;
            if question.own.is_some_and(|own| own.id == declared.id) {
                self.dependents.insert(reader.id);
            }
        }
    }

    fn note_examples(&mut self, question: &Question<'a>, reader: &'a Declaration, own_circle: &Circle) {
        let mut values = Vec::new();
        find_values(question, &reader.item, &mut values);
        let given: Vec<_> = values.into_iter().flat_map(|value| given_by(question, value)).collect();
        if given.is_empty() {
            return;
        }
        let is_own = question.own.is_some_and(|own| own.id == reader.id);
        let similarity = if is_own { 0.0 } else { overlap(&circle(question, reader), own_circle) };
        for (declared, member) in given {
            self.anywhere.add(declared, &member);
            if question.own.map(family) == Some(family(reader)) {
                self.in_family.add(declared, &member);
            }
            let most = self.similarity.entry((declared.id, member)).or_default();
            *most = most.max(similarity);
        }
    }
}

impl<'a> Examples<'a> {
    fn add(&mut self, declared: &'a Declaration, member: &Option<Name>) {
        *self.counts.entry((declared.id, member.clone())).or_default() += 1;
        self.total += 1;
        self.members.insert((family(declared), member.clone()));
    }

    /// The share of the examples that are this address. The argument being typed counts as one that is not.
    pub fn share(&self, address: &ReadAddress) -> f32 {
        ratio(self.counts.get(address).copied().unwrap_or(0), self.total + 1)
    }

    /// Whether an example reads the same member of any declaration of this family.
    pub fn has_like(&self, family: Family<'a>, member: &Option<Name>) -> bool {
        self.members.contains(&(family, member.clone()))
    }

    /// Whether no two examples are the same and this address is among them. If each bucket has one policy, a new policy
    /// is for another bucket.
    pub fn has_used_up(&self, address: &ReadAddress) -> bool {
        self.total > 1 && self.counts.len() == self.total && self.counts.contains_key(address)
    }
}

pub fn family(declared: &Declaration) -> Family<'_> {
    let name = match &declared.symbol {
        Symbol::Resource { type_name, .. } => type_name.as_str(),
        symbol if symbol.is_any_output() => "",
        symbol => written::text(declared, "source").unwrap_or(symbol.name()),
    };
    (declared.symbol.noun(), name)
}

/// A declaration with all that it reads.
type Circle = FxHashSet<DeclarationId>;

fn circle<'a>(question: &Question<'a>, centre: &'a Declaration) -> Circle {
    reads_of(question, centre).map(|(declared, _)| declared.id).chain([centre.id]).collect()
}

fn overlap(left: &Circle, right: &Circle) -> f32 {
    ratio(2 * left.iter().filter(|id| right.contains(id)).count(), left.len() + right.len())
}

type Read<'a> = (&'a Declaration, Option<Name>);

fn reads_of<'a>(question: &Question<'a>, reader: &'a Declaration) -> impl Iterator<Item = Read<'a>> {
    let reads = question.module.references_of(reader).filter_map(|reference| resolve(question, reference));
    reads.filter(move |(declared, _)| declared.id != reader.id)
}

/// Returns `None` for the reference that is being typed, which is no evidence for itself.
fn resolve<'a>(question: &Question<'a>, reference: &Reference) -> Option<Read<'a>> {
    if written::with_member(reference).contains(question.cursor) {
        return None;
    }
    let declared = question.module.declaration(reference.symbol()?)?;
    // What follows the key of a value belongs to one element, not to the value.
    let is_own_member = reference.key.is_none() || declared.repeated_by().is_some();
    Some((declared, reference.member.as_ref().filter(|_| is_own_member).map(|member| member.name.clone())))
}

/// Collects the values of the arguments that have the question's name, and of such keys if it is about a key.
fn find_values<'a>(question: &Question, item: &'a Item, found: &mut Vec<&'a Expr>) {
    match item {
        Item::Block(block) => block.body.items.iter().for_each(|inner| find_values(question, inner, found)),
        Item::Attribute(attribute) if attribute.name.name == question.name => found.push(&attribute.value),
        Item::Attribute(attribute) if question.is_for_key => attribute.value.walk(&mut |expr, _| {
            found.extend(written::fields(expr).filter(|(key, _)| key.name == question.name).map(|(_, value)| value));
            true
        }),
        Item::Attribute(_) => {}
    }
}

/// The references in `value` that stand as the typed one does: as a whole value or element, or inside a computation.
fn given_by<'a>(question: &Question<'a>, value: &'a Expr) -> impl Iterator<Item = Read<'a>> {
    let alike = written::elements(value).iter().filter(|it| it.as_reference().is_some() == question.is_whole);
    let spans = alike.map(|element| element.span);
    let references = spans.flat_map(|span: Span| question.module.references_in(span));
    references.filter_map(|reference| resolve(question, reference))
}
