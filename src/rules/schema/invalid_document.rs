//! Reports JSON in an argument that lacks the shape which the service reads.

use super::described::DescribedValue;
use super::{unlisted_name, wrong_reference};
use crate::eval::suggests_secret;
use crate::rules::diagnostic::{listed, shown};
use crate::rules::view::{document_in, key_span, likeliest};
use crate::rules::{Diagnostic, Rule, Severity};
use crate::schema::documents::{self, Form, Part, Shape, UnknownKeys};
use crate::schema::{Facts, catalogues};
use crate::syntax::{Name, Span, is_identifier};
use crate::value::{Kind, Type, Value};

rule!("invalid-document", Error);

pub(super) fn check(text: DescribedValue, found: &mut Vec<Diagnostic>) {
    let Some(whole) = text.facts.document.as_ref().and_then(Part::document) else { return };
    match document_in(text.evaluator.snapshot, text.value) {
        // Providers take an empty object for no document.
        Some(Ok(document)) if document.fields().is_some_and(|fields| fields.is_empty()) => {}
        Some(Ok(document)) => check_part(text.at(text.name, &document, &whole.facts), &whole, found),
        // Depth and the size of numbers are limits of our own reader.
        Some(Err(error)) if !["recursion", "out of range"].iter().any(|ours| error.to_string().contains(ours)) => {
            let message = format!("`{}` is not valid JSON, from its line {} on", text.name, error.line());
            found.push(text.report(&RULE, message).help("`jsonencode(...)` always gives valid JSON"));
        }
        _ => {}
    }
}

fn check_part(described: DescribedValue, part: &Part, found: &mut Vec<Diagnostic>) {
    let DescribedValue { name, value, facts, .. } = described;
    match value.elements().filter(|_| !part.list_of.is_empty()) {
        Some(elements) => {
            for element in elements {
                let element = element.clone().with_marks(value.marks);
                let misfit = || format!("each element of `{name}` must be {}", describe(&part.list_of, &[]));
                check_single(described.at(name, &element, facts), &part.list_of, misfit, found);
            }
        }
        None if !part.list_of.is_empty() && value.pending_type().is_some_and(is_list) => {}
        None => {
            let misfit = || format!("`{name}` must be {}", describe(&part.is, &part.list_of));
            check_single(described, &part.is, misfit, found);
        }
    }
}

fn check_single(described: DescribedValue, forms: &[Form], misfit: impl Fn() -> String, found: &mut Vec<Diagnostic>) {
    let DescribedValue { name, value, facts, .. } = described;
    let Some(form) = forms.iter().find(|form| may_have(value, form)) else {
        if !is_untold(value) {
            let actual = if value.is_wholly_known() { shown(value) } else { value.outline().noun().to_string() };
            found.push(described.report(&RULE, format!("{}, not {actual}", misfit())));
        }
        return;
    };
    if let Some(shape) = form.shape_name().and_then(|name| documents::shape(name)) {
        return check_object(described, shape, found);
    }
    let refused = || {
        let violation = facts.check(value)?;
        let finding = described.report(&RULE, format!("`{name}` {}, not {}", violation.expectation, shown(value)));
        Some(described.suggest(finding, violation.suggestion.as_deref()))
    };
    found.extend(wrong_reference::check(described).or_else(refused).or_else(|| unlisted_name::check(described)));
}

