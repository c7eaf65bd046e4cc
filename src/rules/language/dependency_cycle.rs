//! Reports local values and resources that depend on themselves, and modules that call themselves.

use crate::module::{Declaration, Module, StackKind, Symbol, Unlinked};
use crate::rules::{Diagnostic, Source};
use crate::schema::{TypeKind, Usage};
use crate::syntax::{Item, Span};

rule!("dependency-cycle", Error, written: check);

/// How many members of a cycle a message lists.
const MAX_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    /// With its place on the path.
    Open(usize),
    Done,
}

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let module = source.module;
    for (name, _) in source.linked.unlinked.iter().filter(|(_, reason)| **reason == Unlinked::Recursive) {
        let call = module.declaration(&Symbol::Call(name.clone())).and_then(|call| call.argument("source"));
        let message = format!("`module.{name}` leads back to this module, so the calls never end");
        found.extend(call.map(|source| Diagnostic::new(&RULE, source.value.span, message)));
    }
    // Where a cycle is reported depends on where the search enters it, which must not change with the focus.
    if !cycles(module, source.focus.declarations.iter().copied()).is_empty() {
        found.extend(cycles(module, module.declarations.iter()));
    }
}

/// A depth-first search with its own stack, since a chain of locals can be very long.
fn cycles<'a>(module: &'a Module, starts: impl Iterator<Item = &'a Declaration>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut visits = vec![Visit::NotYet; module.declarations.len()];
    for start in starts.filter(|declaration| is_one_step(declaration)) {
        if visits[start.id.0] != Visit::NotYet {
            continue;
        }
        visits[start.id.0] = Visit::Open(0);
        let mut path = vec![(start, dependencies(module, start))];
        while let Some((current, remaining)) = path.last_mut() {
            let Some((span, next)) = remaining.next() else {
                visits[current.id.0] = Visit::Done;
                path.pop();
                continue;
            };
            match visits[next.id.0] {
                Visit::NotYet => {
                    visits[next.id.0] = Visit::Open(path.len());
                    path.push((next, dependencies(module, next)));
                }
                Visit::Open(place) => found.push(describe(path[place..].iter().map(|(member, _)| *member), next, span)),
                Visit::Done => {}
            }
        }
    }
    found
}

/// Module calls are not: each of their inputs and outputs is worked out by itself.
fn is_one_step(declaration: &Declaration) -> bool {
    matches!(declaration.symbol, Symbol::Local(_) | Symbol::Resource { .. } | Symbol::Stack { .. })
        && !declaration.symbol.is_any_variable()
        && !declaration.symbol.stack_kind().is_some_and(StackKind::judges_runs)
}

fn dependencies<'a>(module: &'a Module, declaration: &'a Declaration) -> impl Iterator<Item = (Span, &'a Declaration)> {
    let references = declaration.parts().flat_map(move |part| {
        // These may read their own resource, and so may the actions that it triggers.
        let runs_later = matches!(part, Item::Block(block) if ["provisioner", "connection", "lifecycle"].contains(&block.kind.name.as_str()));
        let is_exempt = move |symbol: &Symbol| {
            runs_later && (*symbol == declaration.symbol || matches!(symbol, Symbol::Resource { kind: TypeKind::Action, .. }))
        };
        module.references_in(part.span()).iter().filter(move |reference| !reference.symbol().is_some_and(is_exempt))
    });
    references
        .filter(|reference| matches!(reference.usage, Usage::Value | Usage::References) && !reference.salvaged)
        .filter_map(|reference| {
            Some((reference.span, module.declaration(reference.symbol()?).filter(|next| is_one_step(next))?))
        })
}

fn describe<'a>(
    members: impl ExactSizeIterator<Item = &'a Declaration>,
    first: &Declaration,
    span: Span,
) -> Diagnostic {
    let count = members.len();
    let mut names: Vec<String> =
        members.skip(1).take(MAX_LISTED).map(|member| format!("`{}`", member.symbol)).collect();
    if count > MAX_LISTED + 1 {
        names.push(format!("{} more", count - MAX_LISTED - 1));
    }
    let through = if names.is_empty() { String::new() } else { format!(" through {}", names.join(", ")) };
    Diagnostic::new(&RULE, span, format!("`{}` depends on itself{through}", first.symbol))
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
