//! Reports a sensitive value where Terraform would have to show it.

use super::marks::{self, Extent, Mark};
use super::root::{Role, role_of};
use crate::module::{Declaration, Symbol};
use crate::rules::written::intact_block;
use crate::rules::{Diagnostic, Fix, Severity, Source, edits};
use crate::syntax::{Expr, Span};

rule!("exposed-secret", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let root_severity = severity_as_root(source);
    for declaration in &source.focus.declarations {
        if let Some(for_each) = declaration.argument("for_each")
            && let Some(origin) = sensitive_origin(source, &for_each.value, Extent::Whole)
        {
            let message = "`for_each` cannot take a sensitive value, since its keys show in addresses";
            let diagnostic = Diagnostic::new(&RULE, for_each.value.span, message)
                .help("if the keys are no secret, wrap the value in `nonsensitive(...)`");
            found.push(diagnostic.related(origin, "this is sensitive"));
        }
        found.extend(root_severity.and_then(|severity| Some(check_output(source, declaration)?.at_most(severity))));
    }
}

fn check_output(source: &Source, output: &Declaration) -> Option<Diagnostic> {
    let value =
        output.argument("value").filter(|_| matches!(output.symbol, Symbol::Output(_)) && !output.is_secret())?;
    let block = intact_block(output)?;
    let origin = sensitive_origin(source, &value.value, Extent::AnyPart)?;
    let message = format!(
        "output `{}` of a root module holds a sensitive value, so it needs `sensitive = true`",
        output.symbol.name()
    );
    let fix = Fix::new("Mark the output as sensitive", edits::add_arguments(source.module, block, "sensitive = true"));
    let diagnostic = Diagnostic::new(&RULE, output.name_span, message).related(origin, "this is sensitive");
    Some(diagnostic.fix(output.argument("sensitive").is_none().then_some(fix)))
}

/// A child module may return a sensitive value as it is.
fn severity_as_root(source: &Source) -> Option<Severity> {
    match role_of(source) {
        Role::Child | Role::Uncalled => None,
        Role::LikelyRoot => Some(Severity::Warning),
        Role::Root => Some(Severity::Error),
    }
}

