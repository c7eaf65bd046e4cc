//! Renames a declaration or a bound name everywhere, or says why that is not safe.

mod alignment;
mod bound;
mod moves;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::navigation::{Entity, Occurrence, Role, Scanner};
use crate::module::{FileKind, LinkedModule, Snapshot, SourceFile, Symbol, TestFile};
use crate::rules::RESERVED_VARIABLES;
use crate::syntax::{Body, Item, Span, TextEdit, TokenKind, is_identifier, tokens};

/// Why a rename is not done, in words for the user.
#[derive(Debug, PartialEq)]
pub struct Refusal(pub String);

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
        owner = Some(snapshot.get(*module));
        let is_declared = |other: &Occurrence| other.entity == start.entity && other.role == Role::Declaration;
        let is_announced = |other: &Occurrence| other.entity == start.entity && other.role == Role::Assignment;
        let reason = match symbol {
            Symbol::Provider { alias: None, .. } => {
                "is a provider's local name, which the types of its resources start with"
            }
            _ if start.role == Role::Former => "names an object as it was in an earlier state",
            _ if snapshot.get(*module).module.declaration(symbol).is_some() => "",
            Symbol::Provider { .. } if scanner.named_like(&start).iter().any(is_announced) => "",
            _ if scanner.named_like(&start).iter().any(is_declared) => "",
            _ => "is not declared",
        };
        if !reason.is_empty() {
            return Err(Refusal(format!("cannot rename `{symbol}`: it {reason}")));
        }
    }
    match owner.is_some_and(|owner| owner.installed) {
        true => Err(Refusal(format!("cannot rename `{}`: it belongs to an installed module", start.name))),
        false => Ok(start),
    }
}

struct Rename<'a> {
    snapshot: &'a Snapshot,
    start: Occurrence,
    new_name: &'a str,
    occurrences: Vec<Occurrence>,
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

    fn check_each_place(&self, namesakes: Vec<Occurrence>) -> Result<(), Refusal> {
        let shared: FxHashSet<Span> = namesakes.into_iter().map(|other| other.span).collect();
        for &Occurrence { span, .. } in &self.occurrences {
            let Some(linked) = self.snapshot.module_of(span.file) else { continue };
            if linked.installed {
                return Err(self.refusal(span, "an installed module uses it at", ""));
            } else if shared.contains(&span) {
                return Err(self.refusal(span, "the name at", " also stands for a variable of another module"));
            } else if linked.module.text(span) != self.start.name {
                return Err(self.refusal(span, "it is written with escapes at", ""));
            }
        }
        Ok(())
    }

    /// Refuses if `renamed` is declared or set already. Otherwise returns the places that refer to it in vain.
    fn check_free(&self, scanner: &mut Scanner, renamed: &Entity, shown: &str) -> Result<Vec<Occurrence>, Refusal> {
        // The variables of a test file go to every module that it runs.
        let is_set_for_tests = |other: &Occurrence| match (&other.entity, renamed) {
            (Entity::Member(_, set @ Symbol::Variable(_)), Entity::Member(module, wanted)) if set == wanted => {
                let file = self.snapshot.file(other.span.file);
                let test = file.and_then(|file| TestFile::of(self.snapshot, file));
                test.is_some_and(|test| {
                    test.variables.contains(&other.name) && test.modules.iter().any(|linked| linked.id == *module)
                })
            }
            _ => false,
        };
        let mut found = scanner.named(self.new_name);
        found.retain(|other| other.entity == *renamed || (other.role == Role::Assignment && is_set_for_tests(other)));
        let (span, verb) = match found.iter().min_by_key(|other| other.role) {
            Some(taken) if taken.role == Role::Declaration => (taken.span, "declared"),
            Some(taken) if taken.role == Role::Assignment => (taken.span, "set"),
            _ => return Ok(found),
        };
        Err(Refusal(format!("the name `{}` is taken: {shown} is {verb} at {}", self.new_name, self.place(span))))
    }

    /// A syntax error may hide a use from the tree, but not from the tokens.
    fn check_broken_files(&self, owner: &LinkedModule, symbol: &Symbol) -> Result<(), Refusal> {
        let callers = self.snapshot.callers_of(owner).map(|(caller, _)| caller);
        let is_shared = matches!(symbol, Symbol::Variable(_) | Symbol::Output(_));
        for linked in callers.filter(|_| is_shared).chain([owner]) {
            let is_broken = |file: &&SourceFile| file.kind != FileKind::Foreign && !file.tree.errors.is_empty();
            for file in linked.module.files.iter().map(|file| &**file).filter(is_broken) {
                if let Some(hidden) = self.hidden_mention(file) {
                    return Err(self.refusal(hidden, "a syntax error may hide a use of it at", ""));
                }
            }
        }
        Ok(())
    }

    /// A place with the name that lies in no attribute and in no block's header. In JSON, any place with it.
    fn hidden_mention(&self, file: &SourceFile) -> Option<Span> {
        let text = &file.tree.text;
        if file.is_json() {
            return text.find(self.start.name.as_str()).map(|offset| Span::at(file.id(), offset as u32));
        }
        let mentions =
            tokens(text).filter(|token| token.kind == TokenKind::Identifier && text[token.range()] == self.start.name);
        mentions.map(|token| Span::new(file.id(), token.start, token.end)).find(|&span| !is_parsed(file.body(), span))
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

fn is_parsed(body: &Body, span: Span) -> bool {
    let before = &body.items[..body.items.partition_point(|item| item.span().start <= span.start)];
    match before.last().filter(|item| item.span().contains(span)) {
        Some(Item::Block(block)) => block.header().contains(span) || is_parsed(&block.body, span),
        attribute => attribute.is_some(),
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
