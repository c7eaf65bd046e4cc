//! Where in a file a request points: the blocks around it, and what may be written there.

mod allowed;
mod evaluated;
mod manuals;
mod mocks;
pub mod part_schema;
mod releases;
mod subexpr;
mod variables;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use allowed::Part;
pub use evaluated::{Evaluated, Premise};
pub use subexpr::Subexpr;

use super::written;
use crate::eval::{BodyShape, Evaluator, Secrets, inputs_of, variables_of_any};
use crate::module::{
    Declaration, FileKind, Interface, LinkedModule, RepeatedBy, Snapshot, SourceFile, StackKind, Symbol, Target,
    iterators_in_scope, repetition_of, target_in_scope,
};
use crate::rules::Pack;
use crate::schema::{AttributeSchema, BlockSchema, NestedBlock, Nesting, Usage, language};
use crate::syntax::{Attribute, Block, FileId, Ident, Item, Name, Span, Step};
use crate::value::Type;

/// The body that a request points into: the top level of a file, or the inside of a block.
#[derive(Clone)]
pub struct Place<'a> {
    pub snapshot: &'a Snapshot,
    /// The module that the file belongs to, or that its values or tests are for.
    pub linked: &'a LinkedModule,
    pub file: &'a SourceFile,
    /// The enclosing blocks, outermost first.
    pub blocks: Vec<&'a Arc<Block>>,
    pub shape: BodyShape,
    /// The first has opaque inputs, and the second has those of the chosen environment, or the default ones.
    evaluators: Rc<[OnceCell<Evaluator<'a>>; 2]>,
    pub secrets: Rc<Secrets<'a>>,
    /// Each value is also worked out in every environment, which only a hover has the room and the time for.
    pub compares_environments: bool,
    reads_manuals: bool,
}

impl<'a> Place<'a> {
    /// The top level of a file. Returns `None` for HCL that is not Terraform's.
    pub fn of_file(snapshot: &'a Snapshot, file: FileId) -> Option<Self> {
        let folder = snapshot.module_of(file)?;
        let file = folder.module.file(file).filter(|file| file.kind != FileKind::Foreign)?;
        let (linked, shape) = (snapshot.subject_of_file(file)?, BodyShape::of_file(snapshot, folder, file));
        Some(Self::new(snapshot, linked, file, shape))
    }

    /// The top level of a file of rules. Terraform's names mean nothing in it.
    pub fn of_rule_file(snapshot: &'a Snapshot, file: FileId) -> Option<Self> {
        let folder = snapshot.module_of(file).filter(|folder| snapshot.is_pack(&folder.module.directory))?;
        let file = folder.module.file(file).filter(|file| Pack::is_rule_file(file))?;
        Some(Self::new(snapshot, folder, file, BodyShape::of_language(language::pack_file())))
    }

    /// The top level of a Terragrunt file. Terraform's names mean nothing in it either.
    pub fn of_terragrunt_file(snapshot: &'a Snapshot, file: FileId) -> Option<Self> {
        let folder = snapshot.module_of(file)?;
        let file = folder.module.file(file).filter(|file| snapshot.is_terragrunt(file))?;
        Some(Self::new(snapshot, folder, file, BodyShape::of_language(language::terragrunt_file())))
    }

    fn new(snapshot: &'a Snapshot, linked: &'a LinkedModule, file: &'a SourceFile, shape: BodyShape) -> Self {
        let secrets = Rc::new(Secrets::for_editor(snapshot));
        Self {
            snapshot,
            linked,
            file,
            blocks: Vec::new(),
            shape,
            evaluators: Rc::default(),
            secrets,
            compares_environments: false,
            reads_manuals: false,
        }
    }

    /// The body of a block that is written here.
    pub fn inside(&self, block: &'a Arc<Block>) -> Self {
        let mut shape = self.shape.nested(self.snapshot, self.linked, block);
        if self.reads_manuals && shape.provider.is_some() && shape.language.is_some() {
            shape.provided = self.documented_schema(self.linked, block).or(shape.provided);
        }
        Self { blocks: self.blocks.iter().copied().chain([block]).collect(), shape, ..self.clone() }
    }

    /// The innermost item around the cursor, and the body that it is written in.
    pub fn at(snapshot: &'a Snapshot, cursor: Span) -> Option<(Self, &'a Item)> {
        Self::of_file(snapshot, cursor.file)?.descend_to(cursor)
    }

