//! Reports a value given for an attribute that only the provider sets.

use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::syntax::{ExprKind, Item};

rule!("read-only-argument", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for described in source.bodies.iter().filter(|described| described.shape.provider.is_some()) {
        let shape = &described.shape;
        for item in &described.body().items {
            let name = item.name();
            let is_null = matches!(item, Item::Attribute(argument) if argument.value.kind == ExprKind::Null);
            if shape.attribute(&name.name).is_some_and(|attribute| attribute.is_read_only()) && !is_null {
                let message = format!("`{}` of `{}` is read-only: the provider sets it", name.name, shape.owner);
                let removal =
                    Fix::new(format!("Remove `{}`", name.name), [edits::remove_item(source.module, item.span())]);
                found.extend(
                    Diagnostic::new(&RULE, name.span, message)
                        .fix(removal)
                        .resting_on(shape.confidence, shape.provider.as_deref()),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn null_is_as_good_as_absent() {
        check(
            &RULE,
            "resource \"terraform_data\" \"a\" {\n  output = 1\n  id     = null\n}\n",
            expect![[r#"
            main.tf:2 error at «output»: `output` of `terraform_data` is read-only: the provider sets it
              fix: Remove `output`
        "#]],
        );
    }
}
