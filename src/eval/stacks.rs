//! Evaluates a stack: its components, its providers and its deployments.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::BodySchema;
use super::repetition::assemble;
use super::scope::Scope;
use super::secrets::secrecy_of;
use super::{Call, Evaluator, FaultKind, Inputs, Presence, declared_type};
use crate::module::{Declaration, Interface, StackKind, has_plain_inputs, written_inputs};
use crate::schema::{BlockSchema, language};
use crate::syntax::{Attribute, Block, Body, Ident, Item, Name};
use crate::value::{Type, Value, convert};

impl<'a> Evaluator<'a> {
    /// The value that a reference to one of a stack's declarations has.
    pub(super) fn stack_value(&self, declaration: &Declaration, kind: StackKind) -> Value {
        match kind {
            StackKind::Variable if matches!(self.inputs, Inputs::Opaque | Inputs::Only(_)) => {
                self.variable_value(declaration)
            }
            // Value files are for the module in the same folder.
            StackKind::Variable => {
                Value::opaque(declared_type(declaration).clone()).with_marks(secrecy_of(declaration))
            }
            StackKind::Local | StackKind::DeploymentLocal | StackKind::Output | StackKind::Published => {
                self.named_value(declaration)
            }
            StackKind::Component | StackKind::EmbeddedStack | StackKind::Deployment => self.outputs_of(declaration),
            StackKind::IdentityToken => Value::opaque(language::deployment_values().blocks[kind.root()].value_type()),
            _ => Value::opaque(Type::Any),
        }
    }

    /// Only the outputs' types are kept. A stack puts off a plan that needs what another component is yet to make, so
    /// no value of theirs is unknown.
    fn outputs_of(&self, declaration: &Declaration) -> Value {
        let interface = self.snapshot.interface_of(self.linked, declaration);
        let (Some(interface), Some(block)) = (interface, declaration.block()) else { return Value::opaque(Type::Any) };
        if interface.linked.module.may_hide_declarations() || self.module().may_hide_repetition(declaration) {
            return Value::opaque(Type::Any);
        }
        let outputs = interface.outputs();
        let object = |child: Option<&Evaluator>| {
            let outline = |output: &Declaration| match child.map(|child| child.value(output)) {
                Some(value) => Value::opaque(value.ty()).with_marks(value.deep_marks()),
                None => Value::opaque(declared_type(output).clone()).with_marks(secrecy_of(output)),
            };
            Value::object(outputs.iter().map(|output| (output.symbol.name().clone(), outline(output))).collect())
        };
        let like = object(None).ty();
        if let Some(call) = self.call(declaration) {
            let instances = call.instances.iter().map(|it| (it.key.clone(), it.presence, object(it.child.as_ref())));
            return assemble(call.repetition.as_ref(), instances, like);
        }
        let (repetition, iterations) = Scope::new(self).expand(block);
        assemble(repetition.as_ref(), iterations.into_iter().map(|it| (it.key, it.presence, object(None))), like)
    }

    /// Whether the declaration is a component that is evaluated as a module call is.
    pub(super) fn is_linked_component(&self, declaration: &Declaration) -> bool {
        declaration.symbol.stack_kind() == Some(StackKind::Component)
            && self.module_instance.call.is_none()
            && self.linked.children.contains_key(&declaration.symbol.call_key())
    }

