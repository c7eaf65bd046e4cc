//! Reports an entry of `required_providers` with no `source`.

use super::requirements::{add_field, installed_providers, is_readable};
use crate::rules::{Diagnostic, Fix, Source};
use crate::schema::Address;
use crate::syntax::quote;

rule!("missing-provider-source", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for (name, _) in installed_providers(source) {
        let requirement = source.module.requirements.get(name);
        let Some(requirement) = requirement.filter(|it| is_readable(it) && it.source().is_none()) else { continue };
        let implied = Address::implied(name).to_string();
        let field = format!("source = {}", quote(&implied));
        let fix = Fix::new(format!("Add `{field}`"), add_field(source.module, requirement, &field));
        let message = format!("provider `{name}` has no `source`, so it is taken to be `{implied}`");
        found.push(Diagnostic::new(&RULE, requirement.entry.name.span, message).fix(fix));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check_fixed;

    #[test]
    fn adds_it_to_every_form_of_entry() {
        check_fixed(
            &RULE,
            r#"
terraform {
  required_providers {
    random = "~> 3.0"
    tls    = {}
    null   = { version = "~> 3.0" }
    local = {
      version = "~> 2.0" # for files
    }
    aws = { source = "hashicorp/aws" }
  }
}
"#,
            expect![[r#"
                main.tf:3 hint at «random»: provider `random` has no `source`, so it is taken to be `hashicorp/random`
                  fix: Add `source = "hashicorp/random"`
                main.tf:4 hint at «tls»: provider `tls` has no `source`, so it is taken to be `hashicorp/tls`
                  fix: Add `source = "hashicorp/tls"`
                main.tf:5 hint at «null»: provider `null` has no `source`, so it is taken to be `hashicorp/null`
                  fix: Add `source = "hashicorp/null"`
                main.tf:6 hint at «local»: provider `local` has no `source`, so it is taken to be `hashicorp/local`
                  fix: Add `source = "hashicorp/local"`
                #- main.tf
                terraform {
                  required_providers {
                    random = { source = "hashicorp/random", version = "~> 3.0" }
                    tls    = { source = "hashicorp/tls" }
                    null   = { version = "~> 3.0", source = "hashicorp/null" }
                    local = {
                      version = "~> 2.0" # for files
                      source = "hashicorp/local"
                    }
                    aws = { source = "hashicorp/aws" }
                  }
                }
            "#]],
        );
    }
}
