//! Mistakes in the language itself: syntax, names, types and functions.

mod argument_count;
mod backends;
mod block_labels;
mod common;
mod dependency_cycle;
mod duplicate_declaration;
mod ephemeral_misuse;
mod exposed_secret;
mod failed_validation;
mod foreign_outputs;
mod ignored_changes;
mod invalid_declaration;
pub(super) mod invalid_rule;
mod invalid_stack;
mod invalid_test;
mod json_files;
mod marks;
mod missing_file;
mod missing_instance_key;
mod provisioners;
mod root;
mod syntax;
mod type_mismatch;
mod unknown_attribute;
mod unknown_function;
mod unknown_reference;
mod unknown_rule_code;
mod unsatisfiable_version;
pub(super) mod unused_declaration;
#[cfg(test)]
mod verdicts;

pub(super) use failed_validation::{check_validations, check_value_file_validations};
pub use invalid_declaration::RESERVED_VARIABLES;
pub use provisioners::runs_on_destroy;

pack!(
    syntax,
    block_labels,
    invalid_declaration,
    invalid_test,
    invalid_stack,
    duplicate_declaration,
    unknown_reference,
    unknown_attribute,
    missing_instance_key,
    unknown_function,
    argument_count,
    type_mismatch,
    missing_file,
    dependency_cycle,
    exposed_secret,
    ephemeral_misuse,
    unsatisfiable_version,
    unused_declaration,
    unknown_rule_code,
    invalid_rule,
);

/// Whether the rule finds a fault in an expression without evaluating it.
pub(super) fn is_about_expressions(rule: &super::Rule) -> bool {
    ABOUT_EXPRESSIONS.iter().any(|listed| listed.code == rule.code)
}

static ABOUT_EXPRESSIONS: [&super::Rule; 5] = [
    &unknown_reference::RULE,
    &unknown_attribute::RULE,
    &missing_instance_key::RULE,
    &unknown_function::RULE,
    &argument_count::RULE,
];
