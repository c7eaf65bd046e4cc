//! Tests that need real tools, one module per topic.

// Clippy lets test code unwrap only where it sees this.
#![cfg(test)]

#[path = "../binary/support/mod.rs"]
pub mod support;

mod changes;
#[cfg(unix)]
mod providers;
mod refactor;
mod rename;
