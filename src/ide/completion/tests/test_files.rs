//! What is offered in a test file.

use expect_test::expect;

use super::check_labels;

#[test]
fn offers_what_a_mock_an_override_or_a_variable_can_take() {
    let cases = [
        "mock_provider \"aws\" {\nmock_data \"aws_region\" { defaults = { $0 } }\n}",
        "override_resource {\ntarget = random_pet.many\nvalues = { $0 }\n}",
        "override_module {\ntarget = module.net\noutputs = { $0 }\n}",
        "override_data { target = $0 }",
        "override_resource { target = module.net.$0 }\n#- net/more.tf\nresource \"random_id\" \"inner\" {}",
        "variables { own = 1 }\nrun \"a\" {\nvariables { size = var.$0 }\n}",
        "run \"a\" {\nvariables { size = $0 }\n}",
    ];
    check_labels(
        cases.map(|case| format!("#- a.tftest.hcl\n{case}\n")),
        expect![[r#"
        mock_data "aws_region" { defaults = { $0 } } → description endpoint id region name
        values = { $0 } → id length separator
        outputs = { $0 } → subnet
        override_data { target = $0 } → data.aws_region.here module.net
        override_resource { target = module.net.$0 } → random_id.inner
        variables { size = var.$0 } → size secret own tier apps
        variables { size = $0 } → var.size var.secret var.tier var.apps var run abs ceil …
    "#]],
    );
}
