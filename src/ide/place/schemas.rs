//! The schemas that apply at a place: of the arguments that are written there, and of what they refer to.

use std::sync::{Arc, LazyLock};

use super::{Place, part_schema};
use crate::eval::{declared_type, inputs_of, variables_of_any};
use crate::ide::written;
use crate::module::{FileKind, RepeatedBy, StackKind, Symbol, Target, repetition_of};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, Nesting, Usage, language};
use crate::syntax::Step;
use crate::value::Type;

impl Place<'_> {
    /// What an argument written here takes.
    pub fn argument(&self, name: &str) -> Option<AttributeSchema> {
        if self.is_among_requirements() {
            return Some(REQUIREMENT.clone());
        }
        let mut schema = self.shape.attribute(name)?.clone();
        let keys = match name {
            "inputs" => self.inputs(),
            "defaults" | "values" | "outputs" => self.mocked(),
            _ => None,
        };
        if let Some(block) = keys {
            return Some(AttributeSchema { description: schema.description, ..part_schema::of_body(block) });
        }
        if matches!(name, "default" | "value")
            && let Some(declaration) = self.declaration()
        {
            let symbol = &declaration.symbol;
            if symbol.is_any_variable() {
                schema.ty = declared_type(declaration).clone();
            }
            if symbol.is_any_variable() || symbol.is_any_output() {
                schema.sensitive = declaration.is_secret();
            }
        }
        Some(schema)
    }

    /// The variables that an `inputs` written here sets.
    fn inputs(&self) -> Option<Arc<BlockSchema>> {
        match self.file.kind {
            FileKind::Foreign => {
                let modules = self.snapshot.modules_run_with(self.file);
                (!modules.is_empty()).then(|| variables_of_any(&modules))
            }
            kind if kind.is_of_stack() => self.interface().map(inputs_of),
            _ => None,
        }
    }

    /// What a provider says of the part of a resource that the `steps` after `target` lead to.
    pub fn described(&self, target: &Target, steps: &[Step]) -> Option<AttributeSchema> {
        let of_deployments = |name: &str| {
            let whole = part_schema::of_block(language::deployment_values().blocks.get(name)?);
            part_schema::after(whole, steps)
        };
        let (block, nesting) = match target {
            Target::Context(name) if name == "context" => return of_deployments(name),
            Target::Symbol(Symbol::Stack { kind: kind @ StackKind::IdentityToken, .. }) => {
                return of_deployments(kind.root());
            }
            Target::Context(name) if name == "self" => (self.resource_block()?, Nesting::Single),
            Target::Symbol(symbol) if symbol.has_attributes_of_its_type() => {
                let block = self.scope().module.declaration(symbol)?.block()?;
                match repetition_of(block) {
                    Some((RepeatedBy::Count, _)) => (block, Nesting::List),
                    Some((RepeatedBy::ForEach, _)) => (block, Nesting::Map),
                    None => (block, Nesting::Single),
                }
            }
            _ => return None,
        };
        let whole =
            NestedBlock { block: self.documented_schema(self.scope(), block)?, nesting, ..NestedBlock::default() };
        let part = part_schema::after(part_schema::of_block(&whole), steps)?;
        let is_id = written::attributes(steps).eq(["id"]) && part_schema::is_own_id(block, "id", &part);
        Some(if is_id { AttributeSchema { optional: false, ..part_schema::without_limits(part) } } else { part })
    }

    /// What a provider says of the enclosing resource.
    pub fn described_self(&self) -> Option<AttributeSchema> {
        self.described(&Target::Context("self".into()), &[])
    }

    /// What a provider says of a part of the enclosing resource, as `ignore_changes` names it.
    pub fn described_part(&self, first: &str, steps: &[Step]) -> Option<AttributeSchema> {
        part_schema::after(part_schema::field(&self.described_self()?, first)?, steps)
    }
}

/// An entry of `required_providers`.
static REQUIREMENT: LazyLock<AttributeSchema> = LazyLock::new(|| {
    let field = |name: &str, ty, description: &str| {
        let description = Some(description.to_owned());
        (name.into(), AttributeSchema { ty, description, optional: true, ..AttributeSchema::default() })
    };
    let attributes = [
        field("source", Type::String, "The provider's address in a registry, such as `hashicorp/aws`."),
        field("version", Type::String, "The versions that may be installed, such as `~> 6.0`."),
        field("configuration_aliases", Type::list(Type::Any), "Further configurations that a caller must pass in."),
    ];
    let block = Arc::new(BlockSchema { attributes: attributes.into(), ..BlockSchema::default() });
    AttributeSchema { usage: Usage::Unchecked, ..part_schema::of_body(block) }
});
