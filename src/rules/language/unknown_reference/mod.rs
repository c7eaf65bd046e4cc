//! Reports a reference to something that is not declared, or not available where it stands.

mod declaring;
pub(super) mod placement;

use std::mem::discriminant;

use crate::module::{Availability, Module, Reference, Requirement, SourceFile, Symbol, Target, members_of};
use crate::rules::{Diagnostic, Fix, Severity, Source, releases, terragrunt};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Block, ExprKind, Item, Span, TextEdit, quote};

rule!("unknown-reference", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    releases::encryption::check_references(source, &RULE, found);
    terragrunt::check_references(source, &RULE, found);
    for (file, body) in &source.focus.files {
        body.blocks().for_each(|block| check_block(source, file, block, found));
    }

    fn check_block(source: &Source, file: &SourceFile, block: &Block, found: &mut Vec<Diagnostic>) {
        for item in &block.body.items {
            for reference in file.references_in(item.span()).iter().filter(|it| is_checked(file, block, it)) {
                let Some(finding) = check_reference(source, block, item, reference) else { continue };
                // Terraform never evaluates a provider configuration that nothing uses.
                found.push(if is_unused_alias(source.module, block) {
                    finding.at_most(Severity::Warning)
                } else {
                    finding
                });
            }
        }
    }

    fn is_unused_alias(module: &Module, block: &Block) -> bool {
        Symbol::declared_by(block)
            .is_some_and(|it| matches!(it, Symbol::Provider { alias: Some(_), .. }) && !module.reads(&it))
    }
    for attribute in source.given_values() {
        attribute.value.walk(&mut |expr, bound| {
            if expr.as_free_reference(bound).is_some() {
                found.push(Diagnostic::new(&RULE, expr.span, "a value file cannot refer to anything"));
            }
            !matches!(expr.kind, ExprKind::Unparsed(_))
        });
    }
}

/// For a reference in an argument that is read before anything is evaluated.
pub(super) fn in_constant(argument: &str, reference: Span) -> Diagnostic {
    Diagnostic::new(&RULE, reference, placement::constant_refusal(argument))
}

fn is_checked(file: &SourceFile, top: &Block, reference: &Reference) -> bool {
    // JSON shows neither which strings are literal nor which properties are `dynamic` blocks.
    let is_doubtful_json = file.is_json()
        && (matches!(top.kind.name.as_str(), "terraform" | "variable")
            || matches!(reference.symbol(), Some(Symbol::Resource { name, .. }) if name == "key" || name == "value"));
    matches!(reference.usage, Usage::Value | Usage::References | Usage::Provider)
        && !reference.salvaged
        && !is_doubtful_json
}

fn check_reference(source: &Source, top: &Block, item: &Item, reference: &Reference) -> Option<Diagnostic> {
    match &reference.target {
        Target::Bound(_) | Target::Run(_) => None,
        _ if let Some(message) = placement::refusal(source.module, top, item, reference) => {
            Some(Diagnostic::new(&RULE, reference.span, message))
        }
        Target::Symbol(symbol)
            if source.module.declaration(symbol).is_some() || source.module.may_hide(symbol.name()) =>
        {
            None
        }
        Target::Symbol(Symbol::Provider { name, alias }) => {
            undeclared_alias(source.module, reference, name, alias.as_ref()?)
        }
        Target::Symbol(symbol) => Some(undeclared(source, top, reference, symbol)),
        Target::Context(name) => out_of_place(source.module, top, reference, name),
        Target::Incomplete(name) => Some(incomplete(reference, name)),
    }
}

