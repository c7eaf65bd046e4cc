//! When an app or a job scales, in one sentence.

use crate::ide::assists::phrases::{joined, phrase, value_phrase};
use crate::rules::azurerm::{HTTP_RULE, QUEUE_RULE, TCP_RULE, job_scales, rules_of, scaler_of};
use crate::rules::view::{Map, View};
use crate::schema::scalers::Channel;

pub fn of_app(app: View) -> Option<String> {
    let template = app.blocks("template").next()?;
    let (least, most) = (bound(template, "min_replicas")?, bound(template, "max_replicas")?);
    if least == most {
        return Some(format!("Always runs {least} {}.", if least == "1" { "replica" } else { "replicas" }));
    }
    let when = match loads(app) {
        Some(loads) => format!("scaling on {loads}"),
        None if app.lacks("ingress") && app.lacks("dapr") => "but has no rule and no ingress to scale on".to_owned(),
        None => "scaling on HTTP traffic, since it has no rule".to_owned(),
    };
    Some(format!("Runs {least} to {most} replicas, {when}."))
}

pub fn of_job(job: View) -> Option<String> {
    let scale = job_scales(job).next()?;
    let [least, most, interval] =
        ["min_executions", "max_executions", "polling_interval_in_seconds"].map(|name| bound(scale, name));
    let loads = loads(job).map_or("but has no rule".to_owned(), |loads| format!("on {loads}"));
    Some(format!("Starts {} to {} executions every {} seconds, {loads}.", least?, most?, interval?))
}

fn bound(block: View, name: &str) -> Option<String> {
    phrase(block, name).or_else(|| block.facts(name)?.default.clone())
}

fn loads(resource: View) -> Option<String> {
    let loads: Vec<String> = rules_of(resource).filter(|rule| rule.may_accompany(resource)).map(load).collect();
    (!loads.is_empty()).then(|| joined(loads, ", ", " and "))
}

fn load(rule: View) -> String {
    let per_replica = |name| phrase(rule, name).map(|count| format!(" ({count} for each replica)")).unwrap_or_default();
    let argument = |name| phrase(rule, name).map(|phrase| format!(" {phrase}")).unwrap_or_default();
    match rule.block.kind.as_str() {
        HTTP_RULE => format!("concurrent HTTP requests{}", per_replica("concurrent_requests")),
        TCP_RULE => format!("concurrent TCP connections{}", per_replica("concurrent_requests")),
        QUEUE_RULE => format!("messages in the queue{}{}", argument("queue_name"), per_replica("queue_length")),
        _ => format!("the{} scaler{}", argument("custom_rule_type"), main_settings(rule).unwrap_or_default()),
    }
}

/// Describes the settings that are required or are counts, and never one that may hold a secret.
fn main_settings(rule: View) -> Option<String> {
    let (_, scaler) = scaler_of(rule)?;
    let is_main = |key: &str| {
        let is_count = scaler.settings.get(key).is_some_and(|setting| setting.form.is_some());
        (is_count || scaler.required.iter().any(|requirement| requirement.names(key)))
            && !scaler.reads(key, Channel::Secret)
    };
    let entries = Map::of(rule.given("metadata")?)?.entries().filter(|entry| is_main(entry.key));
    let settings: Vec<String> =
        entries.filter_map(|entry| Some(format!("{} {}", entry.key, value_phrase(entry.value)?))).collect();
    (!settings.is_empty()).then(|| format!(" ({})", settings.join(", ")))
}
