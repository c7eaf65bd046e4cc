//! The ports of the new module, which are its variables or its outputs, and what each of them carries.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ide::refactor::calls::{check_can_read_whole, of_each_instance, switch_name};
use crate::ide::refactor::located::LocatedExpr;
use crate::ide::refactor::{Refusable, naming};
use crate::module::{Declaration, Reference, Symbol};
use crate::rules::RESERVED_VARIABLES;
use crate::schema::Usage;
use crate::syntax::{Name, Span, Step, StepKind, TextEdit};

#[derive(Default)]
pub(super) struct Ports {
    in_order: Vec<Port>,
    by_value: FxHashMap<String, Name>,
    names: FxHashSet<Name>,
}

struct Port {
    name: Name,
    /// The expression on the side that the value comes from.
    value: String,
    declaration: String,
}

/// What a reference takes across the edge of the new module.
pub(super) struct Carried {
    /// The start of the reference, which the port replaces.
    pub span: Span,
    /// The later steps that the port has taken already. Any others stay where they are.
    pub steps: Option<Span>,
    pub value: String,
    pub name: String,
}

impl Ports {
    /// The name of the port for a value. `declare` writes the block for a new port of the given name.
    pub fn name_for(&mut self, carried: &Carried, declare: impl FnOnce(&str) -> Refusable<String>) -> Refusable<Name> {
        if let Some(name) = self.by_value.get(&carried.value) {
            return Ok(name.clone());
        }
        let is_free = |name: &Name| !RESERVED_VARIABLES.contains(&name.as_str()) && !self.names.contains(name);
        let name = naming::alternatives(std::slice::from_ref(&carried.name)).find(is_free).unwrap_or_default();
        self.in_order.push(Port { declaration: declare(&name)?, name: name.clone(), value: carried.value.clone() });
        self.by_value.insert(carried.value.clone(), name.clone());
        self.names.insert(name.clone());
        Ok(name)
    }

    pub fn declarations(&self) -> Vec<String> {
        self.in_order.iter().map(|port| port.declaration.clone()).collect()
    }

    /// The lines of a call that set the ports, if there are any.
    pub fn arguments(&self) -> Option<String> {
        let lines = Vec::from_iter(self.in_order.iter().map(|port| format!("{} = {}", port.name, port.value)));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl Carried {
    /// A port is always evaluated, so it carries an attribute of all instances. The reader picks one as it did before,
    /// under its own guards.
    pub fn by(reader: &LocatedExpr, reference: &Reference, declared: &Declaration) -> Refusable<Self> {
        let (symbol, module) = (&declared.symbol, reader.module());
        let (span, name) = (reference.span, naming::full(symbol));
        let is_call = matches!(symbol, Symbol::Call(_));
        let has_attributes = is_call || matches!(symbol, Symbol::Resource { .. });
        let member = reference.member.as_ref().filter(|_| has_attributes && reference.usage == Usage::Value);
        // `try` may be there for an output that the module lacks.
        let attribute = member
            .zip(steps_to_attribute(reader.steps_after(span), declared))
            .filter(|_| !is_call || !reader.is_caught());

        if member.is_some() && (attribute.is_none() || declared.repeated_by().is_some()) {
            check_can_read_whole(module, declared, span)?;
        }
        Ok(match attribute {
            Some((member, steps)) => {
                let (value, name) = (of_each_instance(declared, &member.name), format!("{name}_{}", member.name));
                Self { span, steps: Some(steps), value, name }
            }
            None => Self { span, steps: None, value: symbol.to_string(), name },
        })
    }

    /// The edits that have the reader read `port`.
    pub fn edits(&self, port: String) -> impl Iterator<Item = TextEdit> {
        [TextEdit::replace(self.span, port)].into_iter().chain(self.steps.map(|steps| TextEdit::replace(steps, "")))
    }
}

/// The steps that a port of one attribute makes needless, if such a port can stand in.
fn steps_to_attribute(steps: &[Step], declared: &Declaration) -> Option<Span> {
    match (switch_name(declared), steps) {
        (None, [attribute, ..])
        | (Some("count" | "for_each"), [Step { kind: StepKind::Index(_), .. }, attribute, ..]) => {
            attribute.as_attribute().map(|_| attribute.span)
        }
        (Some("count"), [splat @ Step { kind: StepKind::FullSplat | StepKind::AttributeSplat, .. }, attribute]) => {
            attribute.as_attribute().map(|_| splat.span.to(attribute.span))
        }
        _ => None,
    }
}