fn undeclared(source: &Source, top: &Block, reference: &Reference, symbol: &Symbol) -> Diagnostic {
    let module = source.module;
    if let Symbol::Resource { kind, type_name, name } = symbol {
        let diagnostic =
            Diagnostic::new(&RULE, reference.span, format!("{} `{symbol}` is not declared", symbol.noun()));
        let as_data = Symbol::Resource { kind: TypeKind::Data, type_name: type_name.clone(), name: name.clone() };
        if *kind == TypeKind::Resource && module.declaration(&as_data).is_some() {
            return diagnostic.suggest(reference.span, Some(&as_data.to_string()));
        }
        let declared = module.declarations.iter().map(|declaration| &declaration.symbol);
        let resources =
            declared.take_while(|_| source.may_suggest()).filter(|it| matches!(it, Symbol::Resource { .. }));
        let addresses: Vec<String> = resources.map(Symbol::to_string).collect();
        let closest = source.nearest(&symbol.to_string(), addresses.iter().map(String::as_str));
        return diagnostic.suggest(reference.span, closest);
    }
    let name = symbol.name();
    Diagnostic::new(&RULE, reference.name_span, format!("{} `{name}` is not declared", symbol.noun()))
        .suggest(reference.name_span, nearest_declared(source, module, symbol))
        .fix(source.may_suggest().then(|| declaring::fix(source, top, symbol)).flatten())
}

/// The declared name that `symbol` likely misspells. Only those of the same kind and type are candidates.
pub(super) fn nearest_declared<'m>(source: &Source, module: &'m Module, symbol: &Symbol) -> Option<&'m str> {
    let declared = module.declarations.iter().map(|declaration| &declaration.symbol);
    let alike = declared.filter(|other| have_same_kind_and_type(symbol, other));
    source.nearest(symbol.name(), alike.map(|other| other.name().as_str()))
}

fn have_same_kind_and_type(left: &Symbol, right: &Symbol) -> bool {
    match (left, right) {
        (
            Symbol::Resource { kind, type_name, .. },
            Symbol::Resource { kind: other_kind, type_name: other_type, .. },
        ) => kind == other_kind && type_name == other_type,
        (Symbol::Stack { kind, type_name, .. }, Symbol::Stack { kind: other_kind, type_name: other_type, .. }) => {
            kind == other_kind && type_name == other_type
        }
        _ => discriminant(left) == discriminant(right),
    }
}

/// Only a warning: a caller may pass a configuration that the module does not announce.
fn undeclared_alias(module: &Module, reference: &Reference, name: &str, alias: &str) -> Option<Diagnostic> {
    let mut announced = module.requirements.get(name).into_iter().flat_map(Requirement::aliases);
    let is_announced = announced.any(|(other, _)| other.local_name == name && other.alias.as_deref() == Some(alias));
    let message = format!("provider `{name}` has no configuration with the alias `{alias}`");
    (!is_announced).then(|| Diagnostic::new(&RULE, reference.span, message).at_most(Severity::Warning))
}

fn out_of_place(module: &Module, top: &Block, reference: &Reference, name: &str) -> Option<Diagnostic> {
    let message = match (module.availability(name, top, reference.span), members_of(name)) {
        (Availability::Only(place), _) => format!("`{name}` is only available {place}"),
        (_, [example, ..]) if reference.key.is_some() || reference.member.is_none() => {
            format!("`{name}` must be followed by a name, as in `{name}.{example}`")
        }
        _ => return None,
    };
    Some(Diagnostic::new(&RULE, reference.span, message))
}

