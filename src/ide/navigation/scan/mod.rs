//! Finds the occurrences in a file: declarations, references, arguments of calls, and addresses.

mod blocks;
mod values;

use super::outputs::OutputFlow;
use super::{Entity, Occurrence, Role};
use crate::ide::bindings::bindings_in;
use crate::ide::written::fields;
use crate::module::{LinkedModule, OutputsOf, Snapshot, SourceFile, Symbol, TestFile, for_each_site};
use crate::syntax::{Body, Ident, Item, Span};

pub(super) struct Scan<'a, 's> {
    snapshot: &'a Snapshot,
    file: &'a SourceFile,
    /// The file's own module, or the one that it tests.
    subject: &'a LinkedModule,
    test: Option<TestFile<'a>>,
    /// The roots that the file serves, if it is a value file.
    served: Vec<&'a LinkedModule>,
    is_wanted: &'s dyn Fn(&Ident) -> bool,
    pub found: Vec<Occurrence>,
}

impl<'a, 's> Scan<'a, 's> {
    pub fn new(snapshot: &'a Snapshot, file: &'a SourceFile, is_wanted: &'s dyn Fn(&Ident) -> bool) -> Option<Self> {
        let folder = snapshot.module_of(file.id())?;
        let (subject, test) = (snapshot.subject_of(folder), TestFile::of(snapshot, file));
        let served = snapshot.served_by(file);
        Some(Self { snapshot, file, subject, test, served, is_wanted, found: Vec::new() })
    }

    /// Scans an item of the file's top level.
    pub fn item(&mut self, item: &Item, flow: &mut OutputFlow<'a>) {
        for binding in bindings_in(item) {
            self.push(&binding.name, Entity::Bound(binding.name.span), Role::Declaration);
        }
        let alone = Body { items: vec![item.clone()].into(), ..Body::default() };
        if let Item::Attribute(given) = item {
            self.shared_variable(&given.name, self.served.clone(), self.served.clone(), Role::Assignment);
        }
        if self.snapshot.is_terragrunt(self.file) {
            return self.terragrunt_item(item, &alone);
        }
        let (Item::Block(block), Some(schema)) = (item, self.file.kind.schema()) else { return };
        let module = self.test.as_ref().map_or(Some(self.subject), |test| test.module_in(block));
        match self.test {
            Some(_) => self.test_declarations(block, module),
            None if self.file.kind.is_of_stack() => self.stack_declarations(block),
            None => self.declarations(block),
        }
        for_each_site(&alone, Some(schema), &mut |site| self.site(&site, module, flow));
    }

    fn terragrunt_item(&mut self, item: &Item, alone: &Body) {
        for_each_site(alone, None, &mut |site| self.foreign_outputs(&site.attribute.value));
        // A unit that runs a remote module may need the input under its present name.
        let are_all_local =
            self.snapshot.units_of(self.file).all(|unit| !unit.source.modules.is_empty() && !unit.has_unknown_include);
        if item.name().name == "inputs" && are_all_local {
            let modules = self.snapshot.modules_run_with(self.file);
            for (key, _) in self.file.written_inputs() {
                self.shared_variable(&key, modules.clone(), modules.clone(), Role::Assignment);
            }
        }
        if let Some(block) = item.as_block().filter(|block| block.kind.name == "dependency")
            && let Some((name, mocks)) = block.label(0).zip(block.body.attribute("mock_outputs"))
        {
            for owner in self.snapshot.modules_with(&OutputsOf::Dependency(name.clone()), self.file) {
                fields(&mocks.value)
                    .for_each(|(key, _)| self.member(owner, Symbol::Output(key.name), key.span, Role::Assignment));
            }
        }
    }

    fn push(&mut self, name: &Ident, entity: Entity, role: Role) {
        if (self.is_wanted)(name) {
            self.found.push(Occurrence { span: name.span, name: name.name.clone(), entity, role });
        }
    }

    fn member(&mut self, owner: &LinkedModule, symbol: Symbol, span: Span, role: Role) {
        let name = Ident { name: symbol.name().clone(), span };
        // `push` asks too, but finding the entity costs more than all the rest.
        if (self.is_wanted)(&name) {
            self.push(&name, Entity::member(self.snapshot, owner, symbol), role);
        }
    }

    /// A variable outside the runs of a test file goes to each of their modules that declares it.
    fn file_variable(&mut self, name: &Ident, role: Role) {
        let modules = self.test.iter().flat_map(|test| test.modules.iter().copied()).collect();
        self.shared_variable(name, modules, vec![self.subject], role);
    }

    /// The name stands for the variable of each of `modules` that declares it, or else for that of each of `otherwise`.
    fn shared_variable(
        &mut self,
        name: &Ident,
        mut modules: Vec<&LinkedModule>,
        otherwise: Vec<&LinkedModule>,
        role: Role,
    ) {
        let symbol = Symbol::Variable(name.name.clone());
        modules.retain(|linked| linked.module.declaration(&symbol).is_some());
        let takers = if modules.is_empty() { otherwise } else { modules };
        takers.into_iter().for_each(|taker| self.member(taker, symbol.clone(), name.span, role));
    }
}
