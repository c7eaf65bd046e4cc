use super::*;

#[test]
fn a_data_source_at_a_new_address_is_known_by_what_it_asks() {
    check(
        r#"
variable "names" {}
-data "acme_zone" "old" { name = "a" }
+data "acme_zone" "renamed" { name = "a" }
-data "acme_zone" "many" {
+data "acme_zone" "several" {
  count = length(var.names)
  name  = var.names[count.index]
}
-data "acme_image" "found" {
-  zone = data.acme_zone.old.id
-  filter { size = 1 }
-}
+module "image" {
+  source = "./image"
+  zone   = data.acme_zone.renamed.id
+}
resource "terraform_data" "reader" {
-  triggers_replace = [data.acme_zone.old.id, data.acme_zone.many[0].id, data.acme_image.found.id]
+  triggers_replace = [data.acme_zone.renamed.id, data.acme_zone.several[0].id, module.image.id]
}
#- image/main.tf
variable "zone" {}
data "acme_image" "found" {
  zone = var.zone
  filter { size = 1 }
}
output "id" { value = data.acme_image.found.id }
"#,
        expect![""],
    );
}

#[test]
fn a_data_source_that_asks_something_else_may_get_another_answer() {
    let questions = [
        (r#"name = "a""#, r#"name = "b""#),
        (r#"name = "a""#, ""),
        ("", r#"name = "a""#),
        ("filter { size = 1 }", "filter { size = 2 }"),
        ("filter { size = 1 }", "order { size = 1 }"),
        ("filter { size = 1 }", ""),
        ("", "provider = acme.east"),
        ("name = var.one", "name = var.other"),
        ("name = data.acme_zone.old.id", "name = data.acme_zone.new.id"),
    ];
    for (old, new) in questions {
        let edit = format!(
            r#"
variable "one" {{}}
variable "other" {{}}
provider "acme" {{ alias = "east" }}
-data "acme_zone" "old" {{
+data "acme_zone" "new" {{
-  {old}
+  {new}
}}
-resource "terraform_data" "reader" {{ triggers_replace = data.acme_zone.old.id }}
+resource "terraform_data" "reader" {{ triggers_replace = data.acme_zone.new.id }}
"#
        );
        let found = preview_of(&Fixture::new(&side(&edit, '+')), &Fixture::new(&side(&edit, '-')));
        let verdicts = Vec::from_iter(found.changes.iter().map(|change| (change.action, change.is_certain)));
        assert_eq!(verdicts, [(Action::Replace, false)], "{old} -> {new}");
    }
}

#[test]
fn a_renamed_data_source_follows_its_count_and_what_it_reads() {
    check(
        r#"
variable "one" {}
variable "other" {}
resource "random_pet" "name" {
-  length = 2
+  length = 3
}
-data "acme_zone" "old" { name = random_pet.name.id }
+data "acme_zone" "new" { name = random_pet.name.id }
-data "acme_image" "old" { count = var.one }
+data "acme_image" "new" { count = var.other }
-resource "terraform_data" "of_zone" { triggers_replace = data.acme_zone.old.id }
+resource "terraform_data" "of_zone" { triggers_replace = data.acme_zone.new.id }
-resource "terraform_data" "of_images" { triggers_replace = data.acme_image.old }
+resource "terraform_data" "of_images" { triggers_replace = data.acme_image.new }
"#,
        expect![[r#"
            Replace random_pet.name; length 2 -> 3
            maybe Replace terraform_data.of_images; triggers_replace
            maybe Replace terraform_data.of_zone; triggers_replace
        "#]],
    );
}

#[test]
fn two_data_sources_that_both_stay_are_not_taken_for_one() {
    check(
        r#"
module "network" { source = "acme/network/aws" }
data "acme_subnet" "first" { id = module.network.subnets[0] }
data "acme_subnet" "second" { id = module.network.subnets[1] }
-resource "terraform_data" "reader" { triggers_replace = data.acme_subnet.first.zone }
+resource "terraform_data" "reader" { triggers_replace = data.acme_subnet.second.zone }
"#,
        expect![[r#"
            maybe Replace terraform_data.reader; triggers_replace
        "#]],
    );
}

#[test]
fn a_long_chain_of_renamed_data_sources_ends() {
    let mut edit = String::new();
    for (sign, name) in [('-', "old"), ('+', "new")] {
        writeln!(edit, r#"{sign}data "acme_zone" "{name}0" {{}}"#).unwrap();
        for link in 1..=40 {
            let parent = format!("data.acme_zone.{name}{}.id", link - 1);
            writeln!(edit, r#"{sign}data "acme_zone" "{name}{link}" {{ parents = [{parent}, {parent}] }}"#).unwrap();
        }
        writeln!(edit, r#"{sign}resource "terraform_data" "reader" {{ input = data.acme_zone.{name}40.id }}"#).unwrap();
    }
    check(&edit, expect![""]);
}