    pub(super) fn instantiate_component(&self, declaration: &Declaration, component: &Block) -> Call<'a> {
        let interface = self.snapshot.interface_of(self.linked, declaration);
        let is_plain = has_plain_inputs(component);
        let mut items = Vec::from_iter(component.body.attribute("for_each").cloned().map(Item::Attribute));
        for (name, value) in written_inputs(component) {
            if is_plain && interface.is_some_and(|interface| interface.variable(&name.name).is_some()) {
                let span = name.span.to(value.span);
                items.push(Item::Attribute(Arc::new(Attribute { name, value: value.clone(), span })));
            }
        }
        // In a damaged call, the variables that are not set are opaque.
        let body = Body { items: items.into(), damaged: component.body.damaged || !is_plain, ..component.body };
        let kind = Ident { name: Name::new_static("module"), span: component.kind.span };
        let as_call = Block { kind, labels: component.labels.clone(), body, span: component.span };
        self.instantiate_call(declaration, &Arc::new(as_call))
    }

    /// Evaluates all of a declaration, for its faults. A caller of the folder's module has no part in its stack.
    pub(super) fn check_in_stack(&self, declaration: &Declaration) {
        if self.module_instance.call.is_some() {
            return;
        }
        self.value(declaration);
        let Some((block, schema)) = declaration.block().and_then(|block| Some((block, self.stack_schema(block)?)))
        else {
            return;
        };
        for iteration in Scope::new(self).expand(block).1 {
            let scope = iteration.scope;
            scope.check_language_body(&block.body, schema, &["for_each", "value", "default", "inputs", "config"]);
            scope.check_inputs(declaration, block);
            scope.check_config(block);
        }
    }

    fn stack_schema(&self, block: &Block) -> Option<&'static BlockSchema> {
        let top_level = self.module().file(block.span.file)?.kind.schema()?;
        Some(top_level.blocks.get(&block.kind.name)?.body_for(block))
    }

    /// The values that a deployment gives the stack's variables, defaults included, as far as they fit.
    pub fn inputs_of_deployment(&self, deployment: &Declaration) -> Inputs {
        let mut values = FxHashMap::default();
        let given = deployment.block().and_then(|block| Scope::new(self).given_inputs(block));
        for variable in self.module().of_stack(StackKind::Variable) {
            let (name, Some(given)) = (variable.symbol.name(), &given) else { break };
            let default = || variable.argument("default").map(|default| self.constant(default));
            // A null may stand for the default.
            let value = given.get(name).cloned().or_else(default).filter(|value| !value.is_null());
            let ty = declared_type(variable).clone();
            values.extend(value.and_then(|value| Some((name.clone(), convert(&value, &ty).ok()?))));
        }
        Inputs::Only(values)
    }
}

impl Scope<'_, '_> {
    /// The fields of a block's `inputs`, if it is certain which there are.
    fn given_inputs(&self, block: &Block) -> Option<BTreeMap<Name, Value>> {
        let Some(inputs) = block.body.attribute("inputs") else { return (!block.body.damaged).then(BTreeMap::new) };
        let value = self.evaluate(&inputs.value);
        if !matches!(value.outline(), Type::Object(_) | Type::Map(_) | Type::Any) {
            let message = format!("`inputs` takes an object, but this is {}", value.outline().noun());
            self.refuse(FaultKind::TypeMismatch, inputs.value.span, &value, message);
        }
        let fields = value.fields()?.iter().map(|(name, field)| (name.clone(), field.clone().with_marks(value.marks)));
        Some(fields.collect())
    }

    fn check_inputs(&self, declaration: &Declaration, block: &Block) {
        let evaluator = self.evaluator;
        let given = self.given_inputs(block);
        let (Some(given), Some(interface)) = (given, evaluator.snapshot.interface_of(evaluator.linked, declaration))
        else {
            return;
        };
        let whole = block.body.attribute("inputs").map_or(block.header(), |inputs| inputs.name.span);
        let written = written_inputs(block);
        for (name, value) in &given {
            let Some(variable) = interface.variable(name) else { continue };
            let span = written.iter().rfind(|(key, _)| key.name == *name).map_or(whole, |(_, value)| value.span);
            let value = value.clone().with_marks(secrecy_of(variable));
            self.convert(&value, span, declared_type(variable), name);
        }
        let missing = Vec::from_iter(required(interface).filter(|name| !given.contains_key(*name)));
        if !missing.is_empty() {
            let noun = if missing.len() == 1 { "input" } else { "inputs" };
            let names = Vec::from_iter(missing.iter().map(|name| format!("`{name}`"))).join(", ");
            let message = format!("`{}` needs the {noun} {names}", declaration.symbol);
            self.refuse(FaultKind::MissingVariable, block.header(), &Value::null(Type::Any), message);
        }
    }

    /// Evaluates the `config` of a provider or a list, which holds what the provider describes.
    pub(super) fn check_config(&self, block: &Block) {
        for config in block.body.blocks_of("config") {
            let described = BodySchema::of(self.evaluator.linked.schema_of(block).as_ref());
            let config = self.evaluator.module().with_nested_blocks(config, described.schema.as_deref());
            self.block_value(&config, Presence::Certain, &described, None);
        }
    }
}

fn required(interface: Interface<'_>) -> impl Iterator<Item = &Name> {
    interface.variables().into_iter().filter(|variable| variable.is_required()).map(|variable| variable.symbol.name())
}
