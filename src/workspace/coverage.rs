//! Tells the rules which environments, providers and rules the check of a module has had.

use super::Workspace;
use crate::module::{LinkedModule, Snapshot};
use crate::rules::{Breadth, Coverage};

impl Workspace {
    /// Ask after the module's check, which may have had to stop a rule.
    pub(super) fn coverage<'a>(
        &self,
        snapshot: &'a Snapshot,
        linked: &'a LinkedModule,
        breadth: Breadth,
    ) -> Coverage<'a> {
        let (options, directory) = (self.options(), &linked.module.directory);
        let is_narrowed = options.choice.is_exclusive || options.choice.additions.is_some();
        Coverage {
            snapshot,
            linked,
            registry: self.registry(directory),
            policy: self.policy_in(directory),
            has_all_environments: !is_narrowed
                && (breadth == Breadth::All || !snapshot.has_other_environments(directory)),
            has_waited_for_providers: options.waits_for_providers,
            has_stopped_a_rule: self.has_stopped_a_rule_in(directory),
        }
    }
}
