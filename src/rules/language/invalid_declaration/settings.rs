//! The `terraform` block: the versions and providers that a module asks for.

use rustc_hash::FxHashSet;

use super::{RULE, check_constraints};
use crate::module::{Module, ProviderName, Requirement, non_constant_parts};
use crate::rules::written::{is_in_override_file, stated_address};
use crate::rules::{Diagnostic, Severity};
use crate::schema::{Address, Constraints, check_local_name};
use crate::syntax::{Attribute, Block, Expr, ExprKind, Item, ObjectItem, Span};

pub(super) fn check(module: &Module, found: &mut Vec<Diagnostic>) {
    found.extend(check_second_requirements(module));
    module.requirements.values().for_each(|requirement| check_requirement(requirement, found));
    let mut with_metadata = FxHashSet::default();
    for item in module.unnamed_blocks_of("terraform").flat_map(|settings| &settings.body.items) {
        match (item, item.name().name.as_str()) {
            (Item::Attribute(required), "required_version") => found.extend(check_required_version(&required.value)),
            (Item::Attribute(experiments), "experiments") => found.push(refuse_experiments(module, experiments)),
            (Item::Block(store), "state_store") => {
                found.push(Diagnostic::new(&RULE, store.header(), "only a development build takes `state_store`"));
            }
            (Item::Block(required), "required_providers") => found.extend(required.body.blocks().map(|entry| {
                let message =
                    format!("a provider requirement is an argument\nwrite it as `{} = {{ ... }}`", entry.kind.name);
                Diagnostic::new(&RULE, entry.kind.span, message)
            })),
            (Item::Block(metadata), "provider_meta") if let Some(label) = metadata.labels.first() => {
                found.extend(check_provider_name(&label.name, label.name_span));
                found.extend(check_metadata(metadata));
                if !with_metadata.insert(&label.name) && !is_in_override_file(module, metadata) {
                    let message = format!("provider `{}` already has a `provider_meta` block", label.name);
                    found.push(Diagnostic::new(&RULE, metadata.header(), message));
                }
            }
            _ => {}
        }
    }
}

pub(super) fn check_provider_name(name: &str, span: Span) -> Option<Diagnostic> {
    check_local_name(name).err().map(|error| Diagnostic::new(&RULE, span, error.to_string()))
}

pub(super) fn check_provider_constraints(written: &Expr) -> Option<Diagnostic> {
    check_constraints(written).or_else(|| {
        let error = Constraints::parse_for_provider(written.as_str()?).err()?;
        Some(Diagnostic::new(&RULE, written.span, error.to_string()))
    })
}

fn check_required_version(written: &Expr) -> Option<Diagnostic> {
    let message = match &written.kind {
        ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Bool(_) => {
            "a version constraint is a string, such as `\">= 1.9\"`"
        }
        ExprKind::String(text) if Constraints::parse(text).is_ok_and(|parsed| parsed.names_prerelease()) => {
            "`required_version` cannot name a prerelease\na prerelease meets the constraints of its release"
        }
        _ => return check_constraints(written),
    };
    Some(Diagnostic::new(&RULE, written.span, message))
}

fn refuse_experiments(module: &Module, experiments: &Attribute) -> Diagnostic {
    let refusal = Diagnostic::new(&RULE, experiments.name.span, "only a development build takes `experiments`");
    match module.text(experiments.value.span).contains("module_variable_optional_attrs") {
        true => refusal.help("`optional` has needed none since Terraform 1.3").at_most(Severity::Warning),
        false => refusal,
    }
}

fn check_metadata(metadata: &Block) -> impl Iterator<Item = Diagnostic> {
    let parts = metadata.body.attributes().flat_map(|argument| non_constant_parts(&argument.value));
    parts.map(|part| Diagnostic::new(&RULE, part.span, "`provider_meta` takes only constants"))
}

fn check_second_requirements(module: &Module) -> Option<Diagnostic> {
    let settings = module.unnamed_blocks_of("terraform").filter(|settings| !is_in_override_file(module, settings));
    let mut lists = settings.filter_map(|terraform| terraform.body.blocks_of("required_providers").next());
    let (first, second) = (lists.next()?, lists.next()?);
    let diagnostic = Diagnostic::new(&RULE, second.header(), "a module can have only one `required_providers` block");
    Some(diagnostic.related(first.header(), "the first is here"))
}

