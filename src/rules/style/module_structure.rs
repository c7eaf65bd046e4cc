//! Reports a module whose files are not the usual three.

use super::written_files;
use crate::module::{Declaration, SourceFile};
use crate::rules::{Diagnostic, Source};

rule!("module-structure", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    let Some(start) = module.start().filter(|_| written_files(source).any(|file| !file.is_json())) else { return };
    let belonging: [(&str, Vec<&Declaration>); 3] =
        [("main", Vec::new()), ("variables", module.variables().collect()), ("outputs", module.outputs().collect())];
    for (stem, declarations) in belonging {
        let is_home = |file: &SourceFile| file.path.file_prefix().is_some_and(|own| own == stem);
        if declarations.is_empty() && !written_files(source).any(is_home) {
            found.push(Diagnostic::new(&RULE, start, format!("the module has no `{stem}.tf`")).topic(stem));
        }
        for Declaration { symbol, name_span, .. } in declarations {
            if module.file(name_span.file).is_some_and(|file| !file.is_json() && !is_home(file)) {
                let message = format!("{} `{}` belongs in `{stem}.tf`", symbol.noun(), symbol.name());
                found.push(Diagnostic::new(&RULE, *name_span, message));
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
    fn asks_for_a_file_or_for_a_move() {
        check(
            &RULE,
            r#"
#- network.tf
variable "name" {}
#- generated/main.tf.json
{ "variable": { "name": {} } }
"#,
            expect![[r#"
                network.tf:1 hint at «»: the module has no `main.tf`
                network.tf:1 hint at «»: the module has no `outputs.tf`
                network.tf:1 hint at «name»: variable `name` belongs in `variables.tf`
            "#]],
        );
    }
}
