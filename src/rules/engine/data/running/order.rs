//! Finds the resources that Terraform may apply at the same time as an instance.

use super::World;
use crate::module::{DeclarationId, waited_for};
use crate::rules::engine::type_name::TypeName;
use crate::rules::view::View;
use crate::value::Budget;

/// With more blocks of the types than this, the search is given up, so that it never takes quadratic time.
const MAX_BLOCKS: usize = 50;

impl<'w> World<'w, '_> {
    /// The first instance of each block of these types in the instance's module. The list is empty if the instance
    /// waits for one of them or one waits for it, since the author has then thought of the order.
    pub(super) fn unordered_with(&self, view: View<'w>, types: &[TypeName], budget: &Budget) -> Option<Vec<View<'w>>> {
        let id = view.id().filter(|_| !view.module.has_syntax_errors())?;
        let evaluator = self.tree.root.descendant(id.module_instance)?;
        let index = self.tree.indexes.of(evaluator.linked.id);
        let declared = types.iter().flat_map(|type_name| index.declarations_of(type_name));
        let others: Vec<DeclarationId> = declared.copied().take(MAX_BLOCKS + 1).collect();
        if others.is_empty() || others.len() > MAX_BLOCKS {
            return others.is_empty().then(Vec::new);
        }
        let own = DeclarationId(id.declaration);
        let (before_own, before_others) = (waited_for(view.module, &[own]), waited_for(view.module, &others));
        if !budget.spend((before_own.len() + before_others.len()) as u64) {
            return None;
        }
        if before_others.contains(&own) || others.iter().any(|other| before_own.contains(other)) {
            return Some(Vec::new());
        }
        let first_of = |other: &DeclarationId| View::all_of(evaluator, &view.module.declarations[other.0]).next();
        let realm = Some(self.realms.of(view)?);
        Some(others.iter().filter_map(first_of).filter(|other| self.realms.of(*other) == realm).collect())
    }
}
