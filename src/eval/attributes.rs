//! What a reference to a resource sees: which attributes the first plan has, and which it lacks.

use std::collections::BTreeMap;

use smol_str::ToSmolStr;

use super::repetition::assemble;
use super::{BlockValue, Evaluator, Presence, Resource, Setting};
use crate::module::{Declaration, IgnoredChanges, Symbol};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, Nesting, TypeKind};
use crate::syntax::{Name, Span};
use crate::value::{Cause, Marks, Supplier, Type, Value};

/// When the provider supplies the attributes that the configuration leaves out.
#[derive(Clone, Copy, PartialEq)]
enum Supplied {
    /// Read, imported or opened while planning.
    DuringPlan,
    /// A managed resource: some during the plan, as defaults, and the computed-only ones at apply.
    OnCreation,
    /// A deferred data source.
    DuringApply,
}

struct Planned {
    subject: Name,
    span: Span,
    supplied: Supplied,
    /// The arguments that `ignore_changes` names. What is written there is often a placeholder, replaced from outside.
    ignored: IgnoredChanges,
}

impl Evaluator<'_> {
    pub(super) fn resource_value(&self, declaration: &Declaration, resource: &Resource) -> Value {
        let planned = self.planned(declaration, resource);
        let any_instance = resource.any_instance();
        let instances = resource.instances.iter().map(|instance| {
            let value = match &resource.schema {
                Some(schema) if !instance.is_placeholder() => {
                    let mut fields = planned.fields(&instance.body, &schema.block, true);
                    if resource.symbol.is_managed("terraform_data") {
                        planned.mirror_input(&instance.body, &mut fields);
                    }
                    Value::object(fields)
                }
                _ => any_instance.clone(),
            };
            let value = value.supplied_by(Supplier::Instance(self.instance_id(declaration, instance.index)));
            (instance.key.clone(), instance.body.presence, value)
        });
        let value = assemble(resource.repetition.as_ref(), instances, any_instance.ty()).with_marks(resource.marks());
        if resource.instances.first().is_none_or(|first| first.body.presence != Presence::Possible) {
            return value;
        }
        let supplier = if resource.repetition.is_some() { Supplier::Instances } else { Supplier::Instance };
        value.supplied_by(supplier(self.instance_id(declaration, 0)))
    }

    /// A single resource with only one of its attributes, which is far cheaper than the whole. `None` for anything else.
    pub(super) fn narrowed_value(&self, declaration: &Declaration, name: &Name) -> Option<Value> {
        let is_plain = matches!(declaration.symbol, Symbol::Resource { .. })
            && !declaration.symbol.is_managed("terraform_data")
            && !self.module().may_hide_repetition(declaration);
        let resource = is_plain.then(|| self.resource(declaration))??;
        let instance = resource.instances.first().filter(|it| resource.repetition.is_none() && !it.is_placeholder())?;
        let schema = &resource.schema.as_ref()?.block;
        let Type::Object(types) = schema.object_type() else { return None };
        let (attribute, ty) = (schema.attributes.get(name)?, &types.get(name)?.ty);
        let known = resource.attributes_read.borrow().get(name).cloned();
        let value = known.unwrap_or_else(|| {
            let value = self.planned(declaration, resource).attribute(&instance.body, name, attribute, ty, true);
            resource.attributes_read.borrow_mut().insert(name.clone(), value.clone());
            value
        });
        let narrowed = Value::object(BTreeMap::from([(name.clone(), value)])).with_marks(resource.marks());
        Some(narrowed.supplied_by(Supplier::Instance(self.instance_id(declaration, 0))))
    }

    fn planned(&self, declaration: &Declaration, resource: &Resource) -> Planned {
        let is_deferred = || self.deferral(declaration).is_some_and(|deferral| deferral.is_for_all_instances);
        let supplied = match resource.kind() {
            Some(TypeKind::Resource) if !self.is_imported(&resource.symbol) => Supplied::OnCreation,
            Some(TypeKind::Data) if is_deferred() => Supplied::DuringApply,
            _ => Supplied::DuringPlan,
        };
        let ignored = IgnoredChanges::of(&resource.syntax);
        Planned { subject: resource.symbol.to_smolstr(), span: declaration.name_span, supplied, ignored }
    }

    /// Whether an `import` block targets the resource or the module call.
    pub fn is_imported(&self, symbol: &Symbol) -> bool {
        let module = self.module();
        let targets = self.import_targets.get_or_init(|| {
            let addresses = module.unnamed_blocks_of("import").filter_map(|import| import.body.attribute("to"));
            let mut targets: Vec<Symbol> =
                addresses.filter_map(|to| module.references_in(to.span).first()?.symbol().cloned()).collect();
            targets.sort();
            targets
        });
        self.imported_into || targets.binary_search(symbol).is_ok()
    }
}

