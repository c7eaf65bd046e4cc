//! The fix that declares a variable or local value which is read but missing.

use crate::module::Symbol;
use crate::rules::{Fix, RESERVED_VARIABLES, Source, edits};
use crate::syntax::{Block, quote};

/// Puts the new declaration with the others of its kind. `reader` is the top-level block with the reference.
pub(super) fn fix(source: &Source, reader: &Block, symbol: &Symbol) -> Option<Fix> {
    let (module, name) = (source.module, symbol.name());
    let own_file = module.file(reader.span.file)?;
    let home_of = |kind: &str| edits::home_of(source.snapshot, module, kind, own_file);
    let edits = match symbol {
        Symbol::Variable(_) if !RESERVED_VARIABLES.contains(&name.as_str()) => {
            vec![edits::append(module, home_of("variable")?.id(), &format!("variable {} {{}}", quote(name)))]
        }
        Symbol::Local(_) => {
            let (home, line) = (home_of("locals")?, format!("{name} = \"\""));
            match home.body().blocks_of("locals").last() {
                Some(locals) => edits::add_arguments(module, locals, &line),
                None => vec![edits::append(module, home.id(), &edits::block("locals", &line))],
            }
        }
        _ => return None,
    };
    Some(Fix::new(format!("Declare {} `{name}`", symbol.noun()), edits))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn declares_only_where_that_is_valid() {
        check(
            &RULE,
            r#"
#- main.tf
resource "terraform_data" "a" { input = var.count }
#- variables.tf.json
{"variable": {"known": {}}}
#- override.tf
resource "terraform_data" "a" { triggers_replace = [var.zone, local.zone] }
#- alone/override.tf
provider "aws" { region = var.region }
"#,
            expect![[r#"
                main.tf:1 error at «count»: variable `count` is not declared
                override.tf:1 error at «zone»: variable `zone` is not declared
                  fix: Declare variable `zone`
                override.tf:1 error at «zone»: local value `zone` is not declared
                  fix: Declare local value `zone`
                alone/override.tf:1 error at «region»: variable `region` is not declared
            "#]],
        );
    }
}
