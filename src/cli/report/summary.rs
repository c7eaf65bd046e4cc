//! The counts that end a report for people, and those for each rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::unchecked::{Reason, Unchecked};
use super::{Acceptance, Finding, Report, counted};
use crate::cli::terminal::one_line;
use crate::rules::Severity;

/// A line for each rule with its count. The most severe come first, and of those the most common.
pub fn by_rule(shown: &[&Finding]) -> String {
    let mut counts: BTreeMap<(Severity, &str), usize> = BTreeMap::new();
    for Finding { diagnostic, .. } in shown {
        *counts.entry((diagnostic.severity, diagnostic.code.as_str())).or_default() += 1;
    }
    let width = counts.values().max().map_or(0, |most| most.to_string().len());
    let mut rows = Vec::from_iter(counts);
    rows.sort_by_key(|&((severity, _), count)| (severity, Reverse(count)));
    let row = |((severity, code), count): ((Severity, &str), usize)| {
        format!("{count:width$}  {:7}  {}\n", severity.to_string(), one_line(code))
    };
    rows.into_iter().map(row).collect()
}

pub fn ending(report: &Report, with_hints: bool) -> String {
    let hidden = if with_hints { 0 } else { report.count(Severity::Hint) };
    let fixable = report.findings.iter().filter(|finding| finding.is_fixable).count();
    let mut text = counts(report, with_hints);
    if hidden > 0 {
        text += &format!(" (`--hints` shows {})", counted(hidden, "hint"));
    }
    text += "\n";
    if fixable > 0 {
        text += &format!("`--fix` mends {fixable} of them\n");
    }
    text + &report.acceptance.as_ref().map(accepted).unwrap_or_default() + &unchecked(&report.unchecked)
}

pub fn counts(report: &Report, with_hints: bool) -> String {
    let counts = [
        (report.count(Severity::Error), "error"),
        (report.count(Severity::Warning), "warning"),
        (report.count(Severity::Info), "note"),
        (if with_hints { report.count(Severity::Hint) } else { 0 }, "hint"),
    ];
    let found: Vec<String> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let found = if found.is_empty() { "no errors or warnings".to_owned() } else { found.join(", ") };
    format!("Checked {}: {found}", counted(report.file_count, "file"))
}

fn accepted(Acceptance { accepted, stale }: &Acceptance) -> String {
    let accepted = format!("Baseline: {} accepted", counted(*accepted, "finding"));
    if stale.is_empty() {
        return accepted + "\n";
    }
    let lines = String::from_iter(stale.iter().map(|entry| format!("  {}\n", one_line(&entry.to_string()))));
    format!("{accepted}, and {} that `--write-baseline` would drop\n{lines}", counted(stale.len(), "stale line"))
}

fn unchecked(Unchecked { total, reasons }: &Unchecked) -> String {
    let line = |Reason { count, reason }: &Reason| format!("  {count}: {}\n", one_line(reason));
    if reasons.is_empty() {
        String::new()
    } else {
        format!("Not checked: {total}\n{}", String::from_iter(reasons.iter().map(line)))
    }
}