    pub fn descend_to(self, cursor: Span) -> Option<(Self, &'a Item)> {
        let path = self.snapshot.module_of(cursor.file)?.module.items_around(cursor);
        self.descend(path)
    }

    /// Follows a path of nested items, and returns the last with the body that it is written in.
    pub fn descend(mut self, mut path: impl Iterator<Item = &'a Item>) -> Option<(Self, &'a Item)> {
        let mut item = path.next()?;
        while let Item::Block(block) = item
            && let Some(inner) = path.next()
        {
            (self, item) = (self.inside(block), inner);
        }
        Some((self, item))
    }

    pub fn is_in_test(&self) -> bool {
        self.file.kind.is_of_tests()
    }

    /// Whether the enclosing blocks are exactly these.
    pub fn is_at(&self, kinds: &[&str]) -> bool {
        self.blocks.iter().map(|block| block.kind.name.as_str()).eq(kinds.iter().copied())
    }

    pub fn is_among_requirements(&self) -> bool {
        self.is_at(&["terraform", "required_providers"]) || self.is_at(&["required_providers"])
    }

    /// The module that the enclosing `run` tests.
    pub fn module_under_test(&self) -> Option<&'a LinkedModule> {
        match self.blocks.first() {
            Some(run) => self.snapshot.module_of_run(self.linked, run),
            None => Some(self.linked),
        }
    }

    /// The module that this file's `run` of that name tests.
    pub fn module_of_run(&self, name: &Name) -> Option<&'a LinkedModule> {
        let run = self.file.body().blocks_of("run").find(|run| run.label(0) == Some(name))?;
        self.snapshot.module_of_run(self.linked, run)
    }

    /// What the enclosing top-level block declares.
    pub fn declaration(&self) -> Option<&'a Declaration> {
        let symbol = Symbol::declared_in(self.file.kind, self.blocks.first()?).filter(|_| !self.is_in_test())?;
        self.linked.module.declaration(&symbol)
    }

    /// What the enclosing module call, component, embedded stack or deployment gives values to.
    pub fn interface(&self) -> Option<Interface<'a>> {
        self.snapshot.interface_of(self.linked, self.declaration()?)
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

    /// The innermost block that a provider describes by a type name.
    pub fn resource_block(&self) -> Option<&'a Arc<Block>> {
        let outermost = self.blocks.first()?;
        let block = if outermost.kind.name == "check" { self.blocks.get(1)? } else { outermost };
        Symbol::type_kind(&block.kind.name).map(|_| *block)
    }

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
            let keys = NestedBlock { block, nesting: Nesting::Single, ..NestedBlock::default() };
            return Some(AttributeSchema { description: schema.description, ..part_schema::of_block(&keys) });
        }
        if matches!(name, "default" | "value")
            && let Some(declaration) = self.declaration()
        {
            match declaration.symbol {
                _ if declaration.symbol.is_any_variable() => {
                    schema.ty = self.evaluator().variable_type(self.linked, declaration);
                    schema.sensitive = declaration.is_secret();
                }
                _ if declaration.symbol.is_any_output() => schema.sensitive = declaration.is_secret(),
                _ => {}
            }
        }
        Some(schema)
    }

    /// The iterators of the `dynamic` blocks that are in scope for an argument written here.
    pub fn iterators(&self, attribute: &Attribute) -> Vec<Ident> {
        iterators_in_scope(self.blocks.iter().map(|block| &***block), attribute)
    }

    /// What a reference names, and how many of its steps that takes.
    pub fn target(&self, subexpr: &Subexpr, root: &Name, steps: &[Step]) -> (Target, usize) {
        let iterators = self.iterators(subexpr.attribute);
        target_in_scope(root, steps, iterators.iter().chain(&subexpr.bound), self.file.kind)
    }

    /// The module in which references are looked up.
    pub fn scope(&self) -> &'a LinkedModule {
        if self.is_in_test() { self.module_under_test().unwrap_or(self.linked) } else { self.linked }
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
    let entry = part_schema::of_block(&NestedBlock { block, nesting: Nesting::Single, ..NestedBlock::default() });
    AttributeSchema { usage: Usage::Unchecked, ..entry }
});
