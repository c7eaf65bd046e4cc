//! Reports a name that a module declares twice.

use crate::rules::{Diagnostic, Source};

rule!("duplicate-declaration", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for &(span, first) in &source.module.duplicates {
        let first = &source.module.declarations[first.0];
        // Twice within one `locals` block is a syntax error already.
        let errors = source.module.file(span.file).map_or(&[][..], |file| &file.tree.errors);
        if errors.binary_search_by_key(&span.start, |error| error.span.start).is_err() {
            let message = format!("{} `{}` is already declared", first.symbol.noun(), first.symbol.name());
            found.push(Diagnostic::new(&RULE, span, message).related(first.name_span, "first declared here"));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn reports_the_later_declaration() {
        check_all(
            r#"
locals { a = 1 }
provider "random" {}
provider "random" { alias = "other" }
#- other.tf
locals { a = 2 }
provider "random" {}
"#,
            expect![[r#"
                other.tf:1 error at «a»: local value `a` is already declared
                  main.tf:1: first declared here
                other.tf:2 error at «random»: provider configuration `random` is already declared
                  main.tf:2: first declared here
            "#]],
        );
    }

    #[test]
    fn overrides_and_tofu_files_are_no_duplicates() {
        check_all(
            r#"
locals { a = 1 }
#- main.tofu
locals { a = 2 }
#- main_override.tf
locals { a = 3 }
"#,
            expect![""],
        );
    }
}
