//! Evaluates `import` blocks, and finds the instance that an address names.

use std::sync::Arc;

use super::scope::Scope;
use super::{Argument, Evaluator, FaultKind, Key, Presence, Repetition};
use crate::module::{AddressKey, AddressPart, ObjectAddress};
use crate::syntax::{Block, Span, StepKind};
use crate::value::{Type, Value};

pub struct Import {
    pub syntax: Arc<Block>,
    pub repetition: Option<Repetition>,
    /// One for each element of the `for_each`.
    pub ids: Vec<Argument>,
    /// The instances that it surely imports, as far as their keys are known.
    pub targets: Vec<ObjectAddress>,
}

impl Evaluator<'_> {
    pub fn imports(&self) -> &[Import] {
        self.imports.get_or_init(|| self.module().unnamed_blocks_of("import").map(|block| self.import(block)).collect())
    }

    fn import(&self, block: &Arc<Block>) -> Import {
        let (repetition, iterations) = Scope::new(self).expand(block);
        let ids = iterations.iter().filter_map(|iteration| iteration.scope.import_id(block)).collect();
        let certain = iterations.iter().filter(|iteration| iteration.presence == Presence::Certain);
        let targets = certain.filter_map(|iteration| iteration.scope.import_target(block)).collect();
        Import { syntax: block.clone(), repetition, ids, targets }
    }

    /// Whether the plan has the instance with these parts. `None` if that cannot be told.
    pub fn has_instance(&self, parts: &[AddressPart]) -> Option<bool> {
        let Some((AddressPart { symbol, key }, rest)) = parts.split_first() else { return Some(true) };
        let declaration = self.module().declaration(symbol).filter(|it| !self.module().may_hide_repetition(it))?;
        let is_repeated = declaration.repeated_by().is_some();
        if is_repeated != key.is_some() {
            return Some(false);
        }
        let instances: Vec<(Option<&Key>, Presence, Option<&Self>)> = match self.call(declaration) {
            Some(call) => call.instances.iter().map(|it| (it.key.as_ref(), it.presence, it.child.as_ref())).collect(),
            None => {
                let instances = &self.resource(declaration)?.instances;
                instances.iter().map(|it| (it.key.as_ref(), it.body.presence, None)).collect()
            }
        };
        for (own_key, presence, child) in instances {
            match presence {
                Presence::Absent => {}
                Presence::Possible => return None,
                // A sensitive key gives an instance no name.
                Presence::Certain if is_repeated && own_key.is_none() => return None,
                Presence::Certain if !is_same_key(own_key, key.as_ref()) => {}
                Presence::Certain => return if rest.is_empty() { Some(true) } else { child?.has_instance(rest) },
            }
        }
        Some(false)
    }
}

fn is_same_key(evaluated: Option<&Key>, written: Option<&AddressKey>) -> bool {
    match (evaluated, written) {
        (Some(Key::Index(left)), Some(AddressKey::Index(right))) => left == right,
        (Some(Key::Name(left)), Some(AddressKey::Name(right))) => left == right,
        (left, right) => left.is_none() && right.is_none(),
    }
}

impl Scope<'_, '_> {
    fn import_id(&self, import: &Block) -> Option<Argument> {
        let syntax = import.body.attribute("id")?.clone();
        let value = self.evaluate_as(&syntax.value, &Type::String, "id");
        if value.is_null() || value.as_str().is_some_and(|id| id.is_empty()) {
            self.refuse(
                FaultKind::InvalidValue,
                syntax.value.span,
                &value,
                "an import's `id` must not be null or empty".into(),
            );
        }
        Some(Argument { syntax, value })
    }

    fn import_target(&self, import: &Block) -> Option<ObjectAddress> {
        let written = &import.body.attribute("to")?.value;
        let (_, steps) = written.as_reference()?;
        let key_at = |span: Span| {
            let key = steps.iter().find_map(|step| match &step.kind {
                StepKind::Index(key) if key.span == span => Some(key),
                _ => None,
            });
            as_key(&self.evaluate(key?))
        };
        ObjectAddress::parse(written).ok()?.with_keys(key_at)
    }
}

fn as_key(value: &Value) -> Option<AddressKey> {
    match value.as_str() {
        _ if value.marks.sensitive => None,
        Some(name) => Some(AddressKey::Name(name.clone())),
        None => value.as_usize().map(AddressKey::Index),
    }
}
