//! The findings and fixes that a preview gives in the editor.

use super::*;
use crate::rules::edited;

/// Shows the editor's findings. Each fix must leave nothing to delete.
fn check_findings(edit: &str, expected: Expect) {
    let (before, after) = (Fixture::new(&side(edit, '+')), Fixture::new(&side(edit, '-')));
    let mut shown = String::new();
    for finding in findings(&[(None, preview_of(&before, &after))], None) {
        let (place, text) = (after.place(finding.span), after.text(finding.span));
        writeln!(shown, "{place} {} at «{text}»: {}", finding.severity, finding.text().replace('\n', "; ")).unwrap();
        for fix in &finding.fixes {
            writeln!(shown, "  {}", fix.edits[0].text.split_whitespace().collect::<Vec<_>>().join(" ")).unwrap();
            let fixed = preview_of(&before, &Fixture::new(&after.edited(&fix.edits)));
            assert!(fixed.changes.iter().all(|change| !change.destroys()));
        }
    }
    expected.assert_eq(&shown);
}

#[test]
fn the_pages_show_their_rule() {
    for rule in edited::RULES {
        let examples = rule.page.split("```diff\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let codes = examples.map(|edit| {
            let preview = preview_of(&Fixture::new(&side(edit, '+')), &Fixture::new(&side(edit, '-')));
            Vec::from_iter(findings(&[(None, preview)], None).into_iter().map(|finding| finding.code))
        });
        assert_eq!(Vec::from_iter(codes), [vec![rule.code], vec![]]);
    }
}

#[test]
fn a_finding_stands_on_the_argument_and_on_its_cause() {
    check_findings(
        r#"
variable "stage" {}
module "store" {
  source = "./store"
  name   = "${var.stage}-reports"
}
#- terraform.tfvars
-stage = "test"
+stage = "staging"
#- store/main.tf
variable "name" {}
resource "aws_s3_bucket" "main" { bucket = var.name }
resource "aws_s3_bucket_versioning" "main" { bucket = aws_s3_bucket.main.id }
"#,
        expect![[r#"
            main.tf:4 warning at «"${var.stage}-reports"»: this replaces `module.store.aws_s3_bucket.main`; help: what it holds is lost with it
            terraform.tfvars:1 warning at «"staging"»: this replaces `module.store.aws_s3_bucket.main`; help: what it holds is lost with it
            store/main.tf:2 warning at «bucket»: this replaces `module.store.aws_s3_bucket.main`; help: what it holds is lost with it
            store/main.tf:3 info at «bucket»: this replaces `module.store.aws_s3_bucket_versioning.main`; help: it follows from the change to `module.store.aws_s3_bucket.main`
        "#]],
    );
}

#[test]
fn a_rename_gets_its_moved_blocks() {
    check_findings(
        r#"
locals { users = ["admin", "billing"] }
resource "random_pet" "user" {
-  count    = length(local.users)
-  prefix   = local.users[count.index]
+  for_each = toset(local.users)
+  prefix   = each.key
}
"#,
        expect![[r#"
            main.tf:2 info at «user»: this deletes `random_pet.user[0]` and `random_pet.user[1]`; help: if it was renamed to `random_pet.user["admin"]`, a `moved` block keeps it
              moved { from = random_pet.user[0] to = random_pet.user["admin"] } moved { from = random_pet.user[1] to = random_pet.user["billing"] }
        "#]],
    );
    check_findings(
        r#"
-module "old" {
+module "new" {
  source = "./child"
}
#- child/main.tf
resource "random_pet" "name" { count = 2 }
resource "random_id" "key" {
  byte_length = 4
  keepers     = { name = random_pet.name[0].id }
}
"#,
        expect![[r#"
            main.tf:1 info at «new»: this deletes `module.old.random_id.key`, `module.old.random_pet.name[0]` and `module.old.random_pet.name[1]`; help: if it was renamed to `module.new.random_id.key`, a `moved` block keeps it
              moved { from = module.old to = module.new }
        "#]],
    );
}

#[test]
fn a_module_that_gains_a_count_needs_a_moved_block() {
    check_findings(
        r#"
module "keys" {
+  count  = 1
  source = "./child"
}
#- child/main.tf
resource "random_pet" "name" {}
"#,
        expect![[r#"
            main.tf:1 info at «keys»: this deletes `module.keys.random_pet.name`; help: if it was renamed to `module.keys[0].random_pet.name`, a `moved` block keeps it
              moved { from = module.keys to = module.keys[0] }
        "#]],
    );
}
