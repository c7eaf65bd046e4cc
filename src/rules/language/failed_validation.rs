//! Finds values that fail their variable's `validation`; they are reported as `invalid-value`.

use crate::eval::{Evaluator, FailedValidation, Inputs};
use crate::module::{Declaration, LinkedModule, Snapshot, SourceFile, variables_behind};
use crate::rules::{Diagnostic, Rule, Source};
use crate::syntax::{FileId, Name, Span};

/// The engine later moves a finding on the condition to the call's argument, or to the environment's value.
pub fn check_validations(evaluator: &Evaluator, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for variable in evaluator.focus.iter().filter(|declaration| declaration.symbol.is_any_variable()) {
        for failure in evaluator.failed_validations(variable) {
            let at = |span: Span| describe(rule, variable, &failure, span);
            found.extend(match evaluator.inputs {
                Inputs::Call(_) => Some(at(failure.condition)),
                Inputs::Only(_) if variable.symbol.stack_kind().is_some() => {
                    Some(at(failure.condition).about(&evaluator.value(variable)))
                }
                Inputs::Environment(_) => blame_in_environment(evaluator, variable, &failure, at(failure.condition)),
                _ => place_under_defaults(evaluator, variable, &failure).map(at),
            });
        }
    }
}

/// Blames the variable's own value, or else that of another which the condition reads.
fn blame_in_environment(
    evaluator: &Evaluator,
    variable: &Declaration,
    failure: &FailedValidation,
    finding: Diagnostic,
) -> Option<Diagnostic> {
    let others = variables_behind(evaluator.module(), failure.condition, false);
    let given = [variable.symbol.name()].into_iter().chain(&others).find_map(|name| evaluator.given(name))?;
    let file = given.span.filter(|_| given.is_checked_in_its_file).map(|span| span.file);
    let is_reported = file.is_some_and(|file| fails_by_file_alone(evaluator, variable, failure, file));
    // What the automatic values fail by themselves is found under the defaults.
    let automatic = |name: &Name| Some(evaluator.module().automatic_values.get(name)?.value.span);
    let sets_more = others
        .iter()
        .any(|name| evaluator.given(name).is_some_and(|it| it.span.is_none() || it.span != automatic(name)));
    (!is_reported && sets_more).then_some(Diagnostic { source: given.span, ..finding })
}

/// The default or the automatic value that fails.
fn place_under_defaults(evaluator: &Evaluator, variable: &Declaration, failure: &FailedValidation) -> Option<Span> {
    match evaluator.module().automatic_values.get(variable.symbol.name()) {
        Some(given) if matches!(evaluator.inputs, Inputs::Defaults) => {
            (!fails_by_file_alone(evaluator, variable, failure, given.span.file)).then_some(given.value.span)
        }
        _ => {
            let default = variable.argument("default")?.value.span;
            (evaluator.value(variable).origin == Some(default)).then_some(default)
        }
    }
}

/// Whether the check of a value file, which knows no other value, reports the failure.
fn fails_by_file_alone(
    evaluator: &Evaluator,
    variable: &Declaration,
    failure: &FailedValidation,
    file: FileId,
) -> bool {
    let Some(file) = evaluator.snapshot.file(file) else { return true };
    let failures = with_values_of(file, evaluator.snapshot, evaluator.linked).failed_validations(variable);
    failures.iter().any(|alone| alone.condition == failure.condition)
}

fn with_values_of<'a>(file: &SourceFile, snapshot: &'a Snapshot, root: &'a LinkedModule) -> Evaluator<'a> {
    Evaluator::new(snapshot, root, Evaluator::new(snapshot, root, Inputs::Opaque).inputs_from(file))
}

pub fn check_value_file_validations(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for file in &source.value_files {
        found.extend(source.refused_values(file, |root| failures(rule, source.snapshot, root, file)));
    }
}

fn failures(rule: &'static Rule, snapshot: &Snapshot, root: &LinkedModule, file: &SourceFile) -> Vec<Diagnostic> {
    let (evaluator, mut found) = (with_values_of(file, snapshot, root), Vec::new());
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
        .topic(failure.condition.start.to_string())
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

    const SIZES: &str = r#"
variable "min" { default = 1 }
variable "max" {
  default = 5
  validation {
    condition     = var.max >= var.min
    error_message = "Below the minimum."
  }
  validation {
    condition     = var.max != -1
    error_message = "There must be a limit."
  }
}
resource "terraform_data" "pool" {
  lifecycle {
    precondition {
      condition     = var.max != 13
      error_message = "Unlucky."
    }
    postcondition {
      condition     = var.max != 14
      error_message = "Next to unlucky."
    }
  }
}
"#;

    #[test]
    fn a_condition_may_read_the_defaults_of_other_variables() {
        let values = "#- env/a.tfvars\nmax = 0\n#- env/b.tfvars\nmin = 7\n#- env/c.tfvars\nmin = 3\nmax = 2";
        check_all(
            &format!("{SIZES}{values}"),
            expect![[r#"
            env/a.tfvars:1 warning at «0»: `max` fails its validation: Below the minimum. (in the environment `a`)
              help: this holds unless something else overrides the value; `tf-analyzer roots` lists the files
              main.tf:5: it is used here
            env/b.tfvars:1 warning at «7»: `max` fails its validation: Below the minimum. (in the environment `b`)
              help: this holds unless something else overrides the value; `tf-analyzer roots` lists the files
              main.tf:5: it is used here
            env/c.tfvars:2 error at «2»: `max` fails its validation: Below the minimum.
              main.tf:5: the condition
        "#]],
        );
        check_all(
            &format!("{SIZES}#- terraform.tfvars\nmax = 0"),
            expect![[r#"
            terraform.tfvars:1 warning at «0»: `max` fails its validation: Below the minimum.
              help: this rests on a variable's default or tfvars value, which may be overridden
        "#]],
        );
    }

    #[test]
    fn each_failed_condition_is_reported() {
        let call = |max: i32| format!("module \"m{max}\" {{\n  source = \"./kid\"\n  max    = {max}\n}}\n");
        check_all(
            &format!("{}#- kid/main.tf{SIZES}", [-1, 13, 14].map(call).concat()),
            expect![[r#"
            main.tf:3 error at «max»: in `module.m-1`: `max` fails its validation: Below the minimum.
              kid/main.tf:5: the called module fails here
            main.tf:3 error at «max»: in `module.m-1`: `max` fails its validation: There must be a limit.
              kid/main.tf:9: the called module fails here
            main.tf:7 error at «max»: in `module.m13`: the precondition fails: Unlucky.
              kid/main.tf:16: the called module fails here
            main.tf:11 error at «max»: in `module.m14`: the postcondition fails: Next to unlucky.
              kid/main.tf:20: the called module fails here
        "#]],
        );
        check_all(
            &format!("{SIZES}#- terraform.tfvars\nmax = 13"),
            expect![[r#"
            main.tf:16 warning at «var.max != 13»: the precondition fails: Unlucky.
              help: this rests on a variable's default or tfvars value, which may be overridden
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
