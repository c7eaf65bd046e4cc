//! Says, once for each provider, that its blocks go unchecked and how to change that.

use crate::rules::{Diagnostic, Source};
use crate::value::Confidence;

rule!("schema-unavailable", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let unchecked =
        source.linked.providers.iter().filter(|(_, provider)| provider.confidence == Confidence::Mismatched);
    for (local_name, provider) in unchecked {
        let Some(first_use) = source.first_use_of(local_name) else { continue };
        let span =
            source.module.requirements.get(local_name).map_or(first_use, |requirement| requirement.entry.name.span);
        let diagnostic =
            Diagnostic::new(&RULE, span, format!("blocks of provider `{local_name}` are not checked against a schema"));
        found.push(
            diagnostic.help(provider.explain()).help("for the exact schema, run `terraform init` and trust the folder"),
        );
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn one_hint_for_each_provider_in_use() {
        check(
            &RULE,
            r#"
terraform {
  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 3.0" }
    unused = { source = "acme/unused" }
  }
}
resource "aws_vpc" "a" {}
resource "aws_vpc" "b" {}
resource "acme_anvil" "c" {}
"#,
            expect![[r#"
                main.tf:3 hint at «aws»: blocks of provider `aws` are not checked against a schema
                  help: `hashicorp/aws` uses the bundled schema of 4.67.0, but only for completion and hover, since the constraints select 3.x
                  help: for the exact schema, run `terraform init` and trust the folder
                main.tf:9 hint at «acme_anvil»: blocks of provider `acme` are not checked against a schema
                  help: `hashicorp/acme` has no schema, since it is neither bundled nor read from an installed provider
                  help: for the exact schema, run `terraform init` and trust the folder
            "#]],
        );
    }
}
