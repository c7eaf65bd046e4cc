//! An instance as it is configured: what `self` holds, and what `target` gives.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scope::constant;
use super::subject::Subject;
use crate::eval::{Argument, BlockValue, Presence, suggests_secret};
use crate::module::Snapshot;
use crate::rules::view::document_in;
use crate::schema::{AttributeSchema, BlockSchema, Nesting, TypeKind};
use crate::syntax::{ExprKind, Name};
use crate::value::{Cause, Confidence, Field, GAP, Kind, Marks, Supplier, Type, Value};

const SECRET: Marks = Marks { sensitive: true, confidence: Confidence::Exact };

/// A block is known by its address, which is fixed for as long as its evaluator lives.
#[derive(Default)]
pub(super) struct Cache {
    wholes: RefCell<FxHashMap<*const BlockValue, Value>>,
    members: RefCell<FxHashMap<(*const BlockValue, Name), Value>>,
    /// The schemas' defaults, by their text.
    defaults: RefCell<FxHashMap<String, Value>>,
    /// The text that was last decoded, and its document. A rule asks for the same one again for each element.
    last_document: RefCell<Option<(Value, Option<Value>)>>,
}

impl Cache {
    /// An object with every argument and block of the schema, and any other that is written.
    pub fn whole(&self, subject: &Subject) -> Value {
        let block = subject.view.block;
        if let Some(known) = self.wholes.borrow().get(&std::ptr::from_ref(block)) {
            return known.clone();
        }
        let described = block.schema.iter().flat_map(|schema| schema.attributes.keys().chain(schema.blocks.keys()));
        let written = block.arguments.iter().map(Argument::name).chain(block.blocks.iter().map(|inner| &inner.kind));
        let has_strays = subject.view.strays().next().is_some();
        let mut fields = BTreeMap::new();
        for name in described.chain(written) {
            fields.entry(name.clone()).or_insert_with(|| self.read(subject, name, || has_strays));
        }
        let mut whole = Value::object(fields);
        if let Some(id) = subject.view.id().filter(|_| subject.path.is_empty()) {
            whole = whole.supplied_by(Supplier::Configured { id, is_exact: true });
        }
        self.wholes.borrow_mut().insert(block, whole.clone());
        whole
    }

    /// One attribute of [`Self::whole`], which is far cheaper. One that it lacks is opaque.
    pub fn member(&self, subject: &Subject, name: &Name) -> Value {
        let key = (std::ptr::from_ref(subject.view.block), name.clone());
        if let Some(known) = self.members.borrow().get(&key) {
            return known.clone();
        }
        let value = self.read(subject, name, || subject.view.strays().next().is_some());
        self.members.borrow_mut().insert(key, value.clone());
        value
    }

    pub fn document(&self, snapshot: &Snapshot, text: &Value) -> Option<Value> {
        let mut last = self.last_document.borrow_mut();
        if last.as_ref().is_none_or(|(known, _)| known != text) {
            let document = document_in(snapshot, text).and_then(Result::ok);
            *last = Some((text.clone(), document.map(|document| simplified(&document, None))));
        }
        last.as_ref()?.1.clone()
    }

    fn read(&self, subject: &Subject, name: &Name, has_strays: impl FnOnce() -> bool) -> Value {
        let block = subject.view.block;
        if subject.ignores_changes_to(name) {
            return Value::opaque(Type::Any);
        }
        if let Some(argument) = block.argument(name).filter(|argument| !argument.value.is_null()) {
            return given(argument, block.attribute_schema(argument));
        }
        let blocks = subject.listed_blocks(name);
        if !blocks.is_empty() {
            return self.blocks(block, name, &blocks);
        }
        if !subject.surely_lacks(name, has_strays()) {
            return Value::opaque(Type::Any);
        }
        let value = match &block.schema {
            Some(schema) => self.absent(schema, name, subject.view.resource.kind()),
            None => Some(Value::opaque(Type::Any)),
        };
        value.map_or_else(|| Value::opaque(Type::Any), |value| value.supplied_by(Supplier::Absence))
    }

    fn blocks(&self, parent: &BlockValue, kind: &str, blocks: &[Subject]) -> Value {
        if parent.damaged || blocks.iter().any(|block| block.view.block.presence != Presence::Certain) {
            return Value::opaque(Type::Any);
        }
        let nested = parent.schema.as_ref().and_then(|schema| schema.blocks.get(kind));
        match nested.map_or(Nesting::List, |nested| nested.nesting) {
            Nesting::Single | Nesting::Group => self.whole(&blocks[0]),
            Nesting::List | Nesting::Set => Value::tuple(blocks.iter().map(|block| self.whole(block)).collect()),
            Nesting::Map => Value::opaque(Type::Any),
        }
    }

