//! What may be written in a body: the language's part, and the provider's or the called module's.

use std::sync::Arc;

use super::declared_type;
use crate::module::{Declaration, FileKind, Interface, LinkedModule, Module, ModuleId, Snapshot, SourceFile, Symbol};
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, Provider, TypeKind, language};
use crate::syntax::{Block, Name};
use crate::value::Confidence;

#[derive(Clone, Default)]
pub struct BodyShape {
    /// How a message names the block: `aws_instance`, `module.vpc`, `lifecycle`.
    pub owner: Name,
    pub language: Option<&'static BlockSchema>,
    /// From the provider, or from a module's variables.
    pub provided: Option<Arc<BlockSchema>>,
    pub provider: Option<Arc<Provider>>,
    /// Of what is provided.
    pub confidence: Confidence,
    /// The release of a registry module that the provided variables are assumed to be of.
    pub assumption: Option<String>,
    /// The shape of a `dynamic` block's `content`, or of an action's `config`.
    content: Option<Arc<BodyShape>>,
    /// The module whose variables the arguments here set. In a `run`, the one that its `variables` block is for.
    pub callee: Option<ModuleId>,
    /// For a test's `variables`: it need not set all of the module's, and may set others for the test's own use.
    pub is_loose: bool,
    /// The kind of the file, if this is its top level.
    top_level_of: Option<FileKind>,
}

impl BodyShape {
    /// The top level of a file.
    pub fn of_file(snapshot: &Snapshot, linked: &LinkedModule, file: &SourceFile) -> Self {
        let shape = Self { language: file.kind.schema(), top_level_of: Some(file.kind), ..Self::default() };
        let subject = snapshot.subject_of_file(file).unwrap_or(linked);
        if file.kind != FileKind::Values || !subject.module.has_configuration() {
            return shape;
        }
        match &snapshot.served_by(file)[..] {
            [] | [_] => shape.with_callee(Some(subject)),
            roots => Self { provided: Some(variables_of_any(roots)), ..shape.with_callee(Some(subject)) },
        }
    }

    /// The top level of a file that is not Terraform's.
    pub fn of_language(language: &'static BlockSchema) -> Self {
        Self { language: Some(language), ..Self::default() }
    }

    /// The body of a block written in this one. Nothing is known of a block that does not belong here.
    pub fn nested(&self, snapshot: &Snapshot, linked: &LinkedModule, block: &Block) -> Self {
        let kind = &block.kind.name;
        if let Some(content) =
            self.content.as_ref().filter(|_| kind == if self.owner == "dynamic" { "content" } else { "config" })
        {
            return Self::clone(content);
        }
        if kind == "dynamic" && self.takes_dynamic() {
            let content = block.label(0).map(|kind| Arc::new(self.provided_block(kind)));
            return Self { owner: kind.clone(), language: Some(language::dynamic()), content, ..Self::default() };
        }
        let Some(nested) = self.language.and_then(|language| language.blocks.get(kind)).filter(|_| kind != "_") else {
            return self.provided_block(kind);
        };
        let mut shape = Self { owner: kind.clone(), language: Some(nested.body_for(block)), ..Self::default() };
        if self.top_level_of == Some(FileKind::Test) || self.owner == "run" {
            return self.nested_in_test(shape, snapshot, snapshot.subject_of(linked), block);
        }
        // A stack's provider and a list have the provider's arguments in their `config`.
        if matches!(self.top_level_of, Some(FileKind::Components | FileKind::Query))
            && let Some((name, config)) = block.label(0).zip(nested.block.blocks.get("config"))
        {
            let config = Self { language: Some(&config.block), ..Self::default() };
            shape.content = Some(Arc::new(config.with_provider(linked, block, name.clone())));
            return shape;
        }
        let may_declare =
            self.top_level_of.is_some_and(|file| file.declares() && !file.is_of_stack()) || self.owner == "check";
        match Symbol::declared_by(block).filter(|_| may_declare) {
            Some(symbol @ Symbol::Call(_)) => {
                shape = shape.with_callee(snapshot.child_or_interface(linked, symbol.name()));
                shape.assumption = linked.listed_only(symbol.name()).and_then(|releases| releases.assumption());
                shape.owner = symbol.to_string().into();
            }
            Some(Symbol::Resource { kind: TypeKind::Action, type_name, .. }) => {
                shape.content = Some(Arc::new(Self::default().with_provider(linked, block, type_name)));
            }
            Some(Symbol::Resource { type_name: owner, .. } | Symbol::Provider { name: owner, .. }) => {
                shape = shape.with_provider(linked, block, owner);
            }
            _ => {}
        }
        shape
    }

