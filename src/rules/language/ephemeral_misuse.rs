//! Reports an ephemeral value where Terraform would have to save it.

use super::marks::{self, Extent, Mark};
use super::root::{Role, role_of};
use crate::module::{Declaration, Module, Reference, RepeatedBy, Symbol, repetition_of};
use crate::rules::written::intact_block;
use crate::rules::{Diagnostic, Fix, Severity, Source, edits};
use crate::schema::releases::Tool;
use crate::schema::{AttributeSchema, BlockSchema, TypeKind, language};
use crate::syntax::{Attribute, Block, Body, Expr, Item};

rule!("ephemeral-misuse", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    if !has_ephemeral_values(source) {
        return;
    }
    let role = role_of(source);
    for declaration in &source.focus.declarations {
        let Some(block) = declaration.block() else { continue };
        found.extend(check_repetition(source, block));
        match declaration.symbol {
            Symbol::Resource { kind: TypeKind::Resource | TypeKind::Data, .. } => {
                check_resource(source, declaration, found)
            }
            Symbol::Call(_) => check_call(source, declaration, block, found),
            Symbol::Output(_) => found.extend(check_output(source, role, declaration, block)),
            _ => {}
        }
    }
    found.extend(source.module.unnamed_blocks_of("import").filter_map(|import| check_repetition(source, import)));
}

/// Most modules have none, so this saves a search for each argument.
fn has_ephemeral_values(source: &Source) -> bool {
    let mut children = source.linked.children.values().map(|&child| &source.snapshot.get(child).module);
    let mut references = source.module.configuration_files().flat_map(|file| file.references());
    source.module.has_ephemeral_declarations()
        || children.any(|child| child.has_ephemeral_declarations())
        || references.any(Reference::reads_applying)
}

/// A finding on the value, if that is ephemeral.
fn refuse(source: &Source, value: &Expr, extent: Extent, message: impl FnOnce() -> String) -> Option<Diagnostic> {
    let origin = marks::origin(source, Mark::Ephemeral, value, extent)?;
    let mut diagnostic = Diagnostic::new(&RULE, value.span, message());
    if origin.span != value.span {
        diagnostic = diagnostic.related(origin.span, "this is ephemeral");
    }
    Some(if origin.is_certain { diagnostic } else { diagnostic.at_most(Severity::Warning) })
}

fn check_repetition(source: &Source, block: &Block) -> Option<Diagnostic> {
    let (by, argument) = repetition_of(block).filter(|_| block.kind.name != "provider")?;
    let is_instances = |reference: &Reference| {
        reference.span == argument.value.span
            && matches!(reference.symbol(), Some(Symbol::Resource { kind: TypeKind::Ephemeral, .. }))
    };
    // The values of a map may be ephemeral, but `validate` refuses the instances of an ephemeral resource.
    let is_refused_for_parts = source.module.references_in(argument.value.span).iter().any(is_instances);
    let extent = if is_refused_for_parts { Extent::AnyPart } else { Extent::Whole };
    let refusal = refuse(source, &argument.value, extent, || {
        format!("`{}` cannot take an ephemeral value, since the plan saves the instances", by.keyword())
    })?;
    // OpenTofu lets such a `count` pass, although it may differ between the plan and the apply.
    let releases = source.snapshot.releases_for(source.module.file(argument.span.file)?);
    let may_pass = by == RepeatedBy::Count && releases.may_be(Tool::OpenTofu);
    Some(if may_pass { refusal.at_most(Severity::Warning) } else { refusal })
}

