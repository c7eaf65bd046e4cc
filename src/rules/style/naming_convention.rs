//! Reports a name that does not have the agreed form.

use super::options::{NameForm, Named};
use crate::module::Symbol;
use crate::rules::{Diagnostic, Source};
use crate::schema::TypeKind;

rule!("naming-convention", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let forms = &source.registry.style().naming;
    for declaration in &source.module.declarations {
        let Some(named) = key_of(&declaration.symbol) else { continue };
        let (noun, name) = (declaration.symbol.noun(), declaration.symbol.name());
        let problem = match forms.get(&named).or(forms.get(&Named::Default)).unwrap_or(&NameForm::SnakeCase) {
            NameForm::SnakeCase if !is_snake_case(name) || name.contains(char::is_uppercase) => {
                "is not in snake case".to_owned()
            }
            NameForm::MixedSnakeCase if !is_snake_case(name) => "is not in mixed snake case".to_owned(),
            NameForm::Pattern(pattern) if !pattern.is_match(name) => format!("does not match `{pattern}`"),
            _ => continue,
        };
        found.push(Diagnostic::new(&RULE, declaration.name_span, format!("{noun} `{name}` {problem}")));
    }
}

fn key_of(symbol: &Symbol) -> Option<Named> {
    Some(match symbol {
        Symbol::Variable(_) => Named::Variable,
        Symbol::Local(_) => Named::Locals,
        Symbol::Output(_) => Named::Output,
        Symbol::Resource { kind: TypeKind::Data, .. } => Named::Data,
        Symbol::Resource { .. } => Named::Resource,
        Symbol::Call(_) => Named::Module,
        Symbol::Check(_) => Named::Check,
        _ => return None,
    })
}

/// Words of letters and digits with one `_` between them, starting with a letter.
fn is_snake_case(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.split('_').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn snake_case_is_the_default() {
        check(
            &RULE,
            r#"
variable "clusterName" {}
locals {
  _hidden = 1
  ipv4_2  = 2
}
resource "terraform_data" "web-server" {}
provider "random" { alias = "us-east" }
"#,
            expect![[r#"
                main.tf:1 hint at «clusterName»: variable `clusterName` is not in snake case
                main.tf:3 hint at «_hidden»: local value `_hidden` is not in snake case
                main.tf:6 hint at «web-server»: resource `web-server` is not in snake case
            "#]],
        );
    }
}
