//! Reports an `import` block whose `id` the plan cannot know.

use super::depends_on;
use crate::eval::Evaluator;
use crate::rules::Diagnostic;

rule!("unknown-import-id", Warning, evaluated: check);

fn check(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    // An unknown `for_each` is the earlier fault.
    let imports = evaluator.imports().iter();
    for import in
        imports.filter(|import| import.repetition.as_ref().is_none_or(|each| each.value.first_unknown().is_none()))
    {
        for id in &import.ids {
            let Some(unknown) = id.value.as_unknown() else { continue };
            let diagnostic =
                depends_on(&RULE, id.name_span(), "the import's `id` depends", &unknown.cause, "the first plan fails");
            found.push(diagnostic.help("build the id from values that are known"));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn one_fault_gives_one_warning() {
        check_all(
            r#"
resource "terraform_data" "seed" {}
resource "terraform_data" "one" {}
resource "terraform_data" "many" { for_each = toset(["a"]) }
import {
  to = terraform_data.one
  id = "id-${terraform_data.seed.id}"
}
import {
  for_each = { a = terraform_data.seed.id }
  to       = terraform_data.many[each.key]
  id       = each.value
}
"#,
            expect![[r#"
                main.tf:6 warning at «id»: the import's `id` depends on `terraform_data.seed.id`, which is known only after apply: the first plan fails
                  help: build the id from values that are known
                  main.tf:1: the unknown value starts here
                main.tf:9 warning at «for_each»: `for_each` depends on `terraform_data.seed.id`, which is known only after apply: the first plan fails
                  help: an `import` block needs the values too, not only the keys
                  main.tf:1: the unknown value starts here
            "#]],
        );
    }
}
