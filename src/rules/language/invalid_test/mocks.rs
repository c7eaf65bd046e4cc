//! Holds the values of mocks and overrides against what they stand in for.

use std::sync::Arc;

use super::TestCheck;
use crate::eval::{Evaluator, Inputs, TestValues};
use crate::module::{LinkedModule, Mocked, Symbol, mocked_kind};
use crate::rules::language::{type_mismatch, unknown_reference};
use crate::rules::schema::{ignored_key, unknown_type};
use crate::rules::{Diagnostic, Severity};
use crate::schema::BlockSchema;
use crate::syntax::{Block, Expr, ExprKind, Ident, Name};
use crate::value::{Field, Marks, Type, convert};

impl TestCheck<'_, '_> {
    pub(super) fn mocks(&self, found: &mut Vec<Diagnostic>) {
        let evaluator = Evaluator::new(self.source.snapshot, self.test.subject, Inputs::Opaque).focused_on(Vec::new());
        for (top, block) in self.outer_blocks() {
            found.extend(self.unknown_type(top, block));
            let name = match block.kind.name.as_str() {
                "mock_resource" | "mock_data" => "defaults",
                "override_resource" | "override_data" => "values",
                "override_module" => "outputs",
                _ => continue,
            };
            let Some(given) = block.body.attribute(name).map(|given| &given.value) else { continue };
            let ty = evaluator.value_in_test(given, &TestValues::default()).outline();
            if !matches!(ty, Type::Object(_) | Type::Map(_) | Type::Any) {
                let message = format!("`{name}` takes an object, but this is {}", ty.noun());
                found.push(Diagnostic::new(&type_mismatch::RULE, given.span, message));
            }
            let is_certain = self.knows_subject || mocked_kind(block).is_some();
            match self.test.mocked_by(top, block).filter(|_| is_certain) {
                Some(Mocked::Module(child)) => {
                    found.extend(keys_of(given).filter_map(|(key, _)| self.output(child, key)))
                }
                Some(Mocked::Type(provider, schema)) => {
                    for (key, value) in keys_of(given) {
                        let finding = self.attribute(&evaluator, &schema.block, key, value);
                        found.extend(finding.and_then(|it| it.resting_on_release(schema.confidence, [&**provider])));
                    }
                }
                None => {}
            }
        }
        self.report_faults(&evaluator, found);
    }

    /// Only a warning, since a mock that nothing uses does no harm.
    fn unknown_type(&self, top: &Block, mock: &Block) -> Option<Diagnostic> {
        let (kind, label) = (mocked_kind(mock)?, mock.labels.first()?);
        let provider = self.test.provider_of_mock(top, mock)?;
        let schema = provider.schema.as_ref().filter(|_| provider.block(kind, &label.name).is_none())?;
        let noun = Symbol::Resource { kind, type_name: label.name.clone(), name: Name::default() }.noun();
        let message = format!("provider `{}` has no {noun} type `{}`", provider.address, label.name);
        Diagnostic::new(&unknown_type::RULE, label.name_span, message)
            .at_most(Severity::Warning)
            .suggest(label.name_span, self.source.nearest(&label.name, schema.names(kind).map(Name::as_str)))
            .resting_on_release(provider.confidence, [&**provider])
    }

    fn output(&self, child: &LinkedModule, key: Ident) -> Option<Diagnostic> {
        let module = &child.module;
        let output = Symbol::Output(key.name.clone());
        if module.declaration(&output).is_some() || module.may_hide(&key.name) {
            return None;
        }
        let meant = unknown_reference::nearest_declared(self.source, module, &output);
        let message = format!("the module has no output `{}`, so this value is ignored", key.name);
        Some(Diagnostic::new(&ignored_key::RULE, key.span, message).suggest(key.span, meant))
    }

    fn attribute(&self, evaluator: &Evaluator, schema: &BlockSchema, key: Ident, given: &Expr) -> Option<Diagnostic> {
        let name = &key.name;
        let Some(attribute) = schema.attributes.get(name) else {
            let meant = self.source.nearest(name, schema.attributes.keys().map(Name::as_str));
            let message = format!("this type has no attribute `{name}`, so Terraform ignores the value");
            let finding = Diagnostic::new(&ignored_key::RULE, key.span, message).suggest(key.span, meant);
            return (!schema.blocks.contains_key(name)).then_some(finding);
        };
        if !attribute.computed {
            let message = format!("the provider never computes `{name}`, so Terraform ignores this value");
            return Some(Diagnostic::new(&ignored_key::RULE, key.span, message).at_most(Severity::Hint));
        }
        // Of a nested attribute, Terraform takes one object whatever the nesting is.
        let ty = attribute.nested.is_none().then(|| with_optional_fields(&attribute.ty))?;
        let secrecy = Marks { sensitive: attribute.holds_secret(), ..Marks::default() };
        let error = convert(&evaluator.value_in_test(given, &TestValues::default()).with_marks(secrecy), &ty).err()?;
        // The value is looked at only for an instance that leaves the attribute unset.
        Some(type_mismatch::wrong_type(name, given.span, error).at_most(Severity::Warning))
    }
}

fn keys_of(object: &Expr) -> impl Iterator<Item = (Ident, &Expr)> {
    let items = if let ExprKind::Object(items) = &object.kind { items.as_slice() } else { &[] };
    items.iter().filter_map(|item| Some((item.key.as_name().filter(|key| key.name != "//")?, &item.value)))
}

/// Terraform makes up the fields that a mock leaves out.
fn with_optional_fields(ty: &Type) -> Type {
    let optional = |field: &Field| Field { ty: with_optional_fields(&field.ty), optional: true, default: None };
    match ty {
        Type::List(element) => Type::list(with_optional_fields(element)),
        Type::Set(element) => Type::set(with_optional_fields(element)),
        Type::Map(element) => Type::map(with_optional_fields(element)),
        Type::Object(fields) => {
            Type::Object(Arc::new(fields.iter().map(|(name, field)| (name.clone(), optional(field))).collect()))
        }
        _ => ty.clone(),
    }
}
