//! Reports a module that does not say which releases may run it.

use super::written_files;
use crate::rules::{Diagnostic, Fix, Source, edits};
use crate::schema::Version;
use crate::schema::releases::{Tool, short};

rule!("missing-required-version", Hint, written: check);

/// The fix asks for no less, since releases have been compatible from here on.
const FIRST_STABLE: Version = Version::new(1, 0, 0);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    let settings = || module.unnamed_blocks_of("terraform");
    let may_have_one = settings().any(|block| block.body.damaged || block.body.attribute("required_version").is_some());
    if may_have_one || module.may_hide_declarations() || !module.required_versions().is_empty() {
        return;
    }
    let own = settings().find(|block| module.file(block.span.file).is_some_and(|file| !file.is_generated));
    let Some(span) = own.map(|block| block.kind.span).or_else(|| module.start()) else { return };
    let fix = oldest_usable(source).map(|oldest| {
        let line = format!("required_version = \">= {}\"", short(&oldest));
        let edits = match own {
            Some(block) => edits::add_arguments(module, block, &line),
            None => vec![edits::append(module, span.file, &edits::block("terraform", &line))],
        };
        Fix::new(format!("Add `{line}`"), edits)
    });
    found.push(Diagnostic::new(&RULE, span, "the module has no `required_version`").fix(fix));
}

/// The first release that has all that the module uses, of the first tool that has it at all.
fn oldest_usable(source: &Source) -> Option<Version> {
    let releases = source.snapshot.releases_for(written_files(source).next()?);
    Tool::ALL.into_iter().filter(|&tool| releases.may_be(tool)).find_map(|tool| {
        let mut uses = written_files(source).flat_map(|file| file.feature_uses());
        uses.try_fold(FIRST_STABLE, |oldest, used| Some(oldest.max(used.since.of(tool)?.clone())))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn asks_for_what_the_module_uses() {
        check(
            &RULE,
            r#"
#- plain/main.tf
locals {}
#- newer/main.tf
terraform {}
resource "terraform_data" "a" {}
#- tofu/main.tf
output "a" { value = urldecode("a") }
#- done/main.tf
terraform { required_version = ">= 1.0" }
"#,
            expect![[r#"
                plain/main.tf:1 hint at «»: the module has no `required_version`
                  fix: Add `required_version = ">= 1.0"`
                newer/main.tf:1 hint at «terraform»: the module has no `required_version`
                  fix: Add `required_version = ">= 1.4"`
                tofu/main.tf:1 hint at «»: the module has no `required_version`
                  fix: Add `required_version = ">= 1.7"`
            "#]],
        );
    }
}
