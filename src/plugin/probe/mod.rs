//! Learns allowed values, bounds, patterns and relations from a provider's validators.
//!
//! An error's text only suggests a fact. It counts once resent values behave as it predicts, because a wrong fact
//! is a false error.

mod alphabet;
mod batch;
mod candidates;
mod choices;
mod examiner;
mod exclusions;
mod formats;
mod lengths;
mod node_tree;
mod regex_example;
mod relations;
mod sizes;
mod specimen;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Complaint, Error};
use crate::schema::{BlockSchema, Facts, Relation};
use crate::syntax::Name;
use crate::value::Value;
use examiner::Examiner;
use node_tree::NodeTree;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Discoveries {
    /// The facts of each attribute, by its dotted path.
    pub facts: Vec<(Name, Facts)>,
    pub relations: Vec<Relation>,
}

impl Discoveries {
    pub fn add_to(&self, block: &mut BlockSchema) {
        block.relations.clone_from(&self.relations);
        for (path, facts) in &self.facts {
            add_facts(block, path, facts);
        }
    }
}

fn add_facts(block: &mut BlockSchema, path: &str, facts: &Facts) -> Option<()> {
    let Some((name, rest)) = path.split_once('.') else {
        block.attributes.get_mut(path)?.facts = Some(Arc::new(facts.clone()));
        return Some(());
    };
    let nested = block.blocks.get_mut(name).or_else(|| block.attributes.get_mut(name)?.nested.as_mut())?;
    add_facts(Arc::make_mut(&mut nested.block), rest, facts)
}

/// Probes one type. The result does not depend on how fast `validate` is.
pub fn probe(
    schema: &BlockSchema,
    validate: &mut dyn FnMut(&Value) -> Result<Vec<Complaint>, Error>,
) -> Result<Discoveries, Error> {
    let tree = NodeTree::new(schema);
    let mut examiner = Examiner::new(&tree, validate);
    // Relations come first, because breaking one hides the errors in an argument's value.
    let relations = relations::learn(&mut examiner);
    let facts = batch::learn_values(&mut examiner);
    examiner.finish()?;
    Ok(Discoveries { facts, relations })
}
