//! Reports a `count` or an `enabled` that the first plan cannot know.

use super::{depends_on, repetitions};
use crate::eval::Evaluator;
use crate::rules::{Diagnostic, releases};

rule!("unknown-count", Warning, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for (enabled, value) in releases::enabled::values(evaluator) {
        let Some(unknown) = value.as_unknown() else { continue };
        found.push(depends_on(&RULE, enabled.name.span, "`enabled` depends", &unknown.cause, "the first plan fails"));
    }
    for count in repetitions(evaluator).filter(|repetition| repetition.is_count()) {
        let Some(cause) = count.unknown_cause() else { continue };
        let diagnostic = depends_on(&RULE, count.syntax.name.span, "`count` depends", cause, "the first plan fails");
        found.push(diagnostic.help("decide with a separate flag, or with a length that is known"));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn blames_the_argument_that_brings_the_unknown() {
        check_all(
            r#"
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
module "child" {
  source = "./child"
  create = true
  vpc_id = aws_vpc.main.id
}
#- child/main.tf
variable "create" {}
variable "vpc_id" { default = null }
locals { is_attached = var.create && var.vpc_id != null }
resource "terraform_data" "attached" { count = local.is_attached ? 1 : 0 }
resource "terraform_data" "downstream" { count = length(terraform_data.attached) }
"#,
            expect![[r#"
                main.tf:5 warning at «vpc_id»: in `module.child`: `count` depends on `aws_vpc.main.id`, which is known only after apply: the first plan fails
                  help: decide with a separate flag, or with a length that is known
                  child/main.tf:4: the called module fails here
                  main.tf:1: the unknown value starts here
            "#]],
        );
    }

    #[test]
    fn an_import_into_the_child_makes_its_attributes_known() {
        check_all(
            r#"
module "child" { source = "./child" }
import {
  to = module.child.terraform_data.seed
  id = "a"
}
resource "terraform_data" "user" { count = length(module.child.id) }
#- child/main.tf
resource "terraform_data" "seed" {}
output "id" { value = terraform_data.seed.id }
"#,
            expect![""],
        );
    }
}
