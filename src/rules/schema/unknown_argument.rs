//! Reports an argument that its block does not take.

use super::upgrades::ProvidedName;
use crate::module::FileKind;
use crate::rules::{DescribedBody, Diagnostic, Severity, Source, terragrunt};
use crate::syntax::Attribute;

rule!("unknown-argument", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    terragrunt::check_arguments(source, &RULE, found);
    for described in source.bodies.iter().filter(|described| !described.shape.is_open()) {
        let unknown =
            described.body().attributes().filter(|argument| described.shape.attribute(&argument.name.name).is_none());
        found.extend(unknown.filter_map(|argument| describe(source, described, argument)));
    }
}

fn describe(source: &Source, described: &DescribedBody, argument: &Attribute) -> Option<Diagnostic> {
    let (shape, name, span) = (&described.shape, &argument.name.name, argument.name.span);
    let is_free = |candidate: &&str| described.body().attribute(candidate).is_none();
    let settable =
        shape.schemas().flat_map(|schema| &schema.attributes).filter(|(_, attribute)| !attribute.is_read_only());
    let closest = || source.nearest_in(shape, name, settable.map(|(name, _)| name.as_str())).filter(is_free);
    let diagnostic = if described.file.kind == FileKind::Values {
        // Terraform only warns, so that one file can serve several modules.
        Diagnostic::new(&RULE, span, format!("the module has no variable `{name}`"))
            .at_most(Severity::Warning)
            .suggest(span, closest())
    } else if described.block.is_none() {
        Diagnostic::new(&RULE, span, format!("`{name}` cannot be set at the top level of this file"))
    } else if shape.block(name).is_some() {
        Diagnostic::new(&RULE, span, format!("`{name}` is a block of `{}`, not an argument", shape.owner))
            .help(format!("write it as `{name} {{ ... }}`, without `=`"))
    } else {
        let finding = Diagnostic::new(&RULE, span, format!("`{}` has no argument `{name}`", shape.owner));
        let finding = finding.assuming(shape.assumption.as_deref());
        let provided = ProvidedName::of_item(source, described, name, span);
        ProvidedName::explain_absence(provided, finding, |finding| finding.suggest(span, closest()))?
    };
    diagnostic.resting_on_release(shape.confidence_in(name), shape.provider.as_deref())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::source::MAX_SUGGESTIONS;
    use crate::rules::testing::check;

    #[test]
    fn looks_into_nested_and_dynamic_blocks() {
        check(
            &RULE,
            r#"
stray = 1
resource "aws_instance" "web" {
  ami           = "ami-1"
  instance_type = "t3.micro"
  timeouts      = {}
  dynamic "ebs_block_device" {
    for_each = ["a"]
    content {
      device_name = "a"
      volume_siz  = 8
    }
  }
  lifecycle { prevent_destory = true }
}
"#,
            expect![[r#"
                main.tf:1 error at «stray»: `stray` cannot be set at the top level of this file
                main.tf:5 warning at «timeouts»: `timeouts` is a block of `aws_instance`, not an argument (assuming hashicorp/aws 6.46.0)
                  help: write it as `timeouts { ... }`, without `=`
                main.tf:10 warning at «volume_siz»: `ebs_block_device` has no argument `volume_siz` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `volume_size`?
                  fix: Change to `volume_size`
                main.tf:13 error at «prevent_destory»: `lifecycle` has no argument `prevent_destory`
                  help: did you mean `prevent_destroy`?
                  fix: Change to `prevent_destroy`
            "#]],
        );
    }

    #[test]
    fn under_a_later_release_only_a_near_miss_is_reported() {
        crate::rules::testing::check_all(
            r#"
resource "aws_sqs_queue" "jobs" {
  delay_second        = 5
  quantum_entangled   = true
  teleport {}
}
resource "aws_ecr_repository" "web" {
  name                 = "web"
  image_tag_mutability = "FROZEN"
}
resource "aws_time_machine" "main" {}
output "speed" { value = aws_sqs_queue.jobs.warp_factor }
resource "aws_sqs_queue_policy" "jobs" { queue_url = aws_sqs_queue.jobs.url }
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/aws" { version = "6.99.0" }
"#,
            expect![[r#"
                main.tf:2 warning at «delay_second»: `aws_sqs_queue` has no argument `delay_second` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `delay_seconds`?
                  fix: Change to `delay_seconds`
                main.tf:12 warning at «resource "aws_sqs_queue_policy" "jobs"»: `aws_sqs_queue_policy` needs the argument `policy` (assuming hashicorp/aws 6.46.0)
                  fix: Add the required argument
            "#]],
        );
    }

    #[test]
    fn a_near_miss_is_found_after_many_names_that_are_new() {
        let queue = |number| format!("resource \"aws_sqs_queue\" \"q{number}\" {{ quantum_entangled = true }}\n");
        let queues = String::from_iter((0..=MAX_SUGGESTIONS).map(queue));
        let rest = r#"resource "aws_sqs_queue" "last" { delay_second = 5 }
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/aws" { version = "6.99.0" }
"#;
        check(
            &RULE,
            &format!("{queues}{rest}"),
            expect![[r#"
                main.tf:202 warning at «delay_second»: `aws_sqs_queue` has no argument `delay_second` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `delay_seconds`?
                  fix: Change to `delay_seconds`
            "#]],
        );
    }

    #[test]
    fn reads_json_and_overrides() {
        check(
            &RULE,
            r#"
#- main.tf.json
{ "resource": { "aws_instance": { "web": {
  "dynamic": { "ebs_block_device": { "for_each": [1], "content": { "device_name": "a", "volume_siz": 8 } } },
  "timeouts": { "create": "5m" }
} } } }
#- main_override.tf
resource "aws_instance" "web" { monitorin = true }
"#,
            expect![[r#"
                main.tf.json:2 warning at «volume_siz»: `ebs_block_device` has no argument `volume_siz` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `volume_size`?
                main_override.tf:1 warning at «monitorin»: `aws_instance` has no argument `monitorin` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `monitoring`?
                  fix: Change to `monitoring`
            "#]],
        );
    }

    #[test]
    fn an_installed_module_is_checked_and_an_absent_one_is_silent() {
        check(
            &RULE,
            r#"
module "installed" {
  source = "acme/net/aws"
  cidrr  = "10.0.0.0/8"
}
module "absent" {
  source   = "acme/net/aws"
  anything = 1
}
#- .terraform/modules/installed/main.tf
variable "cidr" { default = null }
"#,
            expect![[r#"
                main.tf:3 error at «cidrr»: `module.installed` has no argument `cidrr`
                  help: did you mean `cidr`?
                  fix: Change to `cidr`
            "#]],
        );
    }

    #[test]
    fn checks_the_provider_block_of_a_test_file() {
        crate::rules::testing::check_all(
            r#"
variable "needed" {}
data "aws_region" "here" { region = var.needed }
#- tests/main.tftest.hcl
provider "aws" {
  alias = "west"
  regoin = "us-west-2"
  assume_rol {}
  max_retries = "many"
  default_tags { tags = var.own }
}
provider "other" { anything = 1 }
variables { own = {} }
"#,
            expect![[r#"
                tests/main.tftest.hcl:3 warning at «regoin»: `aws` has no argument `regoin` (assuming hashicorp/aws 6.46.0)
                  help: did you mean `region`?
                  fix: Change to `region`
                tests/main.tftest.hcl:4 warning at «assume_rol»: `aws` takes no `assume_rol` block (assuming hashicorp/aws 6.46.0)
                  help: did you mean `assume_role`?
                  fix: Change to `assume_role`
                tests/main.tftest.hcl:5 warning at «"many"»: wrong type for `max_retries`: expected a number, found a string that is not one (assuming hashicorp/aws 6.46.0)
            "#]],
        );
    }
}
