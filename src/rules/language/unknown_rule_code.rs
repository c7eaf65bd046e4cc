//! Reports an ignore comment that names no rule.

use crate::rules::{Diagnostic, Source, ignore_comments};

rule!("unknown-rule-code", Warning, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let ignores = source.module.files.iter().flat_map(|file| ignore_comments::ignores(&file.tree));
    for ignore in ignores.filter(|ignore| !source.registry.has(ignore.code)) {
        let diagnostic = Diagnostic::new(&RULE, ignore.span, format!("there is no rule `{}` to ignore", ignore.code));
        found.push(diagnostic.suggest(ignore.span, source.nearest(ignore.code, source.registry.codes())));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn names_the_code_and_leaves_the_reason_alone() {
        check(
            &RULE,
            "# tf-analyzer: ignore deprecated, unknown-cuont -- kept on purpose\n",
            expect![[r#"
            main.tf:1 warning at «unknown-cuont»: there is no rule `unknown-cuont` to ignore
              help: did you mean `unknown-count`?
              fix: Change to `unknown-count`
        "#]],
        );
    }
}
