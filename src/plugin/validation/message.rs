//! Words a provider's complaint for the user, without quoting a secret.

use super::culprit::{Culprit, scalar_text};
use crate::eval::{BlockValue, Instance};
use crate::plugin::Complaint;
use crate::syntax::on_one_line;
use crate::value::Value;

const LONGEST_EXPLANATION: usize = 300;

pub fn message(instance: &Instance, complaint: &Complaint, culprit: &Culprit, is_about_value: bool) -> String {
    let verb = if complaint.is_warning { "warns about" } else { "rejects" };
    let (subject, text) = (subject(culprit), complaint.plain_text());
    // A provider may quote a value in any shape or part, so its text is shown only if it cannot be about a secret.
    let secrets = secrets(&instance.body);
    let avoids_secrets = complaint.is_about_relation() || is_about_value && !may_be_secret(culprit);
    if secrets.is_empty() || avoids_secrets && !quotes_any(&text, &secrets) {
        format!("the provider {verb} {subject}: {}", first_paragraph(&text))
    } else {
        format!("the provider {verb} {subject}; its reason is withheld, since it may quote a sensitive value")
    }
}

fn subject(culprit: &Culprit) -> String {
    match culprit {
        Culprit::Arguments(arguments) => format!("`{}`", arguments[0].name()),
        Culprit::Blocks(blocks) if blocks.len() > 1 => format!("one of the `{}` blocks", blocks[0].kind),
        Culprit::Blocks(blocks) => format!("this `{}` block", blocks[0].kind),
    }
}

fn may_be_secret(culprit: &Culprit) -> bool {
    match culprit {
        Culprit::Arguments(arguments) => arguments.iter().any(|argument| argument.value.deep_marks().sensitive),
        Culprit::Blocks(_) => true,
    }
}

/// The first paragraph on one line, cut short if it is long.
fn first_paragraph(text: &str) -> String {
    let line = on_one_line(text.split("\n\n").next().unwrap_or_default());
    let cut = if line.chars().nth(LONGEST_EXPLANATION).is_some() { "…" } else { "" };
    format!("{line:.LONGEST_EXPLANATION$}{cut}")
}

/// The texts of the sensitive strings, numbers and keys in an instance.
fn secrets(instance: &BlockValue) -> Vec<String> {
    fn collect(value: &Value, is_within_secret: bool, found: &mut Vec<String>) {
        let is_secret = is_within_secret || value.marks.sensitive;
        if is_secret {
            found.extend(scalar_text(value));
            found.extend(value.fields().into_iter().flat_map(|fields| fields.keys().map(ToString::to_string)));
        }
        value.children().for_each(|child| collect(child, is_secret, found));
    }
    let mut found = Vec::new();
    instance.walk(&mut |block| block.arguments.iter().for_each(|given| collect(&given.value, false, &mut found)));
    found
}

/// Looks for each run of letters and digits, which no escaping changes.
fn quotes_any(text: &str, secrets: &[String]) -> bool {
    secrets.iter().any(|secret| {
        let mut runs = secret.split(|character: char| !character.is_alphanumeric()).filter(|run| run.len() >= 4);
        !secret.is_empty() && text.contains(secret.as_str()) || runs.any(|run| text.contains(run))
    })
}
