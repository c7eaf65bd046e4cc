//! What the user wants to see: configured severities, ignore comments, and no secrets.

use std::collections::HashMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conceal::conceal;
use super::ignore_comments::{Ignore, ignores_in};
use crate::module::Snapshot;
use crate::rules::style::tflint;
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{FileId, Name, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    /// By rule code. `None` turns the rule off.
    pub severities: HashMap<Name, Option<Severity>>,
}

impl Policy {
    /// Returns the spans of the codes in ignore comments that have silenced something.
    pub fn apply(&self, snapshot: &Snapshot, diagnostics: &mut Vec<Diagnostic>) -> FxHashSet<Span> {
        let mut used = FxHashSet::default();
        let mut by_file: FxHashMap<FileId, Vec<Ignore>> = FxHashMap::default();
        let mut is_ignored = |code: &str, Span { file, start, .. }: Span| {
            let ignores = by_file
                .entry(file)
                .or_insert_with(|| snapshot.file(file).map(|file| ignores_in(file)).unwrap_or_default());
            let candidates = &ignores[ignores.partition_point(|ignore| ignore.covers.end < start)..];
            let mut covering = candidates.iter().take_while(|ignore| ignore.covers.start <= start);
            covering.find(|ignore| ignore.code == code).map(|ignore| used.insert(ignore.span)).is_some()
        };
        let mut for_tflint: FxHashMap<FileId, Vec<(&str, Span)>> = FxHashMap::default();
        let mut is_ignored_for_tflint = |code: &str, Span { file, start, .. }: Span| {
            let read = || snapshot.file(file).map(|file| tflint::ignores(&file.tree)).unwrap_or_default();
            let mut ignores = for_tflint.entry(file).or_insert_with(read).iter();
            ignores.any(|&(ignored, covers)| ignored == code && covers.contains(Span::at(file, start)))
        };
        diagnostics.retain_mut(|diagnostic| {
            let severity = self.severities.get(&diagnostic.code).copied().unwrap_or(Some(diagnostic.severity));
            diagnostic.severity = severity.unwrap_or(diagnostic.severity);
            let places = [diagnostic.span, diagnostic.place_in_module()];
            severity.is_some()
                && !places.into_iter().any(|place| is_ignored(&diagnostic.code, place))
                && !is_ignored_for_tflint(&diagnostic.code, diagnostic.span)
        });
        conceal(snapshot, diagnostics);
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::fixture::Fixture;
    use crate::rules::testing::findings;

    fn remaining(policy: &Policy, text: &str) -> Vec<String> {
        let fixture = Fixture::new(text);
        let mut found = findings(&fixture);
        policy.apply(&fixture.snapshot, &mut found);
        found.iter().map(|finding| format!("{} {}", finding.severity, fixture.text(finding.span))).collect()
    }

    #[test]
    fn a_comment_silences_its_own_line_or_the_next() {
        let text = r##"
output "a" { value = var.same } # tf-analyzer: ignore unknown-reference
output "b" { value = var.after_a_trailing_comment }
// tf-analyzer: ignore deprecated, unknown-reference -- generated later
output "c" { value = var.next }
output "d" { value = var.too_far }
output "e" { value = var.other_code } # tf-analyzer: ignore deprecated
output "f" { value = [var.in_a_string, "# tf-analyzer: ignore unknown-reference"] }
"##;
        let expected =
            ["after_a_trailing_comment", "too_far", "other_code", "in_a_string"].map(|name| format!("error {name}"));
        assert_eq!(remaining(&Policy::default(), text), expected);
        assert_eq!(remaining(&Policy::default(), &text[1..].replace('\n', "\r\n")), expected);
    }

    #[test]
    fn a_comment_above_a_heredoc_silences_all_of_it() {
        let text = "locals {\n# tf-analyzer: ignore unknown-reference\na = <<-E\n\n  ${var.inside}\n  E\nb = var.after\n}\n\
                    output \"c\" { value = [local.a, local.b] }";
        assert_eq!(remaining(&Policy::default(), text), ["error after"]);
    }

    #[test]
    fn settings_change_or_turn_off_a_rule() {
        let severities =
            HashMap::from([("unknown-reference".into(), Some(Severity::Hint)), ("unknown-function".into(), None)]);
        assert_eq!(remaining(&Policy { severities }, "output \"a\" { value = nope(var.x) }"), ["hint x"]);
    }
}
