//! The words that the text and Markdown formats share.

use super::{Report, Section};
use crate::changes::{Action, Certainty, Change, Preview, Reason, shown_path};

/// Terraform's sign for the action, and the words that follow the address.
pub fn verdict(change: &Change) -> (&'static str, String) {
    let will = if change.is_certain { "will be" } else { "may be" };
    match change.action {
        Action::Keep => ("", "only moves".to_owned()),
        Action::Forget => (".", "will leave the state, and stay as it is".to_owned()),
        Action::Import => ("<=", format!("{will} imported")),
        Action::Create => ("+", format!("{will} created")),
        Action::Update if change.has_replacement_facts => ("~", format!("{will} updated in place")),
        Action::Update => ("~", format!("{will} changed; whether that replaces it is not known for its type")),
        Action::Replace => (if change.creates_first { "+/-" } else { "-/+" }, format!("{will} replaced")),
        Action::Delete => ("-", format!("{will} deleted")),
    }
}

/// What else a reader should know of the change, each after a semicolon. `quote` writes an address.
pub fn remarks(change: &Change, quote: impl Fn(&str) -> String) -> String {
    let mut remarks = String::new();
    if let Some(address) = &change.previous_address {
        remarks += &format!("; moved from {}", quote(&address.to_string()));
    }
    if change.destroys() && change.holds_data {
        remarks += "; it holds data";
    }
    if change.destroys() && change.is_protected {
        remarks += "; prevent_destroy makes such a plan fail";
    }
    if let Some(likely_rename) = &change.likely_rename {
        remarks += &format!("; if it is now {}, a moved block keeps it", quote(&likely_rename.address.to_string()));
    }
    remarks
}

/// What differs, as in `size = 4 -> 8`.
pub fn difference(reason: &Reason) -> String {
    let values = reason.values.as_ref().map(|(old, new)| format!(" = {old} -> {new}"));
    shown_path(&reason.path) + &values.unwrap_or_default()
}

/// What a difference leads to and comes from, as in "forces replacement, since `a` is replaced, since `b` is changed".
pub fn consequence(preview: &Preview, reason: &Reason, quote: impl Fn(&str) -> String) -> String {
    let own = match reason.replaces {
        Certainty::Yes => Some("forces replacement".to_owned()),
        Certainty::Maybe => Some("may force replacement".to_owned()),
        Certainty::No => None,
    };
    let link = |cause: &Change| {
        let verb = match cause.action {
            Action::Replace => "replaced",
            Action::Create => "created",
            _ => "changed",
        };
        format!("since {} {} {verb}", quote(&cause.address.to_string()), if cause.is_certain { "is" } else { "may be" })
    };
    own.into_iter().chain(preview.chain(reason).into_iter().map(link)).collect::<Vec<_>>().join(", ")
}

impl Section {
    pub fn title(&self, quote: impl Fn(&str) -> String) -> String {
        let environment = self.environment.as_ref().map(|name| format!(", environment {}", quote(name)));
        format!("Root {}{}", quote(&self.root), environment.unwrap_or_default())
    }
}

impl Report {
    /// The counts, as in "1 to create, 2 to replace, 1 that may be replaced".
    pub fn totals(&self) -> String {
        let count = |action: Action, is_certain: Option<bool>| {
            self.changes()
                .filter(|it| it.action == action && is_certain.is_none_or(|wanted| wanted == it.is_certain))
                .count()
        };
        let unjudged = self.sections.iter().map(|section| section.preview.unjudged.len()).sum::<usize>();
        let counts = [
            (count(Action::Create, None), "to create"),
            (count(Action::Import, None), "to import"),
            (count(Action::Update, None), "to update"),
            (count(Action::Keep, None), "to move"),
            (count(Action::Forget, None), "to forget"),
            (count(Action::Replace, Some(true)), "to replace"),
            (count(Action::Replace, Some(false)), "that may be replaced"),
            (count(Action::Delete, Some(true)), "to delete"),
            (count(Action::Delete, Some(false)), "that may be deleted"),
            (unjudged + self.left_out.len(), "not judged"),
        ];
        let parts = Vec::from_iter(
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")),
        );
        if parts.is_empty() { "No changes".to_owned() } else { parts.join(", ") }
    }

    pub fn assumption(&self) -> String {
        format!(
            "Compared with {} ({}), which is taken to be what was applied. No state was read.",
            &self.commit[..10],
            self.choice
        )
    }
}
