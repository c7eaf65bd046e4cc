//! Reports what only a test can have wrong. A mistake that a module can make too gets the same code here as there.

mod addresses;
mod blocks;
mod mocks;
mod providers;
mod references;
#[cfg(test)]
mod tests;
mod values;

use std::ffi::OsStr;

use super::unknown_reference;
use crate::module::{LinkedModule, Module, SourceFile, Symbol, TestFile, picks_module};
use crate::rules::{Diagnostic, Source};
use crate::syntax::{Block, Span};

rule!("invalid-test", Error, written: check);

fn check(source: &Source, found: &mut Vec<Diagnostic>) {
    for file in source.module.files.iter().filter(|file| file.kind.is_of_tests()) {
        let Some(test) = TestFile::of(source.snapshot, file) else { continue };
        let knows_subject = is_surely_tested(&test.subject.module, source.module);
        let check = TestCheck { source, file, test, knows_subject };
        check.blocks(found);
        check.references(found);
        check.addresses(found);
        check.providers(found);
        check.mocks(found);
        check.values(found);
    }
}

/// Tests are beside their module or in its test folder. A test folder with configuration may be either.
fn is_surely_tested(subject: &Module, folder: &Module) -> bool {
    let is_test_folder = |name: Option<&OsStr>| name.is_some_and(|name| name == "tests" || name == "test");
    let Ok(below) = folder.directory.strip_prefix(&subject.directory) else { return false };
    match below.iter().next() {
        None => subject.has_configuration() && !is_test_folder(folder.directory.file_name()),
        first => is_test_folder(first),
    }
}

/// The check of one test or mock file.
struct TestCheck<'a, 'module> {
    source: &'a Source<'module>,
    file: &'a SourceFile,
    test: TestFile<'a>,
    /// It is certain which module the file is about.
    knows_subject: bool,
}

impl<'a> TestCheck<'a, '_> {
    fn runs(&self) -> impl Iterator<Item = &'a Block> + use<'a> {
        self.file.body().blocks_of("run").map(|run| &**run)
    }

    /// The module that a top-level block is about, unless that is in doubt.
    fn tested_by(&self, top: &Block) -> Option<&'a LinkedModule> {
        let is_certain = self.knows_subject && !self.may_pick_another(top);
        self.test.module_in(top).filter(|tested| is_certain && tested.module.has_configuration())
    }

    /// Terraform can also be run in the test folder itself, and a run's source then starts from there.
    fn may_pick_another(&self, run: &Block) -> bool {
        let other = self.source.snapshot.module_of_run(self.source.linked, run).filter(|_| picks_module(run));
        other.is_some_and(|other| other.module.has_configuration() && self.source.linked.id != self.test.subject.id)
    }

    /// Each block of the two outer levels, as `(its top-level block, itself)`.
    fn outer_blocks(&self) -> impl Iterator<Item = (&'a Block, &'a Block)> + use<'a> {
        let with_inner = |top: &'a Block| {
            let inner = top.body.blocks().filter(move |_| top.kind.name != "provider").map(|inner| &**inner);
            [top].into_iter().chain(inner).map(move |block| (top, block))
        };
        self.file.body().blocks().flat_map(move |top| with_inner(top))
    }

    fn undeclared(&self, tested: &Module, symbol: &Symbol, span: Span) -> Option<Diagnostic> {
        let name = symbol.name();
        if tested.declaration(symbol).is_some() || tested.may_hide(name) {
            return None;
        }
        let shown = if matches!(symbol, Symbol::Resource { .. }) { symbol.to_string() } else { name.to_string() };
        let is_run = self.test.modules.iter().any(|linked| linked.module.directory == tested.directory);
        let owner = if is_run { "the module under test" } else { "the called module" };
        let finding =
            Diagnostic::new(&unknown_reference::RULE, span, format!("{owner} has no {} `{shown}`", symbol.noun()));
        Some(finding.suggest(span, unknown_reference::nearest_declared(self.source, tested, symbol)))
    }
}
