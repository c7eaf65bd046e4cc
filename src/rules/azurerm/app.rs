//! Where apps and jobs keep their scale rules, bounds and secrets.

use crate::rules::data::built_in;
use crate::rules::view::{Declared, Instances, PLACEHOLDER, ResourceType, View};
use crate::rules::{Diagnostic, Fix, Rule, edits};
use crate::syntax::{TextEdit, quote};

const PROVIDER: &str = "hashicorp/azurerm";
pub const APP: ResourceType = ResourceType { provider: PROVIDER, name: "azurerm_container_app" };
pub const JOB: ResourceType = ResourceType { provider: PROVIDER, name: "azurerm_container_app_job" };

pub const HTTP_RULE: &str = "http_scale_rule";
pub const TCP_RULE: &str = "tcp_scale_rule";
pub const QUEUE_RULE: &str = "azure_queue_scale_rule";
pub const CUSTOM_RULE: &str = "custom_scale_rule";
pub const JOB_RULE: &str = "rules";
pub const APP_RULES: [&str; 4] = [HTTP_RULE, TCP_RULE, QUEUE_RULE, CUSTOM_RULE];

/// The CPU and memory that the Consumption plan offers, smallest first. The rule that reports others has the table.
pub fn consumption_sizes() -> Vec<(String, &'static str)> {
    let table =
        built_in::by_code("azurerm-container-resource-total").and_then(|rule| rule.table("usual_cpu")?.fields());
    let pairs = table.into_iter().flatten().filter_map(|(memory, cpu)| Some((cpu.as_number()?, memory.as_str())));
    let mut sizes = Vec::from_iter(pairs);
    sizes.sort();
    sizes.into_iter().map(|(cpu, memory)| (cpu.to_string(), memory)).collect()
}

pub fn apps_and_jobs<'a>(instances: &'a Instances) -> impl Iterator<Item = View<'a>> {
    instances.of(APP).chain(instances.of(JOB))
}

pub fn templates<'a>(instances: &'a Instances) -> impl Iterator<Item = View<'a>> {
    instances.of(APP).flat_map(|app| app.blocks("template"))
}

/// A job's `scale` blocks.
pub fn job_scales(job: View<'_>) -> impl Iterator<Item = View<'_>> {
    job.blocks("event_trigger_config").flat_map(|trigger| trigger.blocks("scale"))
}

/// The scale rules of an app or a job, in source order and with placeholders.
pub fn rules_of(resource: View<'_>) -> impl Iterator<Item = View<'_>> {
    let is_app = APP.matches(resource.resource);
    let of_app = resource.blocks("template").filter(move |_| is_app).flat_map(rules_in);
    of_app.chain(job_scales(resource).filter(move |_| !is_app).flat_map(|scale| scale.blocks(JOB_RULE)))
}

pub fn rules_in(template: View<'_>) -> impl Iterator<Item = View<'_>> {
    template.children().filter(|block| APP_RULES.contains(&block.block.kind.as_str()))
}

pub fn all_rules<'a>(instances: &'a Instances) -> impl Iterator<Item = View<'a>> {
    apps_and_jobs(instances).flat_map(rules_of)
}

/// The rules that count incoming traffic.
pub fn traffic_rules(template: View<'_>) -> impl Iterator<Item = View<'_>> {
    template.children().filter(|rule| [HTTP_RULE, TCP_RULE].contains(&rule.block.kind.as_str()))
}

/// Whether neither the configuration nor anything outside Terraform sets this in the template.
pub fn template_lacks(template: View, name: &str) -> bool {
    template.lacks(name) && !template.ignores_changes(&["template", name])
}

/// Whether no traffic can reach the app. Whether Dapr calls wake one is unverified, so they may.
pub fn is_unreachable(template: View) -> bool {
    let app = View { presence: template.presence, ..template.root() };
    ["ingress", "dapr"].into_iter().all(|kind| app.lacks(kind) && !app.ignores_changes(&[kind]))
}

/// `None` if they are managed outside Terraform. Jobs in provider 3.x also call them `secrets`.
pub fn secrets(resource: View<'_>) -> Option<Declared<'_>> {
    let kinds = ["secret", "secrets"];
    (!kinds.iter().any(|kind| resource.ignores_changes(&[kind]))).then(|| Declared::new(resource, &kinds, "name"))
}

pub fn add_secrets<'n>(resource: View, names: impl IntoIterator<Item = &'n str>) -> Vec<TextEdit> {
    let secret =
        |name| edits::block("secret", &edits::aligned(&[("name", quote(name)), ("value", quote(PLACEHOLDER))]));
    let blocks: Vec<String> = names.into_iter().map(secret).collect();
    if blocks.is_empty() {
        Vec::new()
    } else {
        edits::add_blocks(resource.module, &resource.block.syntax, &blocks.join("\n\n"))
    }
}

pub fn keep_one_replica(template: View) -> Option<Fix> {
    Some(Fix::new("Set `min_replicas = 1`", template.set("min_replicas", "1")?))
}

/// The finding for a lower bound above its upper one, whether that is written or the default.
pub fn inverted_bounds(
    rule: &'static Rule,
    block: View,
    [lower, upper]: [&str; 2],
    outcome: &str,
) -> Option<Diagnostic> {
    let (min, max) = (block.given(lower)?, block.given(upper));
    let (least, most) = (min.integer()?, block.integer_or_default(upper)?);
    if least <= most {
        return None;
    }
    let limit = max.map_or_else(|| format!("defaults to {most}"), |max| format!("is {max}"));
    let raised = match max {
        None if !min.is_literal() => format!("max({most}, {})", min.source()),
        _ => least.to_string(),
    };
    let changes = block.set(upper, &raised).filter(|_| !min.is_sensitive() && min.is_allowed());
    let finding = min
        .report(rule, format!("`{lower}` is {min}, but `{upper}` {limit}: {outcome}"))
        .help(format!("raise `{upper}`, or lower `{lower}`"))
        .fix(changes.map(|changes| Fix::new(format!("Set `{upper} = {raised}`"), changes)));
    Some(max.into_iter().fold(finding, |finding, max| finding.related(max.span(), "the upper bound")))
}
