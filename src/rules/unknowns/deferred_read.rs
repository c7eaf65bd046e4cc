//! Points out a data source that is read during apply, so that all it returns is unknown in the plan.

use crate::eval::{Evaluator, Inputs};
use crate::module::Symbol;
use crate::rules::{Diagnostic, Source};

rule!("deferred-read", Hint, written: check_callers, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for declaration in &evaluator.focus {
        let Some((block, deferral)) = declaration.block().zip(evaluator.deferral(declaration)) else { continue };
        let message = format!("`{}` is read only during apply, because {}", declaration.symbol, deferral.reason);
        let diagnostic = Diagnostic::new(&RULE, block.header(), message).help("what it returns is unknown in the plan");
        found.push(diagnostic.related(deferral.span, "the cause"));
    }
}

/// A caller's `depends_on` holds back every data source here.
fn check_callers(source: &Source, found: &mut Vec<Diagnostic>) {
    let held_back = source.snapshot.callers_of(source.linked).find_map(|(caller, name)| {
        let call = caller
            .module
            .declaration(&Symbol::Call(name.clone()))
            .filter(|call| call.argument("depends_on").is_some())?;
        Evaluator::new(source.snapshot, caller, Inputs::Opaque).explicit_dependency(call)
    });
    if let Some(deferral) = held_back {
        check(&Evaluator::new(source.snapshot, source.linked, Inputs::Opaque).held_back_by(deferral), found);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn names_the_cause() {
        check(
            &RULE,
            r#"
resource "terraform_data" "made" { input = "a" }
resource "terraform_data" "off" { count = 0 }
locals {
  id    = terraform_data.made.id
  input = terraform_data.made.input
}
module "child" {
  source     = "./child"
  depends_on = [local.input]
}
data "aws_vpc" "unknown" { id = local.id }
data "aws_vpc" "direct" { id = terraform_data.made.input }
data "aws_vpc" "hidden" { id = local.input }
data "aws_vpc" "nothing_pending" { depends_on = [terraform_data.off] }
check "both_phases" {
  data "aws_vpc" "scoped" { id = local.id }
}
#- child/main.tf
data "aws_region" "current" {}
"#,
            expect![[r#"
                main.tf:11 hint at «data "aws_vpc" "unknown"»: `data.aws_vpc.unknown` is read only during apply, because `id` depends on `terraform_data.made.id`, which is known only after apply
                  help: what it returns is unknown in the plan
                  main.tf:11: the cause
                main.tf:12 hint at «data "aws_vpc" "direct"»: `data.aws_vpc.direct` is read only during apply, because it refers to `terraform_data.made`, which is yet to be created
                  help: what it returns is unknown in the plan
                  main.tf:12: the cause
                child/main.tf:1 hint at «data "aws_region" "current"»: `data.aws_region.current` is read only during apply, because the `depends_on` of `module.child` waits for `terraform_data.made`
                  help: what it returns is unknown in the plan
                  main.tf:9: the cause
            "#]],
        );
    }
}
