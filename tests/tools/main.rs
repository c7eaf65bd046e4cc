//! Tests that need real tools, one module per topic.

// Clippy lets test code unwrap only where it sees this.
#![cfg(test)]

#[cfg(unix)]
mod providers;
