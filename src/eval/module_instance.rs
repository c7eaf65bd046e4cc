//! Where a module stands in the tree of calls, and which provider configurations it is handed.

use std::rc::Rc;

use super::{Key, Presence};
use crate::module::{DeclarationId, ModuleId, ProviderName, Snapshot};
use crate::syntax::Name;

/// The outermost module of an evaluation, or one instance of a call below it.
pub struct ModuleInstance {
    /// Unique within the evaluation.
    pub id: usize,
    pub module: ModuleId,
    /// `None` for the outermost module.
    pub call: Option<CallSite>,
}

pub struct CallSite {
    pub caller: Rc<ModuleInstance>,
    pub declaration: DeclarationId,
    pub name: Name,
    /// Among the instances of the call.
    pub index: usize,
    pub key: Option<Key>,
    pub presence: Presence,
}

impl ModuleInstance {
    /// The calls that lead here, innermost first.
    pub fn calls(&self) -> impl Iterator<Item = &CallSite> {
        std::iter::successors(self.call.as_ref(), |call| call.caller.call.as_ref())
    }

    /// What stands before the address of a resource in here: `module.network[0].`
    pub fn prefix(&self) -> String {
        let Some(call) = &self.call else { return String::new() };
        let key = call.key.as_ref().map(Key::to_string).unwrap_or_default();
        format!("{}module.{}{key}.", call.caller.prefix(), call.name)
    }

    /// The nearest module instance, from this one outwards, that may not exist.
    pub fn nearest_doubtful(&self) -> Option<usize> {
        let call = self.call.as_ref()?;
        if call.presence == Presence::Certain { call.caller.nearest_doubtful() } else { Some(self.id) }
    }

    /// The module instance that configures what is called `name` here, and its name there.
    /// `None` if an index such as `aws.region[each.key]` picks the configuration.
    pub fn configurer_of(&self, snapshot: &Snapshot, name: ProviderName) -> Option<(&ModuleInstance, ProviderName)> {
        let linked = snapshot.get(self.module);
        let Some(call) = self.call.as_ref().filter(|_| linked.module.configuration_of(&name).is_none()) else {
            return Some((self, name));
        };
        let caller = snapshot.get(call.caller.module);
        match caller.handed_over(&caller.module.declarations[call.declaration.0], linked, &name)? {
            Some(outer_name) => call.caller.configurer_of(snapshot, outer_name),
            None => Some((self, name)),
        }
    }
}
