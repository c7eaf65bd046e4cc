//! What a module call, a component, an embedded stack or a deployment gives values to and reads outputs of.

use super::{Declaration, LinkedModule, Snapshot, StackKind, Symbol, local_source};
use crate::syntax::{Block, Expr, ExprKind, Ident, Name};

/// The variables and outputs of a folder's module, or of its stack.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub linked: &'a LinkedModule,
    pub is_of_stack: bool,
}

impl<'a> Interface<'a> {
    pub fn variable_named(self, name: Name) -> Symbol {
        if self.is_of_stack { StackKind::Variable.named(name) } else { Symbol::Variable(name) }
    }

    pub fn output_named(self, name: Name) -> Symbol {
        if self.is_of_stack { StackKind::Output.named(name) } else { Symbol::Output(name) }
    }

    pub fn variable(self, name: &Name) -> Option<&'a Declaration> {
        self.linked.module.declaration(&self.variable_named(name.clone()))
    }

    pub fn output(self, name: &Name) -> Option<&'a Declaration> {
        self.linked.module.declaration(&self.output_named(name.clone()))
    }

    pub fn variables(self) -> Vec<&'a Declaration> {
        let module = &self.linked.module;
        if self.is_of_stack { module.of_stack(StackKind::Variable).collect() } else { module.variables().collect() }
    }

    pub fn outputs(self) -> Vec<&'a Declaration> {
        let module = &self.linked.module;
        if self.is_of_stack { module.of_stack(StackKind::Output).collect() } else { module.outputs().collect() }
    }

    pub fn noun(self) -> &'static str {
        if self.is_of_stack { "stack" } else { "module" }
    }
}

impl Symbol {
    /// The key of a call's child in [`LinkedModule::children`]. A stack's calls go by their whole addresses, since a
    /// module in the same folder may have a call of the same name.
    pub fn call_key(&self) -> Name {
        if self.stack_kind().is_some() { self.to_string().into() } else { self.name().clone() }
    }
}

impl Snapshot {
    /// `None` for a declaration of another kind, and where the code is not at hand.
    pub fn interface_of<'a>(&'a self, caller: &'a LinkedModule, call: &Declaration) -> Option<Interface<'a>> {
        let child = || self.child(caller, &call.symbol.call_key());
        let (linked, is_of_stack) = match call.symbol {
            Symbol::Call(ref name) => (self.child_or_interface(caller, name)?, false),
            Symbol::Stack { kind: StackKind::Component, .. } => (child().or_else(|| own_module(caller, call))?, false),
            Symbol::Stack { kind: StackKind::EmbeddedStack, .. } => (child()?, true),
            Symbol::Stack { kind: StackKind::Deployment, .. } if caller.module.has_components() => (caller, true),
            _ => return None,
        };
        Some(Interface { linked, is_of_stack })
    }
}

/// The module beside a stack's files, if that is the component's source.
fn own_module<'a>(stack: &'a LinkedModule, component: &Declaration) -> Option<&'a LinkedModule> {
    let module = &stack.module;
    let folder = local_source(&module.directory, component.argument("source")?.value.as_str()?)?;
    (folder == module.directory && module.has_configuration()).then_some(stack)
}

/// The keys that a block of a stack spells out in its `inputs`, each with its value.
pub fn written_inputs(block: &Block) -> Vec<(Ident, &Expr)> {
    block.body.attribute("inputs").map(|inputs| written_keys(&inputs.value)).unwrap_or_default()
}

/// Whether [`written_inputs`] gives every key, and each of them once.
pub fn has_plain_inputs(block: &Block) -> bool {
    block.body.attribute("inputs").is_none_or(|inputs| match &inputs.value.kind {
        ExprKind::Object(items) => items.iter().all(|item| item.key.as_str().is_some()),
        _ => false,
    })
}

/// The keys of an object, also through `merge` and both branches of a conditional.
pub(super) fn written_keys(object: &Expr) -> Vec<(Ident, &Expr)> {
    let (mut pending, mut keys) = (vec![object], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Object(items) => {
                keys.extend(items.iter().filter_map(|item| Some((item.key.as_name()?, &item.value))))
            }
            ExprKind::Call(call) if call.function() == "merge" => pending.extend(call.arguments.iter().rev()),
            ExprKind::Conditional(choice) => pending.extend([&choice.if_false, &choice.if_true]),
            ExprKind::Parenthesized(inner) => pending.push(inner),
            _ => {}
        }
    }
    keys
}
