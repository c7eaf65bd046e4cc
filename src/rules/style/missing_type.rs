//! Reports a variable with no `type`.

use super::lacks;
use crate::module::{Declaration, Module};
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::syntax::ExprKind;

rule!("missing-type", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for variable in source.module.variables().filter(|variable| lacks(variable, "type")) {
        let message = format!("variable `{}` has no `type`", variable.symbol.name());
        found.push(Diagnostic::new(&RULE, variable.name_span, message).fix(add_type(source.module, variable)));
    }
}

/// A collection's default does not tell whether it is a list or a set, a map or an object.
fn add_type(module: &Module, variable: &Declaration) -> Option<Fix> {
    let line = match variable.argument("default")?.value.kind {
        ExprKind::String(_) => "type = string",
        ExprKind::Number(_) => "type = number",
        ExprKind::Bool(_) => "type = bool",
        _ => return None,
    };
    let block = variable.block().filter(|_| !variable.has_overrides)?;
    Some(Fix::new(format!("Add `{line}`"), edits::add_arguments(module, block, line)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_a_plain_default_tells_the_type() {
        check(
            &RULE,
            r#"
variable "port" { default = 80 }
variable "zones" { default = [] }
variable "typed" { type = any }
"#,
            expect![[r#"
                main.tf:1 hint at «port»: variable `port` has no `type`
                  fix: Add `type = number`
                main.tf:2 hint at «zones»: variable `zones` has no `type`
            "#]],
        );
    }
}
