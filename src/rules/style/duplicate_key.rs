//! Reports a key that a map or an object has twice.

use rustc_hash::FxHashMap;

use super::for_each_expression;
use crate::module::Module;
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::syntax::{Expr, ExprKind, ObjectItem, Span, TemplatePart};

rule!("duplicate-key", Warning, written: check);

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Literal(&'a str),
    /// By its text. One expression gives one value, unless it calls a function such as `uuid`.
    Reference(&'a str),
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for_each_expression(source, |_, expr| {
        let ExprKind::Object(items) = &expr.kind else { return };
        let mut latest = FxHashMap::default();
        for item in items.iter().filter(|_| items.len() > 1) {
            if let Some(earlier) = key_of(source.module, &item.key).and_then(|key| latest.insert(key, item)) {
                found.push(describe(source.module, earlier, item));
            }
        }
    });
}

fn key_of<'a>(module: &'a Module, key: &'a Expr) -> Option<Key<'a>> {
    match &key.kind {
        ExprKind::String(text) | ExprKind::Number(text) => Some(Key::Literal(text)),
        ExprKind::Parenthesized(inner) => key_of(module, inner),
        ExprKind::Template(parts) if let [TemplatePart::Interpolation(inner)] = &parts[..] => key_of(module, inner),
        ExprKind::Variable(_) | ExprKind::Traversal { .. } | ExprKind::Template(_) => {
            Some(module.text(key.span)).filter(|text| !text.contains('(')).map(Key::Reference)
        }
        _ => None,
    }
}

fn describe(module: &Module, earlier: &ObjectItem, item: &ObjectItem) -> Diagnostic {
    let key = module.text(item.key.span).trim_matches('"');
    let removal = edits::remove_item(module, with_comma(module, earlier.key.span.to(earlier.value.span)));
    Diagnostic::new(&RULE, item.key.span, format!("the key `{key}` is given twice, and only its last value counts"))
        .related(earlier.key.span, "this one is lost")
        .fix(Fix::new("Remove the earlier entry", [removal]))
}

fn with_comma(module: &Module, entry: Span) -> Span {
    let after = module.file(entry.file).map_or("", |file| &file.tree.text[entry.end as usize..]);
    let rest = after.trim_start().strip_prefix(',').unwrap_or(after);
    Span { end: entry.end + (after.len() - rest.len()) as u32, ..entry }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn compares_literals_and_references() {
        check(
            &RULE,
            r#"
variable "key" {}
output "bad" {
  value = [{ a = 1, "a" = 2 }, { 1 = 1, "1" = 2 }, {
    (var.key)    = 1,
    "${var.key}" = 2
  }]
}
output "good" { value = { key = 1, (var.key) = 2, "var.key" = 3, (uuid()) = 4, (uuid()) = 5, inner = { key = 6 } } }
#- terraform.tfvars
key = { b = 1, b = 1 }
"#,
            expect![[r#"
                main.tf:3 warning at «"a"»: the key `a` is given twice, and only its last value counts
                  main.tf:3: this one is lost
                  fix: Remove the earlier entry
                main.tf:3 warning at «"1"»: the key `1` is given twice, and only its last value counts
                  main.tf:3: this one is lost
                  fix: Remove the earlier entry
                main.tf:5 warning at «"${var.key}"»: the key `${var.key}` is given twice, and only its last value counts
                  main.tf:4: this one is lost
                  fix: Remove the earlier entry
                terraform.tfvars:1 warning at «b»: the key `b` is given twice, and only its last value counts
                  terraform.tfvars:1: this one is lost
                  fix: Remove the earlier entry
            "#]],
        );
    }
}
