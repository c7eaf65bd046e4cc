//! Reports a comparison with `[]`.

use super::for_each_expression;
use crate::rules::written::is_empty_tuple;
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{BinaryOperator, ExprKind, TextEdit};

rule!("empty-list-comparison", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for_each_expression(source, |_, expr| {
        let (operator, left, right) = match &expr.kind {
            ExprKind::Binary(BinaryOperator::Equal, left, right) => ("==", left, right),
            ExprKind::Binary(BinaryOperator::NotEqual, left, right) => ("!=", left, right),
            _ => return,
        };
        let collection = match (is_empty_tuple(left), is_empty_tuple(right)) {
            (true, false) => right,
            (false, true) => left,
            _ => return,
        };
        let by_length = format!("length({}) {operator} 0", source.module.text(collection.span));
        let finding =
            Diagnostic::new(&RULE, expr.span, "`[]` is a tuple, so it equals no list or set, even an empty one");
        found.push(finding.fix(Fix::new("Compare the length", [TextEdit::replace(expr.span, by_length)])));
    });
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn either_side_counts() {
        check_fixed(
            &RULE,
            r#"
variable "names" { type = list(string) }
output "a" { value = [var.names == [], [] != var.names, var.names == ["a"]] }
"#,
            expect![[r#"
                main.tf:2 hint at «var.names == []»: `[]` is a tuple, so it equals no list or set, even an empty one
                  fix: Compare the length
                main.tf:2 hint at «[] != var.names»: `[]` is a tuple, so it equals no list or set, even an empty one
                  fix: Compare the length
                #- main.tf
                variable "names" { type = list(string) }
                output "a" { value = [length(var.names) == 0, length(var.names) != 0, var.names == ["a"]] }
            "#]],
        );
    }
}
