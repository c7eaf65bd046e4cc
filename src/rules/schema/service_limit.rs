//! Reports a value that the provider lets through, but that breaks a limit which the service publishes.

use super::described::DescribedValue;
use super::invalid_value::outline_of;
use crate::rules::Diagnostic;
use crate::rules::diagnostic::shown;
use crate::schema::broken_by_parts;

rule!("service-limit", Warning);

pub(super) fn check(described: DescribedValue) -> Option<Diagnostic> {
    let (DescribedValue { name, value, .. }, limits) = (described, described.facts.published.as_ref()?);
    let broken = match outline_of(value) {
        Some(outline) => broken_by_parts(outline, limits.length.as_ref(), limits.pattern.as_ref())?,
        None => format!("{}, not {}", limits.check(value)?.expectation, shown(value)),
    };
    let finding = described.report(&RULE, format!("`{name}` {broken}"));
    Some(finding.help("the provider does not check this, so the service refuses it only at apply"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn judges_whole_values_and_known_parts_but_not_what_stands_for_none() {
        check(
            &RULE,
            r#"
variable "stage" {}
locals { prefix = "shop-${var.stage}" }
resource "aws_kinesis_stream" "whole" { name = "shop/orders" }
resource "aws_kinesis_stream" "unset" { kms_key_id = "" }
resource "azurerm_storage_account" "parts" { name = "${local.prefix}logs" }
resource "azurerm_storage_account" "cleaned" { name = replace("${local.prefix}logs", "-", "") }
resource "azurerm_storage_account" "secret" { name = "${sensitive("a-b")}${var.stage}" }
"#,
            expect![[r#"
                main.tf:3 warning at «"shop/orders"»: `name` must be letters, digits and `._-`, not "shop/orders"
                  help: the provider does not check this, so the service refuses it only at apply
                main.tf:5 warning at «"${local.prefix}logs"»: `name` must be lower-case letters and digits, so it cannot have "-"
                  help: the provider does not check this, so the service refuses it only at apply
            "#]],
        );
    }
}
