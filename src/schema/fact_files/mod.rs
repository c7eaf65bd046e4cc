//! Facts that no schema or probe gives, read from `schemas/facts/` and laid over a provider's schema.

mod entry;
mod index;
mod path;
mod stated;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

pub(super) use self::path::{advice as deprecation_of, exists as has_member};
pub(super) use self::stated::StatedFacts;
use super::{BlockSchema, ProviderBody, ProviderSchema, Version, bundles, successors};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub body: ProviderBody,
    /// The version in use.
    pub version: Version,
    /// The schema is of another version, so it is to be given the shape of the version in use.
    pub is_stand_in: bool,
}

#[derive(Clone)]
pub(super) struct Curated {
    pub block: Arc<BlockSchema>,
    /// The schema of a later version was given the whole shape of the version in use.
    pub is_reconstructed: bool,
}

/// Each answer for one provider schema, with the block that it was made from.
#[derive(Default)]
pub(super) struct CuratedCache(DashMap<Query, (Arc<BlockSchema>, Curated), FxBuildHasher>);

pub(super) fn curate(schema: &ProviderSchema, query: Query) -> Option<Curated> {
    let plain = schema.body(&query.body)?;
    // A probe may have replaced the type since the answer was cached.
    if let Some(cached) = schema.curated.0.get(&query).filter(|cached| Arc::ptr_eq(&cached.0, &plain)) {
        return Some(cached.1.clone());
    }
    let curated = apply(schema, &query, plain.clone());
    schema.curated.0.insert(query, (plain, curated.clone()));
    Some(curated)
}

fn apply(schema: &ProviderSchema, query: &Query, mut block: Arc<BlockSchema>) -> Curated {
    let type_name = match &query.body {
        ProviderBody::Configuration => None,
        ProviderBody::Type(_, name) => Some(name.as_str()),
    };
    let mut all = bundles::family(&schema.address).map(|family| index::entries(family, type_name)).unwrap_or_default();
    all.retain(|entry| entry.is_about(&query.body));
    let (entries, of_other_versions): (Vec<_>, Vec<_>) = all.iter().partition(|entry| entry.holds_for(&query.version));
    if query.is_stand_in {
        entries.iter().for_each(|entry| entry.reshape(&mut block));
    }
    entries.iter().for_each(|entry| entry.annotate(&mut block));
    of_other_versions.iter().for_each(|entry| entry.annotate_doubtfully(&mut block));
    name_successors(schema, &query.body, &mut block);
    let is_earlier = schema.version.as_ref().is_some_and(|described| query.version < *described);
    let is_known = entries.iter().any(|entry| entry.knows_shape(&query.version));
    Curated { block, is_reconstructed: query.is_stand_in && is_earlier && is_known }
}

/// A bundle says what is deprecated, but not what to use instead.
fn name_successors(schema: &ProviderSchema, body: &ProviderBody, block: &mut Arc<BlockSchema>) {
    for (old, successor) in successors::of(&schema.address, body).iter() {
        let is_at_hand = successor.path_after(old).is_some_and(|new| path::exists(block, &new));
        if let Some(advice) = path::missing_advice(block, old) {
            *advice = successor.advice(is_at_hand);
        }
    }
}
