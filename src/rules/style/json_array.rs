//! Reports a JSON configuration file that is an array.

use super::written_files;
use crate::rules::{Diagnostic, Source};
use crate::syntax::Span;

rule!("json-array", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for file in written_files(source).filter(|file| file.is_json()) {
        let content = file.tree.text.trim_start_matches('\u{feff}').trim_start();
        if content.starts_with('[') {
            let start = (file.tree.text.len() - content.len()) as u32;
            let message = "this file is an array, but the documented form is one object";
            found.push(Diagnostic::new(&RULE, Span::new(file.id(), start, start + 1), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_the_top_level_counts() {
        check(
            &RULE,
            r#"
#- a.tf.json
 [{ "locals": { "a": 1 } }]
#- b.tf.json
{ "locals": [{ "b": 1 }] }
"#,
            expect![[r#"
                a.tf.json:1 hint at «[»: this file is an array, but the documented form is one object
            "#]],
        );
    }
}
