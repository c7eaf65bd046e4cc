//! What an override file cannot change.

use super::RULE;
use crate::eval::{Evaluator, Inputs, declared_type, secrecy_of};
use crate::module::{Declaration, FileKind, Module, Symbol};
use crate::rules::language::type_mismatch;
use crate::rules::written::is_empty_tuple;
use crate::rules::{Diagnostic, Severity, Source};
use crate::syntax::{Block, Ident};
use crate::value::convert;

const CONDITIONS: [&str; 3] = ["validation", "precondition", "postcondition"];

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for file in source.module.configuration_files().filter(|file| file.kind == FileKind::Override) {
        for block in file.body().blocks() {
            match block.kind.name.as_str() {
                "moved" | "import" => found.push(refusal(&block.kind)),
                // Otherwise it would also be reported as having nothing to override.
                "check" => {
                    found.push(block.labels.iter().fold(refusal(&block.kind), |it, label| it.supersedes(label.span)))
                }
                // OpenTofu refuses it, and Terraform passes over it.
                "removed" => found.push(refusal(&block.kind).at_most(Severity::Warning)),
                "resource" | "data" | "module" | "output" | "variable" => found.extend(fixed_parts(block).map(refusal)),
                _ => {}
            }
            let declaration = Symbol::declared_by(block).and_then(|symbol| source.module.declaration(&symbol));
            found.extend(declaration.and_then(|variable| spoilt_default(source, variable, block)));
        }
    }
}

pub(super) fn check_strays(module: &Module, found: &mut Vec<Diagnostic>) {
    for (span, symbol) in module.stray_overrides.iter().filter(|(_, symbol)| !module.may_hide(symbol.name())) {
        let message = format!("there is no {} `{}` to override", symbol.noun(), symbol.name());
        found.push(Diagnostic::new(&RULE, *span, message));
    }
}

fn refusal(name: &Ident) -> Diagnostic {
    Diagnostic::new(&RULE, name.span, format!("an override file cannot have `{}`", name.name))
        .help("write it in one of the module's other files")
}

fn fixed_parts(block: &Block) -> impl Iterator<Item = &Ident> {
    let depends_on = block.body.attribute("depends_on").filter(|it| !is_empty_tuple(&it.value));
    // Directly in a resource, a block with such a name belongs to the provider.
    let own = block.body.blocks().filter(|_| matches!(block.kind.name.as_str(), "variable" | "output"));
    let in_lifecycle = block.body.blocks_of("lifecycle").flat_map(|lifecycle| lifecycle.body.blocks());
    let conditions =
        own.chain(in_lifecycle).map(|nested| &nested.kind).filter(|it| CONDITIONS.contains(&it.name.as_str()));
    depends_on.map(|it| &it.name).into_iter().chain(conditions)
}

/// The override is at fault if it gives a variable a type that the default in another file does not have.
fn spoilt_default(source: &Source, variable: &Declaration, overriding: &Block) -> Option<Diagnostic> {
    let ty = variable.argument("type").filter(|ty| overriding.span.contains(ty.span))?;
    let default = variable.argument("default").filter(|it| it.span.file != ty.span.file)?;
    let evaluator = Evaluator::new(source.snapshot, source.linked, Inputs::Opaque);
    let value = evaluator.constant(default).with_marks(secrecy_of(variable));
    let error = convert(&value, declared_type(variable)).err()?;
    let finding =
        Diagnostic::new(&type_mismatch::RULE, ty.value.span, format!("the default does not fit this type: {error}"));
    Some(finding.related(default.value.span, "the default").supersedes(default.value.span))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn refuses_what_cannot_be_overridden() {
        check_all(
            r#"
variable "zones" { default = ["a"] }
resource "terraform_data" "web" {}
#- override.tf
variable "zones" {
  type = string
  validation {
    condition     = var.zones != ""
    error_message = "No zones."
  }
}
resource "terraform_data" "web" { depends_on = [var.zones] }
moved {
  from = terraform_data.old
  to   = terraform_data.web
}
"#,
            expect![[r#"
                override.tf:2 error at «string»: the default does not fit this type: expected a string, found a tuple
                  main.tf:1: the default
                override.tf:3 error at «validation»: an override file cannot have `validation`
                  help: write it in one of the module's other files
                override.tf:8 error at «depends_on»: an override file cannot have `depends_on`
                  help: write it in one of the module's other files
                override.tf:9 error at «moved»: an override file cannot have `moved`
                  help: write it in one of the module's other files
            "#]],
        );
    }

    #[test]
    fn merges_json_and_the_native_syntax() {
        check_all(
            r#"
resource "tls_cert_request" "native" {
  private_key_pem = "a"
  subject { common_name = var.replaced }
}
#- more.tf.json
{"resource": {"tls_cert_request": {"json": {
  "private_key_pem": "a",
  "dynamic": {"subject": {"for_each": [1], "content": {"common_name": "a"}}}
}}}}
#- a_override.tf.json
{"resource": {"tls_cert_request": {"native": {
  "dynamic": {"subject": {"for_each": [1], "content": {"comon_name": "a"}}}
}}}}
#- b_override.tf
resource "tls_cert_request" "json" {
  subject { common_name = "b" }
}
"#,
            expect![[r#"
                a_override.tf.json:2 warning at «comon_name»: `subject` has no argument `comon_name` (assuming hashicorp/tls 4.3.0)
                  help: did you mean `common_name`?
            "#]],
        );
    }
}
