//! Quick fixes: those that findings bring, and a comment that ignores one.

use super::lexemes::{stretch_around, tokens_of};
use crate::module::SourceFile;
use crate::rules::edits::{indentation_at, newlines_as_in};
use crate::rules::{Diagnostic, Fix, ignores};
use crate::syntax::{Span, TextEdit, TokenKind};

/// The most fixes, and the most ignore comments, to offer. A selection can cover any number of findings.
const MAX_ACTIONS: usize = 50;

pub struct Action<'a> {
    pub fix: Fix,
    pub diagnostic: &'a Diagnostic,
    pub is_preferred: bool,
    /// The action only adds a comment.
    pub keeps_meaning: bool,
}

/// The actions for some of a file's findings: all their fixes, then the ways to ignore them.
pub fn actions<'a>(file: &SourceFile, diagnostics: &'a [Diagnostic]) -> Vec<Action<'a>> {
    let mut candidates = Vec::new();
    for diagnostic in diagnostics {
        let room = MAX_ACTIONS - candidates.len();
        for (index, fix) in diagnostic.fixes.iter().take(room).enumerate() {
            candidates.push(Action { fix: fix.clone(), diagnostic, is_preferred: index == 0, keeps_meaning: false });
        }
    }
    let ignorable = diagnostics.iter().filter(|diagnostic| !file.is_json() && diagnostic.code != "syntax");
    for diagnostic in ignorable.take(MAX_ACTIONS) {
        if let Some(fix) = ignore(file, diagnostic) {
            candidates.push(Action { fix, diagnostic, is_preferred: false, keeps_meaning: true });
        }
    }
    let mut all: Vec<Action> = Vec::new();
    for action in candidates {
        if all.iter().all(|known| known.fix != action.fix) {
            all.push(action);
        }
    }
    all
}

fn ignore(file: &SourceFile, diagnostic: &Diagnostic) -> Option<Fix> {
    let (code, offset) = (&diagnostic.code, diagnostic.span.start);
    let heredoc = heredoc_around(file, offset);
    let covers = |span: Span| span.start <= offset && offset <= span.end;
    let edit = match ignores(&file.tree).iter().rfind(|ignore| covers(ignore.covers)) {
        Some(last) => TextEdit::insert(file.id(), last.span.end, format!(", {code}")),
        None => comment_above(file, heredoc.unwrap_or(offset), &format!("tf-analyzer: ignore {code}"))?,
    };
    let reach = if heredoc.is_some() { "in this heredoc" } else { "on this line" };
    Some(Fix::new(format!("Ignore `{code}` {reach}"), [edit]))
}

/// Adds a comment above the line that holds `offset`, if one can go there.
fn comment_above(file: &SourceFile, offset: u32, comment: &str) -> Option<TextEdit> {
    let text = &file.tree.text;
    let before = text[..offset as usize].trim_start_matches('\u{feff}');
    let line_start = offset - before.rsplit('\n').next().unwrap_or_default().len() as u32;
    let line = format!("{}# {comment}\n", indentation_at(text, offset));
    takes_comment(file, line_start).then(|| TextEdit::insert(file.id(), line_start, newlines_as_in(text, &line)))
}

/// The start of the outermost heredoc that `offset` is inside of.
fn heredoc_around(file: &SourceFile, offset: u32) -> Option<u32> {
    let mut open = Vec::new();
    for token in tokens_of(file, stretch_around(file, offset)).take_while(|token| token.start < offset) {
        match token.kind {
            TokenKind::OpenHeredoc => open.push(token.start),
            TokenKind::CloseHeredoc => _ = open.pop(),
            _ => {}
        }
    }
    open.first().copied()
}

