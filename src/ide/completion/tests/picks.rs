//! The text that picking an item leaves.

use super::*;

#[test]
fn replaces_exactly_the_word() {
    check_picks(
        &[
            ("#- a.tfvars\ntier = \"pro-$01.x\" # é", "pro-1.5"),
            ("#- a.tfvars\ntier = \"pro-1.$0", "pro-1.5"),
            ("#- a.tfvars\ntier = $0", "${x}"),
            ("#- a.tfvars\ns$0iz = 1", "size"),
            ("locals { a = \"é${var.s$0iz}-b\" }", "size"),
            ("locals { a = upp$0(\"a\") }", "upper"),
            ("locals { a = [upp$0] }", "upper"),
            ("locals { a = local.zones[$0] }", "eu-1"),
            ("locals { a = random_pet.many.$0 }", "id"),
            ("output \"a\" { depends_on = $0 }", "module.net"),
            ("resource \"random_in$0 \"a\" {}", "random_integer"),
        ],
        expect![[r#"
            tier = "pro-1.5" # é
            tier = "pro-1.5"
            tier = "$${x}"
            size = 1
            locals { a = "é${var.size}-b" }
            locals { a = upper("a") }
            locals { a = [upper()] }
            locals { a = local.zones["eu-1"] }
            locals { a = random_pet.many[0].id }
            output "a" { depends_on = [module.net] }
            resource "random_integer" "a" {}
        "#]],
    );
}

#[test]
fn fills_in_what_is_required() {
    check_picks(
        &[
            ("resource \"random_in$0\"", "random_integer"),
            ("resource \"random_in$0\" \"a\" {\n}", "random_integer"),
            ("resource \"azurerm_container_a$0", "azurerm_container_app"),
            ("resource \"aws_instance\" \"a\" {\n  dynamic \"$0\n}", "ebs_block_device"),
            ("terraform {\n  required_providers {\n    $0\n  }\n}", "tls"),
            ("outp$0", "output"),
            ("resour$0", "resource"),
            ("resource \"azurerm_resource_group\" \"a\" {}\nresource azurerm_dns_z$0", "azurerm_dns_zone"),
            ("resource \"azurerm_container_app\" \"a\" {\n  ingr$0\n}", "ingress"),
        ],
        expect![[r#"
            resource "random_integer" "name" {
              max = 0
              min = 0
            }
            resource "random_integer" "a" {
              max = 0
              min = 0
            }
            resource "azurerm_container_app" "name" {
              container_app_environment_id = null
              name                         = ""
              resource_group_name          = null
              revision_mode                = "Single"

              template {
                container {
                  cpu    = 0.25
                  image  = ""
                  memory = "0.5Gi"
                  name   = ""
                }
              }
            }
            resource "aws_instance" "a" {
              dynamic "ebs_block_device" {
                for_each = []

                content {
                  device_name = ""
                }
              }
            }
            terraform {
              required_providers {
                tls = {
                  source  = "hashicorp/tls"
                  version = "~> 4.3"
                }
              }
            }
            output "name" {
              value = null
            }
            resource
            resource "azurerm_resource_group" "a" {}
            resource "azurerm_dns_zone" "name" {
              name                = ""
              resource_group_name = azurerm_resource_group.a.name
            }
            resource "azurerm_container_app" "a" {
              ingress {
                target_port = 8080

                traffic_weight {
                  latest_revision = true
                  percentage      = 100
                }
              }
            }
        "#]],
    );
}

#[test]
fn escapes_text_in_snippets() {
    let fixture = fixture("#- a.tfvars\ntier = \"$0\"");
    let found = completions(&fixture.snapshot, fixture.cursor()).unwrap();
    assert_eq!(found.items[2].snippet, r"\$\${x\}");
}
