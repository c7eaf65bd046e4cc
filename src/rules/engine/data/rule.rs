//! A rule that has been read and found fit to run.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::module::SourceFile;
use crate::rules::Severity;
use crate::rules::engine::type_name::TypeName;
use crate::rules::view::View;
use crate::schema::{Address, Constraints, Version};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Name};
use crate::value::Value;

pub struct DataRule {
    pub code: Name,
    pub severity: Severity,
    /// For a built-in rule, it holds only the rule's own text.
    pub file: Arc<SourceFile>,
    pub(super) syntax: Arc<Block>,
    pub(super) is_built_in: bool,
    pub(super) preamble: Arc<Preamble>,
    pub(super) on: Vec<TypeName>,
    pub(super) versions: Option<Constraints>,
    /// Each is a path of nested blocks. Empty if the rule judges the instance itself.
    pub(super) blocks: Vec<Vec<Name>>,
    pub(super) locals: Locals,
    pub(super) replaces_generic: bool,
    /// The types whose instances it searches with `referrers` or `unordered`.
    pub(super) referring_types: Vec<TypeName>,
    pub(super) clauses: Clauses,
}

/// The parts of a rule that are needed for every instance, looked up once.
pub(super) struct Clauses {
    pub for_each: Option<Arc<Attribute>>,
    pub same: Option<Arc<Attribute>>,
    pub fails: Option<Arc<Attribute>>,
    pub has_fix: bool,
}

impl Clauses {
    pub fn of(rule: &Body) -> Self {
        let [for_each, same, fails] = ["for_each", "same", "fails"].map(|name| rule.attribute(name).cloned());
        Self { for_each, same, fails, has_fix: rule.blocks_of("fix").next().is_some() }
    }
}

pub(super) type Locals = FxHashMap<Name, Arc<Attribute>>;

/// What a file says outside its rules.
#[derive(Default)]
pub(super) struct Preamble {
    /// Empty if any provider will do.
    pub providers: Vec<Address>,
    pub constants: FxHashMap<Name, Value>,
}

impl DataRule {
    /// One of the local values that its file has for all its rules.
    pub(in crate::rules) fn table(&self, name: &str) -> Option<&Value> {
        self.preamble.constants.get(name)
    }

    pub(super) fn argument(&self, name: &str) -> Option<&Expr> {
        Some(&self.syntax.body.attribute(name)?.value)
    }

    pub(super) fn fix_argument(&self, name: &str) -> Option<&Expr> {
        Some(&self.syntax.body.blocks_of("fix").next()?.body.attribute(name)?.value)
    }

    pub(in crate::rules::engine) fn is_on(&self, type_name: &TypeName) -> bool {
        self.on.iter().any(|pattern| pattern.covers(type_name))
    }

    /// The types of the instances that it reads without following a reference to them.
    pub(in crate::rules::engine) fn types_read(&self) -> impl Iterator<Item = &TypeName> {
        self.on.iter().chain(&self.referring_types)
    }

    /// Whether an instance's finding can depend on another one that it does not refer to.
    pub(in crate::rules::engine) fn needs_all_instances(&self) -> bool {
        !self.referring_types.is_empty() || self.compares_instances()
    }

    /// With `self` in its `same`, a rule compares only the parts of one instance.
    pub(super) fn compares_instances(&self) -> bool {
        let is_self = |shared: &Expr| matches!(&shared.kind, ExprKind::Variable(name) if name == "self");
        self.clauses
            .same
            .as_ref()
            .is_some_and(|same| !matches!(&same.value.kind, ExprKind::Tuple(all) if all.iter().any(is_self)))
    }

    /// Whether the instance's provider, and its version, are ones that the rule is about.
    pub(super) fn fits_provider_of(&self, view: View) -> bool {
        let providers = &self.preamble.providers;
        let Some(provider) = &view.resource.provider else { return providers.is_empty() && self.versions.is_none() };
        let version = provider.version.clone().unwrap_or(Version::LATEST);
        (providers.is_empty() || providers.contains(&provider.address))
            && self.versions.as_ref().is_none_or(|versions| versions.admits(&version))
    }
}
