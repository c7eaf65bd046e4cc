//! Test files beside all that is found in them.

use expect_test::{Expect, expect};

use crate::module::fixture::Fixture;
use crate::rules::Severity;
use crate::rules::testing::{assert_fixes_work, check_all, findings};

const MODULE: &str = r#"
#- main.tf
variable "size" {
  type    = number
  default = 1
  validation {
    condition     = var.size < 5
    error_message = "At most four."
  }
}
variable "owner" {
  type    = object({ team = string })
  default = { team = "shop" }
}
resource "random_pet" "one" { prefix = var.owner.team }
resource "random_pet" "many" { count = var.size }
data "tls_certificate" "site" { url = "https://example.com" }
module "net" { source = "./net" }
output "owner" { value = var.owner }
#- net/main.tf
resource "terraform_data" "inner" {}
output "range" { value = { cidr = "10.0.0.0/8" } }
#- tests/main.tftest.hcl
"#;

fn check(test: &str, expected: Expect) {
    check_all(&format!("{MODULE}{}", test.trim_start()), expected);
}

/// A run with an assertion for each condition, each of which is on a line of its own.
fn asserting(arguments: &str, conditions: &[&str]) -> String {
    let asserts = conditions.iter().map(|it| format!("assert {{\ncondition = {it}\nerror_message = \"No.\"\n}}\n"));
    format!("run \"a\" {{\n{arguments}\n{}}}\n", String::from_iter(asserts))
}

