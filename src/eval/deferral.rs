//! Decides whether a data source is read during the plan or only during apply.

use rustc_hash::FxHashSet;

use super::{Argument, BlockValue, Evaluator, Presence, Resource};
use crate::module::{Declaration, Reference, Symbol};
use crate::schema::{TypeKind, Usage};
use crate::syntax::Span;
use crate::value::Unknown;

/// Why a read waits for apply.
#[derive(Clone, Debug)]
pub struct Deferral {
    /// Completes "is read only during apply, because ...".
    pub reason: String,
    pub span: Span,
    pub(super) is_for_all_instances: bool,
}

impl Deferral {
    fn new(reason: String, span: Span) -> Self {
        Self { reason, span, is_for_all_instances: true }
    }
}

impl Evaluator<'_> {
    /// `None` also where we cannot tell.
    pub fn deferral(&self, declaration: &Declaration) -> Option<&Deferral> {
        let resource = self.resource(declaration).filter(|resource| resource.kind() == Some(TypeKind::Data))?;
        if let Some(settled) = resource.deferral.get() {
            return settled.as_ref();
        }
        let found = self.find_deferral(declaration, resource);
        resource.deferral.get_or_init(|| found).as_ref()
    }

    fn find_deferral(&self, declaration: &Declaration, resource: &Resource) -> Option<Deferral> {
        // One inside a `check` block is read in both phases.
        if self.module().items_around(declaration.name_span).next().is_some_and(|top| top.name().name == "check") {
            return None;
        }
        let by_configuration = unknown_configuration(resource);
        if by_configuration.as_ref().is_some_and(|deferral| deferral.is_for_all_instances) {
            return by_configuration;
        }
        self.direct_dependency(declaration)
            .or_else(|| self.explicit_dependency(declaration))
            .or_else(|| self.held_back.clone())
            .or_else(|| self.dependency_with_conditions(declaration, resource))
            .or(by_configuration)
    }

    fn direct_dependency(&self, declaration: &Declaration) -> Option<Deferral> {
        let mut references =
            self.module().references_of(declaration).filter(|reference| reference.usage == Usage::Value);
        references.find_map(|reference| {
            let pending = reference.symbol().filter(|symbol| self.has_pending_changes(symbol))?;
            Some(Deferral::new(format!("it refers to `{pending}`, which is yet to be created"), reference.span))
        })
    }

    /// What the `depends_on` of a data source or a module call waits for.
    pub fn explicit_dependency(&self, declaration: &Declaration) -> Option<Deferral> {
        let is_call = matches!(declaration.symbol, Symbol::Call(_));
        self.module().references_in(declaration.argument("depends_on")?.span).iter().find_map(|reference| {
            let pending = self.reach_pending([reference], is_call)?;
            let waiter = if is_call {
                format!("the `depends_on` of `{}`", declaration.symbol)
            } else {
                "its `depends_on`".into()
            };
            Some(Deferral::new(format!("{waiter} waits for `{pending}`"), reference.span))
        })
    }

    fn dependency_with_conditions(&self, declaration: &Declaration, resource: &Resource) -> Option<Deferral> {
        let mut conditions = resource.syntax.body.blocks_of("lifecycle").flat_map(|lifecycle| lifecycle.body.blocks());
        let condition =
            conditions.find(|block| matches!(block.kind.name.as_str(), "precondition" | "postcondition"))?;
        let pending = self.reach_pending(self.module().references_of(declaration), true)?;
        Some(Deferral::new(
            format!("it has a `{}` and depends on `{pending}`", condition.kind.name),
            condition.header(),
        ))
    }

    /// Follows references through locals, and through data sources if asked, to something yet to be created.
    fn reach_pending<'r>(
        &'r self,
        from: impl IntoIterator<Item = &'r Reference>,
        through_data: bool,
    ) -> Option<&'r Symbol> {
        let mut queue: Vec<&Reference> = from.into_iter().collect();
        let mut seen = FxHashSet::default();
        while let Some(reference) = queue.pop().filter(|_| self.shared.budget.spend(1)) {
            let Some(declaration) = reference.symbol().and_then(|symbol| self.module().declaration(symbol)) else {
                continue;
            };
            let leads_on = match &declaration.symbol {
                Symbol::Local(_) => true,
                Symbol::Resource { kind: TypeKind::Data, .. } => through_data,
                Symbol::Call(_) if reference.member.is_none() && self.call_has_pending_changes(declaration) => {
                    return Some(&declaration.symbol);
                }
                symbol if self.has_pending_changes(symbol) => return Some(symbol),
                _ => false,
            };
            if leads_on && seen.insert(declaration.id) {
                queue.extend(self.module().references_of(declaration));
            }
        }
        None
    }

    /// On a first plan, that is every managed resource with an instance.
    fn has_pending_changes(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Resource { kind: TypeKind::Resource, .. })
            && !self.is_imported(symbol)
            && self
                .module()
                .declaration(symbol)
                .and_then(|declaration| self.resource(declaration))
                .is_some_and(|resource| resource.instances.iter().any(|instance| !instance.is_placeholder()))
    }

    fn call_has_pending_changes(&self, declaration: &Declaration) -> bool {
        let instances = self.call(declaration).into_iter().flat_map(|call| &call.instances);
        instances.filter(|instance| instance.presence == Presence::Certain).flat_map(|instance| &instance.child).any(
            |child| {
                let mut declarations = child.module().declarations.iter();
                declarations
                    .any(|inner| child.has_pending_changes(&inner.symbol) || child.call_has_pending_changes(inner))
            },
        )
    }
}

fn unknown_configuration(resource: &Resource) -> Option<Deferral> {
    let present = || resource.instances.iter().filter(|instance| instance.body.presence != Presence::Absent);
    let (argument, unknown) = present().find_map(|instance| first_unknown(&instance.body))?;
    Some(Deferral {
        reason: format!("`{}` depends on `{}`, which is known only after apply", argument.name(), unknown.cause),
        span: argument.value_span(),
        is_for_all_instances: present().all(|instance| first_unknown(&instance.body).is_some()),
    })
}

fn first_unknown(block: &BlockValue) -> Option<(&Argument, &Unknown)> {
    let own = block.arguments.iter().find_map(|argument| Some((argument, argument.value.first_unknown()?)));
    own.or_else(|| block.blocks.iter().filter(|nested| !nested.is_placeholder()).find_map(first_unknown))
}
