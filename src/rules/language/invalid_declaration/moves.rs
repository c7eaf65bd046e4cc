//! `moved` and `removed` blocks that contradict the module, themselves or each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::RULE;
use crate::eval::Evaluator;
use crate::module::{AddressError, Located, ObjectAddress, non_constant_parts};
use crate::rules::language::common;
use crate::rules::language::provisioners::is_destroy_time;
use crate::rules::{Diagnostic, Source};
use crate::syntax::{Block, Name, Span};
use crate::value::{Type, Value, convert};

/// One end of a move.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Endpoint {
    address: ObjectAddress,
    /// With a key on either side, a move is of one instance, and otherwise of a block with all its instances.
    is_instance: bool,
}

struct Move {
    from: Endpoint,
    to: Endpoint,
    from_span: Span,
    to_span: Span,
}

impl Move {
    fn read(block: &Block) -> Option<Self> {
        let literal = |name| ObjectAddress::of(block, name).filter(|(address, _)| address.computed_key().is_none());
        let ((from, from_span), (to, to_span)) = (literal("from")?, literal("to")?);
        let is_instance = from.object().key.is_some() || to.object().key.is_some();
        let endpoint = |address| Endpoint { address, is_instance };
        Some(Self { from: endpoint(from), to: endpoint(to), from_span, to_span })
    }
}

pub(super) fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    let mut moves = Vec::new();
    for block in source.module.unnamed_blocks_of("moved") {
        found.extend(["from", "to"].into_iter().filter_map(|name| check_literal_address(block, name)));
        let Some(stated) = Move::read(block) else { continue };
        match check_ends(&stated) {
            Some(fault) => found.push(fault),
            None => moves.push(stated),
        }
    }
    let ambiguities = check_ambiguity(&moves);
    found.extend(if ambiguities.is_empty() { check_cycles(&moves) } else { ambiguities });
    for block in source.module.unnamed_blocks_of("removed") {
        found.extend(check_literal_address(block, "from").or_else(|| check_removed(source, block)));
        check_steps_of_removal(block, found);
    }
}

/// Whether an instance is still there depends on the values of `count` and `for_each`.
pub(super) fn check_instances(evaluator: &Evaluator, found: &mut Vec<Diagnostic>) {
    for stated in evaluator.module().unnamed_blocks_of("moved").filter_map(|block| Move::read(block)) {
        let Endpoint { address, is_instance } = &stated.from;
        let Located::Found(_, declaration) = address.locate(evaluator.snapshot, evaluator.linked) else { continue };
        let needed = &address.parts()[..address.parts().len() - usize::from(!is_instance)];
        if check_ends(&stated).is_none() && evaluator.has_instance(needed) == Some(true) {
            found.push(common::still_declared(&RULE, address, stated.from_span, declaration, "moved"));
        }
    }
}

/// A value that is no reference at all is left to `meta_arguments`.
pub(super) fn check_address(block: &Block, name: &str) -> Option<Diagnostic> {
    let written = &block.body.attribute(name)?.value;
    written.as_reference()?;
    let (span, message) = match ObjectAddress::parse(written).err()? {
        AddressError::Incomplete(span) => {
            (span, "expected the address of a resource or a module, such as `aws_vpc.main`")
        }
        AddressError::Key(span) => (span, "the key of an instance is a string or a whole number"),
        AddressError::Surplus(span) => (span, "an address names a whole object, not a part of one"),
    };
    Some(Diagnostic::new(&RULE, span, message))
}

fn check_literal_address(block: &Block, name: &str) -> Option<Diagnostic> {
    check_address(block, name).or_else(|| {
        let key = ObjectAddress::of(block, name)?.0.computed_key()?;
        Some(Diagnostic::new(&RULE, key, format!("a key in `{}` must be a literal", block.kind.name)))
    })
}

fn check_ends(stated: &Move) -> Option<Diagnostic> {
    let message = match (&stated.from.address, &stated.to.address) {
        (from, to) if from == to => format!("`{from}` is moved to itself"),
        (from, to) if from.is_module() != to.is_module() => "a move is between two resources or two modules".into(),
        _ => return None,
    };
    Some(Diagnostic::new(&RULE, stated.to_span, message))
}

fn check_ambiguity(moves: &[Move]) -> Vec<Diagnostic> {
    let (mut by_start, mut by_end, mut found) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for stated in moves {
        let (from, to) = (&stated.from.address, &stated.to.address);
        let same_start: &Move = by_start.entry(&stated.from).or_insert(stated);
        let same_end: &Move = by_end.entry(&stated.to).or_insert(stated);
        if same_start.to != stated.to {
            let message = format!("`{from}` is already moved to `{}`", same_start.to.address);
            found.push(
                Diagnostic::new(&RULE, stated.from_span, message).related(same_start.from_span, "the other move"),
            );
        } else if same_end.from != stated.from {
            let message = format!("`{}` is already moved to `{to}`", same_end.from.address);
            found.push(Diagnostic::new(&RULE, stated.to_span, message).related(same_end.to_span, "the other move"));
        }
    }
    found
}

