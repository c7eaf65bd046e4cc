//! Reports an Endpoints service with neither an OpenAPI configuration nor both halves of a gRPC one.

use crate::eval::{Evaluator, Setting};
use crate::rules::Diagnostic;

rule!("endpoints-incomplete-config", Error, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for (resource, instance) in evaluator.instances_of("google_endpoints_service") {
        let body = &instance.body;
        let is_unset =
            |name: &str| body.setting(name) == Setting::Unset || body.text(name).is_some_and(|text| text.is_empty());
        let lacking = match (is_unset("openapi_config"), is_unset("grpc_config"), is_unset("protoc_output_base64")) {
            (true, true, true) => "`openapi_config`, or both `grpc_config` and `protoc_output_base64`",
            (true, true, false) => "`grpc_config` beside `protoc_output_base64`",
            (true, false, true) => "`protoc_output_base64` beside `grpc_config`",
            _ => continue,
        };
        let message = format!("the service needs {lacking}: the apply creates it and then fails");
        found.push(Diagnostic::new(&RULE, body.header(), message).in_instance(resource, instance));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn empty_is_unset_and_opaque_may_be_set() {
        check(
            &RULE,
            r#"
variable "descriptor" {}
resource "google_endpoints_service" "api" {
  for_each             = { empty = "", opaque = var.descriptor }
  service_name         = each.key
  grpc_config          = "type: google.api.Service"
  protoc_output_base64 = each.value
}
"#,
            expect![[r#"
                main.tf:2 error at «resource "google_endpoints_service" "api"»: the service needs `protoc_output_base64` beside `grpc_config`: the apply creates it and then fails (in `google_endpoints_service.api["empty"]`)
            "#]],
        );
    }
}
