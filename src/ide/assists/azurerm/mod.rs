//! Container Apps: what the chosen scaler reads, whole rules, and when an app scales.

mod container_sizes;
mod scale_rules;
mod sentence;

use super::phrases::for_each_instance;
use super::{Assist, Enclosing, Suggestion};
use crate::ide::completion::Completion;
use crate::rules::azurerm::{APP, JOB, JOB_RULE, first_container, scaler_of};
use crate::rules::view::{ResourceType, View};
use crate::schema::scalers::{self, Channel, FROM_ENVIRONMENT};
use crate::syntax::Name;

pub struct Azurerm;

impl Assist for Azurerm {
    fn types(&self) -> &[ResourceType] {
        &[APP, JOB]
    }

    fn values(&self, enclosing: &Enclosing, argument: &str, keys: &[Name]) -> Option<Vec<Suggestion>> {
        let view = enclosing.view();
        Some(match (argument, keys) {
            ("custom_rule_type", []) => scaler_types(view),
            ("cpu" | "memory", []) => container_sizes::values(view, argument)?,
            ("identity_id", []) => vec![Suggestion::new("System", "The resource's system-assigned identity.")],
            ("trigger_parameter", []) => {
                let (_, scaler) = scaler_of(enclosing.view_at(enclosing.blocks.len().checked_sub(2)?))?;
                let mut parameters: Vec<_> = scaler.given_by(Channel::Secret).collect();
                parameters.sort_by_key(|(name, _)| !scaler.credentials.iter().any(|needed| needed.names(name)));
                parameters.into_iter().map(|(name, setting)| Suggestion::new(name, &setting.documentation)).collect()
            }
            ("metadata", [key]) if key.ends_with(FROM_ENVIRONMENT) => {
                let names = first_container(view)?.blocks("env").filter_map(|variable| variable.text("name")?.public());
                names.map(|name| Name::from(name).into()).collect()
            }
            ("metadata", [key]) => {
                let setting = scaler_of(view)?.1.settings.get(key)?;
                setting.values.iter().chain(setting.example()).cloned().map(Suggestion::from).collect()
            }
            _ => return None,
        })
    }

    fn keys(&self, enclosing: &Enclosing, argument: &str, keys: &[Name]) -> Vec<Suggestion> {
        let Some((_, scaler)) = scaler_of(enclosing.view()).filter(|_| argument == "metadata" && keys.is_empty())
        else {
            return Vec::new();
        };
        let mut known: Vec<_> = scaler.keys().collect();
        known.sort_by_key(|(key, _)| !scaler.required.iter().any(|requirement| requirement.names(key)));
        let describe = |(key, setting): (Name, &scalers::ScalerSetting)| {
            let indirection = if key.ends_with(FROM_ENVIRONMENT) {
                " This key names the variable of the first container that holds it."
            } else {
                ""
            };
            Suggestion::new(&key, &format!("{}{indirection}", setting.documentation))
        };
        known.into_iter().map(describe).collect()
    }

    fn snippets(&self, enclosing: &Enclosing) -> Vec<Completion> {
        let mut offered = container_sizes::pairs(enclosing.view());
        offered.extend(scale_rules::offered_in(enclosing.view()));
        offered
    }

    fn summary(&self, enclosing: &Enclosing) -> Option<String> {
        match (APP.matches(enclosing.resource), &enclosing.blocks[1..]) {
            (true, []) => for_each_instance(enclosing, sentence::of_app),
            (true, [template]) if template.kind == "template" => for_each_instance(enclosing, sentence::of_app),
            (false, []) => for_each_instance(enclosing, sentence::of_job),
            (false, [_, scale]) if scale.kind == "scale" => for_each_instance(enclosing, sentence::of_job),
            _ => None,
        }
    }
}

/// Lists the scalers of our table first, then the others that the provider allows.
fn scaler_types(rule: View) -> Vec<Suggestion> {
    let allowed = rule.facts("custom_rule_type").and_then(|facts| facts.allowed.as_ref());
    let described = scalers::all().filter(|(name, _)| allowed.is_none_or(|allowed| allowed.contains(name)));
    let others = allowed.into_iter().flat_map(|allowed| &allowed.values).cloned().map(Suggestion::from);
    let all = described.map(|(name, scaler)| Suggestion::new(name, &scaler.documentation)).chain(others);
    all.filter(|it| rule.block.kind != JOB_RULE || !matches!(it.text.as_str(), "http" | "tcp")).collect()
}