/// Without ambiguity, each address has at most one move out of it and one into it.
fn check_cycles(moves: &[Move]) -> Vec<Diagnostic> {
    let by_start: FxHashMap<&Endpoint, &Move> = moves.iter().map(|stated| (&stated.from, stated)).collect();
    let (mut visited, mut found) = (FxHashSet::default(), Vec::new());
    for first in moves {
        let chain = std::iter::successors(Some(first), |stated| by_start.get(&stated.to).copied());
        let last = chain.take_while(|stated| visited.insert(&stated.from)).last();
        if let Some(last) = last.filter(|last| last.to == first.from) {
            let message = format!("the moves lead from `{}` back to itself", first.from.address);
            found.push(Diagnostic::new(&RULE, last.to_span, message).related(first.from_span, "they start here"));
        }
    }
    found
}

fn check_removed(source: &Source, block: &Block) -> Option<Diagnostic> {
    let (_, steps) = block.body.attribute("from")?.value.as_reference()?;
    if let Some(key) = steps.iter().find(|step| step.as_attribute().is_none()) {
        return Some(Diagnostic::new(&RULE, key.span, "`removed` takes an address without instance keys"));
    }
    let (address, span) = ObjectAddress::of(block, "from")?;
    if !address.is_module() && !address.is_managed_resource() {
        let message = "`removed` takes a managed resource or a module\nanything else goes when its block is deleted";
        return Some(Diagnostic::new(&RULE, span, message));
    }
    let Located::Found(_, declaration) = address.locate(source.snapshot, source.linked) else { return None };
    Some(common::still_declared(&RULE, &address, span, declaration, "removed"))
}

fn check_steps_of_removal(removed: &Block, found: &mut Vec<Diagnostic>) {
    let is_module = ObjectAddress::of(removed, "from").is_some_and(|(address, _)| address.is_module());
    for block in removed.body.blocks().filter(|block| !block.body.damaged) {
        let (span, message) = match block.kind.name.as_str() {
            kind @ ("provisioner" | "connection") if is_module => {
                (block.header(), format!("a `{kind}` block is for a removed resource, not a module"))
            }
            "provisioner" if !is_destroy_time(block) => {
                (block.header(), "a provisioner of a `removed` block needs `when = destroy`".to_owned())
            }
            "lifecycle" if let Some(destroy) = block.body.attribute("destroy") => {
                let is_bool = |text: &Name| convert(&Value::string(text.clone()), &Type::Bool).is_ok();
                if destroy.value.as_str().is_none_or(is_bool) && non_constant_parts(&destroy.value).is_empty() {
                    continue;
                }
                (destroy.value.span, "`destroy` must be `true` or `false`".to_owned())
            }
            _ => continue,
        };
        found.push(Diagnostic::new(&RULE, span, message));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::rules::testing::check_all;

    #[test]
    fn reports_addresses_that_are_still_declared() {
        check_all(
            r#"
resource "terraform_data" "old" {}
resource "terraform_data" "new" { count = 1 }
moved {
  from = terraform_data.old
  to   = terraform_data.other
}
moved {
  from = terraform_data.new
  to   = terraform_data.new[0]
}
moved {
  from = module.child.terraform_data.keyed["a"]
  to   = terraform_data.taken_out
}
removed { from = terraform_data.old }
removed { from = terraform_data.gone[0] }
removed { from = terraform_data.gone }
module "child" { source = "./child" }
#- child/main.tf
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
"#,
            expect![[r#"
                main.tf:4 error at «terraform_data.old»: `terraform_data.old` is moved, but it is still declared
                  main.tf:1: declared here
                main.tf:12 error at «module.child.terraform_data.keyed["a"]»: `module.child.terraform_data.keyed["a"]` is moved, but it is still declared
                  child/main.tf:1: declared here
                main.tf:15 error at «terraform_data.old»: `terraform_data.old` is removed, but it is still declared
                  main.tf:1: declared here
                main.tf:16 error at «[0]»: `removed` takes an address without instance keys
            "#]],
        );
    }

    #[test]
    fn reports_moves_that_contradict_each_other() {
        let moves = |pairs: &[(&str, &str)]| -> String {
            pairs.iter().map(|(from, to)| format!("moved {{\n  from = {from}\n  to = {to}\n}}\n")).collect()
        };
        let ambiguous = moves(&[("a.a", "a.b"), ("a.a", "a.c"), ("a.d", "a.b"), ("a.e", "module.e"), ("a.f.id", "a")]);
        let circular = moves(&[("a.a", "a.b"), ("a.b", "a.c"), ("a.c", "a.a")]);
        check_all(
            &format!("{ambiguous}#- circular/main.tf\n{circular}"),
            expect![[r#"
            main.tf:6 error at «a.a»: `a.a` is already moved to `a.b`
              main.tf:2: the other move
            main.tf:11 error at «a.b»: `a.a` is already moved to `a.b`
              main.tf:3: the other move
            main.tf:15 error at «module.e»: a move is between two resources or two modules
            main.tf:18 error at «.id»: an address names a whole object, not a part of one
            main.tf:19 error at «a»: expected the address of a resource or a module, such as `aws_vpc.main`
            circular/main.tf:11 error at «a.a»: the moves lead from `a.a` back to itself
              circular/main.tf:2: they start here
        "#]],
        );
    }

    #[test]
    fn destroy_may_be_a_string_that_converts_to_a_bool() {
        for flag in ["false", "0", "1"] {
            let text = format!("removed {{\nfrom = terraform_data.a\nlifecycle {{ destroy = \"{flag}\" }}\n}}\n");
            check_all(&text, expect![""]);
        }
    }
}
