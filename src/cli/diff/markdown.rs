//! The changes as a comment on a pull request. What destroys is in plain sight, and the rest is folded.

use super::{Report, Section, wording};
use crate::changes::Change;
use crate::cli::terminal::one_line;

/// Hosts refuse a comment of more than about 65,000 characters.
const MAX_BYTES: usize = 60_000;

pub fn of(report: &Report) -> String {
    let destructive = report.sections.iter().flat_map(|section| part(section, true));
    let others = Vec::from_iter(report.sections.iter().flat_map(|section| part(section, false)));
    let mut lines = vec![format!("### {}", report.totals()), String::new()];
    lines.extend(destructive);
    lines.extend(report.left_out.iter().map(|(path, reason)| format!("- {} is not judged: {reason}", code(path))));
    let mut text = within_limit(&lines, MAX_BYTES);
    if !others.is_empty() {
        let folded = within_limit(&others, MAX_BYTES.saturating_sub(text.len()));
        text += &format!("\n<details><summary>Changes that destroy nothing</summary>\n\n{folded}</details>\n");
    }
    text + &format!("\n{}\n", one_line(&report.assumption()))
}

/// The lines about what destroys or is not judged in a section, or else about its other changes.
fn part(section: &Section, is_destructive: bool) -> Vec<String> {
    let changes = section.preview.changes.iter().filter(|change| change.destroys() == is_destructive);
    let mut lines = Vec::from_iter(changes.flat_map(|change| item(section, change)));
    for unjudged in section.preview.unjudged.iter().filter(|_| is_destructive) {
        let subject = if unjudged.subject.is_empty() { "Some of it".to_owned() } else { code(&unjudged.subject) };
        lines.push(format!("- {subject} is not judged: {}", unjudged.reason));
    }
    if lines.is_empty() {
        return lines;
    }
    [vec![format!("#### {}", section.title(code)), String::new()], lines, vec![String::new()]].concat()
}

fn item(section: &Section, change: &Change) -> Vec<String> {
    let (_, verdict) = wording::verdict(change);
    let verdict = if change.destroys() { format!("**{verdict}**") } else { verdict };
    let remarks = wording::remarks(change, code);
    let mut lines = vec![format!("- {} {verdict}{remarks}", code(&change.address.to_string()))];
    for reason in &change.reasons {
        let consequence = wording::consequence(&section.preview, reason, code);
        lines.push(format!("  - {} {consequence}", code(&wording::difference(reason))).trim_end().to_owned());
    }
    lines
}

/// Writes the text as inline code. The fence is longer than any run of backticks in it, which would otherwise end it.
fn code(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn within_limit(lines: &[String], limit: usize) -> String {
    let mut text = String::new();
    for (position, line) in lines.iter().enumerate() {
        if text.len() + line.len() > limit {
            return text
                + &format!("\n{} more lines are left out. The text format has them.\n", lines.len() - position);
        }
        text += &(one_line(line) + "\n");
    }
    text
}
