//! Reports too few or too many blocks of a kind.

use std::collections::BTreeSet;

use crate::eval::{BlockValue, Evaluator, Presence};
use crate::module::Symbol;
use crate::rules::{DescribedBody, Diagnostic, Source};
use crate::schema::{NestedBlock, Nesting};
use crate::syntax::{Name, Span};

rule!("block-count", Error, written: check_written, evaluated: check_generated);

fn check_written(source: &Source, found: &mut Vec<Diagnostic>) {
    for described in &source.bodies {
        let shape = &described.shape;
        for (kind, nested) in shape.schemas().flat_map(|schema| &schema.blocks) {
            let diagnostic = check_kind(described, kind, nested);
            found.extend(diagnostic.and_then(|diagnostic| {
                diagnostic.resting_on_release(shape.confidence_in(kind), shape.provider.as_deref())
            }));
        }
    }
}

fn check_kind(described: &DescribedBody, kind: &Name, nested: &NestedBlock) -> Option<Diagnostic> {
    let (block, owner) = (described.block.as_ref()?, &described.shape.owner);
    if let Some(extra) = most(nested).and_then(|most| block.body.blocks_of(kind).nth(most)) {
        return too_many(owner, kind, nested, extra.header());
    }
    let count = (nested.min_items > 0).then(|| block.body.blocks_of(kind).count())?;
    let has_others = block.body.attribute(kind).is_some()
        || block.body.blocks_of("dynamic").any(|dynamic| dynamic.label(0) == Some(kind));
    (count < nested.min_items as usize && !has_others && !described.is_partial)
        .then(|| too_few(owner, kind, nested, block.header()))
}

/// Counts the blocks that `dynamic` generates, which takes their values.
fn check_generated(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for resource in evaluator.resources().filter(|resource| matches!(resource.symbol, Symbol::Resource { .. })) {
        for instance in resource.instances.iter().filter(|instance| !instance.is_placeholder()) {
            instance.body.walk(&mut |block| {
                let faults = generated_kinds(block).into_iter().filter_map(|diagnostic| {
                    diagnostic
                        .in_instance(resource, instance)
                        .resting_on_release(resource.confidence(), resource.provider.as_deref())
                });
                found.extend(faults);
            });
        }
    }
}

fn generated_kinds(parent: &BlockValue) -> Vec<Diagnostic> {
    let owner = parent.syntax.label(0).unwrap_or(&parent.kind);
    let check = |kind: &Name| {
        let nested =
            parent.schema.as_ref()?.blocks.get(kind).filter(|_| !parent.is_placeholder() && !parent.damaged)?;
        let certain = || parent.blocks_of(kind).filter(|block| !block.is_placeholder());
        // Equal blocks of a set count as one.
        if let Some(extra) =
            most(nested).filter(|_| nested.nesting != Nesting::Set).and_then(|most| certain().nth(most))
        {
            return too_many(owner, kind, nested, extra.header());
        }
        let is_settled = parent.blocks_of(kind).all(|block| block.presence != Presence::Possible);
        (is_settled && certain().count() < nested.min_items as usize)
            .then(|| too_few(owner, kind, nested, parent.header()))
    };
    let body = parent.syntax.body.blocks_of("content").next().map_or(&parent.syntax.body, |content| &content.body);
    let kinds: BTreeSet<&Name> = body.blocks_of("dynamic").filter_map(|dynamic| dynamic.label(0)).collect();
    kinds.into_iter().filter_map(check).collect()
}

fn most(nested: &NestedBlock) -> Option<usize> {
    match nested.nesting {
        Nesting::Single | Nesting::Group => Some(1),
        _ => nested.max_items.map(|most| most as usize),
    }
}

fn too_many(owner: &str, kind: &Name, nested: &NestedBlock, span: Span) -> Option<Diagnostic> {
    Some(Diagnostic::new(&RULE, span, format!("`{owner}` takes at most {}", blocks(most(nested)?, kind))))
}

fn too_few(owner: &str, kind: &Name, nested: &NestedBlock, span: Span) -> Diagnostic {
    let least = nested.min_items as usize;
    let bound = if most(nested) == Some(least) { "" } else { "at least " };
    Diagnostic::new(&RULE, span, format!("`{owner}` needs {bound}{}", blocks(least, kind))).topic(kind.clone())
}

fn blocks(count: usize, kind: &str) -> String {
    if count == 1 { format!("one `{kind}` block") } else { format!("{count} `{kind}` blocks") }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn counts_written_and_generated_blocks() {
        check(
            &RULE,
            r#"
variable "ids" { type = list(string) }
check "empty" {}
resource "aws_instance" "web" {
  lifecycle {}
  lifecycle {}
  dynamic "launch_template" {
    for_each = ["a", "b"]
    content { id = launch_template.value }
  }
}
resource "aws_s3_bucket_versioning" "none" {
  dynamic "versioning_configuration" {
    for_each = []
    content { status = "Enabled" }
  }
}
resource "aws_s3_bucket_versioning" "opaque" {
  dynamic "versioning_configuration" {
    for_each = var.ids
    content { status = "Enabled" }
  }
}
"#,
            expect![[r#"
                main.tf:2 error at «check "empty"»: `check` needs at least one `assert` block
                main.tf:5 error at «lifecycle»: `aws_instance` takes at most one `lifecycle` block
                main.tf:6 warning at «dynamic "launch_template"»: `aws_instance` takes at most one `launch_template` block (assuming hashicorp/aws 6.46.0)
                main.tf:11 warning at «resource "aws_s3_bucket_versioning" "none"»: `aws_s3_bucket_versioning` needs one `versioning_configuration` block (assuming hashicorp/aws 6.46.0)
            "#]],
        );
    }
}
