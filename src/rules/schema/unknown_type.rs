//! Reports a resource or data source of a type that its provider does not have.

use super::upgrades::ProvidedName;
use crate::module::{Declaration, Symbol};
use crate::rules::{Diagnostic, Source};
use crate::schema::TypeKind;
use crate::syntax::Name;

rule!("unknown-type", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    found.extend(source.focus.declarations.iter().filter_map(|declaration| check_type(source, declaration)));
}

fn check_type(source: &Source, declaration: &Declaration) -> Option<Diagnostic> {
    let Symbol::Resource { kind, type_name, .. } = &declaration.symbol else { return None };
    let block = declaration.block()?;
    let provider = source.linked.provider_of(block)?;
    let schema = provider.schema.as_ref().filter(|_| provider.block(*kind, type_name).is_none())?;
    // A schema from a Terraform that has no queries lacks them all.
    if *kind == TypeKind::List && schema.names(*kind).next().is_none() {
        return None;
    }
    let span = block.labels[0].name_span;
    let message = format!("provider `{}` has no {} type `{type_name}`", provider.address, declaration.symbol.noun());
    let other_keyword =
        [(TypeKind::Resource, "resource"), (TypeKind::Data, "data"), (TypeKind::Ephemeral, "ephemeral")]
            .into_iter()
            .find(|(other, _)| provider.block(*other, type_name).is_some());
    let diagnostic = Diagnostic::new(&RULE, span, message);
    let guess = |diagnostic: Diagnostic| match other_keyword {
        Some((_, keyword)) => diagnostic.help(format!("it exists for `{keyword}` blocks")),
        None => diagnostic.suggest(span, source.nearest(type_name, schema.names(*kind).map(Name::as_str))),
    };
    ProvidedName::explain_absence(ProvidedName::of_type(provider, block), diagnostic, guess)?
        .resting_on_release(provider.confidence, [&**provider])
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn severity_follows_how_well_the_schema_fits() {
        check(
            &RULE,
            r#"
#- assumed/main.tf
resource "random_pett" "a" {}
data "random_pet" "b" {}
#- exact/main.tf
module "child" { source = "../child" }
#- exact/.terraform.lock.hcl
provider "registry.terraform.io/hashicorp/random" { version = "3.9.0" }
#- child/main.tf
resource "random_pett" "a" {}
#- mismatched/main.tf
resource "random_pett" "a" {}
#- mismatched/.terraform.lock.hcl
provider "registry.opentofu.org/hashicorp/random" { version = "4.0.0" }
"#,
            expect![[r#"
                assumed/main.tf:1 warning at «random_pett»: provider `hashicorp/random` has no resource type `random_pett` (assuming hashicorp/random 3.9.0)
                  help: did you mean `random_pet`?
                  fix: Change to `random_pet`
                assumed/main.tf:2 warning at «random_pet»: provider `hashicorp/random` has no data source type `random_pet` (assuming hashicorp/random 3.9.0)
                  help: it exists for `resource` blocks
                child/main.tf:1 error at «random_pett»: provider `hashicorp/random` has no resource type `random_pett`
                  help: did you mean `random_pet`?
                  fix: Change to `random_pet`
            "#]],
        );
    }
}
