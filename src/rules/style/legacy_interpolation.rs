//! Reports a string that is nothing but one interpolation.

use rustc_hash::FxHashSet;

use super::for_each_expression;
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{ExprKind, TemplatePart, TextEdit};

rule!("legacy-interpolation", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let mut keys = FxHashSet::default();
    for_each_expression(source, |argument, expr| {
        let inner = match &expr.kind {
            ExprKind::Object(items) => return keys.extend(items.iter().map(|item| item.key.span)),
            ExprKind::Template(parts) if let [TemplatePart::Interpolation(inner)] = &parts[..] => inner,
            _ => return,
        };
        if !source.module.text(expr.span).starts_with("\"${") {
            return;
        }
        let text = source.module.text(inner.span);
        let is_operation = matches!(inner.kind, ExprKind::Conditional(_) | ExprKind::Binary(..) | ExprKind::Unary(..));
        let is_bracketed = matches!(inner.kind, ExprKind::Call(_) | ExprKind::Tuple(_) | ExprKind::Object(_));
        let needs_parentheses = keys.contains(&expr.span)
            || is_operation && expr.span != argument.value.span
            || text.contains('\n') && !is_bracketed;
        let bare = if needs_parentheses { format!("({text})") } else { text.to_owned() };
        // A heredoc has to end its line.
        let fix = (!text.contains("<<")).then(|| Fix::new("Unwrap it", [TextEdit::replace(expr.span, bare)]));
        found.push(Diagnostic::new(&RULE, expr.span, "`\"${...}\"` around a whole expression does nothing").fix(fix));
    });
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn keeps_the_meaning_of_keys_and_operands() {
        check_fixed(
            &RULE,
            r#"
variable "a" {}
output "whole" { value = "${var.a ? 1 : 2}" }
output "parts" { value = { "${var.a}" = 2 * "${var.a + 1}", text = "a${var.a}" } }
output "heredoc" {
  value = <<-END
    ${var.a}
  END
}
"#,
            expect![[r#"
                main.tf:2 hint at «"${var.a ? 1 : 2}"»: `"${...}"` around a whole expression does nothing
                  fix: Unwrap it
                main.tf:3 hint at «"${var.a}"»: `"${...}"` around a whole expression does nothing
                  fix: Unwrap it
                main.tf:3 hint at «"${var.a + 1}"»: `"${...}"` around a whole expression does nothing
                  fix: Unwrap it
                #- main.tf
                variable "a" {}
                output "whole" { value = var.a ? 1 : 2 }
                output "parts" { value = { (var.a) = 2 * (var.a + 1), text = "a${var.a}" } }
                output "heredoc" {
                  value = <<-END
                    ${var.a}
                  END
                }
            "#]],
        );
    }
}
