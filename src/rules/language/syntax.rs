//! Reports the parser's errors, in files of every kind.

use crate::rules::{Diagnostic, Source};

rule!("syntax", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for error in source.module.files.iter().flat_map(|file| &file.tree.errors) {
        let diagnostic = Diagnostic::new(&RULE, error.span, &error.message).topic(&error.message);
        found.push(error.help.iter().fold(diagnostic, Diagnostic::help));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn a_broken_line_loses_only_itself() {
        check_all(
            r#"
resource "random_integer" "port" {
  min = "never closed
  max = var.absent
  sed = "a"
}
variable "half" typed = {
output "hidden" { value = var.half }
"#,
            expect![],
        );
    }

    #[test]
    fn foreign_files_get_syntax_only() {
        check_all(
            "#- terragrunt.hcl\ninputs = { a = dependency.vpc.outputs.id }\ninclude {\n  path = \n}\n",
            expect![],
        );
    }
}
