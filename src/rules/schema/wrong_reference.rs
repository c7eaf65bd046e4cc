//! Reports a reference to an identifier of another kind than its argument takes.

use std::sync::Arc;

use super::described::DescribedValue;
use crate::module::Symbol;
use crate::rules::diagnostic::listed;
use crate::rules::{Diagnostic, Fix};
use crate::schema::{BlockSchema, Facts, Provider, TypeKind};
use crate::syntax::{Name, Span, TextEdit};
use crate::value::Value;

rule!("wrong-reference", Warning);

/// In `takes`, this stands for an ARN of any type.
const ANY_ARN: &str = "*.arn";
/// A message lists at most this many of the attributes that an argument takes.
const MAX_NAMED: usize = 3;

/// The attribute that a value was read from, with the kind of thing that it identifies.
struct Identifier<'a> {
    symbol: &'a Symbol,
    type_name: &'a Name,
    attribute: Name,
    kind: Name,
    provider: &'a Provider,
    schema: Arc<BlockSchema>,
}

pub(super) fn check(described: DescribedValue) -> Option<Diagnostic> {
    let takes = taken_by(described.facts)?;
    // An ARN with something appended still starts with one.
    let appended_to = described.value.template_start().filter(|_| takes == [ANY_ARN] && is_followed_by_path(described));
    let identifier = identifier_in(described, appended_to.unwrap_or(described.value))?;
    if identifier.fits(&takes, &identifier.attribute, &identifier.kind) || identifier.may_share_its_name(&takes) {
        return None;
    }
    let wanted = match takes[..] {
        [ANY_ARN] => "an ARN".to_owned(),
        _ => listed(
            takes.iter().filter(|taken| **taken != ANY_ARN).take(MAX_NAMED).map(|it| it.replace('.', ".*.")),
            "or",
        ),
    };
    let Identifier { symbol, attribute, .. } = &identifier;
    let message = format!("`{}` takes {wanted}, but is given `{symbol}.{attribute}`", described.name);
    let written = written_reference(described, &identifier);
    let finding =
        DescribedValue { span: written.map_or(described.span, |(whole, _)| whole), ..described }.report(&RULE, message);
    let Some(better) = identifier.better_attribute(&takes) else { return Some(finding) };
    let fix =
        written.map(|(_, name)| Fix::new(format!("Change to `{better}`"), [TextEdit::replace(name, better.as_str())]));
    Some(finding.help(format!("use its `{better}`")).fix(fix))
}

fn taken_by(facts: &Facts) -> Option<Vec<&str>> {
    match &facts.pattern {
        _ if !facts.takes.is_empty() => Some(facts.takes.iter().map(Name::as_str).collect()),
        Some(pattern) if pattern.regex == "^arn:" => Some(vec![ANY_ARN]),
        _ => None,
    }
}

fn is_followed_by_path(described: DescribedValue) -> bool {
    described.value.as_template().is_some_and(|(outline, _)| outline[1..].starts_with(['/', ':']))
}

/// Of the attributes that the value was read through, the last one whose facts say what it identifies.
fn identifier_in<'a>(described: DescribedValue<'_, 'a>, value: &Value) -> Option<Identifier<'a>> {
    value.provenance.as_ref()?.readings().find_map(|reading| {
        let (linked, declaration) = described.evaluator.declaration_of(reading.instance()?)?;
        let (Symbol::Resource { type_name, .. }, block) = (&declaration.symbol, declaration.block()?) else {
            return None;
        };
        let (attribute, schema) = (reading.path.strip_prefix('.')?, linked.schema_of(block)?.block);
        let kind = kind_of(&schema, attribute)?.clone();
        let (symbol, provider) = (&declaration.symbol, &**linked.provider_of(block)?);
        Some(Identifier { symbol, type_name, attribute: attribute.into(), kind, provider, schema })
    })
}

fn kind_of<'s>(schema: &'s BlockSchema, attribute: &str) -> Option<&'s Name> {
    schema.attributes.get(attribute)?.facts.as_ref()?.kind.as_ref()
}

