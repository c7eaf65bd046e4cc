//! The whole references that a declaration offers.

use super::Question;
use super::habits::{Habits, family};
use crate::eval::declared_type;
use crate::ide::place::Place;
use crate::module::{Declaration, Symbol};
use crate::schema::{AttributeSchema, BlockSchema};
use crate::syntax::{ExprKind, Name};
use crate::value::Type;

/// A resource has too many attributes to offer each. These are always offered.
const USUAL_ATTRIBUTES: [&str; 3] = ["id", "arn", "name"];

pub struct Candidate<'a> {
    pub declared: &'a Declaration,
    /// The attribute, output or field.
    pub member: Option<Name>,
    pub ty: Type,
    /// The facts say that the argument takes this attribute.
    pub is_taken: bool,
    /// The output that the member is, or else the declaration itself.
    pub described_by: &'a Declaration,
}

impl<'a> Candidate<'a> {
    fn new(declared: &'a Declaration, member: Option<Name>) -> Self {
        Self { declared, member, ty: Type::Any, is_taken: false, described_by: declared }
    }
}

/// The candidates of a declaration. There is at least one, so that every declaration can be found by its name.
pub fn of<'a>(
    place: &Place<'a>,
    question: &Question,
    habits: &Habits<'a>,
    declared: &'a Declaration,
) -> Vec<Candidate<'a>> {
    let read = habits.members.get(&family(declared)).into_iter().flatten().map(Name::as_str);
    let member = |name: &str| Candidate::new(declared, Some(name.into()));
    let mut found: Vec<Candidate> = if let Symbol::Resource { type_name, .. } = &declared.symbol {
        match declared.block().and_then(|block| place.scope().schema_of(block)) {
            Some(schema) => attributes(question, declared, type_name, &schema.block, read),
            None => read.filter(|name| *name != "id").chain(["id"]).map(member).collect(),
        }
    } else if let Some(interface) = place.snapshot.interface_of(place.scope(), declared) {
        let outputs = interface.outputs().into_iter();
        outputs.map(|output| Candidate { described_by: output, ..member(output.symbol.name()) }).collect()
    } else {
        read.map(member).collect()
    };
    found.sort_by(|left, right| left.member.cmp(&right.member));
    if found.is_empty() || is_named_value(&declared.symbol) {
        found.insert(0, Candidate { ty: plain_type(declared), ..Candidate::new(declared, None) });
    }
    found
}

pub fn is_named_value(symbol: &Symbol) -> bool {
    symbol.is_any_variable() || symbol.is_any_local()
}

/// The attributes that the module reads, that the argument takes, or that it is named after.
fn attributes<'a, 'n>(
    question: &'n Question,
    declared: &'a Declaration,
    type_name: &str,
    schema: &BlockSchema,
    read: impl Iterator<Item = &'n str>,
) -> Vec<Candidate<'a>> {
    let taken = || question.takes.iter().filter_map(|taken| attribute_of(taken, type_name));
    let endings = std::iter::successors(Some(question.name.as_str()), |name| Some(name.split_once('_')?.1));
    let mut names: Vec<&str> = read.chain(taken()).chain(endings).chain(USUAL_ATTRIBUTES).collect();
    names.sort_unstable();
    names.dedup();
    let mut found = Vec::new();
    for (name, attribute) in names.into_iter().filter_map(|name| schema.attributes.get_key_value(name)) {
        if attribute.deprecation.is_none() && !attribute.write_only {
            let is_taken = taken().any(|taken| taken == name) || is_of_kind(attribute, &question.takes);
            found.push(Candidate {
                ty: attribute.ty.clone(),
                is_taken,
                ..Candidate::new(declared, Some(name.clone()))
            });
        }
    }
    found
}

/// The attribute that an entry of `takes` names, if the entry is about this type or about any.
fn attribute_of<'t>(taken: &'t str, type_name: &str) -> Option<&'t str> {
    taken.split_once('.').filter(|(owner, _)| *owner == type_name || *owner == "*").map(|(_, attribute)| attribute)
}

/// Whether the attribute is an identifier of one of these kinds.
pub fn is_of_kind(attribute: &AttributeSchema, kinds: &[Name]) -> bool {
    attribute.facts.as_ref().and_then(|facts| facts.kind.as_ref()).is_some_and(|kind| kinds.contains(kind))
}

/// What the text alone says of the type, since evaluating every local value would take too long.
fn plain_type(declared: &Declaration) -> Type {
    if declared.symbol.is_any_variable() {
        return declared_type(declared).clone();
    }
    match declared.item.as_attribute().map(|local| &local.value.kind) {
        Some(ExprKind::String(_)) => Type::String,
        Some(ExprKind::Template(parts)) if parts.len() > 1 => Type::String,
        Some(ExprKind::Number(_)) => Type::Number,
        Some(ExprKind::Bool(_)) => Type::Bool,
        Some(ExprKind::Tuple(_)) => Type::list(Type::Any),
        Some(ExprKind::Object(_)) => Type::map(Type::Any),
        _ => Type::Any,
    }
}
