//! Reports a `for_each` whose keys the first plan cannot know.

use super::{depends_on, repetitions};
use crate::eval::Evaluator;
use crate::rules::Diagnostic;

rule!("unknown-for-each", Warning, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for for_each in repetitions(evaluator).filter(|repetition| !repetition.is_count()) {
        let Some(cause) = for_each.unknown_cause() else { continue };
        let diagnostic = depends_on(
            &RULE,
            for_each.syntax.name.span,
            "the keys of `for_each` depend",
            cause,
            "the first plan fails",
        );
        found.push(diagnostic.help("use a map with fixed keys, and put the unknown in its values"));
    }
    for for_each in evaluator.imports().iter().filter_map(|import| import.repetition.as_ref()) {
        let Some(unknown) = for_each.value.first_unknown() else { continue };
        let diagnostic =
            depends_on(&RULE, for_each.syntax.name.span, "`for_each` depends", &unknown.cause, "the first plan fails");
        found.push(diagnostic.help("an `import` block needs the values too, not only the keys"));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn only_unknown_keys_count() {
        check_all(
            r#"
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "terraform_data" "by_id" { for_each = toset([aws_vpc.main.id]) }
resource "terraform_data" "by_name" { for_each = { main = aws_vpc.main.id } }
resource "terraform_data" "by_argument" { for_each = toset([aws_vpc.main.cidr_block]) }
"#,
            expect![[r#"
                main.tf:2 warning at «for_each»: the keys of `for_each` depend on `aws_vpc.main.id`, which is known only after apply: the first plan fails
                  help: use a map with fixed keys, and put the unknown in its values
                  main.tf:1: the unknown value starts here
            "#]],
        );
    }
}
