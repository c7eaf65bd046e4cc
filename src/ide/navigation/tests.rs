//! Definitions and references, on modules written as text.

use expect_test::expect;

use super::*;
use crate::module::fixture::Fixture;

const PROJECT: &str = r#"
#- main.tf
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}
provider "aws" { alias = "west" }
variable "servers" {
  type = map(object({ size = number, disks = optional(list(object({ path = string }))) }))
}
locals {
  tags = merge({ team = "a" }, { "cost" = { centre = 1 } })
  all  = [for name, server in var.servers : "${name}${server.size}"]
}
resource "aws_instance" "web" {
  for_each = var.servers
  provider = aws.west
  ami      = local.tags.cost["centre"]
  dynamic "disk" {
    for_each = each.value.disks
    content { path = disk.value.path }
  }
}
module "net" {
  source    = "./net"
  count     = 2
  cidr      = aws_instance.web["a"].private_ip
  providers = { aws.inner = aws.west }
}
output "ids" { value = [module.net[0].vpc.id, [for net in module.net : net.vpc]] }
output "half" { value = [local.all, }
#- prod.tfvars
servers = {}
#- net/main.tf
terraform {
  required_providers {
    aws = { configuration_aliases = [aws.inner] }
  }
}
variable "cidr" {}
output "vpc" {
  value = { id = var.cidr }
}
#- tests/main.tftest.hcl
variables { limit = 1 }
run "first" {
  variables { servers = {} }
}
run "second" {
  module { source = "./net" }
  assert { condition = output.vpc == run.first.ids[var.limit] }
}
"#;

fn with_cursor(context: &str) -> Fixture {
    let plain = context.replace("$0", "");
    assert!(PROJECT.contains(&plain), "{plain}");
    Fixture::new(&PROJECT.replacen(&plain, context, 1))
}

fn show(fixture: &Fixture, span: Span) -> String {
    format!("{} {}", fixture.place(span), fixture.text(span))
}

#[test]
fn goes_to_definitions() {
    let contexts = [
        "in var.ser$0vers",
        "in v$0ar.servers",
        "${na$0me}",
        "server.si$0ze",
        "= aws.we$0st",
        "= a$0ws.west",
        "provider \"a$0ws\"",
        "resource \"aws_in$0stance\"",
        "tags.co$0st",
        "[\"cen$0tre\"]",
        "each.val$0ue",
        "value.dis$0ks",
        "= di$0sk.value",
        "disk.value.pa$0th",
        "\"./n$0et\"",
        "ci$0dr  ",
        "private$0_ip",
        "aws.in$0ner =",
        "[0].v$0pc",
        "vpc.i$0d",
        "net.v$0pc",
        "local.al$0l,",
        "\nser$0vers = {}",
        "{ ser$0vers = {}",
        "{ source = \"./n$0et\"",
        "output.v$0pc",
        "run.fi$0rst",
        "first.i$0ds",
        "var.li$0mit",
        "count     = $02",
    ];
    let lines = contexts.map(|context| {
        let fixture = with_cursor(context);
        let found: Vec<_> =
            definition(&fixture.snapshot, fixture.cursor()).into_iter().map(|span| show(&fixture, span)).collect();
        format!("{}\n", format!("{:26} {}", context.trim(), found.join(", ")).trim_end())
    });
    expect![[r#"
        in var.ser$0vers           main.tf:7 servers
        in v$0ar.servers           main.tf:7 servers
        ${na$0me}                  main.tf:12 name
        server.si$0ze              main.tf:8 size
        = aws.we$0st               main.tf:6 west
        = a$0ws.west               main.tf:3 aws
        provider "a$0ws"           main.tf:3 aws
        resource "aws_in$0stance"  main.tf:3 aws
        tags.co$0st                main.tf:11 cost
        ["cen$0tre"]               main.tf:11 centre
        each.val$0ue               main.tf:15 for_each
        value.dis$0ks              main.tf:8 disks
        = di$0sk.value             main.tf:18 disk
        disk.value.pa$0th          main.tf:8 path
        "./n$0et"                  net/main.tf:1
        ci$0dr                     net/main.tf:6 cidr
        private$0_ip               main.tf:14 web
        aws.in$0ner =              net/main.tf:3 inner
        [0].v$0pc                  net/main.tf:7 vpc
        vpc.i$0d                   net/main.tf:8 id
        net.v$0pc                  net/main.tf:7 vpc
        local.al$0l,               main.tf:12 all
        ser$0vers = {}             main.tf:7 servers
        { ser$0vers = {}           main.tf:7 servers
        { source = "./n$0et"       net/main.tf:1
        output.v$0pc               net/main.tf:7 vpc
        run.fi$0rst                tests/main.tftest.hcl:2 first
        first.i$0ds                main.tf:29 ids
        var.li$0mit                tests/main.tftest.hcl:1 limit
        count     = $02
    "#]]
    .assert_eq(&lines.concat());
}

#[test]
fn finds_references_across_files_and_modules() {
    let lines = ["\"ser$0vers\"", "\"v$0pc\"", "var.ci$0dr", "\"we$0st\"", "for n$0et"].map(|context| {
        let fixture = with_cursor(context);
        let found = references(&fixture.snapshot, fixture.cursor());
        let places: Vec<_> =
            found.iter().map(|one| format!("  {} {:?}\n", fixture.place(one.span), one.role)).collect();
        format!("{context}\n{}", places.concat())
    });
    expect![[r#"
        "ser$0vers"
          main.tf:7 Declaration
          main.tf:12 Use
          main.tf:15 Use
          prod.tfvars:1 Assignment
          tests/main.tftest.hcl:3 Assignment
        "v$0pc"
          main.tf:29 Use
          main.tf:29 Use
          net/main.tf:7 Declaration
          tests/main.tftest.hcl:7 Use
        var.ci$0dr
          main.tf:26 Assignment
          net/main.tf:6 Declaration
          net/main.tf:8 Use
        "we$0st"
          main.tf:6 Declaration
          main.tf:16 Use
          main.tf:27 Use
        for n$0et
          main.tf:29 Declaration
          main.tf:29 Use
    "#]]
    .assert_eq(&lines.concat());
}

#[test]
fn highlights_stay_in_the_file() {
    let fixture = with_cursor("net.v$0pc");
    let found = highlights(&fixture.snapshot, fixture.cursor());
    assert_eq!(found.iter().map(|one| show(&fixture, one.span)).collect::<Vec<_>>(), ["main.tf:29 vpc"; 2]);
}
