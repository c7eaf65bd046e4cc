//! Where in a file a request points: the blocks around it, and what may be written there.

mod allowed;
mod evaluated;
mod manuals;
mod mocks;
pub mod part_schema;
mod releases;
mod schemas;
mod subexpr;
mod variables;

use std::rc::Rc;
use std::sync::Arc;

pub use allowed::VariablePart;
use evaluated::Evaluators;
pub use evaluated::{Evaluated, Premise};
pub use subexpr::Subexpr;

use crate::eval::{BodyShape, Secrets};
use crate::module::{
    Declaration, FileKind, Interface, LinkedModule, Snapshot, SourceFile, Symbol, Target, iterators_in_scope,
    target_in_scope,
};
use crate::rules::Pack;
use crate::schema::language;
use crate::syntax::{Attribute, Block, FileId, Ident, Item, Name, Span, Step};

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
    evaluators: Rc<Evaluators<'a>>,
    pub secrets: Rc<Secrets<'a>>,
    /// Each value is also worked out in every environment. Only a hover has the room and the time for that.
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

    /// The top level of a Terragrunt file. Terraform's names mean nothing in it.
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

    /// The innermost block that a provider describes by a type name.
    pub fn resource_block(&self) -> Option<&'a Arc<Block>> {
        let outermost = self.blocks.first()?;
        let block = if outermost.kind.name == "check" { self.blocks.get(1)? } else { outermost };
        Symbol::type_kind(&block.kind.name).map(|_| *block)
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
}
