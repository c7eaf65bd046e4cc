//! How the packs read evaluated resources: what is surely there, what is surely not, and where to report it.

mod document;
mod given;
mod instances;
mod map;
mod names;

pub(in crate::rules) use document::{document_in, key_span};
pub use given::{Given, Text};
pub(in crate::rules) use instances::{ByType, Realms};
pub use instances::{Instances, Realm};
pub use map::{Entry, Map};
pub use names::{Declared, repeats};

use super::type_name::TypeName;
use crate::eval::{BlockValue, Evaluator, Instance, ModuleInstance, Presence, Resource, Setting};
use crate::module::{Declaration, IgnoredChanges, Module, ProviderName, Snapshot};
use crate::rules::{Diagnostic, Rule, edits};
use crate::schema::{Address, Constraints, Facts, Provider, TypeKind, TypeSchema, Version, nearest};
use crate::syntax::{Name, Span, TextEdit};
use crate::value::InstanceId;

/// A "did you mean" looks no further, which keeps a module full of mistakes linear.
pub(in crate::rules) const MAX_CANDIDATES: usize = 200;

/// What a fix writes where only the user knows the value.
pub const PLACEHOLDER: &str = "CHANGE_ME";

/// A managed resource type of one provider.
#[derive(Clone, Copy)]
pub struct ResourceType {
    /// `NAMESPACE/NAME` in lower case.
    pub provider: &'static str,
    pub name: &'static str,
}

/// A block of one instance, at any depth.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub module: &'a Module,
    pub module_instance: &'a ModuleInstance,
    pub resource: &'a Resource,
    pub instance: &'a Instance,
    pub block: &'a BlockValue,
    /// The least likely of this block and those around it.
    pub presence: Presence,
}

impl ResourceType {
    /// For an editor assist, those of one module. A rule gets its own from [`Instances`].
    pub fn instances<'a>(self, evaluator: &'a Evaluator) -> impl Iterator<Item = View<'a>> {
        let instances = evaluator.instances_of(self.name).filter(move |(resource, _)| self.matches(resource));
        instances.map(|(resource, instance)| View::new(evaluator, resource, instance))
    }

    pub fn matches(self, resource: &Resource) -> bool {
        resource.read_as.map_or_else(|| resource.symbol.is_managed(self.name), |name| name == self.name)
            && resource.provider.as_ref().is_some_and(|provider| self.belongs_to(provider))
    }

    /// The bundled release of its provider, and its schema there.
    pub fn bundled(self) -> Option<(Provider, TypeSchema)> {
        let provider = Provider::resolve(Address::parse(self.provider).ok()?, &Constraints::default(), None, None);
        let schema = provider.block(TypeKind::Resource, self.name)?;
        Some((provider, schema))
    }

    pub fn belongs_to(self, provider: &Provider) -> bool {
        let address = &provider.address;
        address.host.is_none() && self.provider.split_once('/') == Some((&address.namespace, &address.name))
    }
}

impl<'a> View<'a> {
    pub fn new(evaluator: &'a Evaluator, resource: &'a Resource, instance: &'a Instance) -> Self {
        let (snapshot, module, block) = (evaluator.snapshot, evaluator.module(), &instance.body);
        let module_instance = &evaluator.module_instance;
        Self { snapshot, module, module_instance, resource, instance, block, presence: block.presence }
    }

    /// The instances of a resource or `provider` block.
    pub(in crate::rules) fn all_of(evaluator: &'a Evaluator, declaration: &Declaration) -> impl Iterator<Item = Self> {
        let resources = evaluator.resource(declaration).into_iter();
        resources
            .flat_map(|resource| resource.instances.iter().map(|instance| Self::new(evaluator, resource, instance)))
    }

    /// `None` for a block that is not the module's own.
    pub(in crate::rules) fn id(self) -> Option<InstanceId> {
        let declaration = self.module.declaration(&self.resource.symbol)?.id.0;
        Some(InstanceId { module_instance: self.module_instance.id, declaration, index: self.instance.index })
    }

    pub(in crate::rules::engine) fn type_name(self) -> Option<TypeName> {
        TypeName::of(self.snapshot.get(self.module_instance.module), &self.resource.symbol)
    }

    /// The module instance that configures this one's provider, and the configuration's name there.
    pub(crate) fn configurer(self) -> Option<(&'a ModuleInstance, ProviderName)> {
        let name = match self.resource.syntax.body.attribute("provider") {
            Some(chosen) => ProviderName::fixed_by(&chosen.value)?,
            None => self.resource.provider_name.clone()?,
        };
        self.module_instance.configurer_of(self.snapshot, name)
    }

    /// The instance's outermost block.
    pub fn root(self) -> Self {
        Self { block: &self.instance.body, presence: self.instance.body.presence, ..self }
    }

    /// Of a block that is directly in this one.
    pub fn inside(self, block: &'a BlockValue) -> Self {
        Self { block, presence: self.presence.max(block.presence), ..self }
    }

