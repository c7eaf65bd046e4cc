//! Reports an `import` of an ACL or a quota that the provider cannot carry out.

use super::{ACL, QUOTA};
use crate::eval::{Evaluator, Import, Resource};
use crate::module::{Target, parse_target};
use crate::rules::Diagnostic;

rule!("kafka-import", Error, evaluated: check);

const ID_PARTS: [&str; 7] = ["principal", "host", "operation", "permission", "resource type", "name", "pattern type"];

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for import in evaluator.imports() {
        let Some(resource) = imported(evaluator, import) else { continue };
        for id in &import.ids {
            let count = id.value.as_str().map(|text| text.split('|').count());
            if QUOTA.matches(resource) && resource.uses_version("<= 0.13.1") {
                let finding =
                    Diagnostic::new(&RULE, id.name_span(), "the provider cannot import a quota: the plan fails");
                found.push(finding.help("remove this block; the apply then sets the quota anew"));
            } else if let Some(count) = count.filter(|count| *count != ID_PARTS.len())
                && ACL.matches(resource)
                && resource.uses_version(">= 0.3.0")
            {
                let message =
                    format!("an ACL's id needs {} parts, and this has {count}: the plan fails", ID_PARTS.len());
                let finding = Diagnostic::new(&RULE, id.value_span(), message).about(&id.value);
                found.push(finding.help(format!("join these with `|`: {}", ID_PARTS.join(", "))));
            }
        }
    }
}

/// `None` for a resource in a called module, and for one that the import is to generate.
fn imported<'e>(evaluator: &'e Evaluator, import: &Import) -> Option<&'e Resource> {
    let (root, steps) = import.syntax.body.attribute("to")?.value.as_reference()?;
    let (Target::Symbol(symbol), _) = parse_target(&root.name, steps) else { return None };
    evaluator.resource(evaluator.module().declaration(&symbol)?)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check;

    #[test]
    fn an_acl_needs_seven_parts_and_a_quota_cannot_be_imported() {
        check(
            "kafka-import",
            r#"
resource "kafka_acl" "each" { for_each = toset(["a", "b"]) }
resource "kafka_quota" "it" {}
import {
  for_each = { a = "User:a|*|Read|Allow|Topic|t|Literal", b = "User:a|*|Read" }
  to       = kafka_acl.each[each.key]
  id       = each.value
}
import {
  to = kafka_quota.it
  id = "a|user"
}
terraform {
  required_providers {
    kafka = { source = "Mongey/kafka" }
  }
}
"#,
            expect![[r#"
                main.tf:6 error at «each.value»: an ACL's id needs 7 parts, and this has 3: the plan fails
                  help: join these with `|`: principal, host, operation, permission, resource type, name, pattern type
                  main.tf:4: the value is written here
                main.tf:10 error at «id»: the provider cannot import a quota: the plan fails
                  help: remove this block; the apply then sets the quota anew
            "#]],
        );
    }
}
