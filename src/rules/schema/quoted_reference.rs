//! Reports a reference that is written as text, so that nothing is read from it.

use crate::module::Symbol;
use crate::rules::{DescribedBody, Diagnostic, Fix, Source};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Attribute, Expr, ExprKind, Name, Span, TextEdit};

rule!("quoted-reference", Warning, written: check);

/// These hold prose or code of another kind, in which an address is fine.
const FREE_TEXT: [&str; 7] = ["description", "comment", "tags", "labels", "error_message", "command", "default"];

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for body in source.bodies.iter().filter(|body| body.file.kind.is_configuration() && !body.file.is_json()) {
        for attribute in body.body().attributes().filter(|attribute| takes_a_value(body, attribute)) {
            for string in attribute.value.one_or_many() {
                found.extend(check_string(source, string).or_else(|| check_brackets(source, string)));
            }
        }
    }
}

fn takes_a_value(body: &DescribedBody, attribute: &Attribute) -> bool {
    let name = &attribute.name.name;
    !FREE_TEXT.contains(&name.as_str())
        && body.shape.attribute(name).is_none_or(|it| it.usage == Usage::Value && !it.constant)
}

fn check_string(source: &Source, string: &Expr) -> Option<Diagnostic> {
    let text = string.as_str().filter(|text| text.contains('.') && !text.contains(char::is_whitespace))?;
    let (address, rest) = text.split_at(text.find(['/', ':']).unwrap_or(text.len()));
    let address = address.trim_start_matches(['$', '{']).trim_end_matches('}');
    let symbol = declared_symbol(source, &Vec::from_iter(address.split('.')))?;
    let written = source.module.text(string.span);
    let own = source.module.declaration_around(string.span).map(|own| &own.symbol);
    if own == Some(&symbol) || written.len() != text.len() + 2 {
        return None;
    }
    let corrected = if rest.is_empty() { address.to_owned() } else { format!("\"${{{address}}}{rest}\"") };
    Some(report(string.span, &symbol, &corrected))
}

/// Finds a reference within a longer text, in the wrong brackets or without its `$`.
fn check_brackets(source: &Source, string: &Expr) -> Option<Diagnostic> {
    let written = source.module.text(string.span);
    let is_quoted = matches!(string.kind, ExprKind::String(_) | ExprKind::Template(_)) && written.starts_with('"');
    if !is_quoted || !written.contains(['{', '(']) {
        return None;
    }
    // `$(a.b)`, `{$a.b}` or `{a.b}`.
    let misbracketed = regex::regex!(r"(?-u)\$\((\w+\.[\w.-]+)\)|\{\$?(\w+\.[\w.-]+)\}");
    misbracketed.captures_iter(written).find_map(|captures| {
        let whole = captures.get(0).filter(|whole| !written[..whole.start()].ends_with(['$', '%', '{']))?;
        let address = captures.iter().skip(1).flatten().next()?.as_str();
        let symbol = declared_symbol(source, &Vec::from_iter(address.split('.')))?;
        let start = string.span.start + whole.start() as u32;
        let span = Span { start, end: start + whole.len() as u32, ..string.span };
        source.module.references_in(span).is_empty().then(|| report(span, &symbol, &format!("${{{address}}}")))
    })
}

fn report(span: Span, symbol: &Symbol, corrected: &str) -> Diagnostic {
    let fix = Fix::new(format!("Change to `{corrected}`"), [TextEdit::replace(span, corrected)]);
    let message = format!("this is plain text, so nothing is read from `{symbol}`");
    Diagnostic::new(&RULE, span, message).help(format!("write `{corrected}`")).fix(fix)
}

/// What the names would refer to, if that is a declared value or a real attribute.
fn declared_symbol(source: &Source, names: &[&str]) -> Option<Symbol> {
    let resource = |kind, type_name: &str, name: &str| Symbol::Resource {
        kind,
        type_name: type_name.into(),
        name: without_key(name),
    };
    let (symbol, attribute) = match *names {
        ["var", name] => (Symbol::Variable(name.into()), None),
        ["local", name] => (Symbol::Local(name.into()), None),
        ["module", name, output] => (Symbol::Call(without_key(name)), Some(output)),
        ["data", type_name, name, attribute] => (resource(TypeKind::Data, type_name, name), Some(attribute)),
        [type_name, name, attribute] => (resource(TypeKind::Resource, type_name, name), Some(attribute)),
        _ => return None,
    };
    let declaration = source.module.declaration(&symbol)?;
    let has_attribute = match (&symbol, attribute) {
        (Symbol::Call(call), Some(output)) => {
            source.snapshot.child(source.linked, call)?.module.declaration(&Symbol::Output(output.into())).is_some()
        }
        (_, Some(attribute)) => source.linked.schema_of(declaration.block()?)?.block.attributes.contains_key(attribute),
        _ => true,
    };
    has_attribute.then_some(symbol)
}

fn without_key(name: &str) -> Name {
    name.split('[').next().unwrap_or(name).into()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_what_is_declared_counts_as_a_reference() {
        check(
            &RULE,
            r#"
variable "name" { description = "var.name" }
resource "aws_s3_bucket" "logs" { bucket = "var.name" }
resource "aws_sqs_queue" "jobs" {
  name       = "var.other"
  policy     = "aws_s3_bucket.logs.nothing"
  depends_on = ["aws_s3_bucket.logs"]
}
data "aws_iam_policy_document" "read" {
  statement { resources = ["aws_s3_bucket.logs.arn/*", "{aws_sqs_queue.jobs.arn}"] }
}
"#,
            expect![[r#"
                main.tf:2 warning at «"var.name"»: this is plain text, so nothing is read from `var.name`
                  help: write `var.name`
                  fix: Change to `var.name`
                main.tf:9 warning at «"aws_s3_bucket.logs.arn/*"»: this is plain text, so nothing is read from `aws_s3_bucket.logs`
                  help: write `"${aws_s3_bucket.logs.arn}/*"`
                  fix: Change to `"${aws_s3_bucket.logs.arn}/*"`
                main.tf:9 warning at «"{aws_sqs_queue.jobs.arn}"»: this is plain text, so nothing is read from `aws_sqs_queue.jobs`
                  help: write `aws_sqs_queue.jobs.arn`
                  fix: Change to `aws_sqs_queue.jobs.arn`
            "#]],
        );
    }

    #[test]
    fn the_wrong_brackets_interpolate_nothing() {
        check(
            &RULE,
            r#"
variable "stage" {}
locals {
  round   = "logs-$(var.stage)"
  bare    = "${var.stage}-{var.stage}"
  swapped = "logs-{$var.stage}"
  right   = "logs-${var.stage}"
  escaped = "logs-$${var.stage} {{var.stage}}"
  other   = "$(var.other) $(date)"
}
"#,
            expect![[r#"
                main.tf:3 warning at «$(var.stage)»: this is plain text, so nothing is read from `var.stage`
                  help: write `${var.stage}`
                  fix: Change to `${var.stage}`
                main.tf:4 warning at «{var.stage}»: this is plain text, so nothing is read from `var.stage`
                  help: write `${var.stage}`
                  fix: Change to `${var.stage}`
                main.tf:5 warning at «{$var.stage}»: this is plain text, so nothing is read from `var.stage`
                  help: write `${var.stage}`
                  fix: Change to `${var.stage}`
            "#]],
        );
    }
}