fn sensitive_origin(source: &Source, expr: &Expr, extent: Extent) -> Option<Span> {
    marks::origin(source, Mark::Sensitive, expr, extent).filter(|origin| origin.is_certain).map(|origin| origin.span)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_sensitive_keys_and_unmarked_root_outputs() {
        crate::rules::testing::check_all(
            r#"
terraform {
  backend "local" {}
}
variable "users" { sensitive = true }
locals { names = toset(keys(var.users)) }
resource "terraform_data" "keyed" { for_each = local.names }
resource "terraform_data" "switched" { for_each = var.users == null ? {} : { a = 1 } }
resource "terraform_data" "valued" { for_each = merge({ a = var.users }) }
resource "terraform_data" "unmasked" { for_each = nonsensitive(local.names) }
resource "terraform_data" "literal" { for_each = sensitive({ hunter2 = 1 }) }
resource "random_password" "main" { length = 8 }
output "password" { value = { text = "p=${random_password.main.result}" } }
output "plain" { value = [length([var.users]), keys({ a = var.users }), can(var.users), one(keys(terraform_data.literal))] }
"#,
            expect![[r#"
                main.tf:6 error at «local.names»: `for_each` cannot take a sensitive value, since its keys show in addresses
                  help: if the keys are no secret, wrap the value in `nonsensitive(...)`
                  main.tf:5: this is sensitive
                main.tf:7 error at «var.users == null ? {} : { a = 1 }»: `for_each` cannot take a sensitive value, since its keys show in addresses
                  help: if the keys are no secret, wrap the value in `nonsensitive(...)`
                  main.tf:7: this is sensitive
                main.tf:10 error at «sensitive({ hunter2 = 1 })»: `for_each` cannot take a sensitive value, since its keys show in addresses
                  help: if the keys are no secret, wrap the value in `nonsensitive(...)`
                  main.tf:10: this is sensitive
                main.tf:12 error at «password»: output `password` of a root module holds a sensitive value, so it needs `sensitive = true`
                  main.tf:12: this is sensitive
                  fix: Mark the output as sensitive
            "#]],
        );
    }

    #[test]
    fn tells_the_sensitive_field_of_an_object_from_the_others() {
        crate::rules::testing::check_all(
            r#"
variable "users" { sensitive = true }
locals { groups = { secret = var.users, open = { a = 1 } } }
resource "terraform_data" "secret" { for_each = local.groups.secret }
resource "terraform_data" "open" { for_each = local.groups["open"] }
"#,
            expect![[r#"
                main.tf:3 error at «local.groups.secret»: `for_each` cannot take a sensitive value, since its keys show in addresses
                  help: if the keys are no secret, wrap the value in `nonsensitive(...)`
                  main.tf:2: this is sensitive
            "#]],
        );
    }

    #[test]
    fn a_module_that_may_be_a_child_returns_sensitive_values_freely() {
        crate::rules::testing::check_all(
            r#"
variable "token" { sensitive = true }
output "token" { value = var.token }
"#,
            expect![[""]],
        );
    }

    #[test]
    fn messages_hide_the_keys_and_words_of_sensitive_values() {
        crate::rules::testing::check_all(
            r#"
variable "pins" {
  type      = map(number)
  default   = { hunter2 = "x" }
  sensitive = true
}
module "child" {
  source = "./child"
  pins   = { hunter2 = "x" }
  word   = hunter2
}
#- terraform.tfvars
pins = { hunter2 = "x" }
#- child/main.tf
variable "word" { sensitive = true }
variable "pins" {
  type      = map(number)
  sensitive = true
}
"#,
            expect![[r#"
                main.tf:3 error at «{ hunter2 = "x" }»: wrong type for `default`: expected a number, found a string that is not one
                main.tf:8 error at «{ hunter2 = "x" }»: wrong type for `pins`: expected a number, found a string that is not one
                main.tf:9 error at «hunter2»: nothing is named `***` here
                  help: a string needs quotes, a variable `var.` and a local value `local.`
                terraform.tfvars:1 error at «{ hunter2 = "x" }»: wrong type for `pins`: expected a number, found a string that is not one
                  main.tf:1: the variable is declared here
            "#]],
        );
    }

    /// The verdicts are those of Terraform 1.15.5's `issensitive`.
    #[test]
    fn follows_a_secret_through_every_function_that_passes_it() {
        let is_reported = |for_each: &str| {
            let text = format!(
                "variable \"s\" {{ sensitive = true }}\nresource \"terraform_data\" \"a\" {{ for_each = {for_each} }}"
            );
            let found = crate::rules::testing::findings(&crate::module::fixture::Fixture::new(&text));
            found.iter().any(|finding| finding.is_of(&super::RULE))
        };
        for sensitive in [
            "toset(sort(var.s))",
            "toset(sort([var.s]))",
            "core::toset(core::reverse(var.s))",
            "core::sensitive({ a = 1 })",
            "setunion([\"a\"], [var.s])",
            "toset(concat([\"a\"], flatten([var.s])))",
            "toset(formatlist(\"%s\", [md5(var.s)]))",
            "zipmap(var.s, [1])",
            "zipmap([\"a\"], var.s)",
            "coalesce(var.s, {})",
            "lookup(var.s, \"a\", {})",
        ] {
            assert!(is_reported(sensitive), "{sensitive}");
        }
        for plain in [
            "tomap({ a = var.s })",
            "zipmap([\"a\"], [var.s])",
            "toset(slice([\"a\", var.s], 0, 1))",
            "toset(values(merge({ a = var.s }, { a = \"b\" })))",
            "lookup({ a = {} }, \"a\", var.s)",
            "core::try({}, var.s)",
            "toset([templatefile(\"a\", var.s)])",
            "core::nonsensitive(var.s)",
            "toset([tostring(issensitive(var.s))])",
        ] {
            assert!(!is_reported(plain), "{plain}");
        }
    }
}
