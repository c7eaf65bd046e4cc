//! A folder's files and what they declare.

mod declare;
mod read_symbols;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::slice;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{
    Declaration, DeclarationId, FileKind, LOCK_FILE, Reference, RepeatedBy, Requirement, SourceFile, StackKind, Symbol,
};
use crate::schema::BlockSchema;
use crate::syntax::{Attribute, Block, FileId, Item, Name, Span, span_around};
use read_symbols::ReadSymbols;

#[derive(Debug)]
pub struct Module {
    pub directory: PathBuf,
    /// The files of every kind, in order of name.
    pub files: Vec<Arc<SourceFile>>,
    pub declarations: Vec<Declaration>,
    /// The name of each declaration that repeats an earlier one.
    pub duplicates: Vec<(Span, DeclarationId)>,
    /// The name of each override that has nothing to override.
    pub stray_overrides: Vec<(Span, Symbol)>,
    /// Top-level blocks that declare no name: `terraform`, `moved`, `import` and `removed`.
    pub unnamed_blocks: Vec<Arc<Block>>,
    /// The entries of `required_providers`, by local name.
    pub requirements: BTreeMap<Name, Requirement>,
    /// The variables as the arguments of a call. The evaluator fills it in, since it reads their types.
    pub arguments: OnceLock<Arc<BlockSchema>>,
    /// A generator adds files of which nothing is known.
    pub has_unknown_files: bool,
    by_symbol: FxHashMap<Symbol, DeclarationId>,
    by_file: FxHashMap<FileId, usize>,
    configuration_files: Vec<Arc<SourceFile>>,
    query_files: Vec<Arc<SourceFile>>,
    /// The files of the folder's stack.
    stack_files: Vec<Arc<SourceFile>>,
    /// The `.tf` files that a `.tofu` file stands in for.
    behind_tofu_files: Vec<FileId>,
    /// The configuration files that have a syntax error.
    broken_files: Vec<Arc<SourceFile>>,
    /// The arguments and blocks that override files replace, in order.
    overridden: Vec<Span>,
    size: OnceLock<usize>,
    has_ephemeral_declarations: OnceLock<bool>,
    read: OnceLock<ReadSymbols>,
    /// The variables' values from the files that Terraform loads by itself.
    pub automatic_values: FxHashMap<Name, Arc<Attribute>>,
}

impl Module {
    pub fn declaration(&self, symbol: &Symbol) -> Option<&Declaration> {
        self.by_symbol.get(symbol).map(|id| &self.declarations[id.0])
    }

    /// Whether an override file replaces the text at `span`, so that Terraform never evaluates it.
    pub fn is_overridden(&self, span: Span) -> bool {
        span_around(&self.overridden, span).is_some()
    }

    /// Whether a broken line of the block may be its `count` or `for_each`.
    pub fn may_hide_repetition(&self, declaration: &Declaration) -> bool {
        let is_lost = |block: &Block, by: RepeatedBy| {
            by.argument_of(block).is_none() && self.text(block.span).contains(by.keyword())
        };
        declaration.block().is_some_and(|block| {
            block.body.damaged
                && !declaration.needs_instance_key()
                && RepeatedBy::ALL.into_iter().any(|by| is_lost(block, by))
        })
    }

    /// The blocks and the attribute that hold `span`, outermost first.
    pub fn items_around(&self, span: Span) -> impl Iterator<Item = &Item> {
        let top_level = self.file(span.file).and_then(|file| file.body().item_around(span));
        std::iter::successors(top_level, move |item| match item {
            Item::Block(block) => block.body.item_around(span),
            Item::Attribute(_) => None,
        })
    }

