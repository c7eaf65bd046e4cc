//! Words a fault in picking an instance in terms of the block. The evaluator sees only a map or a tuple there.

use crate::eval::{Fault, FaultKind};
use crate::module::{InstanceKey, Module, RepeatedBy};
use crate::syntax::Span;

/// The message and the advice, if the fault is in the literal key or the splat that follows a repeated block's name.
pub(super) fn explain(module: &Module, fault: &Fault) -> Option<(String, String)> {
    let picking = match &fault.kind {
        FaultKind::InvalidValue if fault.in_template.is_none() => fault.span,
        FaultKind::MissingAttribute { owner, .. } => *owner,
        _ => return None,
    };
    let start = module.items_around(picking).last()?.span().start;
    let reference = module.references_in(Span { start, ..picking }).last()?;
    let symbol = reference.symbol().filter(|_| reference.span.end < picking.end)?;
    let by = module.declaration(symbol)?.repeated_by()?;
    let key = module.text(Span { start: reference.span.end, ..picking });
    match (&fault.kind, by) {
        (FaultKind::MissingAttribute { name, .. }, RepeatedBy::ForEach) if matches!(key, "[*]" | ".*") => Some((
            format!("`{symbol}` has `for_each`, so `{key}` does not go through its instances"),
            format!("write `values({symbol})[*].{name}`"),
        )),
        (FaultKind::InvalidValue, _)
            if reference.span.end == picking.start && reference.key == Some(InstanceKey::Literal) =>
        {
            let advice = match (by, key.contains('"')) {
                (RepeatedBy::ForEach, false) => {
                    format!("`for_each` gives instances keys, not positions; `values({symbol})[0]` is the first")
                }
                (RepeatedBy::ForEach, true) => "its `for_each` lacks this key".to_owned(),
                (RepeatedBy::Count, true) => "`count` numbers its instances from 0, and gives them no keys".to_owned(),
                (RepeatedBy::Count, false) => {
                    "its instances are numbered from 0 to one less than its `count`".to_owned()
                }
            };
            let key = key.trim_matches(['[', ']', '.', ' ']);
            Some((format!("`{symbol}` has no instance `{key}`"), advice))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn speaks_of_instances_and_assumes_no_schema() {
        check_all(
            r#"
resource "aws_sqs_queue" "keyed" { for_each = toset(["a"]) }
resource "aws_sqs_queue" "counted" { count = 1 }
output "position" { value = aws_sqs_queue.keyed[0].arn }
output "legacy" { value = aws_sqs_queue.keyed.0.arn }
output "key" { value = aws_sqs_queue.keyed["b"].arn }
output "splat" { value = aws_sqs_queue.keyed[*].arn }
output "named" { value = aws_sqs_queue.counted["b"].arn }
output "beyond" { value = aws_sqs_queue.counted[1].arn }
output "other" { value = [aws_sqs_queue.counted[0].arn][1] }
output "attribute" { value = aws_sqs_queue.counted[*].nope }
resource "aws_sqs_queue" "shapes" {
  for_each = [aws_sqs_queue.counted[0].name]
  dynamic "timeouts" "spare" {
    for_each = []
    content {}
  }
}
"#,
            expect![[r#"
                main.tf:3 error at «[0]»: `aws_sqs_queue.keyed` has no instance `0`
                  help: `for_each` gives instances keys, not positions; `values(aws_sqs_queue.keyed)[0]` is the first
                main.tf:4 error at «.0»: `aws_sqs_queue.keyed` has no instance `0`
                  help: `for_each` gives instances keys, not positions; `values(aws_sqs_queue.keyed)[0]` is the first
                main.tf:5 error at «["b"]»: `aws_sqs_queue.keyed` has no instance `"b"`
                  help: its `for_each` lacks this key
                main.tf:6 error at «arn»: `aws_sqs_queue.keyed` has `for_each`, so `[*]` does not go through its instances
                  help: write `values(aws_sqs_queue.keyed)[*].arn`
                main.tf:7 error at «["b"]»: `aws_sqs_queue.counted` has no instance `"b"`
                  help: `count` numbers its instances from 0, and gives them no keys
                main.tf:8 error at «[1]»: `aws_sqs_queue.counted` has no instance `1`
                  help: its instances are numbered from 0 to one less than its `count`
                main.tf:9 error at «[1]»: index `1` is out of range: the length is 1
                main.tf:10 warning at «nope»: `aws_sqs_queue.counted[*]` has no attribute `nope` (assuming hashicorp/aws 6.46.0)
                main.tf:12 error at «[aws_sqs_queue.counted[0].name]»: `for_each` takes a map or a set of strings, but this is a list; wrap it in `toset(...)`
                main.tf:13 error at «dynamic "timeouts" "spare"»: `dynamic` takes one label
                  help: write it as `dynamic "BLOCK" {`
            "#]],
        );
    }
}
