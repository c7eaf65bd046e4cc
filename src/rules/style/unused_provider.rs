//! Reports a required provider, or a configuration with an alias, that nothing uses.

use rustc_hash::FxHashSet;

use crate::module::{LinkedModule, Module, Reference, Snapshot, Symbol};
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::syntax::Name;

rule!("unused-provider", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    if module.may_hide_declarations() {
        return;
    }
    let references = module.files.iter().flat_map(|file| file.references()).filter_map(Reference::symbol);
    let named = FxHashSet::from_iter(references.filter(|symbol| matches!(symbol, Symbol::Provider { .. })));
    for declaration in &module.declarations {
        let symbol = &declaration.symbol;
        if matches!(symbol, Symbol::Provider { alias: Some(_), .. })
            && !named.contains(symbol)
            && !is_quoted(module, symbol)
        {
            let removal = Fix::new(format!("Remove `{symbol}`"), [edits::remove_item(module, declaration.item.span())]);
            let finding = Diagnostic::new(&RULE, declaration.name_span, format!("provider `{symbol}` is never used"));
            found.push(finding.help("keep it until the objects that it made are destroyed").fix(removal));
        }
    }
    for (name, requirement) in &module.requirements {
        let is_named = named.iter().any(|symbol| matches!(symbol, Symbol::Provider { name: used, .. } if used == name));
        if !is_named && !is_used(module, name) && !may_be_used_below(source.snapshot, source.linked, name) {
            let removal = Fix::new(format!("Remove `{name}`"), [edits::remove_item(module, requirement.entry.span)]);
            let message = format!("provider `{name}` is required but never used");
            found.push(Diagnostic::new(&RULE, requirement.entry.name.span, message).fix(removal));
        }
    }
}

/// `provider = "aws.west"` is no reference, but still works.
fn is_quoted(module: &Module, configuration: &Symbol) -> bool {
    let quoted = format!("\"{configuration}\"");
    module.files.iter().any(|file| file.tree.text.contains(&quoted))
}

fn is_used(module: &Module, local_name: &Name) -> bool {
    let (call, meta) = (format!("provider::{local_name}::"), Some(local_name));
    let mut metas = module.unnamed_blocks_of("terraform").flat_map(|block| block.body.blocks_of("provider_meta"));
    module.declarations.iter().any(|it| it.provider().is_some_and(|provider| provider.local_name == *local_name))
        || metas.any(|block| block.label(0) == meta)
        || module.files.iter().any(|file| file.tree.text.contains(&call))
}

/// A root often pins the providers of the modules that it calls.
fn may_be_used_below(snapshot: &Snapshot, linked: &LinkedModule, local_name: &Name) -> bool {
    let Some(wanted) = linked.providers.get(local_name) else { return true };
    snapshot.with_descendants(linked).any(|it| {
        let uses_it = it.id != linked.id && it.providers.values().any(|provider| provider.address == wanted.address);
        uses_it || !it.unlinked.is_empty()
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn functions_and_called_modules_are_users() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    aws    = { source = "hashicorp/aws" }
    null   = { source = "hashicorp/null" }
    random = { source = "hashicorp/random" }
    tls    = { source = "hashicorp/tls" }
  }
}
provider "tls" { alias = "spare" }
provider "tls" { alias = "keys" }
resource "tls_private_key" "a" {
  provider  = tls.keys
  algorithm = "RSA"
}
module "kid" { source = "./kid" }
output "arn" { value = provider::aws::trim_iam_role_path("a") }
#- kid/main.tf
resource "random_pet" "a" {}
"#,
            expect![[r#"
                main.tf:4 hint at «null»: provider `null` is required but never used
                  fix: Remove `null`
                main.tf:9 hint at «tls»: provider `tls.spare` is never used
                  help: keep it until the objects that it made are destroyed
                  fix: Remove `tls.spare`
            "#]],
        );
    }
}
