//! References that Terraform refuses where they stand, whether or not their target is declared.

use crate::module::{FileKind, InstanceKey, Module, Reference, Symbol, Target};
use crate::rules::language::provisioners;
use crate::schema::{TypeKind, Usage, language};
use crate::syntax::{Block, Item, Name};

/// `item` is the part of the top-level block that holds the reference.
pub(in crate::rules::language) fn refusal(
    module: &Module,
    top: &Block,
    item: &Item,
    reference: &Reference,
) -> Option<String> {
    if let Some(name) = constant_around(top, item, reference) {
        return Some(constant_refusal(name));
    }
    if let Some(declared) = reference.symbol().and_then(|symbol| module.declaration(symbol))
        && declared.is_for_query
        && reference.usage != Usage::Provider
        && module.file(top.span.file).is_some_and(|file| file.kind != FileKind::Query)
    {
        return Some(format!("`{}` is declared in a query file, which only `terraform query` reads", declared.symbol));
    }
    if provisioners::runs_on_destroy(top, item) && !survives_destroy(reference) {
        return Some(
            "a destroy-time provisioner and its connection can refer only to `self`, `count.index` and `each.key`\n\
             keep the value in an argument of the resource, and read it through `self`"
                .into(),
        );
    }
    let symbol = reference.symbol().filter(|symbol| matches!(symbol, Symbol::Resource { .. } | Symbol::Call(_)))?;
    if let Some(refusal) = refusal_of_resource(module, top, item, reference, symbol) {
        return Some(refusal);
    }
    if matches!(
        (top.kind.name.as_str(), item.name().name.as_str()),
        ("module", "source" | "version") | ("terraform", "backend" | "cloud")
    ) {
        return Some(format!("`{}` is needed at `init`, before `{symbol}` exists", item.name().name));
    }
    let (Symbol::Resource { kind, .. }, Some(declaration)) = (symbol, module.declaration(symbol)) else { return None };
    if *kind == TypeKind::Data
        && let Some(Item::Block(check)) = module.items_around(declaration.name_span).next()
        && check.kind.name == "check"
        && check.span != top.span
    {
        return Some(format!("`{symbol}` is available only inside its `check` block"));
    }
    let is_single = !declaration.needs_instance_key() && !declaration.block()?.body.damaged;
    (is_single && reference.key == Some(InstanceKey::Literal) && reference.usage != Usage::Provider)
        .then(|| format!("`{symbol}` has no `count` or `for_each`, so it takes no instance key"))
}

pub(super) fn constant_refusal(argument: &str) -> String {
    match argument {
        "default" => "a variable's default cannot refer to anything".into(),
        _ => format!("`{argument}` must be a constant, so it cannot refer to anything"),
    }
}

/// Actions have no value, and a resource cannot wait for itself in its `lifecycle`.
fn refusal_of_resource(
    module: &Module,
    top: &Block,
    item: &Item,
    reference: &Reference,
    symbol: &Symbol,
) -> Option<String> {
    let is_in_lifecycle = item.name().name == "lifecycle";
    if matches!(symbol, Symbol::Resource { kind: TypeKind::Action, .. }) {
        return (!is_in_lifecycle)
            .then(|| "an action can be named only in the `actions` of an `action_trigger`".into());
    }
    if !is_in_lifecycle || Symbol::declared_by(top).as_ref() != Some(symbol) {
        return None;
    }
    let place = &module.items_around(reference.span).nth(2)?.name().name;
    let advice = if place == "postcondition" { "\nread it through `self`" } else { "" };
    (place != "action_trigger").then(|| format!("`{symbol}` cannot refer to itself in its `{place}`{advice}"))
}

/// The name of the argument that holds the reference, if it has to be a constant.
fn constant_around<'a>(top: &Block, item: &'a Item, reference: &Reference) -> Option<&'a Name> {
    let outer = &language::configuration().blocks.get(&top.kind.name)?.block;
    let (schema, argument) = match item {
        Item::Attribute(argument) => (outer, argument),
        Item::Block(block) => (
            &outer.blocks.get(&block.kind.name).filter(|_| block.kind.name == "lifecycle")?.block,
            block.body.attributes().find(|argument| argument.span.contains(reference.span))?,
        ),
    };
    schema.attributes.get(&argument.name.name).filter(|described| described.constant).map(|_| &argument.name.name)
}

fn survives_destroy(reference: &Reference) -> bool {
    match &reference.target {
        Target::Context(name) => {
            name != "each" || reference.member.as_ref().is_none_or(|member| member.name != "value")
        }
        Target::Symbol(_) => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_references_that_their_place_forbids() {
        crate::rules::testing::check_all(
            r#"
variable "on" { default = true }
resource "terraform_data" "one" {
  for_each = toset(["a"])
  lifecycle { create_before_destroy = var.on }
  connection { host = each.value }
  provisioner "local-exec" {
    when    = destroy
    command = "${self.id} ${each.key} ${path.module} ${var.on}"
  }
  provisioner "local-exec" { command = var.on }
}
resource "terraform_data" "single" {}
module "chosen" { source = terraform_data.single.id }
check "file" {
  data "local_file" "scoped" { filename = "a" }
  assert {
    condition     = data.local_file.scoped.content != ""
    error_message = "Empty."
  }
}
output "all" {
  description = var.absent
  value       = [try(terraform_data.single[0].id, null), terraform_data.single[*].id, data.local_file.scoped.id]
}
"#,
            expect![[r#"
                main.tf:4 error at «var.on»: `create_before_destroy` must be a constant, so it cannot refer to anything
                main.tf:5 error at «each»: a destroy-time provisioner and its connection can refer only to `self`, `count.index` and `each.key`
                  help: keep the value in an argument of the resource, and read it through `self`
                main.tf:8 error at «var.on»: a destroy-time provisioner and its connection can refer only to `self`, `count.index` and `each.key`
                  help: keep the value in an argument of the resource, and read it through `self`
                main.tf:13 error at «terraform_data.single»: `source` is needed at `init`, before `terraform_data.single` exists
                main.tf:22 error at «var.absent»: `description` must be a constant, so it cannot refer to anything
                main.tf:23 error at «terraform_data.single»: `terraform_data.single` has no `count` or `for_each`, so it takes no instance key
                main.tf:23 error at «data.local_file.scoped»: `data.local_file.scoped` is available only inside its `check` block
            "#]],
        );
    }

    #[test]
    fn overridden_text_json_constants_and_broken_counts_cause_nothing() {
        crate::rules::testing::check_all(
            r#"
resource "terraform_data" "replaced" { input = absent(var.gone) }
resource "terraform_data" "typing" {
  count
}
module "typing" {
  source = "./child"
  count 2
}
output "both" { value = [terraform_data.typing[0].id, module.typing[0].list] }
module "typed" { source = "./child" }
output "first" { value = module.typed.list[0] }
#- override.tf
resource "terraform_data" "replaced" { input = 1 }
#- variables.tf.json
{ "variable": { "text": { "default": ["${upper([])} ${absent()}"], "description": "${var.gone}" } } }
#- child/main.tf
output "list" {
  type  = list(string)
  value = toset(["a"])
}
"#,
            expect![[r#"
                main.tf:3 error at «count»: expected `=` or `{` after `count`
                  help: an argument is `name = value`, and a block has its `{` on its first line
                main.tf:7 error at «2»: expected `=` or `{`, found a number
                  help: an argument is `name = value`, and a block has its `{` on its first line
            "#]],
        );
    }
}