fn check_requirement(requirement: &Requirement, found: &mut Vec<Diagnostic>) {
    let Attribute { name, value, .. } = &*requirement.entry;
    match &value.kind {
        ExprKind::Object(fields) => {
            found.extend(check_provider_name(&name.name, name.span));
            found.extend(fields.iter().filter_map(|field| check_field(requirement, field)));
        }
        // This is the legacy form, in which the value is the version and the name may have capitals.
        ExprKind::String(_) | ExprKind::Number(_) => {
            found.extend(check_provider_name(&name.name.to_lowercase(), name.span));
            found.extend(check_provider_constraints(value));
        }
        _ if may_be_constant_text(value) => {}
        _ => found.push(Diagnostic::new(
            &RULE,
            value.span,
            "a provider requirement is an object with `source` and `version`",
        )),
    }
}

fn check_field(requirement: &Requirement, ObjectItem { key, value }: &ObjectItem) -> Option<Diagnostic> {
    let refuse = |span, message: String| Some(Diagnostic::new(&RULE, span, message));
    match key.as_str()?.as_str() {
        name @ ("source" | "version") if !may_be_constant_text(value) => {
            refuse(value.span, format!("`{name}` must be a literal string"))
        }
        "source" => refuse(value.span, Address::parse(value.as_str()?).err()?.to_string()),
        "version" if stated_address(requirement).is_some_and(|address| address.is_built_in()) => {
            refuse(key.span, "the built-in provider has no version".into())
        }
        "version" => check_provider_constraints(value),
        "configuration_aliases" => check_aliases(requirement, value),
        "//" => None,
        name => refuse(
            key.span,
            format!("a provider requirement takes `source`, `version` and `configuration_aliases`, not `{name}`"),
        ),
    }
}

fn may_be_constant_text(value: &Expr) -> bool {
    match value.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Tuple(_) | ExprKind::Object(_) => false,
        _ => non_constant_parts(value).is_empty(),
    }
}

fn check_aliases(requirement: &Requirement, list: &Expr) -> Option<Diagnostic> {
    let local_name = &requirement.entry.name.name;
    let is_own = |alias: &Expr| match alias.kind {
        ExprKind::Unparsed(_) => true,
        _ => ProviderName::written_as(alias).is_some_and(|name| name.local_name == *local_name),
    };
    let span = match &list.kind {
        ExprKind::Tuple(aliases) => aliases.iter().find(|alias| !is_own(alias))?.span,
        ExprKind::Unparsed(_) => return None,
        _ => list.span,
    };
    let message = format!("`configuration_aliases` lists configurations of this provider, as in `[{local_name}.west]`");
    Some(Diagnostic::new(&RULE, span, message))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_faulty_requirements_and_experiments() {
        crate::rules::testing::check_all(
            r#"
terraform {
  required_version = ">= 1.9.0-beta1"
  required_providers {
    random = { source = "hashicorp/random", verison = "3" }
    my_tls = { source = "hashicorp/terraform-provider-tls", version = "v4.0.0" }
    aws    = { version = var.wanted, configuration_aliases = [google.west] }
    local  = ["2.0"]
    null { source = "hashicorp/null" }
  }
}
terraform {
  experiments = [module_variable_optional_attrs]
  required_providers {}
  state_store "acme_store" {}
}
"#,
            expect![[r#"
                main.tf:2 error at «">= 1.9.0-beta1"»: `required_version` cannot name a prerelease
                  help: a prerelease meets the constraints of its release
                main.tf:4 error at «verison»: a provider requirement takes `source`, `version` and `configuration_aliases`, not `verison`
                main.tf:5 error at «my_tls»: `my_tls` cannot be the name of a provider: it contains `_`
                main.tf:5 error at «"hashicorp/terraform-provider-tls"»: `hashicorp/terraform-provider-tls` is not a provider source such as `hashicorp/aws`: its last part must not start with `terraform-`
                main.tf:5 error at «"v4.0.0"»: `v4.0.0` is not a provider version such as `1.2.0`
                main.tf:6 error at «var.wanted»: `version` must be a literal string
                main.tf:6 error at «google.west»: `configuration_aliases` lists configurations of this provider, as in `[aws.west]`
                main.tf:7 error at «["2.0"]»: a provider requirement is an object with `source` and `version`
                main.tf:8 error at «null»: a provider requirement is an argument
                  help: write it as `null = { ... }`
                main.tf:12 warning at «experiments»: only a development build takes `experiments`
                  help: `optional` has needed none since Terraform 1.3
                main.tf:13 error at «required_providers»: a module can have only one `required_providers` block
                  main.tf:3: the first is here
                main.tf:14 error at «state_store "acme_store"»: only a development build takes `state_store`
            "#]],
        );
    }
}
