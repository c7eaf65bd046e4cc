//! Reports a name that a cloud's published list should have, and lacks.

use super::described::DescribedValue;
use crate::rules::Diagnostic;
use crate::rules::diagnostic::shown;
use crate::schema::catalogues;

rule!("unlisted-name", Warning);

pub(super) fn check(described: DescribedValue) -> Option<Diagnostic> {
    let catalogue = catalogues::get(described.facts.catalogue.as_ref()?)?;
    let doubt = catalogue.doubt(described.value.as_str()?)?;
    let finding = described.report(&RULE, format!("{} is no published {}", shown(described.value), catalogue.noun));
    Some(described.suggest(finding, doubt.meant))
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::RULE;
    use crate::rules::testing::check;

    #[test]
    fn each_faulty_element_gets_its_own_finding() {
        check(
            &RULE,
            r#"
locals { reads = ["s3:GetObjct", "s3:ListBucket", "s3:HeadObject"] }
data "aws_iam_policy_document" "read" {
  statement { actions = local.reads }
  statement { actions = ["sqs:SendMesage", sensitive("sqs:Hush")] }
}
resource "aws_instance" "new" { instance_type = "m19g.large" }
"#,
            expect![[r#"
                main.tf:3 warning at «local.reads»: "s3:GetObjct" is no published IAM action
                  help: did you mean `s3:GetObject`?
                  main.tf:1: the value is written here
                  fix: Change to "s3:GetObject"
                main.tf:3 warning at «local.reads»: "s3:HeadObject" is no published IAM action
                  help: did you mean `s3:GetObject`?
                  main.tf:1: the value is written here
                  fix: Change to "s3:GetObject"
                main.tf:4 warning at «"sqs:SendMesage"»: (sensitive) is no published IAM action
                main.tf:4 warning at «"sqs:Hush"»: (sensitive) is no published IAM action
            "#]],
        );
    }
}
