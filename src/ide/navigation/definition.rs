//! Goes from a name, a module source or a field to where it is defined.

use super::{Entity, Occurrence, Role, Scanner};
use crate::ide::assists::sibling_definitions;
use crate::ide::origins::{SecretKeys, key_of, keys_after};
use crate::ide::place::Place;
use crate::ide::{data_files, terragrunt, written};
use crate::module::{LinkedModule, ProviderName, RepeatedBy, Snapshot, Symbol, Target, TestFile};
use crate::syntax::{Attribute, Block, Expr, ExprKind, Item, Span};

type Finder = fn(&Lookup) -> Option<Vec<Span>>;

/// Each finder knows one kind of thing that a cursor can be on. The first with an answer wins.
const FINDERS: &[Finder] =
    &[name, module_source, provider_of_type, repetition, in_terragrunt, in_table, field, file_read, sibling];

pub fn definition(snapshot: &Snapshot, cursor: Span) -> Vec<Span> {
    let Some(lookup) = Lookup::at(snapshot, cursor) else { return Vec::new() };
    FINDERS.iter().find_map(|find| find(&lookup).filter(|found| !found.is_empty())).unwrap_or_default()
}

/// The cursor in its surroundings.
struct Lookup<'a> {
    snapshot: &'a Snapshot,
    linked: &'a LinkedModule,
    cursor: Span,
    /// The blocks around the cursor, outermost first.
    blocks: Vec<&'a Block>,
    attribute: Option<&'a Attribute>,
}

impl<'a> Lookup<'a> {
    fn at(snapshot: &'a Snapshot, cursor: Span) -> Option<Self> {
        let linked = snapshot.module_of(cursor.file)?;
        let mut lookup = Self { snapshot, linked, cursor, blocks: Vec::new(), attribute: None };
        for item in linked.module.items_around(cursor) {
            match item {
                Item::Block(block) => lookup.blocks.push(block),
                Item::Attribute(attribute) => lookup.attribute = Some(attribute),
            }
        }
        Some(lookup)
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

fn name(lookup: &Lookup) -> Option<Vec<Span>> {
    let mut scanner = Scanner::new(lookup.snapshot);
    let mut occurrences = scanner.at(lookup.cursor);
    if occurrences.is_empty() {
        // The cursor may be on the `var` of `var.zone`, or on the type of `aws_vpc.main`.
        let references = lookup.linked.module.references_in(lookup.traversal()?.span);
        let reference = references.iter().find(|reference| reference.span.contains(lookup.cursor))?;
        occurrences = scanner.at(reference.name_span);
    }
    Some(occurrences.iter().flat_map(|occurrence| declarations(lookup.snapshot, &mut scanner, occurrence)).collect())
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

fn module_source(lookup: &Lookup) -> Option<Vec<Span>> {
    let is_call = matches!(lookup.blocks.last()?.kind.name.as_str(), "module" | "component" | "stack");
    if !is_call || lookup.attribute?.name.name != "source" {
        return None;
    }
    let top = lookup.blocks.first()?;
    let call = lookup.linked.module.declaration_around(lookup.cursor);
    let called = match TestFile::of(lookup.snapshot, lookup.snapshot.file(lookup.cursor.file)?) {
        Some(test) => test.module_in(top)?,
        None => lookup.snapshot.interface_of(lookup.linked, call?)?.linked,
    };
    Some(vec![called.module.start()?])
}

/// Goes from a resource's type to its provider's entry in `required_providers`.
fn provider_of_type(lookup: &Lookup) -> Option<Vec<Span>> {
    let block = lookup.blocks.last()?;
    if !block.labels.first()?.span.contains(lookup.cursor) {
        return None;
    }
    let requirement = lookup.linked.module.requirements.get(&ProviderName::of(block)?.local_name)?;
    Some(vec![requirement.entry.name.span])
}

/// Goes from `each`, `count` and `self` to what gives them their meaning.
fn repetition(lookup: &Lookup) -> Option<Vec<Span>> {
    let reference = lookup.linked.module.references_in(lookup.traversal()?.span).first()?;
    let Target::Context(name) = &reference.target else { return None };
    // The attribute in `self.id` is a field like any other, where `each.key` and `count.index` are one name each.
    let span = if name == "self" { reference.span } else { written::with_member(reference) };
    let top = lookup.blocks.first().filter(|_| span.contains(lookup.cursor))?;
    let block = lookup.linked.module.with_overrides(top);
    Some(vec![match RepeatedBy::of_binding(name) {
        Some(by) => by.argument_of(block)?.name.span,
        None => block.labels.last().filter(|_| name == "self")?.name_span,
    }])
}

fn in_terragrunt(lookup: &Lookup) -> Option<Vec<Span>> {
    let place = Place::of_terragrunt_file(lookup.snapshot, lookup.cursor.file)?;
    Some(vec![terragrunt::definition(&place, &lookup.blocks, lookup.attribute?, lookup.traversal())?])
}

/// Goes from a field to its line in a YAML, JSON or CSV file.
fn in_table(lookup: &Lookup) -> Option<Vec<Span>> {
    let ExprKind::Traversal { base, steps } = &lookup.traversal()?.kind else { return None };
    let reached = &steps[..=steps.iter().position(|step| step.span.contains(lookup.cursor))?];
    let (place, item) = Place::at(lookup.snapshot, lookup.cursor)?;
    Some(data_files::lines_of(&place, item.as_attribute()?, base, reached))
}

/// Goes from a path in `file`, `templatefile` and the like to that file.
fn file_read(lookup: &Lookup) -> Option<Vec<Span>> {
    let (place, item) = Place::at(lookup.snapshot, lookup.cursor)?;
    let attribute = item.as_attribute()?;
    let calls = data_files::calls_in(&attribute.value);
    let call = calls.into_iter().rfind(|call| call.arguments[0].span.contains(lookup.cursor))?;
    Some(vec![Span::at(data_files::read_by(&place, attribute, call)?.source.id(), 0)])
}

/// Goes from the name of a variation or a secret to the block that declares it.
fn sibling(lookup: &Lookup) -> Option<Vec<Span>> {
    sibling_definitions(lookup.snapshot, lookup.cursor)
}

/// Goes to where a field is written or, failing that, to the declaration that the traversal starts from.
fn field(lookup: &Lookup) -> Option<Vec<Span>> {
    let traversal = lookup.traversal()?;
    let ExprKind::Traversal { base, steps } = &traversal.kind else { return None };
    if let Some(index) = steps.iter().position(|step| step.span.contains(lookup.cursor))
        && let Some(name) = key_of(&steps[index])
    {
        let keys =
            keys_after(lookup.snapshot, base, &steps[..index], SecretKeys::Followed).filter(|key| key.name == *name);
        let written: Vec<Span> = keys.map(|key| key.span).collect();
        if !written.is_empty() {
            return Some(written);
        }
    }
    let (root, _) = traversal.as_reference().filter(|(root, _)| !root.span.contains(lookup.cursor))?;
    Some(definition(lookup.snapshot, Span::at(root.span.file, root.span.start)))
}