impl Identifier<'_> {
    /// Whether an attribute of this type, which has this kind, is taken.
    fn fits(&self, takes: &[&str], attribute: &str, kind: &str) -> bool {
        let is_named = |taken: &&str| match *taken {
            ANY_ARN => kind.split(['.', '_']).any(|word| word == "arn"),
            _ => *taken == kind || taken.split_once('.') == Some((self.type_name, attribute)),
        };
        // The second test reads the schemas of other types, so it comes last.
        takes.iter().any(is_named) || takes.iter().any(|taken| self.kind_named(taken).is_some_and(|own| own == kind))
    }

    fn resolve<'n>(&self, name: &'n str) -> Option<(Arc<BlockSchema>, &'n str)> {
        let (type_name, attribute) = name.split_once('.')?;
        Some((self.provider.block(TypeKind::Resource, type_name)?.block, attribute))
    }

    fn kind_named(&self, name: &str) -> Option<Name> {
        self.resolve(name).and_then(|(schema, attribute)| kind_of(&schema, attribute).cloned())
    }

    /// Users often give two resources the same name, and then read that name from either of them.
    fn may_share_its_name(&self, takes: &[&str]) -> bool {
        let is_chosen = |name: &str| {
            let kind = self.kind_named(name).unwrap_or_else(|| name.into());
            self.resolve(&kind).is_some_and(|(schema, attribute)| {
                attribute != "id" && schema.attributes.get(attribute).is_some_and(|it| !it.is_read_only())
            })
        };
        let is_of_this_type = |taken: &&str| taken.split('.').next() == Some(self.type_name);
        !takes.iter().any(is_of_this_type) && is_chosen(&self.kind) && takes.iter().any(|taken| is_chosen(taken))
    }

    /// Another attribute of the same instance that is taken.
    fn better_attribute(&self, takes: &[&str]) -> Option<Name> {
        let named = takes.iter().filter_map(|taken| taken.strip_prefix(self.type_name.as_str())?.strip_prefix('.'));
        let fitting =
            self.schema.attributes.keys().map(Name::as_str).filter(|attribute| {
                kind_of(&self.schema, attribute).is_some_and(|kind| self.fits(takes, attribute, kind))
            });
        named.chain(fitting).find(|attribute| self.schema.attributes.contains_key(*attribute)).map(Name::from)
    }
}

/// The reference in the argument that reads the identifier, and its last name. `None` unless there is exactly one.
fn written_reference(described: DescribedValue, identifier: &Identifier) -> Option<(Span, Span)> {
    let module = described.evaluator.module();
    let mut found = Vec::new();
    described.argument.syntax.value.walk(&mut |expr, _| {
        let last = expr.as_reference().and_then(|(_, steps)| steps.last()?.as_attribute());
        let is_to_its_resource =
            || module.references_in(expr.span).first().and_then(|it| it.symbol()) == Some(identifier.symbol);
        if let Some(last) = last.filter(|last| last.name == identifier.attribute && described.span.contains(expr.span))
            && is_to_its_resource()
        {
            found.push((expr.span, last.span));
        }
        true
    });
    found.pop().filter(|_| found.is_empty())
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn tells_identifiers_apart_through_locals_and_modules() {
        check(
            &RULE,
            r#"
resource "aws_iam_role" "web" {}
resource "aws_vpc" "main" {}
resource "aws_subnet" "a" { vpc_id = aws_vpc.main.id }
locals { role = aws_iam_role.web.arn }
resource "aws_iam_role_policy_attachment" "direct" { role = aws_iam_role.web.arn }
resource "aws_iam_role_policy_attachment" "by_local" { role = local.role }
resource "aws_iam_role_policy_attachment" "by_id" { role = aws_iam_role.web.id }
resource "aws_instance" "web" { subnet_id = aws_subnet.a.vpc_id }
module "function" {
  source = "./function"
  role   = aws_iam_role.web.id
}
#- function/main.tf
variable "role" {}
resource "aws_lambda_function" "main" { role = var.role }
"#,
            expect![[r#"
                main.tf:5 warning at «aws_iam_role.web.arn»: `role` takes `aws_iam_role.*.name`, but is given `aws_iam_role.web.arn`
                  help: use its `name`
                  fix: Change to `name`
                main.tf:6 warning at «local.role»: `role` takes `aws_iam_role.*.name`, but is given `aws_iam_role.web.arn`
                  help: use its `name`
                main.tf:8 warning at «aws_subnet.a.vpc_id»: `subnet_id` takes `aws_subnet.*.id`, but is given `aws_vpc.main.id`
                main.tf:11 warning at «role»: in `module.function`: `role` takes `aws_iam_role.*.arn`, but is given `aws_iam_role.web.id`
                  help: use its `arn`
                  function/main.tf:2: the called module fails here
            "#]],
        );
    }

    #[test]
    fn a_policy_takes_arns_and_two_things_may_share_a_name() {
        check(
            &RULE,
            r#"
resource "aws_s3_bucket" "logs" {}
resource "aws_iam_policy" "read" {
  policy = jsonencode({
    Statement = [
      { Effect = "Allow", Action = "s3:GetObject", Resource = "${aws_s3_bucket.logs.id}/*" },
      { Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::${aws_s3_bucket.logs.id}/*" },
      { Effect = "Allow", Action = "s3:ListBucket", Resource = [aws_s3_bucket.logs.arn] },
    ]
  })
}
resource "aws_iam_role_policy_attachment" "namesake" { role = aws_s3_bucket.logs.bucket }
"#,
            expect![[r#"
                main.tf:5 warning at «aws_s3_bucket.logs.id»: `Resource` takes an ARN, but is given `aws_s3_bucket.logs.id`
                  help: use its `arn`
                  fix: Change to `arn`
            "#]],
        );
    }
}
