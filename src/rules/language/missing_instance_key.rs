//! Reports an attribute read from a block with `count` or `for_each`, without picking an instance.

use crate::module::{Module, Reference, RepeatedBy, Symbol};
use crate::rules::{Diagnostic, Source, releases};
use crate::schema::Usage;
use crate::syntax::Span;

rule!("missing-instance-key", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    releases::provider_instances::check_missing_keys(source, &RULE, found);
    found.extend(source.references().filter_map(|reference| check_reference(source.module, reference)));
}

pub(super) fn check_reference(module: &Module, reference: &Reference) -> Option<Diagnostic> {
    let member = reference.member.as_ref().filter(|_| reference.key.is_none() && reference.usage == Usage::Value)?;
    let declaration = module.declaration(reference.symbol()?).filter(|declared| declared.needs_instance_key())?;
    Some(describe(&declaration.symbol, declaration.repeated_by()?, &member.name, reference.span))
}

pub(super) fn describe(symbol: &Symbol, by: RepeatedBy, member: &str, span: Span) -> Diagnostic {
    let help = match by {
        RepeatedBy::Count => format!("write `{symbol}[0].{member}` for one, or `{symbol}[*].{member}` for all"),
        RepeatedBy::ForEach => {
            format!("write `{symbol}[\"KEY\"].{member}` for one, or `values({symbol})[*].{member}` for all")
        }
    };
    let message = format!("`{symbol}` has `{}`, so `{member}` must be read from one of its instances", by.keyword());
    Diagnostic::new(&RULE, span, message).help(help)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn gives_one_diagnostic_for_each_kind_of_repetition() {
        check_all(
            r#"
resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
output "bad" { value = [terraform_data.counted.id, terraform_data.keyed.a] }
output "good" { value = [terraform_data.counted[*].id, terraform_data.counted.0.id, terraform_data.keyed] }
"#,
            expect![[r#"
                main.tf:3 error at «terraform_data.counted»: `terraform_data.counted` has `count`, so `id` must be read from one of its instances
                  help: write `terraform_data.counted[0].id` for one, or `terraform_data.counted[*].id` for all
                main.tf:3 error at «terraform_data.keyed»: `terraform_data.keyed` has `for_each`, so `a` must be read from one of its instances
                  help: write `terraform_data.keyed["KEY"].a` for one, or `values(terraform_data.keyed)[*].a` for all
            "#]],
        );
    }
}
