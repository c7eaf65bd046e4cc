//! Carries the earlier addresses through today's `moved` and `removed` blocks, and through the moves that Terraform
//! makes by itself.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{Address, Segment, SegmentKey};
use super::inventory::Inventory;
use super::lifecycle::lifecycle_flag;
use crate::module::Symbol;
use crate::syntax::Block;

/// A `moved` block. Its addresses start at its module, and it holds in each instance of that.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// Without keys.
    module: Address,
    from: Address,
    to: Address,
}

#[derive(Default)]
pub(super) struct Moves {
    /// By the keyless address that they move from.
    stated: FxHashMap<Address, BTreeSet<Move>>,
    /// The keyless addresses that a `moved` block names. Terraform leaves their keys alone.
    named: FxHashSet<Address>,
    /// The keyless addresses that a `removed` block takes out of the state only.
    forgotten: FxHashSet<Address>,
    /// For each resource of today, whether it has `count`. One with `for_each` is left out.
    has_count: FxHashMap<Address, bool>,
}

impl Moves {
    pub fn of(after: &Inventory) -> Self {
        let mut moves = Self::default();
        let mut seen = FxHashSet::default();
        for (address, evaluator) in after.modules.iter().filter(|(address, _)| seen.insert(address.without_keys())) {
            let module = address.without_keys();
            evaluator.module().unnamed_blocks_of("moved").for_each(|block| _ = moves.add_moved(&module, block));
            for removed in evaluator.module().unnamed_blocks_of("removed") {
                // Terraform destroys the object unless it is told not to.
                if lifecycle_flag(evaluator, removed, "destroy") == Some(false) {
                    moves.forgotten.extend(address_in(removed, "from").map(|from| within(&module, &from)));
                }
            }
            let resources = evaluator.module().declarations.iter().filter(|it| !matches!(it.symbol, Symbol::Call(_)));
            for declaration in resources.filter(|it| it.argument("for_each").is_none()) {
                let segment = Segment { name: declaration.symbol.to_string().into(), key: SegmentKey::Single };
                moves.has_count.insert(module.joined(segment), declaration.argument("count").is_some());
            }
        }
        moves
    }

    fn add_moved(&mut self, module: &Address, block: &Block) -> Option<()> {
        let (from, to) = (address_in(block, "from")?, address_in(block, "to")?);
        self.named.extend([within(module, &from), within(module, &to)]);
        self.stated.entry(within(module, &from)).or_default().insert(Move { module: module.clone(), from, to });
        Some(())
    }

    /// Where an instance ends up. A move to an address that is `taken` is not made.
    pub fn destination(&self, start: &Address, taken: &FxHashSet<&Address>) -> Address {
        let (mut current, mut visited) = (start.clone(), Vec::new());
        // The limit stops a module that moves into itself.
        for _ in 0..2 * self.stated.len() + start.0.len() {
            let is_free = |next: &Address| !taken.contains(next) && !visited.contains(next);
            let Some(next) = self.next_steps(&current).find(is_free) else { break };
            visited.push(std::mem::replace(&mut current, next));
        }
        current
    }

    /// The innermost move comes first, as a resource is moved out of its module before the module is.
    fn next_steps(&self, address: &Address) -> impl Iterator<Item = Address> {
        address.blocks_on_the_way().rev().flat_map(move |start| {
            let stated = self.stated.get(&start).into_iter().flatten().filter_map(|stated| stated.apply(address));
            stated.chain(self.implied(&start, address))
        })
    }

    /// A lone instance becomes `[0]` when its resource gains a `count`, and the reverse. A module does not.
    fn implied(&self, block: &Address, address: &Address) -> Option<Address> {
        let position = block.0.len() - 1;
        let key = match (&address.0[position].key, self.has_count.get(block)?) {
            _ if self.named.contains(block) => return None,
            (SegmentKey::Single, true) => SegmentKey::Index(0),
            (SegmentKey::Index(0), false) => SegmentKey::Single,
            _ => return None,
        };
        let mut moved = address.clone();
        moved.0[position].key = key;
        Some(moved)
    }

    pub fn forgets(&self, address: &Address) -> bool {
        address.blocks_on_the_way().any(|block| self.forgotten.contains(&block))
    }
}

impl Move {
    fn apply(&self, address: &Address) -> Option<Address> {
        let (outer, rest) = address.0.split_at(self.module.0.len());
        let (matched, inner) = rest.split_at(self.from.0.len());
        let ((own, own_way), (from, from_way)) = (matched.split_last()?, self.from.0.split_last()?);
        // With a key on neither side, the move is of all the instances.
        let is_of_all = from.key == SegmentKey::Single && self.to.0.last()?.key == SegmentKey::Single;
        if own_way != from_way || !is_of_all && own.key != from.key {
            return None;
        }
        let mut to = self.to.0.clone();
        if is_of_all {
            to.last_mut()?.key = own.key.clone();
        }
        Some(Address([outer, &to, inner].concat()))
    }
}

fn address_in(block: &Block, argument: &str) -> Option<Address> {
    Address::parse(&block.body.attribute(argument)?.value)
}

fn within(module: &Address, relative: &Address) -> Address {
    Address([&module.0[..], &relative.without_keys().0].concat())
}
