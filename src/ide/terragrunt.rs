//! What the names and paths in a Terragrunt file stand for.

use rustc_hash::FxHashSet;

use super::place::Place;
use super::written;
use crate::module::{SourceFile, Unit, start_of};
use crate::syntax::{Attribute, Block, Expr, Ident, Name, Span};

pub fn locals(file: &SourceFile) -> impl Iterator<Item = &Attribute> {
    file.body().blocks_of("locals").flat_map(|locals| locals.body.attributes()).map(|local| &**local)
}

/// The labels of the blocks of a kind, in the file and in those that are merged with it.
pub fn labels(place: &Place, kind: &str) -> Vec<Ident> {
    let others = place.snapshot.units_of(place.file).flat_map(Unit::own_files).map(|file| &**file);
    let blocks = [place.file].into_iter().chain(others).flat_map(|file| file.body().blocks_of(kind));
    let mut seen = FxHashSet::default();
    let labels = blocks.filter_map(|block| block.labels.first()).filter(|label| seen.insert(&label.name));
    labels.map(written::name_of).collect()
}

/// Where the reference at the cursor, or else the path in the argument, leads.
pub fn definition(place: &Place, blocks: &[&Block], attribute: &Attribute, traversal: Option<&Expr>) -> Option<Span> {
    traversal
        .and_then(|traversal| declaration_of(place, traversal))
        .or_else(|| target_of(place, blocks.last()?, &attribute.name.name))
}

fn declaration_of(place: &Place, reference: &Expr) -> Option<Span> {
    let (root, steps) = reference.as_reference()?;
    let name = &steps.first()?.as_attribute()?.name;
    match root.name.as_str() {
        "local" => locals(place.file).find(|local| local.name.name == *name).map(|local| local.name.span),
        kind => labels(place, kind).into_iter().find(|label| label.name == *name).map(|label| label.span),
    }
}

fn target_of(place: &Place, block: &Block, argument: &Name) -> Option<Span> {
    let unit = place.snapshot.units_of(place.file).next()?;
    match (block.kind.name.as_str(), argument.as_str()) {
        ("terraform", "source") => {
            place.snapshot.modules_run_with(place.file).first().and_then(|linked| linked.module.start())
        }
        ("dependency", "config_path") => {
            Some(start_of(&place.snapshot.unit_at(unit.dependencies.get(block.label(0)?)?.folder.as_ref()?)?.file))
        }
        ("include", "path") if !unit.has_unknown_include => {
            let position = place.file.body().blocks_of("include").position(|include| include.span == block.span)?;
            Some(start_of(unit.included.get(position)?))
        }
        _ => None,
    }
}
