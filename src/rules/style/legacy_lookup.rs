//! Reports a `lookup` with no default.

use super::for_each_expression;
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{Expr, ExprKind, StepKind, TextEdit};

rule!("legacy-lookup", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for_each_expression(source, |_, expr| {
        let ExprKind::Call(call) = &expr.kind else { return };
        let ("lookup", [map, key], false) = (call.function(), &call.arguments[..], call.expands_last) else { return };
        let [map_text, key_text] = [map, key].map(|argument| source.module.text(argument.span));
        let indexed = match takes_index(map) && !map_text.contains('\n') {
            true => format!("{map_text}[{key_text}]"),
            false => format!("({map_text})[{key_text}]"),
        };
        // A heredoc has to end its line.
        let fix = (!indexed.contains("<<")).then(|| Fix::new("Use an index", [TextEdit::replace(expr.span, indexed)]));
        found.push(Diagnostic::new(&RULE, call.name.span, "`lookup` with no default is only an index").fix(fix));
    });
}

/// Whether an index that follows the expression applies to all of it.
fn takes_index(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Conditional(_) | ExprKind::Binary(..) | ExprKind::Unary(..) => false,
        ExprKind::Traversal { steps, .. } => steps.iter().all(|step| step.kind != StepKind::FullSplat),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn the_index_applies_to_the_whole_map() {
        check_fixed(
            &RULE,
            r#"
variable "a" {}
output "a" { value = [lookup(var.a, "k"), lookup(var.a.on ? var.a : {}, "k"), lookup(var.a, "k", 1)] }
"#,
            expect![[r#"
                main.tf:2 hint at «lookup»: `lookup` with no default is only an index
                  fix: Use an index
                main.tf:2 hint at «lookup»: `lookup` with no default is only an index
                  fix: Use an index
                #- main.tf
                variable "a" {}
                output "a" { value = [var.a["k"], (var.a.on ? var.a : {})["k"], lookup(var.a, "k", 1)] }
            "#]],
        );
    }
}
