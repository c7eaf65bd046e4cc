//! Reports declarations that Terraform refuses before it evaluates anything.

mod addresses;
mod calls;
mod meta_arguments;
mod overrides;

use crate::eval::type_constraint;
use crate::module::{Declaration, FileKind, Module, Requirement, Symbol};
use crate::rules::{Diagnostic, Source, releases};
use crate::schema::{Address, Constraints};
use crate::syntax::{Expr, ExprKind, is_identifier};

pub(super) use calls::missing_folder;

rule!("invalid-declaration", Error, written: check);

/// A `module` block has other uses for these.
pub const RESERVED_VARIABLES: [&str; 8] =
    ["count", "depends_on", "for_each", "lifecycle", "locals", "providers", "source", "version"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for declaration in &source.focus.declarations {
        found.extend(check_name(declaration));
        match declaration.symbol {
            Symbol::Variable(_) => {
                found.extend(check_type(declaration).into_iter().chain(check_null_default(declaration)))
            }
            Symbol::Output(_) => found.extend(check_type(declaration)),
            Symbol::Call(_) => calls::check(source, declaration, found),
            _ => {}
        }
    }
    calls::check_picks(source, found);
    overrides::check(source, found);
    meta_arguments::check(source, found);
    releases::enabled::check_beside_repetition(source, &RULE, found);
    releases::provider_instances::check_forms(source, &RULE, found);
    addresses::check(module, found);
    found.extend(check_second_requirements(module));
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

fn check_null_default(variable: &Declaration) -> Option<Diagnostic> {
    let default = variable
        .argument("default")
        .filter(|default| default.value.kind == ExprKind::Null && !variable.is_nullable())?;
    Some(Diagnostic::new(&RULE, default.value.span, "the default cannot be null, since `nullable` is false"))
}

fn check_second_requirements(module: &Module) -> Option<Diagnostic> {
    let settings = module
        .configuration_files()
        .filter(|file| file.kind == FileKind::Configuration)
        .flat_map(|file| file.body().blocks_of("terraform"));
    let mut lists = settings.filter_map(|terraform| terraform.body.blocks_of("required_providers").next());
    let (first, second) = (lists.next()?, lists.next()?);
    let diagnostic = Diagnostic::new(&RULE, second.header(), "a module can have only one `required_providers` block");
    Some(diagnostic.related(first.header(), "the first is here"))
}

fn check_requirement(requirement: &Requirement) -> impl Iterator<Item = Diagnostic> {
    let address = requirement.source().and_then(|source| {
        let error = Address::parse(source.as_str()?).err()?;
        Some(Diagnostic::new(&RULE, source.span, error.to_string()))
    });
    let fields = if let ExprKind::Object(items) = &requirement.entry.value.kind { items.as_slice() } else { &[] };
    let strays = fields.iter().filter_map(|field| {
        let name = field
            .key
            .as_str()
            .filter(|name| !["source", "version", "configuration_aliases", "//"].contains(&name.as_str()))?;
        let message =
            format!("a provider requirement takes `source`, `version` and `configuration_aliases`, not `{name}`");
        Some(Diagnostic::new(&RULE, field.key.span, message))
    });
    address.into_iter().chain(requirement.version().and_then(check_constraints)).chain(strays)
}

pub(super) fn check_constraints(written: &Expr) -> Option<Diagnostic> {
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

    #[test]
    fn reports_null_defaults_and_faulty_requirements() {
        crate::rules::testing::check_all(
            r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random", verison = "3" }
  }
}
terraform {
  required_providers {}
}
variable "name" {
  default  = null
  nullable = false
}
"#,
            expect![[r#"
                main.tf:3 error at «verison»: a provider requirement takes `source`, `version` and `configuration_aliases`, not `verison`
                main.tf:7 error at «required_providers»: a module can have only one `required_providers` block
                  main.tf:2: the first is here
                main.tf:10 error at «null»: the default cannot be null, since `nullable` is false
            "#]],
        );
    }
}
