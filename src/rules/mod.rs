//! Everything that becomes a diagnostic: the engine, and a folder of rules for each provider or topic.

#[macro_use]
mod engine;

pub mod azurerm;
pub mod edited;
pub mod harness;
pub mod kafka;
mod language;
mod releases;
mod safe_fixes;
mod schema;
mod style;
mod terragrunt;
mod unknowns;
mod unused_ignore;
pub mod written;

pub use engine::call_tree::with_instances;
pub use engine::checker::{Breadth, Checker};
pub use engine::coverage::Coverage;
pub use engine::data::Pack;
pub use engine::diagnostic::{Diagnostic, Fix, Severity, SharedFault, listed};
pub use engine::ignore_comments::ignores;
pub use engine::interim::{FinishedCheck, Interim};
pub use engine::policy::Policy;
pub use engine::precedent::Precedent;
pub use engine::registry::{Description, Registry};
pub use engine::rule::Rule;
use engine::source::{DescribedBody, Source, WrittenCall};
#[cfg(test)]
pub use engine::testing;
pub use engine::{data, edits, view};
use engine::{diagnostic, faults, ignore_comments, source};
pub use language::{RESERVED_VARIABLES, runs_on_destroy};
pub use releases::encryption::addressed_in;
pub use safe_fixes::{may_follow_a_safe_fix, safe_fix};
pub use style::Style;
pub use unused_ignore::unused_ignores;

/// The packs whose findings a more particular rule may replace.
static GENERIC_PACKS: &[&[&Rule]] = &[language::RULES, releases::RULES, schema::RULES, style::RULES];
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
    let packs = GENERIC_PACKS
        .iter()
        .copied()
        .chain([unknowns::RULES, edited::RULES, unused_ignore::RULES])
        .chain(PROVIDER_PACKS.iter().copied());
    packs.flatten().copied()
}

/// Whether a rule is about the language or the schemas, and so knows nothing of the service.
fn is_generic(code: &str) -> bool {
    GENERIC_PACKS.iter().copied().flatten().any(|rule| rule.code == code)
}

/// Whether a rule's findings come from two versions of the code or from all other findings, and not from a `Checker`.
fn is_outside_the_checker(code: &str) -> bool {
    edited::RULES.iter().chain(unused_ignore::RULES).any(|rule| rule.code == code)
}

pub fn coded_rule(code: &str) -> Option<&'static Rule> {
    coded_rules().find(|rule| rule.code == code)
}