impl Planned {
    fn fields(&self, block: &BlockValue, schema: &BlockSchema, is_outermost: bool) -> BTreeMap<Name, Value> {
        let object_type = schema.object_type();
        let Type::Object(types) = &object_type else { return BTreeMap::new() };
        let field = |name: &Name, ty: &Type| match (schema.attributes.get(name), schema.blocks.get(name)) {
            (Some(attribute), _) => self.attribute(block, name, attribute, ty, is_outermost),
            (None, Some(nested)) => self.blocks(block, name, nested).unwrap_or_else(|| Value::opaque(ty.clone())),
            (None, None) => Value::opaque(ty.clone()),
        };
        types.iter().map(|(name, described)| (name.clone(), field(name, &described.ty))).collect()
    }

    fn attribute(
        &self,
        block: &BlockValue,
        name: &Name,
        schema: &AttributeSchema,
        ty: &Type,
        is_outermost: bool,
    ) -> Value {
        let is_id = is_outermost && name == "id";
        let is_unknown = schema.computed
            && match self.supplied {
                Supplied::DuringPlan => false,
                Supplied::OnCreation => {
                    (schema.is_read_only() || is_id) && !schema.facts.as_ref().is_some_and(|facts| facts.predicted)
                }
                Supplied::DuringApply => true,
            };
        // A nested attribute may have computed fields, and a write-only one reads as null.
        let reads_as_written = schema.nested.is_none() && !schema.write_only;
        let value = match (block.setting(name), block.argument(name)) {
            (Setting::Unset, _) if is_unknown => self.unknown(name, ty.clone()),
            (_, Some(argument)) if is_outermost && self.ignored.lists(name) && argument.value.is_wholly_known() => {
                Value::opaque(ty.clone()).with_marks(argument.value.deep_marks())
            }
            (Setting::Set | Setting::CannotTell, Some(argument)) if reads_as_written && !argument.value.is_opaque() => {
                argument.value.clone()
            }
            (_, Some(argument)) if reads_as_written => Value::opaque(ty.clone()).with_provenance_of(&argument.value),
            _ => Value::opaque(ty.clone()),
        };
        value.with_marks(Marks { sensitive: schema.sensitive, ..Marks::default() })
    }

    /// `None` where the provider may add blocks of its own, or merge or reorder ours.
    fn blocks(&self, parent: &BlockValue, kind: &str, nested: &NestedBlock) -> Option<Value> {
        let written: Vec<&BlockValue> =
            parent.blocks_of(kind).filter(|block| block.presence != Presence::Absent).collect();
        if written.is_empty() || parent.damaged || written.iter().any(|block| block.is_placeholder()) {
            return None;
        }
        let mut objects = written.into_iter().map(|block| Value::object(self.fields(block, &nested.block, false)));
        match nested.nesting {
            Nesting::Single | Nesting::Group => objects.next(),
            Nesting::List => Some(Value::list(nested.block.object_type(), objects.collect())),
            Nesting::Set | Nesting::Map => None,
        }
    }

    /// `terraform_data` has an `output` of its input's type, and an `id` that is promised not to be null.
    fn mirror_input(&self, block: &BlockValue, fields: &mut BTreeMap<Name, Value>) {
        if self.supplied != Supplied::OnCreation {
            return;
        }
        let output = match block.argument("input").map(|input| &input.value).filter(|input| !input.is_null()) {
            Some(input) if !input.is_opaque() => self.unknown("output", input.ty()).with_marks(input.deep_marks()),
            _ => Value::opaque(Type::Any),
        };
        fields.insert("output".into(), output);
        fields.insert("id".into(), self.unknown("id", Type::String).not_null());
    }

    fn unknown(&self, attribute: &str, ty: Type) -> Value {
        Value::unknown(
            ty,
            Cause { subject: self.subject.clone(), attribute: Some(attribute.into()), span: Some(self.span) },
        )
    }
}
