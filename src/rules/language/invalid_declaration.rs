//! Reports declarations that Terraform refuses before it evaluates anything.

use crate::eval::type_constraint;
use crate::module::{Declaration, Requirement, Symbol, local_source};
use crate::rules::{Diagnostic, Source};
use crate::schema::{Address, Constraints};
use crate::syntax::{Expr, ExprKind, is_identifier};

rule!("invalid-declaration", Error, written: check);

/// A `module` block has other uses for these.
pub const RESERVED_VARIABLES: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for declaration in &module.declarations {
        found.extend(check_name(declaration));
        match declaration.symbol {
            Symbol::Variable(_) => found.extend(check_type(declaration)),
            Symbol::Call(_) => found.extend(check_call_version(declaration)),
            _ => {}
        }
    }
    found.extend(module.requirements.values().flat_map(check_requirement));
    let required_versions =
        module.unnamed_blocks_of("terraform").filter_map(|block| block.body.attribute("required_version"));
    found.extend(required_versions.filter_map(|required| check_constraints(&required.value)));
    for (span, symbol) in module.stray_overrides.iter().filter(|(_, symbol)| !module.may_hide(symbol.name())) {
        found.push(Diagnostic::new(
            &RULE,
            *span,
            format!("there is no {} `{}` to override", symbol.noun(), symbol.name()),
        ));
    }
}

fn check_name(declaration: &Declaration) -> Option<Diagnostic> {
    let (name, noun) = (declaration.symbol.name(), declaration.symbol.noun());
    if matches!(declaration.symbol, Symbol::Variable(_)) && RESERVED_VARIABLES.contains(&name.as_str()) {
        let message = format!("a variable cannot be named `{name}`, which has a meaning in `module` blocks");
        return Some(Diagnostic::new(&RULE, declaration.name_span, message));
    }
    (!is_identifier(name)).then(|| {
        Diagnostic::new(&RULE, declaration.name_span, format!("`{name}` is not a valid name for a {noun}"))
            .help("a name starts with a letter or `_`, and goes on with letters, digits, `_` and `-`")
    })
}

fn check_type(variable: &Declaration) -> Option<Diagnostic> {
    let ty = &variable.argument("type")?.value;
    let fault = type_constraint(ty).err().filter(|_| !matches!(ty.kind, ExprKind::Unparsed(_)))?;
    Some(Diagnostic::new(&RULE, fault.span, fault.message))
}

fn check_call_version(call: &Declaration) -> Option<Diagnostic> {
    let version = call.argument("version")?;
    if local_source("".as_ref(), call.argument("source")?.value.as_str()?).is_some() && version.value.as_str().is_some()
    {
        return Some(Diagnostic::new(&RULE, version.name.span, "a module from a local path cannot have a `version`"));
    }
    check_constraints(&version.value)
}

fn check_requirement(requirement: &Requirement) -> impl Iterator<Item = Diagnostic> {
    let address = requirement.source().and_then(|source| {
        let error = Address::parse(source.as_str()?).err()?;
        Some(Diagnostic::new(&RULE, source.span, error.to_string()))
    });
    address.into_iter().chain(requirement.version().and_then(check_constraints))
}

fn check_constraints(written: &Expr) -> Option<Diagnostic> {
    let error = Constraints::parse(written.as_str()?).err()?;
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
}
