//! Reports an attribute read from a block with `count` or `for_each`, without picking an instance.

use rustc_hash::FxHashMap;

use crate::module::{Module, Reference, RepeatedBy, Symbol};
use crate::rules::{Diagnostic, Severity, Source, releases};
use crate::schema::Usage;
use crate::syntax::{Item, Span, span_around};

rule!("missing-instance-key", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    releases::provider_instances::check_missing_keys(source, &RULE, found);
    let mut excused = FxHashMap::default();
    for reference in source.references() {
        let Some(finding) = check_reference(source.module, reference) else { continue };
        let may_pass = may_go_unnoticed(source.module, reference, &mut excused);
        found.push(if may_pass { finding.at_most(Severity::Warning) } else { finding });
    }
}

/// Terraform holds a resource to its keys wherever it is named, but a module call only where it is evaluated.
/// `excused` remembers the answer for each attribute, which may hold many references.
fn may_go_unnoticed(module: &Module, reference: &Reference, excused: &mut FxHashMap<Span, Vec<Span>>) -> bool {
    let is_call = matches!(reference.symbol(), Some(Symbol::Call(_)));
    let around = module.items_around(reference.span).last().and_then(Item::as_attribute);
    let Some(attribute) = around.filter(|_| is_call) else { return false };
    let spans = excused.entry(attribute.value.span).or_insert_with(|| attribute.value.excused_spans());
    span_around(spans, reference.span).is_some()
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
    fn a_call_that_terraform_may_not_read_gets_a_warning() {
        check_all(
            r#"
variable "on" { default = false }
module "web" {
  source = "./web"
  count  = var.on ? 1 : 0
}
resource "terraform_data" "counted" { count = 1 }
output "branch" { value = var.on ? module.web.url : "" }
output "caught" { value = try(module.web.url, "") }
output "condition" { value = module.web.url == "" ? 1 : 0 }
output "resource" { value = try(terraform_data.counted.id, "") }
#- web/main.tf
output "url" { value = "a" }
"#,
            expect![[r#"
                main.tf:7 warning at «module.web»: `module.web` has `count`, so `url` must be read from one of its instances
                  help: write `module.web[0].url` for one, or `module.web[*].url` for all
                main.tf:8 warning at «module.web»: `module.web` has `count`, so `url` must be read from one of its instances
                  help: write `module.web[0].url` for one, or `module.web[*].url` for all
                main.tf:9 error at «module.web»: `module.web` has `count`, so `url` must be read from one of its instances
                  help: write `module.web[0].url` for one, or `module.web[*].url` for all
                main.tf:10 error at «terraform_data.counted»: `terraform_data.counted` has `count`, so `id` must be read from one of its instances
                  help: write `terraform_data.counted[0].id` for one, or `terraform_data.counted[*].id` for all
            "#]],
        );
    }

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
