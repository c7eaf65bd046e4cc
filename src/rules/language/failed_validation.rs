//! Finds values that fail their variable's `validation`; they are reported as `invalid-value`.

use crate::eval::{Evaluator, FailedValidation, Inputs};
use crate::module::{Declaration, LinkedModule, Snapshot, SourceFile};
use crate::rules::{Diagnostic, Rule, Source};
use crate::syntax::Span;

/// A finding on the condition moves to the argument of the call; under the defaults it goes on the default.
pub fn check_validations(evaluator: &Evaluator, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for variable in evaluator.focus.iter().filter(|declaration| declaration.symbol.is_any_variable()) {
        for failure in evaluator.failed_validations(variable) {
            let default = variable.argument("default").map(|default| default.value.span);
            let is_default = |span: &Span| evaluator.value(variable).origin == Some(*span);
            match evaluator.inputs {
                Inputs::Call(_) => found.push(describe(rule, variable, &failure, failure.condition)),
                Inputs::Only(_) if variable.symbol.stack_kind().is_some() => {
                    found.push(describe(rule, variable, &failure, failure.condition).about(&evaluator.value(variable)));
                }
                Inputs::Environment(_) => {
                    let given = evaluator.given(variable.symbol.name()).filter(|given| !given.is_checked_in_its_file);
                    found.extend(given.map(|_| describe(rule, variable, &failure, failure.condition)));
                }
                _ => found.extend(default.filter(is_default).map(|span| describe(rule, variable, &failure, span))),
            }
        }
    }
}

pub fn check_value_file_validations(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in &source.value_files {
        found.extend(source.refused_values(file, |root| failures(rule, source.snapshot, root, file)));
    }
}

fn failures(rule: &'static Rule, snapshot: &Snapshot, root: &LinkedModule, file: &SourceFile) -> Vec<Diagnostic> {
    let inputs = Evaluator::new(snapshot, root, Inputs::Opaque).inputs_from(file);
    let (evaluator, mut found) = (Evaluator::new(snapshot, root, inputs), Vec::new());
    for variable in root.module.variables() {
        let Some(given) = file.body().attribute(variable.symbol.name()) else { continue };
        for failure in evaluator.failed_validations(variable) {
            found
                .push(describe(rule, variable, &failure, given.value.span).related(failure.condition, "the condition"));
        }
    }
    found
}

pub(super) fn describe(
    rule: &'static Rule,
    variable: &Declaration,
    failure: &FailedValidation,
    span: Span,
) -> Diagnostic {
    let name = variable.symbol.name();
    let advice = failure.message.as_ref().map(|message| format!(": {message}"));
    Diagnostic::new(rule, span, format!("`{name}` fails its validation{}", advice.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn checks_calls_value_files_and_defaults() {
        check_all(
            r#"
variable "free" {}
module "bad" {
  source = "./child"
  tier   = "gold"
}
module "opaque" {
  source = "./child"
  tier   = var.free
}
#- child/main.tf
variable "tier" {
  default = "none"
  validation {
    condition     = contains(["basic", "premium"], var.tier)
    error_message = "Use basic or premium, not ${var.tier}."
  }
}
#- child/dev.tfvars
tier = "silver"
"#,
            expect![[r#"
                main.tf:4 error at «tier»: in `module.bad`: `tier` fails its validation: Use basic or premium, not gold.
                  child/main.tf:4: the called module fails here
                child/main.tf:2 warning at «"none"»: `tier` fails its validation: Use basic or premium, not none.
                  help: this rests on a variable's default or tfvars value, which may be overridden
                child/dev.tfvars:1 error at «"silver"»: `tier` fails its validation: Use basic or premium, not silver.
                  child/main.tf:4: the condition
            "#]],
        );
    }

    #[test]
    fn a_sensitive_value_stays_out_of_the_message() {
        check_all(
            r#"
variable "token" {
  sensitive = true
  validation {
    condition     = length(var.token) > 20
    error_message = "${var.token} is too short."
  }
}
#- terraform.tfvars
token = "hunter2"
"#,
            expect![[r#"
                terraform.tfvars:1 error at «"hunter2"»: `token` fails its validation
                  main.tf:4: the condition
            "#]],
        );
    }
}
