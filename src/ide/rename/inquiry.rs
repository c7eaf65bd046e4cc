//! The checks of a rename, for other edits that add a name to a module or change every mention of one.

use super::subject::Subject;
use super::{Refusable, Rename, Surroundings};
use crate::ide::navigation::{Entity, Group, Occurrence, Role, Scanner};
use crate::module::{LinkedModule, Snapshot, Symbol};
use crate::syntax::Span;

pub struct Inquiry<'a> {
    pub snapshot: &'a Snapshot,
    pub surroundings: &'a dyn Surroundings,
    /// What is to be done to the name, such as "inline".
    pub verb: &'static str,
    /// Where the edit was asked for.
    pub origin: Span,
}

impl<'a> Inquiry<'a> {
    /// Every place that names the symbol. It is refused if there may be others, which cannot be followed.
    pub fn mentions(&self, owner: &LinkedModule, symbol: &Symbol) -> Refusable<Vec<Occurrence>> {
        let subject = self.subject(owner, symbol);
        subject.check_broken_files(owner, symbol)?;
        subject.check_unfollowed(owner, symbol)?;
        Ok(subject.group.occurrences)
    }

    /// Refuses unless `owner` can declare the symbol without giving a meaning to any text that is there already.
    pub fn check_vacant(&self, owner: &LinkedModule, symbol: &Symbol) -> Refusable {
        let subject = &self.subject(owner, symbol);
        let rename = Rename { snapshot: self.snapshot, subject, new_name: symbol.name(), occurrences: Vec::new() };
        let namesakes = [&subject.group.occurrences[..], &subject.group.namesakes[..]].concat();
        let in_moves = rename.check_vacant(&namesakes, owner, symbol)?;
        if let Some(taken) = in_moves.first() {
            return Err(rename.taken(&format!("`{symbol}` is another object's address"), taken.span));
        }
        subject.check_broken_files(owner, symbol)?;
        subject.check_unfollowed(owner, symbol)
    }

    fn subject(&self, owner: &LinkedModule, symbol: &Symbol) -> Subject<'a> {
        let entity = Entity::member(self.snapshot, owner, symbol.clone());
        let start = Occurrence { span: self.origin, name: symbol.name().clone(), entity, role: Role::Use };
        let group = Group::of(self.snapshot, &mut Scanner::new(self.snapshot), &start);
        Subject { snapshot: self.snapshot, surroundings: self.surroundings, verb: self.verb, start, group }
    }
}
