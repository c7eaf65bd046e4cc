//! `import` blocks whose target is not there, or cannot be imported in that way.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::RULE;
use super::moves::check_address;
use crate::eval::Evaluator;
use crate::module::{
    AddressKey, AddressPart, LinkedModule, Located, ObjectAddress, ProviderName, RepeatedBy, Snapshot, Symbol,
};
use crate::rules::language::{duplicate_declaration, unknown_reference};
use crate::rules::schema::{conflicting_arguments, missing_argument};
use crate::rules::{Diagnostic, Severity, Source};
use crate::syntax::{Block, ExprKind, Name, Span};

/// An `import` block with the address in its `to`.
struct ImportTarget<'a> {
    import: &'a Block,
    address: ObjectAddress,
    span: Span,
}

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let mut imported: FxHashMap<ObjectAddress, Span> = FxHashMap::default();
    for import in source.module.unnamed_blocks_of("import") {
        found.extend(check_identifier(import));
        found.extend(check_address(import, "to"));
        let Some((address, span)) = ObjectAddress::of(import, "to") else { continue };
        if !address.is_managed_resource() {
            found.push(Diagnostic::new(&RULE, span, "only a managed resource can be imported"));
            continue;
        }
        let target = ImportTarget { import, address, span };
        found.extend(target.check_declarations(source));
        found.extend(target.check_provider(source));
        found.extend(target.check_own_id(source));
        found.extend(target.check_identity(source));
        // Computed keys differ by their spans, so they never collide here.
        match imported.entry(target.address) {
            Entry::Vacant(entry) => _ = entry.insert(span),
            Entry::Occupied(first) => {
                let message = format!("`{}` is already imported", first.key());
                let diagnostic = Diagnostic::new(&duplicate_declaration::RULE, span, message);
                found.push(diagnostic.related(*first.get(), "first imported here"));
            }
        }
    }
}

/// Which instances there are depends on the values of `count` and `for_each`.
pub(super) fn check_instances(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for import in evaluator.imports() {
        let Some((written, span)) = ObjectAddress::of(&import.syntax, "to") else { continue };
        let (snapshot, linked) = (evaluator.snapshot, evaluator.linked);
        // An address that fails whatever the values are has its finding already.
        if matches!(written.locate(snapshot, linked), Located::Absent(..))
            || first_misfit(&written, snapshot, linked).is_some()
        {
            continue;
        }
        let absent = import.targets.iter().find(|target| evaluator.has_instance(target.parts()) == Some(false));
        let message = |target| format!("there is no instance `{target}` to import into");
        found.extend(absent.map(|target| Diagnostic::new(&unknown_reference::RULE, span, message(target))));
    }
}

fn check_identifier(import: &Block) -> Option<Diagnostic> {
    match (import.body.attribute("id"), import.body.attribute("identity")) {
        (Some(_), Some(identity)) => {
            let message = "`identity` cannot be set together with `id`";
            Some(Diagnostic::new(&conflicting_arguments::RULE, identity.name.span, message))
        }
        (None, None) if !import.body.damaged && import.body.attribute("to").is_some() => {
            Some(Diagnostic::new(&RULE, import.header(), "`import` needs `id` or `identity`"))
        }
        _ => None,
    }
}

/// Says how the first key that does not fit its block's `count` or `for_each` should be written.
fn first_misfit(address: &ObjectAddress, snapshot: &Snapshot, start: &LinkedModule) -> Option<String> {
    let declarations = address.way(snapshot, start).map_while(|(_, declaration)| declaration);
    address.parts().iter().zip(declarations).find_map(|(AddressPart { symbol, key }, declaration)| {
        let need = match (declaration.repeated_by(), key) {
            _ if declaration.block()?.body.damaged => return None,
            (None, Some(_)) => "has no `count` or `for_each`, so it takes no instance key",
            (Some(RepeatedBy::Count), None | Some(AddressKey::Name(_))) => {
                "has `count`, so it needs an index such as `[0]`"
            }
            (Some(RepeatedBy::ForEach), None | Some(AddressKey::Index(_))) => {
                "has `for_each`, so it needs a key such as `[\"a\"]`"
            }
            _ => return None,
        };
        Some(format!("`{symbol}` {need}"))
    })
}