    /// Completes `shape`, which has the language's part of `block`.
    fn nested_in_test(&self, shape: Self, snapshot: &Snapshot, subject: &LinkedModule, block: &Block) -> Self {
        match (block.kind.name.as_str(), block.label(0)) {
            ("provider", Some(name)) => shape.with_provider(subject, block, name.clone()),
            ("run", _) => Self { callee: snapshot.module_of_run(subject, block).map(|tested| tested.id), ..shape },
            ("variables", _) => {
                let tested = if self.owner == "run" { self.callee.map(|id| snapshot.get(id)) } else { Some(subject) };
                Self { is_loose: true, ..shape.with_callee(tested) }
            }
            _ => shape,
        }
    }

    fn with_callee(self, callee: Option<&LinkedModule>) -> Self {
        let provided = callee.map(|callee| variables_of(&callee.module));
        Self { provided, callee: callee.map(|callee| callee.id), ..self }
    }

    fn with_provider(mut self, linked: &LinkedModule, block: &Block, owner: Name) -> Self {
        if let Some(schema) = linked.schema_of(block) {
            (self.provided, self.confidence) = (Some(schema.block), schema.confidence);
        }
        Self { owner, provider: linked.provider_of(block).cloned(), ..self }
    }

    fn provided_block(&self, kind: &Name) -> Self {
        let provided = self.provided.as_ref().and_then(|provided| provided.block_named(kind));
        Self {
            owner: kind.clone(),
            provided: provided.map(|nested| nested.block.clone()),
            provider: self.provider.clone(),
            confidence: self.confidence,
            ..Self::default()
        }
    }

    /// The block that has this shape with, if it is JSON, the provider's blocks made out of its properties.
    pub fn with_nested_blocks(&self, module: &Module, block: &Arc<Block>) -> Arc<Block> {
        match self.provider.is_some() && self.language.is_some() {
            true => module.with_nested_blocks(block, self.provided.as_deref()),
            false => block.clone(),
        }
    }

    /// Whether blocks may be generated here.
    pub fn takes_dynamic(&self) -> bool {
        self.provider.is_some() || (self.is_open() && !self.owner.starts_with("module.") && self.owner != "locals")
    }

    /// Whether names that are not listed may be valid.
    pub fn is_open(&self) -> bool {
        self.is_loose || self.provided.as_deref().or(self.language).is_none_or(|schema| schema.open)
    }

    /// The language's part first.
    pub fn schemas(&self) -> impl Iterator<Item = &BlockSchema> {
        self.language.into_iter().chain(self.provided.as_deref())
    }

    pub fn attribute(&self, name: &str) -> Option<&AttributeSchema> {
        self.schemas().find_map(|schema| schema.attributes.get(name))
    }

    /// Also for a provider's list of objects that may be written as blocks.
    pub fn block(&self, kind: &str) -> Option<NestedBlock> {
        let of_language = self.language.and_then(|language| language.blocks.get(kind));
        of_language.cloned().or_else(|| self.provided.as_ref().filter(|_| self.provider.is_some())?.block_named(kind))
    }

    /// How far a finding about this name can be trusted.
    pub fn confidence_in(&self, name: &str) -> Confidence {
        let in_language =
            |language: &BlockSchema| language.attributes.contains_key(name) || language.blocks.contains_key(name);
        if self.language.is_some_and(in_language) { Confidence::Exact } else { self.confidence }
    }
}

/// A module's variables, as the arguments that set them.
pub fn variables_of(module: &Module) -> Arc<BlockSchema> {
    let build = || {
        let attributes = module.variables().map(|variable| (variable.symbol.name().clone(), describe(variable)));
        let open = module.may_hide_declarations();
        Arc::new(BlockSchema { attributes: attributes.collect(), open, ..BlockSchema::default() })
    };
    module.arguments.get_or_init(build).clone()
}

/// For a value file that serves several roots. A variable is secret if it is so in any of them.
pub fn variables_of_any(roots: &[&LinkedModule]) -> Arc<BlockSchema> {
    let mut merged = BlockSchema::default();
    for variables in roots.iter().map(|root| variables_of(&root.module)) {
        merged.open |= variables.open;
        for (name, variable) in &variables.attributes {
            merged.attributes.entry(name.clone()).or_insert_with(|| variable.clone()).sensitive |= variable.sensitive;
        }
    }
    Arc::new(merged)
}

/// The variables of a module or a stack, as the keys of the `inputs` that set them.
pub fn inputs_of(interface: Interface) -> Arc<BlockSchema> {
    let variables = interface.variables().into_iter().map(|it| (it.symbol.name().clone(), describe(it)));
    Arc::new(BlockSchema { attributes: variables.collect(), ..BlockSchema::default() })
}

fn describe(variable: &Declaration) -> AttributeSchema {
    let text = |name: &str| Some(variable.argument(name)?.value.as_str()?.to_string());
    let required = variable.is_required();
    AttributeSchema {
        ty: declared_type(variable).clone(),
        required,
        optional: !required,
        sensitive: variable.is_secret(),
        description: text("description"),
        deprecation: text("deprecated"),
        ..AttributeSchema::default()
    }
}