    /// The innermost declaration whose text holds `span`, in an override file too.
    pub fn declaration_around(&self, span: Span) -> Option<&Declaration> {
        let (kind, mut around) = (self.file(span.file)?.kind, self.items_around(span));
        let Item::Block(block) = around.next()? else { return None };
        let symbol = match around.next() {
            Some(Item::Attribute(local)) if block.kind.name == "locals" => {
                Symbol::local_in(kind, local.name.name.clone())
            }
            Some(Item::Block(scoped)) if block.kind.name == "check" && scoped.kind.name == "data" => {
                Symbol::declared_by(scoped)?
            }
            _ => Symbol::declared_in(kind, block)?,
        };
        self.declaration(&symbol)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| matches!(declaration.symbol, Symbol::Variable(_)))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| matches!(declaration.symbol, Symbol::Output(_)))
    }

    pub fn calls(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| matches!(declaration.symbol, Symbol::Call(_)))
    }

    /// The module calls, components and embedded stacks that have a `source`.
    pub fn sourced(&self) -> impl Iterator<Item = &Declaration> {
        let of_stack = self.stack_declarations().filter(|it| it.symbol.stack_kind().is_some_and(StackKind::is_call));
        self.calls().chain(of_stack).filter(|call| call.argument("source").is_some())
    }

    /// The declarations of one kind in the folder's stack.
    pub fn of_stack(&self, kind: StackKind) -> impl Iterator<Item = &Declaration> {
        self.stack_declarations().filter(move |declaration| declaration.symbol.stack_kind() == Some(kind))
    }

    pub fn stack_declarations(&self) -> impl Iterator<Item = &Declaration> {
        // They are added last, so a module with no stack costs no search.
        let is_of_stack = |declaration: &&Declaration| declaration.symbol.stack_kind().is_some();
        let count = self.declarations.iter().rev().take_while(is_of_stack).count();
        self.declarations[self.declarations.len() - count..].iter()
    }

    pub fn stack_files(&self) -> &[Arc<SourceFile>] {
        &self.stack_files
    }

    pub fn has_stack(&self) -> bool {
        !self.stack_files.is_empty()
    }

    pub fn has_components(&self) -> bool {
        self.stack_files.iter().any(|file| file.kind == FileKind::Components)
    }

    /// The configuration files, and the query files that add to them.
    pub fn files_in_scope(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.configuration_files().chain(&self.query_files)
    }

    /// The files that the declarations come from.
    pub fn declaring_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files_in_scope().chain(&self.stack_files)
    }

    pub fn unnamed_blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.unnamed_blocks.iter().filter(move |block| block.kind.name == kind)
    }

    pub fn file(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.by_file.get(&id).map(|&index| &self.files[index])
    }

    /// The files that make up the configuration: `x.tofu` stands in for `x.tf`.
    pub fn configuration_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.configuration_files.iter()
    }

    /// Whether the file is a `.tf` file that a `.tofu` file stands in for.
    pub fn is_behind_tofu_file(&self, file: &SourceFile) -> bool {
        self.behind_tofu_files.contains(&file.id())
    }

    pub fn has_files_behind_tofu_files(&self) -> bool {
        !self.behind_tofu_files.is_empty()
    }

    /// The start of its `main.tf`, or of its first file.
    pub fn start(&self) -> Option<Span> {
        let entry = self.declaring_files().min_by_key(|file| file.path.file_stem() != Some("main".as_ref()))?;
        Some(Span::at(entry.id(), 0))
    }

    /// The number of arguments and blocks at any depth.
    pub fn size(&self) -> usize {
        *self.size.get_or_init(|| self.configuration_files().map(|file| file.body().size()).sum())
    }

    pub fn has_ephemeral_declarations(&self) -> bool {
        *self.has_ephemeral_declarations.get_or_init(|| self.declarations.iter().any(Declaration::is_ephemeral))
    }

    /// Whether a later value file gives the variable again, so that Terraform never evaluates this value.
    pub fn is_replaced(&self, file: &SourceFile, given: &Attribute) -> bool {
        let last = self.automatic_values.get(&given.name.name);
        last.is_some_and(|last| last.span.file != file.id()) && file.is_loaded_automatically()
    }

    pub fn has_configuration(&self) -> bool {
        !self.configuration_files.is_empty()
    }

    /// Whether it has what only a root module has: a backend, a provider's configuration or a lock file.
    pub fn configures_a_run(&self) -> bool {
        self.backend().is_some()
            || self.declarations.iter().any(|declaration| matches!(declaration.symbol, Symbol::Provider { .. }))
            || self.files.iter().any(|file| file.path.ends_with(LOCK_FILE))
    }

    pub fn has_syntax_errors(&self) -> bool {
        !self.broken_files.is_empty()
    }

    /// Whether a syntax error or a generator may hide a declaration.
    pub fn may_hide_declarations(&self) -> bool {
        self.has_unknown_files || self.declaring_files().any(|file| file.body().damaged)
    }

    /// Whether either may hide a declaration of this name.
    pub fn may_hide(&self, name: &str) -> bool {
        let others = self.query_files.iter().chain(&self.stack_files).filter(|file| !file.tree.errors.is_empty());
        self.has_unknown_files || self.broken_files.iter().chain(others).any(|file| file.may_hide(name))
    }

    pub fn references_in(&self, span: Span) -> &[Reference] {
        self.file(span.file).map_or(&[], |file| file.references_in(span))
    }

    pub fn references_of<'a>(&'a self, declaration: &'a Declaration) -> impl Iterator<Item = &'a Reference> {
        // A declaration without overrides is all in one place, so one search finds its references.
        let parts =
            if declaration.has_overrides { declaration.parts() } else { slice::from_ref(&declaration.item).iter() };
        parts.flat_map(|part| self.references_in(part.span()))
    }

    /// The declarations that one refers to, once for each reference.
    pub fn read_by<'a>(&'a self, reader: &'a Declaration) -> impl Iterator<Item = &'a Declaration> {
        self.references_of(reader).filter_map(|reference| self.declaration(reference.symbol()?))
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).map_or("", |file| file.tree.slice(span))
    }
}