    /// Placeholders included.
    pub fn children(self) -> impl Iterator<Item = View<'a>> {
        self.block.blocks.iter().map(move |block| self.inside(block))
    }

    /// Placeholders included.
    pub fn blocks(self, kind: &str) -> impl Iterator<Item = View<'a>> {
        self.children().filter(move |child| child.block.kind == kind)
    }

    /// The blocks that exist whenever this one does.
    pub fn present(self, kind: &str) -> impl Iterator<Item = View<'a>> {
        self.blocks(kind).filter(|child| child.is_present())
    }

    /// Whether it exists whenever the block around it does.
    pub fn is_present(self) -> bool {
        !self.block.is_placeholder()
    }

    /// Whether it may exist beside `other`. What is switched off may be switched on together.
    pub fn may_accompany(self, other: View) -> bool {
        self.block.presence != Presence::Absent || other.presence == Presence::Absent
    }

    /// The argument, unless it is absent or null.
    pub fn given(self, name: &str) -> Option<Given<'a>> {
        let argument = self.block.argument(name).filter(|argument| !argument.value.is_null())?;
        Some(Given { view: self, argument })
    }

    /// The argument, if it is a known string.
    pub fn text(self, name: &str) -> Option<Text<'a>> {
        self.given(name)?.text()
    }

    /// The argument's text, or `default` if it is surely not set.
    pub fn text_or(self, name: &str, default: &'a str) -> Option<&'a str> {
        self.text(name).map(|text| text.text).or_else(|| self.lacks(name).then_some(default))
    }

    /// The argument's whole number, or the schema's default if it is surely not set.
    pub fn integer_or_default(self, name: &str) -> Option<i64> {
        match self.given(name) {
            Some(given) => given.integer(),
            None => self.facts(name).filter(|_| self.lacks(name))?.default.as_ref()?.parse().ok(),
        }
    }

    pub fn facts(self, argument: &str) -> Option<&'a Facts> {
        self.block.schema.as_ref()?.attributes.get(argument)?.facts.as_deref()
    }

    /// The values or keys that go with what the deciding argument holds.
    pub fn choices(self, argument: &str) -> Option<&'a [Name]> {
        let choices = self.facts(argument)?.choices.as_ref()?;
        choices.when.get(self.block.text(&choices.by)?).map(Vec::as_slice)
    }

    /// Whether the argument or block is surely not there.
    pub fn lacks(self, name: &str) -> bool {
        self.block.setting(name) == Setting::Unset
            && !self.blocks(name).any(|block| block.may_accompany(self))
            && !self.misspells(name)
    }

    /// An empty string is as good as none.
    pub fn lacks_text(self, name: &str) -> bool {
        self.text_or(name, "") == Some("")
    }

    /// Whether there may be blocks of this kind beyond those that were evaluated.
    pub fn may_hide(self, kind: &str) -> bool {
        self.block.damaged || self.block.argument(kind).is_some() || self.misspells(kind)
    }

    /// The misspelling is the one fault then, and a generic rule reports it.
    fn misspells(self, name: &str) -> bool {
        self.strays().take(MAX_CANDIDATES).any(|stray| likeliest(name, [stray.as_str()]).is_some())
    }

    /// The names of the arguments and blocks in here that the schema lacks.
    pub(in crate::rules) fn strays(self) -> impl Iterator<Item = &'a Name> {
        let arguments = self.block.arguments.iter().map(|argument| argument.name());
        let written = arguments.chain(self.block.blocks.iter().map(|block| &block.kind));
        let schema = self.block.schema.as_ref();
        written.filter(move |name| {
            schema.is_some_and(|schema| !schema.attributes.contains_key(*name) && !schema.blocks.contains_key(*name))
        })
    }

    /// Where a block of a kind that the schema lacks starts, if JSON made an argument of it.
    pub fn stray_json_block(self, kind: &str) -> Option<Span> {
        let span = self.block.argument(kind)?.name_span();
        self.module.file(span.file)?.is_json().then_some(span)
    }

    /// Whether `ignore_changes` covers a path that starts at the resource.
    pub fn ignores_changes(self, path: &[&str]) -> bool {
        IgnoredChanges::of(&self.resource.syntax).covers_some_keys(path)
    }

    /// Whether the provider in use is this release or a later one.
    pub fn is_since(self, release: &Version) -> bool {
        self.resource
            .provider
            .as_ref()
            .and_then(|provider| provider.version.as_ref())
            .is_none_or(|used| used >= release)
    }

    pub fn address(self) -> String {
        self.resource.address_of(self.instance)
    }

    /// With the calls that lead to it, unless `reader` is in the same module instance.
    pub fn address_for(self, reader: View) -> String {
        let is_beside = self.module_instance.id == reader.module_instance.id;
        if is_beside { self.address() } else { self.module_instance.prefix() + &self.address() }
    }

    pub fn is_dynamic(self) -> bool {
        self.block.syntax.kind.name == "dynamic"
    }

    /// The edits that give an argument this value, whether it is absent, null or something else.
    pub fn set(self, name: &str, literal: &str) -> Option<Vec<TextEdit>> {
        match self.block.argument(name) {
            Some(argument) => Some(vec![Given { view: self, argument }.replace(literal)?]),
            None => Some(edits::add_arguments(self.module, &self.block.syntax, &format!("{name} = {literal}"))),
        }
    }

    /// A finding on the block's first line.
    pub(in crate::rules) fn report(self, rule: &'static Rule, message: impl Into<String>) -> Diagnostic {
        self.report_at(rule, self.block.header(), message)
    }

    pub(in crate::rules) fn report_at(self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(rule, span, message).in_instance(self.resource, self.instance).found_in(self)
    }
}

/// The candidate that `word` misspells.
pub(in crate::rules) fn likeliest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    nearest(word, candidates.into_iter().take(MAX_CANDIDATES))
}
