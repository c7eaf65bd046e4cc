//! Reports a block that cannot stand where it is.

use super::upgrades::ProvidedName;
use crate::rules::{DescribedBody, Diagnostic, Source, terragrunt};
use crate::syntax::{Block, Name};

rule!("unknown-block", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    terragrunt::check_blocks(source, &RULE, found);
    for described in &source.bodies {
        let is_locals = described.shape.owner == "locals" && described.shape.language.is_some();
        if is_locals || !described.shape.is_open() {
            found.extend(described.body().blocks().filter_map(|block| check_block(source, described, block)));
        }
    }
}

fn check_block(source: &Source, described: &DescribedBody, block: &Block) -> Option<Diagnostic> {
    let shape = &described.shape;
    let (kind, span) = match block.kind.name == "dynamic" && shape.takes_dynamic() {
        true => block.labels.first().map(|label| (&label.name, label.name_span))?,
        false => (&block.kind.name, block.kind.span),
    };
    if shape.block(kind).is_some() {
        return None;
    }
    let owner = if described.block.is_some() { format!("`{}`", shape.owner) } else { "this file".to_owned() };
    let provided = ProvidedName::of_item(source, described, kind, span);
    let diagnostic = if shape.attribute(kind).is_some() || shape.owner == "locals" {
        Diagnostic::new(&RULE, span, format!("`{kind}` is an argument of {owner}, not a block"))
            .help(format!("write it as `{kind} = ...`"))
            .with_known_cause()
            .fix(provided.and_then(|provided| provided.fix()))
    } else {
        let kinds = shape.schemas().flat_map(|schema| schema.blocks.keys()).map(Name::as_str);
        let finding = Diagnostic::new(&RULE, span, format!("{owner} takes no `{kind}` block"));
        let closest = || source.nearest_in(shape, kind, kinds);
        ProvidedName::explain_absence(provided, finding, |finding| finding.suggest(span, closest()))?
    };
    diagnostic.resting_on_release(shape.confidence_in(kind), shape.provider.as_deref())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn reports_the_block_and_nothing_inside_it() {
        check(
            &RULE,
            r#"
varaible "a" {}
resource "aws_security_group" "web" {
  tags { team = "web" }
  ingress { from_port = 1 }
  dynamic "timeout" {
    for_each = [1]
    content { create = "5m" }
  }
}
"#,
            expect![[r#"
                main.tf:1 error at «varaible»: this file takes no `varaible` block
                  help: did you mean `variable`?
                  fix: Change to `variable`
                main.tf:3 warning at «tags»: `tags` is an argument of `aws_security_group`, not a block (assuming hashicorp/aws 6.46.0)
                  help: write it as `tags = ...`
                main.tf:5 warning at «timeout»: `aws_security_group` takes no `timeout` block (assuming hashicorp/aws 6.46.0)
                  help: did you mean `timeouts`?
                  fix: Change to `timeouts`
            "#]],
        );
    }
}
