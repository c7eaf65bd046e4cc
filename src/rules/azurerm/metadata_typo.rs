//! Reports a metadata key that misspells one which the scaler reads.

use super::trigger::triggers;
use super::{APP, JOB};
use crate::rules::Diagnostic;
use crate::rules::view::Instances;

rule!("scale-metadata-typo", Warning, each: [APP, JOB] => check);

fn check(instances: &Instances, found: &mut Vec<Diagnostic>) {
    for trigger in triggers(instances) {
        for (meant, entry) in trigger.entries.iter().filter(|(meant, entry)| meant != entry.key) {
            let message = format!("the `{}` scaler ignores the key {}", trigger.kind, entry.shown_key());
            found.push(entry.report(&RULE, message).near_miss_of(meant).fix(entry.rename(meant)));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn near_keys_are_typos_and_others_may_be_new() {
        check(
            &RULE,
            r#"
locals { counts = { mesageCount = "5" } }
resource "azurerm_container_app" "worker" {
  template {
    custom_scale_rule {
      custom_rule_type = "azure-servicebus"
      metadata         = { "queue-name" = "orders", somethingNew = "true" }
    }
    custom_scale_rule {
      custom_rule_type = "azure-servicebus"
      metadata         = local.counts
    }
    custom_scale_rule {
      custom_rule_type = "cpu"
      metadata         = { valu = "70", Type = "Utilization" }
    }
  }
}
"#,
            expect![[r#"
                main.tf:6 warning at «"queue-name"»: the `azure-servicebus` scaler ignores the key "queue-name"
                  help: did you mean `queueName`?
                  fix: Rename to `queueName`
                main.tf:10 warning at «metadata»: the `azure-servicebus` scaler ignores the key "mesageCount"
                  help: did you mean `messageCount`?
                  main.tf:1: the value is written here
                  fix: Rename to `messageCount`
                main.tf:14 warning at «Type»: the `cpu` scaler ignores the key "Type"
                  help: did you mean `type`?
                  fix: Rename to `type`
            "#]],
        );
    }
}
