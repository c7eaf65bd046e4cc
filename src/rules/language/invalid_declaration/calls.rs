//! Module calls that `init` refuses.

use super::{RULE, check_constraints};
use crate::module::{Declaration, Module, ProviderName, Requirement, Symbol, Unlinked, local_source};
use crate::rules::{Diagnostic, Fix, Source};
use crate::syntax::{Expr, ExprKind, TextEdit, quote};

pub(super) fn check(source: &Source, call: &Declaration, found: &mut Vec<Diagnostic>) {
    found.extend(check_source(call));
    found.extend(check_folder(source, call));
    found.extend(check_version(call));
    if let Some(child) = source.snapshot.child(source.linked, call.symbol.name()) {
        found.extend(check_repetition(call, &child.module));
        found.extend(check_aliases(call, &child.module));
    }
}

/// A registry address has three parts, and every other remote source a host or a scheme.
fn check_source(call: &Declaration) -> Option<Diagnostic> {
    let written = &call.argument("source")?.value;
    let path = written.as_str()?;
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if path.split('/').count() > 2 || !path.split('/').all(is_plain) {
        return None;
    }
    let local = quote(&format!("./{path}"));
    let diagnostic = Diagnostic::new(&RULE, written.span, format!("`{path}` is not a module source"))
        .help("a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`");
    Some(diagnostic.fix(Fix::new(format!("Change to {local}"), [TextEdit::replace(written.span, local)])))
}

fn check_folder(source: &Source, call: &Declaration) -> Option<Diagnostic> {
    let (reason, path) =
        (source.linked.unlinked.get(call.symbol.name())?, source.module.constant_argument(call, "source")?);
    // Terragrunt copies the folders beside a unit's file into its module.
    let may_be_added = path.starts_with("./") && source.snapshot.is_run_by_a_unit(&source.module.directory);
    let is_doubtful = may_be_added && matches!(reason, Unlinked::Missing { nearest: None });
    missing_folder(&call.argument("source")?.value, &path, reason).filter(|_| !is_doubtful)
}

/// Checks the modules that test runs pick.
pub(super) fn check_picks(source: &Source, found: &mut Vec<Diagnostic>) {
    for written in source.module.picked_sources() {
        let Some(path) = written.as_str() else { continue };
        let reason = source.snapshot.absent_pick(source.linked, path);
        found.extend(reason.and_then(|reason| missing_folder(written, path, reason)));
    }
}

pub(in crate::rules::language) fn missing_folder(written: &Expr, path: &str, reason: &Unlinked) -> Option<Diagnostic> {
    let Unlinked::Missing { nearest } = reason else { return None };
    let diagnostic = Diagnostic::new(&RULE, written.span, format!("there is no folder `{path}`"));
    let Some(nearest) = nearest else { return Some(diagnostic) };
    let edit = written.as_str().map(|_| TextEdit::replace(written.span, quote(nearest)));
    Some(
        diagnostic
            .help(format!("did you mean `{nearest}`?"))
            .fix(Fix::new(format!("Change to {}", quote(nearest)), edit)),
    )
}

fn check_version(call: &Declaration) -> Option<Diagnostic> {
    let version = call.argument("version")?;
    if local_source("".as_ref(), call.argument("source")?.value.as_str()?).is_some() && version.value.as_str().is_some()
    {
        return Some(Diagnostic::new(&RULE, version.name.span, "a module from a local path cannot have a `version`"));
    }
    check_constraints(&version.value)
}

fn check_repetition(call: &Declaration, child: &Module) -> Option<Diagnostic> {
    let argument = ["count", "for_each", "depends_on"]
        .into_iter()
        .filter_map(|name| call.argument(name))
        .find(|argument| argument.value.kind != ExprKind::Tuple(Vec::new()))?;
    // A block with no settings only announces a configuration that the caller passes.
    let configured = child.declarations.iter().find(|declared| {
        matches!(declared.symbol, Symbol::Provider { .. })
            && declared.parts().any(|part| !matches!(part.name().name.as_str(), "alias" | "version"))
    })?;
    let message = format!("`{}` configures a provider itself, so it cannot take `{}`", call.symbol, argument.name.name);
    Some(Diagnostic::new(&RULE, argument.name.span, message).related(configured.name_span, "the configuration"))
}

fn check_aliases(call: &Declaration, child: &Module) -> Option<Diagnostic> {
    let block = call.block().filter(|block| !block.body.damaged)?;
    let passed = match call.argument("providers").map(|providers| &providers.value.kind) {
        None => &[][..],
        Some(ExprKind::Object(items)) => items.as_slice(),
        Some(_) => return None,
    };
    let passed: Vec<_> = passed.iter().filter_map(|item| ProviderName::written_as(&item.key)).collect();
    let asked = child.requirements.values().flat_map(Requirement::aliases);
    let (name, span) = asked
        .filter(|(name, _)| name.alias.is_some() && !passed.contains(name))
        .map(|(name, span)| (Symbol::Provider { name: name.local_name, alias: name.alias }, span))
        .find(|(symbol, _)| child.declaration(symbol).is_none())?;
    let message = format!("`{}` needs the provider configuration `{name}` in its `providers`", call.symbol);
    Some(Diagnostic::new(&RULE, block.header(), message).related(span, "it is asked for here"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_sources_repetition_and_aliases() {
        crate::rules::testing::check_all(
            r#"
module "bare" { source = "modules/child" }
module "registry" { source = "acme/child/aws" }
module "lacking" {
  source = "./child"
  count  = 2
}
module "whole" {
  source    = "./child"
  providers = { random.west = random }
  depends_on = []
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
                main.tf:1 error at «"modules/child"»: `modules/child` is not a module source
                  help: a local path starts with `./` or `../`, and a registry address is `NAMESPACE/NAME/SYSTEM`
                  fix: Change to "./modules/child"
                main.tf:3 error at «module "lacking"»: `module.lacking` needs the provider configuration `random.west` in its `providers`
                  child/main.tf:3: it is asked for here
                main.tf:5 error at «count»: `module.lacking` configures a provider itself, so it cannot take `count`
                  child/main.tf:6: the configuration
            "#]],
        );
    }
}
