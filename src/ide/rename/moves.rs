//! Keeps the state when a managed resource or a module call is renamed, with `moved` blocks.
//!
//! Terraform refuses two moves to one address, and a cycle of moves. So an earlier move to the old name stays, and
//! the new move carries on from it. Going back to an earlier name takes that name out of the chain first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Refusable, Rename};
use crate::ide::navigation::{Occurrence, Role};
use crate::module::{FileKind, SourceFile, Symbol, Target, parse_target};
use crate::rules::edits::{line_end, newlines_as_in};
use crate::schema::TypeKind;
use crate::syntax::{Block, ExprKind, Ident, Span, TextEdit};

pub fn has_state(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Call(_) | Symbol::Resource { kind: TypeKind::Resource, .. })
}

/// A move between two whole objects of one module.
struct Move {
    from: Endpoint,
    to: Endpoint,
}

struct Endpoint {
    symbol: Symbol,
    name: Ident,
}

/// Renames the object and records the move. `in_use` holds the places that already mention the new name.
pub(super) fn edits(rename: &Rename, old: &Symbol, new: &Symbol, in_use: &[Occurrence]) -> Refusable<Vec<TextEdit>> {
    let homes = declaring_files(rename);
    let moves = homes.first().map(|(file, _)| moves_beside(rename, file)).unwrap_or_default();

    // An earlier move may start from an instance or a part of the object. Rewriting a move to that part would break the
    // chain.
    let has_history = rename.occurrences.iter().any(|occurrence| occurrence.role == Role::Former);
    let mut edits = rename.replacements(|occurrence| match occurrence.role {
        Role::Former => false,
        Role::Destination { is_whole } => !is_whole && !has_history,
        _ => true,
    });
    if moves.iter().any(|written| written.from.symbol == *old && written.to.symbol == *new) {
        return Ok(edits);
    }
    let arrivals = in_use.iter().filter(|other| other.role == Role::Destination { is_whole: true });
    if leads_to(&moves, new, old) {
        // The old state may have either name, so the move away from the new name is reused rather than dropped.
        let mut departures = moves.iter().filter(|written| written.from.symbol == *new).peekable();
        if let Some(first) = departures.peek() {
            edits.extend(arrivals.map(|arrival| TextEdit::replace(arrival.span, &*first.to.name.name)));
        }
        for departure in departures {
            edits.push(TextEdit::replace(departure.from.name.span, old.name().as_str()));
            edits.push(TextEdit::replace(departure.to.name.span, rename.new_name));
        }
        return Ok(edits);
    }
    if let Some(taken) = in_use.iter().filter(|other| other.role == Role::Former).chain(arrivals).next() {
        return Err(rename.taken(&format!("`{new}` is another object's address"), taken.span));
    }
    edits.extend(homes.into_iter().flat_map(|(file, name)| add_move(file, name, old, new)));
    Ok(edits)
}

/// Each file that declares the name, with the name's span. A `.tf` file and the `.tofu` file that stands in for it
/// each need the move.
fn declaring_files<'a>(rename: &Rename<'a>) -> Vec<(&'a SourceFile, Span)> {
    let mut homes: Vec<(&SourceFile, Span)> = Vec::new();
    for declared in rename.occurrences.iter().filter(|occurrence| occurrence.role == Role::Declaration) {
        if let Some(file) = rename.snapshot.file(declared.span.file)
            && file.kind == FileKind::Configuration
        {
            homes.push((file, declared.span));
        }
    }
    homes.dedup_by_key(|(file, _)| file.id());
    homes
}

/// The moves that are written in the module of `home`.
fn moves_beside(rename: &Rename, home: &SourceFile) -> Vec<Move> {
    let Some(owner) = rename.snapshot.module_of(home.id()) else { return Vec::new() };
    let mut moves = Vec::new();
    for file in owner.module.files.iter().filter(|file| file.kind.is_configuration()) {
        moves.extend(file.body().blocks_of("moved").filter_map(|block| read(block)));
    }
    moves
}

fn read(block: &Block) -> Option<Move> {
    let endpoint = |argument: &str| {
        let (root, steps) = block.body.attribute(argument)?.value.as_reference()?;
        let (Target::Symbol(symbol), used) = parse_target(&root.name, steps) else { return None };
        (used == steps.len()).then_some(Endpoint { symbol, name: steps.last()?.as_attribute()?.clone() })
    };
    Some(Move { from: endpoint("from")?, to: endpoint("to")? })
}

/// Whether renames alone, with no change of type, lead from `start` to `end`.
fn leads_to<'a>(moves: &'a [Move], mut start: &'a Symbol, end: &Symbol) -> bool {
    let is_rename = |written: &&Move| written.from.symbol.with_name(&written.to.name.name) == written.to.symbol;
    let next: FxHashMap<_, _> =
        moves.iter().filter(is_rename).map(|written| (&written.from.symbol, &written.to.symbol)).collect();
    let mut seen = FxHashSet::default();
    while let Some(&to) = next.get(start).filter(|_| start != end && seen.insert(start)) {
        start = to;
    }
    start == end
}

/// Adds a `moved` block after the block that declares `name`.
fn add_move(file: &SourceFile, name: Span, old: &Symbol, new: &Symbol) -> Vec<TextEdit> {
    if file.is_json() {
        return add_json_move(file, &format!(r#"{{ "from": "{old}", "to": "{new}" }}"#));
    }
    let Some(block) = file.body().blocks().find(|block| block.span.contains(name)) else { return Vec::new() };
    let (text, moved) = (&file.tree.text, format!("moved {{\n  from = {old}\n  to   = {new}\n}}"));
    let end = line_end(text, block.span.end);
    // The end of a broken block may be inside it, and a comment after a block may run on.
    let (offset, lines) =
        match file.tree.errors.is_empty() && !text[block.span.end as usize..end as usize].contains("/*") {
            true => (end, format!("\n\n{moved}")),
            false => (block.span.start, format!("{moved}\n\n")),
        };
    vec![TextEdit::insert(file.id(), offset, newlines_as_in(text, &lines))]
}

fn add_json_move(file: &SourceFile, object: &str) -> Vec<TextEdit> {
    let insert =
        |offset: u32, text: String| TextEdit::insert(file.id(), offset, newlines_as_in(&file.tree.text, &text));
    let Some(moved) = file.tree.body.attribute("moved").map(|moved| &moved.value) else {
        let last = file.tree.body.items.last();
        return last.map(|last| insert(last.span().end, format!(",\n  \"moved\": [{object}]"))).into_iter().collect();
    };
    match &moved.kind {
        ExprKind::Tuple(elements) => vec![match elements.last() {
            Some(last) => insert(last.span.end, format!(", {object}")),
            None => insert(moved.span.start + 1, object.into()),
        }],
        _ => vec![insert(moved.span.start, "[".into()), insert(moved.span.end, format!(", {object}]"))],
    }
}
