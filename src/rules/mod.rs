//! Everything that becomes a diagnostic: the engine, and a folder of rules for each provider or topic.

#[macro_use]
mod engine;

pub mod azurerm;
pub mod edited;
pub mod harness;
pub mod kafka;
mod language;
mod releases;
mod schema;
mod terragrunt;
mod unknowns;

pub use engine::baseline::Baseline;
pub use engine::call_tree::with_instances;
pub use engine::checker::{Breadth, Checker};
pub use engine::data::Pack;
pub use engine::diagnostic::{Diagnostic, Fix, Severity, SharedFault, listed};
pub use engine::policy::{Policy, ignores};
pub use engine::registry::{Description, Registry};
pub use engine::rule::Rule;
use engine::source::{DescribedBody, Source, WrittenCall};
#[cfg(test)]
pub use engine::testing;
pub use engine::{data, edits, view};
use engine::{diagnostic, faults, policy, source};
pub use language::RESERVED_VARIABLES;

/// The packs whose findings a more particular rule may replace.
static GENERIC_PACKS: &[&[&Rule]] = &[language::RULES, releases::RULES, schema::RULES];
/// The packs about one provider. A user's rule with the same code takes the place of one of these.
static PROVIDER_PACKS: &[&[&Rule]] = &[
    // One line for each pack.
    harness::RULES,
    kafka::RULES,
    azurerm::RULES,
];

/// The types of resource that the rules about another type judge too.
static TRANSLATIONS: &[&engine::translation::Translation] = &[&azurerm::azapi::TRANSLATION];

/// Every rule that is written in Rust.
fn coded_rules() -> impl Iterator<Item = &'static Rule> {
    let packs =
        GENERIC_PACKS.iter().copied().chain([unknowns::RULES, edited::RULES]).chain(PROVIDER_PACKS.iter().copied());
    packs.flatten().copied()
}

pub fn coded_rule(code: &str) -> Option<&'static Rule> {
    coded_rules().find(|rule| rule.code == code)
}
