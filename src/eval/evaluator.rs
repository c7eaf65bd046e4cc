//! The state of one module's evaluation: what is worked out so far, and what went wrong.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::environment::Givens;
use super::expression::Budget;
use super::module_instance::CallSite;
use super::scope::Scope;
use super::secrets::secrecy_of;
use super::{Call, Deferral, Fault, Import, Instance, ModuleInstance, Presence, Resource};
use crate::module::{Declaration, LinkedModule, Module, Snapshot, Symbol};
use crate::schema::TypeKind;
use crate::syntax::{Item, Name, Span};
use crate::value::{InstanceId, Type, Value};

/// How many declarations may wait on one another. It bounds the stack; past it a value is opaque.
const MAX_DEPTH: usize = 128;
/// In one evaluation, child modules and `dynamic` blocks included. Unit tests reach it sooner.
const MAX_INSTANCES: usize = if cfg!(test) { 20_000 } else { 200_000 };
/// An instance counts once more for each time that it holds this many arguments and blocks.
pub(super) const ITEMS_PER_INSTANCE: usize = 16;

/// Where a module's variables get their values.
pub enum Inputs {
    /// Nowhere: each is opaque, so what is found holds however the module is used.
    Opaque,
    /// From `terraform.tfvars` and the defaults, which a user can override.
    Defaults,
    /// From one value file; the others are opaque.
    Only(FxHashMap<Name, Value>),
    /// From a module call; the others take their defaults.
    Call(FxHashMap<Name, Value>),
    /// From an environment; the others take their defaults.
    Environment(Givens),
}

/// A fault, and whether the block that holds it will exist.
pub struct ScopedFault {
    pub fault: Fault,
    pub presence: Presence,
}

pub struct Evaluator<'a> {
    pub snapshot: &'a Snapshot,
    pub linked: &'a LinkedModule,
    pub inputs: Inputs,
    pub module_instance: Rc<ModuleInstance>,
    /// The declarations to check. Others are worked out as far as these read them.
    pub focus: Vec<&'a Declaration>,
    /// An enclosing call's `depends_on` holds back every data source.
    pub(super) held_back: Option<Deferral>,
    /// An `import` block of a caller targets something in here.
    pub(super) imported_into: bool,
    pub(super) shared: Rc<Shared<'a>>,
    memos: Vec<Memos<'a>>,
    pub(super) imports: OnceCell<Vec<Import>>,
    pub(super) import_targets: OnceCell<Vec<Symbol>>,
    faults: RefCell<Vec<ScopedFault>>,
    /// The outermost blocks that may or may not exist.
    uncertain: RefCell<BTreeSet<Span>>,
}

/// What a module's evaluator shares with those of its children.
pub(super) struct Shared<'a> {
    pub budget: Budget,
    /// The outermost module has its defaults, which may be mere examples.
    pub rests_on_defaults: bool,
    pub may_be_unused: bool,
    pub is_traced: bool,
    pub workspace: Option<Name>,
    /// By their ids.
    module_instances: RefCell<Vec<Rc<ModuleInstance>>>,
    instances_left: Cell<usize>,
    depth: Cell<usize>,
    /// A declaration was asked for within its own evaluation, or at the end of too long a chain.
    met_cycle: Cell<bool>,
    lacked_room: Cell<bool>,
    cancelled: Option<&'a AtomicBool>,
}

/// What is worked out so far for one declaration.
#[derive(Default)]
struct Memos<'a> {
    value: Memo<Value>,
    resource: Memo<Box<Resource>>,
    call: Memo<Box<Call<'a>>>,
}

struct Memo<T> {
    result: OnceCell<T>,
    started: Cell<bool>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { result: OnceCell::new(), started: Cell::new(false) }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(snapshot: &'a Snapshot, linked: &'a LinkedModule, inputs: Inputs) -> Self {
        Self::cancellable(snapshot, linked, inputs, None)
    }

    /// Once `cancelled` is set, everything not yet worked out is opaque.
    pub fn cancellable(
        snapshot: &'a Snapshot,
        linked: &'a LinkedModule,
        inputs: Inputs,
        cancelled: Option<&'a AtomicBool>,
    ) -> Self {
        let shared = Shared {
            budget: Budget::default(),
            rests_on_defaults: matches!(inputs, Inputs::Defaults),
            may_be_unused: matches!(&inputs, Inputs::Environment(givens) if givens.may_be_unused),
            is_traced: matches!(&inputs, Inputs::Environment(givens) if givens.is_traced),
            workspace: if let Inputs::Environment(givens) = &inputs { givens.workspace.clone() } else { None },
            module_instances: RefCell::default(),
            instances_left: Cell::new(MAX_INSTANCES),
            depth: Cell::new(0),
            met_cycle: Cell::new(false),
            lacked_room: Cell::new(false),
            cancelled,
        };
        Self::sharing(snapshot, linked, inputs, Rc::new(shared), None)
    }

