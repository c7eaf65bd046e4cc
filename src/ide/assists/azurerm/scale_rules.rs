//! Snippets for whole scale rules.

use crate::ide::assists::snippets;
use crate::ide::completion::{Completion, Stops};
use crate::rules::azurerm::{CUSTOM_RULE, HTTP_RULE, JOB_RULE, QUEUE_RULE, TCP_RULE};
use crate::rules::edits::aligned;
use crate::rules::view::{PLACEHOLDER, View};
use crate::schema::scalers::{self, Channel, Scaler, ScalerSetting};
use crate::syntax::Name;

/// One snippet for each kind of rule that the block takes, and for each scaler of a custom one.
pub fn offered_in(view: View) -> Vec<Completion> {
    let Some(schema) = view.block.schema.as_deref() else { return Vec::new() };
    let mut offered = Vec::new();
    for kind in [HTTP_RULE, TCP_RULE, QUEUE_RULE].into_iter().filter(|kind| schema.blocks.contains_key(*kind)) {
        offered.push(simple_rule(view, kind));
    }
    for kind in [CUSTOM_RULE, JOB_RULE] {
        let Some(rule) = schema.blocks.get(kind) else { continue };
        let facts = rule.block.attributes.get("custom_rule_type").and_then(|argument| argument.facts.as_ref());
        let allowed = facts.and_then(|facts| facts.allowed.as_ref());
        for (name, scaler) in scalers::all() {
            let is_allowed = allowed.is_none_or(|allowed| allowed.contains(name));
            // These scalers measure running replicas, and a job has none between executions.
            let needs_replicas = matches!(name.as_str(), "cpu" | "memory");
            if is_allowed && (kind == CUSTOM_RULE || !needs_replicas) {
                offered.push(custom_rule(view, kind, name, scaler));
            }
        }
    }
    offered
}

fn simple_rule(view: View, kind: &str) -> Completion {
    let stops = &mut Stops::default();
    let name = match kind {
        HTTP_RULE => "requests",
        TCP_RULE => "connections",
        _ => "queue",
    };
    let mut lines = vec![("name", snippets::string(stops, name))];
    let (load, body) = if kind == QUEUE_RULE {
        lines.extend([
            ("queue_name", snippets::string(stops, snippets::LOWER_PLACEHOLDER)),
            ("queue_length", stops.stop("5")),
        ]);
        ("queue length".to_owned(), format!("{}\n\n{}", aligned(&lines), authentication(view, stops, "connection")))
    } else {
        lines.push(("concurrent_requests", snippets::string(stops, "50")));
        (format!("concurrent {name}"), aligned(&lines))
    };
    Completion::template(
        &format!("{kind}: {load}"),
        &format!("A whole rule that scales on {load}."),
        snippets::block(kind, &body),
    )
}

/// A whole rule for a scaler, with the first alternative of each of its requirements.
fn custom_rule(view: View, kind: &str, name: &str, scaler: &Scaler) -> Completion {
    let stops = &mut Stops::default();
    let heading =
        aligned(&[("name", snippets::string(stops, name)), ("custom_rule_type", snippets::one_of(stops, [name]))]);
    let requirements = scaler.required.iter().chain(&scaler.credentials);
    let needed = requirements.filter_map(|requirement| requirement.alternatives.first()).flatten();
    // A setting that can be passed as a secret is passed as one.
    let (secrets, keys): (Vec<&Name>, Vec<&Name>) = needed.partition(|name| scaler.reads(name, Channel::Secret));
    // The form of some values depends on another key, which is written first.
    let deciding_keys = keys.iter().filter_map(|key| Some(&scaler.settings.get(*key)?.form_when.as_ref()?.0));
    let mut entries = Vec::new();
    for key in deciding_keys.chain(keys.iter().copied()) {
        entries.push((key, metadata_value(stops, scaler.settings.get(key))));
    }
    let mut parts = vec![heading, format!("metadata = {}", stops.braces(&aligned(&entries)))];
    parts.extend(secrets.into_iter().map(|parameter| authentication(view, stops, parameter)));
    Completion::template(&format!("{kind}: {name}"), &scaler.documentation, snippets::block(kind, &parts.join("\n\n")))
}

/// A menu of the setting's values that starts at its example, or else the example to fill in.
fn metadata_value(stops: &mut Stops, setting: Option<&ScalerSetting>) -> String {
    let example = setting.and_then(|setting| setting.example()).map_or(PLACEHOLDER, Name::as_str);
    let mut choices = Vec::from_iter(setting.into_iter().flat_map(|setting| &setting.values).map(Name::as_str));
    choices.sort_by_key(|choice| *choice != example);
    if choices.is_empty() { snippets::string(stops, example) } else { snippets::one_of(stops, choices) }
}

fn authentication(view: View, stops: &mut Stops, parameter: &str) -> String {
    let secrets = view.root().blocks("secret").filter_map(|secret| secret.text("name")?.public());
    let secret = stops.menu(&Vec::from_iter(secrets)).unwrap_or_else(|| stops.stop(snippets::LOWER_PLACEHOLDER));
    let lines = [("secret_name", format!("\"{secret}\"")), ("trigger_parameter", snippets::one_of(stops, [parameter]))];
    snippets::block("authentication", &aligned(&lines))
}
