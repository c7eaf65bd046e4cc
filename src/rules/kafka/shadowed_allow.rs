//! Reports an Allow that one Deny wholly takes away.

use rustc_hash::FxHashMap;

use super::acl::{Acl, Audience, Binding, bindings, wider_audiences};
use super::dialect::{ACL, AIVEN_ACL, CONFLUENT_ACL, Field};
use crate::rules::Diagnostic;
use crate::rules::view::{Instances, View};

rule!("acl-shadowed-allow", Warning, all: [ACL, CONFLUENT_ACL, AIVEN_ACL] => check);

/// The Denies for one audience.
#[derive(Default)]
struct Denies<'a> {
    literals: FxHashMap<&'a str, View<'a>>,
    /// Sorted, and none starts with another: so only a name's predecessor can be a prefix of it.
    prefixes: Vec<(&'a str, View<'a>)>,
}

impl<'a> Denies<'a> {
    fn covering(&self, allow: &Binding) -> Option<View<'a>> {
        let is_literal = !allow.is_prefix;
        let by_name = self.literals.get("*").or_else(|| self.literals.get(allow.name).filter(|_| is_literal));
        let by_prefix = || {
            let before = &self.prefixes[..self.prefixes.partition_point(|(prefix, _)| *prefix <= allow.name)];
            let is_every_name = is_literal && allow.name == "*";
            before.last().filter(|(prefix, _)| allow.name.starts_with(prefix) && !is_every_name).map(|(_, deny)| deny)
        };
        by_name.or_else(by_prefix).copied()
    }
}

fn check(instances: &Instances, found: &mut Vec<Diagnostic>) {
    let denies = index_denies(instances);
    if denies.is_empty() {
        return;
    }
    for (acl, allow) in stored(instances, "Allow") {
        let deny = wider_audiences(allow.audience).find_map(|audience| denies.get(&audience)?.covering(&allow));
        let (Some(deny), Some(permission)) = (deny, acl.text(Field::Permission)) else { continue };
        let ([an_allow, a_deny], rival) =
            (["Allow", "Deny"].map(|word| acl.dialect.spell(word)), deny.address_for(acl.view));
        let message = format!("this {an_allow} never applies: `{rival}` denies all of it, and a {a_deny} always wins");
        let finding = (acl.view.report_at(&RULE, permission.given.span(), message))
            .related(deny.block.header(), format!("the {a_deny}"))
            .help(format!("narrow the {a_deny}; Kafka has no way to make an exception to one"));
        found.push(finding);
    }
}

/// The ACLs with this permission. Kafka refuses to store one with an empty name.
fn stored<'a>(instances: &'a Instances, permission: &'a str) -> impl Iterator<Item = (Acl<'a>, Binding<'a>)> {
    bindings(instances).filter(move |(_, binding)| binding.permission == permission && !binding.name.is_empty())
}

fn index_denies<'a>(instances: &'a Instances) -> FxHashMap<Audience<'a>, Denies<'a>> {
    let mut index: FxHashMap<Audience, Denies> = FxHashMap::default();
    for (acl, deny) in stored(instances, "Deny") {
        let denies = index.entry(deny.audience).or_default();
        match deny.is_prefix {
            true => denies.prefixes.push((deny.name, acl.view)),
            false => _ = denies.literals.entry(deny.name).or_insert(acl.view),
        }
    }
    for denies in index.values_mut() {
        denies.prefixes.sort_by_key(|(prefix, _)| *prefix);
        denies.prefixes.dedup_by(|(longer, _), (shorter, _)| longer.starts_with(*shorter));
    }
    index
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn a_longer_prefix_does_not_hide_a_shorter_one() {
        check(
            &RULE,
            r#"
resource "kafka_acl" "deny" {
  for_each                     = toset(["pay", "payroll.a", "tax"])
  resource_type                = "Topic"
  resource_name                = each.key
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = "User:*"
  acl_host                     = "*"
  acl_operation                = "All"
  acl_permission_type          = "Deny"
}
resource "kafka_acl" "covered" {
  resource_type       = "Topic"
  resource_name       = "payroll.b"
  acl_principal       = "User:billing"
  acl_host            = "192.0.2.1"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
resource "kafka_acl" "wider" {
  resource_type                = "Topic"
  resource_name                = "pa"
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = "User:billing"
  acl_host                     = "*"
  acl_operation                = "Read"
  acl_permission_type          = "Allow"
}
resource "kafka_acl" "every" {
  resource_type       = "Topic"
  resource_name       = "*"
  acl_principal       = "User:billing"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
resource "kafka_acl" "between" {
  resource_type       = "Topic"
  resource_name       = "refunds"
  acl_principal       = "User:billing"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Allow"
}
"#,
            expect![[r#"
                main.tf:17 warning at «"Allow"»: this Allow never applies: `kafka_acl.deny["pay"]` denies all of it, and a Deny always wins
                  help: narrow the Deny; Kafka has no way to make an exception to one
                  main.tf:1: the Deny
            "#]],
        );
    }

    #[test]
    fn a_literal_covers_a_prefix_only_as_the_wildcard() {
        check(
            &RULE,
            r#"
resource "kafka_acl" "deny" {
  resource_type       = "Topic"
  resource_name       = "orders"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Deny"
}
resource "kafka_acl" "prefix" {
  resource_type                = "Topic"
  resource_name                = "orders"
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = "User:a"
  acl_host                     = "*"
  acl_operation                = "Read"
  acl_permission_type          = "Allow"
}
resource "kafka_acl" "deny_groups" {
  resource_type       = "Group"
  resource_name       = "*"
  acl_principal       = "User:a"
  acl_host            = "*"
  acl_operation       = "Read"
  acl_permission_type = "Deny"
}
resource "kafka_acl" "groups" {
  resource_type                = "Group"
  resource_name                = "orders"
  resource_pattern_type_filter = "Prefixed"
  acl_principal                = "User:a"
  acl_host                     = "*"
  acl_operation                = "Read"
  acl_permission_type          = "Allow"
}
"#,
            expect![[r#"
                main.tf:33 warning at «"Allow"»: this Allow never applies: `kafka_acl.deny_groups` denies all of it, and a Deny always wins
                  help: narrow the Deny; Kafka has no way to make an exception to one
                  main.tf:18: the Deny
            "#]],
        );
    }

    #[test]
    fn the_deny_must_exist_in_the_same_cluster() {
        check(
            &RULE,
            r#"
variable "locked" { type = bool }
provider "kafka" { alias = "standby" }
resource "kafka_acl" "sometimes" {
  count               = var.locked ? 1 : 0
  resource_type       = "Topic"
  resource_name       = "*"
  acl_principal       = "User:*"
  acl_host            = "*"
  acl_operation       = "All"
  acl_permission_type = "Deny"
}
resource "kafka_acl" "elsewhere" {
  provider            = kafka.standby
  resource_type       = "Topic"
  resource_name       = "*"
  acl_principal       = "User:*"
  acl_host            = "*"
  acl_operation       = "All"
  acl_permission_type = "Deny"
}
resource "kafka_acl" "read" {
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
