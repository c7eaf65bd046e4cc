//! Names that the language keeps for itself, in bodies that a provider otherwise completes.

use crate::rules::schema::{unknown_argument, unknown_block};
use crate::rules::{DescribedBody, Diagnostic, Severity, Source};
use crate::syntax::{Block, Item};
use crate::value::Confidence;

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let of_language = source.bodies.iter().filter(|described| described.shape.language.is_some());
    for described in of_language.filter(|described| described.file.kind.is_configuration()) {
        let Some(block) = &described.block else { continue };
        match block.kind.name.as_str() {
            "check" => found.extend(block.body.blocks_of("data").flat_map(|scoped| check_scoped(source, scoped))),
            "resource" | "data" | "ephemeral" | "provider" => {
                found.extend(block.body.blocks_of("dynamic").filter_map(|dynamic| check_generated(described, dynamic)));
                // With a schema that fits, these are reported like any other name that it lacks.
                if described.shape.is_open() || described.shape.confidence == Confidence::Mismatched {
                    found.extend(block.body.items.iter().filter_map(|item| check_reserved(block, item)));
                }
            }
            _ => {}
        }
    }
}

fn check_reserved(owner: &Block, item: &Item) -> Option<Diagnostic> {
    let (name, is_provider) = (item.name().name.as_str(), owner.kind.name == "provider");
    let rule = match (item, name) {
        (Item::Block(_), "locals") => &unknown_block::RULE,
        (Item::Block(_), "lifecycle") if is_provider => &unknown_block::RULE,
        (Item::Attribute(_), "count" | "depends_on" | "source") if is_provider => &unknown_argument::RULE,
        _ => return None,
    };
    Some(Diagnostic::new(rule, item.name().span, format!("a `{}` block cannot have `{name}`", owner.kind.name)))
}

/// A `dynamic` block generates only the provider's blocks.
fn check_generated(described: &DescribedBody, dynamic: &Block) -> Option<Diagnostic> {
    let (shape, label) = (&described.shape, dynamic.labels.first()?);
    let is_provided = shape.provided.as_ref().is_some_and(|provided| provided.block_named(&label.name).is_some());
    if is_provided || !shape.language?.blocks.contains_key(&label.name) {
        return None;
    }
    let message = format!("a `{}` block cannot be `dynamic`, since Terraform reads it before any value", label.name);
    let refusal = Diagnostic::new(&unknown_block::RULE, label.name_span, message);
    match shape.provided {
        Some(_) if shape.confidence != Confidence::Mismatched => Some(refusal),
        // Providers do have blocks of their own with this name.
        _ if label.name == "connection" => None,
        _ => Some(refusal.at_most(Severity::Warning)),
    }
}

/// The data source of a `check` block is read once, and has no conditions of its own.
fn check_scoped<'a>(source: &Source, scoped: &'a Block) -> impl Iterator<Item = Diagnostic> + use<'a> {
    let schema = source.linked.schema_of(scoped);
    let is_described = schema.is_some_and(|schema| schema.confidence != Confidence::Mismatched);
    scoped.body.items.iter().filter_map(move |item| {
        let rule = match item.name().name.as_str() {
            "lifecycle" => &unknown_block::RULE,
            "count" | "for_each" if !is_described => &unknown_argument::RULE,
            _ => return None,
        };
        let message = format!("the data source of a `check` block cannot have `{}`", item.name().name);
        Some(Diagnostic::new(rule, item.name().span, message))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reserved_names_are_refused_without_a_schema() {
        crate::rules::testing::check_all(
            r#"
provider "acme" { count = 2 }
resource "acme_thing" "main" {
  locals {}
  dynamic "connection" {
    for_each = []
    content {}
  }
}
resource "terraform_data" "main" {
  dynamic "lifecycle" {
    for_each = [1]
    content { prevent_destroy = true }
  }
}
check "health" {
  data "acme_thing" "probe" { count = 1 }
  assert {
    condition     = acme_thing.main.is_up
    error_message = "Down."
  }
}
"#,
            expect![[r#"
                main.tf:1 error at «count»: a `provider` block cannot have `count`
                main.tf:3 error at «locals»: a `resource` block cannot have `locals`
                main.tf:10 error at «lifecycle»: a `lifecycle` block cannot be `dynamic`, since Terraform reads it before any value
                main.tf:16 error at «count»: the data source of a `check` block cannot have `count`
            "#]],
        );
    }
}
