//! Lists all that one version of a root declares, in every module that it calls.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smol_str::ToSmolStr;

use super::address::{Address, Segment, SegmentKey};
use crate::eval::{Argument, Evaluator, Presence, Repetition};
use crate::module::{Declaration, DeclarationId, ModuleId, Symbol};
use crate::rules::view::View;
use crate::schema::TypeKind;
use crate::syntax::Name;
use crate::value::{InstanceId, Value};

#[derive(Default)]
pub(super) struct Inventory<'e, 'a> {
    /// The instances of resources, data sources and `provider` blocks.
    pub instances: Vec<Entry<'e, 'a>>,
    pub by_id: FxHashMap<InstanceId, usize>,
    /// Each instance of a module, the root included.
    pub modules: BTreeMap<Address, &'e Evaluator<'a>>,
    /// The calls of modules that are not at hand.
    pub closed_calls: BTreeMap<Address, ClosedCall<'e>>,
    /// Each `count` and `for_each` that is not known.
    pub open_repetitions: BTreeMap<Address, &'e Value>,
    /// The addresses of the closed calls and the open repetitions, by the same address without keys.
    hiding: OnceCell<FxHashMap<Address, Vec<Address>>>,
    by_address: OnceCell<FxHashMap<Address, Vec<usize>>>,
    /// The declarations of each module, by the name that a segment has for them.
    declarations: OnceCell<FxHashMap<ModuleId, FxHashMap<Name, DeclarationId>>>,
}

pub(super) struct Entry<'e, 'a> {
    pub address: Address,
    pub evaluator: &'e Evaluator<'a>,
    pub view: View<'e>,
}

pub(super) struct ClosedCall<'e> {
    pub id: InstanceId,
    /// Its `source` and its `version`.
    pub origin: [Option<Name>; 2],
    pub arguments: &'e [Argument],
}

impl Entry<'_, '_> {
    pub fn is_managed(&self) -> bool {
        self.view.resource.kind() == Some(TypeKind::Resource)
    }

    pub fn type_name(&self) -> Option<&Name> {
        self.view.resource.syntax.label(0)
    }
}

impl<'e, 'a> Inventory<'e, 'a> {
    pub fn of(root: &'e Evaluator<'a>) -> Self {
        let mut inventory = Self::default();
        inventory.add_module(root, Address::default());
        inventory
    }

    fn add_module(&mut self, evaluator: &'e Evaluator<'a>, address: Address) {
        for declaration in &evaluator.module().declarations {
            self.add_resource(evaluator, declaration, &address);
            self.add_call(evaluator, declaration, &address);
        }
        self.modules.insert(address, evaluator);
    }

    fn add_resource(&mut self, evaluator: &'e Evaluator<'a>, declaration: &Declaration, module: &Address) {
        let Some(resource) = evaluator.resource(declaration) else { return };
        for instance in resource.instances.iter().filter(|instance| instance.body.presence != Presence::Absent) {
            let repetition = resource.repetition.as_ref();
            let segment =
                Segment::of(&resource.symbol, instance.key.as_ref(), instance.body.presence, repetition.is_some());
            let address = self.noted(module.joined(segment), repetition);
            self.by_id.insert(evaluator.instance_id(declaration, instance.index), self.instances.len());
            self.instances.push(Entry { address, evaluator, view: View::new(evaluator, resource, instance) });
        }
    }

    fn add_call(&mut self, evaluator: &'e Evaluator<'a>, declaration: &Declaration, module: &Address) {
        let Some(call) = evaluator.call(declaration).filter(|_| matches!(declaration.symbol, Symbol::Call(_))) else {
            return;
        };
        for (index, instance) in call.instances.iter().enumerate().filter(|(_, it)| it.presence != Presence::Absent) {
            let repetition = call.repetition.as_ref();
            let segment = Segment::of(&call.symbol, instance.key.as_ref(), instance.presence, repetition.is_some());
            let address = self.noted(module.joined(segment), repetition);
            match &instance.child {
                Some(child) => self.add_module(child, address),
                None => {
                    let origin =
                        ["source", "version"].map(|name| evaluator.module().constant_argument(declaration, name));
                    let id = evaluator.instance_id(declaration, index);
                    self.closed_calls.insert(address, ClosedCall { id, origin, arguments: &instance.arguments });
                }
            }
        }
    }

    /// Returns the address, after noting its repetition if that is not known.
    fn noted(&mut self, address: Address, repetition: Option<&'e Repetition>) -> Address {
        if let Some(repetition) =
            repetition.filter(|_| address.0.last().is_some_and(|last| last.key == SegmentKey::Open))
        {
            self.open_repetitions.insert(address.clone(), &repetition.value);
        }
        address
    }

    /// Whether an instance with this address may exist although it is not listed.
    pub fn may_hide(&self, address: &Address) -> bool {
        let hiding = self.hiding.get_or_init(|| {
            let mut hiding: FxHashMap<Address, Vec<Address>> = FxHashMap::default();
            for outer in self.closed_calls.keys().chain(self.open_repetitions.keys()) {
                hiding.entry(outer.without_keys()).or_default().push(outer.clone());
            }
            hiding
        });
        let mut candidates = address.blocks_on_the_way().filter_map(|block| hiding.get(&block)).flatten();
        candidates.any(|outer| address.may_lie_in(outer))
    }

    /// There are several only if a key on the way is sensitive.
    pub fn positions_at(&self, address: &Address) -> &[usize] {
        let by_address = self.by_address.get_or_init(|| {
            let mut by_address: FxHashMap<Address, Vec<usize>> = FxHashMap::default();
            for (position, entry) in self.instances.iter().enumerate() {
                by_address.entry(entry.address.clone()).or_default().push(position);
            }
            by_address
        });
        by_address.get(address).map_or(&[], Vec::as_slice)
    }

    /// What a segment names in one of the inventory's modules.
    pub fn declaration(&self, module: &Evaluator<'a>, segment: &Segment) -> Option<&'a Declaration> {
        let by_module = self.declarations.get_or_init(|| {
            let mut by_module = FxHashMap::default();
            for evaluator in self.modules.values() {
                let last_to_first = evaluator.module().declarations.iter().rev();
                let by_name = || FxHashMap::from_iter(last_to_first.map(|it| (it.symbol.to_smolstr(), it.id)));
                by_module.entry(evaluator.linked.id).or_insert_with(by_name);
            }
            by_module
        });
        let id = by_module.get(&module.linked.id)?.get(&segment.name)?;
        Some(&module.linked.module.declarations[id.0])
    }
}