fn check_object(object: DescribedValue, shape: &Shape, found: &mut Vec<Diagnostic>) {
    let Some(fields) = object.value.fields() else { return };
    let mut misspelt = Vec::new();
    for (key, field) in fields.iter().filter(|(_, field)| !field.is_null()) {
        let mut field = field.clone().with_marks(object.value.marks);
        field.marks.sensitive |= suggests_secret(key) && field.as_str().is_some();
        // A key of a sensitive object is part of the secret.
        let name = if object.value.marks.sensitive { "(sensitive)" } else { key.as_str() };
        match shape.part(key) {
            Some(part) => {
                found.extend(check_listed_key(object, shape, key));
                check_part(object.at(name, &field, &part.facts), part, found);
            }
            None => {
                let unused = shape.keys.keys().filter(|own| !fields.contains_key(*own));
                let meant = likeliest(key, unused.map(Name::as_str));
                misspelt.extend(meant);
                found.extend(check_unknown_key(object, shape, key, meant));
            }
        }
    }
    let is_there =
        |own: &&Name| misspelt.contains(&own.as_str()) || fields.keys().any(|key| shape.is_same_key(own, key));
    let required = shape.keys.iter().filter(|(_, part)| part.required).map(|(key, _)| std::slice::from_ref(key));
    for group in required.chain(shape.exactly_one_of.iter().map(Vec::as_slice)) {
        let certain = group.iter().filter(|key| fields.get(*key).is_some_and(|field| !field.may_be_null()));
        if !group.iter().any(|key| is_there(&key)) {
            found.push(object.report(&RULE, format!("{} needs {}", shape.noun, listed(group, "or"))));
        } else if certain.clone().count() > 1 {
            found.push(object.report(&RULE, format!("{} cannot have both {}", shape.noun, listed(certain, "and"))));
        }
    }
}

fn check_unknown_key(object: DescribedValue, shape: &Shape, key: &Name, meant: Option<&str>) -> Option<Diagnostic> {
    let name = if object.value.marks.sensitive { "(sensitive)".to_owned() } else { format!("`{key}`") };
    let (severity, outcome) = match shape.unknown_keys {
        UnknownKeys::Refused => (Severity::Error, ""),
        UnknownKeys::Dropped => (Severity::Warning, ", so it is dropped without a word"),
        UnknownKeys::Doubted => (meant.map(|_| Severity::Warning)?, ""),
    };
    Some(report_key(object, key, &RULE, format!("{} has no key {name}{outcome}", shape.noun), meant).at_most(severity))
}

fn check_listed_key(object: DescribedValue, shape: &Shape, key: &Name) -> Option<Diagnostic> {
    let catalogue = catalogues::get(shape.key_catalogue.as_ref()?).filter(|_| !object.value.marks.sensitive)?;
    let (doubt, message) = (catalogue.doubt(key)?, format!("`{key}` is no published {}", catalogue.noun));
    Some(report_key(object, key, &unlisted_name::RULE, message, doubt.meant))
}

fn report_key(
    object: DescribedValue,
    key: &Name,
    rule: &'static Rule,
    message: String,
    meant: Option<&str>,
) -> Diagnostic {
    let place = key_span(object.evaluator.snapshot, object.value, key);
    let written =
        Value { origin: place.or(object.value.origin), ..Value::string(key.clone()).with_marks(object.value.marks) };
    let finding = object.at(key, &written, &Facts::default()).report(rule, message);
    match (meant.filter(|_| !written.marks.sensitive), place) {
        (Some(meant), Some(place)) if is_quoted(object, place) || is_identifier(meant) => {
            finding.suggest(place, Some(meant))
        }
        (Some(meant), _) => finding.near_miss_of(meant),
        _ => finding,
    }
}

fn is_quoted(object: DescribedValue, key: Span) -> bool {
    let file = object.evaluator.snapshot.file(key.file);
    file.is_some_and(|file| file.tree.text[key.end as usize..].starts_with('"'))
}

fn is_list(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))
}

/// Whether too little is known of the value to refuse it. An opaque one may turn out to be null.
fn is_untold(value: &Value) -> bool {
    value.may_be_null() || value.pending_type() == Some(&Type::Any)
}

fn may_have(value: &Value, form: &Form) -> bool {
    match (form, value.outline()) {
        (Form::Any, _) | (_, Type::Any) => true,
        (Form::Whole, _) if let Kind::Number(number) = &value.kind => number.to_i64().is_some(),
        (Form::String, Type::String) | (Form::Bool, Type::Bool) | (Form::Number | Form::Whole, Type::Number) => true,
        (Form::Object | Form::Shaped(_), Type::Object(_) | Type::Map(_)) => true,
        _ => false,
    }
}

