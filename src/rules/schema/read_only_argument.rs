//! Reports a value given for an attribute that only the provider sets.

use crate::eval::{BlockValue, Evaluator, Setting};
use crate::module::Module;
use crate::rules::{Diagnostic, Fix, edits};

rule!("read-only-argument", Error, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for resource in evaluator.resources() {
        for instance in &resource.instances {
            instance.body.walk(&mut |block| {
                let faults = check_block(evaluator.module(), block, std::ptr::eq(block, &instance.body));
                found.extend(
                    faults.filter_map(|fault| fault.resting_on(resource.confidence(), resource.provider.as_deref())),
                );
            });
        }
    }
}

/// A nested block may pass along a variable that stays null; at the top, `validate` refuses even that.
fn check_block<'a>(module: &'a Module, block: &'a BlockValue, is_outermost: bool) -> impl Iterator<Item = Diagnostic> {
    let arguments =
        block.arguments.iter().map(|argument| (argument.name(), argument.name_span(), argument.syntax.span));
    let blocks = block.blocks.iter().map(|nested| (&nested.kind, nested.header(), nested.syntax.span));
    let is_refused = move |name: &str| {
        block
            .schema
            .as_ref()
            .and_then(|schema| schema.attributes.get(name))
            .is_some_and(|attribute| attribute.is_read_only())
            && match block.setting(name) {
                Setting::Set => true,
                Setting::CannotTell => is_outermost,
                Setting::Unset => false,
            }
    };
    arguments.chain(blocks).filter(move |(name, ..)| is_refused(name)).map(|(name, span, whole)| {
        Diagnostic::new(&RULE, span, format!("`{name}` is read-only: the provider sets it"))
            .fix(Fix::new(format!("Remove `{name}`"), [edits::remove_item(module, whole)]))
    })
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
                main.tf:2 error at «output»: `output` is read-only: the provider sets it
                  fix: Remove `output`
            "#]],
        );
    }
}
