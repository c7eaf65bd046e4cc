//! Finds the occurrences in a file: declarations, references, arguments of calls, and addresses.

use super::outputs::OutputFlow;
use super::{Entity, Occurrence, Role};
use crate::ide::bindings::bindings_in;
use crate::ide::written::{elements, fields, name_of};
use crate::module::{
    LinkedModule, OutputsOf, Site, Snapshot, SourceFile, Symbol, Target, TestFile, for_each_site, parse_target,
    written_inputs,
};
use crate::rules::RESERVED_VARIABLES;
use crate::schema::Usage;
use crate::syntax::{Block, Body, Expr, ExprKind, Ident, Item, Label, Name, Span, Step, json_expression};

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

    /// The outputs that an expression reads from a remote state or a dependency.
    fn foreign_outputs(&mut self, value: &Expr) {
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

    fn declarations(&mut self, block: &Block) {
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

    fn stack_declarations(&mut self, block: &Block) {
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
            self.member(
                self.subject,
                Symbol::Provider { name: name.clone(), alias: Some(alias.name) },
                alias.span,
                role,
            );
        }
    }

    fn test_declarations(&mut self, block: &Block, module: Option<&LinkedModule>) {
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

    fn site(&mut self, site: &Site, module: Option<&'a LinkedModule>, flow: &mut OutputFlow<'a>) {
        let (Some(top), Some(parent)) = (site.blocks.first(), site.blocks.last()) else { return };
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
            (Usage::Provider, ExprKind::Object(items)) => {
                let callee = match self.test {
                    Some(_) => Some(module),
                    None => Symbol::declared_in(self.file.kind, top)
                        .and_then(|call| self.snapshot.child(module, &call.call_key())),
                };
                for item in items {
                    callee.into_iter().for_each(|callee| self.provider(&item.key, callee, Role::Assignment));
                    if !self.file.kind.is_of_stack() {
                        self.provider(&item.value, self.subject, Role::Use);
                    }
                }
            }
            _ if self.file.kind.is_of_stack() => {}
            (Usage::Provider, _) => self.provider(value, module, Role::Use),
            (Usage::Address, _) => {
                let role = match (top.kind.name.as_str(), site.attribute.name.name.as_str()) {
                    (_, "from") => Role::Former,
                    ("moved", _) => Role::Destination { is_whole: false },
                    _ => Role::Use,
                };
                let inner = elements(value).iter().filter_map(|address| self.address(address, module, role)).last();
                if parent.kind.name == "override_module"
                    && let Some(inner) = inner
                    && let Some(outputs) = parent.body.attribute("outputs")
                {
                    for (key, _) in fields(&outputs.value) {
                        self.member(inner, Symbol::Output(key.name), key.span, Role::Assignment);
                    }
                }
            }
            // Terraform still accepts these references in quotes.
            (Usage::References, _) => {
                for quoted in elements(value).iter().filter_map(json_expression) {
                    self.address(&quoted, module, Role::Use);
                }
            }
            _ => {}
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
                    self.push(
                        &Ident { name: name.clone(), span },
                        Entity::Run(self.file.id(), name.clone()),
                        Role::Use,
                    );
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

    /// Scans a provider's name, such as `aws` or `aws.west`, in quotes or not.
    fn provider(&mut self, expr: &Expr, owner: &LinkedModule, role: Role) {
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
