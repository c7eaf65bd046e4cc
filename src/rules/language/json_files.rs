//! Finds JSON that parses but that Terraform cannot read as its language; it is reported as `syntax`.

use rustc_hash::FxHashSet;

use super::syntax::RULE;
use crate::module::{SourceFile, for_each_site};
use crate::rules::{DescribedBody, Diagnostic, Source};
use crate::schema::{BlockSchema, Usage};
use crate::syntax::{Body, Expr, ExprKind, JsonMisfit, json_blocks, json_misfits};
use crate::value::Confidence;

/// The top-level blocks in which Terraform reads each string as a template.
const EVALUATED: [&str; 7] = ["resource", "data", "ephemeral", "module", "locals", "output", "provider"];

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for described in source.bodies.iter().filter(|described| described.file.is_json()) {
        found.extend(repeated_arguments(described));
        if let Some(schema) = described.file.kind.schema().filter(|_| described.block.is_none()) {
            check_blocks(source, &described.file.tree.body, schema, true, found);
            check_templates(described.file, found);
        }
    }
}

fn check_blocks(source: &Source, body: &Body, schema: &BlockSchema, is_top_level: bool, found: &mut Vec<Diagnostic>) {
    for property in body.attributes() {
        let kind = &property.name.name;
        let Some(nested) = schema.blocks.get(kind) else { continue };
        found.extend(json_misfits(property, nested.labels.len()).into_iter().map(|misfit| match misfit {
            JsonMisfit::Scalar(span) => {
                Diagnostic::new(&RULE, span, format!("expected an object, since `{kind}` is a block"))
            }
            JsonMisfit::NoLabel(span, position) => {
                let label = &nested.labels[position];
                Diagnostic::new(
                    &RULE,
                    span,
                    format!("this object needs a property, as the {label} of a `{kind}` block"),
                )
            }
        }));
        for block in json_blocks(property, nested.labels.len()) {
            check_blocks(source, &block.body, nested.body_for(&block), false, found);
            let provided =
                source.linked.schema_of(&block).filter(|it| is_top_level && it.confidence == Confidence::Exact);
            provided.into_iter().for_each(|provided| check_blocks(source, &block.body, &provided.block, false, found));
        }
    }
}

/// A repeated property may be another block, but not another value.
fn repeated_arguments(described: &DescribedBody) -> Vec<Diagnostic> {
    let (shape, mut seen) = (&described.shape, FxHashSet::default());
    let names = described.body().attributes().map(|argument| &argument.name);
    let repeats = names
        .filter(|it| !seen.insert(&it.name) && shape.attribute(&it.name).is_some() && shape.block(&it.name).is_none());
    repeats
        .map(|name| Diagnostic::new(&RULE, name.span, format!("`{}` is already set in this object", name.name)))
        .collect()
}

fn check_templates(file: &SourceFile, found: &mut Vec<Diagnostic>) {
    for_each_site(file.body(), file.kind.schema(), &mut |site| {
        let is_evaluated = site.blocks.first().is_some_and(|top| EVALUATED.contains(&top.kind.name.as_str()));
        if is_evaluated && site.usage == Usage::Value && !site.is_constant {
            check_strings(&site.attribute.value, found);
        }
    });
}

fn check_strings(value: &Expr, found: &mut Vec<Diagnostic>) {
    match &value.kind {
        ExprKind::Tuple(elements) => elements.iter().for_each(|element| check_strings(element, found)),
        // The object may be a provider's block, in which `//` is a comment.
        ExprKind::Object(items) => {
            let values = items.iter().filter(|item| item.key.as_str().is_none_or(|key| key != "//"));
            values.for_each(|item| check_strings(&item.value, found));
        }
        ExprKind::Unparsed(_) if !value.span.range().is_empty() => {
            let finding = Diagnostic::new(&RULE, value.span, "this string is not a valid template");
            found.push(finding.help("for the text itself, write `$${` and `%%{`"));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn blocks_need_objects_and_strings_are_templates() {
        check_all(
            r#"
#- main.tf.json
{
  "//": "${",
  "variable": {"zone": "a", "size": {"default": "${", "description": "%{"}},
  "data": {},
  "resource": {"terraform_data": {"web": {
    "input": ["${var.size +}", "$${"],
    "input": 2,
    "lifecycle": true,
    "provisioner": [{}, {"local-exec": {"command": "a"}}]
  }}}
}
"#,
            expect![[r#"
                main.tf.json:3 error at «"a"»: expected an object, since `variable` is a block
                main.tf.json:4 error at «{}»: this object needs a property, as the type of a `data` block
                main.tf.json:6 error at «"${var.size +}"»: this string is not a valid template
                  help: for the text itself, write `$${` and `%%{`
                main.tf.json:7 error at «input»: `input` is already set in this object
                main.tf.json:8 error at «true»: expected an object, since `lifecycle` is a block
            "#]],
        );
    }

    #[test]
    fn what_a_syntax_error_cuts_off_is_not_missed() {
        check_all(
            r#"
#- main.tf.json
{"output": {"first": {"value": "${random_integer.port[0].id}${var.later}"}},
 "resource": {"random_integer": {"port": {"min": 1 "max": 2, "count": 1}}},
 "variable": {"later": {}}}
"#,
            expect![[r#"
                main.tf.json:2 error at «"»: expected `,` or `}`
            "#]],
        );
    }
}
