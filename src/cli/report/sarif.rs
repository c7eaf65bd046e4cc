//! SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use super::{Finding, Folders, Report, ShownPlace};
use crate::rules::{Description, Severity};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// GitHub takes no longer description.
const MAX_DESCRIPTION_CHARS: usize = 1024;

pub fn render(report: &Report, shown: &[&Finding]) -> Value {
    let problems = report.problems.iter().map(|problem| json!({ "level": "error", "message": message(problem) }));
    let notices = report.notices().map(|(_, line)| json!({ "level": "note", "message": message(&line) }));
    let rules = rules_of(report, shown);
    let results = shown.iter().zip(fingerprints(shown, &report.folders));
    let results = results.map(|(finding, fingerprint)| result(finding, &fingerprint, &rules, &report.folders));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": env!("CARGO_PKG_NAME"),
                    "semanticVersion": env!("CARGO_PKG_VERSION"),
                    "rules": Value::from_iter(rules.iter().map(describe)),
                },
            },
            "invocations": [{
                "executionSuccessful": report.problems.is_empty(),
                "toolExecutionNotifications": Value::from_iter(problems.chain(notices)),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(results),
        }],
    })
}

/// The rules to describe. The built-in ones that are data are many, so those are listed only if they have a finding.
fn rules_of(report: &Report, shown: &[&Finding]) -> Vec<Description> {
    let found: BTreeSet<&str> = shown.iter().map(|finding| finding.diagnostic.code.as_str()).collect();
    let (mut rules, mut listed) = (Vec::new(), BTreeSet::new());
    for registry in &report.registries {
        let wanted = registry.codes().filter(|code| !registry.is_loaded_lazily(code) || found.contains(code));
        rules.extend(wanted.filter(|code| listed.insert(*code)).filter_map(|code| registry.describe(code)));
    }
    rules
}

fn describe(rule: &Description) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": full_description(rule) },
        "help": { "text": rule.page, "markdown": rule.page },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

/// The summary, and the first paragraph of the page's section Why.
fn full_description(rule: &Description) -> String {
    let why = rule.page.split_once("\n## Why\n").and_then(|(_, rest)| rest.trim_start().split("\n\n").next());
    let words = [rule.summary.as_str()].into_iter().chain(why).flat_map(str::split_whitespace);
    Vec::from_iter(words).join(" ").chars().take(MAX_DESCRIPTION_CHARS).collect()
}

fn result(finding: &Finding, fingerprint: &str, rules: &[Description], folders: &Folders) -> Value {
    let Finding { diagnostic, place, related, .. } = finding;
    let related = related.iter().enumerate().map(
        |(id, (place, label))| json!({ "id": id, "physicalLocation": location(place, folders), "message": message(label) }),
    );
    json!({
        "ruleId": diagnostic.code,
        "ruleIndex": rules.iter().position(|rule| rule.code == diagnostic.code),
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.text()),
        "locations": [{ "physicalLocation": location(place, folders) }],
        // GitHub reads no other key.
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        "relatedLocations": Value::from_iter(related),
    })
}

fn location(ShownPlace { path, start, end, .. }: &ShownPlace, folders: &Folders) -> Value {
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(&folders.in_repository(path), ESCAPED_IN_PATHS).to_string() },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}

/// In a message, `[text](target)` would be a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "]\u{200b}(").replace('{', "{{").replace('}', "}}") })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}
