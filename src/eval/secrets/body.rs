//! Which of a body's arguments hold secrets.

use std::cell::OnceCell;

use super::names::suggests_secret;
use super::search::Search;
use super::values::Hidden;
use crate::eval::BodyShape;
use crate::module::{Declaration, FileKind, LinkedModule, Symbol, declares_secret, written_inputs};
use crate::schema::AttributeSchema;
use crate::syntax::{Block, Name};

/// What a body means for the secrecy of the text in it.
pub struct BodySecrecy<'a> {
    pub shape: BodyShape,
    pub role: BodyRole<'a>,
    /// The body is part of a secret, as when a secret argument is written as a block.
    pub is_secret: bool,
    has_secret_arguments: OnceCell<bool>,
}

pub enum BodyRole<'a> {
    /// A value file or a test's `variables`, with the modules that it serves.
    Values(Vec<&'a LinkedModule>),
    Call(&'a LinkedModule),
    Locals,
    /// A variable or an output.
    Declaration {
        symbol: Symbol,
        is_secret: bool,
    },
    /// The top level of a file that is made of blocks.
    File,
    Other,
}

impl<'a> BodySecrecy<'a> {
    fn new(shape: BodyShape, role: BodyRole<'a>, is_secret: bool) -> Self {
        Self { shape, role, is_secret, has_secret_arguments: OnceCell::new() }
    }

    /// Whether the body's schema or role says that a secret may be written directly in it.
    pub fn takes_secrets(&self) -> bool {
        let is_secret = |(name, argument): (&Name, &AttributeSchema)| {
            !argument.is_read_only() && (argument.holds_secret() || suggests_secret(name))
        };
        match self.role {
            _ if self.is_secret => true,
            BodyRole::Values(_) => true,
            BodyRole::Declaration { is_secret, .. } => is_secret,
            // A component or a deployment may give any variable its value.
            _ if self.shape.language.is_some_and(|language| language.attributes.contains_key("inputs")) => true,
            _ => *self
                .has_secret_arguments
                .get_or_init(|| self.shape.schemas().flat_map(|schema| &schema.attributes).any(is_secret)),
        }
    }

    /// Whether an argument or a block may have this name here.
    pub fn lists(&self, name: &Name) -> bool {
        match &self.role {
            BodyRole::Values(served) => served.iter().any(|linked| variable(linked, name).is_some()),
            _ if name == "dynamic" => self.shape.takes_dynamic(),
            _ => self.shape.attribute(name).is_some() || self.shape.block(name).is_some(),
        }
    }

    /// Whether a name that the body does not list is a mistake.
    pub fn is_closed(&self) -> bool {
        matches!(self.role, BodyRole::Values(_)) || !self.shape.is_open()
    }
}

impl<'a> Search<'_, 'a> {
    pub fn top_level(&self) -> BodySecrecy<'a> {
        let snapshot = self.secrets.snapshot;
        let role = match self.file.kind {
            FileKind::Values => BodyRole::Values(snapshot.served_by(self.file)),
            _ => BodyRole::File,
        };
        BodySecrecy::new(BodyShape::of_file(snapshot, self.linked, self.file), role, false)
    }

    pub fn inside(&self, parent: &BodySecrecy<'a>, block: &Block, is_secret: bool) -> BodySecrecy<'a> {
        let snapshot = self.secrets.snapshot;
        let shape = parent.shape.nested(snapshot, self.linked, block);
        let callee = shape.callee.filter(|_| shape.provided.is_some()).map(|id| snapshot.get(id));
        let role = match (block.kind.name.as_str(), callee) {
            _ if shape.is_loose => BodyRole::Values(Vec::from_iter(callee)),
            (_, Some(callee)) => BodyRole::Call(callee),
            ("locals", _) => BodyRole::Locals,
            ("variable" | "output", _) if matches!(parent.role, BodyRole::File) => {
                let symbol = Symbol::declared_in(self.file.kind, block).unwrap_or(Symbol::Variable(Name::default()));
                let declared = snapshot.subject_of(self.linked).module.declaration(&symbol);
                let is_secret = declares_secret(self.file, block) || declared.is_some_and(Declaration::is_secret);
                BodyRole::Declaration { symbol, is_secret }
            }
            _ => BodyRole::Other,
        };
        BodySecrecy::new(shape, role, is_secret)
    }

    /// What to hide of the value that is given for `name`.
    pub fn hidden_in(&self, body: &BodySecrecy<'a>, name: &Name) -> Hidden {
        let is_of_language = || body.shape.language.is_some_and(|schema| schema.attributes.contains_key(name));
        match &body.role {
            _ if body.is_secret => Hidden::ALL,
            BodyRole::File | BodyRole::Locals if self.file.kind == FileKind::Foreign && !suggests_secret(name) => {
                self.hidden_in_terragrunt(name)
            }
            BodyRole::Other if name == "inputs" && self.file.kind.is_of_stack() => self.hidden_in_stack(name),
            BodyRole::Locals if self.file.kind.is_of_stack() && !suggests_secret(name) => {
                self.hidden_in_stack(name).union(self.own_flow(&Symbol::local_in(self.file.kind, name.clone())))
            }
            BodyRole::Values(served) => self.hidden_in_variable(served, name).unwrap_or(Hidden::ALL),
            BodyRole::Call(callee) if !is_of_language() => {
                self.hidden_in_variable(&[callee], name).unwrap_or(Hidden::ALL)
            }
            BodyRole::Declaration { is_secret: true, .. } if name == "default" || name == "value" => Hidden::ALL,
            BodyRole::Declaration { symbol, .. } if name == "default" && suggests_secret(symbol.name()) => {
                Hidden::VALUES
            }
            BodyRole::Declaration { symbol, .. } if name == "default" => self.own_flow(symbol),
            BodyRole::Locals if !suggests_secret(name) => self.own_flow(&Symbol::Local(name.clone())),
            // Such an argument belongs in a value file, or in a block that has ended too soon.
            BodyRole::File if variable(self.linked, name).is_some_and(Declaration::is_secret) => Hidden::ALL,
            BodyRole::File if body.is_closed() && !body.lists(name) && self.is_near_secrets() => Hidden::ALL,
            _ => match body.shape.attribute(name) {
                Some(argument) if argument.holds_secret() => Hidden::ALL,
                _ if suggests_secret(name) => Hidden::VALUES,
                // An unknown name may be a misspelt name of a secret.
                None if body.takes_secrets() => Hidden::ALL,
                _ => Hidden::NOTHING,
            },
        }
    }

    /// Returns `None` if none of the modules declares the variable.
    fn hidden_in_variable(&self, modules: &[&'a LinkedModule], name: &Name) -> Option<Hidden> {
        let in_module = |linked: &&'a LinkedModule| {
            let variable = variable(linked, name)?;
            Some(match variable.is_secret() {
                true => Hidden::ALL,
                false if suggests_secret(name) => Hidden::VALUES,
                false => self.secrets.flow(linked, &variable.symbol),
            })
        };
        modules.iter().filter_map(in_module).reduce(Hidden::union)
    }

    /// Any value in a Terragrunt file may reach `inputs` under its own name or key.
    fn hidden_in_terragrunt(&self, name: &Name) -> Hidden {
        let mut hidden = Hidden::NOTHING;
        let modules = self.secrets.snapshot.modules_run_with(self.file);
        for variable in modules.iter().flat_map(|linked| linked.module.variables().map(|it| it.symbol.name())) {
            if self.hidden_in_variable(&modules, variable).is_some_and(|of_variable| of_variable.is_any()) {
                hidden = hidden.union(Hidden::at((variable != name).then(|| variable.clone())));
            }
        }
        hidden
    }

    /// Any value in a stack may reach the `inputs` of a component or a deployment under its own name or key.
    fn hidden_in_stack(&self, name: &Name) -> Hidden {
        let mut hidden = Hidden::NOTHING;
        for call in self.linked.module.stack_declarations() {
            let interface = self.secrets.snapshot.interface_of(self.linked, call);
            // A key that names no known variable may be meant for a secret one.
            for (key, _) in call.block().map(|block| written_inputs(block)).unwrap_or_default() {
                if interface.is_none_or(|interface| interface.variable(&key.name).is_none()) {
                    hidden = hidden.union(Hidden::at(Some(key.name)));
                }
            }
            let Some(interface) = interface else { continue };
            for variable in interface.variables() {
                // Asking for the flows of the stack's own folder while they are being found would never end.
                let may_ask = self.knows_own_flows || interface.linked.id != self.linked.id;
                if variable.is_secret() || may_ask && self.secrets.flow(interface.linked, &variable.symbol).is_any() {
                    let key = variable.symbol.name();
                    hidden = hidden.union(Hidden::at((key != name).then(|| key.clone())));
                }
            }
        }
        hidden
    }

    fn own_flow(&self, symbol: &Symbol) -> Hidden {
        if self.knows_own_flows { self.secrets.flow(self.linked, symbol) } else { Hidden::NOTHING }
    }
}

fn variable<'a>(linked: &'a LinkedModule, name: &Name) -> Option<&'a Declaration> {
    linked.module.declaration(&Symbol::Variable(name.clone()))
}
