//! What the baselines have done in a check.

use std::fmt;

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Acceptance {
    /// How many findings are left out of the report.
    pub accepted: usize,
    pub stale: Vec<StaleEntry>,
}

/// An entry whose finding is gone.
#[derive(Serialize)]
pub struct StaleEntry {
    /// The baseline, from the working directory.
    pub filename: String,
    pub line: usize,
    pub description: String,
}

impl fmt::Display for StaleEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.filename, self.line, self.description)
    }
}
