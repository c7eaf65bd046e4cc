//! Checks OpenTofu's `for_each` on a `provider` block, and the keys that pick an instance. Each function reports as the
//! rule that it is given.

use crate::eval::{Evaluator, Key};
use crate::module::{Declaration, Symbol};
use crate::rules::written::intact_block;
use crate::rules::{Diagnostic, Rule, Source, listed};
use crate::schema::Usage;
use crate::syntax::{Expr, ExprKind, Span, StepKind};

/// Reports a `for_each` with no `alias`, and a key for a configuration that has no `for_each`.
pub fn check_forms(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for provider in source.focus.declarations.iter().filter(|it| matches!(it.symbol, Symbol::Provider { .. })) {
        let lacks_alias = provider.argument("alias").is_none() && intact_block(provider).is_some();
        if let Some(for_each) = provider.argument("for_each").filter(|_| lacks_alias) {
            found.push(Diagnostic::new(rule, for_each.name.span, "a provider with `for_each` needs an `alias`"));
        }
    }
    for (provider, span, has_key) in uses(source) {
        if has_key && provider.argument("for_each").is_none() && intact_block(provider).is_some() {
            let message = format!("`{}` has no `for_each`, so it takes no instance key", provider.symbol);
            found.push(Diagnostic::new(rule, span, message));
        }
    }
}

pub fn check_missing_keys(source: &Source, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for (provider, span, has_key) in uses(source) {
        if !has_key && provider.argument("for_each").is_some() {
            let symbol = &provider.symbol;
            let finding =
                Diagnostic::new(rule, span, format!("`{symbol}` has `for_each`, so one instance must be picked"));
            found.push(finding.help(format!("write `{symbol}[each.key]` or `{symbol}[\"KEY\"]`")));
        }
    }
}

/// Reports a literal key that is not among those of the provider's `for_each`.
pub fn check_literal_keys(evaluator: &Evaluator, rule: &'static Rule, found: &mut Vec<Diagnostic>) {
    for user in evaluator.focus.iter().filter(|user| user.repeated_by().is_none()) {
        let chosen = user.argument("provider").or(user.argument("providers")).map(|argument| &argument.value);
        let references = match chosen.map(|chosen| &chosen.kind) {
            Some(ExprKind::Object(items)) => Vec::from_iter(items.iter().map(|item| &item.value)),
            _ => Vec::from_iter(chosen),
        };
        found.extend(references.into_iter().filter_map(|reference| unknown_key(evaluator, rule, reference)));
    }
}

fn unknown_key(evaluator: &Evaluator, rule: &'static Rule, reference: &Expr) -> Option<Diagnostic> {
    let (root, [alias, index]) = reference.as_provider_reference()? else { return None };
    let StepKind::Index(key) = &index.kind else { return None };
    let symbol = Symbol::Provider { name: root.name, alias: Some(alias.as_attribute()?.name.clone()) };
    let instances = &evaluator.resource(evaluator.module().declaration(&symbol)?)?.instances;
    let name_of = |key: &Option<Key>| if let Some(Key::Name(name)) = key { Some(name.clone()) } else { None };
    let names: Vec<_> = instances.iter().map(|instance| name_of(&instance.key)).collect::<Option<_>>()?;
    let message = format!("`{symbol}` has no such instance; its keys are {}", listed(&names, "and"));
    (!names.is_empty() && !names.contains(key.as_str()?)).then(|| Diagnostic::new(rule, key.span, message))
}

/// Each reference in focus to a declared configuration with an alias, and whether it has a key.
fn uses<'a>(source: &Source<'a>) -> impl Iterator<Item = (&'a Declaration, Span, bool)> {
    let (module, users) = (source.module, source.focus.declarations.iter());
    let arguments = users.filter_map(|user| user.argument("provider").or(user.argument("providers")));
    arguments.flat_map(move |argument| module.references_in(argument.span)).filter_map(move |reference| {
        let symbol = reference.symbol().filter(|symbol| matches!(symbol, Symbol::Provider { alias: Some(_), .. }))?;
        let provider = module.declaration(symbol).filter(|_| reference.usage == Usage::Provider)?;
        Some((provider, reference.span, reference.key.is_some()))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn a_key_goes_with_for_each() {
        check_all(
            r#"
provider "random" { for_each = toset(["a"]) }
provider "random" { alias = "single" }
provider "random" {
  alias    = "zone"
  for_each = toset(["a", "b"])
}
resource "random_pet" "bare" { provider = random.zone }
resource "random_pet" "keyed" { provider = random.single["a"] }
resource "random_pet" "stray" { provider = random.zone["c"] }
resource "random_pet" "good" { provider = random.zone["a"] }
module "kid" {
  source    = "./kid"
  providers = { random = random.zone }
}
#- kid/main.tf
resource "random_pet" "a" {}
"#,
            expect![[r#"
                main.tf:1 error at «for_each»: a provider with `for_each` needs an `alias`
                main.tf:7 error at «random.zone»: `random.zone` has `for_each`, so one instance must be picked
                  help: write `random.zone[each.key]` or `random.zone["KEY"]`
                main.tf:8 error at «random.single»: `random.single` has no `for_each`, so it takes no instance key
                main.tf:9 error at «"c"»: `random.zone` has no such instance; its keys are `a` and `b`
                main.tf:13 error at «random.zone»: `random.zone` has `for_each`, so one instance must be picked
                  help: write `random.zone[each.key]` or `random.zone["KEY"]`
            "#]],
        );
    }
}
