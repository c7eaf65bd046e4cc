//! Evaluates resource and `provider` blocks to their instances.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::blocks::BodySchema;
use super::scope::Scope;
use super::{Deferral, Evaluator, Instance, Presence, Repetition};
use crate::module::{Declaration, ProviderName, Symbol};
use crate::schema::{BlockSchema, Constraints, Provider, TypeKind, TypeSchema, language};
use crate::syntax::{Block, Name};
use crate::value::{Confidence, Marks, Type, Value};

/// A resource of any kind, or a `provider` block.
pub struct Resource {
    pub symbol: Symbol,
    pub syntax: Arc<Block>,
    pub provider_name: Option<ProviderName>,
    pub provider: Option<Arc<Provider>>,
    pub schema: Option<TypeSchema>,
    pub repetition: Option<Repetition>,
    /// One placeholder if there are none or they are not known.
    pub instances: Vec<Instance>,
    /// For a [translation](Self::translated), the type that its provider, schema and instances are of.
    pub read_as: Option<&'static str>,
    pub(super) deferral: OnceCell<Option<Deferral>>,
    pub(super) attributes_read: RefCell<FxHashMap<Name, Value>>,
}

impl Resource {
    /// The same block as rules about another type would read it. It keeps its address and its text.
    pub fn translated(
        &self,
        name: &'static str,
        provider: Provider,
        schema: TypeSchema,
        instances: Vec<Instance>,
    ) -> Self {
        Self {
            symbol: self.symbol.clone(),
            syntax: self.syntax.clone(),
            provider_name: self.provider_name.clone(),
            provider: Some(Arc::new(provider)),
            schema: Some(schema),
            repetition: None,
            instances,
            read_as: Some(name),
            deferral: OnceCell::new(),
            attributes_read: RefCell::default(),
        }
    }

    /// Whether the provider version in use is known and meets the constraints.
    pub fn uses_version(&self, constraints: &str) -> bool {
        let version = self.provider.as_ref().and_then(|provider| provider.version.as_ref());
        version
            .is_some_and(|version| Constraints::parse(constraints).is_ok_and(|constraints| constraints.admits(version)))
    }

    pub fn kind(&self) -> Option<TypeKind> {
        Symbol::type_kind(&self.syntax.kind.name)
    }

    pub fn confidence(&self) -> Confidence {
        self.schema.as_ref().map_or(Confidence::Mismatched, |schema| schema.confidence)
    }

    /// `kafka_acl.reader["billing"]`
    pub fn address_of(&self, instance: &Instance) -> String {
        instance.key.as_ref().map_or_else(|| self.symbol.to_string(), |key| format!("{}{key}", self.symbol))
    }

    /// A value that stands for any one of the instances.
    pub(super) fn any_instance(&self) -> Value {
        let ty = self.schema.as_ref().map_or(Type::Any, |schema| schema.block.object_type());
        Value::opaque(ty).with_marks(self.marks())
    }

    /// What rests on the resource's type rests on its schema.
    pub(super) fn marks(&self) -> Marks {
        Marks {
            confidence: self.schema.as_ref().map_or(Confidence::Exact, |schema| schema.confidence),
            sensitive: false,
        }
    }
}

pub(super) fn language_schema(block: &Block) -> Option<&'static BlockSchema> {
    language::configuration().blocks.get(&block.kind.name).map(|nested| &*nested.block)
}

impl Evaluator<'_> {
    /// Evaluates a block that need not be the module's own, such as one repaired around the cursor.
    pub fn instantiate(&self, symbol: Symbol, block: &Arc<Block>) -> Resource {
        let schema = self.linked.schema_of(block);
        let described = BodySchema::of(schema.as_ref());
        let block = &self.module().with_nested_blocks(block, described.schema.as_deref());
        let meta = language_schema(block);
        let (repetition, iterations) = Scope::new(self).expand(block);
        let mut resource = Resource {
            symbol,
            syntax: block.clone(),
            provider_name: ProviderName::of(block),
            provider: self.linked.provider_of(block).cloned(),
            schema,
            repetition,
            instances: Vec::with_capacity(iterations.len()),
            read_as: None,
            deferral: OnceCell::new(),
            attributes_read: RefCell::default(),
        };
        let is_used =
            |meta: &&BlockSchema| block.body.blocks().any(|nested| meta.blocks.contains_key(&nested.kind.name));
        let meta_with_blocks = meta.filter(is_used);
        for iteration in iterations {
            let body = iteration.scope.block_value(block, iteration.presence, &described, meta);
            resource.instances.push(Instance { index: resource.instances.len(), key: iteration.key, body });
            if let Some(meta) = meta_with_blocks {
                let scope = iteration.scope.within(Presence::Certain, Some(("self".into(), resource.any_instance())));
                scope.check_language_body(&block.body, meta, &["count", "for_each"]);
            }
        }
        resource
    }

    /// Evaluates all that is in focus, so that [`Self::faults`] is complete.
    pub fn evaluate_focus(&self) {
        let scope = Scope::new(self);
        self.imports();
        for declaration in &self.focus {
            match &declaration.symbol {
                Symbol::Resource { kind: TypeKind::List, .. } => _ = self.value(declaration),
                Symbol::Resource { .. } | Symbol::Provider { .. } => _ = self.resource(declaration),
                Symbol::Call(_) => _ = self.call(declaration),
                Symbol::Local(_) => _ = self.value(declaration),
                Symbol::Stack { .. } => self.check_in_stack(declaration),
                Symbol::Variable(_) | Symbol::Output(_) | Symbol::Check(_) => {
                    self.value(declaration);
                    check_remainder(&scope, declaration);
                }
            }
        }
    }
}

fn check_remainder(scope: &Scope, declaration: &Declaration) {
    if let Some((block, schema)) = declaration.block().and_then(|block| Some((block, language_schema(block)?))) {
        scope.check_language_body(&block.body, schema, &["value", "default", "data"]);
    }
}