fn check_resource(source: &Source, resource: &Declaration, found: &mut Vec<Diagnostic>) {
    let Some(block) = resource.block() else { return };
    let schema = source.linked.schema_of(block);
    let described = schema.as_ref().map(|schema| &*schema.block);
    let block = source.module.with_nested_blocks(block, described);
    let saved = Saved { source, is_data: block.kind.name == "data" };
    let meta = &language::configuration().blocks[&block.kind.name].block;
    let is_own = |item: &&Item| {
        let name = &item.name().name;
        name == "_" || !meta.attributes.contains_key(name) && !meta.blocks.contains_key(name)
    };
    let refused = block.body.items.iter().filter(is_own).flat_map(|item| saved.item(item, described));
    // No data source has a write-only argument, whatever its schema.
    match schema.as_ref().filter(|_| !saved.is_data) {
        Some(schema) => {
            let provider = source.linked.provider_of(&block).map(|provider| &**provider);
            found.extend(refused.filter_map(|refusal| refusal.resting_on(schema.confidence, provider)));
        }
        None => found.extend(refused),
    }
}

/// Looks for ephemeral values in what the state keeps of a resource.
struct Saved<'a, 's> {
    source: &'a Source<'s>,
    is_data: bool,
}

impl Saved<'_, '_> {
    fn body(&self, body: &Body, schema: Option<&BlockSchema>) -> Vec<Diagnostic> {
        body.items.iter().flat_map(|item| self.item(item, schema)).collect()
    }

    fn item(&self, item: &Item, schema: Option<&BlockSchema>) -> Vec<Diagnostic> {
        let nested = || schema.and_then(|schema| schema.block_named(item.effective_name())).map(|nested| nested.block);
        match item {
            Item::Attribute(argument) => Vec::from_iter(self.argument(argument, schema)),
            Item::Block(block) if block.kind.name == "_" => self.body(&block.body, schema),
            Item::Block(block) if block.kind.name == "dynamic" => self.dynamic(block, nested().as_deref()),
            Item::Block(block) => self.body(&block.body, nested().as_deref()),
        }
    }

    fn dynamic(&self, dynamic: &Block, schema: Option<&BlockSchema>) -> Vec<Diagnostic> {
        let collection = dynamic.body.attribute("for_each").and_then(|for_each| {
            let message = || "`for_each` cannot take an ephemeral value, since the state saves the blocks".to_owned();
            refuse(self.source, &for_each.value, Extent::Whole, message)
        });
        if let Some(refusal) = collection {
            return vec![refusal];
        }
        // The content counts only once the collection has an element.
        let in_content = dynamic.body.blocks_of("content").flat_map(|content| self.body(&content.body, schema));
        in_content.map(|refusal| refusal.at_most(Severity::Warning)).collect()
    }

    fn argument(&self, argument: &Attribute, schema: Option<&BlockSchema>) -> Option<Diagnostic> {
        let name = &argument.name.name;
        let described = |name: &str| schema?.attributes.get(name);
        if !self.is_data && described(name).is_none_or(has_write_only_part) {
            return None;
        }
        let refusal = refuse(self.source, &argument.value, Extent::AnyPart, || {
            format!("`{name}` is saved in the state, so it cannot take an ephemeral value")
        })?;
        let twin = format!("{name}_wo");
        Some(match described(&twin).is_some_and(|twin| twin.write_only) {
            true => refusal.help(format!("use the write-only argument `{twin}`")),
            false => refusal,
        })
    }
}

fn has_write_only_part(attribute: &AttributeSchema) -> bool {
    let mut fields = attribute.nested.iter().flat_map(|nested| nested.block.attributes.values());
    attribute.write_only || fields.any(has_write_only_part)
}

fn check_call(source: &Source, call: &Declaration, block: &Block, found: &mut Vec<Diagnostic>) {
    let Some(child) = source.snapshot.child(source.linked, call.symbol.name()) else { return };
    for argument in block.body.attributes() {
        let name = &argument.name.name;
        let variable = child.module.declaration(&Symbol::Variable(name.clone()));
        let Some(variable) = variable.filter(|variable| is_surely_saved(variable)) else { continue };
        let refusal = refuse(source, &argument.value, Extent::AnyPart, || {
            format!("variable `{name}` of `{}` needs `ephemeral = true` to take an ephemeral value", call.symbol)
        });
        found.extend(refusal.map(|refusal| refusal.related(variable.name_span, "the variable is declared here")));
    }
}

