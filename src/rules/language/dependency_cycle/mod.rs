//! Reports declarations that depend on themselves, and modules that call themselves.

mod graph;

use std::vec;

use graph::{Children, Detail, Edge, Graph, Node};
use rustc_hash::FxHashMap;

use crate::module::{Declaration, Symbol, Unlinked};
use crate::rules::{Diagnostic, Source};
use crate::syntax::Span;

rule!("dependency-cycle", Error, written: check);

/// How many members of a cycle a message lists.
const MAX_LISTED: usize = 8;

#[derive(Clone, Copy)]
enum Visit {
    /// The node is on the path, at this position.
    Open(usize),
    Done,
}

/// A node on the path of the search.
struct Stop {
    node: Node,
    /// The reference that has led here.
    reference: Option<Span>,
    remaining: vec::IntoIter<Edge>,
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for (name, _) in source.linked.unlinked.iter().filter(|(_, reason)| **reason == Unlinked::Recursive) {
        let call = module.declaration(&Symbol::Call(name.clone())).and_then(|call| call.argument("source"));
        let message = format!("`module.{name}` leads back to this module, so the calls never end");
        found.extend(call.map(|source| Diagnostic::new(&RULE, source.value.span, message)));
    }
    let has_cycle_in_focus = |graph| {
        let mut has_cycle = false;
        search(graph, source.focus.declarations.iter().copied(), |_, _| has_cycle = true);
        has_cycle
    };
    let is_provider = |declared: &&Declaration| matches!(declared.symbol, Symbol::Provider { .. });
    let providers = Vec::from_iter(module.declarations.iter().filter(is_provider).map(|provider| provider.id));
    let children = Children::default();
    let rough =
        Graph { snapshot: source.snapshot, linked: source.linked, detail: Detail::Rough { providers: &providers } };
    let exact = Graph { detail: Detail::Exact(&children), ..rough };
    // Where a cycle is reported depends on where the search enters it, which must not change with the focus.
    if has_cycle_in_focus(rough) && has_cycle_in_focus(exact) {
        search(exact, module.declarations.iter(), |cycle, closing| found.extend(describe(exact, cycle, closing)));
    }
}

/// A depth-first search with its own stack, since a chain of locals can be very long.
/// `on_cycle` gets the members of each cycle, and the reference that closes it.
fn search<'a>(
    graph: Graph,
    starts: impl Iterator<Item = &'a Declaration>,
    mut on_cycle: impl FnMut(&[Stop], Option<Span>),
) {
    let mut visits: FxHashMap<Node, Visit> = FxHashMap::default();
    let mut starts = starts.map(|start| (None, Node::Whole(start.id)));
    let mut path: Vec<Stop> = Vec::new();
    loop {
        let next = match path.last_mut() {
            Some(stop) => stop.remaining.next(),
            None => starts.next(),
        };
        let Some((reference, node)) = next else {
            let Some(finished) = path.pop() else { return };
            visits.insert(finished.node, Visit::Done);
            continue;
        };
        match visits.get(&node) {
            None => {
                visits.insert(node.clone(), Visit::Open(path.len()));
                path.push(Stop { remaining: graph.edges(&node).into_iter(), node, reference });
            }
            Some(&Visit::Open(place)) => on_cycle(&path[place..], reference),
            Some(Visit::Done) => {}
        }
    }
}

/// A resource waits for its provider without naming it, so the finding goes on the last reference in the cycle.
fn describe(graph: Graph, cycle: &[Stop], closing: Option<Span>) -> Option<Diagnostic> {
    let (first, others) = cycle.split_first()?;
    let span = closing.or_else(|| others.iter().rev().find_map(|stop| stop.reference))?;
    let mut names = Vec::from_iter(others.iter().take(MAX_LISTED).map(|stop| name_of(graph, &stop.node)));
    if others.len() > MAX_LISTED {
        names.push(format!("{} more", others.len() - MAX_LISTED));
    }
    let through = if names.is_empty() { String::new() } else { format!(" through {}", names.join(", ")) };
    Some(Diagnostic::new(&RULE, span, format!("{} depends on itself{through}", name_of(graph, &first.node))))
}

fn name_of(graph: Graph, node: &Node) -> String {
    let symbol = |id| &graph.declaration(id).symbol;
    match node {
        &Node::Whole(id) => match symbol(id) {
            provider @ Symbol::Provider { .. } => format!("provider `{provider}`"),
            call @ Symbol::Call(_) => format!("all of `{call}`"),
            variable @ Symbol::Variable(_) => format!("the validation of `{variable}`"),
            other => format!("`{other}`"),
        },
        Node::Expansion(id) => format!("the start of `{}`", symbol(*id)),
        Node::Input(id, name) => format!("`{name}` of `{}`", symbol(*id)),
        Node::Output(id, name) => format!("`{}.{name}`", symbol(*id)),
        Node::Handed(name) => format!("provider `{name}`"),
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn reports_each_cycle_once() {
        check_all(
            r#"
locals {
  a = local.b
  b = terraform_data.c.input
  d = [local.d]
}
resource "terraform_data" "c" { input = local.a }
module "again" { source = "./" }
"#,
            expect![[r#"
                main.tf:4 error at «local.d»: `local.d` depends on itself
                main.tf:6 error at «local.a»: `local.a` depends on itself through `local.b`, `terraform_data.c`
                main.tf:7 error at «"./"»: `module.again` leads back to this module, so the calls never end
            "#]],
        );
    }

    #[test]
    fn modules_may_feed_each_other() {
        check_all(
            r#"
module "a" {
  source = "./child"
  peer   = module.b.name
}
module "b" {
  source = "./child"
  peer   = module.a.name
}
#- child/main.tf
variable "peer" {}
output "name" { value = "fixed" }
"#,
            expect![""],
        );
    }

    #[test]
    fn follows_inputs_outputs_and_providers_through_modules() {
        check_all(
            r#"
module "a" {
  source = "./child"
  peer   = module.b.echo
}
module "b" {
  source = "./child"
  peer   = module.a.echo
}
#- provided/main.tf
provider "tls" {
  proxy { url = module.keys.id }
}
module "keys" {
  source = "../child"
  peer   = "a"
}
#- ordered/main.tf
module "late" {
  source     = "acme/net/aws"
  depends_on = [terraform_data.first]
}
resource "terraform_data" "first" { input = module.late.id }
#- child/main.tf
variable "peer" {}
resource "tls_private_key" "key" { algorithm = "ED25519" }
output "echo" { value = var.peer }
output "id" { value = tls_private_key.key.id }
"#,
            expect![[r#"
                main.tf:7 error at «module.a»: `peer` of `module.a` depends on itself through `module.b.echo`, `peer` of `module.b`, `module.a.echo`
                provided/main.tf:2 error at «module.keys»: provider `tls` depends on itself through `module.keys.id`
                ordered/main.tf:5 error at «module.late»: the start of `module.late` depends on itself through `terraform_data.first`, `module.late.id`
            "#]],
        );
    }

    #[test]
    fn provisioners_are_dependencies_except_on_their_own_resource() {
        crate::rules::testing::check_all(
            r#"
resource "terraform_data" "first" {
  provisioner "local-exec" { command = "${terraform_data.first.id} ${terraform_data.second.id}" }
}
resource "terraform_data" "second" { input = terraform_data.first.id }
"#,
            expect![[r#"
                main.tf:4 error at «terraform_data.first»: `terraform_data.first` depends on itself through `terraform_data.second`
            "#]],
        );
    }
}
