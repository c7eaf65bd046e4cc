//! Reports a value that cannot be converted to the type that its place needs.

use std::cell::LazyCell;

use crate::eval::{Evaluator, FaultKind, Inputs, declared_type, secrecy_of};
use crate::module::{FileKind, LinkedModule, Snapshot, SourceFile, Symbol};
use crate::rules::{Diagnostic, Source, faults};
use crate::syntax::Span;
use crate::value::{ConversionError, Marks, convert};

rule!("type-mismatch", Error, written: check_written, evaluated: check_evaluated);

fn check_evaluated(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    faults::report_kind(evaluator, found, &RULE, FaultKind::TypeMismatch);
    for variable in evaluator.focus.iter().filter(|declaration| matches!(declaration.symbol, Symbol::Variable(_))) {
        if let Some(given) = evaluator.given(variable.symbol.name()).filter(|given| !given.is_checked_in_its_file) {
            found.extend(given.refusal.iter().map(|refusal| Diagnostic::new(&RULE, variable.name_span, refusal)));
        }
    }
}

fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    check_value_files(source, found);
    check_providers_of_tests(source, found);
}

pub(super) fn wrong_type(name: &str, value: Span, error: ConversionError) -> Diagnostic {
    Diagnostic::new(&RULE, value, format!("wrong type for `{name}`: {error}"))
}

/// A test file is not evaluated, so only the values that refer to nothing are known.
fn check_providers_of_tests(source: &Source, found: &mut Vec<Diagnostic>) {
    let evaluator = LazyCell::new(|| Evaluator::new(source.snapshot, source.linked, Inputs::Opaque));
    for described in source.bodies.iter().filter(|described| described.file.kind == FileKind::Test) {
        let shape = &described.shape;
        let Some((provider, schema)) = shape.provider.as_deref().zip(shape.provided.as_deref()) else { continue };
        for argument in described.body().attributes() {
            let name = &argument.name.name;
            let Some(expected) = schema.attributes.get(name) else { continue };
            let secrecy = Marks { sensitive: expected.holds_secret(), ..Marks::default() };
            if let Err(error) = convert(&evaluator.constant(argument).with_marks(secrecy), &expected.ty) {
                found.extend(wrong_type(name, argument.value.span, error).resting_on(shape.confidence, [provider]));
            }
        }
    }
}

fn check_value_files(source: &Source, found: &mut Vec<Diagnostic>) {
    for file in &source.value_files {
        found.extend(source.refused_values(file, |root| mismatches(source.snapshot, root, file)));
    }
}

fn mismatches(snapshot: &Snapshot, root: &LinkedModule, file: &SourceFile) -> Vec<Diagnostic> {
    let (evaluator, mut found) = (Evaluator::new(snapshot, root, Inputs::Opaque), Vec::new());
    for attribute in file.body().attributes() {
        let name = &attribute.name.name;
        let Some(variable) = root.module.declaration(&Symbol::Variable(name.clone())) else { continue };
        let value = evaluator.constant(attribute).with_marks(secrecy_of(variable));
        if let Err(error) = convert(&value, declared_type(variable)) {
            let diagnostic = wrong_type(name, attribute.value.span, error);
            found.push(diagnostic.related(variable.name_span, "the variable is declared here"));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn checks_defaults_arguments_and_repetition() {
        check(
            &RULE,
            r#"
variable "size" {
  type    = number
  default = "large"
}
variable "names" { type = list(string) }
resource "random_pet" "off" {
  count  = 0
  length = var.names
}
resource "terraform_data" "listed" { for_each = var.names }
resource "terraform_data" "counted" { count = "some" }
"#,
            expect![[r#"
                main.tf:3 error at «"large"»: wrong type for `default`: expected a number, found a string that is not one
                main.tf:8 warning at «var.names»: wrong type for `length`: expected a number, found a list (assuming hashicorp/random 3.9.0)
                main.tf:10 error at «var.names»: `for_each` takes a map or a set of strings, but this is a list; wrap it in `toset(...)`
                main.tf:11 error at «"some"»: wrong type for `count`: expected a number, found a string that is not one
            "#]],
        );
    }

    #[test]
    fn a_value_file_in_a_sub_folder_counts_when_its_names_are_the_modules() {
        check(
            &RULE,
            r#"
variable "replicas" { type = number }
#- env/prod.tfvars
replicas = "three"
#- env/other.tfvars
replicas = "three"
bucket   = "state"
key      = "prod"
"#,
            expect![[r#"
                env/prod.tfvars:1 error at «"three"»: wrong type for `replicas`: expected a number, found a string that is not one
                  main.tf:1: the variable is declared here
            "#]],
        );
    }

    #[test]
    fn a_value_that_a_later_file_replaces_is_never_looked_at() {
        crate::rules::testing::check_all(
            r#"
variable "mistyped" { type = number }
variable "computed" {}
variable "last" { type = number }
variable "refused" {
  validation {
    condition     = var.refused > 0
    error_message = "Too small."
  }
}
#- terraform.tfvars
mistyped = "three"
computed = upper(var.last)
refused  = 0
last     = 1
#- a.auto.tfvars
mistyped = []
computed = 1
refused  = 1
#- b.auto.tfvars
mistyped = 3
last     = "one"
#- named.tfvars
mistyped = "four"
"#,
            expect![[r#"
                b.auto.tfvars:2 error at «"one"»: wrong type for `last`: expected a number, found a string that is not one
                  main.tf:3: the variable is declared here
                named.tfvars:1 error at «"four"»: wrong type for `mistyped`: expected a number, found a string that is not one
                  main.tf:1: the variable is declared here
            "#]],
        );
    }
}
