//! Tests of the real binary, one module per topic.

// Clippy lets test code unwrap only where it sees this.
#![cfg(test)]

mod support;

mod bad_input;
mod baselines;
mod bundles;
mod capabilities;
mod cases;
mod changes;
mod check;
mod commands;
mod data_files;
mod dependents;
mod diagnostics;
mod disk_changes;
mod editing;
mod editor_help;
mod environments;
mod examples;
mod fixing;
mod formatting;
mod integrations;
#[cfg(unix)]
mod linked_files;
mod manuals;
mod navigation;
mod packs;
mod protocol;
#[cfg(unix)]
mod providers;
mod refactorings;
mod releases;
mod remote_modules;
mod safe_edits;
mod saved_files;
mod secrets;
mod settings;
mod soak;
mod style;
mod terragrunt;
mod unchecked;
