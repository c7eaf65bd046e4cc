//! Reports provider constraints that no release meets, and those that the locked release does not.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::module::{Module, ModuleId, Symbol};
use crate::rules::written::locked_version;
use crate::rules::{Diagnostic, Severity, Source};
use crate::schema::{Address, Constraints};
use crate::syntax::{Name, Span};

rule!("unsatisfiable-version", Error, written: check);

/// A constraint of the module or of one that it calls.
struct Demand<'a> {
    text: &'a Name,
    span: Span,
    constraints: Constraints,
    /// The module's own call that leads to it.
    call: Option<&'a Name>,
    /// It is in a module that is checked by itself.
    is_checked_there: bool,
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for (address, demands) in demands_of(source) {
        let all = demands.iter().fold(Constraints::default(), |all, demand| all.intersection(&demand.constraints));
        match all.is_satisfiable() {
            true => found.extend(check_lock(source, address, &demands)),
            false => found.extend(describe_conflict(source.module, address, &demands)),
        }
    }
}

/// For each provider, the module's own constraints come first.
fn demands_of<'a>(source: &Source<'a>) -> BTreeMap<&'a Address, Vec<Demand<'a>>> {
    let mut demands: BTreeMap<&Address, Vec<Demand>> = BTreeMap::new();
    let mut visited: FxHashSet<ModuleId> = FxHashSet::default();
    let mut pending = vec![(source.linked, None)];
    while let Some((linked, call)) = pending.pop() {
        for (local_name, written) in linked.module.version_constraints() {
            let (Some(provider), Some(text)) = (linked.providers.get(local_name), written.as_str()) else { continue };
            let Ok(constraints) = Constraints::parse(text) else { continue };
            let is_checked_there = call.is_some() && !linked.installed;
            let demand = Demand { text, span: written.span, constraints, call, is_checked_there };
            demands.entry(&provider.address).or_default().push(demand);
        }
        for (name, &child) in linked.children.iter().rev().filter(|&(_, &child)| visited.insert(child)) {
            pending.push((source.snapshot.get(child), call.or(Some(name))));
        }
    }
    demands
}

fn describe_conflict(module: &Module, address: &Address, demands: &[Demand]) -> Option<Diagnostic> {
    let mut so_far = Constraints::default();
    let position = demands.iter().position(|demand| {
        so_far = so_far.intersection(&demand.constraints);
        !so_far.is_satisfiable()
    })?;
    let (earlier, last) = (&demands[..position], &demands[position]);
    if !last.constraints.is_satisfiable() {
        let message = format!("no release of `{address}` meets `{}`", last.text);
        return last.report(module, message).filter(|_| !last.is_checked_there);
    }
    let excludes_last = |demand: &&Demand| !demand.constraints.intersection(&last.constraints).is_satisfiable();
    let Some(first) = earlier.iter().find(excludes_last) else {
        return last
            .report(module, format!("no release of `{address}` meets `{}` and the other constraints", last.text));
    };
    if first.call == last.call && first.is_checked_there {
        return None;
    }
    let message = format!("no release of `{address}` meets both `{}` and `{}`", first.text, last.text);
    let (shown, other) = if first.call.is_none() { (first, last) } else { (last, first) };
    Some(shown.report(module, message)?.related(other.span, format!("`{}` is asked for here", other.text)))
}

/// A lock that the constraints exclude selects nothing, so only a provider that counts as unlocked can have one.
fn check_lock(source: &Source, address: &Address, demands: &[Demand]) -> Option<Diagnostic> {
    if source.linked.providers.values().any(|provider| provider.address == *address && provider.is_locked) {
        return None;
    }
    let locked = locked_version(source.module, address)?;
    let unmet = demands.iter().find(|demand| !demand.constraints.spans(&locked))?;
    let message = format!("the lock file selects `{address}` {locked}, which does not meet `{}`", unmet.text);
    let diagnostic = unmet.report(source.module, message)?.help("`init -upgrade` selects a release that does");
    Some(diagnostic.at_most(Severity::Warning))
}

impl Demand<'_> {
    /// The finding goes on the constraint if the module has it, and otherwise on the call that brings it in.
    fn report(&self, module: &Module, message: String) -> Option<Diagnostic> {
        let Some(call) = self.call else { return Some(Diagnostic::new(&RULE, self.span, message)) };
        let header = module.declaration(&Symbol::Call(call.clone()))?.block()?.header();
        let diagnostic = Diagnostic::new(&RULE, header, message.clone()).topic(message);
        Some(diagnostic.related(self.span, format!("`{}` is asked for here", self.text)))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    fn requiring(version: &str) -> String {
        format!("terraform {{\n  required_providers {{\n    random = {{ version = \"{version}\" }}\n  }}\n}}\n")
    }

    #[test]
    fn a_conflict_is_reported_in_the_lowest_module_that_has_both_sides() {
        let (old, new) = (requiring("~> 2.0"), requiring(">= 3.1"));
        check_all(
            &format!(
                r#"
module "both" {{ source = "./both" }}
#- both/main.tf
module "old" {{ source = "../old" }}
module "new" {{ source = "../new" }}
#- own/main.tf
{new}module "old" {{ source = "../old" }}
#- old/main.tf
{old}#- new/main.tf
{new}#- alone/main.tf
{}"#,
                requiring("> 3.5.0, < 3.5.1")
            ),
            expect![[r#"
                both/main.tf:1 error at «module "old"»: no release of `hashicorp/random` meets both `>= 3.1` and `~> 2.0`
                  old/main.tf:3: `~> 2.0` is asked for here
                  new/main.tf:3: `>= 3.1` is asked for here
                own/main.tf:3 error at «">= 3.1"»: no release of `hashicorp/random` meets both `>= 3.1` and `~> 2.0`
                  old/main.tf:3: `~> 2.0` is asked for here
                alone/main.tf:3 error at «"> 3.5.0, < 3.5.1"»: no release of `hashicorp/random` meets `> 3.5.0, < 3.5.1`
            "#]],
        );
    }

    #[test]
    fn a_lock_outside_the_constraints_does_not_choose_the_schema() {
        check_all(
            &format!(
                r#"
{}resource "random_pet" "name" {{ new_in_four = true }}
#- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/random" {{ version = "3.9.0" }}
"#,
                requiring("~> 4.0")
            ),
            expect![[r#"
                main.tf:3 warning at «"~> 4.0"»: the lock file selects `hashicorp/random` 3.9.0, which does not meet `~> 4.0`
                  help: `init -upgrade` selects a release that does
            "#]],
        );
    }
}