impl ImportTarget<'_> {
    fn check_declarations(&self, source: &Source) -> Option<Diagnostic> {
        if let Located::Absent(owner, symbol, name_span) = self.address.locate(source.snapshot, source.linked) {
            return (!owner.module.may_hide(symbol.name())).then(|| self.undeclared(source, owner, &symbol, name_span));
        }
        let misfit = Diagnostic::new(&RULE, self.span, first_misfit(&self.address, source.snapshot, source.linked)?);
        // With an empty `for_each`, Terraform never looks at the key.
        Some(if self.is_repeated() { misfit.at_most(Severity::Warning) } else { misfit })
    }

    fn is_repeated(&self) -> bool {
        self.import.body.attribute("for_each").is_some()
    }

    fn undeclared(&self, source: &Source, owner: &LinkedModule, symbol: &Symbol, name_span: Span) -> Diagnostic {
        let place = if owner.id == source.linked.id { "" } else { " in the called module" };
        let message = format!("{} `{symbol}` is not declared{place}", symbol.noun());
        let meant = unknown_reference::nearest_declared(source, &owner.module, symbol);
        let diagnostic = Diagnostic::new(&unknown_reference::RULE, self.span, message).suggest(name_span, meant);
        match self.address.parts() {
            [AddressPart { key: None, .. }] if !self.is_repeated() => diagnostic
                .help("the plan fails unless it is run with `-generate-config-out`, which writes the resource")
                .at_most(Severity::Warning),
            _ => diagnostic,
        }
    }

    /// `provider` is meant for a resource that is yet to be generated. If the resource is declared, the two must agree.
    fn check_provider(&self, source: &Source) -> Option<Diagnostic> {
        let chosen = self.import.body.attribute("provider")?;
        let message = if self.address.parts().len() > 1 {
            "an import into a module cannot choose a `provider`\nset `providers` in the `module` block"
        } else {
            let resource = source.module.declaration(&self.address.object().symbol)?;
            let own = resource.argument("provider").and_then(|own| ProviderName::written_as(&own.value));
            if own == ProviderName::written_as(&chosen.value) || resource.block()?.body.damaged {
                return None;
            }
            "the resource does not name this `provider`\nset it in the `resource` block, and the import uses it too"
        };
        Some(Diagnostic::new(&RULE, chosen.name.span, message))
    }

    fn check_identity(&self, source: &Source) -> Option<Diagnostic> {
        let identity = &self.import.body.attribute("identity")?.value;
        let ExprKind::Object(items) = &identity.kind else { return None };
        let given: Vec<&Name> = items.iter().map(|item| item.key.as_str()).collect::<Option<_>>()?;
        let Located::Found(owner, resource) = self.address.locate(source.snapshot, source.linked) else { return None };
        let (schema, provider) = (owner.schema_of(resource.block()?)?, owner.provider_of(resource.block()?)?);
        let attributes = &schema.block.identity.as_ref()?.attributes;
        let (absent, _) = attributes.iter().find(|(name, attribute)| attribute.required && !given.contains(name))?;
        let message = format!("the identity of `{}` needs `{absent}`", resource.symbol);
        Diagnostic::new(&missing_argument::RULE, identity.span, message).resting_on(schema.confidence, [&**provider])
    }

    fn check_own_id(&self, source: &Source) -> Option<Diagnostic> {
        let [AddressPart { symbol, .. }] = self.address.parts() else { return None };
        let references = source.module.references_in(self.import.body.attribute("id")?.span);
        let own = references.iter().find(|reference| reference.symbol() == Some(symbol))?;
        Some(Diagnostic::new(&RULE, own.span, "`id` cannot refer to the resource that is imported"))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn an_identity_has_the_attributes_that_the_type_requires() {
        crate::rules::testing::check_all(
            r#"
resource "aws_s3_bucket" "logs" { count = 2 }
import {
  to       = aws_s3_bucket.logs[0]
  identity = { name = "logs" }
}
import {
  to       = aws_s3_bucket.logs[1]
  identity = { bucket = "logs" }
}
"#,
            expect![[r#"
                main.tf:4 warning at «{ name = "logs" }»: the identity of `aws_s3_bucket.logs` needs `bucket` (assuming hashicorp/aws 6.46.0)
            "#]],
        );
    }

    #[test]
    fn holds_each_target_against_its_block() {
        let imports: String = [
            "terraform_data.wbe",
            "terraform_data.web[0]",
            "terraform_data.keyed",
            "terraform_data.keyed[\"b\"]",
            "terraform_data.keyed[\"a\"]",
            "terraform_data.keyed[\"a\"]",
            "module.child.terraform_data.iner",
            "module.remote.terraform_data.any",
            "module.child",
        ]
        .map(|to| format!("import {{\n  to = {to}\n  id = \"x\"\n}}\n"))
        .concat();
        let declarations = r#"
import { to = terraform_data.web }
resource "terraform_data" "web" {}
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
module "remote" { source = "acme/net/aws" }
module "child" { source = "./child" }
#- child/main.tf
resource "terraform_data" "inner" {}
"#;
        crate::rules::testing::check_all(
            &format!("{imports}{declarations}"),
            expect![[r#"
            main.tf:2 warning at «terraform_data.wbe»: resource `terraform_data.wbe` is not declared
              help: did you mean `web`?
              help: the plan fails unless it is run with `-generate-config-out`, which writes the resource
              fix: Change to `web`
            main.tf:6 error at «terraform_data.web[0]»: `terraform_data.web` has no `count` or `for_each`, so it takes no instance key
            main.tf:10 error at «terraform_data.keyed»: `terraform_data.keyed` has `for_each`, so it needs a key such as `["a"]`
            main.tf:14 error at «terraform_data.keyed["b"]»: there is no instance `terraform_data.keyed["b"]` to import into
            main.tf:22 error at «terraform_data.keyed["a"]»: `terraform_data.keyed["a"]` is already imported
              main.tf:18: first imported here
            main.tf:26 error at «module.child.terraform_data.iner»: resource `terraform_data.iner` is not declared in the called module
              help: did you mean `inner`?
              fix: Change to `inner`
            main.tf:34 error at «module.child»: only a managed resource can be imported
            main.tf:38 error at «import»: `import` needs `id` or `identity`
        "#]],
        );
    }
}
