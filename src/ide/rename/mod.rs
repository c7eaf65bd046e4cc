//! Renames a declaration or a bound name everywhere, or says why that is not safe.

mod alignment;
mod bound;
mod checks;
mod moves;
#[cfg(test)]
mod tests;

use super::navigation::{Entity, Occurrence, Role, Scanner};
use crate::module::{LinkedModule, Snapshot, Symbol};
use crate::rules::RESERVED_VARIABLES;
use crate::syntax::{Span, TextEdit, is_identifier};

/// Why a rename is not done, in words for the user.
#[derive(Debug, PartialEq)]
pub struct Refusal(pub String);

struct Rename<'a> {
    snapshot: &'a Snapshot,
    start: Occurrence,
    new_name: &'a str,
    /// Of the same entity as `start`, each file's in order.
    occurrences: Vec<Occurrence>,
}

/// The name that a rename at the cursor would change.
pub fn prepare_rename(snapshot: &Snapshot, cursor: Span) -> Result<Span, Refusal> {
    Ok(subject_at(snapshot, &mut Scanner::new(snapshot), cursor)?.span)
}

/// One edit for each occurrence of the name, and any that keep the state or the meaning as they were.
pub fn rename(snapshot: &Snapshot, cursor: Span, new_name: &str) -> Result<Vec<TextEdit>, Refusal> {
    let mut scanner = Scanner::new(snapshot);
    let start = subject_at(snapshot, &mut scanner, cursor)?;
    if start.name == new_name {
        return Ok(Vec::new());
    }
    if !is_identifier(new_name) {
        return Err(Refusal(format!(
            "`{new_name}` is not a valid name: a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`"
        )));
    }
    let (occurrences, namesakes) =
        scanner.named_like(&start).into_iter().partition(|other| other.entity == start.entity);
    let rename = Rename { snapshot, start, new_name, occurrences };
    rename.check_each_place(namesakes)?;
    let mut edits = match &rename.start.entity {
        Entity::Bound(name) => bound::edits(&rename, *name)?,
        Entity::Run(file, _) => {
            rename.check_free(&mut scanner, &Entity::Run(*file, new_name.into()), "a run")?;
            rename.replacements(|_| true)
        }
        Entity::Member(module, symbol) => member_edits(&rename, &mut scanner, snapshot.get(*module), symbol)?,
    };
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    let by_file = edits.chunk_by(|left, right| left.span.file == right.span.file);
    Ok(by_file.flat_map(|edits| alignment::realigned(snapshot, edits)).collect())
}

fn subject_at(snapshot: &Snapshot, scanner: &mut Scanner, cursor: Span) -> Result<Occurrence, Refusal> {
    let start = scanner.at(cursor).into_iter().next();
    let start = start.ok_or_else(|| Refusal("there is no name here that can be renamed".into()))?;
    let mut owner = snapshot.module_of(cursor.file);
    if let Entity::Member(module, symbol) = &start.entity {
        let module = owner.insert(snapshot.get(*module));
        if let Some(obstacle) = obstacle(scanner, &start, module, symbol) {
            return Err(Refusal(format!("cannot rename `{symbol}`: it {obstacle}")));
        }
    }
    match owner.is_some_and(|owner| owner.installed) {
        true => Err(Refusal(format!("cannot rename `{}`: it belongs to an installed module", start.name))),
        false => Ok(start),
    }
}

/// Why a module's name cannot change, whatever the new one is.
fn obstacle(scanner: &mut Scanner, start: &Occurrence, owner: &LinkedModule, symbol: &Symbol) -> Option<&'static str> {
    // A test file, or a caller's `providers`, can bring an alias into being.
    let declares = |other: &Occurrence| {
        let brings_alias = other.role == Role::Assignment && matches!(symbol, Symbol::Provider { .. });
        other.entity == start.entity && (other.role == Role::Declaration || brings_alias)
    };
    match symbol {
        Symbol::Provider { alias: None, .. } => {
            Some("is a provider's local name, which the types of its resources start with")
        }
        _ if start.role == Role::Former => Some("names an object as it was in an earlier state"),
        _ if owner.module.declaration(symbol).is_some() || scanner.named_like(start).iter().any(declares) => None,
        _ => Some("is not declared"),
    }
}

fn member_edits(
    rename: &Rename,
    scanner: &mut Scanner,
    owner: &LinkedModule,
    symbol: &Symbol,
) -> Result<Vec<TextEdit>, Refusal> {
    let new_name = rename.new_name;
    let renamed = with_name(symbol, new_name);
    if matches!(symbol, Symbol::Variable(_)) && RESERVED_VARIABLES.contains(&new_name) {
        return Err(Refusal(format!(
            "a variable cannot be named `{new_name}`, which has a meaning in `module` blocks"
        )));
    }
    let in_use = rename.check_free(scanner, &Entity::Member(owner.id, renamed.clone()), &format!("`{renamed}`"))?;
    rename.check_broken_files(owner, symbol)?;
    if matches!(symbol, Symbol::Output(_))
        && let Some(lost) = scanner.lost_track_of(owner.id)
    {
        return Err(rename.refusal(lost, "the whole module is used at", ", where its outputs cannot be followed"));
    }
    match moves::has_state(symbol) {
        true => moves::edits(rename, symbol, &renamed, &in_use),
        false => Ok(rename.replacements(|_| true)),
    }
}

impl Rename<'_> {
    fn replacements(&self, is_changed: impl Fn(&Occurrence) -> bool) -> Vec<TextEdit> {
        let changed = self.occurrences.iter().filter(|occurrence| is_changed(occurrence));
        changed.map(|occurrence| TextEdit::replace(occurrence.span, self.new_name)).collect()
    }

    fn refusal(&self, span: Span, before: &str, after: &str) -> Refusal {
        Refusal(format!("cannot rename `{}`: {before} {}{after}", self.start.name, self.place(span)))
    }

    /// `path:line`, from the nearest folder that the file shares with the cursor's.
    fn place(&self, span: Span) -> String {
        let (Some(file), Some(origin)) = (self.snapshot.file(span.file), self.snapshot.file(self.start.span.file))
        else {
            return String::new();
        };
        let relative = origin.path.ancestors().skip(1).find_map(|folder| file.path.strip_prefix(folder).ok());
        format!(
            "{}:{}",
            relative.unwrap_or(&file.path).display(),
            file.tree.rope().byte_to_line(span.start as usize) + 1
        )
    }
}

fn with_name(symbol: &Symbol, new_name: &str) -> Symbol {
    let mut renamed = symbol.clone();
    match &mut renamed {
        Symbol::Provider { alias, .. } => *alias = Some(new_name.into()),
        Symbol::Variable(name)
        | Symbol::Local(name)
        | Symbol::Output(name)
        | Symbol::Resource { name, .. }
        | Symbol::Call(name)
        | Symbol::Check(name) => *name = new_name.into(),
    }
    renamed
}
