//! Reports an ignore comment that silences nothing. It has no check, since it needs all the other rules' findings.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::module::{FileKind, LinkedModule, Module, SourceFile};
use crate::rules::engine::coverage::reads_values;
use crate::rules::ignore_comments::{Ignore, ignores};
use crate::rules::{Coverage, Diagnostic, Fix, Rule};
use crate::syntax::{Span, TextEdit};

rule!("unused-ignore", Info);

pub static RULES: &[&Rule] = &[&RULE];

/// `used` has the spans of the codes that silence a finding of the module's check.
pub fn unused_ignores<'a>(
    linked: &LinkedModule,
    used: &FxHashSet<Span>,
    coverage: impl FnOnce() -> Coverage<'a>,
) -> Vec<Diagnostic> {
    let (coverage, mut found) = (LazyCell::new(coverage), Vec::new());
    for file in &linked.module.files {
        for in_comment in ignores(&file.tree).chunk_by(|left, right| left.comment == right.comment) {
            for (position, ignore) in in_comment.iter().enumerate() {
                if used.contains(&ignore.span) || !is_needless(ignore, file, &coverage) {
                    continue;
                }
                let removal = TextEdit::replace(text_to_remove(&linked.module, in_comment, position), "");
                let finding =
                    Diagnostic::new(&RULE, ignore.span, format!("there is no `{}` to ignore here", ignore.code));
                found.push(finding.fix(Fix::new(format!("Stop ignoring `{}`", ignore.code), [removal])));
            }
        }
    }
    found
}

fn is_needless(ignore: &Ignore, file: &SourceFile, coverage: &Coverage) -> bool {
    let Coverage { snapshot, linked, .. } = coverage;
    // The checks of other modules can have findings in any other file.
    let is_checked_only_here = match file.kind {
        FileKind::Values => {
            matches!(snapshot.served_by(file)[..], [root] if root.id == linked.id) && !reads_values(ignore.code)
        }
        kind => kind.is_configuration() || kind.is_of_tests() && linked.module.has_configuration(),
    };
    is_checked_only_here
        && snapshot.copies_of(file).is_empty()
        && !linked.module.is_overridden(ignore.span)
        && coverage.rules_out(ignore.code, start_of_last_line(file, ignore.covers))
}

fn start_of_last_line(file: &SourceFile, lines: Span) -> Span {
    let last = file.tree.slice(lines).rsplit('\n').next().unwrap_or_default();
    Span::at(lines.file, lines.end - last.trim_start().len() as u32)
}

/// The code and its separator. A comment's only code takes the whole comment along, and its line if that holds no more.
fn text_to_remove(module: &Module, in_comment: &[Ignore], position: usize) -> Span {
    let Ignore { span, comment, covers, .. } = in_comment[position];
    if let Some(next) = in_comment.get(position + 1) {
        return Span { end: next.span.start, ..span };
    }
    if let Some(previous) = position.checked_sub(1) {
        return Span { start: in_comment[previous].span.end, ..span };
    }
    let before = module.text(Span { end: comment.start, ..covers }).trim_end();
    let after = module.text(Span { start: comment.end.min(covers.end), ..covers });
    match after.split_once('\n') {
        Some((rest_of_line, _)) if before.is_empty() && rest_of_line.trim().is_empty() => {
            Span { end: comment.end + rest_of_line.len() as u32 + 1, ..covers }
        }
        _ => Span { start: covers.start + before.len() as u32, ..comment },
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::module::fixture::Fixture;
    use crate::rules::testing::{example, findings};
    use crate::rules::{Policy, Registry};

    fn unused_in(fixture: &Fixture) -> Vec<Diagnostic> {
        let snapshot = &fixture.snapshot;
        let used = Policy::default().apply(snapshot, &mut findings(fixture));
        let in_module = |linked| {
            unused_ignores(linked, &used, || Coverage {
                snapshot,
                linked,
                registry: Registry::built_in(),
                policy: Policy::default(),
                has_all_environments: true,
                has_waited_for_providers: true,
                has_stopped_a_rule: false,
            })
        };
        snapshot.all().iter().flat_map(in_module).collect()
    }

    #[test]
    fn the_examples_hold() {
        let counts = ["Bad", "Good"].map(|heading| unused_in(&Fixture::new(&example(&RULE, heading))).len());
        assert_eq!(counts, [1, 0]);
    }

    #[test]
    fn a_fix_removes_the_code_or_its_comment() {
        let fixture = Fixture::new(
            r#"
output "a" {
  # tf-analyzer: ignore unknown-reference -- long mended
  value = 1
}
output "b" { value = 1 } // tf-analyzer: ignore deprecated
output "c" { value = var.c } # tf-analyzer: ignore deprecated, unknown-reference -- a reason
output "d" { value = var.d } /* tf-analyzer: ignore unknown-reference, deprecated */
"#,
        );
        let edits = Vec::from_iter(unused_in(&fixture).into_iter().flat_map(|finding| finding.fixes[0].edits.clone()));
        expect![[r##"
            #- main.tf
            output "a" {
              value = 1
            }
            output "b" { value = 1 }
            output "c" { value = var.c } # tf-analyzer: ignore unknown-reference -- a reason
            output "d" { value = var.d } /* tf-analyzer: ignore unknown-reference */
        "##]]
        .assert_eq(&fixture.edited(&edits));
    }

    #[test]
    fn says_nothing_where_the_check_could_not_look() {
        for text in [
            "resource \"acme_thing\" \"a\" {\n  size = 1 # tf-analyzer: ignore unknown-argument\n}\n",
            "resource \"acme_thing\" \"a\" {}\nlocals { a = acme_thing.a }\noutput \"a\" { value = local.a.b } # tf-analyzer: ignore unknown-attribute\n",
            "module \"a\" {\n  source = \"acme/a/aws\"\n  size = 1 # tf-analyzer: ignore unknown-argument\n}\n",
            "output \"a\" { value = abs(file(\"absent\")) } # tf-analyzer: ignore invalid-value\n",
            "resource \"terraform_data\" \"a\" {} # tf-analyzer: ignore will-replace, no-such-rule\n",
            "output \"a\" { value = 1 } # tf-analyzer: ignore unknown-reference\noutput {{\n",
        ] {
            assert_eq!(unused_in(&Fixture::new(text)), [], "{text}");
        }
    }
}
