//! Finds a variable that one environment lacks although those like it set it; it is reported as `missing-argument`.

use std::collections::BTreeSet;

use crate::eval::suggests_secret;
use crate::module::{Basis, Declaration, Environment};
use crate::rules::{Diagnostic, Rule, Severity, Source, listed};
use crate::syntax::Name;

/// A variable that no environment sets comes from elsewhere, as a secret does from `TF_VAR_`.
pub fn check(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    let environments = source.snapshot.environments_of(&source.module.directory);
    let needed = Vec::from_iter(source.module.variables().filter(|variable| must_be_set(source, variable)));
    if environments.len() < 2 || needed.is_empty() {
        return;
    }
    let set: Vec<(&Environment, BTreeSet<&Name>)> =
        environments.iter().map(|it| (it, it.names_set().collect())).collect();
    for (environment, own) in &set {
        if environment.is_partial() || environment.may_be_unused {
            continue;
        }
        // Files that share few keys are parts of one environment, or are for other roots.
        let shares_enough = |names: &BTreeSet<&Name>| {
            environment.basis != Basis::Found || 2 * own.intersection(names).count() >= names.len()
        };
        let peers = Vec::from_iter(set.iter().filter(|(other, names)| {
            !std::ptr::eq(*other, *environment) && other.basis == environment.basis && shares_enough(names)
        }));
        let (Some(place), Some((peer, _))) = (environment.place, peers.first()) else { continue };

        let (given, mut lacking): (Vec<&Declaration>, Vec<&Declaration>) =
            needed.iter().copied().partition(|it| own.contains(it.symbol.name()));
        lacking.retain(|variable| peers.iter().all(|(_, names)| names.contains(variable.symbol.name())));
        // One that lacks more than it sets is probably not meant to be complete.
        if lacking.is_empty() || lacking.len() > given.len() {
            continue;
        }
        let names = listed(lacking.iter().map(|variable| variable.symbol.name()), "and");
        let message = format!("the environment `{}` does not set {names}, unlike `{}`", environment.name, peer.name);
        let declared = lacking[0].name_span;
        let finding = Diagnostic::new(rule, place, message).related(declared, "the variable has no default");
        found.push(Diagnostic { moved_from: Some(declared), ..finding.at_most(Severity::Warning) });
    }
}

fn must_be_set(source: &Source, variable: &Declaration) -> bool {
    let name = variable.symbol.name();
    variable.is_required()
        && !source.module.automatic_values.contains_key(name)
        && !variable.is_secret()
        && !suggests_secret(name)
}

#[cfg(test)]
mod tests {
    use crate::module::fixture::Fixture;
    use crate::rules::testing::findings;

    #[test]
    fn a_plan_does_not_need_the_variables_of_a_query() {
        let is_reported_in = |file: &str| {
            let text = format!(
                "#- main.tf\nvariable \"a\" {{}}\n#- {file}\nvariable \"b\" {{}}\n\
                 #- dev.tfvars\na = 1\nb = 1\n#- prod.tfvars\na = 2\n"
            );
            findings(&Fixture::new(&text)).iter().any(|finding| finding.message.contains("does not set `b`"))
        };
        assert!(is_reported_in("more.tf"));
        assert!(!is_reported_in("find.tfquery.hcl"));
    }
}
