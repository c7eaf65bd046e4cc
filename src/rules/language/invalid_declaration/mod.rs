//! Reports declarations that Terraform refuses before it evaluates anything.

mod calls;
mod imports;
mod meta_arguments;
mod moves;
mod overrides;
mod passing;
mod reserved;
mod settings;
mod triggers;

use rustc_hash::FxHashSet;

use super::{backends, common, provisioners};
use crate::eval::{Evaluator, type_constraint};
use crate::module::{Declaration, ProviderName, Symbol};
use crate::rules::{Diagnostic, Severity, Source, releases};
use crate::schema::Constraints;
use crate::syntax::{Expr, ExprKind, is_identifier};

pub(super) use calls::missing_folder;

rule!("invalid-declaration", Error, written: check, evaluated: check_instances);

/// A `module` block has other uses for these.
pub const RESERVED_VARIABLES: [&str; 10] =
    ["_", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for declaration in &source.focus.declarations {
        found.extend(check_name(declaration));
        match declaration.symbol {
            Symbol::Variable(_) => {
                found.extend(check_type(declaration));
                found.extend(check_null_default(declaration));
                found.extend(check_constant(declaration));
            }
            Symbol::Resource { .. } => found.extend(check_type_name(declaration)),
            Symbol::Provider { ref name, .. } => found.extend(check_provider(declaration, name)),
            Symbol::Output(_) => found.extend(check_type(declaration)),
            Symbol::Call(_) => {
                calls::check(source, declaration, found);
                passing::check(source, declaration, found);
            }
            _ => {}
        }
    }
    calls::check_picks(source, found);
    overrides::check(source, found);
    meta_arguments::check(source, found);
    releases::enabled::check_beside_repetition(source, &RULE, found);
    releases::provider_instances::check_forms(source, &RULE, found);
    moves::check(source, found);
    imports::check(source, found);
    reserved::check(source, found);
    settings::check(module, found);
    backends::check(source, found);
    provisioners::check(source, found);
    overrides::check_strays(module, found);
}

fn check_instances(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    if !evaluator.may_be_unused() {
        moves::check_instances(evaluator, found);
        imports::check_instances(evaluator, found);
    }
}

fn check_name(declaration: &Declaration) -> Option<Diagnostic> {
    let (name, noun) = (declaration.symbol.name(), declaration.symbol.noun());
    if matches!(declaration.symbol, Symbol::Variable(_)) && RESERVED_VARIABLES.contains(&name.as_str()) {
        let message = format!("a variable cannot be named `{name}`, which has a meaning in `module` blocks");
        return Some(Diagnostic::new(&RULE, declaration.name_span, message));
    }
    common::check_identifier(&RULE, name, declaration.name_span, noun)
}

/// Unless the block names its provider, the start of its type does.
fn check_type_name(resource: &Declaration) -> Option<Diagnostic> {
    let label = resource.block()?.labels.first()?;
    if !is_identifier(&label.name) {
        return Some(Diagnostic::new(
            &RULE,
            label.name_span,
            format!("`{}` is not a valid name for a type", label.name),
        ));
    }
    let implied = ProviderName::implied_by(&label.name).local_name.to_lowercase();
    settings::check_provider_name(&implied, label.name_span).filter(|_| resource.argument("provider").is_none())
}

fn check_provider(provider: &Declaration, local_name: &str) -> Option<Diagnostic> {
    settings::check_provider_name(local_name, provider.name_span)
        .or_else(|| settings::check_provider_constraints(&provider.argument("version")?.value))
}

fn check_type(declaration: &Declaration) -> Option<Diagnostic> {
    let ty = &declaration.argument("type")?.value;
    match type_constraint(ty) {
        _ if matches!(ty.kind, ExprKind::Unparsed(_)) => None,
        Err(fault) => Some(Diagnostic::new(&RULE, fault.span, fault.message)),
        Ok(_) => check_repeated_attributes(ty),
    }
}

/// Only a warning, since older releases take the last one.
fn check_repeated_attributes(ty: &Expr) -> Option<Diagnostic> {
    let mut repeated = None;
    ty.walk_with_types(&mut |part, _| {
        if let ExprKind::Call(call) = &part.kind
            && let [Expr { kind: ExprKind::Object(attributes), .. }] = &call.arguments[..]
        {
            let mut names = FxHashSet::default();
            let mut keys = attributes.iter().filter_map(|attribute| attribute.key.as_name());
            repeated = repeated.take().or_else(|| keys.find(|key| !names.insert(key.name.clone())));
        }
        true
    });
    let repeated = repeated?;
    let message = format!("this object type already has an attribute `{}`", repeated.name);
    Some(Diagnostic::new(&RULE, repeated.span, message).at_most(Severity::Warning))
}

fn check_constant(variable: &Declaration) -> Option<Diagnostic> {
    let flags = [("sensitive", variable.is_sensitive()), ("ephemeral", variable.is_ephemeral())];
    let (flag, _) = flags.into_iter().find(|&(_, is_set)| is_set && variable.is_constant())?;
    let message = format!("a `const` variable cannot be `{flag}`");
    Some(Diagnostic::new(&RULE, variable.name_span, message))
}

fn check_null_default(variable: &Declaration) -> Option<Diagnostic> {
    let default = variable
        .argument("default")
        .filter(|default| default.value.kind == ExprKind::Null && !variable.is_nullable())?;
    Some(Diagnostic::new(&RULE, default.value.span, "the default cannot be null, since `nullable` is false"))
}

pub(super) fn check_constraints(written: &Expr) -> Option<Diagnostic> {
    let text = written.as_str()?;
    if text.trim().is_empty() {
        return Some(Diagnostic::new(&RULE, written.span, "a version constraint cannot be empty"));
    }
    let error = Constraints::parse(text).err()?;
    Some(Diagnostic::new(&RULE, written.span, error.to_string()))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn reports_names_types_and_versions() {
        check(
            &RULE,
            r#"
terraform {
  required_version = ">= one"
  required_providers {
    aws = { source = "a/b/c/d", version = "~> 6.0" }
  }
}
variable "count" {}
variable "2nd" { type = strin }
module "local" {
  source  = "./absent"
  version = "1.0"
}
#- override.tf
output "absent" { value = 1 }
"#,
            expect![[r#"
                main.tf:2 error at «">= one"»: `one` is not a version such as `1.2.0`
                main.tf:4 error at «"a/b/c/d"»: `a/b/c/d` is not a provider source such as `hashicorp/aws`: it has more than three parts
                main.tf:7 error at «count»: a variable cannot be named `count`, which has a meaning in `module` blocks
                main.tf:8 error at «2nd»: `2nd` is not a valid name for a variable
                  help: a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`
                main.tf:8 error at «strin»: `strin` is not a type
                  help: the simple types are `string`, `number`, `bool` and `any`
                main.tf:11 error at «version»: a module from a local path cannot have a `version`
                override.tf:1 error at «absent»: there is no output `absent` to override
            "#]],
        );
    }

    #[test]
    fn reports_flags_that_contradict_each_other() {
        crate::rules::testing::check_all(
            r#"
variable "folder" {
  const     = true
  sensitive = true
}
variable "name" {
  default  = null
  nullable = false
}
"#,
            expect![[r#"
                main.tf:1 error at «folder»: a `const` variable cannot be `sensitive`
                main.tf:6 error at «null»: the default cannot be null, since `nullable` is false
            "#]],
        );
    }
}