    pub(super) fn sharing(
        snapshot: &'a Snapshot,
        linked: &'a LinkedModule,
        inputs: Inputs,
        shared: Rc<Shared<'a>>,
        call: Option<CallSite>,
    ) -> Self {
        let id = shared.module_instances.borrow().len();
        let module_instance = Rc::new(ModuleInstance { id, module: linked.id, call });
        shared.module_instances.borrow_mut().push(module_instance.clone());
        Self {
            snapshot,
            linked,
            inputs,
            module_instance,
            focus: linked.module.declarations.iter().collect(),
            held_back: None,
            imported_into: false,
            shared,
            memos: linked.module.declarations.iter().map(|_| Memos::default()).collect(),
            imports: OnceCell::new(),
            import_targets: OnceCell::new(),
            faults: RefCell::default(),
            uncertain: RefCell::default(),
        }
    }

    pub fn focused_on(self, focus: Vec<&'a Declaration>) -> Self {
        Self { focus, ..self }
    }

    /// Evaluates the module as one whose call waits for a pending change.
    pub fn held_back_by(self, deferral: Deferral) -> Self {
        Self { held_back: Some(deferral), ..self }
    }

    pub fn module(&self) -> &'a Module {
        &self.linked.module
    }

    /// The value that a reference to the declaration has.
    pub fn value(&self, declaration: &Declaration) -> Value {
        let memo = &self.memos[declaration.id.0].value;
        if let Some(value) = memo.result.get() {
            return value.clone();
        }
        // A block that refers to itself, as through `self`, must not settle its own value as opaque.
        let value = match &declaration.symbol {
            Symbol::Resource { .. } | Symbol::Call(_) if self.module().may_hide_repetition(declaration) => {
                self.remember(memo, || Value::opaque(Type::Any))
            }
            Symbol::Resource { kind: TypeKind::List, .. } => self.remember(memo, || self.list_value(declaration)),
            Symbol::Resource { .. } => self
                .resource(declaration)
                .and_then(|resource| self.remember(memo, || self.resource_value(declaration, resource))),
            Symbol::Call(_) => self.call(declaration).and_then(|call| self.remember(memo, || call.value())),
            Symbol::Variable(_) => self.remember(memo, || self.variable_value(declaration)),
            Symbol::Local(_) | Symbol::Output(_) => self.remember(memo, || self.named_value(declaration)),
            Symbol::Stack { kind, .. } => self.remember(memo, || self.stack_value(declaration, *kind)),
            Symbol::Provider { .. } | Symbol::Check(_) => None,
        };
        value.cloned().unwrap_or_else(|| Value::opaque(Type::Any))
    }

    pub(super) fn named_value(&self, declaration: &Declaration) -> Value {
        let scope = Scope::new(self);
        let expr = match &declaration.item {
            Item::Attribute(local) => Some(&local.value),
            Item::Block(output) => output.body.attribute("value").map(|value| &value.value),
        };
        let value = match expr {
            Some(expr) if declaration.argument("type").is_some() => scope.evaluate_for(expr, declaration, "value"),
            Some(expr) => scope.evaluate(expr),
            None => Value::opaque(Type::Any),
        };
        value.with_marks(secrecy_of(declaration))
    }

    /// The instances of a resource or `provider` block. `None` for any other declaration, and within a cycle.
    pub fn resource(&self, declaration: &Declaration) -> Option<&Resource> {
        let block = declaration.block()?;
        if !declaration.symbol.has_attributes_of_its_type() && !matches!(declaration.symbol, Symbol::Provider { .. }) {
            return None;
        }
        let memo = &self.memos[declaration.id.0].resource;
        self.remember(memo, || Box::new(self.instantiate(declaration.symbol.clone(), block)))
            .map(|resource| &**resource)
    }

    pub fn call(&self, declaration: &Declaration) -> Option<&Call<'a>> {
        let (block, memo) = (declaration.block()?, &self.memos[declaration.id.0].call);
        let call = match declaration.symbol {
            Symbol::Call(_) => self.remember(memo, || Box::new(self.instantiate_call(declaration, block))),
            _ if self.is_linked_component(declaration) => {
                self.remember(memo, || Box::new(self.instantiate_component(declaration, block)))
            }
            _ => None,
        };
        call.map(|call| &**call)
    }

    /// The resources, data sources and `provider` blocks in focus, in source order.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.focus.iter().filter_map(|declaration| self.resource(declaration))
    }

    /// The instances of the managed resources of a type that are in focus, placeholders included.
    pub fn instances_of<'s>(&'s self, managed_type: &'s str) -> impl Iterator<Item = (&'s Resource, &'s Instance)> {
        let of_type = self.focus.iter().filter(move |declaration| declaration.symbol.is_managed(managed_type));
        let resources = of_type.filter_map(|declaration| self.resource(declaration));
        resources.flat_map(|resource| resource.instances.iter().map(move |instance| (resource, instance)))
    }

    /// The evaluator of a module instance. Call it on the outermost one.
    pub fn descendant(&self, module_instance: usize) -> Option<&Evaluator<'a>> {
        let wanted = self.shared.module_instances.borrow().get(module_instance)?.clone();
        let Some(site) = &wanted.call else { return Some(self) };
        let caller = self.descendant(site.caller.id)?;
        let call = caller.call(&caller.module().declarations[site.declaration.0])?;
        call.instances.get(site.index)?.child.as_ref()
    }

    /// The block of an instance in any module of this evaluation, with that module.
    pub fn declaration_of(&self, id: InstanceId) -> Option<(&'a LinkedModule, &'a Declaration)> {
        let linked = self.snapshot.get(self.shared.module_instances.borrow().get(id.module_instance)?.module);
        Some((linked, linked.module.declarations.get(id.declaration)?))
    }

    pub fn instance_id(&self, declaration: &Declaration, index: usize) -> InstanceId {
        InstanceId { module_instance: self.module_instance.id, declaration: declaration.id.0, index }
    }

    /// The module calls in focus.
    pub fn calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.focus.iter().filter_map(|declaration| self.call(declaration))
    }

    fn remember<'s, T>(&self, memo: &'s Memo<T>, compute: impl FnOnce() -> T) -> Option<&'s T> {
        let depth = &self.shared.depth;
        if memo.started.get() || depth.get() >= MAX_DEPTH || self.is_cancelled() {
            self.shared.met_cycle.update(|was| was || memo.result.get().is_none());
            return memo.result.get();
        }
        memo.started.set(true);
        depth.set(depth.get() + 1);
        let result = compute();
        depth.set(depth.get() - 1);
        Some(memo.result.get_or_init(|| result))
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.cancelled.is_some_and(|cancelled| cancelled.load(Ordering::Relaxed))
    }

    /// Takes `count` instances with this many items each from those that may still be made, if enough are left.
    pub(super) fn reserve_instances(&self, count: usize, items: usize) -> bool {
        let cost = count.saturating_mul(1 + items / ITEMS_PER_INSTANCE);
        let left = &self.shared.instances_left;
        let has_room = left.get().checked_sub(cost).inspect(|&rest| left.set(rest)).is_some();
        self.shared.lacked_room.update(|was| was || !has_room);
        has_room
    }

    /// Whether a cycle or a limit has made a value opaque. Which value that is depends on the order of evaluation.
    pub fn is_cut_short(&self) -> bool {
        self.met_cycle() || self.met_limit()
    }

    pub fn met_cycle(&self) -> bool {
        self.shared.met_cycle.get()
    }

    /// Whether it has run out of instances or of steps.
    pub fn met_limit(&self) -> bool {
        self.shared.lacked_room.get() || self.shared.budget.is_spent()
    }

    pub(super) fn record(&self, fault: Fault, presence: Presence) {
        self.faults.borrow_mut().push(ScopedFault { fault, presence });
    }

    pub(super) fn record_uncertain(&self, block: Span) {
        if !self.is_uncertain(block) {
            let mut uncertain = self.uncertain.borrow_mut();
            uncertain.extract_if(block..Span::at(block.file, block.end), |_| true).for_each(drop);
            uncertain.insert(block);
        }
    }

    /// The faults met so far; all of them after [`Self::evaluate_focus`].
    pub fn faults(&self) -> Ref<'_, Vec<ScopedFault>> {
        self.faults.borrow()
    }

    /// Whether `span` lies in a block that was evaluated as a placeholder that may not exist.
    pub fn is_uncertain(&self, span: Span) -> bool {
        let uncertain = self.uncertain.borrow();
        uncertain.range(..=Span { end: u32::MAX, ..span }).next_back().is_some_and(|block| block.contains(span))
    }
}
