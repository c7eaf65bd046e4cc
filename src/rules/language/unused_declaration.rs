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
    for declaration in module.declarations.iter().filter(|it| is_only_for_reading(it) && !module.is_read(it)) {
        let Declaration { symbol, name_span, item, .. } = declaration;
        let mut others = module.file(name_span.file).into_iter().flat_map(|file| source.snapshot.readers_of(file));
        if others.any(|other| other.reads(symbol) || other.may_hide_declarations()) {
            continue;
        }
        let (noun, name) = (symbol.noun(), symbol.name());
        let removal = Fix::new(format!("Remove {noun} `{name}`"), [edits::remove_item(module, item.span())]);
        let finding = Diagnostic::new(&RULE, *name_span, format!("{noun} `{name}` is never used"));
        found.push(finding.fix(Fix { removes: Some(*name_span), ..removal }));
    }
}

fn is_only_for_reading(declaration: &Declaration) -> bool {
    match declaration.symbol {
        _ if declaration.symbol.is_any_variable() || declaration.symbol.is_any_local() => true,
        // A data source with conditions serves as a check, even if nothing reads it.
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
