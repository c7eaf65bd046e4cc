//! The occurrences in the value of an argument: references, outputs, providers and addresses.

use super::Scan;
use crate::ide::navigation::outputs::OutputFlow;
use crate::ide::navigation::{Entity, Role};
use crate::ide::written::{elements, fields};
use crate::module::{LinkedModule, OutputsOf, Site, Symbol, Target, parse_target};
use crate::schema::Usage;
use crate::syntax::{Block, Expr, ExprKind, Ident, Name, ObjectItem, Step, json_expression};

impl<'a> Scan<'a, '_> {
    pub(super) fn site(&mut self, site: &Site, module: Option<&'a LinkedModule>, flow: &mut OutputFlow<'a>) {
        let Some(top) = site.blocks.first() else { return };
        let value = &site.attribute.value;
        self.references(site, module);
        self.foreign_outputs(value);
        for (owner, output) in flow.reads_in(site, module, self.test.as_ref()) {
            self.member(owner, Symbol::Output(output.name), output.span, Role::Use);
        }
        let Some(module) = module else { return };
        if self.file.kind.is_of_stack() {
            self.stack_outputs(value);
        }
        match (site.usage, &value.kind) {
            (Usage::Provider, ExprKind::Object(items)) => self.passed_providers(top, items, module),
            _ if self.file.kind.is_of_stack() => {}
            (Usage::Provider, _) => self.provider(value, module, Role::Use),
            (Usage::Address, _) => self.addresses(site, top, module),
            // Terraform still accepts these references in quotes.
            (Usage::References, _) => {
                for quoted in elements(value).iter().filter_map(json_expression) {
                    self.address(&quoted, module, Role::Use);
                }
            }
            _ => {}
        }
    }

    /// Scans the `providers` of a call or a run. The keys are the callee's names, and the values are the caller's.
    fn passed_providers(&mut self, top: &Block, items: &[ObjectItem], module: &'a LinkedModule) {
        let callee = match self.test {
            Some(_) => Some(module),
            None => {
                Symbol::declared_in(self.file.kind, top).and_then(|call| self.snapshot.child(module, &call.call_key()))
            }
        };
        for item in items {
            if let Some(callee) = callee {
                self.provider(&item.key, callee, Role::Assignment);
            }
            if !self.file.kind.is_of_stack() {
                self.provider(&item.value, self.subject, Role::Use);
            }
        }
    }

    /// Scans an argument that takes addresses. The target of an `override_module` also says whose `outputs` it sets.
    fn addresses(&mut self, site: &Site, top: &Block, module: &'a LinkedModule) {
        let role = match (top.kind.name.as_str(), site.attribute.name.name.as_str()) {
            (_, "from") => Role::Former,
            ("moved", _) => Role::Destination { is_whole: false },
            _ => Role::Use,
        };
        let mut called = None;
        for address in elements(&site.attribute.value) {
            called = self.address(address, module, role).or(called);
        }
        if let Some(called) = called
            && let Some(parent) = site.blocks.last().filter(|parent| parent.kind.name == "override_module")
            && let Some(outputs) = parent.body.attribute("outputs")
        {
            for (key, _) in fields(&outputs.value) {
                self.member(called, Symbol::Output(key.name), key.span, Role::Assignment);
            }
        }
    }

    fn references(&mut self, site: &Site, module: Option<&LinkedModule>) {
        let is_in_assertion = site.blocks.last().is_some_and(|parent| parent.kind.name == "assert");
        for reference in self.file.references_in(site.attribute.value.span) {
            let span = reference.name_span;
            match (&reference.target, module) {
                _ if matches!(reference.usage, Usage::Address | Usage::Provider) => {}
                (Target::Bound(declared), _) => {
                    let name = self.file.tree.slice(*declared).into();
                    self.push(&Ident { name, span }, Entity::Bound(*declared), Role::Use);
                }
                (Target::Run(name), _) => {
                    let run = Entity::Run(self.file.id(), name.clone());
                    self.push(&Ident { name: name.clone(), span }, run, Role::Use);
                }
                (Target::Symbol(symbol @ Symbol::Variable(name)), _) if self.test.is_some() => {
                    match module.filter(|module| is_in_assertion && module.module.declaration(symbol).is_some()) {
                        Some(module) => self.member(module, symbol.clone(), span, Role::Use),
                        None => self.file_variable(&Ident { name: name.clone(), span }, Role::Use),
                    }
                }
                (Target::Symbol(symbol), Some(module)) => self.member(module, symbol.clone(), span, Role::Use),
                _ => {}
            }
        }
    }

    /// The outputs that an expression reads from a remote state or a dependency.
    pub(super) fn foreign_outputs(&mut self, value: &Expr) {
        if !self.file.tree.slice(value.span).contains("outputs") {
            return;
        }
        value.walk(&mut |expr, _| {
            if let Some((outputs, output)) = OutputsOf::output_read_by(expr) {
                for owner in self.snapshot.modules_with(&outputs, self.file) {
                    self.member(owner, Symbol::Output(output.name.clone()), output.span, Role::Use);
                }
            }
            true
        });
    }

    /// The outputs that are read straight from an embedded stack or a deployment.
    fn stack_outputs(&mut self, value: &Expr) {
        for reference in self.file.references_in(value.span).iter().filter(|it| it.usage == Usage::Value) {
            let call = reference.symbol().and_then(|symbol| self.subject.module.declaration(symbol));
            let of_instance = call.filter(|call| call.repeated_by().is_some() == reference.key.is_some());
            let interface = of_instance.and_then(|call| self.snapshot.interface_of(self.subject, call));
            if let Some((interface, output)) = interface.filter(|it| it.is_of_stack).zip(reference.member.as_ref()) {
                self.member(interface.linked, interface.output_named(output.name.clone()), output.span, Role::Use);
            }
        }
    }

    /// Scans a provider's name, such as `aws` or `aws.west`, in quotes or not.
    pub(super) fn provider(&mut self, expr: &Expr, owner: &LinkedModule, role: Role) {
        let unquoted = match expr.as_name().filter(|bare| bare.span == expr.span) {
            Some(bare) => Some(Expr { kind: ExprKind::Variable(bare.name), span: bare.span }),
            None => json_expression(expr),
        };
        let Some((root, steps)) = unquoted.as_ref().unwrap_or(expr).as_provider_reference() else { return };
        let alias = steps.first().and_then(Step::as_attribute);
        let root_role = if alias.is_some() { Role::Use } else { role };
        self.member(owner, Symbol::Provider { name: root.name.clone(), alias: None }, root.span, root_role);
        if let Some(alias) = alias {
            self.member(owner, Symbol::Provider { name: root.name, alias: Some(alias.name.clone()) }, alias.span, role);
        }
    }

    /// Follows an address such as `module.a[0].module.b.aws_vpc.main`. Returns the module, if it ends at one.
    fn address(&mut self, expr: &Expr, mut owner: &'a LinkedModule, role: Role) -> Option<&'a LinkedModule> {
        let (mut root, mut steps) = expr.as_reference()?;
        loop {
            let symbol_of = |make: fn(Name) -> Symbol| Some((make(steps.first()?.as_attribute()?.name.clone()), 1));
            let (symbol, used) = match (root.name.as_str(), parse_target(&root.name, steps)) {
                ("output", _) if self.test.is_some() => symbol_of(Symbol::Output)?,
                ("check", _) if self.test.is_some() => symbol_of(Symbol::Check)?,
                (_, (Target::Symbol(symbol), used)) => (symbol, used),
                _ => return None,
            };
            let (name, rest) = (steps[used - 1].as_attribute()?, &steps[used..]);
            let role = match role {
                Role::Destination { .. } => Role::Destination { is_whole: rest.is_empty() },
                role => role,
            };
            self.member(owner, symbol.clone(), name.span, role);
            let Symbol::Call(call) = symbol else { return None };
            owner = self.snapshot.child(owner, &call)?;
            let Some(next) = rest.iter().position(|step| step.as_attribute().is_some()) else { return Some(owner) };
            (root, steps) = (rest[next].as_attribute()?.clone(), &rest[next + 1..]);
        }
    }
}