/// Whether a line starts outside every string, heredoc and comment.
fn takes_comment(file: &SourceFile, line_start: u32) -> bool {
    let mut open_templates = 0_usize;
    for token in tokens_of(file, stretch_around(file, line_start)).take_while(|token| token.start < line_start) {
        match token.kind {
            _ if token.end > line_start => return false,
            TokenKind::OpenQuote | TokenKind::OpenHeredoc => open_templates += 1,
            TokenKind::CloseQuote | TokenKind::MissingQuote | TokenKind::CloseHeredoc => {
                open_templates = open_templates.saturating_sub(1);
            }
            _ => {}
        }
    }
    open_templates == 0
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;
    use crate::rules::Policy;
    use crate::rules::testing::findings;

    fn shown_findings(fixture: &Fixture) -> Vec<Diagnostic> {
        let mut found = findings(fixture);
        Policy::default().apply(&fixture.snapshot, &mut found);
        found
    }

    /// The text after ignoring the one finding, if that is offered.
    fn ignored(text: &str) -> Option<String> {
        let fixture = Fixture::new(text);
        let [finding] = &shown_findings(&fixture)[..] else { panic!("not one finding in {text}") };
        let offered = actions(&fixture.files[0], std::slice::from_ref(finding));
        let ignoring = offered.iter().find(|action| action.fix.title.starts_with("Ignore"))?;
        let text = fixture.edited(&ignoring.fix.edits);
        assert_eq!(shown_findings(&Fixture::new(&text)), [], "{text}");
        Some(text)
    }

    #[test]
    fn offers_fixes_first_and_prefers_the_first_of_each() {
        let fixture = Fixture::new("variable \"zone\" {}\noutput \"a\" { value = [var.zone, var.zoen, var.zoen] }");
        let found = shown_findings(&fixture);
        let describe = |action: &Action| format!("{} {}\n", action.is_preferred, action.fix.title);
        expect![[r#"
            true Change to `zone`
            false Declare variable `zoen`
            true Change to `zone`
            false Ignore `unknown-reference` on this line
        "#]]
        .assert_eq(&actions(&fixture.files[0], &found).iter().map(describe).collect::<String>());
    }

    #[test]
    fn ignoring_adds_or_extends_a_comment() {
        let texts = [
            "output \"a\" {\n  value = [\n    var.b,\n  ]\n}",
            "# tf-analyzer: ignore deprecated -- for now\noutput \"a\" { value = var.b }",
            "output \"a\" { value = var.b } /* tf-analyzer: ignore deprecated */",
            "output \"a\" {\n  value = <<EOT\n${var.b}\nEOT\n}",
        ];
        expect![[r##"
            #- main.tf
            output "a" {
              value = [
                # tf-analyzer: ignore unknown-reference
                var.b,
              ]
            }
            #- main.tf
            # tf-analyzer: ignore deprecated, unknown-reference -- for now
            output "a" { value = var.b }
            #- main.tf
            output "a" { value = var.b } /* tf-analyzer: ignore deprecated, unknown-reference */
            #- main.tf
            output "a" {
              # tf-analyzer: ignore unknown-reference
              value = <<EOT
            ${var.b}
            EOT
            }
        "##]]
        .assert_eq(&texts.map(|text| ignored(text).unwrap()).concat());
        let marked = ignored("\u{feff}output \"a\" { value = var.b }\r\n").unwrap();
        assert!(marked.contains("\u{feff}# tf-analyzer: ignore unknown-reference\r\noutput"), "{marked:?}");
    }

    #[test]
    fn tries_to_ignore_only_the_first_findings() {
        let after_comments = "/*\n*/ var.a,\n".repeat(MAX_ACTIONS);
        let fixture = Fixture::new(&format!("output \"a\" {{\nvalue = [\n{after_comments}var.a]\n}}"));
        let found = shown_findings(&fixture);
        let ignores = |found| actions(&fixture.files[0], found).iter().any(|it| it.fix.title.starts_with("Ignore"));
        assert!(!ignores(&found) && ignores(&found[1..]));
    }

    #[test]
    fn ignoring_is_not_offered_where_a_comment_cannot_go() {
        for text in [
            "/* a\n */ output \"a\" { value = var.b }",
            "#- main.tf.json\n{\"output\": {\"a\": {\"value\": \"${var.b}\"}}}",
        ] {
            assert_eq!(ignored(text), None);
        }
    }
}
