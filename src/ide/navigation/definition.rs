//! Goes from a name, a module source or a field to where it is defined.

use super::fields::field_definitions;
use super::{Entity, Occurrence, Role, Scanner};
use crate::ide::packs::sibling_definitions;
use crate::module::{LinkedModule, ProviderName, Snapshot, Symbol, Target, TestFile};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Item, Span};

type Finder = fn(&Place) -> Option<Vec<Span>>;

/// Each knows one kind of thing that a cursor can be on. The first with an answer wins.
const FINDERS: &[Finder] = &[name, module_source, provider_of_type, repetition, field, sibling];

pub fn definition(snapshot: &Snapshot, cursor: Span) -> Vec<Span> {
    let Some(place) = Place::at(snapshot, cursor) else { return Vec::new() };
    FINDERS.iter().find_map(|find| find(&place).filter(|found| !found.is_empty())).unwrap_or_default()
}

/// The cursor in its surroundings.
struct Place<'a> {
    snapshot: &'a Snapshot,
    linked: &'a LinkedModule,
    cursor: Span,
    /// Outermost first.
    blocks: Vec<&'a Block>,
    attribute: Option<&'a Attribute>,
}

impl<'a> Place<'a> {
    fn at(snapshot: &'a Snapshot, cursor: Span) -> Option<Self> {
        let mut place =
            Self { snapshot, linked: snapshot.module_of(cursor.file)?, cursor, blocks: vec![], attribute: None };
        let mut body: &Body = snapshot.file(cursor.file)?.body();
        loop {
            match body.items.iter().find(|item| item.span().contains(cursor)) {
                Some(Item::Block(block)) => {
                    place.blocks.push(block);
                    body = &block.body;
                }
                Some(Item::Attribute(attribute)) => return Some(Self { attribute: Some(attribute), ..place }),
                None => return Some(place),
            }
        }
    }

    /// The innermost traversal around the cursor.
    fn traversal(&self) -> Option<&'a Expr> {
        let mut innermost = None;
        self.attribute?.value.walk(&mut |expr, _| {
            let is_around = expr.span.contains(self.cursor);
            if is_around && matches!(expr.kind, ExprKind::Traversal { .. }) {
                innermost = Some(expr);
            }
            is_around
        });
        innermost
    }
}

fn name(place: &Place) -> Option<Vec<Span>> {
    let mut scanner = Scanner::new(place.snapshot);
    let mut occurrences = scanner.at(place.cursor);
    if occurrences.is_empty() {
        // On the `var` of `var.zone`, or the type of `aws_vpc.main`.
        let references = place.linked.module.references_in(place.traversal()?.span);
        let reference = references.iter().find(|reference| reference.span.contains(place.cursor))?;
        occurrences = scanner.at(reference.name_span);
    }
    Some(occurrences.iter().flat_map(|occurrence| declarations(place.snapshot, &mut scanner, occurrence)).collect())
}

fn declarations(snapshot: &Snapshot, scanner: &mut Scanner, start: &Occurrence) -> Vec<Span> {
    match &start.entity {
        Entity::Bound(name) => return vec![*name],
        Entity::Member(module, symbol) if !matches!(symbol, Symbol::Provider { .. }) => {
            if let Some(declaration) = snapshot.get(*module).module.declaration(symbol) {
                return vec![declaration.name_span];
            }
        }
        _ => {}
    }
    // What no module declares may be set in the test file that uses it.
    let is_source = |other: &Occurrence| {
        other.role == Role::Declaration || (other.role == Role::Assignment && other.span.file == start.span.file)
    };
    let all = scanner.named_like(start).into_iter().filter(|other| other.entity == start.entity && is_source(other));
    let others: Vec<Span> = all.map(|other| other.span).filter(|&span| span != start.span).collect();
    if others.is_empty() && start.role == Role::Declaration { vec![start.span] } else { others }
}

/// The start of the called module's `main.tf`, or of its first file.
fn module_source(place: &Place) -> Option<Vec<Span>> {
    let is_call = place.blocks.last()?.kind.name == "module" && place.attribute?.name.name == "source";
    let top = place.blocks.first().filter(|_| is_call)?;
    let called = match TestFile::of(place.snapshot, place.snapshot.file(place.cursor.file)?) {
        Some(test) => test.module_in(top)?,
        None => place.snapshot.child(place.linked, top.label(0)?)?,
    };
    let entry =
        called.module.configuration_files().min_by_key(|file| file.path.file_stem() != Some("main".as_ref()))?;
    Some(vec![Span::at(entry.id(), 0)])
}

/// From a resource's type to its provider's entry in `required_providers`.
fn provider_of_type(place: &Place) -> Option<Vec<Span>> {
    let block =
        place.blocks.last().filter(|block| block.labels.first().is_some_and(|ty| ty.span.contains(place.cursor)))?;
    Some(vec![place.linked.module.requirements.get(&ProviderName::of(block)?.local_name)?.entry.name.span])
}

/// From `each`, `count` and `self` to what gives them their meaning.
fn repetition(place: &Place) -> Option<Vec<Span>> {
    let reference = place.linked.module.references_in(place.traversal()?.span).first()?;
    let Target::Context(name) = &reference.target else { return None };
    let end = reference.member.as_ref().filter(|_| name != "self").map_or(reference.span, |member| member.span);
    let top = place.blocks.first().filter(|_| reference.span.to(end).contains(place.cursor))?;
    let merged = place.linked.module.declaration_around(place.cursor).and_then(|declaration| declaration.block());
    let block = merged.map_or(*top, |merged| merged);
    Some(vec![match name.as_str() {
        "each" => block.body.attribute("for_each")?.name.span,
        "count" => block.body.attribute("count")?.name.span,
        "self" => block.labels.last()?.name_span,
        _ => return None,
    }])
}

/// From the name of a variation or a secret to the block that declares it.
fn sibling(place: &Place) -> Option<Vec<Span>> {
    sibling_definitions(place.snapshot, place.cursor)
}

/// To where a field is written or, failing that, to the declaration that the traversal starts from.
fn field(place: &Place) -> Option<Vec<Span>> {
    let traversal = place.traversal()?;
    let written = field_definitions(place.snapshot, traversal, place.cursor);
    if !written.is_empty() {
        return Some(written);
    }
    let (root, _) = traversal.as_reference().filter(|(root, _)| !root.span.contains(place.cursor))?;
    Some(definition(place.snapshot, Span::at(root.span.file, root.span.start)))
}
