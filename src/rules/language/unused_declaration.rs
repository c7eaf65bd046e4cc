//! Reports a variable, local value or data source that nothing reads.

use crate::module::{Declaration, Symbol};
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::schema::TypeKind;

rule!("unused-declaration", Hint, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    if module.may_hide_declarations() {
        return;
    }
    let mut is_used = vec![false; module.declarations.len()];
    for reference in module.files.iter().flat_map(|file| file.references()) {
        // A variable's own validation is no use of it.
        let used = reference.symbol().and_then(|symbol| module.declaration(symbol));
        if let Some(used) = used.filter(|used| !used.item.span().contains(reference.span)) {
            is_used[used.id.0] = true;
        }
    }
    for unused in
        module.declarations.iter().filter(|declaration| !is_used[declaration.id.0] && is_only_for_reading(declaration))
    {
        let (noun, name) = (unused.symbol.noun(), unused.symbol.name());
        let removal = Fix::new(format!("Remove {noun} `{name}`"), [edits::remove_item(module, unused.item.span())]);
        found.push(Diagnostic::new(&RULE, unused.name_span, format!("{noun} `{name}` is never used")).fix(removal));
    }
}

fn is_only_for_reading(declaration: &Declaration) -> bool {
    match declaration.symbol {
        Symbol::Variable(_) | Symbol::Local(_) => true,
        // One with conditions is a check.
        Symbol::Resource { kind: TypeKind::Data, .. } => {
            declaration.parts().all(|part| part.name().name != "lifecycle")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn only_a_use_elsewhere_counts() {
        check(
            &RULE,
            r#"
variable "checked" {
  validation {
    condition     = var.checked != ""
    error_message = "Empty."
  }
}
variable "half_typed" {}
locals {
  spare = 1
  used  = upper(var.half_typed +)
}
output "used" { value = local.used }
"#,
            expect![[r#"
                main.tf:1 hint at «checked»: variable `checked` is never used
                  fix: Remove variable `checked`
                main.tf:9 hint at «spare»: local value `spare` is never used
                  fix: Remove local value `spare`
            "#]],
        );
    }
}
