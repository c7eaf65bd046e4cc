//! Reports two instances that own one ACL.

use rustc_hash::FxHashMap;

use super::acl::bindings;
use super::dialect::{ACL, AIVEN_ACL, CONFLUENT_ACL, Field};
use crate::rules::view::{Instances, View};
use crate::rules::{Diagnostic, Fix, edits};

rule!("acl-duplicate", Warning, all: [ACL, CONFLUENT_ACL, AIVEN_ACL] => check);

fn check(instances: &Instances, found: &mut Vec<Diagnostic>) {
    let mut owners = FxHashMap::default();
    for (acl, binding) in bindings(instances) {
        let (name, acl) = (acl.text(Field::Name), acl.view);
        let first = *owners.entry(binding).or_insert(acl);
        if std::ptr::eq(first.instance, acl.instance) {
            continue;
        }
        // Aiven deletes an ACL by an id of its own.
        let outcome = if AIVEN_ACL.matches(acl.resource) { "" } else { ": destroying either removes it for both" };
        let message = format!("this is the same ACL as `{}`{outcome}", first.address_for(acl));
        let mut finding = acl.report(&RULE, message);
        if first.block.header() != acl.block.header() {
            finding = finding.related(first.block.header(), "the first one");
        }
        // In a called module, the input that names the resource is the one to look at.
        if let Some(name) = name.filter(|name| name.given.varies() && acl.instance.key.is_some()) {
            finding = finding.about(name.given.value());
        }
        finding = finding.help("keep one; if both are applied, take the other out of the state without destroying it");
        if stands_alone(acl) && !acl.module.reads(&acl.resource.symbol) {
            finding = removals(acl).into_iter().fold(finding, Diagnostic::fix);
        }
        found.push(finding);
    }
}

/// Whether the block's text makes this one instance, with no override to leave behind.
fn stands_alone(acl: View) -> bool {
    let syntax = &acl.resource.syntax;
    acl.resource.repetition.is_none() && syntax.body.items.iter().all(|item| syntax.span.contains(item.span()))
}

fn removals(acl: View) -> [Fix; 2] {
    let (symbol, span) = (&acl.resource.symbol, acl.resource.syntax.span);
    let removed = format!("removed {{\n  from = {symbol}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}");
    [
        Fix::new(format!("Remove `{symbol}`"), [edits::remove_item(acl.module, span)]),
        Fix::new(
            format!("Forget `{symbol}` with a `removed` block"),
            [edits::replace_item(acl.module, span, &removed)],
        ),
    ]
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn the_default_pattern_type_counts() {
        check(
            &RULE,
            r#"
resource "kafka_acl" "first" {
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
resource "kafka_acl" "again" {
  resource_type                = "Topic"
  resource_name                = "orders"
  resource_pattern_type_filter = "Literal"
  acl_principal                = "User:a"
  acl_host                     = "*"
  acl_operation                = "Read"
  acl_permission_type          = "Allow"
}
resource "kafka_acl" "prefixed" {
  resource_type                = "Topic"
  resource_name                = "orders"
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = "User:a"
  acl_host                     = "*"
  acl_operation                = "Read"
  acl_permission_type          = "Allow"
}
resource "kafka_acl" "off" {
  count               = 0
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
"#,
            expect![[r#"
                main.tf:9 warning at «resource "kafka_acl" "again"»: this is the same ACL as `kafka_acl.first`: destroying either removes it for both
                  help: keep one; if both are applied, take the other out of the state without destroying it
                  main.tf:1: the first one
                  fix: Remove `kafka_acl.again`
                  fix: Forget `kafka_acl.again` with a `removed` block
            "#]],
        );
    }

    #[test]
    fn what_is_repeated_or_referred_to_is_not_removed() {
        check(
            &RULE,
            r#"
resource "kafka_acl" "twice" {
  count               = 2
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
resource "kafka_acl" "read" {
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
output "id" { value = kafka_acl.read.id }
"#,
            expect![[r#"
                main.tf:1 warning at «resource "kafka_acl" "twice"»: this is the same ACL as `kafka_acl.twice[0]`: destroying either removes it for both (in `kafka_acl.twice[1]`)
                  help: keep one; if both are applied, take the other out of the state without destroying it
                main.tf:10 warning at «resource "kafka_acl" "read"»: this is the same ACL as `kafka_acl.twice[0]`: destroying either removes it for both
                  help: keep one; if both are applied, take the other out of the state without destroying it
                  main.tf:1: the first one
            "#]],
        );
    }

    #[test]
    fn instances_in_different_clusters_differ() {
        check(
            &RULE,
            r#"
resource "kafka_acl" "each" {
  for_each            = toset(["east", "west"])
  provider            = kafka.region[each.key]
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
"#,
            expect![[""]],
        );
    }
}