/// A syntax error may hide the flag of a variable or an output.
fn is_surely_saved(declaration: &Declaration) -> bool {
    !declaration.is_ephemeral() && intact_block(declaration).is_some()
}

fn check_output(source: &Source, role: Role, output: &Declaration, block: &Block) -> Option<Diagnostic> {
    let name = output.symbol.name();
    if output.is_ephemeral() {
        let severity = match role {
            Role::Child => return None,
            Role::Uncalled | Role::LikelyRoot => Severity::Warning,
            Role::Root => Severity::Error,
        };
        let message = format!("output `{name}` is ephemeral, so Terraform cannot run this module as a root");
        return Some(Diagnostic::new(&RULE, output.name_span, message).at_most(severity));
    }
    let value = output.argument("value").filter(|_| is_surely_saved(output))?;
    let refusal = refuse(source, &value.value, Extent::AnyPart, || {
        format!("output `{name}` is saved, so it cannot hold an ephemeral value")
    })?;
    Some(match role {
        Role::Child => refusal.fix(mark_as_ephemeral(source.module, block)),
        _ => refusal.help("only a child module can return one, in an output with `ephemeral = true`"),
    })
}

fn mark_as_ephemeral(module: &Module, output: &Block) -> Option<Fix> {
    let edits = edits::add_arguments(module, output, "ephemeral = true");
    output.body.attribute("ephemeral").is_none().then(|| Fix::new("Mark the output as ephemeral", edits))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_a_write_only_argument_takes_an_ephemeral_value() {
        check(
            &RULE,
            r#"
ephemeral "random_password" "db" { length = 16 }
locals { login = { name = "admin", password = ephemeral.random_password.db.result } }
resource "aws_db_instance" "saved" {
  username = local.login.name
  password = local.login.password
}
resource "aws_db_instance" "sent" {
  password_wo         = local.login.password
  password_wo_version = 1
}
resource "acme_thing" "undescribed" { secret = local.login.password }
data "acme_thing" "read" { secret = local.login.password }
resource "terraform_data" "each" {
  for_each = { admin = local.login }
  input    = each.value.password
}
"#,
            expect![[r#"
                main.tf:5 warning at «local.login.password»: `password` is saved in the state, so it cannot take an ephemeral value (assuming hashicorp/aws 6.46.0)
                  help: use the write-only argument `password_wo`
                  main.tf:2: this is ephemeral
                main.tf:12 error at «local.login.password»: `secret` is saved in the state, so it cannot take an ephemeral value
                  main.tf:2: this is ephemeral
                main.tf:15 warning at «each.value.password»: `input` is saved in the state, so it cannot take an ephemeral value
                  main.tf:2: this is ephemeral
            "#]],
        );
    }

    #[test]
    fn a_module_takes_and_returns_one_only_where_it_says_so() {
        check(
            &RULE,
            r#"
terraform {
  backend "local" {}
}
module "child" {
  source = "./child"
  plain  = terraform.applying
  token  = terraform.applying
}
output "passed" {
  value     = module.child.token
  ephemeral = true
}
resource "terraform_data" "counted" { for_each = toset([module.child.token]) }
#- child/main.tf
variable "plain" {}
variable "token" { ephemeral = true }
output "token" {
  value     = var.token
  ephemeral = true
}
output "header" { value = "Bearer ${var.token}" }
"#,
            expect![[r#"
                main.tf:6 error at «terraform.applying»: variable `plain` of `module.child` needs `ephemeral = true` to take an ephemeral value
                  child/main.tf:1: the variable is declared here
                main.tf:9 error at «passed»: output `passed` is ephemeral, so Terraform cannot run this module as a root
                main.tf:13 error at «toset([module.child.token])»: `for_each` cannot take an ephemeral value, since the plan saves the instances
                  main.tf:13: this is ephemeral
                child/main.tf:7 error at «"Bearer ${var.token}"»: output `header` is saved, so it cannot hold an ephemeral value
                  child/main.tf:7: this is ephemeral
                  fix: Mark the output as ephemeral
            "#]],
        );
    }
}
