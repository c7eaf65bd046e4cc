//! Reports a function call with too few or too many arguments.

use std::ops::RangeInclusive;

use crate::eval::{Evaluator, FaultKind};
use crate::rules::{Diagnostic, Source, WrittenCall, faults};
use crate::syntax::Call;
use crate::value::{Confidence, functions};

rule!("argument-count", Error, written: check_written, evaluated: check_expanded);

fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    for &WrittenCall { call, severity } in source.calls().iter().filter(|written| !written.call.expands_last) {
        let given = call.arguments.len();
        let Some(arity) = arity(source, call).filter(|arity| !arity.contains(&given)) else { continue };
        let plural = |count: usize| if count == 1 { "1 argument".to_owned() } else { format!("{count} arguments") };
        let expected = match (*arity.start(), *arity.end()) {
            (least, most) if least == most => plural(least),
            (least, _) if given < least => format!("at least {}", plural(least)),
            (_, most) => format!("at most {}", plural(most)),
        };
        let message = format!("`{}` takes {expected}, not {given}", call.name.name);
        found.push(Diagnostic::new(&RULE, call.name.span, message).at_most(severity));
    }
}

fn arity(source: &Source, call: &Call) -> Option<RangeInclusive<usize>> {
    if let Some(function) = functions::lookup(&call.name.name) {
        return Some(function.arity());
    }
    let (provider, name) = source.linked.provider_function(&call.name.name)?;
    let signature =
        provider.schema.as_ref().filter(|_| provider.confidence != Confidence::Mismatched)?.function(name)?;
    let least = signature.parameters.len();
    Some(least..=if signature.variadic.is_some() { usize::MAX } else { least })
}

/// With `...`, only the value tells how many arguments there are.
fn check_expanded(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    faults::report_kind(evaluator, found, &RULE, FaultKind::ArgumentCount);
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn counts_written_and_expanded_arguments() {
        check(
            &RULE,
            r#"
output "bad" { value = [upper(), lookup({}, "a", 1, 2), format(), upper(["a", "b"]...)] }
output "good" { value = [lookup({ a = 1 }, "a"), upper(["a"]...), max(1, 2, 3)] }
"#,
            expect![[r#"
                main.tf:1 error at «upper»: `upper` takes 1 argument, not 0
                main.tf:1 error at «lookup»: `lookup` takes at most 3 arguments, not 4
                main.tf:1 error at «format»: `format` takes at least 1 argument, not 0
                main.tf:1 error at «upper(["a", "b"]...)»: `...` gives `upper` too many arguments
            "#]],
        );
    }
}
