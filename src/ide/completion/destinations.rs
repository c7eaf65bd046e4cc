//! Follows a variable to the argument that it ends in, whose allowed values are then the variable's too.

use crate::ide::place::Place;
use crate::ide::written;
use crate::module::{LinkedModule, Reference, Snapshot, Symbol};
use crate::schema::AttributeSchema;
use crate::syntax::{Item, Name};

/// The most reads that are looked at. It also ends a cycle.
const MAX_FOLLOWED: usize = 64;

/// A variable or a local value, and the keys that lead to a part of it.
struct PassedPart<'a> {
    owner: &'a LinkedModule,
    symbol: Symbol,
    keys: Vec<Name>,
}

/// The nearest argument that lists its values and is given this part of the variable as it is, with its name.
pub fn of_variable(place: &Place, name: &Name, keys: &[Name]) -> Option<(Name, AttributeSchema)> {
    let (owner, variable) = place.variable_set_by(name)?;
    let mut pending = vec![PassedPart { owner, symbol: variable.symbol.clone(), keys: keys.to_vec() }];
    let mut budget = 0..MAX_FOLLOWED;
    while let Some(passed) = pending.pop() {
        let references = passed.owner.module.configuration_files().flat_map(|file| file.references());
        for reference in references.filter(|reference| reference.symbol() == Some(&passed.symbol)) {
            budget.next()?;
            match follow(place.snapshot, &passed, reference) {
                Some(Destination::Argument(name, schema)) => return Some((name, *schema)),
                Some(Destination::Further(next)) => pending.push(next),
                None => {}
            }
        }
    }
    None
}

enum Destination<'a> {
    /// An argument that lists its values.
    Argument(Name, Box<AttributeSchema>),
    /// Another variable or local value.
    Further(PassedPart<'a>),
}

fn follow<'a>(snapshot: &'a Snapshot, passed: &PassedPart<'a>, reference: &Reference) -> Option<Destination<'a>> {
    let (place, Item::Attribute(attribute)) = Place::at(snapshot, reference.span)? else { return None };
    let (name, read) = (&attribute.name.name, place.subexpr(attribute, reference.span)?);
    let picked: Vec<Name> = written::attributes(read.expr.as_reference()?.1).skip(1).cloned().collect();
    let keys = [read.keys?.as_slice(), passed.keys.strip_prefix(picked.as_slice())?].concat();
    if place.is_at(&["locals"]) {
        return Some(Destination::Further(PassedPart {
            owner: passed.owner,
            symbol: Symbol::Local(name.clone()),
            keys,
        }));
    }
    if let Some((owner, variable)) = place.variable_set_by(name) {
        return Some(Destination::Further(PassedPart { owner, symbol: variable.symbol.clone(), keys }));
    }
    let schema = read.expected.filter(|_| picked == passed.keys)?;
    let facts = schema.facts.as_ref()?;
    (facts.allowed.is_some() || facts.catalogue.is_some())
        .then(|| Destination::Argument(name.clone(), Box::new(schema)))
}
