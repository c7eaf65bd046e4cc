//! `moved`, `removed` and `import` blocks that contradict the module or themselves.

use super::RULE;
use crate::module::{Module, Target, parse_target};
use crate::rules::Diagnostic;
use crate::syntax::{Block, Expr};

pub(super) fn check(module: &Module, found: &mut Vec<Diagnostic>) {
    found.extend(module.unnamed_blocks.iter().filter_map(|block| match block.kind.name.as_str() {
        "moved" => check_moved(module, block),
        "removed" => check_removed(module, block),
        "import" => check_import(block),
        _ => None,
    }));
}

fn check_moved(module: &Module, block: &Block) -> Option<Diagnostic> {
    // With a key on either side, one instance moves and its block may stay.
    block.body.attribute("to")?.value.as_reference()?.1.last()?.as_attribute()?;
    still_declared(module, &block.body.attribute("from")?.value, "moved")
}

fn check_removed(module: &Module, block: &Block) -> Option<Diagnostic> {
    let from = &block.body.attribute("from")?.value;
    match from.as_reference()?.1.iter().find(|step| step.as_attribute().is_none()) {
        Some(key) => Some(Diagnostic::new(&RULE, key.span, "`removed` takes an address without instance keys")),
        None => still_declared(module, from, "removed"),
    }
}

fn still_declared(module: &Module, address: &Expr, fate: &str) -> Option<Diagnostic> {
    let (root, steps) = address.as_reference()?;
    let (Target::Symbol(symbol), used) = parse_target(&root.name, steps) else { return None };
    let declaration = module.declaration(&symbol).filter(|_| used == steps.len())?;
    let diagnostic = Diagnostic::new(&RULE, address.span, format!("`{symbol}` is {fate}, but it is still declared"));
    Some(diagnostic.related(declaration.name_span, "declared here"))
}

fn check_import(block: &Block) -> Option<Diagnostic> {
    let given = ["id", "identity"].into_iter().filter_map(|name| block.body.attribute(name)).count();
    (given == 0 && !block.body.damaged && block.body.attribute("to").is_some())
        .then(|| Diagnostic::new(&RULE, block.header(), "`import` needs `id` or `identity`"))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    #[test]
    fn reports_addresses_that_are_still_declared() {
        crate::rules::testing::check_all(
            r#"
resource "terraform_data" "old" {}
resource "terraform_data" "new" { count = 1 }
moved {
  from = terraform_data.old
  to   = terraform_data.other
}
moved {
  from = terraform_data.new
  to   = terraform_data.new[0]
}
removed { from = terraform_data.old }
removed { from = terraform_data.gone[0] }
removed { from = terraform_data.gone }
import { to = terraform_data.old }
"#,
            expect![[r#"
                main.tf:4 error at «terraform_data.old»: `terraform_data.old` is moved, but it is still declared
                  main.tf:1: declared here
                main.tf:11 error at «terraform_data.old»: `terraform_data.old` is removed, but it is still declared
                  main.tf:1: declared here
                main.tf:12 error at «[0]»: `removed` takes an address without instance keys
                main.tf:14 error at «import»: `import` needs `id` or `identity`
            "#]],
        );
    }
}
