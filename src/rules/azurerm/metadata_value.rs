//! Reports a metadata value that the scaler cannot use.

use super::trigger::{Trigger, triggers};
use super::{APP, JOB};
use crate::rules::diagnostic::{listed, shown};
use crate::rules::view::{Entry, Instances};
use crate::rules::{Diagnostic, edits};
use crate::schema::nearest;
use crate::schema::scalers::Form;
use crate::syntax::Name;

rule!("scale-metadata-value", Warning, each: [APP, JOB] => check);

fn check(instances: &Instances, found: &mut Vec<Diagnostic>) {
    for trigger in triggers(instances) {
        found.extend(trigger.entries.iter().filter_map(|(key, entry)| unfit(&trigger, key, *entry)));
        found.extend(excluded(&trigger));
    }
}

fn unfit(trigger: &Trigger, key: &str, entry: Entry) -> Option<Diagnostic> {
    let setting = trigger.scaler.settings.get(key)?;
    // KEDA trims a value, and takes an empty one for none.
    let text = Some(entry.value.as_str()?.trim()).filter(|text| !text.is_empty())?;
    let holds =
        |(key, value): &(Name, Name)| trigger.entry(key).is_some_and(|other| other.value.as_str() == Some(value));
    let form = setting.form.filter(|_| setting.form_when.as_ref().is_none_or(holds));
    let (expected, advice) = match form.filter(|form| !form.admits(text)) {
        Some(Form::Integer) => ("a whole number".to_owned(), "write digits only, with no unit"),
        Some(Form::Schedule) => {
            ("a cron schedule of five fields".to_owned(), "they are minute, hour, day of month, month and day of week")
        }
        None if setting.values.is_empty() || setting.values.iter().any(|value| value == text) => return None,
        None => (listed(&setting.values, "or"), "letter case counts"),
    };
    let message =
        format!("`{key}` must be {expected}, not {}: the scaler fails, so the rule never fires", shown(entry.value));
    let fix = nearest(text, &setting.values).and_then(|meant| edits::change_string(entry.value, meant));
    Some(entry.report(&RULE, message).help(advice).fix(fix))
}

/// Reports the first required setting that is set together with one that it excludes.
fn excluded(trigger: &Trigger) -> Option<Diagnostic> {
    let is_set = |key: &str| trigger.entry(key).filter(|entry| !entry.value.is_opaque());
    let mut keys = trigger.scaler.required.iter().flat_map(|requirement| requirement.alternatives.iter().flatten());
    keys.find_map(|key| {
        let rival = trigger.scaler.settings.get(key)?.excludes.as_ref().filter(|rival| is_set(rival).is_some())?;
        let message =
            format!("`{key}` cannot be set together with `{rival}`: the scaler fails, so the rule never fires");
        Some(is_set(key)?.report(&RULE, message).help("write a rule for each"))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn forms_lists_and_exclusions() {
        check(
            &RULE,
            r#"
resource "azurerm_container_app" "worker" {
  template {
    custom_scale_rule {
      custom_rule_type = "cpu"
      metadata         = { type = "Utilization", value = "70%" }
    }
    custom_scale_rule {
      custom_rule_type = "memory"
      metadata         = { type = "averagevalue", value = "300Mi" }
    }
    custom_scale_rule {
      custom_rule_type = "cron"
      metadata         = { start = "@daily", end = "CRON_TZ=Etc/UTC 0 19 * * *", desiredReplicas = 2 }
    }
    custom_scale_rule {
      custom_rule_type = "azure-servicebus"
      metadata         = { queueName = "a", subscriptionName = "b", topicName = "c" }
    }
    custom_scale_rule {
      custom_rule_type = "azure-servicebus"
      metadata         = { queueName = "a", topicName = null, messageCount = sensitive("x") }
    }
  }
}
"#,
            expect![[r#"
                main.tf:5 warning at «value»: `value` must be a whole number, not "70%": the scaler fails, so the rule never fires
                  help: write digits only, with no unit
                main.tf:9 warning at «type»: `type` must be `Utilization` or `AverageValue`, not "averagevalue": the scaler fails, so the rule never fires
                  help: letter case counts
                  fix: Change to "AverageValue"
                main.tf:13 warning at «start»: `start` must be a cron schedule of five fields, not "@daily": the scaler fails, so the rule never fires
                  help: they are minute, hour, day of month, month and day of week
                main.tf:17 warning at «topicName»: `topicName` cannot be set together with `queueName`: the scaler fails, so the rule never fires
                  help: write a rule for each
                main.tf:21 warning at «messageCount»: `messageCount` must be a whole number, not (sensitive): the scaler fails, so the rule never fires
                  help: write digits only, with no unit
            "#]],
        );
    }
}
