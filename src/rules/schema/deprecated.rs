//! Reports the use of a type, argument, block or attribute that is on its way out.

use super::upgrades::ProvidedName;
use crate::module::{Reference, Symbol};
use crate::rules::{DescribedBody, Diagnostic, Source};
use crate::syntax::{ExprKind, Item, Span};

rule!("deprecated", Warning, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for described in &source.bodies {
        found.extend(check_type(described));
        found.extend(described.body().items.iter().filter_map(|item| check_item(source, described, item)));
    }
    found.extend(source.references().filter_map(|reference| check_reference(source, reference)));
    found.extend(source.references().filter_map(|reference| check_output(source, reference)));
}

fn check_type(described: &DescribedBody) -> Option<Diagnostic> {
    let (shape, block) = (&described.shape, described.block.as_ref()?);
    let advice = shape.provided.as_ref()?.deprecation.as_ref().filter(|_| shape.language.is_some())?;
    Symbol::type_kind(&block.kind.name)?;
    let finding = describe(&shape.owner, block.labels.first()?.name_span, advice);
    let provided = shape.provider.as_deref().and_then(|provider| ProvidedName::of_type(provider, block));
    ProvidedName::weigh_deprecation(provided, finding).resting_on(shape.confidence, shape.provider.as_deref())
}

fn check_item(source: &Source, described: &DescribedBody, item: &Item) -> Option<Diagnostic> {
    let shape = &described.shape;
    let (name, span) = match item {
        Item::Attribute(argument) if argument.value.kind == ExprKind::Null => return None,
        Item::Block(block) if block.kind.name == "dynamic" => {
            block.labels.first().map(|label| (&label.name, label.name_span))?
        }
        _ => (&item.name().name, item.name().span),
    };
    let advice = match shape.attribute(name) {
        Some(attribute) => attribute.deprecation.as_ref(),
        None => shape.schemas().find_map(|schema| schema.blocks.get(name))?.block.deprecation.as_ref(),
    };
    let finding = describe(name, span, advice?);
    let is_of_language = shape.language.is_some_and(|language| language.attributes.contains_key(name));
    let provided = ProvidedName::of_item(source, described, name, span).filter(|_| !is_of_language);
    let finding = finding.fix(provided.as_ref().and_then(ProvidedName::fix));
    ProvidedName::weigh_deprecation(provided, finding).resting_on(shape.confidence_in(name), shape.provider.as_deref())
}

fn check_reference(source: &Source, reference: &Reference) -> Option<Diagnostic> {
    let member = reference.member.as_ref()?;
    let (block, schema) = source.linked.resource_behind(reference)?;
    let attribute = schema.block.attributes.get(&member.name)?;
    let finding = describe(&member.name, member.span, attribute.deprecation.as_ref()?);
    let provider = &**source.linked.provider_of(block)?;
    // While both names exist, a provider may fill in only the argument that is written.
    let is_filled_in =
        attribute.is_read_only() || block.kind.name == "data" && block.body.attribute(&member.name).is_none();
    let provided = ProvidedName::of_read(provider, block, member);
    let finding = finding.fix(provided.as_ref().filter(|_| is_filled_in).and_then(ProvidedName::fix));
    ProvidedName::weigh_deprecation(provided, finding).resting_on(schema.confidence, [provider])
}

/// An output that is itself deprecated may pass one on.
fn check_output(source: &Source, reference: &Reference) -> Option<Diagnostic> {
    let (Symbol::Call(name), Some(member)) = (reference.symbol()?, &reference.member) else { return None };
    let output =
        source.snapshot.child(source.linked, name)?.module.declaration(&Symbol::Output(member.name.clone()))?;
    let advice = output.argument("deprecated")?.value.as_str()?;
    let reader = source.module.declaration_around(reference.span);
    let passes_on =
        reader.is_some_and(|it| matches!(it.symbol, Symbol::Output(_)) && it.argument("deprecated").is_some());
    (!passes_on).then(|| describe(&member.name, member.span, advice))
}

fn describe(name: &str, span: Span, advice: &str) -> Diagnostic {
    let diagnostic = Diagnostic::new(&RULE, span, format!("`{name}` is deprecated"));
    if advice.is_empty() { diagnostic } else { diagnostic.help(advice) }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn reports_an_output_unless_it_is_passed_on_as_deprecated() {
        check(
            &RULE,
            r#"
module "kid" { source = "./kid" }
output "read" { value = module.kid.old }
output "passed_on" {
  value      = module.kid.old
  deprecated = "It goes too."
}
#- kid/main.tf
output "old" {
  value      = 1
  deprecated = "Read the new one."
}
"#,
            expect![[r#"
                main.tf:2 warning at «old»: `old` is deprecated
                  help: Read the new one.
            "#]],
        );
    }

    #[test]
    fn reports_arguments_blocks_attributes_and_variables() {
        check(
            &RULE,
            r#"
resource "aws_s3_bucket" "logs" {
  acl    = "private"
  policy = null
  versioning { enabled = true }
}
module "child" {
  source = "./child"
  old    = aws_s3_bucket.logs.website_domain
}
#- child/main.tf
variable "old" { deprecated = "Use new." }
"#,
            expect![[r#"
                main.tf:2 warning at «acl»: `acl` is deprecated (assuming hashicorp/aws 6.46.0)
                  help: use the type `aws_s3_bucket_acl`; a new bucket is private and has ACLs turned off
                main.tf:4 warning at «versioning»: `versioning` is deprecated (assuming hashicorp/aws 6.46.0)
                  help: use the type `aws_s3_bucket_versioning`
                main.tf:8 warning at «old»: `old` is deprecated
                  help: Use new.
                main.tf:8 warning at «website_domain»: `website_domain` is deprecated (assuming hashicorp/aws 6.46.0)
                  help: use the type `aws_s3_bucket_website_configuration`
            "#]],
        );
    }
}
