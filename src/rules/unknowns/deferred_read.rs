//! Points out a data source that is read during apply, so that all it returns is unknown in the plan.

use crate::eval::{Evaluator, Inputs};
use crate::module::{Declaration, Symbol};
use crate::rules::{Diagnostic, Source};
use crate::schema::TypeKind;
use crate::syntax::{Block, Span};

rule!("deferred-read", Hint, written: check_callers, evaluated: check);

/// The endings of the types that read nothing, and only assemble their arguments into a text.
const ASSEMBLERS: [&str; 4] = ["_policy_document", "google_iam_policy", "cloudinit_config", "template_file"];

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for declaration in &evaluator.focus {
        let Some((block, deferral)) = declaration.block().zip(evaluator.deferral(declaration)) else { continue };
        if is_meant_to_wait(block, deferral.span) {
            continue;
        }
        let message = format!("`{}` is read only during apply, because {}", declaration.symbol, deferral.reason);
        let diagnostic = Diagnostic::new(&RULE, block.header(), message).help("what it returns is unknown in the plan");
        found.push(diagnostic.related(deferral.span, "the cause"));
    }
}

/// A text that is assembled from new resources cannot be had any sooner. With `depends_on`, it often could.
fn is_meant_to_wait(block: &Block, cause: Span) -> bool {
    let is_by_depends_on = block.body.attribute("depends_on").is_some_and(|it| it.span.contains(cause));
    block.label(0).is_some_and(|type_name| ASSEMBLERS.iter().any(|ending| type_name.ends_with(ending)))
        && block.span.contains(cause)
        && !is_by_depends_on
}

/// A caller's `depends_on` holds back every data source here.
fn check_callers(source: &Source, found: &mut Vec<Diagnostic>) {
    let is_read = |it: &&Declaration| matches!(it.symbol, Symbol::Resource { kind: TypeKind::Data, .. });
    let reads = Vec::from_iter(source.focus.declarations.iter().copied().filter(is_read));
    if reads.is_empty() {
        return;
    }
    let held_back = source.snapshot.callers_of(source.linked).find_map(|(caller, name)| {
        let call = caller
            .module
            .declaration(&Symbol::Call(name.clone()))
            .filter(|call| call.argument("depends_on").is_some())?;
        Evaluator::new(source.snapshot, caller, Inputs::Opaque).explicit_dependency(call)
    });
    if let Some(deferral) = held_back {
        let evaluator = Evaluator::new(source.snapshot, source.linked, Inputs::Opaque).focused_on(reads);
        check(&evaluator.held_back_by(deferral), found);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn a_policy_about_a_new_resource_is_the_normal_idiom() {
        check(
            &RULE,
            r#"
resource "terraform_data" "made" {}
data "aws_iam_policy_document" "idiom" {
  statement { resources = [terraform_data.made.id] }
}
data "google_iam_policy" "idiom" {
  binding { members = [terraform_data.made.id] }
}
data "aws_iam_policy_document" "needless" { depends_on = [terraform_data.made] }
"#,
            expect![[r#"
                main.tf:8 hint at «data "aws_iam_policy_document" "needless"»: `data.aws_iam_policy_document.needless` is read only during apply, because its `depends_on` waits for `terraform_data.made`
                  help: what it returns is unknown in the plan
                  main.tf:8: the cause
            "#]],
        );
    }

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
