//! What a fact file says of one argument.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::schema::{Allowed, Bounds, Choices, Facts, Limits, Pattern};
use crate::syntax::Name;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::schema) struct StatedFacts {
    pub documentation: Option<String>,
    pub default: Option<String>,
    pub replaces: Option<bool>,
    pub may_replace: bool,
    pub follows_update: bool,
    pub separates: bool,
    pub predicted: Option<bool>,
    pub names: Option<Name>,
    pub choices: Option<Choices>,
    pub kind: Option<Name>,
    pub takes: Option<Vec<Name>>,
    pub starts_as: Option<String>,
    pub catalogue: Option<Name>,
    pub document: Option<Name>,
    pub published: Option<Limits>,
    pub allowed: Option<Allowed>,
    pub range: Option<Bounds>,
    pub length: Option<Bounds>,
    pub pattern: Option<Pattern>,
}

impl StatedFacts {
    pub fn lay_over(&self, facts: &mut Facts) {
        facts.documentation = self.documentation.clone().or(facts.documentation.take());
        facts.default = self.default.clone().or(facts.default.take());
        facts.forces_replacement = self.replaces.or(facts.forces_replacement);
        facts.may_replace |= self.may_replace;
        facts.follows_update |= self.follows_update;
        facts.separates |= self.separates;
        facts.predicted = self.predicted.unwrap_or(facts.predicted);
        facts.names_sibling = self.names.clone().or(facts.names_sibling.take());
        facts.choices = self.choices.clone().or(facts.choices.take());
        facts.kind = self.kind.clone().or(facts.kind.take());
        facts.takes = self.takes.clone().unwrap_or(std::mem::take(&mut facts.takes));
        facts.starts_as = self.starts_as.clone().or(facts.starts_as.take());
        facts.catalogue = self.catalogue.clone().or(facts.catalogue.take());
        facts.document = self.document.clone().or(facts.document.take());
        if let Some(stated) = &self.published {
            let earlier = facts.published.take().unwrap_or_default();
            facts.published = Some(Box::new(Limits {
                range: stated.range.clone().or(earlier.range),
                length: stated.length.clone().or(earlier.length),
                pattern: stated.pattern.clone().or(earlier.pattern),
            }));
        }
        // Value facts are replaced together, since a probed one left among ours would be trusted as much as they are.
        if self.allowed.is_some() || self.range.is_some() || self.length.is_some() || self.pattern.is_some() {
            facts.allowed = self.allowed.clone();
            facts.range = self.range.clone();
            facts.length = self.length.clone();
            facts.pattern = self.pattern.clone();
            facts.counts_characters = false;
            facts.forbidden.clear();
            facts.items = None;
            facts.keys = None;
            facts.curated = true;
        }
    }
}

/// Reads a table of facts, in which a plain string is an argument's documentation.
pub(super) fn read_by_path<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<String, StatedFacts>, D::Error> {
    #[derive(Deserialize)]
    struct Statement(#[serde(deserialize_with = "read_statement")] StatedFacts);

    let statements = BTreeMap::<String, Statement>::deserialize(table)?;
    Ok(statements.into_iter().map(|(path, Statement(stated))| (path, stated)).collect())
}

fn read_statement<'de, D: Deserializer<'de>>(statement: D) -> Result<StatedFacts, D::Error> {
    statement.deserialize_any(TextOrTable)
}

struct TextOrTable;

impl<'de> Visitor<'de> for TextOrTable {
    type Value = StatedFacts;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("documentation, or a table of facts")
    }

    fn visit_str<E>(self, text: &str) -> Result<StatedFacts, E> {
        Ok(StatedFacts { documentation: Some(text.to_owned()), ..StatedFacts::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<StatedFacts, A::Error> {
        StatedFacts::deserialize(MapAccessDeserializer::new(table))
    }
}
