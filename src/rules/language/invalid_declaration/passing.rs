//! The provider configurations that a module call hands over, or that its child has of its own.

use rustc_hash::FxHashSet;

use super::RULE;
use super::meta_arguments::provider_reference;
use crate::module::{Declaration, LinkedModule, Module, ProviderName, Requirement, Symbol};
use crate::rules::language::root::{Role, role_of};
use crate::rules::language::unknown_reference;
use crate::rules::written::{intact_block, is_empty_tuple};
use crate::rules::{Diagnostic, Severity, Source};
use crate::syntax::{Expr, ExprKind, Ident, ObjectItem};

pub(super) fn check(source: &Source, call: &Declaration, found: &mut Vec<Diagnostic>) {
    let child = source.snapshot.child(source.linked, call.symbol.name());
    found.extend(child.and_then(|child| check_repetition(source, call, child)));
    let passed = match call.argument("providers").map(|providers| &providers.value) {
        None => &[][..],
        Some(written) => match &written.kind {
            ExprKind::Object(items) => items.as_slice(),
            ExprKind::Unparsed(_) => return,
            _ => {
                return found.push(Diagnostic::new(
                    &RULE,
                    written.span,
                    "`providers` is a map such as `{ aws = aws.west }`",
                ));
            }
        },
    };
    let mut names = FxHashSet::default();
    for item in passed {
        found.extend(provider_reference(&item.key).or_else(|| provider_reference(&item.value)));
        found.extend(check_default(source, &item.value));
        let Some(name) = ProviderName::written_as(&item.key) else { continue };
        if !names.insert(name.clone()) {
            found.push(Diagnostic::new(&RULE, item.key.span, format!("`{name}` is passed already")));
        } else if let Some(child) = child {
            found.extend(check_passed(source.module, call, &child.module, item));
        }
    }
    found.extend(child.and_then(|child| check_aliases(call, &child.module, &names)));
}

/// A root has a default configuration to pass only if it requires the provider or has a block for it.
fn check_default(source: &Source, passed: &Expr) -> Option<Diagnostic> {
    let name = ProviderName::written_as(passed).filter(|name| name.alias.is_none())?;
    let module = source.module;
    let is_declared =
        module.requirements.contains_key(&name.local_name) || module.declaration(&name.symbol()).is_some();
    if is_declared || module.may_hide(&name.local_name) || role_of(source) == Role::Child {
        return None;
    }
    let message =
        format!("provider `{name}` is not declared\nadd it to `required_providers`, or write a `provider` block");
    Some(Diagnostic::new(&unknown_reference::RULE, passed.span, message).at_most(Severity::Warning))
}

fn check_passed(caller: &Module, call: &Declaration, child: &Module, item: &ObjectItem) -> Option<Diagnostic> {
    let (inner, outer) = (ProviderName::written_as(&item.key)?, ProviderName::written_as(&item.value)?);
    if let Some(own) = child.configuration_of(&inner) {
        let message = format!("`{}` configures `{inner}` itself, so it cannot be passed one", call.symbol);
        return Some(Diagnostic::new(&RULE, item.key.span, message).related(own.name_span, "the configuration"));
    }
    let (wanted, given) = (child.required_address(&inner.local_name)?, caller.required_address(&outer.local_name)?);
    // Where the caller requires the same provider under the child's name, Terraform takes that one.
    let is_replaced = inner.alias.is_none()
        && caller.requirements.contains_key(&inner.local_name)
        && caller.required_address(&inner.local_name).is_none_or(|address| address == wanted);
    if wanted == given || is_replaced {
        return None;
    }
    let message = format!("`{outer}` is `{given}`, but `{inner}` in `{}` is `{wanted}`", call.symbol);
    let mismatch = Diagnostic::new(&RULE, item.value.span, message);
    Some(match child.requirements.get(&inner.local_name) {
        Some(requirement) => mismatch.related(requirement.entry.name.span, "it is required here"),
        None => mismatch.help(format!("give `{}` a `source` in that module's `required_providers`", inner.local_name)),
    })
}

fn check_repetition(source: &Source, call: &Declaration, child: &LinkedModule) -> Option<Diagnostic> {
    let argument = repeating_argument(call)?;
    for linked in source.snapshot.with_descendants(child) {
        let Some(configured) = linked.module.declarations.iter().find(|it| configures_a_provider(it)) else { continue };
        let how = if linked.id == child.id { "itself" } else { "in a module that it calls" };
        let message = format!("`{}` configures a provider {how}, so it cannot take `{}`", call.symbol, argument.name);
        return Some(Diagnostic::new(&RULE, argument.span, message).related(configured.name_span, "the configuration"));
    }
    None
}

/// A block with nothing but an alias only announces a configuration that the caller passes.
fn configures_a_provider(declaration: &Declaration) -> bool {
    matches!(declaration.symbol, Symbol::Provider { .. }) && declaration.parts().any(|part| part.name().name != "alias")
}

fn repeating_argument(call: &Declaration) -> Option<&Ident> {
    let mut given = ["count", "for_each", "depends_on"].into_iter().filter_map(|name| call.argument(name));
    given.find(|argument| !is_empty_tuple(&argument.value)).map(|argument| &argument.name)
}

fn check_aliases(call: &Declaration, child: &Module, passed: &FxHashSet<ProviderName>) -> Option<Diagnostic> {
    let block = intact_block(call)?;
    let mut asked = child.requirements.values().flat_map(Requirement::aliases);
    let (name, span) = asked.find(|(name, _)| {
        name.alias.is_some() && !passed.contains(name) && child.declaration(&name.symbol()).is_none()
    })?;
    let message = format!("`{}` needs the provider configuration `{name}` in its `providers`", call.symbol);
    Some(Diagnostic::new(&RULE, block.header(), message).related(span, "it is asked for here"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_what_is_passed_wrongly_or_not_at_all() {
        crate::rules::testing::check_all(
            r#"
terraform {
  required_providers {
    kafka  = { source = "Mongey/kafka" }
    random = { source = "hashicorp/random" }
  }
}
module "lacking" {
  source = "./child"
  count  = 2
}
module "whole" {
  source     = "./child"
  providers  = { random.west = random }
  depends_on = []
}
module "wrong" {
  source    = "./child"
  providers = { random.west = random, random.west = random, tls = tls, kafka = kafka, local = 1 }
}
#- child/main.tf
terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.west] }
  }
}
provider "tls" {
  proxy { from_env = true }
}
"#,
            expect![[r#"
                main.tf:7 error at «module "lacking"»: `module.lacking` needs the provider configuration `random.west` in its `providers`
                  child/main.tf:3: it is asked for here
                main.tf:9 error at «count»: `module.lacking` configures a provider itself, so it cannot take `count`
                  child/main.tf:6: the configuration
                main.tf:18 error at «random.west»: `random.west` is passed already
                main.tf:18 error at «tls»: `module.wrong` configures `tls` itself, so it cannot be passed one
                  child/main.tf:6: the configuration
                main.tf:18 warning at «tls»: provider `tls` is not declared
                  help: add it to `required_providers`, or write a `provider` block
                main.tf:18 error at «kafka»: `kafka` is `mongey/kafka`, but `kafka` in `module.wrong` is `hashicorp/kafka`
                  help: give `kafka` a `source` in that module's `required_providers`
                main.tf:18 error at «1»: expected the name of a provider configuration, such as `aws.west`
            "#]],
        );
    }
}
