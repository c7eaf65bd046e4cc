//! Which release of Terraform or OpenTofu brought each part of the language, from `schemas/language/releases.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Version;
use crate::syntax::{Block, Name, function_name};

/// OpenTofu's first release. It has all that Terraform had before this number.
pub const FIRST_OPENTOFU: Version = Version::new(1, 6, 0);

static HISTORY: LazyLock<History> = LazyLock::new(|| {
    toml::from_str(include_str!("../../schemas/language/releases.toml")).expect("a test reads the releases")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    Terraform,
    OpenTofu,
}

/// The first release of each tool that has something. It displays as `Terraform 1.10 or OpenTofu 1.11`.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "WrittenSince")]
pub struct Since([Option<Version>; 2]);

/// A part of the language that is neither a block, an argument nor a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Applying,
    Caller,
    ComputedBackend,
    ComputedErrorMessage,
    ComputedImportId,
    ComputedPreventDestroy,
    ComputedSource,
    ConfigurationAliases,
    DeprecatedRootOutput,
    DestroyEvent,
    ImportInCalledModule,
    NamespacedFunction,
    OptionalAttribute,
    SourceFromAnyVariable,
    TofuObject,
    ValidationOfOthers,
}

/// A block or an argument, with those inside it that some release has added.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, Since>")]
pub struct Additions {
    /// `None` if it is as old as the block around it.
    pub since: Option<Since>,
    by_name: FxHashMap<Name, Additions>,
    by_label: FxHashMap<Name, Additions>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct History {
    newest_opentofu: String,
    configuration: Additions,
    test: Additions,
    features: BTreeMap<Feature, Since>,
    functions: FxHashMap<Name, Since>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSince {
    terraform: Option<String>,
    opentofu: Option<String>,
}

pub fn of_configuration() -> &'static Additions {
    &HISTORY.configuration
}

pub fn of_test() -> &'static Additions {
    &HISTORY.test
}

/// `None` for a function that every release has, or none.
pub fn of_function(name: &str) -> Option<&'static Since> {
    HISTORY.functions.get(function_name(name))
}

/// The newest series that we know of, as its `major.minor`.
pub fn newest_opentofu() -> &'static str {
    &HISTORY.newest_opentofu
}

/// A release without its last number if that is zero.
pub fn short(release: &Version) -> String {
    let text = release.to_string();
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

impl Tool {
    pub const ALL: [Self; 2] = [Self::Terraform, Self::OpenTofu];

    /// Reads the name of the tool or of its program.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "terraform" => Some(Self::Terraform),
            "opentofu" | "tofu" => Some(Self::OpenTofu),
            _ => None,
        }
    }
}

impl Since {
    /// `None` if the tool lacks it.
    pub fn of(&self, tool: Tool) -> Option<&Version> {
        self.0[tool as usize].as_ref()
    }
}

impl Feature {
    /// The feature that a bare word needs, such as an event of an `action_trigger`.
    pub fn of_keyword(word: &str) -> Option<Self> {
        matches!(word, "before_destroy" | "after_destroy").then_some(Self::DestroyEvent)
    }

    /// The feature that one of the language's own names needs, or one of its fields.
    pub fn of_context(root: &str, field: Option<&str>) -> Option<Self> {
        match (root, field) {
            ("caller", _) => Some(Self::Caller),
            ("tofu", _) => Some(Self::TofuObject),
            ("terraform", Some("applying")) => Some(Self::Applying),
            _ => None,
        }
    }

    pub fn since(self) -> &'static Since {
        &HISTORY.features[&self]
    }
}

impl Additions {
    /// The entry of an argument, or of all blocks of a kind.
    pub fn named(&self, name: &str) -> Option<&Additions> {
        self.by_name.get(name)
    }

    /// The entry of those blocks of this kind that have the label.
    pub fn labelled(&self, label: &str) -> Option<&Additions> {
        self.by_label.get(label)
    }

    /// The entries of a block that is written here: that of its kind, then that of its first label.
    pub fn of_block(&self, block: &Block) -> impl Iterator<Item = &Additions> + use<'_> {
        let of_kind = self.named(&block.kind.name);
        of_kind.into_iter().chain(of_kind.and_then(|of_kind| of_kind.labelled(block.label(0)?)))
    }

    /// The entry of an argument or block that is written inside `blocks`, outermost first.
    pub fn within<'b>(&self, blocks: impl IntoIterator<Item = &'b Block>, name: &str) -> Option<&Additions> {
        let mut bodies = vec![self];
        for block in blocks {
            bodies = bodies.into_iter().flat_map(|body| body.of_block(block)).collect();
        }
        bodies.into_iter().find_map(|body| body.named(name))
    }
}

impl From<BTreeMap<String, Since>> for Additions {
    fn from(by_path: BTreeMap<String, Since>) -> Self {
        let mut top = Self::default();
        for (path, since) in by_path {
            let mut entry = &mut top;
            for step in path.split('.') {
                let (name, label) = step.split_once(' ').map_or((step, None), |(name, label)| (name, Some(label)));
                entry = entry.by_name.entry(name.into()).or_default();
                if let Some(label) = label {
                    entry = entry.by_label.entry(label.into()).or_default();
                }
            }
            entry.since = Some(since);
        }
        top
    }
}

impl TryFrom<WrittenSince> for Since {
    type Error = anyhow::Error;

    fn try_from(written: WrittenSince) -> anyhow::Result<Self> {
        let terraform = written.terraform.as_deref().map(Version::parse).transpose()?;
        let opentofu = written.opentofu.as_deref().map(Version::parse).transpose()?;
        let is_inherited = terraform.as_ref().is_some_and(|first| *first < FIRST_OPENTOFU);
        Ok(Self([terraform, opentofu.or(is_inherited.then_some(FIRST_OPENTOFU))]))
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        })
    }
}

impl fmt::Display for Since {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let firsts = Tool::ALL.into_iter().filter_map(|tool| Some(format!("{tool} {}", short(self.of(tool)?))));
        formatter.write_str(&Vec::from_iter(firsts).join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{BlockSchema, language};
    use crate::value::functions;

    fn assert_in_schema(additions: &Additions, body: &BlockSchema) {
        for (name, inner) in &additions.by_name {
            let Some(nested) = body.blocks.get(name) else {
                assert!(body.attributes.contains_key(name), "`{name}` is not in the language");
                continue;
            };
            assert_in_schema(inner, &nested.block);
            // The labels of a resource are its provider's.
            for (label, labelled) in inner.by_label.iter().filter(|_| name != "resource") {
                assert_in_schema(labelled, &nested.bodies_by_label[label]);
            }
        }
    }

    #[test]
    fn every_entry_names_a_part_of_the_language() {
        assert_in_schema(of_configuration(), language::configuration());
        assert_in_schema(of_test(), language::test_file());
        for name in HISTORY.functions.keys() {
            assert!(functions::lookup(name).is_some(), "`{name}` is no function");
        }
        assert_eq!(HISTORY.features.len(), Feature::ValidationOfOthers as usize + 1);
    }

    #[test]
    fn opentofu_has_what_terraform_had_when_it_began() {
        let shown =
            ["strcontains", "core::issensitive", "urldecode"].map(|name| of_function(name).unwrap().to_string());
        assert_eq!(shown, ["Terraform 1.5 or OpenTofu 1.6", "Terraform 1.8 or OpenTofu 1.7", "OpenTofu 1.7"]);
    }
}
