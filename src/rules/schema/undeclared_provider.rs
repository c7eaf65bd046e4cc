//! Reports a provider that is used without an entry in `required_providers`, and adds the entry.

use rustc_hash::FxHashSet;

use crate::module::Module;
use crate::rules::{Diagnostic, Fix, Severity, Source, edits};
use crate::schema::Address;
use crate::syntax::{FileId, Span, TextEdit, quote};

rule!("undeclared-provider", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    let undeclared =
        source.linked.providers.iter().filter(|(local_name, _)| !module.requirements.contains_key(*local_name));
    for (local_name, provider) in undeclared.filter(|(_, provider)| !provider.address.is_built_in()) {
        let Some(span) = source.first_use_of(local_name) else { continue };
        // A stack has to require its providers, which `invalid-stack` says.
        if module.file(span.file).is_some_and(|file| file.kind.is_of_stack()) {
            continue;
        }
        let (implied, of_caller) = (Address::implied(local_name), required_by_caller(source, local_name));
        if provider.schema.is_none() && of_caller.is_none() {
            continue;
        }
        let address = of_caller.as_ref().map_or(&provider.address, |(address, _)| address);
        let mut diagnostic =
            Diagnostic::new(&RULE, span, format!("provider `{local_name}` is not in `required_providers`"));
        if let Some((_, entry)) = of_caller {
            let help = format!("a module does not inherit the entry, so `init` would look for `{implied}`");
            diagnostic = diagnostic.help(help).related(entry, format!("a caller requires `{address}`"));
            diagnostic.severity = Severity::Warning;
        } else if *address != implied {
            diagnostic =
                diagnostic.help(format!("it is checked as `{address}`, but `init` would look for `{implied}`"));
        }
        let entry = format!("{local_name} = {{\n  source = {}\n}}", quote(&address.to_string()));
        found
            .push(diagnostic.fix(Fix::new(format!("Require `{address}`"), add_requirement(module, span.file, &entry))));
    }
}

/// The provider that a caller at any distance has under this name, if that is not the one which the name implies.
fn required_by_caller(source: &Source, local_name: &str) -> Option<(Address, Span)> {
    let implied = source.module.required_address(local_name)?;
    let (mut pending, mut visited) = (vec![source.linked], FxHashSet::default());
    while let Some(linked) = pending.pop() {
        if let Some(requirement) = linked.module.requirements.get(local_name) {
            let address = linked.module.required_address(local_name).filter(|address| *address != implied)?;
            return Some((address, requirement.entry.name.span));
        }
        pending.extend(source.snapshot.callers_of(linked).map(|(caller, _)| caller).filter(|it| visited.insert(it.id)));
    }
    None
}

fn add_requirement(module: &Module, file: FileId, entry: &str) -> Vec<TextEdit> {
    let settings = || module.unnamed_blocks_of("terraform");
    if let Some(required) = settings().find_map(|terraform| terraform.body.blocks_of("required_providers").next()) {
        return edits::add_arguments(module, required, entry);
    }
    let required = format!("required_providers {{\n{}\n}}", edits::indented(entry, "  "));
    match settings().next() {
        Some(terraform) => edits::add_blocks(module, terraform, &required),
        None => vec![edits::append(module, file, &format!("terraform {{\n{}\n}}", edits::indented(&required, "  ")))],
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn warns_where_a_caller_means_another_provider() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}
module "child" { source = "./child" }
#- child/main.tf
resource "acme_thing" "main" {}
"#,
            expect![[r#"
                child/main.tf:1 warning at «acme_thing»: provider `acme` is not in `required_providers`
                  help: a module does not inherit the entry, so `init` would look for `hashicorp/acme`
                  main.tf:3: a caller requires `acme/acme`
                  fix: Require `acme/acme`
            "#]],
        );
    }

    #[test]
    fn adds_the_entry_wherever_the_settings_are() {
        check(
            &RULE,
            r#"
#- bare/main.tf
provider "kafka" {}
#- settings/main.tf
terraform { required_version = ">= 1.0" }
resource "random_pet" "a" {}
#- empty/main.tf
terraform {
  required_providers {}
}
resource "random_pet" "a" {}
resource "terraform_data" "built_in" {}
"#,
            expect![[r#"
                bare/main.tf:1 hint at «kafka»: provider `kafka` is not in `required_providers`
                  help: it is checked as `mongey/kafka`, but `init` would look for `hashicorp/kafka`
                  fix: Require `mongey/kafka`
                settings/main.tf:2 hint at «random_pet»: provider `random` is not in `required_providers`
                  fix: Require `hashicorp/random`
                empty/main.tf:4 hint at «random_pet»: provider `random` is not in `required_providers`
                  fix: Require `hashicorp/random`
            "#]],
        );
    }
}