#[test]
fn assertions_are_evaluated_in_the_module() {
    let conditions = [
        "random_pet.one.prefx == \"shop\"",
        "!can(random_pet.one.absent)",
        "random_pet.many.id != \"\"",
        "random_pet.one[0].id != \"\"",
        "random_pet.many[2].id != \"\"",
        "output.owner.taem == module.net.rnage",
        "lenght(random_pet.many) == upper(var.size, 1)",
        "var.owner",
        "each.key == run.a.owner",
        "true",
    ];
    check(
        &asserting("variables { size = 2 }", &conditions),
        expect![[r#"
        tests/main.tftest.hcl:4 warning at «prefx»: `random_pet.one` has no attribute `prefx` (assuming hashicorp/random 3.9.0)
          help: did you mean `prefix`?
          fix: Change to `prefix`
        tests/main.tftest.hcl:8 warning at «absent»: `random_pet.one` has no attribute `absent` (assuming hashicorp/random 3.9.0)
        tests/main.tftest.hcl:12 error at «random_pet.many»: `random_pet.many` has `count`, so `id` must be read from one of its instances
          help: write `random_pet.many[0].id` for one, or `random_pet.many[*].id` for all
        tests/main.tftest.hcl:16 error at «random_pet.one»: `random_pet.one` has no `count` or `for_each`, so it takes no instance key
        tests/main.tftest.hcl:20 warning at «[2]»: index `2` is out of range: the length is 2 (assuming hashicorp/random 3.9.0, hashicorp/tls 4.3.0)
        tests/main.tftest.hcl:24 error at «taem»: `output.owner` has no attribute `taem`
          help: did you mean `team`?
          fix: Change to `team`
        tests/main.tftest.hcl:24 error at «rnage»: `module.net` has no attribute `rnage`
          help: did you mean `range`?
          fix: Change to `range`
        tests/main.tftest.hcl:28 error at «lenght»: there is no function `lenght`
          help: did you mean `length`?
          fix: Change to `length`
        tests/main.tftest.hcl:28 error at «upper»: `upper` takes 1 argument, not 2
        tests/main.tftest.hcl:32 error at «var.owner»: wrong type for `condition`: expected a bool, found an object
        tests/main.tftest.hcl:36 error at «each»: `each` is not available in a test
        tests/main.tftest.hcl:36 error at «a»: a run cannot refer to itself
          help: its own outputs are `output.NAME`
        tests/main.tftest.hcl:40 error at «true»: the condition must refer to something, or it checks nothing
    "#]],
    );
}

#[test]
fn what_the_test_leaves_open_is_not_judged() {
    let conditions = ["random_pet.many[2].id != \"\"", "var.extra.any && can(module.net.absent)"];
    check(&asserting("variables { extra = var.given }", &conditions), expect![""]);
    let overridden = "override_module {\ntarget = module.net\noutputs = { range = { zone = 1 } }\n}";
    check(&asserting(overridden, &["module.net.range.zone == 1"]), expect![""]);
}

#[test]
fn a_first_plan_lacks_what_only_apply_gives() {
    let plan = asserting("command = plan", &["random_pet.one.id != \"\"", "random_pet.one.prefix == \"shop\""]);
    check(
        &plan,
        expect![[r#"
        tests/main.tftest.hcl:4 warning at «random_pet.one.id != ""»: this run only plans, but the condition depends on `random_pet.one.id`, which is known only after apply
          help: set `command = apply`, or assert on a value that the configuration gives
    "#]],
    );
    for before in ["run \"setup\" {}\n", "mock_provider \"random\" {}\n"] {
        check(&format!("{before}{plan}"), expect![""]);
    }
}

#[test]
fn variables_are_converted_and_validated() {
    check(
        r#"
variables {
  size  = 9
  limit = 7
}
run "replaces_it" {
  variables {
    size  = "large"
    owner = { team = local.team }
  }
}
run "takes_it" {}
run "reads_another" {
  variables { size = var.limit }
}
run "picks" {
  module { source = "./net" }
}
run "reads_a_run" {
  variables { size = length(run.picks.rang) + [] }
}
run "reads_its_fields" {
  variables {
    size  = run.picks.range
    owner = { team = run.picks.range.cird }
  }
}
"#,
        expect![[r#"
            tests/main.tftest.hcl:2 error at «9»: `size` fails its validation: At most four.
              main.tf:5: the condition
            tests/main.tftest.hcl:7 error at «"large"»: wrong type for `size`: expected a number, found a string that is not one
              main.tf:1: the variable is declared here
            tests/main.tftest.hcl:8 error at «local.team»: outside `assert`, a test can refer only to `var.NAME` and `run.NAME`
            tests/main.tftest.hcl:13 error at «var.limit»: `size` fails its validation: At most four.
              main.tf:5: the condition
            tests/main.tftest.hcl:19 error at «rang»: the module under test has no output `rang`
              help: did you mean `range`?
              fix: Change to `range`
            tests/main.tftest.hcl:19 error at «[]»: invalid operand: expected a number, found a tuple
            tests/main.tftest.hcl:23 error at «run.picks.range»: wrong type for `size`: expected a number, found an object
              main.tf:1: the variable is declared here
            tests/main.tftest.hcl:24 error at «cird»: `run.picks.range` has no attribute `cird`
              help: did you mean `cidr`?
              fix: Change to `cidr`
        "#]],
    );
}

#[test]
fn a_key_that_the_test_or_another_module_takes_is_not_ignored() {
    let given = "variables { owner = { team = \"a\", floor = 1 } }\n";
    check(&format!("{given}run \"a\" {{\nvariables {{ size = var.owner.floor }}\n}}"), expect![""]);
    let setup = "run \"a\" {\nmodule { source = \"./setup\" }\n}\n#- setup/main.tf\nvariable \"owner\" {}";
    check(&format!("{given}{setup}"), expect![""]);
    check(
        &format!("{given}run \"a\" {{}}"),
        expect![[r#"
        tests/main.tftest.hcl:1 warning at «floor»: the type of `owner` has no `floor` here, so this value is ignored
          main.tf:9: the variable is declared here
    "#]],
    );
}

#[test]
fn an_expected_failure_has_to_be_possible() {
    check(
        r#"
run "fails" {
  command = plan
  variables { size = 9 }
  expect_failures = [var.size]
}
run "applies" {
  variables { size = 9 }
  expect_failures = [var.size]
}
run "passes" {
  command = plan
  variables { size = 1 }
  expect_failures = [var.size, var.owner, output.owner, random_pet.one, module.net]
}
run "no_list" { expect_failures = var.size }
"#,
        expect![[r#"
            tests/main.tftest.hcl:8 warning at «var.size»: `var.size` fails while planning, so this run cannot go on to apply
              help: set `command = plan`
            tests/main.tftest.hcl:13 warning at «var.size»: `var.size` passes its validation here, so the failure that this run expects cannot come
            tests/main.tftest.hcl:13 warning at «var.owner»: `var.owner` has no `validation`, so the failure that this run expects cannot come
              main.tf:9: declared here
            tests/main.tftest.hcl:13 warning at «output.owner»: `output.owner` has no `precondition`, so the failure that this run expects cannot come
              main.tf:17: declared here
            tests/main.tftest.hcl:13 warning at «random_pet.one»: `random_pet.one` has no `precondition` or `postcondition`, so the failure that this run expects cannot come
              main.tf:13: declared here
            tests/main.tftest.hcl:13 error at «module.net»: only a variable, an output, a check, a resource or a data source can be expected to fail
            tests/main.tftest.hcl:15 error at «var.size»: `expect_failures` must be a list that is written out in brackets
        "#]],
    );
}

#[test]
fn mocks_and_overrides_fit_what_they_stand_in_for() {
    let test = r#"
mock_provider "random" {
  mock_resource "random_pett" {}
  mock_resource "random_pet" { defaults = { id = ["a"], di = "a", prefix = "b" } }
  mock_resource "random_pet" { defaults = "a" }
}
mock_provider "tls" {
  source = "./mocks"
  mock_data "tls_certificate" { defaults = { certificates = [{ issuer = "a" }] } }
}
override_resource { target = module.net.terraform_data.iner }
override_resource { target = data.tls_certificate.site }
override_data { target = var.size }
override_module {
  target  = module.net
  outputs = { rnage = 1 }
}
run "a" {
  override_resource {
    target = random_pet.many[0]
    values = { id = path.module }
  }
  override_resource { target = random_pet.many[0] }
}
"#;
    check(
        test,
        expect![[r#"
        tests/main.tftest.hcl:2 warning at «random_pett»: provider `hashicorp/random` has no resource type `random_pett` (assuming hashicorp/random 3.9.0)
          help: did you mean `random_pet`?
          fix: Change to `random_pet`
        tests/main.tftest.hcl:3 warning at «["a"]»: wrong type for `id`: expected a string, found a tuple (assuming hashicorp/random 3.9.0)
        tests/main.tftest.hcl:3 warning at «di»: this type has no attribute `di`, so Terraform ignores the value (assuming hashicorp/random 3.9.0)
        tests/main.tftest.hcl:4 error at «mock_resource "random_pet"»: there is already a `mock_resource` for `random_pet`
          tests/main.tftest.hcl:3: the earlier one is here
        tests/main.tftest.hcl:4 error at «"a"»: `defaults` takes an object, but this is a string
        tests/main.tftest.hcl:7 error at «"./mocks"»: there is no folder `./mocks`
          help: the path starts from the module under test, not from this file
        tests/main.tftest.hcl:10 warning at «iner»: the called module has no resource `terraform_data.iner`
          help: did you mean `inner`?
          fix: Change to `inner`
        tests/main.tftest.hcl:11 error at «data.tls_certificate.site»: `override_resource` cannot stand in for a data source
          help: use `override_data`
        tests/main.tftest.hcl:12 error at «var.size»: `target` takes the address of a resource, a data source or a module call, without quotes
        tests/main.tftest.hcl:15 warning at «rnage»: the module has no output `rnage`, so this value is ignored
          help: did you mean `range`?
          fix: Change to `range`
        tests/main.tftest.hcl:20 error at «path»: outside `assert`, a test can refer only to `var.NAME` and `run.NAME`
        tests/main.tftest.hcl:22 error at «override_resource»: there is already an override of `random_pet.many[0]`
          tests/main.tftest.hcl:18: the earlier one is here
    "#]],
    );
    assert_fixes_work(&format!("{MODULE}{test}"), "ignored-key");
}

#[test]
fn blocks_have_a_fixed_form() {
    let test = r#"
variables { size = 1 }
variables {}
variable "size" {}
provider "random" {}
mock_provider "random" {}
mock_provider "tls" { alias = "fake" }
run "two words" { command = "plan" }
run "a" {
  state_key = var.size
  providers = { random = random.other, tls = random }
  plan_options {
    mode    = refresh-only
    refresh = false
    replace = [module.net]
    target  = [random_pet.oen]
  }
}
run "a" {
  module {
    source  = "./net"
    version = "1.0.0"
  }
  backend "local" {}
}
"#;
    check(
        test,
        expect![[r#"
        tests/main.tftest.hcl:2 error at «variables»: there is already a `variables` block
          tests/main.tftest.hcl:1: the earlier one is here
        tests/main.tftest.hcl:3 error at «size»: variable `size` is also set in this file's `variables`
          tests/main.tftest.hcl:1: set here
        tests/main.tftest.hcl:5 warning at «mock_provider "random"»: there is already a configuration `random`
          tests/main.tftest.hcl:4: the earlier one is here
        tests/main.tftest.hcl:7 error at «two words»: `two words` is not a valid name for a run
          help: a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`
        tests/main.tftest.hcl:7 error at «"plan"»: `command` takes a word without quotes
          fix: Change to `plan`
        tests/main.tftest.hcl:9 error at «var.size»: `state_key` must be a constant, so it cannot refer to anything
        tests/main.tftest.hcl:10 error at «random.other»: this file has no `provider` or `mock_provider` block for `random.other`
        tests/main.tftest.hcl:10 error at «random»: the module needs a configuration of `hashicorp/tls` here, but this is one of `hashicorp/random`
        tests/main.tftest.hcl:13 error at «refresh»: a `refresh-only` plan cannot have `refresh = false`
        tests/main.tftest.hcl:14 error at «module.net»: this must be the address of a resource
        tests/main.tftest.hcl:15 warning at «oen»: the module under test has no resource `random_pet.oen`
          help: did you mean `one`?
          fix: Change to `one`
        tests/main.tftest.hcl:18 warning at «run "a"»: there is already a run `a`
          tests/main.tftest.hcl:8: the earlier one is here
        tests/main.tftest.hcl:21 error at «version»: a module from a local path cannot have a `version`
        tests/main.tftest.hcl:23 warning at «backend»: `backend` is experimental in a test, and Terraform's releases refuse it
    "#]],
    );
    assert_fixes_work(&format!("{MODULE}{test}"), &super::RULE);
}

#[test]
fn each_of_many_runs_reads_the_one_before() {
    let run = |number: usize| {
        let variables = format!("variables {{ owner = {{ team = run.r{}.owner.team }} }}", number - 1);
        asserting(&variables, &["var.owner.team != \"\""]).replace("\"a\"", &format!("\"r{number}\""))
    };
    let runs = String::from_iter((1..300).map(run));
    let last = "run \"last\" {\nvariables { owner = { team = run.r299.owner.team, room = 1 } }\n}\n";
    let fixture = Fixture::new(&format!("{MODULE}run \"r0\" {{}}\n{runs}{last}"));
    let serious = findings(&fixture).into_iter().filter(|finding| finding.severity <= Severity::Warning);
    assert_eq!(Vec::from_iter(serious.map(|finding| finding.code)), ["ignored-key"]);
}
