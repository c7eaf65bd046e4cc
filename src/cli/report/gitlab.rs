//! GitLab's code quality report, which a merge request shows beside its changes.

use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use super::{Finding, Report};
use crate::rules::Severity;

pub fn render(report: &Report, shown: &[&Finding]) -> Value {
    let issue = |(Finding { diagnostic, place, .. }, fingerprint): (&Finding, String)| {
        json!({
            "description": diagnostic.text(),
            "check_name": diagnostic.code,
            "fingerprint": fingerprint,
            "severity": match diagnostic.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Info | Severity::Hint => "info",
            },
            "location": {
                "path": report.folders.in_repository(&place.path),
                "lines": { "begin": place.start.line, "end": place.end.line },
            },
        })
    };
    shown.iter().copied().zip(fingerprints(shown, &report.folders)).map(issue).collect()
}