/// The words that complete "must be ...".
fn describe(single: &[Form], in_list: &[Form]) -> String {
    let noun = |form: &Form| match form {
        Form::Any => "anything",
        Form::String => "a string",
        Form::Number => "a number",
        Form::Whole => "a whole number",
        Form::Bool => "a boolean",
        Form::Object | Form::Shaped(_) => "an object",
    };
    single.iter().map(noun).chain(in_list.first().map(|_| "a list")).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::{check, check_all};

    #[test]
    fn a_finding_stands_on_its_part_of_a_jsonencode() {
        check(
            &RULE,
            r#"
variable "arn" {}
resource "aws_iam_policy" "read" {
  policy = jsonencode({
    Version = "2012-10-18"
    Statement = [
      { Effect = "allow", Actions = ["s3:GetObject"], Resource = var.arn },
      { Effect = "Allow", Action = "GetObject", NotAction = "s3:PutObject", Resource = "reports" },
      { Effect = "Allow", Action = [["s3:GetObject"]], Condition = null },
    ]
  })
}
"#,
            expect![[r#"
                main.tf:4 error at «"2012-10-18"»: `Version` must be `2012-10-17`, not "2012-10-18"
                  help: did you mean `2012-10-17`?
                  fix: Change to "2012-10-17"
                main.tf:6 error at «"allow"»: `Effect` must be one of `Allow`, `Deny`, not "allow"
                  help: did you mean `Allow`?
                  fix: Change to "Allow"
                main.tf:6 error at «Actions»: a statement has no key `Actions`
                  help: did you mean `Action`?
                  fix: Change to `Action`
                main.tf:7 error at «{ Effect = "Allow", Action = "GetObject", NotAction = "s3:PutObject", Resource = "reports" }»: a statement cannot have both `Action` and `NotAction`
                main.tf:7 error at «"GetObject"»: `Action` must be `*` or an action with its service, such as `s3:GetObject`, not "GetObject"
                main.tf:7 error at «"reports"»: `Resource` must be an ARN or `*`, not "reports"
                main.tf:8 error at «{ Effect = "Allow", Action = [["s3:GetObject"]], Condition = null }»: a statement needs `Resource` or `NotResource`
                main.tf:8 error at «["s3:GetObject"]»: each element of `Action` must be a string, not ["s3:GetObject"]
            "#]],
        );
    }

    #[test]
    fn heredocs_files_and_templates_are_read_around_what_is_not_known() {
        check_all(
            r#"
variable "port" {}
resource "aws_ecs_task_definition" "heredoc" {
  family                = "a"
  container_definitions = <<-JSON
    [{
      "name": "web-${var.port}", "image": "web", "memory": "512",
      "portMapings": [{ "containerPort": ${var.port} }]
    }]
  JSON
}
resource "aws_ecs_task_definition" "template" {
  family                = "b"
  container_definitions = templatefile("${path.module}/web.tftpl", { port = var.port })
}
resource "aws_ecs_task_definition" "file" {
  family                = "c"
  container_definitions = file("${path.module}/web.json")
}
resource "aws_ecs_task_definition" "any_syntax" {
  family                = "d"
  container_definitions = "[{ \"name\": \"web\" ${var.port} }]"
}
#- web.tftpl
[{ "name": "web", "image": "web:${port}", "memory": 512,
   "environment": [{ "name": "WORKERS", "value": 4 }] }]
#- web.json
{ "name": "web", "image": "web", "memory": 512 }
"#,
            expect![[r#"
                main.tf:6 error at «"512"»: `memory` must be a whole number, not "512"
                main.tf:7 warning at «portMapings»: a container has no key `portMapings`
                  help: did you mean `portMappings`?
                  fix: Change to `portMappings`
                web.tftpl:2 error at «4»: `value` must be a string, not 4
                  main.tf:13: it is used here
                web.json:1 error at «{»: `container_definitions` must be a list, not { image = "web", memory = 512, name = "web" }
                  main.tf:17: it is used here
            "#]],
        );
    }

    #[test]
    fn a_secret_document_shows_neither_keys_nor_values() {
        check(
            &RULE,
            r#"
resource "aws_iam_policy" "read" {
  policy = sensitive(jsonencode({ Statement = { Effect = "hush", Action = "*", Resource = "*", Hush = 1 } }))
}
"#,
            expect![[r#"
                main.tf:2 error at «"hush"»: `(sensitive)` must be one of `Allow`, `Deny`, not (sensitive)
                main.tf:2 error at «Hush»: a statement has no key (sensitive)
            "#]],
        );
    }
}
