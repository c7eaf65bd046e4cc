//! Reads the setting `runtime`, which names the releases that run the code.

use serde_json::Value;

use super::strings;
use crate::module::releases::{Range, Sign};
use crate::schema::releases::Tool;

/// It is a string such as `opentofu 1.9` or `terraform >= 1.5`, or a list of them. An empty one says nothing.
pub(super) fn read(value: &Value, problems: &mut Vec<String>) -> Vec<Sign> {
    let entries = value.as_str().map_or_else(|| strings("runtime", value, problems), |only| vec![only]);
    let mut signs = Vec::new();
    for written in entries.into_iter().map(str::trim).filter(|written| !written.is_empty()) {
        match read_entry(written) {
            Some(sign) => signs.push(sign),
            None => problems.push(format!(
                "`runtime` has `{written}`; write `terraform` or `opentofu`, and then perhaps a release or a constraint"
            )),
        }
    }
    signs
}

fn read_entry(written: &str) -> Option<Sign> {
    let (name, versions) = written.split_at(written.find(|it: char| !it.is_alphabetic()).unwrap_or(written.len()));
    let range = match versions.trim() {
        "" => None,
        release if release.starts_with(|it: char| it.is_ascii_digit()) => Some(Range::of_release(release)?),
        constraints => Some(Range::of_constraints(constraints).filter(|range| !range.is_empty())?),
    };
    Some(Sign::Setting { tool: Tool::named(name)?, range, written: written.into() })
}
