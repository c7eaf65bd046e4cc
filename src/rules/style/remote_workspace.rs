//! Reports `terraform.workspace` where a remote run of an old release would not know it.

use crate::module::Target;
use crate::rules::{Diagnostic, Source};
use crate::schema::Version;

rule!("remote-workspace", Hint, written: check);

/// From this release on, a remote run has the real name.
const MENDED_IN: Version = Version::new(1, 1, 0);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    let is_remote = module.backend().is_some_and(|backend| backend.label(0).is_some_and(|kind| kind == "remote"));
    if !is_remote || module.required_versions().iter().any(|(required, ..)| required.range.oldest >= MENDED_IN) {
        return;
    }
    for reference in source.references().filter(|it| matches!(&it.target, Target::Context(root) if root == "terraform"))
    {
        let Some(member) = reference.member.as_ref().filter(|member| member.name == "workspace") else { continue };
        let message = "in a remote run before Terraform 1.1, `terraform.workspace` is always `default`";
        let finding = Diagnostic::new(&RULE, reference.span.to(member.span), message);
        found.push(finding.help("raise `required_version` to 1.1, or use a variable"));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn a_newer_release_has_the_name() {
        check(
            &RULE,
            r#"
#- old/main.tf
terraform {
  backend "remote" {}
}
output "a" { value = terraform.workspace }
#- new/main.tf
terraform {
  required_version = ">= 1.1"
  backend "remote" {}
}
output "a" { value = terraform.workspace }
"#,
            expect![[r#"
                old/main.tf:4 hint at «terraform.workspace»: in a remote run before Terraform 1.1, `terraform.workspace` is always `default`
                  help: raise `required_version` to 1.1, or use a variable
            "#]],
        );
    }
}
