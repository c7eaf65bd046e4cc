//! Evaluates module calls: values flow into the child, and its outputs flow back.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::module_instance::CallSite;
use super::repetition::assemble;
use super::resources::language_schema;
use super::scope::Scope;
use super::shared::ITEMS_PER_INSTANCE;
use super::{Argument, Deferral, Evaluator, FaultKind, Inputs, Key, Presence, Repetition};
use crate::module::{Declaration, LinkedModule, Symbol};
use crate::syntax::{Attribute, Block, Name};
use crate::value::{Confidence, Marks, Supplier, Type, Value};

/// Setting up a child and running the rules over it costs about as much as this many instances.
const INSTANCES_PER_CHILD: usize = 20;

pub struct Call<'a> {
    pub symbol: Symbol,
    pub syntax: Arc<Block>,
    /// The module that declares its inputs and outputs, and how far the list of those can be trusted.
    interface: Option<(&'a LinkedModule, Confidence)>,
    pub repetition: Option<Repetition>,
    pub instances: Vec<CallInstance<'a>>,
    /// What its `depends_on` makes the child's data sources wait for.
    pub holds_back: Option<Deferral>,
}

pub struct CallInstance<'a> {
    pub key: Option<Key>,
    pub presence: Presence,
    pub arguments: Vec<Argument>,
    /// `None` if the child is not installed, will not exist, or is beyond the budget.
    pub child: Option<Evaluator<'a>>,
}

/// The arguments of a `module` block that set the child's variables.
fn call_arguments(block: &Block) -> impl Iterator<Item = &Arc<Attribute>> {
    let meta = language_schema(block);
    let own = block
        .body
        .attributes()
        .filter(move |argument| !meta.is_some_and(|meta| meta.attributes.contains_key(&argument.name.name)));
    own.chain(block.body.blocks_of("_").flat_map(|escaped| escaped.body.attributes()))
}

impl<'a> Evaluator<'a> {
    pub(super) fn instantiate_call(&self, declaration: &Declaration, block: &Arc<Block>) -> Call<'a> {
        let key = declaration.symbol.call_key();
        let (child, declaring) =
            (self.snapshot.child(self.linked, &key), self.snapshot.child_or_interface(self.linked, &key));
        let listed = self.linked.listed_only(&key);
        let assumed_if = |is_assumed| if is_assumed { Confidence::Assumed } else { Confidence::Exact };
        let interface = declaring.map(|it| (it, assumed_if(listed.is_some_and(|releases| !releases.is_pinned))));
        // The registry guesses the type of a variable that declares none.
        let of_types = assumed_if(listed.is_some());
        let holds_back = self.explicit_dependency(declaration);
        let (repetition, iterations) = Scope::new(self).expand(block);
        let instances = iterations.into_iter().enumerate().map(|(index, iteration)| {
            let arguments: Vec<Argument> =
                call_arguments(block).map(|syntax| iteration.scope.input(syntax, declaring, of_types)).collect();
            let is_wanted = |child: &&LinkedModule| {
                iteration.presence != Presence::Absent && self.reserve_instances(1, cost_of(child))
            };
            let child = child.filter(is_wanted).map(|child| {
                let site = CallSite {
                    caller: self.module_instance.clone(),
                    declaration: declaration.id,
                    name: declaration.symbol.name().clone(),
                    index,
                    key: iteration.key.clone(),
                    presence: iteration.presence,
                };
                let inputs = inputs(block, &arguments, child);
                let mut evaluator = Evaluator::sharing(self.snapshot, child, inputs, self.shared.clone(), Some(site));
                evaluator.held_back = holds_back.clone().or_else(|| self.held_back.clone());
                evaluator.imported_into = self.is_imported(&declaration.symbol);
                evaluator
            });
            CallInstance { key: iteration.key, presence: iteration.presence, arguments, child }
        });
        let instances = instances.collect();
        Call { symbol: declaration.symbol.clone(), syntax: block.clone(), interface, repetition, instances, holds_back }
    }
}

