//! Workflow commands, which GitHub Actions shows as annotations.

use super::{Finding, Folders, Report, ShownPlace};
use crate::cli::terminal::harmless;
use crate::rules::Severity;

pub fn render(report: &Report, shown: &[&Finding]) -> String {
    let notices = report.notices().map(|(title, line)| format!("::notice title={title}::{}\n", escape(&line)));
    shown.iter().map(|finding| annotation(finding, &report.folders)).chain(notices).collect()
}

fn annotation(
    Finding { diagnostic, place: ShownPlace { path, start, end, .. }, .. }: &Finding,
    folders: &Folders,
) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let file = escape(&folders.in_repository(path)).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line.
    let columns =
        if start.line == end.line { format!(",col={},endColumn={}", start.column, end.column) } else { String::new() };
    let (code, message) = (&diagnostic.code, escape(&diagnostic.text()));
    format!("::{command} file={file},line={},endLine={}{columns},title={code}::{message}\n", start.line, end.line)
}

/// Keeps text on one line, so that none of it can start a command.
fn escape(text: &str) -> String {
    harmless(text).replace('%', "%25").replace('\n', "%0A")
}
