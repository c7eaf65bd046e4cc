//! Reports a setting that is read from an environment variable which the container does not have.

use super::trigger::{first_container, triggers};
use crate::eval::Evaluator;
use crate::rules::diagnostic::shown;
use crate::rules::view::{Declared, likeliest};
use crate::rules::{Diagnostic, edits};
use crate::schema::scalers::FROM_ENVIRONMENT;

rule!("scale-undeclared-env", Warning, evaluated: check);

/// The service sets these in every container.
const BUILT_IN_PREFIX: &str = "CONTAINER_APP_";

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for trigger in
        triggers(evaluator).filter(|trigger| !trigger.rule.ignores_changes(&["template", "container", "env"]))
    {
        for (_, entry) in trigger.entries.iter().filter(|(key, _)| key.ends_with(FROM_ENVIRONMENT)) {
            let name = entry.value.as_str().filter(|name| !name.is_empty() && !name.starts_with(BUILT_IN_PREFIX));
            let (Some(name), Some(container)) = (name, first_container(trigger.rule)) else { continue };
            let variables = Declared::new(container, &["env"], "name");
            if variables.lacks_name(name, trigger.rule) {
                let message = format!(
                    "the first container has no variable {}, so the scaler gets nothing from it",
                    shown(entry.value)
                );
                let finding = entry
                    .report(&RULE, message)
                    .related(container.block.header(), "the first container")
                    .help(format!("give the `name` of one of its `env` blocks{}", variables.listing()));
                found.push(
                    finding
                        .fix(likeliest(name, variables.names()).and_then(|it| edits::change_string(entry.value, it))),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_the_first_container_counts() {
        check(
            &RULE,
            r#"
resource "azurerm_container_app" "worker" {
  template {
    container {
      env { name = "BROKERS" }
    }
    container {
      env { name = "TOPIC" }
    }
    custom_scale_rule {
      custom_rule_type = "kafka"
      metadata = {
        bootstrapServersFromEnv = "BROKER"
        consumerGroupFromEnv    = "CONTAINER_APP_NAME"
        topicFromEnv            = "TOPIC"
      }
    }
  }
}
"#,
            expect![[r#"
                main.tf:12 warning at «bootstrapServersFromEnv»: the first container has no variable "BROKER", so the scaler gets nothing from it
                  help: give the `name` of one of its `env` blocks: `BROKERS`
                  main.tf:3: the first container
                  fix: Change to "BROKERS"
                main.tf:14 warning at «topicFromEnv»: the first container has no variable "TOPIC", so the scaler gets nothing from it
                  help: give the `name` of one of its `env` blocks: `BROKERS`
                  main.tf:3: the first container
            "#]],
        );
    }
}
