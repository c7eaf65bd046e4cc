//! Renames or removes a declaration everywhere, or says why that is not safe.

mod alignment;
mod bound;
mod checks;
mod copies;
mod doubts;
mod inquiry;
mod moves;
mod removal;
mod subject;
mod surroundings;
#[cfg(test)]
mod tests;

pub(super) use alignment::apply;
pub(super) use inquiry::Inquiry;
pub(super) use moves::has_state;
pub use removal::remove;
pub(super) use subject::{location, shown};
#[cfg(test)]
pub use surroundings::NoSurroundings;
pub use surroundings::{Followed, OutsideUse, Surroundings};

use super::navigation::{Entity, Group, Occurrence, Role, Scanner};
use crate::module::{LinkedModule, Snapshot, StackKind, Symbol};
use crate::syntax::{Span, TextEdit, is_identifier};
use subject::Subject;

/// Why an edit is refused, in words for the user.
#[derive(Debug, PartialEq)]
pub struct RefusedEdit(pub String);

pub type Refusable<T = ()> = Result<T, RefusedEdit>;

/// The renaming of one of the subject's entities.
struct Rename<'a> {
    snapshot: &'a Snapshot,
    subject: &'a Subject<'a>,
    new_name: &'a str,
    /// The occurrences of that entity, in source order within each file.
    occurrences: Vec<Occurrence>,
}

/// The name that a rename at the cursor would change.
pub fn prepare_rename(snapshot: &Snapshot, surroundings: &dyn Surroundings, cursor: Span) -> Refusable<Span> {
    Ok(subject_at(snapshot, surroundings, &mut Scanner::new(snapshot), cursor, "rename")?.start.span)
}

/// One edit for each occurrence of the name, and any that keep the state or the meaning as they were.
pub fn rename(
    snapshot: &Snapshot,
    surroundings: &dyn Surroundings,
    cursor: Span,
    new_name: &str,
) -> Refusable<Vec<TextEdit>> {
    let mut scanner = Scanner::new(snapshot);
    let subject = &subject_at(snapshot, surroundings, &mut scanner, cursor, "rename")?;
    if subject.start.name == new_name {
        return Ok(Vec::new());
    }
    if !is_identifier(new_name) {
        return Err(RefusedEdit(format!(
            "`{new_name}` is not a valid name: a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`"
        )));
    }
    subject.check_each_place()?;
    let rename_of = |entity: &Entity| {
        let occurrences = subject.group.occurrences.iter().filter(|it| it.entity == *entity).cloned().collect();
        Rename { snapshot, subject, new_name, occurrences }
    };
    let (own, namesakes) = (rename_of(&subject.start.entity), scanner.named(new_name));
    let mut edits = Vec::new();
    match &subject.start.entity {
        Entity::Bound(name) => edits = bound::edits(&own, *name)?,
        Entity::Run(file, _) => {
            own.check_free(&namesakes, &Entity::Run(*file, new_name.into()), "a run")?;
            edits = own.replacements(|_| true);
        }
        Entity::Member(..) => {
            for (owner, symbol) in subject.members() {
                let rename = rename_of(&Entity::Member(owner.id, symbol.clone()));
                edits.extend(member_edits(&rename, &mut scanner, &namesakes, owner, symbol)?);
            }
        }
    }
    subject.finish(edits)
}

fn subject_at<'a>(
    snapshot: &'a Snapshot,
    surroundings: &'a dyn Surroundings,
    scanner: &mut Scanner,
    cursor: Span,
    verb: &'static str,
) -> Refusable<Subject<'a>> {
    let start = scanner.at(cursor).into_iter().next();
    let start = start.ok_or_else(|| RefusedEdit(format!("there is no name here that can be {verb}d")))?;
    let group = Group::of(snapshot, scanner, &start);
    let mut owner = snapshot.module_of(cursor.file);
    if let Entity::Member(module, symbol) = &start.entity {
        let module = owner.insert(snapshot.get(*module));
        if let Some(obstacle) = obstacle(&group, &start, module, symbol) {
            return Err(RefusedEdit(format!("cannot {verb} `{symbol}`: it {obstacle}")));
        }
    }
    let subject = Subject { snapshot, surroundings, verb, start, group };
    match owner.is_some_and(|owner| owner.installed) {
        true => Err(subject.refused("it belongs to an installed module".into())),
        false => Ok(subject),
    }
}

/// Why a name in a module cannot change, whatever the new name is.
fn obstacle(group: &Group, start: &Occurrence, owner: &LinkedModule, symbol: &Symbol) -> Option<&'static str> {
    // A test file, or a caller's `providers`, can bring an alias into being.
    let declares = |other: &Occurrence| {
        other.role == Role::Declaration || other.role == Role::Assignment && matches!(symbol, Symbol::Provider { .. })
    };
    match symbol {
        Symbol::Provider { alias: None, .. } => {
            Some("is a provider's local name, which the types of its resources start with")
        }
        Symbol::Stack { kind: StackKind::Component | StackKind::EmbeddedStack | StackKind::Deployment, .. } => {
            Some("has a state under this name, and a stack has no `moved` block")
        }
        Symbol::Stack { kind: StackKind::Output | StackKind::Published | StackKind::Group, .. } => {
            Some("may be used by this name outside the code")
        }
        _ if start.role == Role::Former => Some("names an object as it was in an earlier state"),
        _ if owner.module.declaration(symbol).is_some() || group.occurrences.iter().any(declares) => None,
        _ => Some("is not declared"),
    }
}

/// The edits for one module's symbol. `namesakes` holds every mention of the new name.
fn member_edits(
    rename: &Rename,
    scanner: &mut Scanner,
    namesakes: &[Occurrence],
    owner: &LinkedModule,
    symbol: &Symbol,
) -> Refusable<Vec<TextEdit>> {
    let (subject, new_name) = (rename.subject, rename.new_name);
    let renamed = symbol.with_name(new_name);
    let in_moves = rename.check_vacant(namesakes, owner, &renamed)?;
    subject.check_broken_files(owner, symbol)?;
    subject.check_unfollowed(owner, symbol)?;
    subject.check_unfollowed(owner, &renamed)?;
    if matches!(symbol, Symbol::Output(_))
        && let Some(lost) = scanner.lost_track_of(owner.id)
    {
        return Err(subject.refused_at(lost, "the whole module is used at", ", where its outputs cannot be followed"));
    }
    match moves::has_state(symbol) {
        true => moves::edits(rename, symbol, &renamed, &in_moves),
        false => Ok(rename.replacements(|_| true)),
    }
}

impl Rename<'_> {
    fn replacements(&self, is_changed: impl Fn(&Occurrence) -> bool) -> Vec<TextEdit> {
        let changed = self.occurrences.iter().filter(|occurrence| is_changed(occurrence));
        changed.map(|occurrence| TextEdit::replace(occurrence.span, self.new_name)).collect()
    }

    /// Refuses a name that is taken. `what` says how the new name is used at `span`.
    fn taken(&self, what: &str, span: Span) -> RefusedEdit {
        RefusedEdit(format!("the name `{}` is taken: {what} at {}", self.new_name, self.subject.location(span)))
    }
}
