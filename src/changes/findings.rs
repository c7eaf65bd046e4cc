//! Turns the replacements and deletions of a preview into diagnostics for the editor.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Action, Certainty, Change, Preview, Reason, shown_path};
use crate::rules::edited::{will_delete, will_replace};
use crate::rules::{Diagnostic, Severity, listed};
use crate::syntax::{Name, Span};

/// A message names no more instances than this.
const MAX_NAMED: usize = 2;

/// One diagnostic for each place and verb. Each preview comes with the name of its environment, if it has one.
/// A deletion that has no place in today's code stands at `fallback`.
pub fn findings(previews: &[(Option<Name>, Preview)], fallback: Option<Span>) -> Vec<Diagnostic> {
    let mut by_place: BTreeMap<(Span, Action), Vec<Mention>> = BTreeMap::new();
    for (environment, preview) in previews {
        for change in preview.changes.iter().filter(|change| change.destroys()) {
            let mut mention = |span: Span, reason| {
                by_place.entry((span, change.action)).or_default().push(Mention {
                    environment,
                    preview,
                    change,
                    reason,
                })
            };
            for reason in change.replacing_reasons() {
                reason.sources.iter().chain([&reason.span]).for_each(|span| mention(*span, Some(reason)));
            }
            if let Some(span) = change.place.or(fallback).filter(|_| change.action == Action::Delete) {
                mention(span, None);
            }
        }
    }
    by_place.into_iter().map(|((span, _), mentions)| finding(span, mentions)).collect()
}

struct Mention<'p> {
    environment: &'p Option<Name>,
    preview: &'p Preview,
    change: &'p Change,
    reason: Option<&'p Reason>,
}

impl Mention<'_> {
    fn is_certain(&self) -> bool {
        self.change.is_certain && self.reason.is_none_or(|reason| reason.replaces == Certainty::Yes)
    }
}

fn finding(span: Span, mut mentions: Vec<Mention>) -> Diagnostic {
    let is_certain = mentions.iter().any(Mention::is_certain);
    mentions.retain(|mention| mention.is_certain() == is_certain);
    mentions.sort_by_key(|mention| !(mention.change.holds_data || mention.change.is_protected));
    let Mention { change, reason, preview, .. } = mentions[0];
    let (rule, verb) = match change.action {
        Action::Delete => (&will_delete::RULE, "delete"),
        _ => (&will_replace::RULE, "replace"),
    };
    let verb = if is_certain { format!("{verb}s") } else { format!("may {verb}") };
    let mut message = format!("this {verb} {}", some_of(mentions.iter().map(|it| it.change.address.to_string())));
    if mentions.iter().all(|mention| mention.environment.is_some()) {
        message +=
            &format!(" in {}", some_of(mentions.iter().filter_map(|it| Some(it.environment.as_ref()?.to_string()))));
    }
    let mut finding = Diagnostic::new(rule, span, message);
    if let Some(cause) = reason.and_then(|reason| preview.chain(reason).pop()) {
        finding = finding.help(format!("it follows from the change to `{}`", cause.address));
    } else if let Some(reason) = reason.filter(|reason| reason.span != span) {
        finding = finding.related(reason.span, format!("`{}` cannot change in place", shown_path(&reason.path)));
    }
    if let Some(likely_rename) = &change.likely_rename {
        finding = finding.help(format!("if it was renamed to `{}`, a `moved` block keeps it", likely_rename.address));
        finding = finding.fix(likely_rename.fix.clone());
    }
    match (change.is_protected, change.holds_data) {
        (true, _) => finding = finding.help("it has `prevent_destroy`, so such a plan fails"),
        (_, true) => finding = finding.help("what it holds is lost with it"),
        _ => return finding,
    }
    if is_certain {
        finding.severity = Severity::Warning;
    }
    finding
}

/// "`a`, `b` and 3 more", without repeats.
fn some_of(names: impl Iterator<Item = String>) -> String {
    let mut seen = FxHashSet::default();
    let names = Vec::from_iter(names.filter(|name| seen.insert(name.clone())));
    match names.split_at_checked(MAX_NAMED) {
        Some((first, rest)) if rest.len() > 1 => format!("`{}` and {} more", first.join("`, `"), rest.len()),
        _ => listed(names, "and"),
    }
}
