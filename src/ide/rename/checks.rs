//! What makes a rename unsafe: a place that cannot change, a name that is taken, or a use that may be hidden.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Refusal, Rename};
use crate::ide::navigation::{Entity, Occurrence, Role, Scanner};
use crate::module::{FileKind, LinkedModule, Module, SourceFile, Symbol, TestFile};
use crate::syntax::{Item, Span, TokenKind, tokens};

impl Rename<'_> {
    pub(super) fn check_each_place(&self, namesakes: Vec<Occurrence>) -> Result<(), Refusal> {
        let shared: FxHashSet<Span> = namesakes.into_iter().map(|other| other.span).collect();
        for &Occurrence { span, .. } in &self.occurrences {
            let Some(linked) = self.snapshot.module_of(span.file) else { continue };
            if linked.installed {
                return Err(self.refusal(span, "an installed module uses it at", ""));
            } else if shared.contains(&span) {
                return Err(self.refusal(span, "the name at", " also stands for a variable of another module"));
            } else if linked.module.text(span) != self.start.name {
                return Err(self.refusal(span, "it is written with escapes at", ""));
            }
        }
        Ok(())
    }

    /// Refuses if `renamed` is declared or set already. Otherwise returns the places that refer to it in vain.
    pub(super) fn check_free(
        &self,
        scanner: &mut Scanner,
        renamed: &Entity,
        shown: &str,
    ) -> Result<Vec<Occurrence>, Refusal> {
        // The variables of a test file go to every module that it runs.
        let mut tests = FxHashMap::default();
        let mut is_set_for_tests = |other: &Occurrence| match (&other.entity, renamed) {
            (Entity::Member(_, set @ Symbol::Variable(_)), Entity::Member(module, wanted)) if set == wanted => {
                let file = other.span.file;
                let test = tests.entry(file).or_insert_with(|| TestFile::of(self.snapshot, self.snapshot.file(file)?));
                test.as_ref().is_some_and(|test| {
                    test.variables.contains(&other.name) && test.modules.iter().any(|linked| linked.id == *module)
                })
            }
            _ => false,
        };
        let mut found = scanner.named(self.new_name);
        found.retain(|other| other.entity == *renamed || (other.role == Role::Assignment && is_set_for_tests(other)));
        let (span, verb) = match found.iter().min_by_key(|other| other.role) {
            Some(taken) if taken.role == Role::Declaration => (taken.span, "declared"),
            Some(taken) if taken.role == Role::Assignment => (taken.span, "set"),
            _ => return Ok(found),
        };
        Err(Refusal(format!("the name `{}` is taken: {shown} is {verb} at {}", self.new_name, self.place(span))))
    }

    /// A syntax error may hide a use from the tree, but not from the tokens.
    pub(super) fn check_broken_files(&self, owner: &LinkedModule, symbol: &Symbol) -> Result<(), Refusal> {
        let callers = self.snapshot.callers_of(owner).map(|(caller, _)| caller);
        let is_shared = matches!(symbol, Symbol::Variable(_) | Symbol::Output(_));
        let mut seen = FxHashSet::default();
        for linked in callers.filter(|_| is_shared).chain([owner]).filter(|linked| seen.insert(linked.id)) {
            let is_broken = |file: &&SourceFile| file.kind != FileKind::Foreign && !file.tree.errors.is_empty();
            for file in linked.module.files.iter().map(|file| &**file).filter(is_broken) {
                if let Some(hidden) = self.hidden_mention(&linked.module, file) {
                    return Err(self.refusal(hidden, "a syntax error may hide a use of it at", ""));
                }
            }
        }
        Ok(())
    }

    /// A place with the name that lies in no attribute and in no block's header. In JSON, any place with it.
    fn hidden_mention(&self, module: &Module, file: &SourceFile) -> Option<Span> {
        let text = &file.tree.text;
        if file.is_json() {
            return text.find(self.start.name.as_str()).map(|offset| Span::at(file.id(), offset as u32));
        }
        let mentions =
            tokens(text).filter(|token| token.kind == TokenKind::Identifier && text[token.range()] == self.start.name);
        mentions.map(|token| Span::new(file.id(), token.start, token.end)).find(|&span| !is_parsed(module, span))
    }
}

fn is_parsed(module: &Module, span: Span) -> bool {
    match module.items_around(span).last() {
        Some(Item::Block(block)) => block.header().contains(span),
        attribute => attribute.is_some(),
    }
}
