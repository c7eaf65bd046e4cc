//! One entry of a fact file: what holds for some types in some versions. `schemas/README.md` describes the fields.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::path::{self, Member};
use super::{ProviderBody, StatedFacts};
use crate::schema::json::read_type;
use crate::schema::{AttributeSchema, BlockSchema, Constraints, NestedBlock, Nesting, Relation, TypeKind, Version};
use crate::syntax::Name;
use crate::value::Type;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FactEntry {
    pub resources: Vec<Name>,
    pub data_sources: Vec<Name>,
    pub every_resource: bool,
    pub provider_block: bool,
    versions: Constraints,

    known_shape: Option<Constraints>,
    #[serde(rename = "move")]
    pub moves: BTreeMap<String, String>,
    pub remove: Vec<String>,
    add_blocks: BTreeMap<String, AddedBlock>,
    add_attributes: BTreeMap<String, AddedAttribute>,

    documentation: Option<String>,
    holds_data: bool,
    compares_exactly: bool,
    relations: Vec<Relation>,
    within: Vec<String>,
    #[serde(deserialize_with = "super::stated::read_by_path")]
    facts: BTreeMap<String, StatedFacts>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AddedBlock {
    nesting: Nesting,
    max: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AddedAttribute {
    #[serde(rename = "type", deserialize_with = "read_type")]
    ty: Type,
    required: bool,
    computed: bool,
    sensitive: bool,
}

impl FactEntry {
    pub fn is_about(&self, body: &ProviderBody) -> bool {
        match body {
            ProviderBody::Configuration => self.provider_block,
            ProviderBody::Type(TypeKind::Resource, name) => self.every_resource || self.resources.contains(name),
            ProviderBody::Type(TypeKind::Data, name) => self.data_sources.contains(name),
            ProviderBody::Type(TypeKind::Ephemeral | TypeKind::Action | TypeKind::List, _) => false,
        }
    }

    pub fn holds_for(&self, version: &Version) -> bool {
        self.versions.spans(version)
    }

    pub fn knows_shape(&self, version: &Version) -> bool {
        self.known_shape.as_ref().is_some_and(|versions| versions.spans(version))
    }

    pub fn reshape(&self, block: &mut Arc<BlockSchema>) {
        for (from, to) in &self.moves {
            if let Some(member) = path::take(block, from) {
                path::put(block, to, member);
            }
        }
        for removed in &self.remove {
            path::take(block, removed);
        }
        // In the order of their paths, a block comes before those inside it.
        for (at, added) in &self.add_blocks {
            let nested = NestedBlock { nesting: added.nesting, max_items: added.max, ..NestedBlock::default() };
            path::put(block, at, Member::Block(nested));
        }
        for (at, added) in &self.add_attributes {
            let AddedAttribute { required, computed, sensitive, .. } = *added;
            let ty = added.ty.clone();
            let attribute =
                AttributeSchema { ty, required, optional: !required, computed, sensitive, ..Default::default() };
            path::put(block, at, Member::Attribute(attribute));
        }
    }

    /// Lays the entry's facts over a block, and skips those about what the block does not have.
    pub fn annotate(&self, block: &mut Arc<BlockSchema>) {
        if self.documentation.is_some() {
            Arc::make_mut(block).description = self.documentation.clone();
        }
        if self.holds_data || self.compares_exactly {
            let traits = &mut Arc::make_mut(block).traits;
            traits.holds_data |= self.holds_data;
            traits.compares_exactly |= self.compares_exactly;
        }
        for relation in &self.relations {
            let relations = &mut Arc::make_mut(block).relations;
            relations.retain(|probed| (probed.kind, &probed.subject) != (relation.kind, &relation.subject));
            relations.push(relation.clone());
        }
        for (paths, stated) in self.facts_by_paths() {
            for at in paths {
                if let Some(facts) = path::facts(block, &at) {
                    stated.lay_over(facts);
                }
            }
        }
    }

    /// Applies an entry about other versions. What has a default there, or forces replacement, may do so here too.
    pub fn annotate_doubtfully(&self, block: &mut Arc<BlockSchema>) {
        for (paths, stated) in self.facts_by_paths().filter(|(_, it)| it.default.is_some() || it.replaces == Some(true))
        {
            for at in paths {
                let Some(facts) = path::facts(block, &at) else { continue };
                facts.has_default_elsewhere |= stated.default.is_some();
                facts.may_replace |= stated.replaces == Some(true) && facts.forces_replacement.is_none();
            }
        }
    }

    /// Each statement with the full paths that it is about.
    pub fn facts_by_paths(&self) -> impl Iterator<Item = (Vec<String>, &StatedFacts)> {
        self.facts.iter().map(|(at, stated)| {
            let paths = self.within.iter().map(|prefix| format!("{prefix}.{at}").trim_matches('.').to_owned());
            (if self.within.is_empty() { vec![at.clone()] } else { paths.collect() }, stated)
        })
    }
}
