//! The occurrences that a top-level block makes itself: the names that it declares, and the inputs that it sets.

use super::Scan;
use crate::ide::navigation::{Entity, Role};
use crate::ide::written::{elements, fields, name_of};
use crate::module::{LinkedModule, Symbol, written_inputs};
use crate::rules::RESERVED_VARIABLES;
use crate::syntax::{Block, Body, Label};

impl Scan<'_, '_> {
    pub(super) fn declarations(&mut self, block: &Block) {
        let subject = self.subject;
        match (block.kind.name.as_str(), Symbol::declared_by(block)) {
            ("locals", _) => block.body.attributes().for_each(|local| {
                let symbol = Symbol::local_in(self.file.kind, local.name.name.clone());
                self.member(subject, symbol, local.name.span, Role::Declaration);
            }),
            ("terraform", _) => {
                for entry in block.body.blocks_of("required_providers").flat_map(|all| all.body.attributes()) {
                    let provider = Symbol::Provider { name: entry.name.name.clone(), alias: None };
                    self.member(subject, provider, entry.name.span, Role::Declaration);
                    for (_, aliases) in fields(&entry.value).filter(|(key, _)| key.name == "configuration_aliases") {
                        elements(aliases).iter().for_each(|alias| self.provider(alias, subject, Role::Declaration));
                    }
                }
            }
            ("provider", _) => self.provider_block(block, Role::Declaration),
            (_, Some(symbol)) => {
                if let Symbol::Call(call) = &symbol
                    && let Some(child) = self.snapshot.child_or_interface(subject, call)
                {
                    self.inputs(&block.body, child, &RESERVED_VARIABLES);
                    block.body.blocks_of("_").for_each(|escaped| self.inputs(&escaped.body, child, &[]));
                }
                if let Symbol::Check(_) = symbol {
                    block.body.blocks_of("data").for_each(|scoped| self.declarations(scoped));
                }
                let label = &block.labels[symbol.name_label()];
                self.member(subject, symbol, label.name_span, Role::Declaration);
            }
            (_, None) => {}
        }
    }

    pub(super) fn stack_declarations(&mut self, block: &Block) {
        if block.kind.name == "locals" {
            return self.declarations(block);
        }
        let Some(symbol) = Symbol::declared_in(self.file.kind, block) else { return };
        let call = self.subject.module.declaration(&symbol);
        if let Some(interface) = call.and_then(|call| self.snapshot.interface_of(self.subject, call)) {
            for (key, _) in written_inputs(block) {
                self.member(interface.linked, interface.variable_named(key.name), key.span, Role::Assignment);
            }
        }
        let label = &block.labels[symbol.name_label()];
        self.member(self.subject, symbol, label.name_span, Role::Declaration);
    }

    pub(super) fn test_declarations(&mut self, block: &Block, module: Option<&LinkedModule>) {
        match (block.kind.name.as_str(), block.labels.first()) {
            ("variables", _) => block.body.attributes().for_each(|set| self.file_variable(&set.name, Role::Assignment)),
            ("variable", Some(label)) => self.file_variable(&name_of(label), Role::Assignment),
            // A test file's configuration stands in for the module's of the same address.
            ("provider" | "mock_provider", _) => self.provider_block(block, Role::Assignment),
            ("run", Some(label)) => {
                self.push(&name_of(label), Entity::Run(self.file.id(), label.name.clone()), Role::Declaration);
                if let Some(module) = module {
                    block.body.blocks_of("variables").for_each(|variables| self.inputs(&variables.body, module, &[]));
                }
            }
            _ => {}
        }
    }

    fn inputs(&mut self, body: &Body, callee: &LinkedModule, except: &[&str]) {
        for input in body.attributes().filter(|input| !except.contains(&input.name.name.as_str())) {
            self.member(callee, Symbol::Variable(input.name.name.clone()), input.name.span, Role::Assignment);
        }
    }

    fn provider_block(&mut self, block: &Block, role: Role) {
        let Some(Label { name, name_span, .. }) = block.labels.first() else { return };
        let alias = block.body.attribute("alias").and_then(|alias| alias.value.as_name());
        let label_role = if alias.is_some() { Role::Use } else { role };
        self.member(self.subject, Symbol::Provider { name: name.clone(), alias: None }, *name_span, label_role);
        if let Some(alias) = alias {
            let configuration = Symbol::Provider { name: name.clone(), alias: Some(alias.name) };
            self.member(self.subject, configuration, alias.span, role);
        }
    }
}
