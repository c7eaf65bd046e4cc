//! Reports a provider with no version constraint.

use super::requirements::{add_field, installed_providers, is_readable};
use crate::module::{Module, Requirement};
use crate::rules::written::locked_version;
use crate::rules::{Diagnostic, Fix, Source};
use crate::schema::Address;

rule!("unpinned-provider", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for (name, provider) in installed_providers(source) {
        let (span, fix) = match module.requirements.get(name) {
            Some(entry) if entry.version().is_some() || !is_readable(entry) => continue,
            Some(entry) => (Some(entry.entry.name.span), pin_to_lock(module, entry, &provider.address)),
            // With a schema, `undeclared-provider` asks for the entry first.
            None if provider.schema.is_some() || module.may_hide(name) => continue,
            None => (source.first_use_of(name), None),
        };
        let message = format!("provider `{name}` has no version constraint in `required_providers`");
        found.extend(span.map(|span| Diagnostic::new(&RULE, span, message).fix(fix)));
    }
}

/// Admits the locked release, and the later ones that should be compatible with it.
fn pin_to_lock(module: &Module, requirement: &Requirement, address: &Address) -> Option<Fix> {
    let locked = locked_version(module, address)?;
    let full = Some(locked.to_string()).filter(|full| !full.contains('-'))?;
    let oldest = if locked.major() == 0 { &full } else { full.rsplit_once('.')?.0 };
    let field = format!("version = \"~> {oldest}\"");
    Some(Fix::new(format!("Add `{field}`"), add_field(module, requirement, &field)))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn the_lock_file_gives_the_fix() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
    tls    = { source = "hashicorp/tls" }
    null   = "~> 3.0"
  }
}
resource "acme_anvil" "a" {}
resource "terraform_data" "a" {}
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/random" { version = "3.9.0" }
"#,
            expect![[r#"
                main.tf:3 hint at «random»: provider `random` has no version constraint in `required_providers`
                  fix: Add `version = "~> 3.9"`
                main.tf:4 hint at «tls»: provider `tls` has no version constraint in `required_providers`
                main.tf:8 hint at «acme_anvil»: provider `acme` has no version constraint in `required_providers`
            "#]],
        );
    }
}
