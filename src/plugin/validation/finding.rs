//! Turns a provider's complaints into diagnostics: only those that are certain, new, and safe to show.

use super::Question;
use super::culprit::{Culprit, echo, locate};
use super::message::message;
use crate::eval::{Instance, Resource};
use crate::plugin::Complaint;
use crate::rules::{self, Diagnostic, Severity};
use crate::syntax::Span;
use crate::value::Value;

/// Adds a finding for each complaint, unless `findings` already has one about the same thing.
pub fn add_findings(
    resource: &Resource,
    instance: &Instance,
    question: &Question,
    complaints: &[Complaint],
    findings: &mut Vec<Diagnostic>,
) {
    for complaint in complaints.iter().filter(|complaint| is_relevant(complaint)) {
        let culprit = locate(&instance.body, complaint);
        let is_about_value = is_about_value(complaint, &culprit);
        if !is_about_value && !question.is_faithful {
            continue;
        }
        // Any other mistake in the resource, such as a misspelt name, can break a rule among several arguments.
        let scope = if is_about_value { whole_spans(&culprit) } else { vec![resource.syntax.span] };
        if findings.iter().any(|finding| explains(finding, complaint, &scope)) {
            continue;
        }
        let Some(rule) = rules::coded_rule(code(complaint)) else { continue };
        let message = message(instance, complaint, &culprit, is_about_value);
        let severity = if complaint.is_warning { Severity::Warning } else { Severity::Error };
        for span in underlined_spans(instance, &culprit, is_about_value) {
            let finding = Diagnostic::new(rule, span, message.clone());
            findings.push(finding.at_most(severity).in_instance(resource, instance));
        }
    }
}

fn is_relevant(complaint: &Complaint) -> bool {
    // A validator may look for a file, but the provider does not run in the module's folder.
    !complaint.is_about_decoding() && !complaint.text().contains("no such file or directory")
}

fn whole_spans(culprit: &Culprit) -> Vec<Span> {
    match culprit {
        Culprit::Arguments(arguments) => arguments.iter().map(|argument| argument.syntax.span).collect(),
        Culprit::Blocks(blocks) => blocks.iter().map(|block| block.syntax.span).collect(),
    }
}

fn underlined_spans(instance: &Instance, culprit: &Culprit, is_about_value: bool) -> Vec<Span> {
    match culprit {
        Culprit::Arguments(arguments) if is_about_value => {
            arguments.iter().map(|argument| argument.value_span()).collect()
        }
        Culprit::Arguments(arguments) => arguments.iter().map(|argument| argument.name_span()).collect(),
        Culprit::Blocks(blocks) if blocks.len() == 1 => vec![blocks[0].header()],
        Culprit::Blocks(_) => vec![instance.body.header()],
    }
}

/// Whether an earlier finding in `scope` is serious enough to account for the complaint.
fn explains(finding: &Diagnostic, complaint: &Complaint, scope: &[Span]) -> bool {
    let is_serious_enough = match finding.severity {
        _ if complaint.is_warning => true,
        Severity::Error => true,
        Severity::Warning => finding.code != "deprecated",
        Severity::Info | Severity::Hint => false,
    };
    is_serious_enough && scope.iter().any(|span| overlaps(*span, finding.span))
}

/// Whether a known value is refused for what it is, so that nothing missing or unknown beside it is to blame.
fn is_about_value(complaint: &Complaint, culprit: &Culprit) -> bool {
    // An SDKv2 validator sees nothing but the value, and is known by its lack of detail.
    let sees_only_value = complaint.detail.is_empty() && !complaint.path.is_empty();
    let Culprit::Arguments(arguments) = culprit else { return sees_only_value };
    if complaint.is_about_relation() {
        return false;
    }
    sees_only_value || arguments.iter().all(|argument| judges_value(complaint, &argument.value))
}

/// Whether the complaint's wording shows that it judges this value alone.
fn judges_value(complaint: &Complaint, value: &Value) -> bool {
    if !value.is_wholly_known() || value.is_null() || complaint.detail.contains(" sum of ") {
        return false;
    }
    let summary = complaint.summary.as_str();
    let is_standard = summary.starts_with("Invalid Attribute Value")
        || summary.starts_with("Invalid") && summary.ends_with("Value")
        || summary.ends_with("list items");
    if is_standard {
        return true;
    }
    let condition = regex::regex!(r"(?i)\b(?:when|if|unless|requires?|specified|without)\b");
    echo(value, &complaint.plain_text()).is_some() && !condition.is_match(&complaint.detail)
}

fn code(complaint: &Complaint) -> &'static str {
    let text = complaint.text().to_lowercase();
    if complaint.is_warning && text.contains("deprecat") {
        "deprecated"
    } else if complaint.is_about_absence() || complaint.summary.starts_with("Missing") {
        "missing-argument"
    } else if complaint.is_about_relation() {
        "conflicting-arguments"
    } else {
        "invalid-value"
    }
}

fn overlaps(first: Span, second: Span) -> bool {
    first.file == second.file && first.start < second.end && second.start < first.end
}
