//! Where the state is kept: the `backend` and `cloud` blocks of a root.

use super::root::{Role, role_of};
use super::{duplicate_declaration, type_mismatch};
use crate::eval::{Evaluator, Inputs};
use crate::rules::schema::{conflicting_arguments, unknown_argument, unknown_block, unknown_type};
use crate::rules::written::{is_in_override_file, is_surely_set};
use crate::rules::{Diagnostic, Severity, Source};
use crate::schema::{BlockSchema, language};
use crate::syntax::{Block, Item, Name};
use crate::value::convert;

/// Terraform dropped these in 1.3.
const DROPPED: [&str; 5] = ["artifactory", "etcd", "etcdv3", "manta", "swift"];

/// A `backend` or `cloud` block, with the `terraform` block that holds it.
struct Storage<'a> {
    block: &'a Block,
    settings: &'a Block,
    is_override: bool,
}

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let mut all = Vec::new();
    for settings in source.module.unnamed_blocks_of("terraform") {
        let is_override = is_in_override_file(source.module, settings);
        let blocks = settings.body.blocks().filter(|block| matches!(block.kind.name.as_str(), "backend" | "cloud"));
        all.extend(blocks.map(|block| Storage { block, settings, is_override }));
    }
    found.extend(all.windows(2).filter_map(|pair| check_pair(&pair[0], &pair[1])));
    // An override replaces the blocks before it, and Terraform ignores those of a child module.
    let in_force = &all[all.iter().rposition(|storage| storage.is_override).unwrap_or(0)..];
    for Storage { block, .. } in in_force.iter().filter(|_| role_of(source) != Role::Child) {
        found.extend(check_workspaces(block));
        if block.kind.name == "backend" {
            check_backend(source, block, found);
        }
    }
}

fn check_pair(first: &Storage, second: &Storage) -> Option<Diagnostic> {
    let (kind, header) = (&second.block.kind.name, second.block.header());
    let is_same_kind = first.block.kind.name == *kind;
    let replaces = second.is_override && (!is_same_kind || first.block.span.file != second.block.span.file);
    // Two of a kind in one `terraform` block are left to `block-count`.
    if replaces || is_same_kind && first.settings.span == second.settings.span {
        return None;
    }
    let diagnostic = match is_same_kind {
        true => {
            Diagnostic::new(&duplicate_declaration::RULE, header, format!("a module can have only one `{kind}` block"))
        }
        false => Diagnostic::new(
            &conflicting_arguments::RULE,
            header,
            "a module can have a `backend` or a `cloud` block, not both",
        ),
    };
    Some(diagnostic.related(first.block.header(), "the first is here"))
}

fn check_workspaces(storage: &Block) -> Option<Diagnostic> {
    let workspaces = &storage.body.blocks_of("workspaces").next()?.body;
    workspaces.attribute("name")?.value.as_str().filter(|name| !name.is_empty())?;
    let mut rivals = ["tags", "prefix"].into_iter().filter_map(|name| workspaces.attribute(name));
    let rival = &rivals.find(|rival| is_surely_set(&rival.value))?.name;
    let message = format!("`{}` cannot be set together with `name`", rival.name);
    Some(Diagnostic::new(&conflicting_arguments::RULE, rival.span, message))
}

fn check_backend(source: &Source, backend: &Block, found: &mut Vec<Diagnostic>) {
    let Some(label) = backend.labels.first() else { return };
    let known = &language::configuration().blocks["terraform"].block.blocks["backend"].bodies_by_label;
    if let Some(schema) = known.get(&label.name) {
        let owner = format!("the `{}` backend", label.name);
        return found.extend(backend.body.items.iter().filter_map(|item| check_item(source, &owner, schema, item)));
    }
    let (name, span) = (label.name.as_str(), label.name_span);
    let unknown = Diagnostic::new(&unknown_type::RULE, span, format!("there is no backend `{name}`"));
    found.push(match name {
        "cloud" => unknown.help("write `cloud { ... }` in place of this block"),
        _ if DROPPED.contains(&name) => {
            unknown.help("Terraform 1.2 was the last to have it").at_most(Severity::Warning)
        }
        _ => unknown.suggest(span, source.nearest(name, known.keys().map(Name::as_str))),
    });
}

