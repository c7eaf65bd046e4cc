//! The format of `terraform validate -json`, with a `code` in each diagnostic and what went unchecked.

use serde::Serialize;

use super::place::Point;
use super::unchecked::Unchecked;
use super::{Acceptance, Finding, Report};
use crate::rules::Severity;

#[derive(Serialize)]
pub struct Validation<'a> {
    format_version: &'static str,
    valid: bool,
    error_count: usize,
    warning_count: usize,
    diagnostics: Vec<Entry<'a>>,
    unchecked: &'a Unchecked,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<&'a Acceptance>,
}

#[derive(Serialize)]
struct Entry<'a> {
    severity: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a str>,
    summary: &'a str,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range<'a>>,
}

#[derive(Serialize)]
struct Range<'a> {
    filename: &'a str,
    start: Point,
    end: Point,
}

pub fn render(report: &Report) -> Validation<'_> {
    let problems = report.problems.iter().map(|summary| Entry {
        severity: Severity::Error.to_string(),
        code: None,
        summary,
        detail: "",
        range: None,
    });
    let findings = report.findings.iter().map(|Finding { diagnostic, place, .. }| Entry {
        severity: diagnostic.severity.to_string(),
        code: Some(&diagnostic.code),
        summary: &diagnostic.message,
        detail: diagnostic.help.as_deref().unwrap_or_default(),
        range: Some(Range { filename: &place.path, start: place.start, end: place.end }),
    });
    let error_count = report.count(Severity::Error) + report.problems.len();
    Validation {
        format_version: "1.0",
        valid: error_count == 0,
        error_count,
        warning_count: report.count(Severity::Warning),
        diagnostics: problems.chain(findings).collect(),
        unchecked: &report.unchecked,
        baseline: report.acceptance.as_ref(),
    }
}
