//! Reports a comment that does not start with `#`.

use super::written_files;
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::syntax::{Span, TextEdit, Tree};

rule!("comment-syntax", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for tree in written_files(source).map(|file| &file.tree) {
        for &comment in tree.comments() {
            let (text, opening) = (tree.slice(comment), Span { end: comment.start + 2, ..comment });
            let edit = match text.get(..2) {
                Some("//") => Some(TextEdit::replace(opening, "#")),
                // Within a line, no other kind of comment can stand before code.
                Some("/*") if text.contains('\n') => as_lines(tree, comment),
                _ => continue,
            };
            found.push(Diagnostic::new(&RULE, opening, "comments start with `#`").fix(Fix::new("Change to `#`", edit)));
        }
    }
}

/// `None` unless the comment has its lines to itself.
fn as_lines(tree: &Tree, comment: Span) -> Option<TextEdit> {
    let indentation = edits::indentation_at(&tree.text, comment.start);
    let starts_line = tree.text[..comment.start as usize].rsplit('\n').next() == Some(indentation);
    let ends_line = tree.text[comment.end as usize..tree.line_end(comment.end) as usize].trim().is_empty();
    let content = tree.slice(comment).strip_prefix("/*")?.strip_suffix("*/").filter(|_| starts_line && ends_line)?;
    let lines = content.trim_matches(|it: char| it == '*' || it.is_whitespace()).lines().map(|line| {
        let line = line.strip_prefix(indentation).unwrap_or(line);
        let words = line.trim_start().strip_prefix('*').unwrap_or(line);
        format!("# {}", words.strip_prefix(' ').unwrap_or(words)).trim_end().to_owned()
    });
    let text = Vec::from_iter(lines).join(&format!("\n{indentation}"));
    Some(TextEdit::replace(comment, edits::newlines_as_in(&tree.text, &text)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn rewrites_a_comment_that_has_its_own_lines() {
        check_fixed(
            &RULE,
            r#"
// One line.
locals {
  /*
   * Two
   * lines.
   */
  a = [1, /* within a line */ 2, /* over
  lines */ 3]
}
"#,
            expect![[r#"
                main.tf:1 hint at «//»: comments start with `#`
                  fix: Change to `#`
                main.tf:3 hint at «/*»: comments start with `#`
                  fix: Change to `#`
                main.tf:7 hint at «/*»: comments start with `#`
                #- main.tf
                # One line.
                locals {
                  # Two
                  # lines.
                  a = [1, /* within a line */ 2, /* over
                  lines */ 3]
                }
            "#]],
        );
    }
}
