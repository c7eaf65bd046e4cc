//! Reports a variable or an output with no `description`.

use super::lacks;
use crate::module::Declaration;
use crate::rules::{Diagnostic, Source};

rule!("missing-description", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for declaration in source.module.variables().chain(source.module.outputs()).filter(|it| is_undescribed(it)) {
        let message = format!("{} `{}` has no description", declaration.symbol.noun(), declaration.symbol.name());
        found.push(Diagnostic::new(&RULE, declaration.name_span, message));
    }
}

fn is_undescribed(declaration: &Declaration) -> bool {
    let text = declaration.argument("description").and_then(|description| description.value.as_str());
    lacks(declaration, "description") || text.is_some_and(|text| text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn a_blank_one_counts_as_none() {
        check(
            &RULE,
            r#"
variable "blank" { description = " " }
variable "described" { description = "A name." }
output "bare" { value = 1 }
"#,
            expect![[r#"
                main.tf:1 hint at «blank»: variable `blank` has no description
                main.tf:3 hint at «bare»: output `bare` has no description
            "#]],
        );
    }
}