fn check_item(source: &Source, owner: &str, schema: &BlockSchema, item: &Item) -> Option<Diagnostic> {
    let (name, span) = (&item.name().name, item.name().span);
    let unknown = match (item, schema.attributes.get(name), schema.blocks.contains_key(name)) {
        (Item::Attribute(argument), Some(described), _) => {
            let value = Evaluator::new(source.snapshot, source.linked, Inputs::Opaque).constant(argument);
            let error = convert(&value, &described.ty).err()?;
            return Some(type_mismatch::wrong_type(name, argument.value.span, error));
        }
        (Item::Block(_), _, true) => return None,
        (Item::Attribute(_), _, true) => {
            let message = format!("`{name}` is a block of {owner}, not an argument");
            return Some(Diagnostic::new(&unknown_argument::RULE, span, message));
        }
        (Item::Block(_), Some(_), _) => {
            let message = format!("`{name}` is an argument of {owner}, not a block\nwrite it as `{name} = {{ ... }}`");
            return Some(Diagnostic::new(&unknown_block::RULE, span, message));
        }
        (Item::Attribute(_), ..) => {
            Diagnostic::new(&unknown_argument::RULE, span, format!("{owner} has no argument `{name}`"))
        }
        (Item::Block(_), ..) => Diagnostic::new(&unknown_block::RULE, span, format!("{owner} takes no `{name}` block")),
    };
    // Backends gain and lose arguments from one release to the next, so only a near miss is sure.
    Some(match source.nearest(name, schema.attributes.keys().chain(schema.blocks.keys()).map(Name::as_str)) {
        None => unknown.at_most(Severity::Warning),
        meant => unknown.suggest(span, meant),
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn checks_the_type_and_the_arguments() {
        check_all(
            r#"
terraform {
  backend "s3" {
    buckt    = "state"
    colour   = "blue"
    encrypt  = "yes"
    role_arn = "arn:aws:iam::123456789012:role/state"
    assume_role { role_arn = "arn:aws:iam::123456789012:role/state" }
  }
}
#- misspelt/main.tf
terraform {
  backend "azure" {}
}
#- dropped/main.tf
terraform {
  backend "swift" {}
}
#- both/main.tf
terraform {
  backend "local" {}
  cloud {
    workspaces {
      name = "web"
      tags = ["web"]
    }
  }
}
"#,
            expect![[r#"
                main.tf:3 error at «buckt»: the `s3` backend has no argument `buckt`
                  help: did you mean `bucket`?
                  fix: Change to `bucket`
                main.tf:4 warning at «colour»: the `s3` backend has no argument `colour`
                main.tf:5 error at «"yes"»: wrong type for `encrypt`: expected a bool, found a string other than "true" or "false"
                main.tf:7 error at «assume_role»: `assume_role` is an argument of the `s3` backend, not a block
                  help: write it as `assume_role = { ... }`
                misspelt/main.tf:2 error at «azure»: there is no backend `azure`
                  help: did you mean `azurerm`?
                  fix: Change to `azurerm`
                dropped/main.tf:2 warning at «swift»: there is no backend `swift`
                  help: Terraform 1.2 was the last to have it
                both/main.tf:3 error at «cloud»: a module can have a `backend` or a `cloud` block, not both
                  both/main.tf:2: the first is here
                both/main.tf:6 error at «tags»: `tags` cannot be set together with `name`
            "#]],
        );
    }

    #[test]
    fn a_replaced_backend_and_that_of_a_child_are_not_read() {
        check_all(
            r#"
terraform {
  backend "placeholder" {}
}
module "child" { source = "./child" }
#- override.tf
terraform {
  cloud {}
}
#- child/main.tf
terraform {
  backend "placeholder" {}
}
"#,
            expect![""],
        );
    }
}
