//! Finds the local values and variables that go into a secret, and so spell it out although nothing marks them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Secrets;
use super::search::Search;
use super::values::Hidden;
use crate::module::{LinkedModule, ModuleId, Symbol};
use crate::syntax::Name;

/// Each key costs a search of the value, so past this many all of it is hidden.
pub const MAX_KEYS: usize = 32;

pub type Flows = FxHashMap<Symbol, Hidden>;

pub enum FlowSearch {
    /// Nothing counts as going into a secret.
    Ignored,
    /// Everything does.
    Assumed,
    /// With each module's flows, as far as they have been asked for.
    Followed(RefCell<FxHashMap<ModuleId, Rc<Flows>>>),
}

/// A declaration whose value goes into a secret: all of it, or only what it holds under a key, at any depth.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Read {
    pub symbol: Symbol,
    pub key: Option<Name>,
}

impl<'a> Secrets<'a> {
    /// The part of a declaration's value that goes into a secret, in its module or in one that the module calls.
    pub(super) fn flow(&self, linked: &'a LinkedModule, symbol: &Symbol) -> Hidden {
        let by_module = match &self.flows {
            FlowSearch::Ignored => return Hidden::NOTHING,
            FlowSearch::Assumed => return Hidden::VALUES,
            FlowSearch::Followed(by_module) => by_module,
        };
        let known = by_module.borrow().get(&linked.id).cloned();
        let flows = known.unwrap_or_else(|| {
            let flows = Rc::new(self.find_flows(linked));
            by_module.borrow_mut().insert(linked.id, flows.clone());
            flows
        });
        flows.get(symbol).cloned().unwrap_or(Hidden::NOTHING)
    }

    fn find_flows(&self, linked: &'a LinkedModule) -> Flows {
        let module = &linked.module;
        let mut pending = Vec::new();
        for file in module.declaring_files() {
            let mut search = Search::for_flows(self, linked, file);
            search.items(&search.top_level(), file.body().span, &file.body().items);
            pending.append(&mut search.reads);
        }
        let (mut flows, mut seen) = (Flows::default(), FxHashSet::default());
        while let Some(mut read) = pending.pop() {
            if flows.get(&read.symbol).is_some_and(|known| known.key_count() >= MAX_KEYS) {
                read.key = None;
            }
            if !seen.insert(read.clone()) {
                continue;
            }
            let hidden = Hidden::at(read.key);
            if let Some(local) = module.declaration(&read.symbol).and_then(|declared| declared.item.as_attribute())
                && let Some(file) = module.file(local.span.file)
            {
                let mut search = Search::for_flows(self, linked, file);
                search.value(&local.value, &hidden);
                pending.append(&mut search.reads);
            }
            let before = flows.remove(&read.symbol).unwrap_or(Hidden::NOTHING);
            flows.insert(read.symbol, before.union(hidden));
        }
        flows
    }
}
