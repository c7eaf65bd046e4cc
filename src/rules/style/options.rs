//! What the setting `style` says.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use serde::Deserialize;

use crate::rules::Rule;
use crate::syntax::Name;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    pub preset: Preset,
    /// The codes to which the setting `rules` gives a severity. They run whatever the preset.
    #[serde(skip)]
    pub turned_on: BTreeSet<Name>,
    pub(super) naming: BTreeMap<Named, NameForm>,
    /// A registry module must be held to one release, and a repository to a tag that is a version.
    pub(super) exact_modules: bool,
    /// The branches that pin nothing, besides the usual ones.
    pub(super) moving_branches: Vec<Name>,
}

/// Each has the rules of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    #[default]
    Default,
    Recommended,
    All,
}

/// A key of `naming`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Named {
    Default,
    Variable,
    Locals,
    Output,
    Resource,
    Data,
    Module,
    Check,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum NameForm {
    SnakeCase,
    MixedSnakeCase,
    Any,
    Pattern(Regex),
}

impl Style {
    pub fn runs(&self, rule: &Rule) -> bool {
        super::preset_of(rule) <= self.preset || self.turned_on.contains(rule.code)
    }

    /// Whether the code is that of a rule which does not run unless it is asked for.
    pub fn is_optional(code: &str) -> bool {
        super::RULES.iter().any(|rule| rule.code == code && super::preset_of(rule) > Preset::Default)
    }
}

impl TryFrom<String> for NameForm {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match written.as_str() {
            "snake_case" => Ok(Self::SnakeCase),
            "mixed_snake_case" => Ok(Self::MixedSnakeCase),
            "none" => Ok(Self::Any),
            word if word.chars().all(|it| it.is_alphanumeric() || it == '_') => Err(format!(
                "there is no form `{word}`; use `snake_case`, `mixed_snake_case`, `none` or a regular expression"
            )),
            pattern => {
                Regex::new(pattern).map(Self::Pattern).map_err(|_| format!("`{pattern}` is not a valid pattern"))
            }
        }
    }
}

impl PartialEq for NameForm {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pattern(left), Self::Pattern(right)) => left.as_str() == right.as_str(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
