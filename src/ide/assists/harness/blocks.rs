//! Snippets for whole variations, environments and rules.

use crate::ide::assists::snippets;
use crate::ide::completion::{Completion, Stops};
use crate::rules::edits::aligned;
use crate::rules::harness::{GROUP_RULE, TARGET_RULE};
use crate::rules::view::{PLACEHOLDER, View};
use crate::syntax::Name;

pub fn offered_in(view: View) -> Vec<Completion> {
    let takes = |kind: &str| view.block.schema.as_ref().is_some_and(|schema| schema.blocks.contains_key(kind));
    let mut offered = Vec::new();
    let mut offer = |label: &str, meaning: &str, write: fn(View, &mut Stops) -> String| {
        offered.push(Completion::template(label, meaning, write(view, &mut Stops::default())));
    };
    if takes("variation") && view.blocks("variation").next().is_none() {
        offer("variation: true and false", "The two variations of a boolean flag.", boolean_variations);
    }
    if takes("environment") {
        offer(
            "environment: with a target rule",
            "An environment that serves a variation to named targets.",
            environment,
        );
    }
    if takes(TARGET_RULE) {
        offer("add_target_rule: serve to targets", "Serves one variation to named targets.", target_rule);
    }
    if takes(GROUP_RULE) {
        offer("add_target_group_rule: serve to a group", "Serves one variation to a target group.", group_rule);
        offer("add_target_group_rule: percentage rollout", "Splits a target group between two variations.", rollout);
    }
    if takes("rule") {
        offer("rule: match an attribute", "Lets in the targets whose attribute is one of some values.", clause);
    }
    offered
}

/// A menu of the flag's variations that starts at the one in this position.
fn variation(view: View, stops: &mut Stops, position: usize) -> String {
    let declared = view.root().blocks("variation").filter_map(|variation| variation.text("identifier")?.public());
    let mut names = Vec::from_iter(declared);
    let first = position.min(names.len());
    names.rotate_left(first);
    snippets::one_of(stops, names)
}

fn boolean_variations(_: View, stops: &mut Stops) -> String {
    let block = |(identifier, name, value): (&str, &str, &str)| {
        let lines = [
            ("identifier", snippets::string(stops, identifier)),
            ("name", snippets::string(stops, name)),
            ("description", snippets::string(stops, name)),
            ("value", snippets::one_of(stops, [value])),
        ];
        snippets::block("variation", &aligned(&lines))
    };
    [("on", "On", "true"), ("off", "Off", "false")].map(block).join("\n\n")
}

fn environment(view: View, stops: &mut Stops) -> String {
    let identifier = snippets::string(stops, PLACEHOLDER);
    snippets::block("environment", &format!("identifier = {identifier}\n\n{}", target_rule(view, stops)))
}

fn target_rule(view: View, stops: &mut Stops) -> String {
    let lines =
        [("variation", variation(view, stops, 0)), ("targets", format!("[{}]", snippets::string(stops, PLACEHOLDER)))];
    snippets::block(TARGET_RULE, &aligned(&lines))
}

fn group_rule(view: View, stops: &mut Stops) -> String {
    snippets::block(
        GROUP_RULE,
        &aligned(&[("group_name", snippets::string(stops, PLACEHOLDER)), ("variation", variation(view, stops, 0))]),
    )
}

fn rollout(view: View, stops: &mut Stops) -> String {
    let group = snippets::string(stops, PLACEHOLDER);
    let share = |(position, weight)| {
        snippets::block(
            "variations",
            &aligned(&[("variation", variation(view, stops, position)), ("weight", stops.stop(weight))]),
        )
    };
    let distribution = snippets::block("distribution", &[(0, "10"), (1, "90")].map(share).join("\n"));
    snippets::block(GROUP_RULE, &format!("group_name = {group}\n\n{distribution}"))
}

fn clause(group: View, stops: &mut Stops) -> String {
    let rule = group.block.schema.as_ref().and_then(|schema| schema.blocks.get("rule"));
    let allowed = rule.and_then(|rule| rule.block.attributes.get("op")?.facts.as_ref()?.allowed.as_ref());
    let others = allowed.into_iter().flat_map(|allowed| &allowed.values).map(Name::as_str).filter(|op| *op != "in");
    let lines = [
        ("attribute", snippets::string(stops, "identifier")),
        ("op", snippets::one_of(stops, ["in"].into_iter().chain(others))),
        ("values", format!("[{}]", snippets::string(stops, PLACEHOLDER))),
    ];
    snippets::block("rule", &aligned(&lines))
}