/// In items of an instance.
fn cost_of(child: &LinkedModule) -> usize {
    (INSTANCES_PER_CHILD + child.module.declarations.len()) * ITEMS_PER_INSTANCE + child.module.size()
}

fn inputs(block: &Block, arguments: &[Argument], child: &LinkedModule) -> Inputs {
    let mut values = FxHashMap::default();
    if block.body.damaged {
        values.extend(
            child.module.variables().map(|variable| (variable.symbol.name().clone(), Value::opaque(Type::Any))),
        );
    }
    values.extend(arguments.iter().map(|argument| (argument.name().clone(), argument.value.clone())));
    Inputs::Call(values)
}

impl Scope<'_, '_> {
    fn input(&self, syntax: &Arc<Attribute>, child: Option<&LinkedModule>, confidence: Confidence) -> Argument {
        let name = &syntax.name.name;
        let Some(variable) = child.and_then(|child| child.module.declaration(&Symbol::Variable(name.clone()))) else {
            return Argument { syntax: syntax.clone(), value: self.evaluate(&syntax.value) };
        };
        let value = self.evaluate(&syntax.value).with_marks(Marks { confidence, ..Marks::default() });
        let value = self.convert_for(&value, syntax.value.span, variable, name);
        if value.is_null() && !variable.is_nullable() && variable.argument("default").is_none() {
            self.refuse(FaultKind::InvalidValue, syntax.value.span, &value, format!("`{name}` must not be null"));
        }
        Argument { syntax: syntax.clone(), value }
    }
}

impl Evaluator<'_> {
    pub(super) fn call_value(&self, declaration: &Declaration, call: &Call) -> Value {
        // With a syntax error in the child, outputs may be missing from the list.
        let outputs: Option<Vec<&Declaration>> = call
            .interface
            .filter(|(child, _)| !child.module.may_hide_declarations())
            .map(|(child, _)| child.module.outputs().collect());
        let object = |evaluator: Option<&Evaluator>| {
            let Some(outputs) = &outputs else { return Value::opaque(Type::Any) };
            let value_of = |output| evaluator.map_or_else(|| Value::opaque(Type::Any), |child| child.value(output));
            let fields: BTreeMap<Name, Value> =
                outputs.iter().map(|output| (output.symbol.name().clone(), value_of(output))).collect();
            Value::object(fields)
        };
        let of_instance = |(index, instance): (usize, &CallInstance)| {
            self.noted_if_closed(object(instance.child.as_ref()), declaration, call, index)
        };
        let values = Vec::from_iter(call.instances.iter().enumerate().map(of_instance));
        let untyped = |output: &&Declaration| (output.symbol.name().clone(), Type::Any);
        let like = outputs.as_ref().map_or(Type::Any, |outputs| Type::object(outputs.iter().map(untyped)));
        // An opaque list of instances keeps only their type, and must keep how far that can be trusted.
        let is_possible = call.instances.iter().any(|instance| instance.presence == Presence::Possible);
        let confidence =
            values.first().filter(|_| is_possible).map_or(Confidence::Exact, |value| value.deep_marks().confidence);
        let confidence = call.interface.map_or(confidence, |(_, of_outputs)| confidence.max(of_outputs));
        let instances =
            call.instances.iter().zip(values).map(|(instance, value)| (instance.key.clone(), instance.presence, value));
        let whole =
            assemble(call.repetition.as_ref(), instances, like).with_marks(Marks { confidence, sensitive: false });
        // A call that may have any number of instances has one placeholder, which stands for them all.
        if is_possible { self.noted_if_closed(whole, declaration, call, 0) } else { whole }
    }

    /// Only the call tells the outputs of two modules that are not at hand apart, so a traced evaluation notes it.
    fn noted_if_closed(&self, outputs: Value, declaration: &Declaration, call: &Call, index: usize) -> Value {
        if !self.shared.is_traced || call.instances[index].child.is_some() {
            return outputs;
        }
        outputs.supplied_by(Supplier::ClosedCall(self.instance_id(declaration, index)))
    }
}
