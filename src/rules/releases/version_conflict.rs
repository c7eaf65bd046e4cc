//! Reports a `required_version` that admits none of the releases which run the module.

use crate::module::releases::{Conflict, Releases, RequiredVersion};
use crate::module::{Declaration, LinkedModule, Symbol};
use crate::rules::{Diagnostic, Severity, Source};
use crate::syntax::Span;

rule!("version-conflict", Warning, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let releases_at = |file| Some(source.snapshot.releases_for(source.module.file(file)?));
    for (required, obeyed_by, argument) in source.module.required_versions() {
        let span = argument.value.span;
        if required.range.is_empty() {
            found.push(Diagnostic::new(&RULE, span, format!("no release meets `{}`", required.written)));
        } else if let Some(conflict) = releases_at(span.file).and_then(|it| it.conflict_with(&required, obeyed_by)) {
            found.push(describe(span, "the module", &required, &conflict));
        }
    }
    // Only installed modules are checked from here, since a local one gets its own finding.
    for call in source.focus.declarations.iter().filter(|declared| matches!(declared.symbol, Symbol::Call(_))) {
        let installed = source.snapshot.child(source.linked, call.symbol.name()).filter(|child| child.installed);
        found.extend(installed.and_then(|child| check_call(call, child, releases_at(call.name_span.file)?)));
    }
}

fn check_call(call: &Declaration, child: &LinkedModule, releases: Releases) -> Option<Diagnostic> {
    child.module.required_versions().into_iter().find_map(|(required, obeyed_by, argument)| {
        let conflict = releases.conflict_with(&required, obeyed_by)?;
        let finding = describe(call.name_span, &format!("`{}`", call.symbol), &required, &conflict);
        Some(finding.related(argument.span, "it is asked for here"))
    })
}

fn describe(span: Span, asker: &str, required: &RequiredVersion, conflict: &Conflict) -> Diagnostic {
    let message = format!("{asker} asks for `{}`, but {}", required.written, conflict.reason);
    Diagnostic::new(&RULE, span, message).at_most(if conflict.is_binding { Severity::Warning } else { Severity::Hint })
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn holds_each_constraint_against_the_other_signs() {
        check(
            &RULE,
            r#"
#- empty/main.tf
terraform { required_version = ">= 1.9, < 1.5" }
#- pinned/main.tf
terraform { required_version = ">= 1.9" }
#- pinned/.terraform-version
1.5.7
#- tofu/main.tf
terraform { required_version = ">= 1.14" }
#- tofu/.opentofu-version
1.12.0
#- old/main.tf
terraform { required_version = "~> 1.5.0" }
module "local" { source = "../kid" }
module "remote" { source = "acme/net/aws" }
#- old/.terraform/modules/remote/main.tf
terraform { required_version = ">= 1.8" }
#- kid/main.tf
terraform { required_version = ">= 1.7" }
"#,
            expect![[r#"
                empty/main.tf:1 warning at «">= 1.9, < 1.5"»: no release meets `>= 1.9, < 1.5`
                pinned/main.tf:1 hint at «">= 1.9"»: the module asks for `>= 1.9`, but `.terraform-version` names Terraform 1.5.7
                old/main.tf:3 warning at «remote»: `module.remote` asks for `>= 1.8`, but `required_version` is `~> 1.5.0`
                  old/.terraform/modules/remote/main.tf:1: it is asked for here
                kid/main.tf:1 warning at «">= 1.7"»: the module asks for `>= 1.7`, but `required_version` is `~> 1.5.0` for the root `../old`
            "#]],
        );
    }
}
