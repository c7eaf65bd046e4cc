//! What a flag serves to whom, in one sentence.

use crate::eval::Presence;
use crate::ide::assists::phrases::{joined, phrase};
use crate::rules::harness::{rule_holders, rules_in};
use crate::rules::view::{Text, View};

pub fn of_flag(flag: View) -> Option<String> {
    let holders = rule_holders(flag).filter(|holder| holder.block.presence != Presence::Absent);
    let environments: Vec<String> = holders.filter_map(|holder| environment_clause(flag, holder)).collect();
    let (on, off) = (phrase(flag, "default_on_variation")?, phrase(flag, "default_off_variation")?);
    let defaults = format!("it serves {on} while on and {off} while off.");
    Some(match environments.is_empty() {
        true => format!("In every environment {defaults}"),
        false => format!("In {}; elsewhere {defaults}", joined(environments, "; in ", "; in ")),
    })
}

/// What the flag serves in one environment, as the words that follow "in".
fn environment_clause(flag: View, holder: View) -> Option<String> {
    let name = phrase(holder, if holder.block.kind == "environment" { "identifier" } else { "environment" })?;
    let default = |argument| phrase(holder, argument).or_else(|| phrase(flag, argument));
    let (on, off) = (default("default_on_variation")?, default("default_off_variation")?);
    let mut served: Vec<String> =
        rules_in(holder).filter(|rule| rule.may_accompany(holder)).filter_map(rule_clause).collect();
    served.push(format!("{on} to everyone{}", if served.is_empty() { "" } else { " else" }));
    let served = joined(served, ", ", " and ");
    Some(match holder.text("state").and_then(Text::public) {
        Some("on") => format!("{name} it is on and serves {served}"),
        Some("off") => format!("{name} it is off and serves {off} to everyone"),
        _ => format!("{name} it serves {served} while on, and {off} while off"),
    })
}

fn rule_clause(rule: View) -> Option<String> {
    let shares = rule.blocks("distribution").flat_map(|distribution| distribution.blocks("variations"));
    let shares: Vec<String> = shares
        .filter_map(|share| Some(format!("{}% {}", phrase(share, "weight")?, phrase(share, "variation")?)))
        .collect();
    let what = if shares.is_empty() { phrase(rule, "variation")? } else { joined(shares, ", ", " and ") };
    let group = || Some(format!("the group {}", phrase(rule, "group_name")?));
    Some(format!("{what} to {}", phrase(rule, "targets").or_else(group)?))
}
