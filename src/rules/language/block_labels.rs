//! Reports a block with too few or too many labels.

use crate::rules::{Diagnostic, Source};
use crate::syntax::Name;
use crate::value::Confidence;

rule!("block-labels", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for described in &source.bodies {
        let shape = &described.shape;
        for block in described.body().blocks() {
            let kind = &block.kind.name;
            let expected = match shape.block(kind) {
                Some(nested) => nested.labels,
                None if kind == "dynamic" && shape.takes_dynamic() => vec![Name::new_static("block")],
                None => continue,
            };
            if expected.len() == block.labels.len() {
                continue;
            }
            let form: String = expected.iter().map(|label| format!(" \"{}\"", label.to_uppercase())).collect();
            let message = match expected.len() {
                0 => format!("`{kind}` takes no label"),
                1 => format!("`{kind}` takes one label"),
                count => format!("`{kind}` takes {count} labels"),
            };
            let diagnostic =
                Diagnostic::new(&RULE, block.header(), message).help(format!("write it as `{kind}{form} {{`"));
            let confidence = if kind == "dynamic" { Confidence::Exact } else { shape.confidence_in(kind) };
            found.extend(diagnostic.resting_on(confidence, shape.provider.as_deref()));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn counts_labels_at_any_depth() {
        check(
            &RULE,
            r#"
resource "terraform_data" {}
locals "named" {}
resource "terraform_data" "a" {
  provisioner {}
}
"#,
            expect![[r#"
                main.tf:1 error at «resource "terraform_data"»: `resource` takes 2 labels
                  help: write it as `resource "TYPE" "NAME" {`
                main.tf:2 error at «locals "named"»: `locals` takes no label
                  help: write it as `locals {`
                main.tf:4 error at «provisioner»: `provisioner` takes one label
                  help: write it as `provisioner "TYPE" {`
            "#]],
        );
    }
}
