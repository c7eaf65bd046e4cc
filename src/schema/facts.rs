//! What is true of an argument beyond its type.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::syntax::Name;

/// Value facts hold for a primitive, and for each element of a collection of primitives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Facts {
    pub allowed: Option<Allowed>,
    pub range: Option<Bounds>,
    /// The length of a string, in bytes unless `counts_characters` is set.
    pub length: Option<Bounds>,
    pub counts_characters: bool,
    pub pattern: Option<Pattern>,
    /// What a string must not match. Each meaning says what it must be in place of that.
    pub forbidden: Vec<Pattern>,
    /// How many elements a list or set has.
    pub items: Option<Bounds>,
    /// The value facts of a map's keys.
    pub keys: Option<Arc<Facts>>,
    /// The default value, as it would be written in a configuration.
    pub default: Option<String>,
    pub forces_replacement: Option<bool>,
    /// The provider fills in this computed attribute during the plan.
    pub predicted: bool,
    /// The value names another block of the same resource, by this dotted path: `secret.name`.
    pub names_sibling: Option<Name>,
    /// Our own words, shown in place of the provider's.
    pub documentation: Option<String>,
    /// These facts were written for the version in use, so findings are errors however well the schema fits.
    pub curated: bool,

    // Only fact files state the rest, so archives leave it out.
    #[serde(skip)]
    pub choices: Option<Choices>,
    /// Another version of the provider has a default, so an absent argument need not be null.
    #[serde(skip)]
    pub has_default_elsewhere: bool,
    /// Some changes replace the resource, and others do not.
    #[serde(skip)]
    pub may_replace: bool,
    /// An update in place makes this computed attribute unknown.
    #[serde(skip)]
    pub follows_update: bool,
    /// Instances that differ in this argument cannot clash, as if they had two provider configurations.
    #[serde(skip)]
    pub separates: bool,
    /// What an identifying attribute holds, as `TYPE.ATTRIBUTE`. A role's `id` is of the kind `aws_iam_role.name`.
    #[serde(skip)]
    pub kind: Option<Name>,
    /// The attributes that the argument can be given, best first, as `TYPE.ATTRIBUTE`.
    #[serde(skip)]
    pub takes: Vec<Name>,
    /// What a new block starts with, as it would be written. A snippet writes such an argument even if it is optional.
    #[serde(skip)]
    pub starts_as: Option<String>,
    /// The published list of names that the value is one of.
    #[serde(skip)]
    pub catalogue: Option<Name>,
    /// The shape of the JSON that the string holds.
    #[serde(skip)]
    pub document: Option<Name>,
    /// For a part of such a document, the shape of its objects.
    #[serde(skip)]
    pub shape: Option<Name>,
    /// For an object, or a list of them that may be written as blocks, the facts of the fields.
    #[serde(skip)]
    pub fields: BTreeMap<Name, Arc<Facts>>,
    /// What the service publishes, and the provider does not check.
    #[serde(skip)]
    pub published: Option<Box<Limits>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub range: Option<Bounds>,
    /// The length of a string, in characters.
    pub length: Option<Bounds>,
    pub pattern: Option<Pattern>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowed {
    pub values: Vec<Name>,
    /// Values that are accepted too, but never offered.
    pub unlisted: Vec<Name>,
    pub ignore_case: bool,
    /// Other values may be valid: complete from the list, never report.
    pub open: bool,
    /// What to suggest for a wrong value that is not spelt like the right one. The keys are in lower case.
    pub corrections: BTreeMap<Name, Name>,
}

/// The values, or a map's keys, that go with each value of another argument of the same block.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    pub by: Name,
    pub when: BTreeMap<Name, Vec<Name>>,
}

/// Limits that include both ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Numbers that are valid although outside the bounds, such as 0 or -1 for "no limit".
    pub also: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub regex: String,
    /// The words that complete "must be ...".
    pub meaning: String,
}

/// A constraint on which arguments and blocks are set together.
///
/// A path is dotted and starts at the type's outermost block, with no indexes: `template.min_replicas`.
/// It goes through the first block of each kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Relation {
    pub kind: RelationKind,
    /// The argument that declares the relation. It binds only where this argument's block is present.
    pub subject: Name,
    pub others: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RelationKind {
    /// If the subject is set, none of the others is.
    ConflictsWith,
    /// If the subject is set, all of the others are.
    RequiredWith,
    /// Of the subject and the others, exactly one is set.
    ExactlyOneOf,
    /// Of the subject and the others, at least one is set.
    AtLeastOneOf,
}
