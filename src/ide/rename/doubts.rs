//! Refuses an edit if something that we cannot follow may use the name.

use rustc_hash::FxHashSet;

use super::subject::Subject;
use super::{OutsideUse, Refusable};
use crate::module::{
    Declaration, FileKind, LinkedModule, Module, SourceFile, Symbol, TestFile, Tie, Unlinked, has_plain_inputs,
    written_inputs,
};
use crate::syntax::{Item, Name, Span, TokenKind, tokens};

impl Subject<'_> {
    /// Refuses if something that we cannot follow may use `symbol`, which is the name as it is or as it would be.
    pub(super) fn check_unfollowed(&self, owner: &LinkedModule, symbol: &Symbol) -> Refusable {
        let it = if *symbol.name() == self.start.name { "it".to_owned() } else { format!("`{}`", symbol.name()) };
        if let Some(key) = self.in_untied_value_file(owner, symbol) {
            return Err(self.refused_at(key, &format!("{it} is set at"), ", in a file that is tied to no root"));
        }
        if let Some(place) = self.in_open_call(symbol) {
            let after = ", for a module whose source cannot be worked out";
            return Err(self.refused_at(place, &format!("{it} is used at"), after));
        }
        if let Some(inputs) = self.in_computed_inputs(owner, symbol) {
            return Err(self.refused_at(inputs, &format!("{it} may be set at"), ", where the keys are computed"));
        }
        if let Some(OutsideUse { user, path, line }) = self.surroundings.use_of(&owner.module, symbol, &self.followed())
        {
            let path = self.shown(&path);
            return Err(self.refused(format!("{user} may use {it} at {path}:{line}, which cannot be followed")));
        }
        Ok(())
    }

    /// Refuses if a broken file may use the name. A syntax error can hide a use from the tree, but not a token.
    pub(super) fn check_broken_files(&self, owner: &LinkedModule, symbol: &Symbol) -> Refusable {
        let is_broken = |file: &&SourceFile| file.kind != FileKind::Foreign && !file.tree.errors.is_empty();
        for file in self.snapshot.files().map(|file| &**file).filter(is_broken) {
            let Some(folder) = self.snapshot.module_of(file.id()).filter(|_| self.can_name(file, owner, symbol)) else {
                continue;
            };
            if file.tree.text.is_empty() {
                return Err(self.refused(format!("{} cannot be read, and may use it", self.shown(&file.path))));
            }
            if let Some(hidden) = self.hidden_mention(&folder.module, file) {
                return Err(self.refused_at(hidden, "a syntax error may hide a use of it at", ""));
            }
        }
        Ok(())
    }

    fn can_name(&self, file: &SourceFile, owner: &LinkedModule, symbol: &Symbol) -> bool {
        let is_owner = |other: &LinkedModule| other.module.directory == owner.module.directory;
        let calls_owner = || self.snapshot.callers_of(owner).any(|(caller, _)| caller.module.file(file.id()).is_some());
        match (file.kind, TestFile::of(self.snapshot, file)) {
            _ if owner.module.file(file.id()).is_some() => true,
            (_, Some(test)) => test.modules.into_iter().any(is_owner),
            (FileKind::Values, _) => {
                let is_untied = self.snapshot.tie_of(file) == Some(&Tie::Unknown);
                matches!(symbol, Symbol::Variable(_))
                    && (is_untied || self.snapshot.served_by(file).into_iter().any(is_owner))
            }
            _ => (symbol.is_any_variable() || symbol.is_any_output()) && calls_owner(),
        }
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

    fn in_untied_value_file(&self, owner: &LinkedModule, symbol: &Symbol) -> Option<Span> {
        let Symbol::Variable(name) = symbol else { return None };
        let is_root = self.snapshot.is_root(&owner.module.directory);
        let is_near = |file: &SourceFile| {
            self.snapshot.module_of(file.id()).is_some_and(|folder| self.snapshot.subject_of(folder).id == owner.id)
        };
        let untied = self.snapshot.files().filter(|file| self.snapshot.tie_of(file) == Some(&Tie::Unknown));
        untied.filter(|file| is_root || is_near(file)).find_map(|file| Some(file.body().attribute(name)?.name.span))
    }

    /// The `inputs` in a stack that may set the variable under a key that is not written in them.
    fn in_computed_inputs(&self, owner: &LinkedModule, symbol: &Symbol) -> Option<Span> {
        for stack in self.snapshot.all() {
            for call in stack.module.stack_declarations() {
                let Some(interface) = self.snapshot.interface_of(stack, call) else { continue };
                let sets_it = interface.linked.module.directory == owner.module.directory
                    && interface.variable_named(symbol.name().clone()) == *symbol;
                if sets_it && call.block().is_some_and(|block| !has_plain_inputs(block)) {
                    return call.argument("inputs").map(|inputs| inputs.name.span);
                }
            }
        }
        None
    }

    /// A place that sets or reads the name on a call whose source cannot be worked out, and so may be of any module.
    fn in_open_call(&self, symbol: &Symbol) -> Option<Span> {
        let mut callers = self.snapshot.all().iter().filter(|caller| !self.snapshot.is_store(&caller.module.directory));
        callers.find_map(|caller| match symbol {
            Symbol::Variable(name) => open_calls(caller).find_map(|call| input_of(call, name)),
            Symbol::Output(name) => read_of_open_call(caller, name),
            _ => None,
        })
    }
}

fn is_parsed(module: &Module, span: Span) -> bool {
    match module.items_around(span).last() {
        Some(Item::Block(block)) => block.header().contains(span),
        attribute => attribute.is_some(),
    }
}

fn open_calls(caller: &LinkedModule) -> impl Iterator<Item = &Declaration> {
    caller.module.sourced().filter(|call| caller.unlinked.get(&call.symbol.call_key()) == Some(&Unlinked::OpenSource))
}

/// Where a module call or a component sets an input.
fn input_of(call: &Declaration, name: &Name) -> Option<Span> {
    if call.symbol.stack_kind().is_none() {
        return Some(call.argument(name)?.name.span);
    }
    written_inputs(call.block()?).into_iter().find(|(key, _)| key.name == *name).map(|(key, _)| key.span)
}

fn read_of_open_call(caller: &LinkedModule, output: &Name) -> Option<Span> {
    let calls: FxHashSet<&Symbol> = open_calls(caller).map(|call| &call.symbol).collect();
    if calls.is_empty() {
        return None;
    }
    let references = caller.module.files.iter().flat_map(|file| file.references());
    let reads = references.filter(|reference| reference.symbol().is_some_and(|call| calls.contains(call)));
    reads.filter_map(|read| read.member.as_ref()).find(|member| member.name == *output).map(|member| member.span)
}
