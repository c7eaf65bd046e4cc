//! Reports `.0` and `.*`, which brackets have replaced.

use super::for_each_expression;
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{ExprKind, Span, Step, StepKind, TextEdit};

rule!("legacy-index", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for_each_expression(source, |_, expr| {
        let ExprKind::Traversal { steps, .. } = &expr.kind else { return };
        let Some((first, modern)) = steps.iter().find_map(|step| Some((step, in_brackets(step)?))) else { return };
        let message = format!("`{}` is the old way to write `{modern}`", source.module.text(first.span));
        found.push(Diagnostic::new(&RULE, first.span, message).fix(Fix::new("Use brackets", edits(expr.span, steps))));
    });
}

fn in_brackets(step: &Step) -> Option<String> {
    match step.kind {
        StepKind::LegacyIndex(index) => Some(format!("[{index}]")),
        StepKind::AttributeSplat => Some("[*]".into()),
        _ => None,
    }
}

/// `.*` ends at the next bracket and `[*]` does not, so parentheses have to end it there.
/// There are no edits if that place is itself within a `[*]`.
fn edits(whole: Span, steps: &[Step]) -> Vec<TextEdit> {
    let (mut edits, mut in_old_splat, mut in_new_splat) = (Vec::new(), false, false);
    for step in steps {
        if in_old_splat && matches!(step.kind, StepKind::Index(_) | StepKind::FullSplat) {
            if in_new_splat {
                return Vec::new();
            }
            edits.push(TextEdit::insert(whole.file, whole.start, "("));
            edits.push(TextEdit::insert(whole.file, step.span.start, ")"));
            in_old_splat = false;
        }
        in_old_splat |= step.kind == StepKind::AttributeSplat;
        in_new_splat |= step.kind == StepKind::FullSplat;
        edits.extend(in_brackets(step).map(|text| TextEdit::replace(step.span, text)));
    }
    edits
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn a_splat_keeps_its_reach() {
        check_fixed(
            &RULE,
            r#"
variable "a" {}
output "a" { value = [var.a.0, var.a.*.b.0, var.a.*.b[0], var.a[*].b.*.c[0], var.a[0]] }
"#,
            expect![[r#"
                main.tf:2 hint at «.0»: `.0` is the old way to write `[0]`
                  fix: Use brackets
                main.tf:2 hint at «.*»: `.*` is the old way to write `[*]`
                  fix: Use brackets
                main.tf:2 hint at «.*»: `.*` is the old way to write `[*]`
                  fix: Use brackets
                main.tf:2 hint at «.*»: `.*` is the old way to write `[*]`
                #- main.tf
                variable "a" {}
                output "a" { value = [var.a[0], var.a[*].b[0], (var.a[*].b)[0], var.a[*].b.*.c[0], var.a[0]] }
            "#]],
        );
    }
}
