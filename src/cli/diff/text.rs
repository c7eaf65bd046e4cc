//! The changes as a plan would list them.

use super::{Report, wording};
use crate::cli::terminal::one_line;

pub fn of(report: &Report) -> String {
    let (mut lines, plain) = (Vec::new(), str::to_owned);
    for section in &report.sections {
        lines.push(section.title(plain));
        for change in &section.preview.changes {
            let (sign, verdict) = wording::verdict(change);
            let remarks = wording::remarks(change, plain);
            lines.push(format!("{sign:>5} {} {verdict}{remarks}", change.address));
            for reason in &change.reasons {
                let consequence = wording::consequence(&section.preview, reason, plain);
                let comment = if consequence.is_empty() { consequence } else { format!("  # {consequence}") };
                lines.push(format!("        ~ {}{comment}", wording::difference(reason)));
            }
        }
        lines.extend(section.preview.unjudged.iter().map(|it| not_judged(&it.subject, it.reason)));
        lines.push(String::new());
    }
    lines.extend(report.left_out.iter().map(|(path, reason)| not_judged(path, reason)));
    lines.extend([report.totals(), report.assumption()]);
    lines.iter().map(|line| one_line(line) + "\n").collect()
}

fn not_judged(subject: &str, reason: &str) -> String {
    format!("    ? {} is not judged: {reason}", if subject.is_empty() { "some of it" } else { subject })
}
