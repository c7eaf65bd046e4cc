//! What the user wants to see: configured severities, ignore comments, and no secrets.

use std::collections::HashMap;

use regex::regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conceal::conceal;
use crate::module::{FileKind, Snapshot, SourceFile};
use crate::rules::style::tflint;
use crate::rules::{Diagnostic, Severity};
use crate::syntax::{FileId, Name, Span, TokenKind, Tree, directive, tokens};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    /// By rule code. `None` turns the rule off.
    pub severities: HashMap<Name, Option<Severity>>,
}

/// One code in a comment `# tf-analyzer: ignore CODE, CODE -- reason`.
pub struct Ignore<'a> {
    pub code: &'a str,
    pub span: Span,
    pub comment: Span,
    /// The comment's own line and, if it stands alone, the next with any heredoc that opens on it.
    pub covers: Span,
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

/// In source order.
pub fn ignores(tree: &Tree) -> Vec<Ignore<'_>> {
    ignores_among(tree, tree.comments())
}

/// A table or a template is not parsed for comments, so each `#` before our name counts as one.
fn ignores_in(file: &SourceFile) -> Vec<Ignore<'_>> {
    if file.kind != FileKind::Data {
        return ignores(&file.tree);
    }
    let comments = regex!(r"#[ \t]*tf-analyzer:[^\r\n]*").find_iter(&file.tree.text);
    ignores_among(
        &file.tree,
        &Vec::from_iter(comments.map(|it| Span::new(file.id(), it.start() as u32, it.end() as u32))),
    )
}

fn ignores_among<'a>(tree: &'a Tree, comments: &[Span]) -> Vec<Ignore<'a>> {
    let text = &*tree.text;
    let line_end =
        |from: usize| text.get(from..).and_then(|rest| rest.find('\n')).map_or(text.len(), |length| from + length);
    let mut found = Vec::new();
    for &comment in comments {
        let Some(codes) = directive(tree.slice(comment)).and_then(|directive| directive.strip_prefix("ignore ")) else {
            continue;
        };
        let start = text[..comment.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
        let own_end = line_end(comment.start as usize + tree.slice(comment).trim_end().len());
        let stands_alone = text[start..comment.start as usize].trim_start_matches('\u{feff}').trim().is_empty();
        let end = if stands_alone { line_end(heredoc_end(text, own_end + 1).unwrap_or(own_end + 1)) } else { own_end };
        let covers = Span::new(tree.file, start as u32, end as u32);
        for code in codes.split("--").next().unwrap_or_default().split([',', ' ', '\t']).filter(|code| !code.is_empty())
        {
            let offset = (code.as_ptr().addr() - text.as_ptr().addr()) as u32;
            found.push(Ignore {
                code,
                span: Span::new(tree.file, offset, offset + code.len() as u32),
                comment,
                covers,
            });
        }
    }
    found
}

/// Where the last line of a heredoc starts, if one opens on the line at `line_start`. No comment can stand inside it.
fn heredoc_end(text: &str, line_start: usize) -> Option<usize> {
    let rest = text.get(line_start..)?;
    let line = rest.lines().next().filter(|line| line.contains("<<"))?;
    let mut open = 0;
    for token in tokens(rest) {
        match token.kind {
            _ if open == 0 && token.start as usize >= line.len() => break,
            TokenKind::OpenHeredoc => open += 1,
            TokenKind::CloseHeredoc if open == 1 => return Some(line_start + token.start as usize),
            TokenKind::CloseHeredoc => open -= 1,
            _ => {}
        }
    }
    None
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