pub(super) fn incomplete(reference: &Reference, name: &str) -> Diagnostic {
    let form = match (name, Symbol::type_kind(name)) {
        ("var" | "local" | "module", _) => "NAME",
        (_, Some(_)) => "TYPE.NAME",
        _ => {
            let as_string =
                Fix::new(format!("Change to {}", quote(name)), [TextEdit::replace(reference.span, quote(name))]);
            return Diagnostic::new(&RULE, reference.span, format!("nothing is named `{name}` here"))
                .help("a string needs quotes, a variable `var.` and a local value `local.`")
                .fix(reference.key.is_none().then_some(as_string));
        }
    };
    Diagnostic::new(&RULE, reference.span, format!("`{name}` must be followed by a name, as in `{name}.{form}`"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn suggests_and_declares() {
        check(
            &RULE,
            r#"
variable "region" {}
data "terraform_remote_state" "net" { backend = "local" }
output "all" {
  value = [var.regoin, local.size, terraform_remote_state.net.outputs, module.absent.id, plain, var]
}
"#,
            expect![[r#"
                main.tf:4 error at «regoin»: variable `regoin` is not declared
                  help: did you mean `region`?
                  fix: Change to `region`
                  fix: Declare variable `regoin`
                main.tf:4 error at «size»: local value `size` is not declared
                  fix: Declare local value `size`
                main.tf:4 error at «terraform_remote_state.net»: resource `terraform_remote_state.net` is not declared
                  help: did you mean `data.terraform_remote_state.net`?
                  fix: Change to `data.terraform_remote_state.net`
                main.tf:4 error at «absent»: module call `absent` is not declared
                main.tf:4 error at «plain»: nothing is named `plain` here
                  help: a string needs quotes, a variable `var.` and a local value `local.`
                  fix: Change to "plain"
                main.tf:4 error at «var»: `var` must be followed by a name, as in `var.NAME`
            "#]],
        );
    }

    #[test]
    fn each_count_and_self_need_their_block() {
        check(
            &RULE,
            r#"
resource "terraform_data" "a" {
  for_each = toset([each.key])
  input    = [each.value, count.index, self.id]
  provisioner "local-exec" { command = "echo ${self.id}" }
  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "No id."
    }
  }
}
"#,
            expect![[r#"
                main.tf:2 error at «each»: `each` is only available in a block that has `for_each`
                main.tf:3 error at «count»: `count` is only available in a block that has `count`
                main.tf:3 error at «self»: `self` is only available in `provisioner`, `connection` and `postcondition` blocks
            "#]],
        );
    }

    #[test]
    fn bound_names_and_addresses_are_not_references() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.west] }
  }
}
variable "ports" { type = list(number) }
resource "aws_security_group" "web" {
  provider = aws.west
  name     = "%{for port in var.ports}${port}%{endfor}"
  dynamic "ingress" {
    for_each = [for var in var.ports : var]
    iterator = rule
    content { from_port = rule.value }
  }
  lifecycle { ignore_changes = [tags, ingress] }
}
moved {
  from = aws_security_group.old
  to   = aws_security_group.web
}
"#,
            expect![""],
        );
    }

    #[test]
    fn a_provider_configuration_that_nothing_uses_gets_a_warning() {
        crate::rules::testing::check_all(
            r#"
provider "acme" {
  alias = "idle"
  token = var.absent
}
provider "acme" {
  alias = "busy"
  token = var.absent
}
resource "acme_thing" "main" { provider = acme.busy }
"#,
            expect![[r#"
                main.tf:3 warning at «absent»: variable `absent` is not declared
                  fix: Declare variable `absent`
                main.tf:7 error at «absent»: variable `absent` is not declared
                  fix: Declare variable `absent`
            "#]],
        );
    }

    #[test]
    fn the_type_given_to_convert_holds_no_references_or_calls() {
        crate::rules::testing::check_all(
            r#"
output "simple" { value = convert("1", number) }
output "compound" { value = core::convert({ a = [] }, object({ a = list(string), b = optional(bool, true) })) }
output "value" { value = convert(number, string) }
output "type" { value = convert("1", numbr) }
"#,
            expect![[r#"
                main.tf:3 error at «number»: nothing is named `number` here
                  help: a string needs quotes, a variable `var.` and a local value `local.`
                  fix: Change to "number"
                main.tf:4 error at «numbr»: `numbr` is not a type
                  help: the simple types are `string`, `number`, `bool` and `any`
            "#]],
        );
    }

    #[test]
    fn an_alias_is_announced_only_by_its_whole_name() {
        crate::rules::testing::check_all(
            r#"
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.west2, /* aws.old, */ aws . east] }
  }
}
data "aws_region" "prefix" { provider = aws.west }
data "aws_region" "commented" { provider = aws.old }
data "aws_region" "whole" { provider = aws.west2 }
data "aws_region" "spaced" { provider = aws.east }
"#,
            expect![[r#"
                main.tf:6 warning at «aws.west»: provider `aws` has no configuration with the alias `west`
                main.tf:7 warning at «aws.old»: provider `aws` has no configuration with the alias `old`
            "#]],
        );
    }
}
