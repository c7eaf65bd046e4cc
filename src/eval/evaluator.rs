//! The state of one module's evaluation: what is worked out so far, and what went wrong.

use std::cell::{OnceCell, Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::environment::Givens;
use super::module_instance::CallSite;
use super::scope::Scope;
use super::secrets::secrecy_of;
use super::shared::{Lazy, Shared};
use super::{Call, Deferral, Fault, Import, Instance, ModuleInstance, Presence, Resource};
use crate::module::{Declaration, LinkedModule, Module, Snapshot, Symbol};
use crate::schema::TypeKind;
use crate::syntax::{Item, Name, Span};
use crate::value::{InstanceId, Type, Value};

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
    results: Vec<Results<'a>>,
    pub(super) imports: OnceCell<Vec<Import>>,
    pub(super) import_targets: OnceCell<Vec<Symbol>>,
    faults: RefCell<Vec<ScopedFault>>,
    /// The outermost blocks that may or may not exist.
    uncertain: RefCell<BTreeSet<Span>>,
}

/// What is worked out so far for one declaration.
#[derive(Default)]
struct Results<'a> {
    value: Lazy<Value>,
    resource: Lazy<Box<Resource>>,
    call: Lazy<Box<Call<'a>>>,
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
        let shared = Shared::new(&inputs, cancelled);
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
            results: linked.module.declarations.iter().map(|_| Results::default()).collect(),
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
        let lazy = &self.results[declaration.id.0].value;
        if let Some(value) = lazy.result.get() {
            return value.clone();
        }
        // A block that refers to itself, as through `self`, must not settle its own value as opaque.
        let value = match &declaration.symbol {
            Symbol::Resource { .. } | Symbol::Call(_) if self.module().may_hide_repetition(declaration) => {
                self.remember(lazy, || Value::opaque(Type::Any))
            }
            Symbol::Resource { kind: TypeKind::List, .. } => self.remember(lazy, || self.list_value(declaration)),
            Symbol::Resource { .. } => self
                .resource(declaration)
                .and_then(|resource| self.remember(lazy, || self.resource_value(declaration, resource))),
            Symbol::Call(_) => {
                self.call(declaration).and_then(|call| self.remember(lazy, || self.call_value(declaration, call)))
            }
            Symbol::Variable(_) => self.remember(lazy, || self.variable_value(declaration)),
            Symbol::Local(_) | Symbol::Output(_) => self.remember(lazy, || self.named_value(declaration)),
            Symbol::Stack { kind, .. } => self.remember(lazy, || self.stack_value(declaration, *kind)),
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
        let lazy = &self.results[declaration.id.0].resource;
        self.remember(lazy, || Box::new(self.instantiate(declaration.symbol.clone(), block)))
            .map(|resource| &**resource)
    }

    pub fn call(&self, declaration: &Declaration) -> Option<&Call<'a>> {
        let (block, lazy) = (declaration.block()?, &self.results[declaration.id.0].call);
        let call = match declaration.symbol {
            Symbol::Call(_) => self.remember(lazy, || Box::new(self.instantiate_call(declaration, block))),
            _ if self.is_linked_component(declaration) => {
                self.remember(lazy, || Box::new(self.instantiate_component(declaration, block)))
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