    /// `None` where its absence says nothing: it is required, and another rule reports that, or it is read from elsewhere.
    fn absent(&self, schema: &BlockSchema, name: &str, kind: Option<TypeKind>) -> Option<Value> {
        if let Some(nested) = schema.blocks.get(name) {
            return match nested.nesting {
                _ if nested.min_items > 0 => None,
                Nesting::List | Nesting::Set => Some(Value::tuple(Vec::new())),
                Nesting::Single => Some(Value::null(Type::Any)),
                Nesting::Group | Nesting::Map => Some(Value::opaque(Type::Any)),
            };
        }
        let attribute = schema.attributes.get(name).filter(|attribute| !attribute.required)?;
        let default = attribute.facts.as_ref().and_then(|facts| facts.default.as_deref());
        let may_have_default = attribute.facts.as_ref().is_some_and(|facts| facts.has_default_elsewhere);
        match default {
            _ if attribute.computed && kind == Some(TypeKind::Data) => None,
            Some(text) => Some(self.default(text)),
            // A provider takes what its block leaves out from the environment.
            None if attribute.computed || may_have_default || kind.is_none() && attribute.as_block().is_none() => {
                Some(Value::opaque(Type::Any))
            }
            None if attribute.as_block().is_some() => Some(Value::tuple(Vec::new())),
            None => Some(Value::null(as_rules_see(&attribute.ty))),
        }
    }

    fn default(&self, text: &str) -> Value {
        let known = self.defaults.borrow().get(text).cloned();
        known.unwrap_or_else(|| {
            self.defaults.borrow_mut().entry(text.to_owned()).or_insert(simplified(&constant(text), None)).clone()
        })
    }
}

fn given(argument: &Argument, schema: Option<&AttributeSchema>) -> Value {
    let mut value = simplified(&argument.value, schema.and_then(|schema| Some(&*schema.nested.as_ref()?.block)));
    if value.is_opaque() && (schema.is_some_and(|schema| schema.required) || cannot_be_null(argument)) {
        // An unknown value is the only kind that is neither known nor possibly null.
        let cause = Cause { subject: argument.name().clone(), attribute: None, span: None };
        value = Value::unknown(value.ty(), cause).not_null().with_marks(value.marks).with_provenance_of(&value);
    }
    marked_if_named_secret(argument.name(), value)
}

fn cannot_be_null(argument: &Argument) -> bool {
    let is_built = match &argument.syntax.value.kind {
        ExprKind::Template(parts) => parts.len() > 1,
        kind => matches!(kind, ExprKind::For(_) | ExprKind::Tuple(_) | ExprKind::Object(_)),
    };
    is_built || is_id_or_arn(&argument.value) || has_some_text(&argument.value)
}

/// Whether a string that is not known has a part that is.
pub(super) fn has_some_text(value: &Value) -> bool {
    value.before_encoding().is_some()
        || value.as_template().is_some_and(|(outline, _)| outline.contains(|it| it != GAP))
}

/// An instance's `id` or `arn` is never null or empty.
pub(super) fn is_id_or_arn(value: &Value) -> bool {
    matches!(value.provenance.as_ref().and_then(|provenance| provenance.attribute()), Some("id" | "arn"))
}

/// Makes a tuple or an object of each collection, which can then be indexed, counted and compared with a literal.
/// Also marks what is named like a secret. `fields` describes the objects of a nested attribute.
fn simplified(value: &Value, fields: Option<&BlockSchema>) -> Value {
    let kind = match &value.kind {
        Kind::List(..) | Kind::Set(..) | Kind::Tuple(_) => {
            Kind::Tuple(value.children().map(|element| simplified(element, fields)).collect())
        }
        Kind::Map(_, entries) => {
            let entries = entries
                .iter()
                .map(|(key, entry)| (key.clone(), marked_if_named_secret(key, simplified(entry, fields))));
            Kind::Object(Arc::new(entries.collect()))
        }
        Kind::Object(entries) => {
            let entries = entries.iter().map(|(name, field)| {
                (name.clone(), marked_if_named_secret(name, simplified_field(name, field, fields)))
            });
            Kind::Object(Arc::new(entries.collect()))
        }
        Kind::Opaque(ty) => Kind::Opaque(as_rules_see(ty)),
        Kind::Unknown(unknown) if unknown.refinement.is_optional => Kind::Opaque(as_rules_see(&unknown.ty)),
        Kind::Unknown(_) => return value.clone().not_null(),
        _ => return value.clone(),
    };
    Value { kind, ..value.clone() }
}

/// A field that is null may yet be computed.
fn simplified_field(name: &str, field: &Value, owner: Option<&BlockSchema>) -> Value {
    match owner.and_then(|owner| owner.attributes.get(name)) {
        Some(attribute) if attribute.computed && field.is_null() => {
            Value::opaque(Type::Any).supplied_by(Supplier::Absence)
        }
        attribute => simplified(field, attribute.and_then(|attribute| Some(&*attribute.nested.as_ref()?.block))),
    }
}

fn marked_if_named_secret(name: &str, value: Value) -> Value {
    if suggests_secret(name) { value.with_marks(SECRET) } else { value }
}

/// The type that an argument has in a rule, where every set is a list.
pub(in super::super) fn as_rules_see(ty: &Type) -> Type {
    match ty {
        Type::List(element) | Type::Set(element) => Type::list(as_rules_see(element)),
        Type::Map(element) => Type::map(as_rules_see(element)),
        Type::Object(fields) => {
            Type::object(fields.iter().map(|(name, Field { ty, .. })| (name.clone(), as_rules_see(ty))))
        }
        _ => ty.clone(),
    }
}
