//! Reports the parser's errors, in files of every kind.

use crate::eval::{Evaluator, FaultKind};
use crate::module::{FileKind, SourceFile};
use crate::rules::{Diagnostic, Severity, Source, faults};

rule!("syntax", Error, written: check, evaluated: check_templates);

fn check_templates(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    faults::report_kind(evaluator, found, &RULE, FaultKind::Syntax);
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    super::json_files::check(source, found);
    let (templates, files): (Vec<_>, Vec<_>) = source.module.files.iter().partition(|file| is_template(file));
    for error in templates.iter().filter_map(|file| file.tree.errors.first()) {
        let message = "this file seems to be another tool's template, so it is not checked";
        found.push(Diagnostic::new(&RULE, error.span, message).at_most(Severity::Info));
    }
    for file in files {
        let severity = if file.is_encrypted { Severity::Warning } else { Severity::Error };
        // The parser objects to the character that stands for a stray byte, which is the same fault.
        let stray_byte = file.encoding_error.as_ref().map(|error| error.span).filter(|span| span.start < span.end);
        let of_parser = file.tree.errors.iter().filter(|error| Some(error.span) != stray_byte);
        for error in file.encoding_error.iter().chain(of_parser) {
            let diagnostic = Diagnostic::new(&RULE, error.span, &error.message).topic(&error.message);
            found.push(error.help.iter().fold(diagnostic.at_most(severity), Diagnostic::help));
        }
    }
}

/// Jinja and Go templates keep the ending of what they make. A file that Terraform loads by itself cannot be one.
fn is_template(file: &SourceFile) -> bool {
    let is_optional =
        file.kind == FileKind::Foreign || file.kind == FileKind::Values && !file.is_loaded_automatically();
    let has_tag = |line: &str| ["{{", "{%"].iter().any(|tag| line.trim_start().starts_with(tag));
    is_optional && !file.is_json() && !file.tree.errors.is_empty() && file.tree.text.lines().any(has_tag)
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
            expect![[r#"
                main.tf:2 error at «"»: this string is never closed
                  help: a quoted string ends on the line where it starts; write `\n` or use a heredoc for more lines
                main.tf:3 error at «absent»: variable `absent` is not declared
                main.tf:4 warning at «sed»: `random_integer` has no argument `sed` (assuming hashicorp/random 3.9.0)
                  help: did you mean `seed`?
                  fix: Change to `seed`
                main.tf:6 error at «=»: expected `{`, found `=`
                  help: a block takes no `=`, and an argument's name is a single word
            "#]],
        );
    }

    #[test]
    fn foreign_files_get_syntax_only() {
        check_all(
            "#- terragrunt.hcl\ninputs = { a = dependency.vpc.outputs.id }\ninclude {\n  path = \n}\n",
            expect![[r#"
                terragrunt.hcl:3 error at «=»: expected a value after `=`
            "#]],
        );
    }
}
